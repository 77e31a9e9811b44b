package mirror

import (
	"cmp"
	"math"
	"slices"

	"github.com/acreplay/acreplay/sim"
)

// State returns a copy of the whole state, its objects and lists in guid order.
func (m *Mirror) State() *sim.State {
	s := &sim.State{
		Player: m.Player, Equipment: clone(m.Equipment), Request: m.Request,
		HeldEvents: m.HeldEvents, Placeholders: m.Placeholders, Missing: sim.AllFields &^ m.Parts,
		ServerControl: m.ServerControl, RenderOrigin: m.RenderOrigin, Ammunition: m.Ammunition, Exchange: m.Exchange, Qualities: m.Qualities.Clone(),
		Objects: make([]sim.Object, 0, m.objects.Len()),
	}
	for o := range m.Objects {
		copied := *o
		copied.Children, copied.Missing = clone(o.Children), o.Missing|sim.AllFields&^m.Reports
		s.Objects = append(s.Objects, copied)
	}
	for l := range m.AllLists {
		s.Lists = append(s.Lists, sim.Lists{Container: l.Container, Items: clone(l.Items), Packs: clone(l.Packs)})
	}
	slices.SortFunc(s.Objects, func(a, b sim.Object) int { return cmp.Compare(a.GUID, b.GUID) })
	slices.SortFunc(s.Lists, func(a, b sim.Lists) int { return cmp.Compare(a.Container, b.Container) })
	return s
}

// clone returns nil for none, so that equal states compare equal whatever their past.
func clone[T any](list []T) []T { return append([]T(nil), list...) }

// objectHashes is the sum of the objects' hashes. A sum ignores order, and
// lets one object be taken out and put back.
type objectHashes struct {
	sum uint64
	// stale names the known objects that are not in the sum, if kept.
	stale []sim.GUID
	kept  bool
}

func (h *objectHashes) invalidate(o *Object) {
	if o.hashed {
		h.sum -= o.hash
	}
	if h.kept && (o.hashed || !o.WasKnown) {
		h.stale = append(h.stale, o.Now.GUID)
	}
	o.hashed = false
}

// Hash returns a hash of the visible state.
func (m *Mirror) Hash() uint64 {
	h := hasher(m.HashOfObjects())
	if m.Request.Outstanding {
		h = h.word(uint32(m.Request.Item))
	}
	return uint64(h)
}

// HashOfObjects is Hash without the request. After the first call it looks only at the objects and lists that changed.
func (m *Mirror) HashOfObjects() uint64 {
	if !m.hash.kept {
		m.hash.kept, m.hash.stale = true, append(m.hash.stale[:0], m.objects.Keys()...)
	}
	for _, g := range m.hash.stale {
		if o := m.objects.Get(g); o != nil && o.Known && !o.hashed {
			o.hash, o.hashed = hashObject(&o.Now), true
			m.hash.sum += o.hash
		}
	}
	m.hash.stale = m.hash.stale[:0]
	sum := m.hash.sum
	for _, l := range m.lists.Values() {
		if l.hash == 0 {
			l.hash = uint64(hasher(1).word(uint32(l.Container)).guids(l.Items).guids(l.Packs))
		}
		sum += l.hash
	}
	h := hasher(sum).word(uint32(m.Player))
	for _, p := range m.Equipment {
		h = h.word(uint32(p.Item)).word(uint32(p.Location))
	}
	return uint64(h)
}

func hashObject(o *sim.Object) uint64 {
	h := hasher(2).guids([]sim.GUID{o.GUID, o.Container, o.Wielder, o.Parent}).
		word(uint32(o.Location)).word(o.Stack).word(o.State).word(uint32(o.Cell)).floats(o.Velocity[:])
	if o.Cell != 0 {
		h = h.floats(o.Origin[:]).floats(o.Rotation[:])
	}
	for _, stamp := range o.Stamps {
		h = h.word(uint32(stamp))
	}
	return uint64(h)
}

// hasher mixes in one word at a time, with SplitMix64's finaliser.
type hasher uint64

func (h hasher) word(w uint32) hasher {
	h += hasher(w) + 0x9E3779B97F4A7C15
	h = (h ^ h>>30) * 0xBF58476D1CE4E5B9
	h = (h ^ h>>27) * 0x94D049BB133111EB
	return h ^ h>>31
}

func (h hasher) guids(list []sim.GUID) hasher {
	for _, g := range list {
		h = h.word(uint32(g))
	}
	return h.word(uint32(len(list)))
}

func (h hasher) floats(values []float32) hasher {
	for _, v := range values {
		if v == 0 {
			v = 0 // the two zeros are one value
		}
		h = h.word(math.Float32bits(v))
	}
	return h
}
