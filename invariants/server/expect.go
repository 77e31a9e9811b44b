package server

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

// expectation is a test that is due at a time. The rules that are not the ledger's all have this shape: a message
// makes the rule expect something by some time, and a small test then says what is wrong, if anything.
type expectation struct {
	rule       string
	began, due time.Duration
	// test returns nil if all is well.
	test func() *breach.Breach
	// lapses says that a logout makes it moot.
	lapses bool
}

// maxExpected bounds the tests that wait. Beyond it the oldest are undecided.
const maxExpected = 2000

// expect has a test run once some time has passed.
func (c *Client) expect(name string, within time.Duration, test func() *breach.Breach) *expectation {
	if len(c.expected) == maxExpected {
		c.run(c.expected[0], false)
		c.expected = c.expected[1:]
	}
	x := &expectation{rule: name, began: c.now, due: c.now + within, test: test}
	c.expected = append(c.expected, x)
	return x
}

func (c *Client) runDue() {
	for i := 0; i < len(c.expected); {
		if x := c.expected[i]; c.now > x.due {
			c.expected = slices.Delete(c.expected, i, i+1)
			c.run(x, true)
		} else {
			i++
		}
	}
}

// runAll runs the tests that the session's end cuts short. After a logout nothing more could have come.
func (c *Client) runAll(isLogout bool) {
	for _, x := range c.expected {
		if !isLogout || !x.lapses && c.now-x.began >= min(settling, x.due-x.began) {
			c.run(x, isLogout)
		}
	}
}

func (c *Client) run(x *expectation, isDue bool) {
	switch b := x.test(); {
	case b == nil:
	case isDue:
		b.Until = min(x.due, c.now)
		c.report(b)
	default:
		c.cannotDecide(x.rule, gap.TheEnd)
	}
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

// report records a breach and returns true, unless a gap in the recording could explain it.
func (c *Client) report(b *breach.Breach) bool {
	if b.IsHiddenBy(c.source.Dark) {
		c.cannotDecide(b.Rule, gap.Messages)
		return false
	}
	if c.source.Name != "" {
		b.Text += "\nin " + c.source.Place()
	}
	c.found.Add(*b)
	return true
}

// hasFound reports whether a rule has been broken for an object, in one of its fields.
func (c *Client) hasFound(name string, g wire.GUID, field string) bool {
	return slices.ContainsFunc(c.found, func(told breach.Counted) bool { return told.Rule == name && told.Field == field && told.IsAbout(g) })
}

// cannotDecide counts an occasion on which a rule lacks what it needs. It returns nil, for a test to return.
func (c *Client) cannotDecide(name string, lack gap.Lack) *breach.Breach {
	c.Undecided.Add(name, 1)
	c.Lacking.Add(lack.String(), 1)
	return nil
}
