// Package recent provides a map that stays small by forgetting old entries.
package recent

// Map remembers at least the last Limit keys that were set, and at most twice
// as many. It is ready for use once Limit is positive.
type Map[K comparable, V any] struct {
	Limit int

	young, old map[K]V
}

// Get returns the value last set for key, unless it has been forgotten.
func (m *Map[K, V]) Get(key K) (V, bool) {
	if value, ok := m.young[key]; ok {
		return value, true
	}
	value, ok := m.old[key]
	return value, ok
}

// Set stores a value and makes its key the most recent.
func (m *Map[K, V]) Set(key K, value V) {
	if len(m.young) >= m.Limit {
		clear(m.old)
		m.young, m.old = m.old, m.young
	}
	if m.young == nil {
		m.young = make(map[K]V)
	}
	m.young[key] = value
}
