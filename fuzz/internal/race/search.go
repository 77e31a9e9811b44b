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
const maxSavedBytes = 16 << 20

// lossCost makes any order that needs packet loss dearer than every plain one.
const lossCost = maxMembers * maxMembers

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
	arrived uint64
	// order is the cheapest known way here. Its cost counts swapped pairs, and lossCost for loss.
	order []int
	cost  int
	// settled says that no way is cheaper.
	settled bool
	state   *state
	next    []*node
	// outcome is that of the other members arriving in the log's order, once known.
	outcome *Outcome
}

type nodeKey struct {
	arrived uint64
	state   *state
}

// state is what a client holds. Many nodes have the same, since a message often undoes what another
// did, and then the client need not be asked twice what follows. It is nil for a client with no cache.
type state struct {
	saved []byte
	next  []*state
}

type stateKey struct {
	// reached counts the members up to the latest that has arrived.
	reached int
	hash    uint64
}

// search is a graph of states, made as it is walked.
type search struct {
	*Window
	Result
	client sim.Client
	cache  cached
	// steps is what to play, and at holds each member's place among them.
	steps   []sim.Step
	at      []int
	scratch []sim.Step
	// impassable holds, for each member, the earlier ones that it cannot pass, and lossy those that it passes only if they are lost.
	impassable, lossy [maxMembers]uint64
	seen              map[nodeKey]*node
	known             map[stateKey]*state
	// ends holds the order of each node at which all members have arrived.
	ends [][]int
	// nodes counts those made, and bytes the checkpoints.
	nodes, bytes int
	queue        queue
}

// asLogged stands for every outcome that is the log's own.
var asLogged = &Outcome{}

var errCut = errors.New("too many states")

// Search tries every order of the window, those nearest to the log's own first.
// If ctx ends it returns what it has. An error is the client's.
func (w *Window) Search(ctx context.Context, client sim.Client) (*Result, error) {
	s := &search{Window: w, client: client, steps: w.stepsFor(client, w.slice, w.calm), seen: map[nodeKey]*node{}, known: map[stateKey]*state{}}
	s.Outcomes, s.at = map[Outcome]bool{}, w.places(s.steps)
	s.cache, _ = client.(cached)
	s.notePassing()
	mayShare := s.cache != nil && !s.hasInputs && s.value.field == 0
	var likeness uint64
	if mayShare {
		likeness = s.likeness()
		known, _ := s.alike.Load(likeness)
		if like, isKnown := known.(*endings); isKnown && s.endsAsLogged(like) {
			// It counts the other's runs, so that the sum does not depend on which came first.
			return &Result{Outcomes: map[Outcome]bool{{}: true}, Runs: like.runs}, nil
		}
	}
	err := s.walk(ctx)
	if s.Cut = errors.Is(err, errCut); err != nil && !s.Cut {
		return nil, err
	}
	if mayShare && !s.Cut && ctx.Err() == nil {
		s.alike.Store(likeness, &endings{s.ends, s.Runs})
	}
	err = s.settle()
	return new(s.Result), err // a copy, which does not keep the graph alive
}

// walk expands every node, the cheapest first.
func (s *search) walk(ctx context.Context) error {
	root := &node{next: make([]*node, len(s.members))}
	err := run(s.client, s.steps[:s.at[0]])
	if err == nil && s.cache != nil {
		root.state = s.newState()
	}
	for s.queue = (queue{{node: root}}); err == nil && len(s.queue) > 0 && ctx.Err() == nil; {
		if n := heap.Pop(&s.queue).(*node); !n.settled {
			err = s.expand(n)
		}
	}
	return err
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
func appendOrder(dst, steps []sim.Step, at []int, arrived uint64, order []int, end bool) []sim.Step {
	reached := bits.Len64(arrived)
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
	first := bits.TrailingZeros64(^n.arrived)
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
	return nil
}

// price returns the cost of n's order followed by member.
func (s *search) price(n *node, member int) (cost int, possible bool) {
	passed := ^n.arrived & (1<<member - 1)
	if n.arrived&(1<<member) != 0 || passed&s.impassable[member] != 0 {
		return 0, false
	}
	if cost = n.cost; cost < lossCost && passed&s.lossy[member] != 0 {
		cost += lossCost
	}
	return cost + bits.OnesCount64(passed), true
}

// notePassing works out which members each can pass.
func (s *search) notePassing() {
	for late := range s.members {
		for early := range late {
			switch possible, plain := s.passing(early, late); {
			case !possible:
				s.impassable[late] |= 1 << early
			case !plain:
				s.lossy[late] |= 1 << early
			}
		}
	}
}

// compare notes a race if the log's outcome holds until late passes early.
func (s *search) compare(n *node, early, late, cost int) error {
	kept, err := s.outcome(n, early, late)
	if err != nil || kept != asLogged {
		return err
	}
	swapped, err := s.outcome(n, late, early)
	if err != nil || swapped == asLogged {
		return err
	}
	found := &Race{Outcome: *swapped, window: s.Window, before: n.order, early: early, late: late, cost: cost}
	at := slices.IndexFunc(s.Races, func(r *Race) bool { return r.early == early && r.late == late })
	if at < 0 {
		s.Races = append(s.Races, found)
	} else if cost < s.Races[at].cost {
		s.Races[at] = found
	}
	return nil
}

// outcome returns how the object ends up after n, some members, and then the others in the log's order.
func (s *search) outcome(n *node, members ...int) (o *Outcome, err error) {
	for _, member := range members {
		if n, err = s.follow(n, member); err != nil {
			return o, err
		}
	}
	if n.outcome != nil {
		return n.outcome, nil
	}
	if first := bits.TrailingZeros64(^n.arrived); first < len(s.members) {
		n.outcome, err = s.outcome(n, first)
		return n.outcome, err
	}
	if err = s.load(n, nil, true); err != nil {
		return nil, err
	}
	last, err := s.finish(s.client, s.scratch)
	if err != nil {
		return nil, err
	}
	s.ends = append(s.ends, n.order)
	if n.outcome, s.Outcomes[last] = &last, true; last == *asLogged {
		n.outcome = asLogged
	}
	return n.outcome, nil
}

// follow returns the state after one more member.
func (s *search) follow(n *node, member int) (*node, error) {
	if n.next[member] != nil {
		return n.next[member], nil
	}
	if s.nodes >= s.bounds.States {
		return nil, errCut
	}
	after, err := s.stateAfterMember(n, member)
	if err != nil {
		return nil, err
	}
	key := nodeKey{n.arrived | 1<<member, after}
	next := s.seen[key]
	if next == nil {
		const unpriced = 4 * lossCost
		next = &node{arrived: key.arrived, state: after, order: slices.Concat(n.order, []int{member}), cost: unpriced, next: make([]*node, len(s.members))}
		if s.nodes++; after != nil {
			s.seen[key] = next
		}
	}
	n.next[member] = next
	return next, nil
}

// stateAfterMember returns what the client holds when a member arrives after n.
func (s *search) stateAfterMember(n *node, member int) (*state, error) {
	if s.cache == nil {
		return nil, nil
	}
	if n.state.next[member] == nil {
		if err := s.load(n, []int{member}, false); err != nil {
			return nil, err
		}
		if err := run(s.client, s.scratch); err != nil {
			return nil, err
		}
		key := stateKey{bits.Len64(n.arrived | 1<<member), s.cache.Key()}
		if s.known[key] == nil {
			s.known[key] = s.newState()
		}
		n.state.next[member] = s.known[key]
	}
	return n.state.next[member], nil
}

// newState takes the client's present state.
func (s *search) newState() *state {
	taken := &state{next: make([]*state, len(s.members))}
	if s.bytes < maxSavedBytes {
		taken.saved = s.cache.Save()
		s.bytes += len(taken.saved)
	}
	return taken
}

// load readies the client, and the steps in scratch, to go on from n as appendOrder does.
func (s *search) load(n *node, order []int, end bool) error {
	s.Runs++
	if n.state == nil || n.state.saved == nil {
		s.scratch = appendOrder(append(s.scratch[:0], s.steps[:s.at[0]]...), s.steps, s.at, 0, slices.Concat(n.order, order), end)
		return nil
	}
	s.scratch = appendOrder(s.scratch[:0], s.steps, s.at, n.arrived, order, end)
	return s.cache.Restore(n.state.saved)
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
