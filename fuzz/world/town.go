package world

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// crowded is the number of things in a town, besides the players' own, from which more go than come.
const crowded = 60

// holtburg is where a town lies: on open ground in the game's own map, and far from where bots play.
var holtburg = wire.Position{Cell: 0xA9B40019, Origin: wire.Vec3{84, 7, 94}, Rotation: wire.Quat{1}}

// NewTown returns a world for real clients, who meet in a town and see each other move. What happens there follows from the seed.
func NewTown(seed uint64, bugs Bugs) *World {
	return New(rand.New(rand.NewPCG(seed, 0)), Config{Pace: 500 * time.Millisecond, Echoing: true, Bugs: bugs})
}

// foundTown fills the place where players enter, and lets things happen there.
func (w *World) foundTown() {
	w.start = holtburg
	founder := &Session{World: w, stay: stay{place: w.placeAt(w.start)}}
	for _, class := range []*wire.WeenieDesc{&merchant, &chest, &adventurer, nil, nil, nil} {
		founder.appear(class)
	}
	for _, t := range founder.things {
		t.isResident = t.inWorld() && !t.isItem()
	}
	w.liven(founder.place)
}

// makeTester returns the character that every account has in a town.
func (s *Session) makeTester() *character {
	const wealth = 1000
	return s.makeCharacter("Tester", func() {
		s.equipAtRandom()
		purse := s.make(&coin)
		purse.stack = wealth
		purse.moveTo(s.player, 0)
	})
}

// liven has something happen around one of the town's players, and again after a while.
func (w *World) liven(town *place) {
	again := func() { w.liven(town) }
	// Nothing befalls a player who is on its way in or out. No number is drawn meanwhile, so the seed decides what comes next.
	present := slices.DeleteFunc(slices.Clone(town.sessions), func(s *Session) bool { return s.isLeaving || s.player.state&wire.StateHidden != 0 })
	if len(present) == 0 {
		w.after(w.Pace, again)
		return
	}
	w.after(tick*(1+time.Duration(w.rng.Int64N(int64(2*w.Pace/tick)+1))), again)
	s, h := present[w.rng.IntN(len(present))], Happening(w.rng.IntN(Happenings))
	s.sweep()
	count := 0
	for _, t := range s.things {
		if !t.root().isPlayed {
			count++
		}
	}
	if count >= crowded {
		h = [...]Happening{Decay, Death}[w.rng.IntN(2)]
	}
	// Nothing leaves a view that a real client keeps.
	isRare := slices.Contains([]Happening{Teleport, OwnDeath, Gift, Purchase, Closing}, h)
	if h != Absence && (!isRare || w.oneIn(4)) {
		s.happen(h)
	}
}
