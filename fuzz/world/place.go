package world

import (
	"math"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// sight is how many metres a player sees (SRV-5).
const sight = 112.5

// place is all that its players can see, and nobody elsewhere.
type place struct {
	// home is its middle.
	home     wire.Position
	things   []*thing
	sessions []*Session
}

// placeAt returns the place that a position is part of, which may be a new one.
func (w *World) placeAt(p wire.Position) *place {
	at := slices.IndexFunc(w.places, func(known *place) bool { return isWithin(sight, p, known.home) })
	if at < 0 {
		at, w.places = len(w.places), append(w.places, &place{home: p, things: make([]*thing, 0, 32)})
	}
	return w.places[at]
}

// isWithin reports whether two positions are at most some metres apart, along each axis.
func isWithin(limit float32, p, q wire.Position) bool {
	for axis, shift := range [...]int{24, 16} {
		blocks := int(p.Cell>>shift&0xFF) - int(q.Cell>>shift&0xFF)
		if metres := float32(192*blocks) + p.Origin[axis] - q.Origin[axis]; metres < -limit || metres > limit {
			return false
		}
	}
	return true
}

// anywhere returns a position indoors, in open land, or by the edge or corner of a landblock.
func (w *World) anywhere() wire.Position {
	block := wire.CellID(8+w.rng.IntN(200))<<24 | wire.CellID(8+w.rng.IntN(200))<<16
	p := wire.Position{Cell: block | 1, Origin: wire.Vec3{0, 0, float32(w.rng.IntN(100))}}
	for axis := range 2 {
		p.Origin[axis] = [...]float32{1, 191, 96}[w.rng.IntN(3)]
	}
	if w.oneIn(6) {
		p.Cell = block | 0x100
	}
	return w.near(p, 1)
}

// near returns a position up to some metres from p, in any of twelve headings.
func (w *World) near(p wire.Position, metres int) wire.Position {
	// The rotations are exact points of the unit circle, and so the same on every machine.
	turns := [...][2]float32{{1, 0}, {0.96, 0.28}, {0.8, 0.6}, {0.6, 0.8}, {0.28, 0.96}, {0, 1}}
	turn := turns[w.rng.IntN(len(turns))]
	if p.Rotation = (wire.Quat{turn[0], 0, 0, turn[1]}); w.oneIn(2) {
		p.Rotation[0] = -turn[0]
	}
	for axis := range 2 {
		p.Origin[axis] += float32(float32(w.rng.IntN(8*metres+1)-4*metres) / 4)
	}
	if p.Cell&0xFFFF >= 0x100 {
		return p
	}
	var cell [2]int
	for axis, shift := range [...]int{24, 16} {
		blocks := int(math.Floor(float64(p.Origin[axis]) / 192))
		p.Origin[axis] -= float32(192 * blocks)
		cell[axis] = 8*(int(p.Cell>>shift&0xFF)+blocks) + min(int(p.Origin[axis]/24), 7)
	}
	p.Cell = wire.CellID(cell[0]/8<<24 | cell[1]/8<<16 | (cell[0]%8*8 + cell[1]%8 + 1))
	return p
}

// leave takes the player and all that it has out of its place. Nothing there is deleted for it (SRV-5).
func (s *Session) leave() (own []*thing) {
	s.closeContainer()
	s.stopFight()
	s.closeTrade()
	s.things = slices.DeleteFunc(s.things, func(t *thing) bool {
		isOwn := t.root() == s.player
		if isOwn {
			own = append(own, t)
			s.hide(t)
		}
		return isOwn
	})
	s.sessions = slices.DeleteFunc(s.sessions, func(other *Session) bool { return other == s })
	if s.sweep(); len(s.sessions)+len(s.things) == 0 {
		s.places = slices.DeleteFunc(s.places, func(other *place) bool { return other == s.place })
	}
	return own
}

// sweep forgets what is no more. A world that is not live still needs that for its Truth.
func (s *Session) sweep() {
	if s.Live {
		s.things = slices.DeleteFunc(s.things, func(t *thing) bool { return t.root().gone })
	}
}

// join puts the player, with all that it has, into the place of its position.
func (s *Session) join(own []*thing) {
	s.place = s.placeAt(s.player.position)
	s.things, s.sessions = append(s.things, own...), append(s.sessions, s)
}

// meet shows the player what is in its place, and shows it to the others there.
func (s *Session) meet() {
	for _, t := range s.things {
		switch {
		case t == s.player || t.parent == s.player:
			s.showOnlookers(t)
		case t.isShown && s.visible(t):
			s.create(t)
		}
	}
}

// travel takes the player to a position, and reports whether that is in another place, which it has yet to meet.
func (s *Session) travel(to wire.Position) bool {
	if s.player.position = to; isWithin(sight, to, s.home) {
		return false
	}
	s.join(s.leave())
	return true
}

// teleport takes the player somewhere new, or in a town to another part of it.
func (s *Session) teleport() {
	if s.Live {
		s.hop(s.near(s.home, 6))
		return
	}
	s.moveThroughPortal(s.anywhere())
	s.cursor += time.Second
	s.populate()
}

// hop is a teleport after which nothing comes into view. A live world waits for the client to say that it has arrived.
func (s *Session) hop(to wire.Position) {
	if s.moveThroughPortal(to); !s.Live {
		s.cursor += time.Second
		s.arrive()
	}
}

// moveThroughPortal leaves the player hidden at another position.
func (s *Session) moveThroughPortal(to wire.Position) {
	p, isElsewhere := s.player, s.travel(to)
	announced := p.bump(wire.ChannelTeleport)
	if s.Retail {
		announced--
	}
	s.send(&wire.PlayerTeleport{Stamp: announced})
	s.position(p)
	s.setState(p, creatureState|wire.StateHidden)
	if s.position(p); isElsewhere {
		s.meet()
	}
}

// arrive makes the player visible, after a login or a teleport.
func (s *Session) arrive() {
	if s.player.state&wire.StateHidden != 0 {
		s.setState(s.player, creatureState)
	}
}

// Strayed reports whether the player is so far from home that the place could leave its view.
func (s *Session) Strayed() bool { return !isWithin(sight/2, s.player.position, s.home) }
