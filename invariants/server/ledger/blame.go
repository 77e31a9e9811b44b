package ledger

import (
	"cmp"
	"slices"
	"time"
)

// blame returns by how much an account is off, or 0, and the request that is most likely at fault.
func (a *account) blame() (blamed rest, by int64) {
	if blamed, by = a.offInABurst(); by != 0 {
		return blamed, by
	}
	by = a.allowed.miss(a.sum)
	switch {
	case by == 0:
		return a.coveredUp()
	case a.allowed.plus(a.doubt).has(a.sum):
		return rest{}, 0
	}
	return nearestMiss(a.rests, by), by
}

// nearestMiss returns the request whose own count is off by most nearly as much.
func nearestMiss(rests []rest, by int64) rest {
	distance := func(r rest) int64 { return max(r.miss()-by, by-r.miss()) }
	return slices.MinFunc(rests, func(x, y rest) int { return cmp.Compare(distance(x), distance(y)) })
}

// offInABurst checks the count of each run of requests that were all over before any of the others was sent.
// Busy play can keep an account open for long, and a later size of a stack would else make up for a wrong one.
func (a *account) offInABurst() (blamed rest, by int64) {
	if a.lack != 0 || len(a.rests) == maxRests {
		return rest{}, 0
	}
	rests := slices.SortedStableFunc(slices.Values(a.rests), func(x, y rest) int { return cmp.Compare(x.At, y.At) })
	for len(rests) > 0 {
		var burst rest
		n := 0
		for overAt := rests[0].At; n < len(rests) && rests[n].At <= overAt; n++ {
			r := rests[n]
			burst = rest{sum: burst.sum + r.sum, allowed: burst.allowed.plus(r.allowed), doubt: burst.doubt.plus(r.doubt)}
			overAt = max(overAt, r.overAt())
		}
		if !burst.allowed.plus(burst.doubt).has(burst.sum) {
			return nearestMiss(rests[:n], burst.miss()), burst.miss()
		}
		rests = rests[n:]
	}
	return rest{}, 0
}

// overAt returns the time after which nothing more was to come for a request.
func (r *Request) overAt() time.Duration {
	at := r.At
	for _, p := range r.postings {
		at = max(at, p.At)
	}
	if r.isAnswered && !r.isComplete() {
		return max(at, r.due)
	}
	return at
}

// coveredUp looks for a wrong size in an account that adds up, because the next size of that stack has put it right.
// A size that comes late or never is no fault (EXC-5). If one is missing nearby, the error must be no sum of what those requests asked for.
func (a *account) coveredUp() (blamed rest, by int64) {
	const nearby = 3
	var sum int64
	var allowed amounts
	for i, r := range a.rests {
		sum, allowed = sum+r.sum, allowed.plus(r.allowed)
		explained := allowed
		neighbours := a.rests[max(i-nearby, 0):min(i+nearby+1, len(a.rests))]
		if !slices.ContainsFunc(neighbours, func(other rest) bool { return !other.isComplete() || other.isContested && !other.isOrder() }) {
			neighbours = nil
		}
		for _, other := range neighbours {
			explained = explained.plus(other.allowed.or(other.allowed.negated()).or(exactly(other.Amount)).or(exactly(-other.Amount)).or(exactly(0)))
		}
		isRestated := func(later rest) bool {
			return slices.ContainsFunc(later.postings, func(next *Posting) bool {
				_, hasChanged := r.Request.sum(next.Item.GUID)
				return hasChanged && !next.IsWhole
			})
		}
		if !explained.has(sum) && a.lack == 0 && slices.ContainsFunc(a.rests[i+1:min(i+nearby+1, len(a.rests))], isRestated) {
			return r, allowed.miss(sum)
		}
	}
	return rest{}, 0
}
