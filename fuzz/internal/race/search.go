package race

import (
	"container/heap"
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/acreplay/acreplay/sim"
)

// maxSavedBytes bounds the checkpoints of one search. Beyond it, states are reached by replaying.
const maxSavedBytes = 64 << 20

// lossCost makes any order that needs packet loss dearer than every plain one.
const lossCost = MaxSize * MaxSize

// Result is what the search of one window found.
type Result struct {
	Races []*Race
	// Outcomes holds every outcome that some order has.
	Outcomes map[Outcome]bool
	// Runs counts the times that the client was set to a state and played on.
	Runs int64
	// Cut says that the bound on states was reached.
	Cut bool
}

// cached is a client whose states can be told apart and gone back to.
type cached interface {
	sim.Saver
	Key() uint64
}

// node is the client's state once some members have arrived. A message is only
// ever late, so the time is that of the latest member, in whatever order they came.
type node struct {
	arrived uint32
	// order is the cheapest known way here. Its cost counts swapped pairs, and lossCost for loss.
	order []int
	cost  int
	// settled says that no way is cheaper.
	settled bool
	saved   []byte
	next    []*node
	// outcome is that of the other members arriving in the log's order, once known.
	outcome *Outcome
}

type nodeKey struct {
	arrived uint32
	state   uint64
}

// search is a graph of states, made as it is walked.
type search struct {
	*Window
	Result
	client sim.Client
	cache  cached
	// slice is the steps to play, and at each member's place among them.
	slice   []sim.Step
	at      []int
	scratch []sim.Step
	seen    map[nodeKey]*node
	// states counts the nodes, and bytes their checkpoints.
	states, bytes int
	queue         queue
}

var errCut = errors.New("too many states")

// Search tries every order of the window, those nearest to the log's own first.
// If ctx ends it returns what it has. An error is the client's.
func (w *Window) Search(ctx context.Context, client sim.Client) (*Result, error) {
	s := &search{Window: w, client: client, slice: w.stepsFor(client), seen: map[nodeKey]*node{}}
	s.Outcomes, s.at = map[Outcome]bool{}, w.places(s.slice)
	s.cache, _ = client.(cached)
	root := &node{next: make([]*node, len(w.members))}
	err := run(client, s.slice[:s.at[0]])
	if err == nil && s.cache != nil {
		root.saved = s.cache.Save()
	}
	for s.queue = (queue{{node: root}}); err == nil && len(s.queue) > 0 && ctx.Err() == nil; {
		if n := heap.Pop(&s.queue).(*node); !n.settled {
			err = s.expand(n)
		}
	}
	if s.Cut = errors.Is(err, errCut); err != nil && !s.Cut {
		return nil, err
	}
	err = s.confirm()
	return &s.Result, err
}

// places returns where among steps each member arrives.
func (w *Window) places(steps []sim.Step) []int {
	at := make([]int, 0, len(w.members))
	for i := 0; len(at) < len(w.members); i++ {
		if steps[i].Kind == sim.StepIn && int(steps[i].ID-1) == w.members[len(at)] {
			at = append(at, i)
		}
	}
	return at
}

// appendOrder appends the steps by which members arrive in some order, after
// those of arrived. With end, the rest of the log follows.
func appendOrder(dst, steps []sim.Step, at []int, arrived uint32, order []int, end bool) []sim.Step {
	reached := bits.Len32(arrived)
	for _, member := range order {
		for ; reached <= member; reached++ {
			if reached > 0 {
				dst = append(dst, steps[at[reached-1]+1:at[reached]]...)
			}
		}
		dst = append(dst, steps[at[member]])
	}
	if end {
		dst = append(dst, steps[at[len(at)-1]+1:]...)
	}
	return dst
}

// expand follows each member that can come next. Every order is reached from
// the log's own by letting some member pass the earliest that is still under
// way, so those swaps alone account for every change of outcome.
func (s *search) expand(n *node) error {
	n.settled = true
	first := bits.TrailingZeros32(^n.arrived)
	if _, err := s.outcome(n); err != nil {
		return err
	}
	for member := first; member < len(s.members); member++ {
		cost, possible := s.price(n, member)
		if !possible {
			continue
		}
		next, err := s.follow(n, member)
		if err != nil {
			return err
		}
		if !next.settled && cost < next.cost {
			next.order, next.cost = slices.Concat(n.order, []int{member}), cost
			heap.Push(&s.queue, entry{next, cost})
		}
		if member != first {
			if err := s.compare(n, first, member, cost); err != nil {
				return err
			}
		}
	}
	s.bytes, n.saved = s.bytes-len(n.saved), nil
	return nil
}

// price returns the cost of n's order followed by member.
func (s *search) price(n *node, member int) (cost int, possible bool) {
	cost = n.cost
	for early := range member {
		if n.arrived&(1<<early) != 0 {
			continue
		}
		possible, plain := s.passing(early, member)
		if !possible {
			return 0, false
		}
		if cost++; !plain && cost < lossCost {
			cost += lossCost
		}
	}
	return cost, n.arrived&(1<<member) == 0
}

// compare notes a race if the log's outcome holds until late passes early.
func (s *search) compare(n *node, early, late, cost int) error {
	kept, err := s.outcome(n, early, late)
	if err != nil || kept != (Outcome{}) {
		return err
	}
	swapped, err := s.outcome(n, late, early)
	if err != nil || swapped == (Outcome{}) {
		return err
	}
	found := &Race{Outcome: swapped, window: s.Window, before: n.order, early: early, late: late, cost: cost}
	at := slices.IndexFunc(s.Races, func(r *Race) bool { return r.early == early && r.late == late })
	if at < 0 {
		s.Races = append(s.Races, found)
	} else if cost < s.Races[at].cost {
		s.Races[at] = found
	}
	return nil
}

// outcome returns how the object ends up after n, some members, and then the others in the log's order.
func (s *search) outcome(n *node, members ...int) (o Outcome, err error) {
	for _, member := range members {
		if n, err = s.follow(n, member); err != nil {
			return o, err
		}
	}
	if n.outcome != nil {
		return *n.outcome, nil
	}
	if first := bits.TrailingZeros32(^n.arrived); first < len(s.members) {
		o, err = s.outcome(n, first)
	} else if err = s.load(n, nil, true); err == nil {
		o, err = s.finish(s.client, s.scratch)
	}
	if err == nil {
		n.outcome, s.Outcomes[o] = &o, true
	}
	return o, err
}

// follow returns the state after one more member.
func (s *search) follow(n *node, member int) (*node, error) {
	if n.next[member] != nil {
		return n.next[member], nil
	}
	if s.states >= s.bounds.States {
		return nil, errCut
	}
	key := nodeKey{arrived: n.arrived | 1<<member}
	if s.cache != nil {
		if err := s.load(n, []int{member}, false); err != nil {
			return nil, err
		}
		if err := run(s.client, s.scratch); err != nil {
			return nil, err
		}
		if key.state = s.cache.Key(); s.seen[key] != nil {
			n.next[member] = s.seen[key]
			return s.seen[key], nil
		}
	}
	const unpriced = 4 * lossCost
	next := &node{arrived: key.arrived, order: slices.Concat(n.order, []int{member}), cost: unpriced, next: make([]*node, len(s.members))}
	if s.states++; s.cache != nil {
		if s.seen[key] = next; s.bytes < maxSavedBytes {
			next.saved = s.cache.Save()
			s.bytes += len(next.saved)
		}
	}
	n.next[member] = next
	return next, nil
}

// load readies the client, and the steps in scratch, to go on from n as appendOrder does.
func (s *search) load(n *node, order []int, end bool) error {
	s.Runs++
	if n.saved == nil {
		s.scratch = appendOrder(append(s.scratch[:0], s.slice[:s.at[0]]...), s.slice, s.at, 0, slices.Concat(n.order, order), end)
		return nil
	}
	s.scratch = appendOrder(s.scratch[:0], s.slice, s.at, n.arrived, order, end)
	return s.cache.Restore(n.saved)
}

// queue gives the cheapest node first.
type queue []entry

type entry struct {
	node *node
	cost int
}

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].cost < q[j].cost }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }

func (q *queue) Push(e any) { *q = append(*q, e.(entry)) }

// Pop gives only the entry's node.
func (q *queue) Pop() any {
	n := (*q)[len(*q)-1].node
	*q = (*q)[:len(*q)-1]
	return n
}
