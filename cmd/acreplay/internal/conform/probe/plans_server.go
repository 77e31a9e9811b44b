package probe

import (
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/replay/live/link"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// These plans do as real servers do, where 'serve' is more lenient (LIVE-36).

// giveUpLimit is how long a client may wait on a silent server. It allows for one that waits a minute, as ACE does.
const giveUpLimit = 65 * time.Second

// ignoresKeyedRequests loses a packet, and resends it only on a request that has no key.
var ignoresKeyedRequests = &plan{script: loginAndChest, inWorld: true, set: func(t *Trial, hooks *host.Hooks) func(time.Duration) bool {
	var lostAt time.Duration
	var lostNumber uint32
	var isAsked bool
	var later padding
	hooks.Incoming = func(_ time.Duration, _ *link.Conn, p *transport.Packet) bool {
		isAsked = isAsked || p.Flags&transport.FlagKeyed == 0 && slices.Contains(p.Requested, lostNumber)
		return false
	}
	hooks.Outgoing = func(now time.Duration, out *link.Outgoing) network.Fate {
		if out.Tag == chestRecord && lostAt == 0 {
			lostAt, lostNumber = now, out.Sequence
		}
		return network.Fate{IsLost: out.Tag == chestRecord && !isAsked}
	}
	return func(now time.Duration) bool {
		if lostAt != 0 {
			later.tick(now, t.session)
		}
		return isAsked || lostAt != 0 && now-lostAt > verdictTime && !t.session.IsVerdictPending()
	}
}}

// withHeaders puts optional headers before every fragment. A client that cannot read those never gets through the lobby.
var withHeaders = &plan{
	script: login, inWorld: true,
	set: func(t *Trial, hooks *host.Hooks) func(time.Duration) bool {
		hooks.Open = func(_ time.Duration, conn *link.Conn) bool {
			conn.AddHeaders()
			return false
		}
		return func(now time.Duration) bool { return t.session.HasSurvived(now) }
	},
	explainDeath: func(t *Trial) {
		t.blame(t.death.Time, rule.MisreadsHeaders, "packet", "fragments",
			"it enters the world with plain packets, but not when TimeSync, EchoResponse and Flow headers come before the fragments, as they do from the retail server: %s", t.death.Message)
	},
}

// longAccount gives the account so long a name that a client which repeats it in CharacterEnterWorld must cut that into pieces.
var longAccount = &plan{
	script: login, inWorld: true,
	set: func(t *Trial, hooks *host.Hooks) func(time.Duration) bool {
		hooks.Account = strings.Repeat("a", transport.PieceBytes+50)
		t.unjudged["fragment-size"] = "it sent no message too long for one fragment, even when its account was given a long name"
		t.heard = func(_ time.Duration, m *wire.Message) {
			if len(m.Bytes()) > transport.PieceBytes {
				delete(t.unjudged, "fragment-size")
			}
		}
		return func(time.Duration) bool { return t.hasEntered() }
	},
	explainDeath: func(*Trial) {}, // no real account has such a name, so a client may refuse it
}

// lostLastAction loses the packet with CharacterEnterWorld, after which a client has nothing to say. It asks for that only when ACE would.
var lostLastAction = &plan{script: login, inWorld: true, set: func(t *Trial, hooks *host.Hooks) func(time.Duration) bool {
	var lostAt time.Duration
	var lostNumber uint32
	var isRevealed bool
	isEnterWorld := func(f transport.Fragment) bool {
		m, _ := wire.Decode(wire.Out, f.Data) // the watch reports a flaw
		return f.Index == 0 && m.Name() == "CharacterEnterWorld"
	}
	hooks.Incoming = func(now time.Duration, _ *link.Conn, p *transport.Packet) bool {
		if lostAt == 0 && slices.ContainsFunc(p.Fragments, isEnterWorld) {
			lostAt, lostNumber, t.isHeldUp = now, p.Sequence, true
			return true
		}
		isRepeat := p.Sequence == lostNumber && len(p.Fragments) > 0
		isRevealed = isRevealed || lostAt != 0 && (isRepeat || p.Sequence >= lostNumber+conduct.RevealingLead)
		return false
	}
	hooks.Outgoing = func(_ time.Duration, out *link.Outgoing) network.Fate {
		return network.Fate{IsLost: lostAt != 0 && !isRevealed && out.Flags&transport.FlagRequest != 0}
	}
	return func(now time.Duration) bool {
		if lostAt == 0 || isRevealed || now-lostAt <= conduct.IdleLimit {
			return isRevealed
		}
		t.blame(now, rule.IdleSilence, "CharacterEnterWorld", "lost",
			"its last message was lost, and in %v it did not number the %d more packets after which ACE asks for that", conduct.IdleLimit, conduct.RevealingLead)
		return true
	}
}}

// refusedLogin answers the handshake with the CharacterError of an unknown account, and soon falls silent.
var refusedLogin = &plan{script: login, set: func(t *Trial, hooks *host.Hooks) func(time.Duration) bool {
	const noSuchAccount = 10
	hooks.Open = func(now time.Duration, conn *link.Conn) bool {
		conn.Send(now, 0, wire.New(&wire.CharacterError{Error: noSuchAccount}).Bytes())
		t.silence.begin(now)
		return true
	}
	return func(now time.Duration) bool { return t.awaitGivingUp(now, "refusal", "its login was refused") }
}}

// silentServer falls silent once the client has been in the world for a moment.
var silentServer = &plan{script: login, inWorld: true, set: func(t *Trial, _ *host.Hooks) func(time.Duration) bool {
	return func(now time.Duration) bool {
		const stay = 2 * time.Second
		if t.hasEntered() && now-t.session.EnteredAt > stay && !t.session.IsOver() && t.program.Exited() == "" {
			t.silence.begin(now)
		}
		return t.awaitGivingUp(now, "silence", "the server fell silent")
	}
}}

// silence is the time in which a trial's server neither sends nor takes anything.
type silence struct {
	// since is 0 until it begins.
	since time.Duration
	// hasGivenUp says that the client has since said goodbye, or asked to log in anew.
	hasGivenUp bool
}

func (s *silence) begin(now time.Duration) {
	if s.since == 0 {
		s.since = now
	}
}

func (s *silence) overhear(datagram []byte) {
	const signs = transport.FlagDisconnect | transport.FlagNetErrorDisconnect | transport.FlagLoginRequest
	var p transport.Packet
	s.hasGivenUp = s.hasGivenUp || p.Parse(datagram) == nil && p.Flags&signs != 0
}

// awaitGivingUp reports whether the client has given up on a silent server, or has had its time to.
func (t *Trial) awaitGivingUp(now time.Duration, field, occasion string) bool {
	switch {
	case t.silence.since == 0:
		return false
	case t.silence.hasGivenUp || t.program.Exited() != "":
		return true
	case now-t.silence.since <= giveUpLimit:
		return false
	}
	t.blame(now, rule.WaitsForEver, "connection", field, "%v after %s, the program has not ended, sent a Disconnect or tried to log in again", giveUpLimit, occasion)
	return true
}
