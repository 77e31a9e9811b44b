package world

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// crowded is the number of things in a town, besides the players' own, from which more go than come.
const crowded = 60

// foundTown fills the place where players enter, and lets things happen there.
func (w *World) foundTown() {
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
	defer w.after(tick*(1+time.Duration(w.rng.Int64N(int64(2*w.Pace/tick)+1))), func() { w.liven(town) })
	if len(town.sessions) == 0 {
		return
	}
	s, h := town.sessions[w.rng.IntN(len(town.sessions))], Happening(w.rng.IntN(Happenings))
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
	// Nothing leaves a view that a real client keeps, and nothing befalls a player who is on its way in or out.
	isAway := s.isLeaving || s.player.state&wire.StateHidden != 0
	isRare := slices.Contains([]Happening{Teleport, OwnDeath, Gift, Purchase, Closing}, h)
	if h != Absence && !isAway && (!isRare || w.oneIn(4)) {
		s.happen(h)
	}
}
