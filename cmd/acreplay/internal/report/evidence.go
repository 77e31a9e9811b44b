package report

import (
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

// silence is long enough for every timer to run out.
const silence = 26 * time.Second

// sight is an object as a client had it, with what that client had just sent.
type sight struct {
	track.Object
	sent []string
}

func (s *sight) text(field string, shows func(*track.Object, string) bool) string {
	isPose := field == "origin" || field == "rotation"
	switch {
	case field == "sent":
		return strings.Join(s.sent, "\n")
	case field != "known" && (!s.Known || !shows(&s.Object, field)) || isPose && s.Cell == 0:
		return ""
	}
	return s.Text(field, func(g sim.GUID) string {
		if g == 0 {
			return "none"
		}
		return g.String()
	})
}

// witness sees the object of each occurrence just before and just after it, in one replay.
type witness struct {
	state *track.State
	// waiting holds the occurrences that are still to come.
	waiting       []*occurrence
	before, after map[*occurrence]*sight
	// objects holds those of all the occurrences.
	objects map[sim.GUID]bool

	// settled holds the records that take effect in the step under way, and stepSent what is sent in it.
	settled  []uint32
	stepSent []string
	// stepBefore holds what that step has changed, as it was. The frame's are the same for all the steps at frameAt.
	stepBefore, frameBefore map[sim.GUID]track.Object
	frameSent               []string
	frameAt                 time.Duration
}

func newWitness(findings []*finding, state *track.State) *witness {
	w := &witness{
		state: state, objects: map[sim.GUID]bool{}, before: map[*occurrence]*sight{}, after: map[*occurrence]*sight{},
		stepBefore: map[sim.GUID]track.Object{}, frameBefore: map[sim.GUID]track.Object{},
	}
	for _, f := range findings {
		for _, o := range f.Occurrences {
			if o.isExamined {
				w.waiting, w.objects[o.Object] = append(w.waiting, o), true
			}
		}
	}
	return w
}

// examines reports whether an occurrence that is still to come may be about g.
func (w *witness) examines(g sim.GUID) bool { return len(w.waiting) > 0 && w.objects[g] }

func (w *witness) event(e *timeline.Event) {
	if e.Kind == timeline.Sent {
		w.stepSent = append(w.stepSent, e.Message.String())
	} else if e.Record != 0 {
		w.settled = append(w.settled, e.Record)
	}
}

// apply takes a report into the state, and calls changed as track.State.Apply does.
func (w *witness) apply(now time.Duration, r *sim.Report, changed func(before, after *track.Object)) {
	if now != w.frameAt {
		// No one record caused those that are still waiting from the last frame.
		w.see(func(o *occurrence) bool { return o.at <= w.frameAt }, w.frameBefore, w.frameSent)
		clear(w.frameBefore)
		w.frameAt, w.frameSent = now, nil
	}
	w.state.Apply(r, func(before, after *track.Object) {
		changed(before, after)
		if !w.examines(after.GUID) {
			return
		}
		if _, isKept := w.frameBefore[after.GUID]; !isKept {
			w.frameBefore[after.GUID] = *before
		}
		w.stepBefore[after.GUID] = *before
	})
	w.see(func(o *occurrence) bool { return o.at <= now && slices.Contains(w.settled, o.Record) }, w.stepBefore, w.stepSent)
	w.frameSent = append(w.frameSent, w.stepSent...)
	w.settled, w.stepSent = w.settled[:0], nil
	clear(w.stepBefore)
}

func (w *witness) end() { w.see(func(*occurrence) bool { return true }, w.frameBefore, w.frameSent) }

func (w *witness) see(isDue func(*occurrence) bool, changed map[sim.GUID]track.Object, sent []string) {
	w.waiting = slices.DeleteFunc(w.waiting, func(o *occurrence) bool {
		if !isDue(o) {
			return false
		}
		now := w.state.Get(o.Object)
		before, isChanged := changed[o.Object]
		if !isChanged {
			before = now
		}
		w.before[o], w.after[o] = &sight{Object: before}, &sight{now, sent}
		return true
	})
}

// witnessCore returns what the correct core shows at each occurrence.
func witnessCore(log *replay.Log, player sim.GUID, findings []*finding) (*witness, error) {
	core := drive.CorrectCore()
	w := newWitness(findings, track.New(core.Hello().Reports))
	w.state.Follows = w.examines
	reported := func(now time.Duration, r *sim.Report) { w.apply(now, r, func(_, _ *track.Object) {}) }
	err := timeline.Play(log, core, timeline.Options{Player: player, Reported: reported}, func(e *timeline.Event) error {
		w.event(e)
		return nil
	})
	w.end()
	return w, err
}

// quietState returns a client's state once a log of some length is over and all is quiet.
func quietState(log *replay.Log, client sim.Client, player sim.GUID, length time.Duration) (*track.State, error) {
	last, err := replay.StateAt(log, client, length+silence, replay.Options{Player: player})
	if err != nil {
		return nil, err
	}
	state := track.New(client.Hello().Reports)
	state.Apply(&sim.Report{State: *last}, func(_, _ *track.Object) {})
	return state, nil
}

// addEvidence gives each occurrence its moment, and sets its object beside what it was before and what it should be.
func (o *observer) addEvidence(part Part, client sim.Client, player sim.GUID, length time.Duration) error {
	o.witness.end()
	if len(o.Findings) == 0 {
		return nil
	}
	isCore := client.Hello().Name == drive.CorrectCore().Hello().Name
	other, otherClient, headings := part.Log, sim.Client(drive.CorrectCore()), []string{"this client", "the correct core"}
	if part.AsLogged != nil {
		other, otherClient, headings = part.AsLogged, client, []string{"swapped", "as logged"}
	} else if isCore {
		headings = []string{"the correct core"}
	}
	core := o.witness
	if len(headings) > 1 {
		var err error
		if core, err = witnessCore(part.Log, player, o.Findings); err != nil {
			return err
		}
	}
	// A client that has failed has no quiet state, and its findings then show the last that it had.
	quiet := sync.OnceValue(func() []*track.State {
		own, ownErr := quietState(part.Log, client, player, length)
		others, otherErr := own, ownErr
		if len(headings) > 1 {
			others, otherErr = quietState(other, otherClient, player, length)
		}
		if ownErr != nil || otherErr != nil {
			return nil
		}
		return []*track.State{own, others}
	})
	for _, f := range o.Findings {
		isAtEnd := (part.AsLogged != nil || f.Finding.Quiet && f.Finding.Time >= length) && quiet() != nil
		f.Columns = columnsOf(headings, isAtEnd)
		// A server's fault is no difference between two clients.
		about, isCompared := fieldsOf(f.Finding), len(headings) > 1 && (f.Finding.Fault == invariants.ClientFault || part.AsLogged != nil)
		for _, each := range f.Occurrences {
			each.moment = o.momentOf(each)
			switch {
			case !each.isExamined:
			case each.tally != nil:
				f.Columns, each.Evidence = tallyColumns, tallyRows(each.tally)
			case len(about) == 0 && !isCompared:
			case isAtEnd:
				sights := []*sight{{Object: quiet()[0].Get(each.Object)}, {Object: quiet()[1].Get(each.Object)}}
				each.Evidence = evidenceRows(about, isCompared, o.state.Shows, sights[:len(f.Columns)]...)
			default:
				sights := []*sight{o.witness.before[each], o.witness.after[each], core.after[each]}
				each.Evidence = evidenceRows(about, isCompared, o.state.Shows, sights[:len(f.Columns)]...)
			}
		}
	}
	return nil
}

func columnsOf(headings []string, isAtEnd bool) []string {
	columns, when := []string{"before"}, "after: "
	if isAtEnd {
		columns, when = nil, "once all is quiet: "
	}
	for _, heading := range headings {
		columns = append(columns, when+heading)
	}
	return columns
}

// momentOf returns that of an occurrence's record, unless it came to light later than that record's frame.
func (c *clock) momentOf(o *occurrence) moment {
	const longestFrame = 0.25
	at := seconds(o.at)
	if place := c.places[o.Record]; place != 0 && at-c.times[place] < longestFrame {
		return moment{place, c.times[place]}
	}
	return moment{max(sort.Search(len(c.times), func(i int) bool { return c.times[i] > at })-1, 0), at}
}
