package join

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// numbers is a set of game event numbers. Nearly all come in order, so runs
// keep it small however long the log is.
type numbers []run

// playerEvents gathers the numbers of a session's game events for its player, who is the recipient of the first.
type playerEvents struct {
	recipient wire.GUID
	events    numbers
}

func (p *playerEvents) noteEvent(m *wire.Message, at time.Duration) {
	if m.Class == wire.ClassEvent && m.Recipient != 0 {
		if p.recipient = cmp.Or(p.recipient, m.Recipient); m.Recipient == p.recipient {
			p.events.add(m.Sequence, at)
		}
	}
}

// run is the numbers from first to last.
type run struct {
	first, last uint32
	// firstAt and lastAt are when those two came.
	firstAt, lastAt time.Duration
	// below counts the set's lower numbers; only ranked fills it in.
	below uint32
}

func (n *numbers) add(number uint32, at time.Duration) {
	if len(*n) > 0 {
		if r := &(*n)[len(*n)-1]; r.touches(number) {
			if number > r.last {
				r.last, r.lastAt = number, at
			}
			return
		}
	}
	*n = append(*n, run{first: number, last: number, firstAt: at, lastAt: at})
}

// touches reports whether number is in the run or directly follows it.
func (r *run) touches(number uint32) bool {
	return number >= r.first && uint64(number) <= uint64(r.last)+1
}

// ranked returns the same set as ascending, disjoint runs, ready for rank.
func (n *numbers) ranked() numbers {
	sorted := slices.Clone(*n)
	slices.SortFunc(sorted, func(a, b run) int { return cmp.Compare(a.first, b.first) })
	var merged numbers
	for _, r := range sorted {
		if len(merged) > 0 {
			previous := &merged[len(merged)-1]
			if previous.touches(r.first) {
				if r.last > previous.last {
					previous.last, previous.lastAt = r.last, r.lastAt
				}
				continue
			}
			r.below = previous.below + (previous.last - previous.first) + 1
		}
		merged = append(merged, r)
	}
	return merged
}

// rank returns how many of a ranked set's numbers are lower than this one, and
// whether it is in the set.
func (n *numbers) rank(number uint32) (uint32, bool) {
	runs := *n
	i := sort.Search(len(runs), func(i int) bool { return runs[i].last >= number })
	if i == len(runs) || number < runs[i].first {
		return 0, false
	}
	return runs[i].below + (number - runs[i].first), true
}
