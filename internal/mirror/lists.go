package mirror

import (
	"slices"

	"github.com/acreplay/acreplay/sim"
)

type lists struct {
	sim.Lists
	seen uint64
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
