package invariants

import (
	"math/bits"
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/mirror"
	"github.com/acreplay/acreplay/invariants/internal/ledger"
	"github.com/acreplay/acreplay/sim"
)

// maxAncestors bounds the walk up a chain of parents.
const maxAncestors = 100

// checkObjects judges each object that the last report changed.
func (c *checker) checkObjects() {
	step := &c.ledger.Step
	if !step.Active && step.Refusal != ledger.NotRefused {
		c.checkUntouched()
	}
	for _, o := range c.mirror.Changed {
		g := o.Now.GUID
		if left := c.mirror.Get(o.Before.Parent); left != nil && o.WasKnown && o.Now.Parent != left.GUID {
			c.checkPlace(left)
		}
		switch e := step.Effect(g); {
		case !o.Known:
			c.checkVanished(g)
			continue
		case !o.WasKnown:
			if e == nil || !e.Described {
				c.flag("no-stubs", g, "known", "%v became known with no description", g)
			}
		case c.ledger.Object(g) != nil && (e == nil || !e.Fresh && !e.Doubtful):
			c.checkWrites(o, e)
		case e != nil && e.NextLife != nil && !e.Doubtful:
			c.checkReplaced(&o.Now, e)
		}
		if !o.WasKnown || o.Diff&(sim.FieldParent|sim.FieldCell|sim.FieldChildren) != 0 {
			c.checkPlace(&o.Now)
		}
		if o.Now.Deadline != 0 && o.Now.Deadline != o.Before.Deadline && c.mirror.Shows(&o.Now, sim.FieldDeadline) {
			c.deadlines = append(c.deadlines, deadline{o.Now.Deadline, g})
		}
	}
	if step.Advanced {
		c.checkDeadlines()
	}
}

// checkUntouched judges a step whose messages all had to be held or dropped (CHK-3, CHK-5, CHK-15).
func (c *checker) checkUntouched() {
	step, m := &c.ledger.Step, &c.mirror
	rule, why := "dropped-message", "the message's stamp is not newer"
	switch step.Refusal {
	case ledger.OtherInstance:
		rule, why = "one-instance", "the message is for another instance"
	case ledger.OutOfTurn:
		rule, why = "event-order", "it is not that event's turn"
	default:
	}
	for _, o := range m.Changed {
		g, diff := o.Now.GUID, o.Diff
		if e := step.Effect(g); e != nil {
			diff &^= e.May
		}
		switch {
		case o.WasKnown && c.ledger.Object(g) == nil:
		case o.Known != o.WasKnown:
			c.flag(rule, g, "known", "%v was created or destroyed though %s", g, why)
		case diff != 0:
			c.checkStampOrder(o, step.Effect(g))
			c.flag(rule, g, first(diff).String(), "%s though %s", change(first(diff), &o.Before, &o.Now), why)
		}
	}
	switch g := step.Last.Subject; {
	case m.ListsChanged:
		c.flag(rule, g, "lists", "the lists changed though %s", why)
	case m.EquipmentChanged:
		c.flag(rule, g, "equipment", "the equipment changed though %s", why)
	case m.Request != m.RequestBefore:
		c.flag(rule, g, "request", "the outstanding request changed though %s", why)
	}
}

// checkReplaced judges an object that a newer instance took the place of (CHK-5).
func (c *checker) checkReplaced(o *sim.Object, e *ledger.Effect) {
	described := *o
	described.Stamps, described.State = e.NextLife.Stamps, e.NextLife.State
	if field := first(mirror.Diff(o, &described) & c.mirror.Reports &^ o.Missing &^ e.May); field != 0 {
		c.flag("one-instance", o.GUID, field.String(), "%v of %v is %s, but its new instance has %s", field, o.GUID, o.Value(field), described.Value(field))
	}
}

// checkStampOrder is CHK-1.
func (c *checker) checkStampOrder(o *mirror.Object, e *ledger.Effect) {
	// Several messages in one step can take a stamp more than half way round.
	own := c.ledger.Object(o.Now.GUID)
	for stamps := o.Diff & sim.FieldStamps; stamps != 0; stamps &= stamps - 1 {
		channel := bits.TrailingZeros64(uint64(stamps))
		now := o.Now.Stamps[channel]
		if !ledger.Newer(now, o.Before.Stamps[channel]) && (e == nil || now != own.Stamps[channel]) {
			field := first(stamps)
			c.flag("stamp-order", o.Now.GUID, field.String(), "%s, which is not newer", change(field, &o.Before, &o.Now))
		}
	}
}

// checkWrites judges the guarded fields of an object that lived through the step (CHK-2, CHK-4, CHK-11).
func (c *checker) checkWrites(o *mirror.Object, e *ledger.Effect) {
	step, g, diff := &c.ledger.Step, o.Now.GUID, o.Diff
	if diff&sim.FieldStamps != 0 {
		c.checkStampOrder(o, e)
	}
	if e != nil {
		diff &^= e.May
	}
	if step.Advanced || c.acted != nil && g == c.mirror.Player {
		diff &^= sim.FieldVelocity
	}
	if diff&triple != 0 && (step.Relisted || e != nil && e.Property && !c.wasOwned(&o.Before)) {
		diff &^= triple
	}
	for _, guard := range [...]struct {
		rule   string
		fields sim.Fields
	}{
		{"stamp-channel", sim.FieldStamps},
		{"one-writer", sim.FieldVelocity | sim.FieldState | sim.FieldAppearance},
		{"server-moves-items", triple},
	} {
		if field := first(diff & guard.fields); field != 0 {
			c.flag(guard.rule, g, field.String(), "%s", change(field, &o.Before, &o.Now))
		}
	}
}

// wasOwned is INV-9, as far as the client's reports tell.
func (c *checker) wasOwned(o *sim.Object) bool {
	m := &c.mirror
	if o.GUID == m.Player || o.Container == m.Player || o.Wielder == m.Player {
		return true
	}
	if own := m.Lists(m.Player); own != nil && !m.ListsChanged && o.Container != 0 && slices.Contains(own.Packs, o.Container) {
		return true
	}
	return !m.EquipmentChanged && slices.ContainsFunc(m.Equipment, func(p sim.Placement) bool { return p.Item == o.GUID })
}

// checkVanished judges the loss of g (CHK-6, CHK-8, CHK-16).
func (c *checker) checkVanished(g sim.GUID) {
	m, step := &c.mirror, &c.ledger.Step
	if g == m.Player && step.PlayerDeleted {
		c.flag("expiry", g, "known", "the player %v was destroyed", g)
	}
	if m.Children(g) > 0 {
		for child := range m.Objects {
			if child.Parent == g {
				c.checkPlace(child)
			}
		}
	}
	if step.Effect(g) == nil && step.Advanced && step.Last.Message == nil {
		c.checkListed(g, 0)
	}
}

// checkPlace is CHK-6.
func (c *checker) checkPlace(o *sim.Object) {
	m, g := &c.mirror, o.GUID
	if m.Shows(o, sim.FieldChildren|sim.FieldParent) {
		strays := slices.ContainsFunc(o.Children, func(child sim.GUID) bool { return m.Get(child) == nil || m.Get(child).Parent != g })
		if strays || len(o.Children) != m.Children(g) {
			c.flag("one-place", g, "children", "%v has the children %v, but %d objects name it as parent", g, o.Children, m.Children(g))
		}
	}
	if o.Parent == 0 || !m.Shows(o, sim.FieldParent) {
		return
	}
	parent := m.Get(o.Parent)
	switch {
	case parent == nil:
		c.flag("one-place", g, "parent", "%v is attached to %v, which is not known", g, o.Parent)
	case o.Cell != 0 && m.Shows(o, sim.FieldCell):
		c.flag("one-place", g, "cell", "%v is both attached to %v and in cell %v", g, o.Parent, o.Cell)
	case m.Shows(parent, sim.FieldChildren) && !slices.Contains(parent.Children, g):
		c.flag("one-place", g, "children", "%v is attached to %v, which does not have it as a child", g, o.Parent)
	}
	for depth := 0; parent != nil && depth < maxAncestors; depth, parent = depth+1, m.Get(parent.Parent) {
		if parent.GUID == g {
			c.flag("one-place", g, "parent", "%v is attached to itself, by way of %v", g, o.Parent)
			return
		}
	}
}

// deadline is an expiry that the client announced.
type deadline struct {
	at   time.Duration
	guid sim.GUID
}

// checkDeadlines is CHK-16. Deadlines come due in the order they were announced.
func (c *checker) checkDeadlines() {
	due := 0
	for ; due < len(c.deadlines) && c.deadlines[due].at < c.ledger.Now; due++ {
		d := c.deadlines[due]
		if o := c.mirror.Get(d.guid); o != nil && o.Deadline == d.at {
			c.flag("expiry", d.guid, "deadline", "%v is still known past its deadline of %.2f s", d.guid, (d.at - c.skew).Seconds())
		}
	}
	if due > 0 {
		c.deadlines = slices.Delete(c.deadlines, 0, due)
	}
}
