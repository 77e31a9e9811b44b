// Package objects holds the rules on a client's objects and inventory: those that
// hold after every step, and those that hold once the network is quiet.
package objects

import (
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// maxAncestors bounds the walk up a chain of parents.
const maxAncestors = 100

// Rules judges one client's reports, and looks only at what each changed.
type Rules struct {
	*view.View
	breach.List
	// deadlines holds the expiries that the client announced and that have not come.
	deadlines []deadline
	// requestedAt is when the client last sent a request, or 0 if that was for an item whose description may precede the log.
	requestedAt time.Duration
	// vendor is whom the last request was for, if it was to buy or sell.
	vendor sim.GUID
}

// Reset forgets the session.
func (c *Rules) Reset() { c.deadlines, c.vendor = c.deadlines[:0], 0 }

// Judge checks the view's report. The breaches are valid until the next call.
func (c *Rules) Judge() []breach.Breach {
	c.List = c.List[:0]
	if !c.Permits.Step.Loose && !c.uneventful() {
		c.checkExchange()
		c.checkObjects()
		c.checkMoves()
		c.checkRequest()
		if sent := c.Sent(); sent != nil && (sent.Is(wire.Request) || sent.Is(wire.Order)) {
			c.requestedAt, c.vendor = c.Now(), 0
			if c.Mirror.Get(sent.Subject) == nil || c.Assumed[sent.Subject] {
				c.requestedAt = 0
			}
			if sent.Is(wire.Order) {
				c.vendor = sent.Subject
			}
		}
	}
	return c.List
}

// uneventful reports whether nothing came, nothing changed and no deadline
// passed, as in most frames, so that no rule can be broken.
func (c *Rules) uneventful() bool {
	m := c.Mirror
	return c.Permits.Step.Last.Message == nil && c.Acted == nil && len(m.Changed)+len(c.Report.Notices) == 0 && m.Request == m.RequestBefore &&
		(len(c.deadlines) == 0 || c.deadlines[0].at >= c.Permits.Now)
}

// checkObjects judges each object that the last report changed.
func (c *Rules) checkObjects() {
	step := &c.Permits.Step
	if !step.Active && step.Refusal != permit.NotRefused {
		c.checkUntouched()
	}
	for _, o := range c.Mirror.Changed {
		g := o.Now.GUID
		if left := c.Mirror.Get(o.Before.Parent); left != nil && o.WasKnown && o.Now.Parent != left.GUID {
			c.checkPlace(left)
		}
		switch e := step.Effect(g); {
		case !o.Known:
			c.checkVanished(g)
			continue
		case !o.WasKnown:
			if (e == nil || !e.Described) && !slices.Contains(step.Wares, g) {
				c.Flag(rule.NoStubs, g, "known", "%v became known with no description", g)
			}
		case c.Permits.Object(g) != nil && (e == nil || !e.Fresh && !e.Doubtful):
			c.checkWrites(o, e)
		case e != nil && e.NextLife != nil && !e.Doubtful:
			c.checkReplaced(&o.Now, e)
		}
		if !o.WasKnown || o.Diff&(sim.FieldParent|sim.FieldCell|sim.FieldChildren) != 0 {
			c.checkPlace(&o.Now)
		}
		if o.Now.Deadline != 0 && o.Now.Deadline != o.Before.Deadline && c.Mirror.Shows(&o.Now, sim.FieldDeadline) {
			c.deadlines = append(c.deadlines, deadline{o.Now.Deadline, g})
		}
	}
	if step.Advanced {
		c.checkDeadlines()
	}
}

// checkUntouched judges a step whose messages all had to be held or dropped (CHK-3, CHK-5, CHK-15).
func (c *Rules) checkUntouched() {
	step, m := &c.Permits.Step, c.Mirror
	broken, why := rule.DroppedMessage, "the message's stamp is not newer"
	switch step.Refusal {
	case permit.OtherInstance:
		broken, why = rule.OneInstance, "the message is for another instance"
	case permit.OutOfTurn:
		broken, why = rule.EventOrder, "it is not that event's turn"
	default:
	}
	for _, o := range m.Changed {
		g, diff := o.Now.GUID, o.Diff
		if e := step.Effect(g); e != nil {
			diff &^= e.May
		}
		switch {
		case o.WasKnown && c.Permits.Object(g) == nil:
		case o.Known != o.WasKnown:
			c.Flag(broken, g, "known", "%v was created or destroyed though %s", g, why)
		case diff != 0:
			c.checkStampOrder(o, step.Effect(g))
			c.Flag(broken, g, mirror.First(diff).String(), "%s though %s", change(mirror.First(diff), &o.Before, &o.Now), why)
		}
	}
	switch g := step.Last.Subject; {
	case len(m.ChangedLists) > 0:
		c.Flag(broken, g, "lists", "the lists changed though %s", why)
	case m.EquipmentChanged:
		c.Flag(broken, g, "equipment", "the equipment changed though %s", why)
	case m.Request != m.RequestBefore:
		c.Flag(broken, g, "request", "the outstanding request changed though %s", why)
	}
}

// checkReplaced judges an object that a newer instance took the place of (CHK-5).
func (c *Rules) checkReplaced(o *sim.Object, e *permit.Effect) {
	described := *o
	described.Stamps, described.State = e.NextLife.Stamps, e.NextLife.State
	if field := mirror.First(mirror.Diff(o, &described) & c.Mirror.Reports &^ o.Missing &^ e.May); field != 0 {
		c.Flag(rule.OneInstance, o.GUID, field.String(), "%v of %v is %s, but its new instance has %s", field, o.GUID, o.Value(field), described.Value(field))
	}
}

// checkStampOrder flags a stamp that changed to one that is not newer (CHK-1).
func (c *Rules) checkStampOrder(o *mirror.Object, e *permit.Effect) {
	// Several messages in one step can take a stamp more than half way round.
	own := c.Permits.Object(o.Now.GUID)
	for stamps := o.Diff & sim.FieldStamps; stamps != 0; stamps &= stamps - 1 {
		channel := bits.TrailingZeros64(uint64(stamps))
		now := o.Now.Stamps[channel]
		if !permit.Newer(now, o.Before.Stamps[channel]) && (e == nil || now != own.Stamps[channel]) {
			field := mirror.First(stamps)
			c.Flag(rule.StampOrder, o.Now.GUID, field.String(), "%s, which is not newer", change(field, &o.Before, &o.Now))
		}
	}
}

// checkWrites judges the guarded fields of an object that lived through the step (CHK-2, CHK-4, CHK-11).
func (c *Rules) checkWrites(o *mirror.Object, e *permit.Effect) {
	step, g, diff := &c.Permits.Step, o.Now.GUID, o.Diff
	if diff&sim.FieldStamps != 0 {
		c.checkStampOrder(o, e)
	}
	if e != nil {
		diff &^= e.May
	}
	if step.Advanced || c.Acted != nil && g == c.Mirror.Player {
		diff &^= sim.FieldVelocity
	}
	if diff&mirror.Triple != 0 && (step.Relisted || (e != nil && e.Property || slices.Contains(step.Wares, g)) && !c.wasOwned(&o.Before)) {
		diff &^= mirror.Triple
	}
	for _, guard := range [...]struct {
		rule   string
		fields sim.Fields
	}{
		{rule.StampChannel, sim.FieldStamps},
		{rule.OneWriter, sim.FieldVelocity | sim.FieldState | sim.FieldAppearance},
		{rule.ServerMovesItems, mirror.Triple},
	} {
		if field := mirror.First(diff & guard.fields); field != 0 {
			c.Flag(guard.rule, g, field.String(), "%s", change(field, &o.Before, &o.Now))
		}
	}
}

// wasOwned reports whether the player had o before the step, as far as the reports tell (INV-9).
func (c *Rules) wasOwned(o *sim.Object) bool {
	m := c.Mirror
	if o.GUID == m.Player || o.Container == m.Player || o.Wielder == m.Player {
		return true
	}
	if own := m.Lists(m.Player); own != nil && len(m.ChangedLists) == 0 && o.Container != 0 && slices.Contains(own.Packs, o.Container) {
		return true
	}
	return !m.EquipmentChanged && m.Equipped(o.GUID)
}

// checkVanished judges the loss of g (CHK-6, CHK-8, CHK-16).
func (c *Rules) checkVanished(g sim.GUID) {
	m, step := c.Mirror, &c.Permits.Step
	if g == m.Player && step.PlayerDeleted {
		c.Flag(rule.Expiry, g, "known", "the player %v was destroyed", g)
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

// checkPlace flags an object that is in two places, or whose links to its parent and children disagree (CHK-6).
func (c *Rules) checkPlace(o *sim.Object) {
	m, g := c.Mirror, o.GUID
	if m.Shows(o, sim.FieldChildren|sim.FieldParent) {
		strays := slices.ContainsFunc(o.Children, func(child sim.GUID) bool { return m.Get(child) == nil || m.Get(child).Parent != g })
		if strays || len(o.Children) != m.Children(g) {
			c.Flag(rule.OnePlace, g, "children", "%v has the children %v, but %d objects name it as parent", g, o.Children, m.Children(g))
		}
	}
	if o.Parent == 0 || !m.Shows(o, sim.FieldParent) {
		return
	}
	parent := m.Get(o.Parent)
	switch {
	case parent == nil:
		c.Flag(rule.OnePlace, g, "parent", "%v is attached to %v, which is not known", g, o.Parent)
	case o.Cell != 0 && m.Shows(o, sim.FieldCell):
		c.Flag(rule.OnePlace, g, "cell", "%v is both attached to %v and in cell %v", g, o.Parent, o.Cell)
	case m.Shows(parent, sim.FieldChildren) && !slices.Contains(parent.Children, g):
		c.Flag(rule.OnePlace, g, "children", "%v is attached to %v, which does not have it as a child", g, o.Parent)
	}
	for depth := 0; parent != nil && depth < maxAncestors; depth, parent = depth+1, m.Get(parent.Parent) {
		if parent.GUID == g {
			c.Flag(rule.OnePlace, g, "parent", "%v is attached to itself, by way of %v", g, o.Parent)
			return
		}
	}
}

// deadline is an expiry that the client announced.
type deadline struct {
	at   time.Duration
	guid sim.GUID
}

// checkDeadlines flags an object that outlives its deadline (CHK-16). Deadlines come due in the order they were announced.
func (c *Rules) checkDeadlines() {
	due := 0
	for ; due < len(c.deadlines) && c.deadlines[due].at < c.Permits.Now; due++ {
		d := c.deadlines[due]
		if o := c.Mirror.Get(d.guid); o != nil && o.Deadline == d.at {
			c.Flag(rule.Expiry, d.guid, "deadline", "%v is still known past its deadline of %.2f s", d.guid, (d.at - c.Silence).Seconds())
		}
	}
	if due > 0 {
		c.deadlines = slices.Delete(c.deadlines, 0, due)
	}
}

// change words the change of one field.
func change(field sim.Fields, before, now *sim.Object) string {
	return fmt.Sprintf("%v of %v went from %s to %s", field, now.GUID, before.Value(field), now.Value(field))
}
