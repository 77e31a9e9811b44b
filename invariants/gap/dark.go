package gap

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"time"
)

// Operation is how far apart the messages of one of a server's operations may arrive, with a resend.
const Operation = 20 * time.Second

// Sense is a set of the things that a judgement relies on.
type Sense uint8

// The senses.
const (
	// Inbound is having all that the server sent, and Outbound all that the client sent.
	Inbound Sense = 1 << iota
	Outbound
	// Timing is the truth of the log's times.
	Timing
	// Past is knowing all that happened since the login.
	Past

	Every = Inbound | Outbound | Timing | Past
)

func (g *Gap) sense() Sense {
	switch {
	case g.Kind == Clock || g.Kind == Untimed:
		return Timing
	case g.Kind == LateStart:
		return Past
	case g.Out:
		return Outbound
	}
	return Inbound
}

// Dark tells which stretches of a log a gap touches. A nil Dark is that of a whole log.
type Dark struct {
	// spans holds, for each sense, disjoint stretches in the order of time.
	spans map[Sense][]span
}

type span struct{ from, until time.Duration }

// NewDark returns the dark of some gaps, or nil if there are none.
func NewDark(gaps []Gap) *Dark {
	if len(gaps) == 0 {
		return nil
	}
	d := &Dark{spans: map[Sense][]span{}}
	for _, g := range slices.SortedFunc(slices.Values(gaps), func(a, b Gap) int { return cmp.Compare(a.From, b.From) }) {
		spans := d.spans[g.sense()]
		if last := len(spans) - 1; last >= 0 && g.From <= spans[last].until {
			spans[last].until = max(spans[last].until, g.Until)
		} else {
			d.spans[g.sense()] = append(spans, span{g.From, g.Until})
		}
	}
	return d
}

// Stretches yields the start and the end of each stretch that lacks one of some senses.
func (d *Dark) Stretches(senses Sense) iter.Seq2[time.Duration, time.Duration] {
	return func(yield func(from, until time.Duration) bool) {
		for sense := Inbound; d != nil && sense <= Past; sense <<= 1 {
			for _, s := range d.spans[sense&senses] {
				if !yield(s.from, s.until) {
					return
				}
			}
		}
	}
}

// Hides reports whether a gap could take away one of some senses between two times.
func (d *Dark) Hides(senses Sense, from, until time.Duration) bool {
	if d == nil {
		return false
	}
	for sense, spans := range d.spans {
		at := sort.Search(len(spans), func(i int) bool { return spans[i].until >= from })
		if sense&senses != 0 && at < len(spans) && spans[at].from <= until {
			return true
		}
	}
	return false
}
