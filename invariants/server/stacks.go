package server

import (
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// stacks holds the splits, merges and gifts under way.
type stacks struct {
	dividing []*division
	// casting says that a spell has had no UseDone yet, and may still take its components.
	casting bool
}

// division is a request to move part of a stack, or a whole one onto another.
type division struct {
	entry
	source, target *holdings.Item
	// before is the size of the source, and total that with the target's.
	before, total int64
	// fresh holds the stacks of its class that were first described since.
	fresh []*holdings.Item
	// last is the last message about any of these. wasRight says that all added up after one of them.
	last              entry
	wasRight, refused bool
	// followed says that another request has come since, and meddled that something else may have changed a stack.
	followed, meddled bool
	// done says that the units have moved, and added up.
	done bool
	// wielded says that shots may use one of its stacks up, and shared that other players may take from the source.
	wielded, shared bool
	end             *expectation
	// undone says that it was refused and the stack then put right, so that any later change is something else's.
	undone bool
}

func sizeOf(it *holdings.Item) int64 {
	if it == nil || it.Gone {
		return 0
	}
	return it.Size
}

// expectTotal wants a split or a merge to keep the total, and a gift of a part to take just that (SND-10).
func (c *Client) expectTotal(e entry) {
	if _, isUse := e.Body.(*wire.Use); isUse || e.Is(wire.Order) || c.disturbs(e) {
		c.casting = c.casting || e.Kind.Is(wire.Cast)
		for _, earlier := range c.dividing {
			earlier.followed = true
		}
	}
	d := &division{entry: e, source: c.Item(e.Subject)}
	switch m := e.Body.(type) {
	case *wire.StackableSplitToContainer, *wire.StackableSplitTo3D:
	case *wire.StackableSplitToWield:
		d.wielded = true
	case *wire.StackableMerge:
		if d.target = c.Item(m.Target); !c.Holds(m.Target) || m.Item == m.Target {
			return
		}
	case *wire.GiveObjectRequest:
		if !c.Holds(m.Item) || int64(m.Amount) >= d.source.Size {
			return
		}
	default:
		return
	}
	if d.source != nil && d.source.Gone {
		return
	}
	if d.source == nil || !d.source.Described || d.target != nil && !d.target.Described {
		c.cannotDecide(rule.StackConserved)
		return
	}
	d.before, d.total = d.source.Size, d.source.Size+sizeOf(d.target)
	d.wielded = d.wielded || d.source.Location != 0 || d.target != nil && d.target.Location != 0
	d.shared = !d.source.Held
	d.meddled = c.isBusy() || c.casting || c.visit != nil
	c.dividing = append(c.dividing, d)
	d.end = c.expect(rule.StackConserved, answerTime, func() *breach.Breach {
		c.dividing = slices.DeleteFunc(c.dividing, func(other *division) bool { return other == d })
		wrong := d.wrong()
		switch {
		case d.last.Message == nil:
			return nil // it was never answered, which is another rule's
		case wrong == "" || d.meddled && d.wasRight:
			c.Decided.Add("split, merge or part gift", 1)
			return nil
		case d.meddled:
			return c.cannotDecide(rule.StackConserved)
		}
		for _, r := range c.asked {
			r.answered = r.answered || r.entry == e
		}
		b := since(d.source.Since, c.fault(rule.StackConserved, d.last, e.Subject, "stack", "after %v, %s", e, wrong))
		if b.Kind = e.Name(); d.target != nil {
			since(d.target.Since, b)
		}
		return b
	})
}

// wrong says how the sizes fail to add up, or returns "".
func (d *division) wrong() string {
	g, taken := d.source.GUID, d.before-sizeOf(d.source)
	switch m := d.Body.(type) {
	case *wire.StackableMerge:
		if gained := sizeOf(d.target) - (d.total - d.before); d.shared && gained > int64(m.Amount) {
			return fmt.Sprintf("%v grows by %d, though %d were merged into it", m.Target, gained, m.Amount)
		}
		if total := sizeOf(d.source) + sizeOf(d.target); !d.shared && total != d.total {
			return fmt.Sprintf("%v and %v hold %d together, and held %d before", g, m.Target, total, d.total)
		}
	case *wire.GiveObjectRequest:
		// Somebody who is no player may take just one.
		if taken != int64(m.Amount) && (taken != 0 || !d.refused) && (taken != 1 || holdings.IsPlayer(m.Target)) {
			return fmt.Sprintf("%v shrinks by %d, though %d were given", g, taken, m.Amount)
		}
	default:
		switch {
		case slices.ContainsFunc(d.fresh, func(it *holdings.Item) bool { return it.Size == taken || d.shared && it.Size < taken }):
		case len(d.fresh) > 0 && (taken != 0 || !d.refused):
			return fmt.Sprintf("%v shrinks by %d, but the new stack %v holds %d", g, taken, d.fresh[0].GUID, d.fresh[0].Size)
		case taken != 0 && !d.shared:
			return fmt.Sprintf("%v shrinks by %d, and no new stack comes", g, taken)
		}
	}
	return ""
}

// isUnasked reports whether a message does to a stack what no split, merge or gift of a part begins with: it decays on the ground, or is enriched.
func isUnasked(e entry, it *holdings.Item, sizeBefore int64) bool {
	switch e.Body.(type) {
	case *wire.DeleteObject:
		return it.LostAt < e.At || it.LostAt == 0
	case *wire.UpdateObject, *wire.PropertyInt:
		return it.Size > sizeBefore
	}
	return false
}

// couldPutAt reports whether a new stack is where the split could have put it, and has not merely come into view.
func (d *division) couldPutAt(stack *wire.Description) bool {
	_, toGround := d.Body.(*wire.StackableSplitTo3D)
	return toGround || stack.Weenie.Container != 0 || stack.Weenie.Wielder != 0 || stack.Physics.Position.Cell == 0
}

// isConsumed reports whether a message uses up some of the player's stack, as a spell or a collector does with no request.
func isConsumed(e entry, changes []holdings.Change) bool {
	_, isRemoval := e.Body.(*wire.InventoryRemoveObject)
	return isRemoval || slices.ContainsFunc(changes, func(change holdings.Change) bool { return change.By < 0 })
}

func (c *Client) hearStack(e entry, changes []holdings.Change) {
	if _, isUseDone := e.Body.(*wire.UseDone); isUseDone {
		c.casting = false
	}
	for _, d := range c.dividing {
		it := c.Item(e.Subject)
		_, refusal := e.Body.(*wire.InventoryServerSaveFailed)
		_, isGift := d.Body.(*wire.GiveObjectRequest)
		followed := d.followed || c.disturbedAt > d.At
		switch {
		// A refusal may bear any guid (SRV-6), so one that names no stack of an answered request is the later request's.
		case refusal && followed && d.last.Message != nil && e.Subject != d.Subject:
			continue
		case refusal:
			d.refused = true
		case it == nil:
			continue
		case slices.Contains(d.fresh, it):
		case it == d.source || it == d.target:
			if _, isProperty := e.Body.(*wire.PropertyGUID); isProperty {
				continue
			}
			d.meddled = d.meddled || d.undone || d.last.Message == nil && it == d.source && isUnasked(e, it, d.before)
			d.undone = d.refused && d.wrong() == ""
		case e.Description() != nil && d.target == nil && !isGift && it.Class == d.source.Class && !c.thing(it.GUID).described && d.couldPutAt(e.Description()):
			d.fresh = append(d.fresh, it)
		default:
			continue
		}
		d.meddled = d.meddled || followed || d.wielded && c.attacking || d.done && (d.wielded || isConsumed(e, changes))
		d.done = d.done || d.wrong() == "" && sizeOf(d.source) < d.before
		d.last, d.wasRight, d.end.due = e, d.wasRight || d.wrong() == "", min(e.At+settling, d.At+2*answerTime)
	}
}
