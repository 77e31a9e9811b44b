package dupes

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// Source says where one client's messages come from.
type Source struct {
	// Recording numbers the file, which has the Name and holds so many clients. Index is this one's place among them.
	Recording    int
	Name         string
	Among, Index int
	// Start is the recording's time of the client's first message. All of the client's own times count from it.
	Start time.Duration
	// Player is the character, if that is known beforehand.
	Player wire.GUID
	// Dark tells what the recording lacks, and Clock how its times relate to the server's.
	Dark  *gap.Dark
	Clock []ClockReading
}

// Place names the recording, and the client if it has several.
func (c *Source) Place() string {
	if c.Among > 1 {
		return fmt.Sprintf("%s, client %d", c.Name, c.Index+1)
	}
	return c.Name
}

// hides reports whether a gap could take away some senses between two times of the recording.
func (c *Source) hides(senses gap.Sense, from, until time.Duration) bool {
	return c.Dark.Hides(senses, from-c.Start, until-c.Start)
}

// session is what is kept of one character's stay in the world. Times are the recording's.
type session struct {
	*Source
	player wire.GUID
	// from is the time of its first inbound message, and until that of its last.
	from, until time.Duration
	// hasLogin says that its PlayerDescription was recorded.
	hasLogin bool
	// first and last are the ids of its records.
	first, last uint32

	holdings    []*holding
	usedUp      []*holding
	gains       []*gain
	transfers   []*transfer
	takings     []*taking
	completions []completion
}

// item is what tells one item from another.
type item struct {
	guid wire.GUID
	name string
	// class is 0 if it was never described.
	class    uint32
	instance wire.Stamp
}

func itemOf(it *holdings.Item) item { return item{it.GUID, it.Name, it.Class, it.Instance} }

// holding is a stretch in which a character holds an item (WLD-2), or the moment at which it uses one up.
type holding struct {
	item
	session     *session
	from, until time.Duration
	began       Mark
	// about holds the side packs that it was in, or the stack that it was merged into.
	about []wire.GUID
	// atLogin and atLogout say that it was there when its session began, and when that ended.
	atLogin, atLogout bool
}

func (h *holding) side() Side {
	s := h.session.side(h.from, h.until, h.began, h.about...)
	s.SpansLogout = h.until > h.session.until
	return s
}

func (s *session) side(from, until time.Duration, began Mark, about ...wire.GUID) Side {
	return Side{Player: s.player, Recording: s.Recording, Client: s.Index, From: from, Until: until, Began: began, session: s, About: about}
}

// gain is some units that a character gets: a whole item, or more of a stack.
type gain struct {
	item
	at    time.Duration
	mark  Mark
	units int64
	// isUnasked says that it is a new stack which no request explains, and that is not in a pack which has just come.
	isUnasked bool
	// claims holds the transfers that it is the end of. There are several only if several recordings have the giver.
	claims []*transfer
}

// transfer is something that a character hands to another player (WLD-5).
type transfer struct {
	item
	from *session
	to   wire.GUID
	at   time.Duration
	mark Mark
	// units is 0 if it is not known. taken is how much the stack shrank by, if only a part was given.
	units, taken int64
	// isInDoubt says that the part may have gone to another request, and not to this gift.
	isPart, isInDoubt bool
	// pack is the one that it went in, or 0.
	pack wire.GUID
}

// completion is the message that says that a trade went through.
type completion struct {
	// opened is when its offers were last empty.
	opened, at time.Duration
	mark       Mark
	partner    wire.GUID
}

// spanLogouts joins a holding at logout to one at the next login, in a recording that has every client (WLD-2).
func (w *World) spanLogouts() {
	type character struct {
		recording int
		player    wire.GUID
	}
	slices.SortStableFunc(w.sessions, func(a, b *session) int {
		return cmp.Or(a.Recording-b.Recording, cmp.Compare(a.from, b.from))
	})
	kept := map[character]map[wire.GUID]*holding{}
	for _, s := range w.sessions {
		if s.Among < 2 {
			continue
		}
		who := character{s.Recording, s.player}
		before, after := kept[who], map[wire.GUID]*holding{}
		for _, h := range s.holdings {
			if earlier := before[h.guid]; earlier != nil && h.atLogin && earlier.class == h.class && earlier.until < h.from {
				earlier.until = h.from
			}
			if h.atLogout {
				after[h.guid] = h
			}
		}
		kept[who] = after
	}
}
