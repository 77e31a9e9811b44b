package capture

import (
	"net/netip"
	"time"

	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/replay/internal/capture/container"
)

// Live is Read and Survey at once, for the datagrams of one client as they pass.
type Live struct {
	demux  *demux
	client *client
}

// NewLive returns a reader that starts at some time, and calls yield with each message.
func NewLive(now time.Duration, vantage conduct.Vantage, yield func(Message)) *Live {
	d := newDemux(nil)
	d.only, d.surveys, d.vantage = 1, true, vantage
	d.deliver = func(_ int, m Message) error {
		yield(m)
		return nil
	}
	c := d.findClient(clientKey{}, now)
	c.First = now
	return &Live{d, c}
}

// Take reads a datagram, and keeps nothing of it.
func (l *Live) Take(now time.Duration, server netip.AddrPort, outbound bool, datagram []byte) {
	r := container.Record{Time: now, Direction: container.In, Server: server, Payload: datagram}
	if outbound {
		r.Direction = container.Out
	}
	_ = l.demux.takeDatagram(&r) // only deliver could fail
}

// Conduct returns the judge of the client's packets.
func (l *Live) Conduct() *conduct.Client { return &l.client.conduct }

// Origin returns the time from which those of the messages count.
func (l *Live) Origin() time.Duration { return l.client.First }

// End says that no more datagrams follow, and describes the client.
func (l *Live) End() Client {
	l.demux.end()
	return l.client.describe(l.client.First)
}
