package server

import (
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

type entry = wire.Entry

// Client is what a Judge knows of the messages of one client.
//
// Most rules have one shape. A message makes it expect something by some time, and a small test
// then says what is wrong, if anything. A test that the session's end cuts short is undecided.
type Client struct {
	// Undecided counts, by rule, what the recording leaves open.
	Undecided rule.Counts
	// Decided counts the exchanges that were put to the test, by their kind.
	Decided rule.Counts
	// Endings holds what the player held at the end of each session so far.
	Endings []Ending

	dark   *gap.Dark
	found  breach.Collector
	sender sender
	uses
	session
}

// Findings returns what was found so far, with one finding for each cause.
func (c *Client) Findings() (findings []rule.Finding) {
	for i := range c.found {
		findings = append(findings, c.found[i].Finding())
	}
	return findings
}

// Occurrences returns a finding for each time that something was found.
func (c *Client) Occurrences() (each []rule.Finding) {
	for i := range c.found {
		each = append(each, c.found[i].Occurrences(c.found[i].Finding())...)
	}
	return each
}

type session struct {
	holdings.Book
	now, began time.Duration
	// joined says that the login is missing, and modelled that the messages are the model server's, which imitates two faults of ACE.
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

// take reads the next message. An assumed one proves nothing, but tells that the login is missing.
func (c *Client) take(e entry) {
	if !c.started {
		c.session = session{started: true, began: e.At, disturbedAt: never, trailingAt: never, murkyAt: never}
		c.teleportedAt = never
	}
	if e.Dir == wire.In {
		c.noteHeard(e.At)
		c.runDue(e)
	}
	c.now, c.modelled = e.At, e.Modelled
	switch login, isLogin := e.Body.(*wire.PlayerCreate); {
	case e.EndsSession():
		c.endSession()
	case e.Assumed && isLogin:
		c.Player, c.joined = login.Player, true
	case e.Assumed:
		c.joined = true
	case e.Dir == wire.Out:
		c.takeSent(e)
	default:
		c.takeReceived(e)
	}
}

func (c *Client) takeSent(e entry) {
	// These two ask whether another request is pending, so they come before this one is queued.
	c.order(e)
	c.expectTotal(e)
	c.expectAnswer(e)
	c.checkAsked(e)
	c.followSent(e)
	c.Take(e)
	switch e.Body.(type) {
	case *wire.PutItemInContainer, *wire.DropItem, *wire.GetAndWieldItem:
		c.disturbedAt = e.At
	default:
		if c.disturbs(e) {
			c.disturb()
		}
	}
}

func (c *Client) disturb() { c.disturbedAt, c.trailingAt = c.now, c.now }

func (c *Client) takeReceived(e entry) {
	c.follow(e)
	if _, isPrivate := e.Body.(*wire.PropertyInt); e.IsRoutine() && !isPrivate && !e.Kind.Is(wire.Exchange) {
		return
	}
	c.checkMovedUnsaid(e)
	c.noteMurk(e)
	changes := c.Take(e)
	c.hearAnswer(e)
	c.hearShop(e, changes)
	c.hearStack(e, changes)
	c.checkUsedUp(e, changes)
	c.expectCoinTotal(e, changes)
	c.checkCompletion(e)
	c.checkThings(e)
}

func (c *Client) noteMurk(e entry) {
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
func (c *Client) disturbs(e entry) bool {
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
func (c *Client) expect(name string, within time.Duration, test func() *breach.Breach) *expectation {
	if len(c.expected) == maxExpected {
		c.cannotDecide(c.expected[0].rule)
		c.expected = c.expected[1:]
	}
	x := &expectation{rule: name, due: c.now + within, test: test}
	c.expected = append(c.expected, x)
	return x
}

func (c *Client) runDue(e entry) {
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

// endSession ends the session under way, if there is one.
func (c *Client) endSession() {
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
func (c *Client) fault(name string, cause entry, g wire.GUID, field, format string, args ...any) *breach.Breach {
	b := breach.At(cause, name, g, field, format, args...)
	b.Needs, b.Since, b.Until = gap.Every, cause.At-gap.Operation, c.now
	return b
}

// since makes a breach rest on the recording's being whole from an earlier time too.
func since(at time.Duration, b *breach.Breach) *breach.Breach {
	b.Since = min(b.Since, at)
	return b
}

func asWarning(b *breach.Breach) *breach.Breach {
	b.Level = rule.Warning
	return b
}

// report records a breach, unless a gap in the recording could explain it.
func (c *Client) report(b *breach.Breach) {
	if b.IsHiddenBy(c.dark) {
		c.cannotDecide(b.Rule)
	} else {
		c.found.Add(*b)
	}
}

// cannotDecide counts an occasion on which a rule lacks what it needs. It returns nil, for a test to return.
func (c *Client) cannotDecide(name string) *breach.Breach {
	c.Undecided.Add(name, 1)
	return nil
}
