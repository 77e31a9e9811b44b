// Package conduct judges a client by its packets alone: their checksums, numbers and addresses, and how it deals
// with loss (LIVE-18 to LIVE-23, LIVE-36). It only watches, so it suits a server, a proxy and a capture alike:
//
//	var client conduct.Client
//	client.Take(conduct.Datagram{At: at, Server: server, Outbound: true, Data: data, Packet: &packet})
//	client.End()
//	verdict := client.Verdict(0)
package conduct

import (
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	// maxConnections bounds those that one client holds at once. Retail's has a few.
	maxConnections = 16
	// timerStep is how often the time limits are looked at.
	timerStep = 100 * time.Millisecond
)

// Vantage says how much the watcher knows.
type Vantage uint8

const (
	// Capture may lack any packet, so whatever that could explain is undecided (GAP-4).
	Capture Vantage = iota
	// Proxy sees exactly what is delivered. A client that falls silent may have left.
	Proxy
	// Server sees the same, and a client owes it an answer until it says that it leaves.
	Server
)

// Datagram is one packet between the client and a server.
type Datagram struct {
	At       time.Duration
	Server   netip.AddrPort
	Outbound bool
	// Packet is what Data parses as, unless Rejected says why it does not.
	Data     []byte
	Packet   *transport.Packet
	Rejected error
}

// Verdict holds the findings on a client's packets, and by rule what the recorder's loss leaves undecided.
type Verdict struct {
	Findings  []rule.Finding `json:"findings,omitempty"`
	Undecided rule.Counts    `json:"undecided,omitempty"`
	// Untimed says that the server did not play at a real pace, so that the rules which time the client are off (LIVE-16).
	Untimed bool `json:"untimed,omitempty"`
}

// Client follows all the connections of one client. The zero value follows a capture.
type Client struct {
	Vantage Vantage

	connections []*connection
	// ended holds the verdict on the connections that are over.
	ended         Verdict
	now, timersAt time.Duration
}

// Take reads the next datagram. It keeps nothing of it.
func (c *Client) Take(d Datagram) {
	c.Tick(d.At)
	conn := c.find(d)
	isParsed := d.Rejected == nil
	if isParsed && d.Outbound {
		c.checkVersion(d)
	}
	switch {
	case isParsed && !d.Outbound && d.Packet.Flags&transport.FlagConnectRequest != 0:
		if conn == nil || conn.terms != d.Packet.Connection {
			c.replace(conn, d).agree(d.Packet.Connection)
		}
		return
	case conn == nil && (!isParsed || !d.Packet.IsNumbered()):
		return
	case conn == nil:
		conn = c.replace(nil, d)
	}
	conn.pass(c.now)
	if d.Outbound {
		conn.takeFromClient(d)
	} else {
		conn.takeFromServer(d)
	}
}

// Tick lets time pass.
func (c *Client) Tick(now time.Duration) {
	if c.now = max(c.now, now); c.now < c.timersAt {
		return
	}
	c.timersAt = c.now + timerStep
	for _, conn := range c.connections {
		if conn.pass(c.now); !conn.isOver {
			conn.checkUndelivered()
			conn.checkUnsupplied()
			conn.checkSkippedMessages()
			conn.checkResponsePort()
		}
	}
}

// End says that no more datagrams follow.
func (c *Client) End() {
	for len(c.connections) > 0 {
		c.end(c.connections[0])
	}
}

// HasGap reports whether the client lacks a packet that its server has sent.
func (c *Client) HasGap() bool {
	return slices.ContainsFunc(c.connections, func(conn *connection) bool { return len(conn.inbound.Holes) > 0 })
}

// IsWaiting reports whether a time limit is running, so that a verdict is still to come.
func (c *Client) IsWaiting() bool { return slices.ContainsFunc(c.connections, (*connection).isWaiting) }

// Verdict returns the findings so far, with their times counted from an origin. Those of a capture are known only after End.
func (c *Client) Verdict(origin time.Duration) Verdict {
	verdict := Verdict{Findings: slices.Clone(c.ended.Findings), Undecided: maps.Clone(c.ended.Undecided)}
	for _, conn := range c.connections {
		verdict.Findings = rule.Merge(verdict.Findings, conn.found...)
	}
	for i := range verdict.Findings {
		verdict.Findings[i].Time = max(verdict.Findings[i].Time-origin, 0)
	}
	return verdict
}

func (c *Client) find(d Datagram) *connection {
	for _, isExact := range []bool{true, false} {
		for _, conn := range c.connections {
			if conn.server == d.Server || !isExact && conn.isOtherPort(d) {
				return conn
			}
		}
	}
	return nil
}

// replace starts a connection, in place of an old one if that is not nil.
func (c *Client) replace(old *connection, d Datagram) *connection {
	if old == nil && len(c.connections) == maxConnections {
		old = c.connections[0]
	}
	if old != nil {
		c.end(old)
	}
	conn := newConnection(c.Vantage, d)
	c.connections = append(c.connections, conn)
	for _, each := range c.connections {
		each.messages.isShared = each.messages.isShared || len(c.connections) > 1
	}
	return conn
}

func (c *Client) end(conn *connection) {
	conn.conclude()
	c.ended.Findings = rule.Merge(c.ended.Findings, conn.found...)
	c.ended.Undecided.AddAll(conn.undecided)
	c.connections = slices.DeleteFunc(c.connections, func(other *connection) bool { return other == conn })
}
