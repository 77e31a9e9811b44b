// Package server judges a server by what it said to one client: how items change hands, whether
// requests are answered, and where things are put (SND-5 to SND-20, OUT-21).
//
// Every rule has one shape. A message makes it expect something by some time, and a small test
// then says what is wrong, if anything. A test that the session's end cuts short is undecided.
package server

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// settling is how long after an operation's last event its effects may still come.
const settling = 2 * time.Second

type entry = holdings.Entry

// Checks follows one log, whose messages it takes in emission order. Its zero value is ready for use.
type Checks struct {
	// Found and Undecided gather until the caller empties them. Undecided holds a rule's name for each time.
	Found     []breach.Breach
	Undecided []string
	// Decided counts the exchanges that were put to the test, by their kind.
	Decided map[string]int
	// Endings holds what the player held at the end of each session so far.
	Endings []Ending

	uses

	session
}

type session struct {
	holdings.Book
	now, began time.Duration
	// joined says that the login is missing, and modelled that the messages are the model server's.
	started, joined, modelled bool
	expected                  []*expectation
	// disturbedAt is when the player last did or suffered something that may use or move any item.
	disturbedAt time.Duration
	// trailingAt is the same without the plain moves, which have no effect after their answer.
	trailingAt time.Duration
	// murkyAt is when a message last took or resized an item that was never described.
	murkyAt time.Duration

	answers
	shop
	stacks
	purse
	things
	self
}

// never is a time before any log's.
const never = -time.Hour

// expectation is a test that is due at a time.
type expectation struct {
	rule string
	due  time.Duration
	// test returns nil if all is well.
	test func() *breach.Breach
	// wakesOnEvent says that only a game event shows that nothing before it was lost.
	wakesOnEvent bool
}

// maxExpected bounds the tests that wait. Beyond it the oldest are undecided.
const maxExpected = 2000

// Take reads the next message. An assumed one proves nothing, but tells that the login is missing.
// modelled says that it is the model server's, which imitates two faults of ACE.
func (c *Checks) Take(e entry, assumed, modelled bool) {
	if !c.started {
		c.session = session{started: true, began: e.At, disturbedAt: never, trailingAt: never, murkyAt: never}
		c.teleportedAt = never
	}
	if e.Dir == wire.In {
		c.noteHeard(e.At)
		c.runDue(e)
	}
	c.now, c.modelled = e.At, modelled
	switch login, isLogin := e.Body.(*wire.PlayerCreate); {
	case e.EndsSession():
		c.EndSession()
	case assumed && isLogin:
		c.Player, c.joined = login.Player, true
	case assumed:
		c.joined = true
	case e.Dir == wire.Out:
		c.takeSent(e)
	default:
		c.takeReceived(e)
	}
}

func (c *Checks) takeSent(e entry) {
	// These two ask whether another request is pending, so they come before this one is queued.
	c.order(e)
	c.expectTotal(e)
	c.expectAnswer(e)
	c.checkAsked(e)
	c.followSent(e)
	c.Book.Take(e)
	switch e.Body.(type) {
	case *wire.PutItemInContainer, *wire.DropItem, *wire.GetAndWieldItem:
		c.disturbedAt = e.At
	default:
		if c.disturbs(e) {
			c.disturb()
		}
	}
}

func (c *Checks) disturb() { c.disturbedAt, c.trailingAt = c.now, c.now }

func (c *Checks) takeReceived(e entry) {
	c.follow(e)
	if _, isPrivate := e.Body.(*wire.PropertyInt); e.IsRoutine() && !isPrivate && !e.Kind.Is(wire.Exchange) {
		return
	}
	c.checkMovedUnsaid(e)
	c.noteMurk(e)
	changes := c.Book.Take(e)
	c.hearAnswer(e)
	c.hearShop(e, changes)
	c.hearStack(e, changes)
	c.checkUsedUp(e, changes)
	c.expectCoinTotal(e, changes)
	c.checkCompletion(e)
	c.checkThings(e)
}

func (c *Checks) noteMurk(e entry) {
	switch e.Body.(type) {
	case *wire.SetStackSize, *wire.InventoryRemoveObject:
		if it := c.Item(e.Subject); it == nil || !it.Described {
			c.murkyAt = e.At
		}
	case *wire.VictimNotification:
		c.disturb()
	}
}

// disturbs reports whether a message of the client's may use up or move an item of the player's.
func (c *Checks) disturbs(e entry) bool {
	switch e.Body.(type) {
	case *wire.Use:
		return c.Holds(e.Subject)
	case *wire.UseWithTarget, *wire.StackableSplitToWield, *wire.CreateTinkeringTool, *wire.AcceptOffer:
		return true
	case *wire.Stub:
		return e.Kind.Is(wire.Cast | wire.Exchange)
	}
	return e.Is(wire.Request)
}

// expect has a test run once some time has passed.
func (c *Checks) expect(name string, within time.Duration, test func() *breach.Breach) *expectation {
	if len(c.expected) == maxExpected {
		c.cannotDecide(c.expected[0].rule)
		c.expected = c.expected[1:]
	}
	x := &expectation{rule: name, due: c.now + within, test: test}
	c.expected = append(c.expected, x)
	return x
}

func (c *Checks) runDue(e entry) {
	for i := 0; i < len(c.expected); {
		x := c.expected[i]
		if e.At <= x.due || x.wakesOnEvent && e.Class != wire.ClassEvent {
			i++
			continue
		}
		c.expected = slices.Delete(c.expected, i, i+1)
		if b := x.test(); b != nil {
			b.Until = x.due
			c.report(b)
		}
	}
}

// EndSession ends the session under way, if there is one.
func (c *Checks) EndSession() {
	if !c.started {
		return
	}
	c.checkListedAreDescribed()
	for _, x := range c.expected {
		if x.test() != nil {
			c.cannotDecide(x.rule)
		}
	}
	if c.Player != 0 && c.loggedIn() {
		c.Endings = append(c.Endings, c.ending())
	}
	c.session = session{}
}

// fault returns a breach of a rule, at the time of the message that caused it. It rests on the
// recording's being whole from an operation before that.
func (c *Checks) fault(name string, cause entry, g wire.GUID, field, format string, args ...any) *breach.Breach {
	r := ruleNamed(name)
	return &breach.Breach{
		Cause: rule.Cause{Rule: name, Kind: cause.Name(), Field: field}, Level: r.level, Fault: r.Fault,
		GUID: g, Time: cause.At, Record: cause.ID, Text: fmt.Sprintf(format, args...),
		Needs: gap.Every, Since: cause.At - gap.Operation, Until: c.now,
	}
}

// since makes a breach rest on the recording's being whole from an earlier time too.
func since(at time.Duration, b *breach.Breach) *breach.Breach {
	b.Since = min(b.Since, at)
	return b
}

func asWarning(b *breach.Breach) *breach.Breach {
	b.Level = breach.Warning
	return b
}

func (c *Checks) report(b *breach.Breach) { c.Found = append(c.Found, *b) }

// cannotDecide counts an occasion on which a rule lacks what it needs. It returns nil, for a test to return.
func (c *Checks) cannotDecide(name string) *breach.Breach {
	c.Undecided = append(c.Undecided, name)
	return nil
}

func (c *Checks) decided(kind string) {
	if c.Decided == nil {
		c.Decided = map[string]int{}
	}
	c.Decided[kind]++
}
