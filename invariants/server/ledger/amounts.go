package ledger

import (
	"cmp"
	"math"
	"slices"
)

// amounts is a set of whole numbers, as spans in rising order. Its zero value holds just 0.
type amounts []span

type span struct{ low, high int64 }

// maxSpans bounds a set. Beyond it the holes are filled in.
const maxSpans = 64

func exactly(n int64) amounts { return amounts{{n, n}} }

func between(a, b int64) amounts { return amounts{{min(a, b), max(a, b)}} }

func (a amounts) spans() amounts {
	if len(a) == 0 {
		return exactly(0)
	}
	return a
}

func (a amounts) has(n int64) bool { return a.miss(n) == 0 }

// miss returns how far n lies above or below the nearest number of the set.
func (a amounts) miss(n int64) int64 {
	least := int64(math.MaxInt64)
	for _, s := range a.spans() {
		if by := n - min(max(n, s.low), s.high); max(by, -by) < max(least, -least) {
			least = by
		}
	}
	return least
}

func (a amounts) hull() span { return span{a.spans()[0].low, a.spans()[len(a.spans())-1].high} }

// or returns the numbers of either set.
func (a amounts) or(b amounts) amounts { return joined(slices.Concat(a.spans(), b.spans())) }

// plus returns each sum of a number of one set and a number of the other.
func (a amounts) plus(b amounts) amounts {
	var sums amounts
	for _, x := range a.spans() {
		for _, y := range b.spans() {
			sums = append(sums, span{x.low + y.low, x.high + y.high})
		}
	}
	return joined(sums)
}

func (a amounts) negated() amounts {
	var negated amounts
	for _, s := range slices.Backward(a) {
		negated = append(negated, span{-s.high, -s.low})
	}
	return negated
}

// joined sorts spans, and makes one of any that touch.
func joined(all amounts) amounts {
	slices.SortFunc(all, func(x, y span) int { return cmp.Compare(x.low, y.low) })
	set := all[:1]
	for _, s := range all[1:] {
		if last := &set[len(set)-1]; s.low <= last.high+1 {
			last.high = max(last.high, s.high)
		} else {
			set = append(set, s)
		}
	}
	if len(set) > maxSpans {
		return amounts{set.hull()}
	}
	return set
}
