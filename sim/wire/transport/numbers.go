package transport

import (
	"cmp"
	"slices"
)

// MaxHoles bounds the packets of one direction that can be missing at once.
const MaxHoles = 1 << 14

// Numbers follows which numbered packets of one direction have come, and keeps a note on each that has not.
type Numbers[Note any] struct {
	// Highest is the last number that is known to be used.
	Highest uint32
	// Holes holds the missing ones, in order.
	Holes []Hole[Note]
}

// Hole is a packet that has not come.
type Hole[Note any] struct {
	Number uint32
	Note   Note
}

// Reach notes that all numbers up to one are used. It does nothing and reports false if that would pass MaxHoles.
func (n *Numbers[Note]) Reach(number uint32, note Note) bool {
	if number > n.Highest && int64(number-n.Highest)+int64(len(n.Holes)) > MaxHoles {
		return false
	}
	for n.Highest < number {
		n.Highest++
		n.Holes = append(n.Holes, Hole[Note]{n.Highest, note})
	}
	return true
}

// Take notes that a packet has come, and reports as Reach does. Any holes that it reveals get the note.
func (n *Numbers[Note]) Take(number uint32, note Note) bool {
	if number <= n.Highest {
		n.Close(number)
		return true
	}
	if !n.Reach(number-1, note) {
		return false
	}
	n.Highest = number
	return true
}

// Has reports whether a packet has come, or has been given up.
func (n *Numbers[Note]) Has(number uint32) bool { return number <= n.Highest && n.Find(number) == nil }

// Find returns the note on a missing packet, or nil.
func (n *Numbers[Note]) Find(number uint32) *Note {
	if at, found := n.search(number); found {
		return &n.Holes[at].Note
	}
	return nil
}

// Close stops waiting for a packet.
func (n *Numbers[Note]) Close(number uint32) {
	if at, found := n.search(number); found {
		n.Holes = slices.Delete(n.Holes, at, at+1)
	}
}

// Contiguous returns the number up to which nothing is missing.
func (n *Numbers[Note]) Contiguous() uint32 {
	if len(n.Holes) > 0 {
		return n.Holes[0].Number - 1
	}
	return n.Highest
}

func (n *Numbers[Note]) search(number uint32) (int, bool) {
	return slices.BinarySearchFunc(n.Holes, number, func(h Hole[Note], number uint32) int { return cmp.Compare(h.Number, number) })
}
