package wire

import "bytes"

// Repeats remembers what was made of the last long payload of each kind. A vendor sends its whole list again after each
// purchase, and spelling those would else take several times as long as replaying them. The zero value is ready for use.
type Repeats[T any] struct{ last map[*Kind]repeat[T] }

type repeat[T any] struct {
	payload []byte
	made    T
}

// Of returns what derive makes of a message, which must depend on its payload alone.
func (r *Repeats[T]) Of(m *Message, derive func(*Message) T) T {
	const shortest = 512
	if m.Len() < shortest {
		return derive(m)
	}
	payload := m.Bytes()[m.PayloadStart():]
	last := r.last[m.Kind]
	if !bytes.Equal(last.payload, payload) {
		if r.last == nil {
			r.last = map[*Kind]repeat[T]{}
		}
		last = repeat[T]{payload, derive(m)}
		r.last[m.Kind] = last
	}
	return last.made
}
