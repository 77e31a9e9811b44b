package server

import (
	"cmp"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/ledger"
	"github.com/acreplay/acreplay/sim/wire"
)

// busyState follows what makes a client busy (QUA-16). No UseDone says which request it answers, so they are only counted.
type busyState struct {
	// awaiting holds the requests that no UseDone has taken off. Each takes the newest, which leaves the likeliest to blame.
	awaiting []entry
	// asked counts all the requests, and overdue those whose UseDone is no longer expected, but would be no fault.
	asked, overdue int
	// hasSent says that the log shows what its client sent, and isLeaving that the client has asked to log off.
	hasSent, isLeaving bool
	// commenced is a CommenceAttack that no AttackDone has followed.
	commenced entry
	// unasked is a captured UseDone that answers nothing. It waits for the client's next message, since only a later packet shows that none was lost.
	unasked *breach.Breach
}

// noteBusy takes any message of the client's.
func (c *Client) noteBusy(e entry) {
	if c.hasSent = true; c.unasked != nil {
		c.report(c.unasked)
		c.unasked = nil
	}
	isUse := false
	switch e.Body.(type) {
	case *wire.Use, *wire.UseWithTarget:
		isUse = true
	case *wire.LogOffRequest:
		c.isLeaving = true
	}
	if isUse || e.Kind.Is(wire.Cast|wire.Order) {
		c.awaiting = append(c.awaiting, e)
		c.asked++
		c.expectUseDone(c.asked)
	}
}

// expectUseDone wants as many UseDones in time as there have been requests so far (SND-13). The ledger tells of a use that gets none.
func (c *Client) expectUseDone(number int) {
	c.expect(rule.RequestAnswered, ledger.AnswerTime, func() *breach.Breach {
		if answered := c.asked - len(c.awaiting); answered >= number {
			return nil
		}
		request := c.awaiting[0]
		c.awaiting = c.awaiting[1:]
		c.overdue++
		if c.isLeaving || !request.Kind.Is(wire.Cast|wire.Order) || c.hasFound(rule.RequestAnswered, request.Subject, "request") {
			return nil
		}
		return asWarning(c.fault(rule.RequestAnswered, request, c.Player, "done", "%v gets no UseDone, so the client stays busy", request))
	}).lapses = true
}

// followBusy takes any inbound message.
func (c *Client) followBusy(e entry) {
	switch e.Body.(type) {
	case *wire.UseDone:
		c.checkAwaited(e)
	case *wire.AttackDone:
		c.commenced = entry{}
	case *wire.CommenceAttack:
		if first := c.commenced; first.Message != nil {
			b := c.fault(rule.AttackEnded, e, c.Player, "busy", "%v follows %v with no AttackDone between, so the client stays busy", e, first)
			b.Needs, b.Since = gap.Inbound, first.At
			c.report(b)
		}
		c.commenced = e
	}
}

// checkAwaited flags a UseDone that answers nothing (SND-21).
func (c *Client) checkAwaited(e entry) {
	const longestUse = ledger.AnswerTime
	switch {
	case len(c.awaiting) > 0:
		c.awaiting = c.awaiting[:len(c.awaiting)-1]
	case c.overdue > 0:
		c.overdue--
	case !c.hasSent: // the log has no requests at all
	case c.Joined && (c.asked == 0 || e.At-c.began < longestUse): // its request may lie before the log's start
	case c.asked == 0 && !e.Ordered: // a log that is written by hand may leave all such requests out
	default:
		b := since(e.At-longestUse, c.fault(rule.DoneAwaited, e, c.Player, "busy",
			"%v answers no use, cast, purchase or sale, so retail's count of them falls below zero and the client stays busy", e))
		if e.Ordered {
			c.unasked = cmp.Or(c.unasked, b)
		} else {
			c.report(b)
		}
	}
}
