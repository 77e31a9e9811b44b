package capture

import (
	"io"
	"time"
)

// Overview says whose traffic a capture holds. It has no network addresses.
type Overview struct {
	Clients []Client // those with messages, in the order of their first

	Frames    int // records of any protocol
	Datagrams int // UDP datagrams among them
	Packets   int // datagrams that have a direction
	Rejected  int // packets that are malformed

	// SuggestedPorts is set when there are no clients but datagrams without a
	// direction look like the game's. It is a value for Options.Ports.
	SuggestedPorts []uint16
	// Certain is true if each suggested port was sent something that only a
	// server receives, and no client used a port of the suggested pairs.
	Certain bool

	Warnings []string
}

// Client describes one client of a capture.
type Client struct {
	Number      int           // for Options.Client; from 1
	Port        uint16        // in pcap and pcapng
	Session     uint16        // in an ACE packet log
	In, Out     int           // messages, repeats included
	First, Last time.Duration // of its messages, from the first of any client
	Player      uint32        // the player's guid, or 0
}

// Survey lists the clients of a capture in one pass. It ignores o.Client.
func Survey(r io.Reader, f Format, o Options) (Overview, error) {
	d := newDemux(o.Ports)
	d.clues = make(portClues)
	err := d.run(r, f)

	s := d.summary
	overview := Overview{Frames: s.Frames, Datagrams: s.Datagrams, Packets: s.Packets, Rejected: s.Rejected, Warnings: s.Warnings}
	for _, c := range d.speakers {
		listed, origin := c.Client, d.speakers[0].First
		listed.First, listed.Last = max(c.First-origin, 0), max(c.Last-origin, 0)
		overview.Clients = append(overview.Clients, listed)
	}
	if len(overview.Clients) == 0 {
		overview.SuggestedPorts, overview.Certain = d.clues.suggest()
	}
	return overview, err
}
