package world

import (
	"math"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// spellBook is long enough that no packet holds it.
var spellBook = func() wire.Table[float32] {
	book := wire.Table[float32]{Buckets: 64}
	for spell := range uint32(40) {
		book.Entries = append(book.Entries, wire.TableEntry[float32]{Key: 1 + spell, Value: 2})
	}
	return book
}()

func (s *Server) login() {
	p := s.make(&adventurer)
	s.player = p
	s.settle()
	p.position, p.state = s.home, creatureState|wire.StateHidden
	for range 1 + s.rng.IntN(5) {
		t := s.makeItem()
		if location := s.slotFor(t); location != 0 && s.fits(t, location) == 0 && s.oneIn(2) {
			t.wieldBy(p, location)
		} else {
			t.moveTo(p, 0)
		}
	}
	if s.Cramped {
		p.room = len(p.items) + 1
	}
	description := wire.NewPlayerDescription()
	description.Inventory = entries(p)
	if s.Learned {
		description.Qualities.Spells = spellBook
	}
	for _, t := range s.things {
		if t.wielder == p {
			description.Equipment = append(description.Equipment, wire.Placement{Item: t.guid, Location: t.location, Priority: t.Priority})
		}
	}
	s.sendEvent(description)
	s.sendStubEvent(codeTitle)
	s.sendStubEvent(codeFriends)
	s.send(&wire.PlayerCreate{Player: p.guid})
	s.create(p)
	for _, t := range p.contents() {
		s.create(t)
		s.show(t)
	}
	for _, t := range s.things {
		if t.wielder == p {
			s.create(t)
		}
	}
	s.populate()
}

// settle picks a new home: indoors, in open land, or by the edge or corner of a landblock.
func (s *Server) settle() {
	block := wire.CellID(8+s.rng.IntN(200))<<24 | wire.CellID(8+s.rng.IntN(200))<<16
	s.home = wire.Position{Cell: block | 1, Origin: wire.Vec3{0, 0, float32(s.rng.IntN(100))}}
	for axis := range 2 {
		s.home.Origin[axis] = [...]float32{1, 191, 96}[s.rng.IntN(3)]
	}
	if s.oneIn(6) {
		s.home.Cell = block | 0x100
	}
	s.home = s.near(s.home, 1)
}

// near returns a position up to some metres from p, in any of twelve headings.
func (s *Server) near(p wire.Position, metres int) wire.Position {
	// The rotations are exact points of the unit circle, and so the same on every machine.
	turns := [...][2]float32{{1, 0}, {0.96, 0.28}, {0.8, 0.6}, {0.6, 0.8}, {0.28, 0.96}, {0, 1}}
	turn := turns[s.rng.IntN(len(turns))]
	if p.Rotation = (wire.Quat{turn[0], 0, 0, turn[1]}); s.oneIn(2) {
		p.Rotation[0] = -turn[0]
	}
	for axis := range 2 {
		p.Origin[axis] += float32(float32(s.rng.IntN(8*metres+1)-4*metres) / 4)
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

// populate fills the place around the player, who then becomes visible.
func (s *Server) populate() {
	for range 1 + s.rng.IntN(4) {
		s.appear(scenery...)
	}
	s.wait(200)
	s.setState(s.player, creatureState)
}

// What can come into view; nil stands for any item.
var (
	creatures = []*wire.WeenieDesc{&drudge, &drudge, &adventurer, &merchant}
	scenery   = append([]*wire.WeenieDesc{&chest, nil, nil}, creatures...)
)

// appear brings something new into view, of one of some classes.
func (s *Server) appear(classes ...*wire.WeenieDesc) {
	var t *thing
	switch class := classes[s.rng.IntN(len(classes))]; class {
	case nil:
		t = s.makeItem()
	default:
		t = s.make(class)
		for range s.rng.IntN(4) {
			s.makeItem().moveTo(t, 0)
		}
	}
	if t.isCreature() && s.oneIn(2) {
		s.make(&sword).wieldBy(t, wire.MeleeWeapon)
	} else if t.isCreature() && s.oneIn(2) {
		// An archer at peace has no arrow nocked, so its ammunition is not described.
		s.make(&bow).wieldBy(t, wire.MissileWeapon)
		s.make(&arrow).wieldBy(t, wire.Ammunition)
	}
	s.bring(t)
}

// bring puts t in the world, near the player.
func (s *Server) bring(t *thing) {
	t.position = s.near(s.home, 6)
	s.enterView(t)
}

// enterView describes t with what it holds in its hands, and what it is doing (SRV-5).
func (s *Server) enterView(t *thing) {
	t.away = false
	s.create(t)
	for _, item := range s.things {
		if item.parent == t {
			s.create(item)
		}
	}
	if t.isCreature() && s.oneIn(4) {
		s.turnTo(t, nil)
	}
}

// leave takes the whole place out of view, for good. Nothing in it is deleted (SRV-5).
func (s *Server) leave() {
	s.closeContainer()
	s.stopFight()
	for _, t := range s.things {
		t.away = t.away || t.inWorld() && t != s.player
		t.behind = t.away
	}
}

// teleport takes the player elsewhere.
func (s *Server) teleport() {
	s.leave()
	s.settle()
	s.moveThroughPortal(s.home)
	s.populate()
}

// moveThroughPortal leaves the player hidden at another place.
func (s *Server) moveThroughPortal(to wire.Position) {
	p := s.player
	announced := p.bump(wire.ChannelTeleport)
	if s.Retail {
		announced--
	}
	p.position = to
	s.send(&wire.PlayerTeleport{Stamp: announced})
	s.position(p)
	s.setState(p, creatureState|wire.StateHidden)
	s.position(p)
	s.cursor += time.Second
}
