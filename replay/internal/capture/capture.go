// Package capture turns recorded network traffic into whole game messages, and
// messages back into a capture. It deals in bytes and decodes no message.
//
//	format, ok := container.Detect(head)
//	...
//	summary, err := capture.Read(file, format, capture.Options{}, func(client int, m capture.Message) error {
//		return log.Write(m)
//	})
//
// Reading streams, and its memory is bounded whatever the file holds. No error
// or warning quotes the file, which may contain passwords and addresses.
package capture

import (
	"fmt"
	"io"
	"time"

	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/replay/internal/capture/container"
	"github.com/acreplay/acreplay/replay/record"
)

// Key is what the transport reveals of when a message was made.
type Key = record.Emission

// Message is one whole game message.
type Message struct {
	Time     time.Duration // from the first message; it never falls
	Outbound bool          // from client to server
	Data     []byte        // from the opcode on; the caller may keep it
	Key      Key
	Repeat   bool // the sender sent it before, in another packet
}

// Summary says whose traffic a capture holds. It has no network addresses.
type Summary struct {
	Clients []Client // those with messages, in the order of their first

	Frames    int // records of any protocol
	Datagrams int // UDP datagrams among them
	Packets   int // datagrams that have a direction
	Rejected  int // packets that are malformed

	// The next three are set by a Survey that finds no clients. Cut counts the packets that the recorder cut short.
	Cut int
	// SuggestedPorts is set when datagrams without a direction look like the game's. It is a value for Options.Ports.
	SuggestedPorts []uint16
	// Certain is true if each suggested port was sent something that only a
	// server receives, and no client used a port of the suggested pairs.
	Certain bool

	Warnings []string
}

// Client describes one client of a capture.
type Client struct {
	Number          int           // for Options.Client; from 1
	Port            uint16        // in pcap and pcapng
	Session         uint16        // in an ACE packet log
	In, Out         int           // messages, repeats included
	RepeatedPackets int           // packets dropped because they had come before
	Unfinished      int           // messages that lack a piece
	First, Last     time.Duration // of its messages, from the first of any client
	Player          uint32        // the player's guid, or 0

	// Read leaves the rest empty. These times count from the client's own first message.
	Gaps    []gap.Gap
	Clock   []dupes.ClockReading
	Conduct conduct.Verdict
	Unfit   string // why too little of it is whole to judge, or ""
}

// Options selects the traffic to read.
type Options struct {
	// Ports lists the lower port of each server's pair. Without any, the usual
	// ports are assumed. Formats that state the direction ignore it.
	Ports []uint16
	// Client is a number from Survey's list, or 0 for all the clients.
	Client int
}

// Read calls yield for each message of the chosen clients, in arrival order, and counts only theirs. Each client's
// times count from its own first message. A cut or damaged file gives what is whole, and warnings. An error from yield
// ends the reading and is returned as it is. A file without messages is not an error, unless o names a client.
func Read(r io.Reader, f container.Format, o Options, yield func(client int, m Message) error) (Summary, error) {
	if o.Client < 0 {
		return Summary{}, fmt.Errorf("client %d does not exist: clients count from 1", o.Client)
	}
	d := newDemux(o.Ports)
	d.only, d.deliver = o.Client, yield
	summary, err := d.run(r, f)
	if err == nil && o.Client > len(summary.Clients) {
		err = fmt.Errorf("client %d does not exist: the capture has messages of %d", o.Client, len(summary.Clients))
	}
	return summary, err
}

// Survey describes all the clients of a capture in one pass. It also shows the first client's messages to keep,
// until that returns false or another client has one. If there is no other, they are those that Read gives.
func Survey(r io.Reader, f container.Format, ports []uint16, keep func(Message) bool) (Summary, error) {
	d := newDemux(ports)
	d.clues, d.surveys = make(portClues), true
	d.deliver = func(client int, m Message) error {
		if client != 1 || !keep(m) {
			d.deliver = nil
		}
		return nil
	}
	summary, err := d.run(r, f)
	if len(summary.Clients) == 0 {
		summary.SuggestedPorts, summary.Certain = d.clues.suggest()
		for _, c := range d.clients {
			summary.Cut += c.losses.cut
		}
	}
	return summary, err
}

// describe returns what is known of a client, with its First and Last counted from an origin.
func (c *client) describe(origin time.Duration) Client {
	listed := c.Client
	listed.First, listed.Last = max(c.First-origin, 0), max(c.Last-origin, 0)
	listed.Gaps, listed.Unfit = c.losses.since(c.First), c.losses.unfit(c.In)
	listed.Clock, listed.Conduct = c.readings.since(c.First), c.conduct.Verdict(c.First)
	return listed
}
