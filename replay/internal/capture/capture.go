// Package capture turns recorded network traffic into whole game messages, and
// messages back into a capture. It deals in bytes and decodes no message.
//
//	format, ok := container.Detect(head)
//	...
//	summary, err := capture.Read(file, format, capture.Options{}, func(m capture.Message) error {
//		return log.Write(m)
//	})
//
// Reading streams, and its memory is bounded whatever the file holds. No error
// or warning quotes the file, which may contain passwords and addresses.
package capture

import (
	"bytes"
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

// Options selects the traffic to read.
type Options struct {
	// Ports lists the lower port of each server's pair. Without any, the usual
	// ports are assumed. Formats that state the direction ignore it.
	Ports []uint16
	// Client is a number from Survey's list. Zero reads the first client, for
	// callers that expect just one; Summary.OtherClients tells if they erred.
	Client int
}

// Summary counts what Read met.
type Summary struct {
	// These cover the whole file.
	Frames       int // records of any protocol
	Datagrams    int // UDP datagrams among them
	Packets      int // datagrams that have a direction
	Rejected     int // packets that are malformed
	OtherClients int // clients with messages that were not read

	// These cover the client that was read.
	RepeatedPackets int    // packets dropped because they had come before
	In, Out         int    // messages, repeats included
	Repeats         int    // messages marked Repeat
	Unfinished      int    // messages that lack a piece
	Player          uint32 // the player's guid, or 0

	Warnings []string
}

// Read calls yield for each message of one client, in arrival order. A cut or
// damaged file gives what is whole, and warnings. An error from yield ends the
// reading and is returned as it is. A file without messages is not an error,
// unless o names a client.
func Read(r io.Reader, f container.Format, o Options, yield func(Message) error) (Summary, error) {
	if o.Client < 0 {
		return Summary{}, fmt.Errorf("client %d does not exist: clients count from 1", o.Client)
	}
	d := newDemux(o.Ports)
	d.only = max(o.Client, 1)
	d.deliver = func(_ int, m Message) error {
		m.Data = bytes.Clone(m.Data)
		return yield(m)
	}
	err := d.run(r, f)

	summary := d.summary
	summary.OtherClients = len(d.speakers)
	switch {
	case d.only <= len(d.speakers):
		c := d.speakers[d.only-1]
		summary.OtherClients--
		summary.In, summary.Out, summary.Repeats, summary.Player = c.In, c.Out, c.repeats, c.Player
		summary.RepeatedPackets, summary.Unfinished = c.repeatedPackets, c.unfinished
	case o.Client == 0:
		// No client has a message, and these counts may be the reason.
		for _, c := range d.clients {
			summary.RepeatedPackets += c.repeatedPackets
			summary.Unfinished += c.unfinished
		}
	case err == nil:
		err = fmt.Errorf("client %d does not exist: the capture has messages of %d", o.Client, len(d.speakers))
	}
	return summary, err
}

// ReadAll is Read for all the clients at once. Each one's times count from its own first message.
func ReadAll(r io.Reader, f container.Format, ports []uint16, yield func(client int, m Message) error) (warnings []string, err error) {
	d := newDemux(ports)
	d.only = everyClient
	d.deliver = func(client int, m Message) error {
		m.Data = bytes.Clone(m.Data)
		return yield(client, m)
	}
	err = d.run(r, f)
	return d.summary.Warnings, err
}

// Overview says whose traffic a capture holds. It has no network addresses.
type Overview struct {
	Clients []Client // those with messages, in the order of their first

	Frames    int // records of any protocol
	Datagrams int // UDP datagrams among them
	Packets   int // datagrams that have a direction
	Rejected  int // packets that are malformed

	// Cut counts the packets that the recorder cut short, if there are no clients.
	Cut int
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
	Number      int                  // for Options.Client; from 1
	Port        uint16               // in pcap and pcapng
	Session     uint16               // in an ACE packet log
	In, Out     int                  // messages, repeats included
	First, Last time.Duration        // of its messages, from the first of any client
	Player      uint32               // the player's guid, or 0
	Gaps        []gap.Gap            // with times from its own first message
	Clock       []dupes.ClockReading // likewise
	Conduct     conduct.Verdict      // likewise
	Unfit       string               // why too little of it is whole to judge, or ""
	Unfinished  int                  // as in Summary
}

// Survey lists the clients of a capture in one pass. It ignores o.Client.
func Survey(r io.Reader, f container.Format, o Options) (Overview, error) {
	return SurveyAndRead(r, f, o, nil)
}

// SurveyAndRead is Survey that also shows the first client's messages to keep, until
// that returns false. If there is no other client, they are those that Read gives.
func SurveyAndRead(r io.Reader, f container.Format, o Options, keep func(Message) bool) (Overview, error) {
	d := newDemux(o.Ports)
	if keep != nil {
		d.only = everyClient
		d.deliver = func(client int, m Message) error {
			if m.Data = bytes.Clone(m.Data); client != 1 || !keep(m) {
				d.only = 0
			}
			return nil
		}
	}
	d.clues, d.surveys = make(portClues), true
	err := d.run(r, f)

	s := d.summary
	overview := Overview{Frames: s.Frames, Datagrams: s.Datagrams, Packets: s.Packets, Rejected: s.Rejected, Warnings: s.Warnings}
	for _, c := range d.speakers {
		overview.Clients = append(overview.Clients, c.describe(d.speakers[0].First))
	}
	if len(overview.Clients) == 0 {
		overview.SuggestedPorts, overview.Certain = d.clues.suggest()
		for _, c := range d.clients {
			overview.Cut += c.losses.cut
		}
	}
	return overview, err
}

// describe returns what a survey has found of a client, with its First and Last counted from an origin.
func (c *client) describe(origin time.Duration) Client {
	listed := c.Client
	listed.Unfinished = c.unfinished
	listed.First, listed.Last = max(c.First-origin, 0), max(c.Last-origin, 0)
	listed.Gaps, listed.Unfit = c.losses.since(c.First), c.losses.unfit(c.In)
	listed.Clock, listed.Conduct = c.readings.since(c.First), c.conduct.Verdict(c.First)
	return listed
}
