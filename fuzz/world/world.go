// Package world is a model of a game server, with any number of players. It keeps its
// own truth and shares no state logic with the core, so that the two can judge each other.
//
// By default it does one operation at a time: each changes the truth at once and queues its messages,
// with their waits, behind those of the last. That suits one client which waits for its answers.
// A Live world takes time for its animations, and hears further requests meanwhile.
package world

import (
	"math/rand/v2"
	"slices"
	"sort"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// Config says how a world behaves.
type Config struct {
	// Live lets requests overlap.
	Live bool
	// Pace, unless 0, makes the place where players enter a town, in which something happens about so often.
	Pace time.Duration
	// Bugs are planted, to test the rules on servers.
	Bugs Bugs
	// Retail picks the dialect of SRV-7 over ACE's.
	Retail bool
	// Wrapping starts stamps anywhere, near the wrap too, and not at 0.
	Wrapping bool
	// Failing has it refuse some requests that it could grant (SRV-6).
	Failing bool
	// Echoing has it answer the player's movement.
	Echoing bool
	// Repeating has it repeat attacks, as for a player with that option on.
	Repeating bool
	// Cramped gives packs, the main one too, room for only a few items.
	Cramped bool
	// Learned gives the player so many spells that its description takes several packets.
	Learned bool
	// Qualities gives the player properties, skills and enchantments, and has a death change them.
	Qualities bool
	// Relogs has Restart begin a short first stay, which the caller ends with LogOut and LogIn.
	Relogs bool
}

const (
	// tick is how often a live world acts, and animation how long each of its animations lasts.
	tick      = 10 * time.Millisecond
	animation = 500 * time.Millisecond
)

// World is one server. It is not safe for concurrent use.
type World struct {
	Config
	rng *rand.Rand
	// cursor is the time that the operation in hand has come to, and op its number.
	cursor time.Duration
	op     uint32
	// agenda holds what a live world has still to do, in time order.
	agenda []appointment
	places []*place
	// start is where new characters enter.
	start             wire.Position
	nextGUID, players wire.GUID
	// only is the session of a world that has just one.
	only Session
}

type appointment struct {
	at time.Duration
	do func()
}

// New returns a live world with nobody in it.
func New(rng *rand.Rand, c Config) *World {
	w := &World{}
	c.Live = true
	w.reset(rng, c)
	if c.Pace != 0 {
		w.foundTown()
	}
	return w
}

// Restart makes the world anew with a single player, who logs in. It keeps the buffers.
func (w *World) Restart(rng *rand.Rand, c Config) *Session {
	outbox := w.only.outbox[:0]
	w.reset(rng, c)
	s := &w.only
	*s = Session{World: w, outbox: outbox, isFirstStay: c.Relogs}
	w.begin(0)
	s.enter(s.makeAdventurer())
	if !c.Relogs {
		s.populate()
		return s
	}
	s.arrive()
	s.changeProperty()
	s.regenerate()
	return s
}

// LogOut ends the first stay of a world that Relogs.
func (s *Session) LogOut(now time.Duration) {
	s.begin(now)
	s.character.own = s.leave()
	s.send(&wire.LogOff{})
}

// LogIn begins the second stay.
func (s *Session) LogIn(now time.Duration) {
	s.begin(now)
	s.isFirstStay = false
	s.enter(s.character)
	s.populate()
}

// Player returns the guid of the session's player.
func (s *Session) Player() wire.GUID { return guidOf(s.player) }

func (w *World) reset(rng *rand.Rand, c Config) {
	*w = World{Config: c, rng: rng, places: w.places[:0]}
	w.nextGUID = 0x80000000 + wire.GUID(rng.IntN(0x1000))<<8
	w.start = w.anywhere()
}

// NextOp returns the number that the next operation will have.
func (w *World) NextOp() uint32 { return w.op + 1 }

// begin starts an operation a little after now. Unless the world is live, that is also after the last one.
func (w *World) begin(now time.Duration) {
	if w.Live {
		w.Pass(now)
		w.cursor = now.Truncate(tick) + tick
	} else {
		w.cursor = max(w.cursor, now+time.Duration(1+w.rng.IntN(40))*time.Millisecond)
	}
	w.op++
}

// wait lets up to so many milliseconds pass within an operation. A live world does not, since another might begin meanwhile.
func (w *World) wait(milliseconds int) {
	if !w.Live {
		w.cursor += time.Duration(1+w.rng.IntN(milliseconds)) * time.Millisecond
	}
}

// after does the rest of an operation later. In a live world, anything may have happened by then.
func (w *World) after(delay time.Duration, do func()) {
	if !w.Live {
		w.cursor += delay
		do()
		return
	}
	due := w.cursor + delay
	at := sort.Search(len(w.agenda), func(i int) bool { return w.agenda[i].at > due })
	w.agenda = slices.Insert(w.agenda, at, appointment{due, do})
}

// Due returns when a live world next has something to do, and false if never.
func (w *World) Due() (time.Duration, bool) {
	if len(w.agenda) == 0 {
		return 0, false
	}
	return w.agenda[0].at, true
}

// Pass does all that is due by now.
func (w *World) Pass(now time.Duration) {
	for len(w.agenda) > 0 && w.agenda[0].at <= now {
		next := w.agenda[0]
		w.agenda = w.agenda[1:]
		w.op, w.cursor = w.op+1, next.at
		next.do()
	}
}

func (w *World) oneIn(n int) bool { return w.rng.IntN(n) == 0 }
