// Package idmap is a map from 32-bit ids for deterministic, allocation-free
// code: its order depends only on the calls made, and it reuses its values.
package idmap

import "iter"

// Map maps ids to values. The zero Map is empty. A value's address is stable
// until its key is deleted.
type Map[K ~uint32, V any] struct {
	keys []K
	// values runs beside keys. Its spare capacity holds values to reuse.
	values []*V
	// index is an open-addressed table, at most half full, whose size is a power of two.
	index []slot[K] `snapshot:"-"`
}

type slot[K ~uint32] struct {
	key K
	at  uint32 // position in keys plus 1; 0 marks a free slot
}

// Len returns the number of keys.
func (m *Map[K, V]) Len() int { return len(m.keys) }

// Get returns key's value, or nil.
func (m *Map[K, V]) Get(key K) *V {
	if len(m.keys) == 0 {
		return nil
	}
	if at := m.index[m.find(key)].at; at != 0 {
		return m.values[at-1]
	}
	return nil
}

// Has reports whether key is there.
func (m *Map[K, V]) Has(key K) bool { return m.Get(key) != nil }

// Add returns key's value, adding the key if it is new. A new key's value may
// be one that was deleted, so that its buffers serve again: the caller resets it.
func (m *Map[K, V]) Add(key K) (value *V, added bool) {
	if 2*len(m.keys) >= len(m.index) {
		m.Reindex()
	}
	s := &m.index[m.find(key)]
	if s.at != 0 {
		return m.values[s.at-1], false
	}
	n := len(m.keys)
	if n < cap(m.values) {
		value = m.values[:n+1][n]
	}
	if value == nil {
		value = new(V)
	}
	m.keys, m.values = append(m.keys, key), append(m.values, value)
	*s = slot[K]{key, uint32(n + 1)}
	return value, true
}

// Ensure is Add for values without buffers: that of a new key is zero.
func (m *Map[K, V]) Ensure(key K) *V {
	value, added := m.Add(key)
	if added {
		var zero V
		*value = zero
	}
	return value
}

// Delete removes key, if it is there. The last key takes its place in the order.
func (m *Map[K, V]) Delete(key K) {
	if len(m.keys) == 0 {
		return
	}
	hole := m.find(key)
	at := m.index[hole].at
	if at == 0 {
		return
	}
	last := len(m.keys) - 1
	m.index[m.find(m.keys[last])].at = at
	m.keys[at-1] = m.keys[last]
	m.values[at-1], m.values[last] = m.values[last], m.values[at-1]
	m.keys, m.values = m.keys[:last], m.values[:last]

	// Pull later entries back over the hole, so that no probe stops short.
	mask := uint32(len(m.index) - 1)
	for i := (hole + 1) & mask; m.index[i].at != 0; i = (i + 1) & mask {
		if (i-home(m.index[i].key))&mask >= (i-hole)&mask {
			m.index[hole], hole = m.index[i], i
		}
	}
	m.index[hole] = slot[K]{}
}

// Clear removes every key, at a cost that follows their number.
func (m *Map[K, V]) Clear() {
	if 16*len(m.keys) < len(m.index) {
		for len(m.keys) > 0 {
			m.Delete(m.keys[len(m.keys)-1])
		}
		return
	}
	clear(m.index)
	m.keys, m.values = m.keys[:0], m.values[:0]
}

// Keys returns the keys in order, valid until the map changes.
func (m *Map[K, V]) Keys() []K { return m.keys }

// Values returns the values in the order of Keys, valid until the map changes.
func (m *Map[K, V]) Values() []*V { return m.values }

// All yields the entries in order. The map must not change meanwhile.
func (m *Map[K, V]) All() iter.Seq2[K, *V] {
	return func(yield func(K, *V) bool) {
		for i, key := range m.keys {
			if !yield(key, m.values[i]) {
				return
			}
		}
	}
}

// Reindex rebuilds the index from the keys, with room to grow.
func (m *Map[K, V]) Reindex() {
	size := 16
	for size <= 2*len(m.keys) {
		size *= 2
	}
	if size > cap(m.index) {
		m.index = make([]slot[K], size)
	} else {
		m.index = m.index[:size] // so that a map that was once large costs no more than a small one
		clear(m.index)
	}
	for i, key := range m.keys {
		m.index[m.find(key)] = slot[K]{key, uint32(i + 1)}
	}
}

// find returns the slot that holds key, or the free one where it belongs.
func (m *Map[K, V]) find(key K) uint32 {
	mask := uint32(len(m.index) - 1)
	i := home(key) & mask
	for m.index[i].at != 0 && m.index[i].key != key {
		i = (i + 1) & mask
	}
	return i
}

func home[K ~uint32](key K) uint32 {
	return uint32(uint64(key) * 0x9E3779B97F4A7C15 >> 32)
}
