// Package mirror keeps a copy of a client's state, and turns each report,
// whole or changes only, into before-and-after pairs.
package mirror

import (
	"slices"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/sim"
)

// Mirror is a client's state as of its last report, and what that report changed.
type Mirror struct {
	// Reports is what the client fills in; Parts is what the last report did.
	Reports, Parts sim.Fields
	Player         sim.GUID

	// Changed holds the objects that appeared, vanished or differ.
	Changed []*Object
	// ChangedLists holds the containers whose lists appeared, vanished or differ.
	ChangedLists []sim.GUID
	// EquipmentChanged says whether the equipment really differs.
	EquipmentChanged         bool
	Equipment                []sim.Placement
	Request, RequestBefore   sim.Request
	HeldEvents, Placeholders int
	Ammunition               sim.GUID
	// ServerControl is FieldControl, now and before.
	ServerControl, ServerControlBefore bool
	RenderOrigin                       sim.CellID

	objects idmap.Map[sim.GUID, Object]
	lists   idmap.Map[sim.GUID, lists]
	// listings counts a guid's entries in all lists, and children the objects that name it as parent.
	listings, children counts
	// report numbers the reports, to tell what a whole state left out.
	report uint64
	hash   objectHashes
}

// Object is one object before and after the last report. Before, WasKnown and
// Diff hold only while it is among Changed.
type Object struct {
	Now, Before     sim.Object
	Known, WasKnown bool
	// Diff holds the reported fields that differ, if it was and is known.
	Diff sim.Fields

	seen, changed uint64
	hash          uint64
	hashed        bool
}

// Reset empties the mirror for a client that fills in reports.
func (m *Mirror) Reset(reports sim.Fields) {
	m.objects.Clear()
	m.lists.Clear()
	m.listings.Clear()
	m.children.Clear()
	m.hash = objectHashes{stale: m.hash.stale[:0]}
	m.Reports, m.Parts, m.Player, m.Changed, m.Equipment = reports, reports, 0, m.Changed[:0], m.Equipment[:0]
	m.Request, m.RequestBefore, m.HeldEvents, m.Placeholders = sim.Request{}, sim.Request{}, 0, 0
}

// Apply takes the next report.
func (m *Mirror) Apply(r *sim.Report) {
	for _, o := range m.Changed {
		if !o.Known {
			m.objects.Delete(o.Now.GUID)
		}
	}
	m.report++
	m.Changed, m.ChangedLists, m.EquipmentChanged = m.Changed[:0], m.ChangedLists[:0], false
	m.Player, m.Parts = r.Player, m.Reports&^r.Missing
	m.RequestBefore, m.HeldEvents, m.Placeholders = m.Request, r.HeldEvents, r.Placeholders
	m.Ammunition = r.Ammunition
	m.ServerControlBefore, m.ServerControl, m.RenderOrigin = m.ServerControl, r.ServerControl, r.RenderOrigin
	if m.Parts.Has(sim.FieldRequest) {
		m.Request = r.Request
	}
	for i := range r.Objects {
		m.set(&r.Objects[i])
	}
	if r.ChangesOnly {
		for _, g := range r.Gone {
			m.vanish(m.objects.Get(g))
		}
	} else {
		for _, o := range m.objects.Values() {
			m.vanish(o)
		}
	}
	if m.Parts.Has(sim.FieldLists) {
		m.applyLists(r)
	}
	if m.Parts.Has(sim.FieldEquipment) && (r.EquipmentChanged || !r.ChangesOnly) && !slices.Equal(m.Equipment, r.Equipment) {
		m.Equipment, m.EquipmentChanged = append(m.Equipment[:0], r.Equipment...), true
	}
}

func (m *Mirror) set(now *sim.Object) {
	o, added := m.objects.Add(now.GUID)
	if added {
		*o = Object{Now: sim.Object{GUID: now.GUID, Children: o.Now.Children[:0]}, Before: sim.Object{Children: o.Before.Children}}
	} else if o.seen == m.report {
		return
	}
	o.seen = m.report
	var diff sim.Fields
	if !added {
		diff = Diff(&o.Now, now) & m.Reports &^ (o.Now.Missing | now.Missing)
		if diff == 0 && o.Now.Missing == now.Missing {
			return
		}
	}
	children := o.Before.Children[:0]
	children = append(children, now.Children...)
	o.Before, o.Now = o.Now, *now
	o.Now.Children = children
	o.WasKnown, o.Known, o.Diff = !added, true, diff
	m.changed(o, o.Before.Parent, now.Parent)
}

// vanish forgets o, unless this report showed it.
func (m *Mirror) vanish(o *Object) {
	if o == nil || !o.Known || o.seen == m.report {
		return
	}
	spare := o.Before.Children[:0]
	o.Before, o.Now = o.Now, sim.Object{GUID: o.Now.GUID, Children: spare}
	o.WasKnown, o.Known, o.Diff = true, false, 0
	m.changed(o, o.Before.Parent, 0)
}

func (m *Mirror) changed(o *Object, parentBefore, parent sim.GUID) {
	o.changed, m.Changed = m.report, append(m.Changed, o)
	m.hash.invalidate(o)
	if parent != parentBefore {
		m.children.add(parentBefore, -1)
		m.children.add(parent, 1)
	}
}

// Get returns the known object g, or nil.
func (m *Mirror) Get(g sim.GUID) *sim.Object {
	if o := m.objects.Get(g); o != nil && o.Known {
		return &o.Now
	}
	return nil
}

// Before returns g as it was before the last report, or nil if it was unknown.
func (m *Mirror) Before(g sim.GUID) *sim.Object {
	switch o := m.objects.Get(g); {
	case o == nil:
		return nil
	case o.changed != m.report:
		return &o.Now
	case o.WasKnown:
		return &o.Before
	}
	return nil
}

// Objects yields the known objects, in an order that depends only on the reports.
func (m *Mirror) Objects(yield func(*sim.Object) bool) {
	for _, o := range m.objects.Values() {
		if o.Known && !yield(&o.Now) {
			return
		}
	}
}

// Shows reports whether the client gave values for these fields of o.
func (m *Mirror) Shows(o *sim.Object, fields sim.Fields) bool {
	return (m.Reports &^ o.Missing).Has(fields)
}

// Owns reports whether the player has o: wielded, in the main pack or in a side pack.
func (m *Mirror) Owns(o *sim.Object) bool {
	pack := m.Get(o.Container)
	return o.Container == m.Player || o.Wielder == m.Player || pack != nil && pack.Container == m.Player
}

// Equipped reports whether the equipment holds g.
func (m *Mirror) Equipped(g sim.GUID) bool {
	return slices.ContainsFunc(m.Equipment, func(p sim.Placement) bool { return p.Item == g })
}

// Children returns the number of objects that name g as their parent.
func (m *Mirror) Children(g sim.GUID) int { return m.children.of(g) }

// counts keeps a number for each guid, and no entry for a zero.
type counts struct{ idmap.Map[sim.GUID, int] }

func (c *counts) of(g sim.GUID) int {
	if n := c.Get(g); n != nil {
		return *n
	}
	return 0
}

func (c *counts) add(g sim.GUID, delta int) {
	if g == 0 {
		return
	}
	n, added := c.Add(g)
	if added {
		*n = 0
	}
	if *n += delta; *n == 0 {
		c.Delete(g)
	}
}
