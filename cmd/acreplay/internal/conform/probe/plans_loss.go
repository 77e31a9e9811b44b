package probe

import (
	"time"

	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/replay/live/link"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// verdictTime is long enough for a server to notice a gap and ask, and for the client's time to run out.
const verdictTime = conduct.Patience + 2500*time.Millisecond

var (
	lostConnectRequest  = lostHandshake("ConnectRequest", transport.FlagConnectRequest)
	lostConnectResponse = lostHandshake("ConnectResponse", transport.FlagConnectResponse)
)

// lostHandshake loses the first packet with a flag (LIVE-24). It goes on after a new attempt, which may have upset the client's numbers.
func lostHandshake(name string, flag uint32) *plan {
	return &plan{script: login, set: func(t *Trial, hooks *host.Hooks) func(time.Duration) bool {
		var isLost, isRetried bool
		var lostAt time.Duration
		lose := func(now time.Duration, flags uint32) bool {
			if isLost || flags&flag == 0 {
				return false
			}
			isLost, lostAt = true, now
			return true
		}
		hooks.Outgoing = func(now time.Duration, out *link.Outgoing) network.Fate {
			return network.Fate{IsLost: lose(now, out.Flags)}
		}
		hooks.Incoming = func(now time.Duration, _ *link.Conn, p *transport.Packet) bool {
			isRetried = isRetried || isLost && p.Flags&transport.HandshakeFlags != 0
			return lose(now, p.Flags)
		}
		return func(now time.Duration) bool {
			const slack = 200 * time.Millisecond // for a timer of just 5 s
			if isLost && !isRetried && (now-lostAt > conduct.Patience+slack || t.program.Exited() != "") {
				t.blame(now, rule.HandshakeRetry, name, "lost", "the %s was lost, and the client made no new attempt within %v", name, conduct.Patience)
				return true
			}
			return t.session.OpenedAt != 0 && now-t.session.OpenedAt > verdictTime
		}
	}}
}

// gap loses a packet in the world, and holds its resend back for so long that any client acknowledges meanwhile (LIVE-21, LIVE-22).
var gap = &plan{script: loginAndChest, inWorld: true, set: func(t *Trial, hooks *host.Hooks) func(time.Duration) bool {
	const withheld = conduct.Patience + time.Second
	var lostAt time.Duration
	var later padding
	hooks.Outgoing = func(now time.Duration, out *link.Outgoing) network.Fate {
		switch {
		case out.Tag != chestRecord:
			return network.Fate{}
		case lostAt == 0:
			lostAt = now
			return network.Fate{IsLost: true}
		}
		return network.Fate{Delay: max(lostAt+withheld-now, 0)}
	}
	t.unjudged["acks"] = "it acknowledged nothing once the packet was lost, nor when that had come after all"
	hooks.Incoming = func(_ time.Duration, _ *link.Conn, p *transport.Packet) bool {
		if lostAt != 0 && p.Flags&transport.FlagAcknowledge != 0 {
			delete(t.unjudged, "acks")
		}
		return false
	}
	return func(now time.Duration) bool {
		if lostAt != 0 {
			later.tick(now, t.session)
		}
		const slowestAck = 5 * time.Second
		return lostAt != 0 && now-lostAt > verdictTime && (t.unjudged["acks"] == "" || now-lostAt > withheld+slowestAck)
	}
}}

// lostClientPacket loses the client's first packet with a message, and asks for it (LIVE-23).
var lostClientPacket = &plan{script: login, set: func(t *Trial, hooks *host.Hooks) func(time.Duration) bool {
	var lostAt time.Duration
	var later padding
	hooks.Incoming = func(now time.Duration, conn *link.Conn, p *transport.Packet) bool {
		if lostAt != 0 || len(p.Fragments) == 0 || !p.IsNumbered() {
			return false
		}
		lostAt = now
		conn.Expect(p.Sequence)
		return true
	}
	return func(now time.Duration) bool {
		if lostAt != 0 {
			later.tick(now, t.session)
		} else if t.session.OpenedAt != 0 && now-t.session.OpenedAt > enterLimit {
			t.unjudged["resends"] = "it sent no message that could have been lost"
			return true
		}
		return lostAt != 0 && now-lostAt > verdictTime
	}
}}
