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
	// reports is what the client fills in.
	reports sim.Fields
	// origin is the log's time at the session's time 0. A part has the races whose
	// first message comes from owns up to ownsUntil, in the session's time.
	origin, owns, ownsUntil time.Duration
	isPart                  bool
	// steps ends with the silence, and asks for no state.
	steps []sim.Step
	end   time.Duration
	// baseline is the client's state after steps.
	baseline *sim.State
	index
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
	if s.baseline, err = stateAfter(client, s.steps); err != nil {
		return err
	}
	s.reports = recorder.Greeting.Reports
	s.build(s.inbound, s.player)
	return nil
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
	// sliced makes the steps that the searches of its windows share, and calmed those on which they confirm a race.
	sliced, calmed sync.Once
	slice, calm    []sim.Step
}

// stepsFor returns the session's steps without the messages about unrelated
// objects, which makes states small. Game events always stay, for their numbers.
func (s *subject) stepsFor(client sim.Client) []sim.Step {
	s.sliced.Do(func() {
		s.slice = s.without(client, func(m *wire.Message) bool {
			return m.Class != wire.ClassEvent && m.Subject != 0 && !s.concerns(m) && !s.viewed[m.Subject]
		})
	})
	return s.slice
}

// calmStepsFor returns the session's steps without the walking about of unrelated objects, which takes most of a replay's time.
func (s *subject) calmStepsFor(client sim.Client) []sim.Step {
	s.calmed.Do(func() {
		s.calm = s.without(client, func(m *wire.Message) bool { return m.Class == wire.ClassWorld && m.IsRoutine() && !s.concerns(m) })
	})
	return s.calm
}

// without returns the session's steps without some messages. If the object then ends up otherwise, they mattered, and all stay.
func (s *subject) without(client sim.Client, isUnrelated func(*wire.Message) bool) []sim.Step {
	if slices.ContainsFunc(s.steps, func(step sim.Step) bool { return step.Kind == sim.StepInput }) {
		return s.steps // what an input does can depend on any object
	}
	fewer := slices.DeleteFunc(slices.Clone(s.steps), func(step sim.Step) bool { return step.Kind == sim.StepIn && isUnrelated(s.inbound[step.ID-1]) })
	if outcome, err := s.finish(client, fewer); err != nil || outcome != (Outcome{}) {
		return s.steps
	}
	return slices.Clone(fewer)
}

func (s *subject) concerns(m *wire.Message) bool {
	return slices.ContainsFunc(m.AppendNamed(nil), func(g sim.GUID) bool { return s.related[g] })
}

// Outcome is how an object ends up: A in the log's own order, and B in another.
// The zero value says that they agree.
type Outcome = invariants.Difference

// finish runs the last steps, after a reset or a restore, and returns the object's outcome.
func (s *subject) finish(client sim.Client, steps []sim.Step) (Outcome, error) {
	state, err := stateAfter(client, steps)
	if err != nil {
		return Outcome{}, err
	}
	return s.differ(s.baseline, state), nil
}

func (s *subject) differ(a, b *sim.State) Outcome {
	if s.value.field != 0 {
		return s.value.differ(a, b)
	}
	for _, d := range invariants.Compare(a, b) {
		if d.GUID == s.guid {
			return d
		}
	}
	return Outcome{}
}

// stateAfter returns the client's state after steps that follow a reset or a restore.
func stateAfter(client sim.Client, steps []sim.Step) (*sim.State, error) {
	var fold drive.Fold
	fold.Reset(client.Hello().Reports)
	err := drive.New(drive.Unwatched(client)).Run(steps, &fold)
	if err == nil {
		err = drive.New(client).Run([]sim.Step{{Kind: sim.StepState}}, &fold)
	}
	return fold.State(), err
}

// run gives the client steps whose reports do not matter.
func run(client sim.Client, steps []sim.Step) error {
	return drive.New(drive.Unwatched(client)).Run(steps, drive.Func(func(*sim.Report) {}))
}
