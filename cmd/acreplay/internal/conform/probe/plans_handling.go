package probe

import (
	"time"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/replay/live/link"
	"github.com/acreplay/acreplay/replay/live/lobby"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	// countingTime is for how long answers are counted.
	countingTime = 8 * time.Second
	// interrogationTag marks its packet.
	interrogationTag = -1
)

// form is a way to send the DDDInterrogation, which a correct client answers once (LIVE-28).
type form struct {
	// name is the field of a cause, and how ends the sentence "a DDDInterrogation that came".
	name, how string
	// before, if set, makes a message that goes ahead of it in its packet.
	before    func() []byte
	fate      network.Fate
	isCorrupt bool
}

var (
	plain     = inWorld(interrogate(form{name: "plain", how: "in a packet of its own"}))
	lost      = interrogate(form{name: "lost", how: "in a packet that was lost, and that the server would have sent again", fate: network.Fate{IsLost: true}})
	twice     = interrogate(form{name: "twice", how: "in one datagram, sent twice", fate: network.Fate{IsRepeated: true}})
	second    = interrogate(form{name: "second", how: "second in its packet", before: lobby.ServerName})
	unaligned = interrogate(form{name: "unaligned", how: "after a message of 13 bytes in its packet", before: thirteenBytes})
	corrupt   = interrogate(form{name: "checksum", how: "in a packet with a wrong checksum, which the server would have sent again", isCorrupt: true})
)

// thirteenBytes returns a harmless update of the player's burden.
func thirteenBytes() []byte { return mustParse("PrivateUpdatePropertyInt key=Burden").Bytes() }

func inWorld(p *plan) *plan {
	p.inWorld = true
	return p
}

func interrogate(f form) *plan {
	return &plan{script: login, set: func(t *Trial, hooks *host.Hooks) func(time.Duration) bool {
		var sentAt time.Duration
		var isResent, isAnsweredUnasked bool
		var later padding
		hooks.Interrogate = func(now time.Duration, conn *link.Conn) {
			messages := [][]byte{lobby.Interrogation()}
			if f.before != nil {
				messages = [][]byte{f.before(), lobby.Interrogation()}
			}
			// A client that logs in again starts the count anew.
			sentAt, isResent, t.answers = now, false, 0
			conn.SendTogether(now, interrogationTag, messages...)
		}
		hooks.Outgoing = func(_ time.Duration, out *link.Outgoing) network.Fate {
			if out.Tag != interrogationTag {
				return network.Fate{}
			}
			if out.Flags&transport.FlagResent != 0 {
				isResent = true
				return network.Fate{}
			}
			if f.isCorrupt {
				const checksumAt = 8
				out.Data[checksumAt] ^= 0x55
			}
			return f.fate
		}
		t.heard = func(time.Duration, *wire.Message) {
			isAnsweredUnasked = isAnsweredUnasked || t.answers > 0 && !isResent
		}
		return func(now time.Duration) bool {
			if sentAt == 0 {
				return false
			}
			later.tick(now, t.session)
			if now-sentAt < countingTime || t.plan.inWorld && t.session.EnteredAt == 0 {
				return false
			}
			t.judgeAnswers(now, f, f.isCorrupt && isAnsweredUnasked)
			return true
		}
	}}
}

func (t *Trial) judgeAnswers(now time.Duration, f form, tookCorrupt bool) {
	blame := func(format string, args ...any) {
		t.blame(now, rule.HandledOnce, "DDDInterrogation", f.name, format, args...)
	}
	switch {
	case tookCorrupt:
		blame("it answered a DDDInterrogation whose packet had a wrong checksum, without asking for that packet again")
	case t.answers == 0 && (f.isCorrupt || f.fate.IsLost):
		blame("it never answered a DDDInterrogation that came %s. If the check 'asks' fails too, fix that first", f.how)
	case t.answers == 0:
		blame("it never answered a DDDInterrogation that came %s", f.how)
	case t.answers > 1:
		blame("it gave %d answers to a DDDInterrogation that came %s", t.answers, f.how)
	}
}
