package probe

import (
	"cmp"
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

// gap loses a packet in the world, and holds its resend back for so long that any client acknowledges meanwhile (LIVE-21, LIVE-22, LIVE-36).
var gap = &plan{script: loginAndChest, inWorld: true, set: func(t *Trial, hooks *host.Hooks) func(time.Duration) bool {
	const withheld = conduct.Patience + time.Second
	// resentAt is when the packet is delivered after all, or 0 while the client has not asked.
	var lostAt, resentAt time.Duration
	var lostNumber, acknowledged uint32
	var later padding
	hooks.Outgoing = func(now time.Duration, out *link.Outgoing) network.Fate {
		switch {
		case out.Tag != chestRecord:
			return network.Fate{}
		case lostAt == 0:
			lostAt, lostNumber = now, out.Sequence
			return network.Fate{IsLost: true}
		}
		resentAt = cmp.Or(resentAt, max(lostAt+withheld, now))
		return network.Fate{Delay: max(resentAt-now, 0)}
	}
	hooks.Incoming = func(_ time.Duration, _ *link.Conn, p *transport.Packet) bool {
		acknowledged = max(acknowledged, p.Acknowledged)
		return false
	}
	return func(now time.Duration) bool {
		if lostAt == 0 {
			return false
		}
		later.tick(now, t.session)
		switch waited := now - lostAt; {
		case waited <= verdictTime:
			return false
		case acknowledged >= lostNumber || resentAt == 0 && acknowledged > transport.FirstNumbered:
			return true
		case t.session.IsOver() || t.program.Exited() != "":
			return false
		case acknowledged <= transport.FirstNumbered && waited > conduct.AckLimit:
			t.blame(now, rule.NeverAcks, "packet", "silent", "%v after it entered the world the client has acknowledged no packet with a message, so the server must keep them all", conduct.AckLimit)
		case resentAt != 0 && now-resentAt > conduct.AckLimit:
			t.blame(now, rule.NeverAcks, "packet", "silent", "%v after the lost packet %d came, the client has acknowledged nothing beyond %d", conduct.AckLimit, lostNumber, acknowledged)
		default:
			return false
		}
		return true
	}
}}

// lostClientPacket loses the client's first packet with a message, and asks for it (LIVE-23).
var lostClientPacket = &plan{script: login, inWorld: true, set: func(t *Trial, hooks *host.Hooks) func(time.Duration) bool {
	var lostAt time.Duration
	var later padding
	hooks.Incoming = func(now time.Duration, conn *link.Conn, p *transport.Packet) bool {
		if lostAt != 0 || len(p.Fragments) == 0 || !p.IsNumbered() {
			return false
		}
		lostAt, t.isHeldUp = now, true
		conn.Expect(p.Sequence)
		return true
	}
	return func(now time.Duration) bool {
		if lostAt != 0 {
			later.tick(now, t.session)
		}
		return lostAt != 0 && now-lostAt > verdictTime
	}
}}
