package served

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/gap"
	"github.com/acreplay/acreplay/internal/holdings"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants/internal/breach"
)

// stacks holds the splits, merges and gifts under way, and what the session has used up.
type stacks struct {
	dividing []*division
	usedUp   map[wire.GUID]usedUp
}

type usedUp struct {
	holdings.Facts
	at time.Duration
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
	// meddled says that something else has changed the source.
	meddled bool
	end     *expectation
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
func (c *Checks) expectTotal(e entry) {
	d := &division{entry: e, source: c.Item(e.Subject)}
	switch m := e.Body.(type) {
	case *wire.StackableSplitToContainer, *wire.StackableSplitTo3D, *wire.StackableSplitToWield:
	case *wire.StackableMerge:
		if d.target = c.Item(m.Target); !c.Holds(m.Item) || !c.Holds(m.Target) || m.Item == m.Target {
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
		c.cannotDecide(StackConserved)
		return
	}
	d.before, d.total = d.source.Size, d.source.Size+sizeOf(d.target)
	// Shots use wielded ammunition up with no request, and a spell takes its components some seconds after one.
	otherUse := c.isBusy() || d.source.Location != 0 && c.attacking || d.target != nil && d.target.Location != 0 && c.attacking
	c.dividing = append(c.dividing, d)
	d.end = c.expect(StackConserved, answerTime, func() *breach.Breach {
		c.dividing = slices.DeleteFunc(c.dividing, func(other *division) bool { return other == d })
		wrong := d.wrong()
		switch disturbed := otherUse || d.meddled || c.disturbedAt > e.At || c.attacking; {
		case d.last.Message == nil:
			return nil // it was never answered, which is another rule's
		case wrong == "" || disturbed && d.wasRight:
			c.decided("split, merge or part gift")
			return nil
		case disturbed:
			return c.cannotDecide(StackConserved)
		}
		for _, r := range c.asked {
			r.answered = r.answered || r.entry == e
		}
		b := since(d.source.Since, c.fault(StackConserved, d.last, e.Subject, "stack", "after %v, %s", e, wrong))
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
		if total := sizeOf(d.source) + sizeOf(d.target); total != d.total {
			return fmt.Sprintf("%v and %v hold %d together, and held %d before", g, m.Target, total, d.total)
		}
	case *wire.GiveObjectRequest:
		// Somebody who is no player may take just one.
		if taken != int64(m.Amount) && (taken != 0 || !d.refused) && (taken != 1 || holdings.IsPlayer(m.Target)) {
			return fmt.Sprintf("%v shrinks by %d, though %d were given", g, taken, m.Amount)
		}
	default:
		switch {
		case slices.ContainsFunc(d.fresh, func(it *holdings.Item) bool { return it.Size == taken }):
		case len(d.fresh) > 0 && (taken != 0 || !d.refused):
			return fmt.Sprintf("%v shrinks by %d, but the new stack %v holds %d", g, taken, d.fresh[0].GUID, d.fresh[0].Size)
		case taken != 0:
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

func (c *Checks) hearStack(e entry) {
	for _, d := range c.dividing {
		it := c.Item(e.Subject)
		_, refusal := e.Body.(*wire.InventoryServerSaveFailed)
		_, isGift := d.Body.(*wire.GiveObjectRequest)
		switch {
		case refusal:
			d.refused = true
		case it == nil:
			continue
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
		d.last, d.wasRight, d.end.due = e, d.wasRight || d.wrong() == "", min(e.At+settling, d.At+2*answerTime)
	}
}

// checkUsedUp flags an item that the player holds again after it was used up (SND-11).
func (c *Checks) checkUsedUp(e entry, changes []holdings.Change) {
	for _, change := range changes {
		was, isUsedUp := c.usedUp[change.GUID]
		switch {
		case change.Kind == holdings.UsedUp && change.Described:
			if c.usedUp == nil {
				c.usedUp = map[wire.GUID]usedUp{}
			}
			c.usedUp[change.GUID] = usedUp{change.Facts, e.At}
		case change.Kind == holdings.Gained && isUsedUp:
			delete(c.usedUp, change.GUID)
			// Its description may follow, and show that it is another item; or a DeleteObject that was overtaken.
			c.expect(StaysUsedUp, settling, func() *breach.Breach {
				if !holdings.IsSameItem(was.Facts, change.Facts) || e.At-was.at >= holdings.ReuseAfter || change.Gone && c.disturbedAt < e.At {
					return nil
				}
				return since(was.at-gap.Operation, c.fault(StaysUsedUp, e, change.GUID, "known", "%v was used up at %.2f s, but %v gives it to the player again", change.GUID, was.at.Seconds(), e))
			})
		}
	}
}
