package race

import (
	"cmp"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// index says which messages have an object, a list or a holder in common. All others commute.
// Its lists hold the indexes of records.
type index struct {
	// naming holds, for each guid, the messages that name it and write something that is compared.
	naming map[sim.GUID][]int
	// about adds to those the requests for it, and the world messages that can wait for it.
	about map[sim.GUID][]int
	// landmarks holds those that matter to what it holds: all that create, destroy or move it, but not its walking about.
	landmarks map[sim.GUID][]int
	// holders holds each container, wielder and parent that an object ever has.
	holders map[sim.GUID][]sim.GUID
	// heldSince holds the first message that puts an object in each of its holders.
	heldSince map[holding]int
	updates   map[value][]int
	// openings holds the ViewContents of each container that is ever in the world. Each closes the one
	// before, as a vendor's list does, so closers holds all those. uses holds the client's Uses.
	openings      map[sim.GUID][]int
	closers, uses []int
	// releasers holds, for a game event that came too soon, the one that it waits for. lastInTurn
	// is each recipient's last number before any gap, and firstEvents begin their streams (ORD-2).
	releasers   map[int]int
	lastInTurn  map[sim.GUID]uint32
	firstEvents []int
}

type holding struct{ object, holder sim.GUID }

func (s *Session) buildIndex() {
	s.index = index{
		naming: map[sim.GUID][]int{}, about: map[sim.GUID][]int{}, landmarks: map[sim.GUID][]int{}, holders: map[sim.GUID][]sim.GUID{},
		heldSince: map[holding]int{}, updates: map[value][]int{}, openings: map[sim.GUID][]int{}, releasers: map[int]int{}, lastInTurn: map[sim.GUID]uint32{},
	}
	for i, m := range s.inbound {
		switch {
		case m != nil:
			s.indexInbound(i, m)
		case s.records[i].Message != nil:
			s.indexOutbound(i, s.records[i].Message)
		}
	}
	s.indexPlaces()
	s.indexEvents()
}

func (s *Session) indexInbound(i int, m *wire.Message) {
	if v, isValue := s.valueOf(m); isValue {
		s.updates[v] = append(s.updates[v], i)
	}
	role := roleOf(m)
	if role == inert {
		if m.Class == wire.ClassWorld && m.Subject != s.player {
			s.about[m.Subject] = append(s.about[m.Subject], i)
		}
		return
	}
	named := m.AppendNamed(nil)
	if _, isLogin := m.Body.(*wire.PlayerDescription); isLogin {
		named = append(named, s.player)
	}
	for _, g := range named {
		s.naming[g], s.about[g] = append(s.naming[g], i), append(s.about[g], i)
		if role == shared || role == stamped && !m.IsRoutine() {
			s.landmarks[g] = append(s.landmarks[g], i)
		}
		for _, holder := range holdersOf(m, g) {
			if _, isNoted := s.heldSince[holding{g, holder}]; holder != 0 && !isNoted {
				s.holders[g], s.heldSince[holding{g, holder}] = append(s.holders[g], holder), i
			}
		}
	}
}

func (s *Session) indexOutbound(i int, m *wire.Message) {
	if _, isUse := m.Body.(*wire.Use); isUse {
		s.uses = append(s.uses, i)
	}
	for _, g := range m.AppendNamed(nil) {
		s.about[g] = append(s.about[g], i)
	}
}

// holdersOf returns what holds g according to m.
func holdersOf(m *wire.Message, g sim.GUID) []sim.GUID {
	if g != m.Subject {
		return []sim.GUID{m.Subject}
	}
	return m.Holders()
}

// addWithHolders adds an object to a set, with all that ever hold it.
func (x *index) addWithHolders(set map[sim.GUID]bool, g sim.GUID) {
	for todo := []sim.GUID{g}; len(todo) > 0; todo = todo[1:] {
		if next := todo[0]; !set[next] {
			set[next] = true
			todo = append(todo, x.holders[next]...)
		}
	}
}

// whereabouts is as much of a position as decides what is in view (OBJ-15).
type whereabouts struct {
	landblock       wire.CellID
	teleport, force wire.Stamp
}

func whereaboutsIn(m *wire.Message) (w whereabouts, ok bool) {
	switch body := m.Body.(type) {
	case *wire.UpdatePosition:
		return whereabouts{body.Position.Cell >> 16, body.TeleportStamp, body.ForcePosition}, true
	case *wire.MoveToState:
		return whereabouts{body.Position.Cell >> 16, body.Stamps.Teleport, body.Stamps.ForcePosition}, true
	case *wire.AutonomousPosition:
		return whereabouts{body.Position.Cell >> 16, body.Stamps.Teleport, body.Stamps.ForcePosition}, true
	}
	return w, false
}

// indexPlaces adds to the landmarks the positions that say something new, and finds the ground containers.
func (s *Session) indexPlaces() {
	type source struct {
		object sim.GUID
		dir    wire.Direction
	}
	last, inWorld := map[source]whereabouts{}, map[sim.GUID]bool{}
	for i := range s.records {
		m := s.records[i].Message
		if m == nil {
			continue
		}
		g := cmp.Or(m.Subject, s.player)
		if w, isPosition := whereaboutsIn(m); isPosition {
			if from := (source{g, m.Dir}); last[from] != w {
				last[from], inWorld[g], s.landmarks[g] = w, true, append(s.landmarks[g], i)
			}
		} else if m.Dir == wire.In && !m.IsRoutine() && roleOf(m) != inert {
			delete(last, source{g, wire.In})
			d := m.Description()
			inWorld[g] = inWorld[g] || d != nil && d.Physics.Position.Cell != 0 || m.Writes()&wire.WritesPlace != 0
		}
	}
	for i, m := range s.inbound {
		switch {
		case m == nil:
		case isView(m) && inWorld[m.Subject] && m.Subject != s.player:
			s.openings[m.Subject], s.closers = append(s.openings[m.Subject], i), append(s.closers, i)
		case m.IsVendorInfo() && !m.IsStub():
			s.closers = append(s.closers, i)
		}
	}
}

func isView(m *wire.Message) bool {
	_, is := m.Body.(*wire.ViewContents)
	return is
}

// isNumbered reports whether m is a game event that waits for its turn (ORD-2).
func isNumbered(m *wire.Message) bool {
	return m != nil && m.Class == wire.ClassEvent && m.Recipient != 0
}

// indexEvents follows each recipient's numbers as a client would.
func (s *Session) indexEvents() {
	type turn struct {
		recipient sim.GUID
		number    uint32
	}
	held := map[turn]int{}
	for i, m := range s.inbound {
		if !isNumbered(m) {
			continue
		}
		if m.Sequence <= 1 {
			s.firstEvents = append(s.firstEvents, i)
		}
		next := turn{m.Recipient, s.lastInTurn[m.Recipient] + 1}
		if m.Sequence > next.number {
			if _, isRepeat := held[turn{m.Recipient, m.Sequence}]; !isRepeat {
				held[turn{m.Recipient, m.Sequence}] = i
			}
		}
		if m.Sequence != next.number {
			continue
		}
		for next.number++; ; next.number++ {
			waiting, isHeld := held[next]
			if !isHeld {
				break
			}
			s.releasers[waiting] = i
			delete(held, next)
		}
		s.lastInTurn[m.Recipient] = next.number - 1
	}
}
