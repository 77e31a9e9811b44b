package server

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/invariants/server/ledger"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// loginLasts is how long after a PlayerDescription its packs and items are still being described.
	loginLasts = 20 * time.Second
	// quickRelog is how soon after a logout nobody can have played the character elsewhere (LED-5).
	quickRelog = time.Minute
	// maxPossessions bounds one login; a character can carry about 300 items.
	maxPossessions = 5000
)

// Possession is one item that a character has. A Stack of 0 is not known.
type Possession struct {
	Item, Container wire.GUID
	Location        wire.EquipMask
	Stack           int64
	// IsAssumed says that its container is a guess.
	IsAssumed bool
	// isUnseated is as in the book. The server's word on such an item was not clear.
	isUnseated bool
}

func (p Possession) String() string {
	if p.Container == 0 {
		return fmt.Sprintf("wielded in %v", p.Location)
	}
	return fmt.Sprintf("in %v", p.Container)
}

// Departure is what a character had at the end of a session.
type Departure struct {
	Possessions []Possession
	// Began is the time of the session's first message. IsPartial says that it was joined in mid-play.
	Began     time.Duration
	IsPartial bool
	// at is when it ended, and isLogout says that it ended with a logout.
	at       time.Duration
	isLogout bool
}

// Login is what a server lists as a character enters the world. It is the only word of what the server really holds.
type Login struct {
	// isListed says that it had a PlayerDescription, and isOver that play has begun.
	isListed, isOver bool
	at               time.Duration
	record           uint32
	player           wire.GUID
	listed           []Possession
	// stacks holds the first size given for each item that has a holder, and viewed the containers whose contents were listed.
	stacks map[wire.GUID]int64
	viewed map[wire.GUID]bool
	// described holds when each item of stacks was described.
	described map[wire.GUID]time.Duration
	// usedUp holds the listed items that had been used up, of which another rule tells.
	usedUp []wire.GUID
	// owned indexes the listed items that are the player's, once it is over.
	owned map[wire.GUID]Possession
}

func (s *Login) take(e entry) {
	if s.isOver || len(s.listed)+len(s.stacks)+len(s.viewed) > maxPossessions {
		return
	}
	if s.viewed == nil {
		s.stacks, s.viewed, s.described = map[wire.GUID]int64{}, map[wire.GUID]bool{}, map[wire.GUID]time.Duration{}
	}
	switch body := e.Body.(type) {
	case *wire.PlayerDescription:
		if s.isListed {
			return
		}
		s.isListed, s.at, s.record, s.player = true, e.At, e.ID, e.Recipient
		s.list(e.Recipient, body.Inventory)
		for _, p := range body.Equipment {
			s.listed = append(s.listed, Possession{Item: p.Item, Location: p.Location})
		}
	case *wire.ViewContents:
		if !s.viewed[body.Container] {
			s.list(body.Container, body.Contents)
		}
	case *wire.CreateObject:
		if w := &body.Weenie; (w.Container != 0 || w.Wielder != 0) && s.stacks[body.Object] == 0 {
			s.stacks[body.Object], s.described[body.Object] = int64(max(w.Stack, 1)), e.At
		}
	}
}

func (s *Login) list(container wire.GUID, contents []wire.Content) {
	s.viewed[container] = true
	for _, entry := range contents {
		s.listed = append(s.listed, Possession{Item: entry.Item, Container: container})
	}
}

// byItem returns the first possession of each item.
func byItem(possessions []Possession) map[wire.GUID]Possession {
	index := make(map[wire.GUID]Possession, len(possessions))
	for _, p := range slices.Backward(possessions) {
		index[p.Item] = p
	}
	return index
}

// end leaves out the contents of others' containers.
func (s *Login) end() {
	all := byItem(s.listed)
	s.listed = slices.DeleteFunc(s.listed, func(p Possession) bool {
		return p.Container != 0 && p.Container != s.player && all[p.Container].Container != s.player
	})
	for i := range s.listed {
		s.listed[i].Stack = s.stacks[s.listed[i].Item]
	}
	s.isOver, s.owned = true, byItem(s.listed)
}

// brings reports whether a posting is only the arrival of something that the player had before the login.
func (s *Login) brings(p *ledger.Posting) bool {
	if p.Cause != nil || p.Units <= 0 || !p.IsWhole || !s.isListed || p.At > s.at+loginLasts {
		return false
	}
	return p.At <= s.at+holdings.SameTick || slices.ContainsFunc(s.listed, func(listed Possession) bool { return listed.Item == p.Item.GUID })
}

// Compare returns a warning against the client for each difference from the end of the character's last session (LOG-6).
func (s *Login) Compare(before *Departure) (breaches breach.List) {
	if !s.isListed {
		return nil
	}
	warn := func(g wire.GUID, field, format string, args ...any) {
		b := breaches.Flag(rule.NextLogin, g, field, format, args...)
		b.Kind, b.Time, b.Record = "PlayerDescription", s.at, s.record
		b.Level, b.Fault, b.TellEach, b.Needs, b.Since = rule.Warning, rule.ClientFault, true, gap.Inbound, before.Began
	}
	for _, had := range before.Possessions {
		_, hasContainer := s.owned[had.Container]
		describedAt, isDescribed := s.described[had.Item]
		switch has, isKept := s.owned[had.Item]; {
		case !isKept && isDescribed && describedAt <= s.at+settling: // it is only left out of the lists
		case !isKept && (had.Container == 0 || s.viewed[had.Container] || !hasContainer):
			warn(had.Item, "lost", "%v was %v at the end of the last session, but the next login does not have it", had.Item, had)
		case !isKept:
		case had.Stack != 0 && has.Stack != 0 && has.Stack != had.Stack && !had.IsAssumed:
			warn(had.Item, "stack", "%v was a stack of %d at the end of the last session, but of %d at the next login", had.Item, had.Stack, has.Stack)
		case (has.Container != had.Container || had.Container == 0 && has.Location != had.Location) && (!had.IsAssumed || had.Container == 0):
			warn(had.Item, "moved", "%v was %v at the end of the last session, but the next login has it %v", had.Item, had, has)
		}
	}
	had := byItem(before.Possessions)
	for _, has := range s.listed {
		if _, isOld := had[has.Item]; !isOld && !before.IsPartial && !slices.Contains(s.usedUp, has.Item) {
			warn(has.Item, "gained", "%v is %v at the next login, but the player did not have it at the end of the last session", has.Item, has)
		}
	}
	return breaches
}

// endLogin holds the server to what it said at the character's last logout (LED-5).
func (c *Client) endLogin() {
	if !c.login.isListed || c.login.isOver {
		return
	}
	c.login.end()
	before := c.departures[c.Player]
	if before == nil {
		return
	}
	had := byItem(before.Possessions)
	for _, b := range c.login.Compare(before) {
		b.Fault = rule.ServerFault
		if before.isLogout && c.login.at-before.at <= quickRelog && b.Field != "moved" && !had[b.GUID].isUnseated {
			b.Level = rule.Error
		}
		c.report(&b)
	}
}

// depart keeps what the player holds at the session's end.
func (c *Client) depart(isLogout bool) {
	if c.Player == 0 || !c.loggedIn() {
		return
	}
	d := &Departure{Began: c.began, IsPartial: c.Joined || !c.login.isListed, at: c.now, isLogout: isLogout}
	for it := range c.Held {
		p := Possession{Item: it.GUID, Location: it.Location, Stack: it.Size, isUnseated: it.IsUnseated}
		if it.Location == 0 {
			p.Container = it.Holder
		}
		d.Possessions = append(d.Possessions, p)
	}
	// What a pack lists is the player's, even if its description never came.
	for _, p := range c.login.listed {
		if c.Item(p.Item) == nil && c.Holds(p.Container) {
			d.Possessions = append(d.Possessions, p)
		}
	}
	if c.departures == nil {
		c.departures = map[wire.GUID]*Departure{}
	}
	c.departures[c.Player] = d
}
