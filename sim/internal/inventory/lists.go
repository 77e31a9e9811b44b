package inventory

import (
	"iter"
	"slices"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/sim/wire"
)

// maxListed bounds one container's lists; real ones hold up to 120 entries.
const maxListed = 10_000

// Lists holds the ordered contents of every container that was listed (INV-1).
type Lists struct {
	byContainer idmap.Map[wire.GUID, Contents]
	// listedIn tells which containers list a guid, so that a move touches no others.
	listedIn idmap.Map[wire.GUID, []wire.GUID]
	changed  []wire.GUID
}

// Contents is one container's two lists. They may name unknown guids.
type Contents struct {
	Items, Packs    []wire.GUID
	viewed, changed bool
}

// Of returns a container's lists, or nil if it has none.
func (l *Lists) Of(container wire.GUID) *Contents { return l.byContainer.Get(container) }

// All yields every container's lists.
func (l *Lists) All() iter.Seq2[wire.GUID, *Contents] { return l.byContainer.All() }

// Changes calls visit for each container whose lists changed since the last
// call, with nil if they were discarded.
func (l *Lists) Changes(visit func(wire.GUID, *Contents)) {
	for _, container := range l.changed {
		c := l.Of(container)
		if c == nil {
			visit(container, nil)
		} else if c.changed {
			c.changed = false
			visit(container, c)
		}
	}
	l.changed = l.changed[:0]
}

// Marks returns how much Changes has to go through.
func (l *Lists) Marks() int { return len(l.changed) }

func (l *Lists) reset() {
	l.byContainer.Clear()
	l.listedIn.Clear()
	l.changed = l.changed[:0]
}

func (l *Lists) write(container wire.GUID, c *Contents) {
	if !c.changed {
		c.changed, l.changed = true, append(l.changed, container)
	}
}

func (l *Lists) entries(container wire.GUID) iter.Seq[wire.GUID] {
	return func(yield func(wire.GUID) bool) {
		c := l.Of(container)
		if c == nil {
			return
		}
		for _, list := range [2][]wire.GUID{c.Items, c.Packs} {
			for _, g := range list {
				if !yield(g) {
					return
				}
			}
		}
	}
}

// replace gives container new lists, split by each entry's type.
func (l *Lists) replace(container wire.GUID, contents []wire.Content, viewed bool) {
	l.discard(container)
	c, _ := l.byContainer.Add(container)
	*c = Contents{Items: c.Items[:0], Packs: c.Packs[:0], viewed: viewed}
	for _, entry := range contents {
		list := c.list(entry.Type != 0)
		*list = append(*list, entry.Item)
		l.index(entry.Item, container)
	}
	l.write(container, c)
}

func (l *Lists) discard(container wire.GUID) {
	c := l.Of(container)
	if c == nil {
		return
	}
	for g := range l.entries(container) {
		if in := l.listedIn.Get(g); in != nil {
			if *in = without(*in, container); len(*in) == 0 {
				l.listedIn.Delete(g)
			}
		}
	}
	l.write(container, c)
	l.byContainer.Delete(container)
}

// insert lists g at slot, or at the end, and returns the list's new length.
func (l *Lists) insert(g, container wire.GUID, slot uint32, pack bool) int {
	c := l.Of(container)
	if c == nil || container == 0 {
		return 0
	}
	list := c.list(pack)
	*list = slices.Insert(*list, int(min(slot, uint32(len(*list)))), g)
	l.index(g, container)
	l.write(container, c)
	return len(*list)
}

// evict takes g out of every list.
func (l *Lists) evict(g wire.GUID, spareViewed bool) {
	in := l.listedIn.Get(g)
	if in == nil {
		return
	}
	for _, container := range *in {
		if c := l.Of(container); c != nil && (!spareViewed || !c.viewed) {
			c.Items, c.Packs = without(c.Items, g), without(c.Packs, g)
			l.write(container, c)
		}
	}
	l.listedIn.Delete(g)
}

func (l *Lists) index(g, container wire.GUID) {
	in, added := l.listedIn.Add(g)
	if added {
		*in = (*in)[:0]
	}
	if n := len(*in); n == 0 || (*in)[n-1] != container {
		*in = append(*in, container)
	}
}

// slotOf returns g's index in the list of container that it belongs in, or 0.
func (l *Lists) slotOf(g, container wire.GUID, pack bool) uint32 {
	if c := l.Of(container); c != nil {
		return uint32(max(0, slices.Index(*c.list(pack), g)))
	}
	return 0
}

func (c *Contents) list(pack bool) *[]wire.GUID {
	if pack {
		return &c.Packs
	}
	return &c.Items
}

func without(list []wire.GUID, g wire.GUID) []wire.GUID {
	return slices.DeleteFunc(list, func(e wire.GUID) bool { return e == g })
}
