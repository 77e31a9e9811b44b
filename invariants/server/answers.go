package server

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

// answerTime is how long a request may wait for its answer, with a walk to its object.
const answerTime = 30 * time.Second

// answers holds the requests that nothing has answered yet.
type answers struct{ asked []*request }

type request struct {
	entry
	// target is the other stack of a merge.
	target   wire.GUID
	answered bool
	// wielded says that the player wielded the item, and takenOff that a property has since said otherwise.
	wielded, takenOff bool
}

func (r *request) isUse() bool { return !r.Is(wire.Request) }

// expectAnswer wants an answer to an inventory request, and a UseDone for a use (SND-13).
func (c *Client) expectAnswer(e entry) {
	r := &request{entry: e}
	switch m := e.Body.(type) {
	case *wire.Use, *wire.UseWithTarget:
	case *wire.StackableMerge:
		r.target = m.Target
	default:
		if !e.Is(wire.Request) {
			return
		}
	}
	r.wielded = c.Holds(e.Subject) && c.Item(e.Subject).Location != 0
	c.asked = append(slices.DeleteFunc(c.asked, func(old *request) bool { return e.At-old.At > 2*answerTime }), r)
	c.expect(rule.RequestAnswered, answerTime, func() *breach.Breach {
		switch {
		case r.answered:
			return nil
		case r.isUse():
			return asWarning(c.fault(rule.RequestAnswered, e, e.Subject, "done", "%v for %v gets no UseDone within %v, so the client stays busy", e, e.Subject, answerTime))
		}
		return c.fault(rule.RequestAnswered, e, e.Subject, "request", "%v for %v gets neither an answer nor a refusal within %v, so the client's inventory stays locked", e, e.Subject, answerTime)
	}).wakesOnEvent = true
}

// hearAnswer settles each request that a message answers (INV-14).
func (c *Client) hearAnswer(e entry) {
	c.asked = slices.DeleteFunc(c.asked, func(r *request) bool {
		switch m := e.Body.(type) {
		case *wire.InventoryServerSaveFailed:
			r.answered = true
			c.expectStillWielded(r, e)
		case *wire.UseDone:
			r.answered = r.isUse()
		case *wire.PropertyGUID:
			r.takenOff = r.takenOff || m.Object == r.Subject && m.Key == wire.KeyWielder && m.Value == 0
		case *wire.PutObjInContainer, *wire.WieldObject, *wire.PutObjectIn3D, *wire.InventoryRemoveObject, *wire.SetStackSize,
			*wire.CreateObject, *wire.UpdateObject, *wire.DeleteObject, *wire.ViewContents, *wire.CloseGroundContainer:
			r.answered = !r.isUse() && (e.Subject == r.Subject || e.Subject == r.target)
		}
		return r.answered
	})
}

// expectStillWielded wants a move event for an item that was taken off for a request which is then refused (SND-20).
func (c *Client) expectStillWielded(r *request, refusal entry) {
	if !r.wielded || !r.takenOff || r.isUse() {
		return
	}
	modelled := c.modelled
	c.expect(rule.RefusalMoves, settling, func() *breach.Breach {
		if c.thing(r.Subject).movedAt >= r.At && c.disturbedAt <= refusal.At {
			return nil
		}
		b := since(r.At, c.fault(rule.RefusalMoves, refusal, r.Subject, "wielder", "the server takes %v off the player and then refuses %v, with no word of where the item is now", r.Subject, r.entry))
		if modelled {
			b.Level = rule.Info
		}
		return b
	})
}

// isBusy reports whether an earlier request that can move or use an item may still have effects to come.
func (c *Client) isBusy() bool {
	return c.now-c.trailingAt < settling || slices.ContainsFunc(c.asked, func(r *request) bool { return c.disturbs(r.entry) })
}
