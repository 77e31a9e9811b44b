package race

import (
	"context"
	"slices"

	"github.com/acreplay/acreplay/fuzz/internal/shrink"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Race is two messages whose order decides an outcome.
type Race struct {
	Outcome
	// ClientOnly says that the correct core ends the same in both orders.
	ClientOnly bool

	window *Window
	// before is the order of the members that arrive before the pair.
	before      []int
	early, late int
	cost        int
}

// Plain reports whether the other order can happen with no packet lost.
func (r *Race) Plain() bool { return r.cost < lossCost }

// Swaps returns how many pairs of the window the other order swaps, this one included.
func (r *Race) Swaps() int { return r.cost % lossCost }

// Pair returns the two records in the log's order, with the log's ids and times.
func (r *Race) Pair() (pair [2]replay.Record) {
	for i, member := range []int{r.early, r.late} {
		at := r.window.members[member]
		pair[i] = r.window.records[at]
		pair[i].ID, pair[i].Time = r.window.ids[at], pair[i].Time+r.window.origin
	}
	return pair
}

// orders returns two orders of all members that differ in the pair alone.
func (r *Race) orders() [2][]int {
	kept := slices.Concat(r.before, []int{r.early, r.late})
	for member := range r.window.members {
		if !slices.Contains(kept, member) {
			kept = append(kept, member)
		}
	}
	swapped := slices.Clone(kept)
	swapped[len(r.before)], swapped[len(r.before)+1] = r.late, r.early
	return [2][]int{kept, swapped}
}

// settle keeps the races that the session owns, tells each by its own two orders, and asks the correct core about it.
func (s *search) settle() (err error) {
	// The next part has the others.
	s.Races = slices.DeleteFunc(s.Races, func(r *Race) bool { return s.records[s.members[r.early]].Time >= s.ownsUntil })
	if len(s.Races) == 0 {
		return nil
	}
	core := drive.CorrectCore()
	for _, r := range s.Races {
		if r.Outcome, err = r.on(s.client, s.steps); err != nil {
			return err
		}
		correct, err := r.on(core, s.steps)
		if err != nil {
			return err
		}
		s.Runs, r.ClientOnly = s.Runs+4, correct == Outcome{}
	}
	s.Races = slices.DeleteFunc(s.Races, func(r *Race) bool { return r.Outcome == Outcome{} })
	return nil
}

// Confirm plays both orders among the session's other messages, and takes the outcome from there. It reports whether they still differ.
func (r *Race) Confirm(client sim.Client) (shows bool, err error) {
	r.Outcome, err = r.on(client, r.window.stepsFor(client, r.window.calm))
	return r.Outcome != Outcome{}, err
}

// on plays a session's steps in both orders.
func (r *Race) on(client sim.Client, session []sim.Step) (o Outcome, err error) {
	w := r.window
	at := w.places(session)
	var states [2]*sim.State
	for i, order := range r.orders() {
		steps := appendOrder(slices.Clone(session[:at[0]]), session, at, 0, order, true)
		if states[i], err = w.stateAfter(client, steps); err != nil {
			return o, err
		}
	}
	return w.differ(states[0], states[1]), nil
}

// Logs returns the records of a small log for each order, the log's own first.
// No record can go without changing an outcome, unless ctx has ended.
func (r *Race) Logs(ctx context.Context, client sim.Client) [2][]replay.Record {
	w := r.window
	kept := w.needed()
	if !r.shownBy(kept, client) {
		kept = kept[:0]
		for i := range w.records {
			kept = append(kept, i)
		}
	}
	kept = shrink.Fewest(ctx, kept, r.needs, func(fewer []int) bool { return r.shownBy(fewer, client) })
	return r.arrange(kept)
}

// needs reports whether a record is of the pair or of the login.
func (r *Race) needs(i int) bool {
	w := r.window
	if m := w.inbound[i]; m != nil {
		switch m.Body.(type) {
		case *wire.PlayerCreate, *wire.PlayerDescription:
			return true
		case *wire.CreateObject:
			return m.Subject == w.player || i == w.members[r.early] || i == w.members[r.late]
		}
	}
	return i == w.members[r.early] || i == w.members[r.late]
}

func (r *Race) shownBy(kept []int, client sim.Client) bool {
	var states [2]*sim.State
	for i, records := range r.arrange(kept) {
		var err error
		if states[i], err = r.window.quietState(records, client); err != nil {
			return false
		}
	}
	return r.window.differ(states[0], states[1]) == r.Outcome
}

// arrange returns some of the session's records in both orders.
func (r *Race) arrange(kept []int) (logs [2][]replay.Record) {
	w := r.window
	for side, order := range r.orders() {
		// late holds, under a member's index, those that arrive at its time.
		late, reached := map[int][]int{}, 0
		for _, member := range order {
			reached = max(reached, w.members[member])
			late[reached] = append(late[reached], w.members[member])
		}
		for _, at := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(kept, w.members)))) {
			arrivals := late[at]
			if !slices.Contains(w.members, at) {
				arrivals = []int{at}
			}
			for _, i := range arrivals {
				if place, ok := slices.BinarySearch(kept, i); ok {
					record := w.records[i]
					record.ID, record.Time, record.Delay = uint32(place+1), w.records[at].Time, w.records[at].Time-record.Time
					logs[side] = append(logs[side], record)
				}
			}
		}
		shrink.Renumber(logs[side])
	}
	return logs
}
