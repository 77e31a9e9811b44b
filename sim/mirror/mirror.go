// Package mirror keeps a copy of a client's state, and turns each report,
// whole or changes only, into before-and-after pairs.
package mirror

import (
	"slices"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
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
	Exchange                           sim.Exchange
	RenderOrigin                       sim.CellID
	// Qualities is the player's own state, and QualitiesChanged holds those of its parts that really differ.
	Qualities        quality.Set
	QualitiesChanged sim.Fields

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
	hashed          bool
	// Diff holds the reported fields that differ, if it was and is known.
	Diff sim.Fields

	seen, changed uint64
	hash          uint64
}

// Reset empties the mirror for a client that fills in reports.
func (m *Mirror) Reset(reports sim.Fields) {
	m.objects.Clear()
	m.lists.Clear()
	m.listings.Clear()
	m.children.Clear()
	m.Qualities.Clear()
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
	m.Exchange = r.Exchange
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
	m.applyQualities(r)
	if m.Parts.Has(sim.FieldLists) {
		m.applyLists(r)
	}
	if m.Parts.Has(sim.FieldEquipment) && (r.EquipmentChanged || !r.ChangesOnly) && !slices.Equal(m.Equipment, r.Equipment) {
		m.Equipment, m.EquipmentChanged = append(m.Equipment[:0], r.Equipment...), true
	}
}

func (m *Mirror) applyQualities(r *sim.Report) {
	given := m.Parts & sim.FieldQualities
	if m.QualitiesChanged = 0; r.ChangesOnly {
		given &= r.QualitiesChanged
	}
	if given == 0 {
		return
	}
	for part := range given.QualityParts {
		if kept := &m.Qualities[part]; !kept.Equal(r.Qualities[part]) {
			*kept, m.QualitiesChanged = append((*kept)[:0], r.Qualities[part]...), m.QualitiesChanged|sim.FieldOf(part)
		}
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
			o.Now.Rotation = now.Rotation // its sign may have changed
			return
		}
	}
	children := o.Before.Children[:0]
	children = append(children, now.Children...)
	o.Before = o.Now
	o.Now = *now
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
	n := c.Ensure(g)
	*n += delta
	if *n == 0 {
		c.Delete(g)
	}
}

type lists struct {
	sim.Lists
	seen uint64
	// hash is 0 until it is next needed.
	hash uint64
}

// Lists returns a container's lists, or nil if it has none.
func (m *Mirror) Lists(container sim.GUID) *sim.Lists {
	if l := m.lists.Get(container); l != nil {
		return &l.Lists
	}
	return nil
}

// AllLists yields every container's lists.
func (m *Mirror) AllLists(yield func(*sim.Lists) bool) {
	for _, l := range m.lists.Values() {
		if !yield(&l.Lists) {
			return
		}
	}
}

// Listings returns how often g is listed, in all containers together.
func (m *Mirror) Listings(g sim.GUID) int { return m.listings.of(g) }

// Listed reports whether container lists g.
func (m *Mirror) Listed(g, container sim.GUID) bool {
	l := m.Lists(container)
	return l != nil && (slices.Contains(l.Items, g) || slices.Contains(l.Packs, g))
}

func (m *Mirror) applyLists(r *sim.Report) {
	for i := range r.Lists {
		now := &r.Lists[i]
		l, added := m.lists.Add(now.Container)
		if added {
			l.Lists = sim.Lists{Container: now.Container, Items: l.Items[:0], Packs: l.Packs[:0]}
		}
		l.seen = m.report
		items, packs := m.replace(&l.Items, now.Items), m.replace(&l.Packs, now.Packs)
		if added || items || packs {
			l.hash = 0
			m.ChangedLists = append(m.ChangedLists, now.Container)
		}
	}
	if r.ChangesOnly {
		for _, container := range r.ListsGone {
			m.discard(container)
		}
		return
	}
	for i := m.lists.Len() - 1; i >= 0; i-- {
		m.discard(m.lists.Keys()[i])
	}
}

// discard drops a container's lists, unless this report showed them.
func (m *Mirror) discard(container sim.GUID) {
	if l := m.lists.Get(container); l != nil && l.seen != m.report {
		m.replace(&l.Items, nil)
		m.replace(&l.Packs, nil)
		m.lists.Delete(container)
		m.ChangedLists = append(m.ChangedLists, container)
	}
}

// replace copies now over list, and counts only the entries between their common ends.
func (m *Mirror) replace(list *[]sim.GUID, now []sim.GUID) (changed bool) {
	out, in := *list, now
	for len(out) > 0 && len(in) > 0 && out[0] == in[0] {
		out, in = out[1:], in[1:]
	}
	for len(out) > 0 && len(in) > 0 && out[len(out)-1] == in[len(in)-1] {
		out, in = out[:len(out)-1], in[:len(in)-1]
	}
	if len(out)+len(in) == 0 {
		return false
	}
	for _, g := range in {
		m.listings.add(g, 1)
	}
	for _, g := range out {
		m.listings.add(g, -1)
	}
	*list = append((*list)[:0], now...)
	return true
}
