package recorded

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// A capture holds no server truth until the same character logs in again: a
// login lists all that the character has.

// loginLasts is how long after a PlayerDescription its packs and items are still being described.
const loginLasts = 20 * time.Second

// Logins holds each session's login, and the inventory with which the client ended it.
type Logins struct {
	begun []login
	ended [][]holding
	// open says that the last of begun is the session under way.
	open bool
}

type login struct {
	player wire.GUID
	// began is the time of its first message, and at that of its PlayerDescription.
	began, at time.Duration
	record    uint32
	// described says that it had a PlayerDescription, and settled that play has begun.
	described, settled bool
	// joined says that the player's description is assumed.
	joined   bool
	holdings []holding
	// stacks holds the first size given for each item, and viewed the packs whose contents were listed.
	stacks map[wire.GUID]uint32
	viewed map[wire.GUID]bool
}

// holding is one item that a character has. A stack of 0 is not known.
type holding struct {
	item, container wire.GUID
	location        wire.EquipMask
	stack           uint32
}

func (h holding) String() string {
	if h.container == 0 {
		return fmt.Sprintf("wielded in %v", h.location)
	}
	return fmt.Sprintf("in %v", h.container)
}

// byItem returns the first holding of each item.
func byItem(holdings []holding) map[wire.GUID]holding {
	index := make(map[wire.GUID]holding, len(holdings))
	for _, h := range slices.Backward(holdings) {
		index[h.item] = h
	}
	return index
}

// take follows a log's messages.
func (l *Logins) take(e wire.Entry) {
	if e.EndsSession() {
		if l.open && l.begun[len(l.begun)-1].player == 0 {
			l.begun = l.begun[:len(l.begun)-1] // nobody played
		}
		l.open = false
		return
	}
	if !l.open {
		l.begun, l.open = append(l.begun, login{began: e.At}), true
	}
	s := &l.begun[len(l.begun)-1]
	if create, ok := e.Body.(*wire.PlayerCreate); ok && s.player == 0 {
		s.player = create.Player
	}
	s.joined = s.joined || e.Assumed && e.Subject == s.player
	// The first login has nothing to be compared with.
	s.settled = s.settled || len(l.begun) == 1 || e.Is(wire.Request) || s.described && e.At > s.at+loginLasts
	if !s.settled {
		s.take(e)
	}
}

func (s *login) take(e wire.Entry) {
	if s.viewed == nil {
		s.stacks, s.viewed = map[wire.GUID]uint32{}, map[wire.GUID]bool{}
	}
	switch body := e.Body.(type) {
	case *wire.PlayerDescription:
		if s.described {
			return
		}
		s.described, s.at, s.record = true, e.At, e.ID
		s.list(e.Recipient, body.Inventory)
		for _, p := range body.Equipment {
			s.holdings = append(s.holdings, holding{item: p.Item, location: p.Location})
		}
	case *wire.ViewContents:
		if !s.viewed[body.Container] {
			s.list(body.Container, body.Contents)
		}
	case *wire.CreateObject:
		if w := &body.Weenie; (w.Container != 0 || w.Wielder != 0) && s.stacks[body.Object] == 0 && !e.Assumed {
			s.stacks[body.Object] = uint32(max(w.Stack, 1))
		}
	}
	s.settled = len(s.holdings)+len(s.stacks)+len(s.viewed) > maxHoldings
}

// maxHoldings bounds one login; a character can carry about 300 items.
const maxHoldings = 5000

func (s *login) list(container wire.GUID, contents []wire.Content) {
	s.viewed[container] = true
	for _, entry := range contents {
		s.holdings = append(s.holdings, holding{item: entry.Item, container: container})
	}
}

// owned returns the login's holdings without the contents of others' containers.
func (s *login) owned() []holding {
	var owned []holding
	listed := byItem(s.holdings)
	for _, h := range s.holdings {
		if h.container == 0 || h.container == s.player || listed[h.container].container == s.player {
			h.stack = s.stacks[h.item]
			owned = append(owned, h)
		}
	}
	return owned
}

// EndSession keeps the inventory with which the client ends a session. It compares the
// session's login with the inventory at the end of the same character's last one.
func (l *Logins) EndSession(m *mirror.Mirror, assumed map[wire.GUID]bool) []breach.Breach {
	var holdings []holding
	for o := range m.Objects {
		if o.GUID != m.Player && m.Owns(o) && len(holdings) < maxHoldings {
			h := holding{o.GUID, o.Container, o.Location, o.Stack}
			if !m.Shows(o, sim.FieldStack) {
				h.stack = 0
			}
			holdings = append(holdings, h)
		}
	}
	this := len(l.ended)
	l.ended = append(l.ended, holdings)
	if this >= len(l.begun) || !l.begun[this].described || !m.Reports.Has(mirror.Triple) {
		return nil
	}
	for last := this - 1; last >= 0; last-- {
		if l.begun[last].player != l.begun[this].player {
			continue
		}
		return l.begun[this].compare(&l.begun[last], l.ended[last], assumed)
	}
	return nil
}

// compare warns of each difference from the end of an earlier session. Of one that was joined
// in mid-play, only what was seen to be wielded or had is known.
func (s *login) compare(last *login, before []holding, assumed map[wire.GUID]bool) (breaches breach.List) {
	warn := func(g wire.GUID, field, format string, args ...any) {
		b := breaches.Flag(rule.NextLogin, g, field, format, args...)
		b.Kind, b.Time, b.Record = "PlayerDescription", s.at, s.record
		b.Level, b.TellEach, b.Needs, b.Since = rule.Warning, true, gap.Inbound, last.began
	}
	owned := s.owned()
	had, has := byItem(before), byItem(owned)
	for _, h := range before {
		_, hasContainer := has[h.container]
		switch now, kept := has[h.item]; {
		case !kept && (h.container == 0 || s.viewed[h.container] || !hasContainer):
			warn(h.item, "lost", "%v was %v at the end of the last session, but the next login does not have it", h.item, h)
		case !kept:
		case (now.container != h.container || h.container == 0 && now.location != h.location) && (!assumed[h.item] || h.container == 0):
			warn(h.item, "moved", "%v was %v at the end of the last session, but the next login has it %v", h.item, h, now)
		case h.stack != 0 && now.stack != 0 && now.stack != h.stack && !assumed[h.item]:
			warn(h.item, "stack", "%v was a stack of %d at the end of the last session, but of %d at the next login", h.item, h.stack, now.stack)
		}
	}
	for _, h := range owned {
		if _, old := had[h.item]; !old && !last.joined {
			warn(h.item, "gained", "%v is %v at the next login, but the client did not have it at the end of the last session", h.item, h)
		}
	}
	return breaches
}
