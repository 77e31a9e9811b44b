// Package race finds the pairs of messages whose order decides how an object
// ends up. A log is cut into windows, each about one object, and every order of
// each window is searched:
//
//	err := race.Sessions(log, player, func(s *race.Session) error {
//		err := s.Prepare(client)
//		for _, w := range s.Windows(bounds) {
//			result, err := w.Search(ctx, client)
//			for _, r := range result.Races { ... }
//		}
//	})
package race

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Session is one login of a log, or a part of a long one, with the steps that play it in its own order.
type Session struct {
	// records has each record's index, plus 1, as its ID; ids has those of the whole log.
	records []replay.Record
	ids     []uint32
	// inbound holds each record's message, or nil if it is not inbound.
	inbound []*wire.Message
	player  sim.GUID
	// reports is what the client fills in, and isCore says that it is the core.
	reports sim.Fields
	isCore  bool
	// origin is the log's time at the session's time 0. A part has the races whose
	// first message comes from owns up to ownsUntil, in the session's time.
	origin, owns, ownsUntil time.Duration
	isPart                  bool
	// steps ends with the silence, and asks for no state.
	steps []sim.Step
	// played says where among them each record is, and length how long they take.
	played      []place
	length, end time.Duration
	hasInputs   bool
	// baseline is the client's state after steps.
	baseline *sim.State
	// alike holds the endings of the windows searched so far, by their likeness.
	alike sync.Map
	index
}

// place is a record's step, or 0 if the client is not given it, and the client's time then.
type place struct {
	step int
	time time.Duration
}

// newSession takes records that hold no log-off.
func newSession(records []replay.Record) *Session {
	s := &Session{records: records, ownsUntil: forever}
	for i := range records {
		r := &records[i]
		var m *wire.Message
		if r.Kind == replay.RecordIn {
			m = r.Message
			if login, ok := m.Body.(*wire.PlayerCreate); ok && s.player == 0 {
				s.player = login.Player
			}
		}
		s.ids, s.inbound = append(s.ids, r.ID), append(s.inbound, m)
		r.ID, r.Delay, r.Emission = uint32(i+1), 0, replay.Record{}.Emission
	}
	return s
}

// Prepare notes a replay's steps, so that a search cuts time into the same frames, and plays them.
func (s *Session) Prepare(client sim.Client) (err error) {
	s.end = s.records[len(s.records)-1].Time + drive.Silence
	recorder := &drive.Recorder{Greeting: client.Hello()}
	if _, err = s.quietState(s.records, recorder); err != nil {
		return err
	}
	s.steps = slices.DeleteFunc(recorder.Steps, func(step sim.Step) bool { return step.Kind == sim.StepState })
	s.reports, s.isCore, s.played = recorder.Greeting.Reports, recorder.Greeting.Reference, make([]place, len(s.records))
	for i, step := range s.steps {
		switch step.Kind {
		case sim.StepAdvance:
			s.length += step.Length
		case sim.StepIdle:
			s.length += step.Length * time.Duration(step.Frames)
		case sim.StepIn, sim.StepOut:
			s.played[step.ID-1] = place{i, s.length}
		case sim.StepInput:
			s.hasInputs = true
		default:
		}
	}
	s.buildIndex()
	s.baseline, err = s.stateAfter(client, s.steps)
	return err
}

// quietState replays records as any log is replayed, to the end of the session's silence.
func (s *Session) quietState(records []replay.Record, client sim.Client) (*sim.State, error) {
	return replay.StateAt(replay.NewLog("replay", replay.Header{Order: replay.OrderLoss}, records), client, s.end, replay.Options{})
}

// subject is one object of a session, with the messages that can decide how it ends up.
type subject struct {
	*Session
	guid sim.GUID
	// value is set if only that much of the object counts.
	value value
	// related holds the object and all that ever hold it.
	related map[sim.GUID]bool
}

// stepsFor returns the first of some shorter forms of the session in which the object ends up as it does in the whole.
// If it ends up otherwise, what was left out mattered.
func (s *subject) stepsFor(client sim.Client, forms ...func() []sim.Step) []sim.Step {
	if s.hasInputs {
		return s.steps // what an input does can depend on any object
	}
	for _, form := range forms {
		steps := form()
		if outcome, err := s.finish(client, steps); err == nil && outcome == (Outcome{}) {
			return steps
		}
	}
	return s.steps
}

// Outcome is how an object ends up: A in the log's own order, and B in another.
// The zero value says that they agree.
type Outcome = invariants.Difference

// finish runs the last steps, after a reset or a restore, and returns the object's outcome.
func (s *subject) finish(client sim.Client, steps []sim.Step) (Outcome, error) {
	state, err := s.stateAfter(client, steps)
	if err != nil {
		return Outcome{}, err
	}
	return s.differ(s.baseline, state), nil
}

func (s *subject) differ(a, b *sim.State) Outcome {
	if s.value.field != 0 {
		return s.value.differ(a, b)
	}
	for _, d := range invariants.Compare(s.within(a), s.within(b)) {
		if d.GUID == s.guid {
			return d
		}
	}
	return Outcome{}
}

// within returns as much of a state as the object's outcome depends on.
func (s *subject) within(whole *sim.State) *sim.State {
	part := &sim.State{Player: whole.Player, Equipment: whole.Equipment, Missing: whole.Missing}
	if o := whole.Object(s.guid); o != nil {
		part.Objects = []sim.Object{*o}
		if holder := whole.Object(o.Container); holder != nil && holder != o {
			part.Objects = append(part.Objects, *holder)
			slices.SortFunc(part.Objects, func(a, b sim.Object) int { return cmp.Compare(a.GUID, b.GUID) })
		}
	}
	for _, l := range whole.Lists {
		if !s.related[l.Container] {
			continue
		}
		only := sim.Lists{Container: l.Container}
		for _, list := range [][]sim.GUID{l.Items, l.Packs} {
			for _, g := range list {
				if g == s.guid {
					only.Items = append(only.Items, g)
				}
			}
		}
		part.Lists = append(part.Lists, only)
	}
	return part
}

// stateAfter returns the client's state after steps that follow a reset or a restore.
func (s *Session) stateAfter(client sim.Client, steps []sim.Step) (*sim.State, error) {
	if core, isCore := client.(*sim.Core); isCore {
		err := run(core, steps)
		return core.State(), err
	}
	var fold drive.Fold
	fold.Reset(s.reports)
	err := drive.New(client).Run(append(slices.Clip(steps), sim.Step{Kind: sim.StepState}), &fold)
	return fold.State(), err
}

// run gives the client steps whose reports do not matter.
func run(client sim.Client, steps []sim.Step) error {
	return drive.New(drive.Unwatched(client)).Run(steps, drive.Func(func(*sim.Report) {}))
}
