// Package diff replays two logs, or one log on two clients, side by side, and
// finds the first frame in which their states part.
package diff

import (
	"errors"
	"iter"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/track"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// Replay is one side of a comparison.
type Replay struct {
	Log    *replay.Log
	Client sim.Client
}

// Options tunes a comparison.
type Options struct {
	Player sim.GUID
	// Ignore lists fields that may differ, and Tolerance how far floats may.
	Ignore    []string
	Tolerance float32
	// Label spells a guid.
	Label func(sim.GUID) string
}

// Parting is where two replays first differ.
type Parting struct {
	// Time is the end of the frame, and Frame its number on the first side, from 1.
	Time  float64  `json:"t"`
	Frame int64    `json:"frame"`
	GUID  sim.GUID `json:"guid"`
	Field string   `json:"field"`
	A     Side     `json:"a"`
	B     Side     `json:"b"`
	// More counts the other objects that differ in the same frame.
	More int `json:"more"`
}

// Side is what one replay has.
type Side struct {
	Value string `json:"value"`
	// Cause is what last wrote the field in that frame, or else last named the object; "" if nothing did.
	Cause  string `json:"cause,omitempty"`
	Record uint32 `json:"record,omitempty"`
}

// First returns the first difference, or nil if the states agree at the end of every frame.
func First(a, b Replay, o Options) (*Parting, error) {
	left, right := start(a, o), start(b, o)
	defer left.stop()
	defer right.stop()
	for now := time.Duration(0); now != never; now = min(left.next, right.next) {
		left.playThrough(now)
		right.playThrough(now)
		if err := errors.Join(left.err, right.err); err != nil {
			return nil, err
		}
		if parting := compare(left, right, o); parting != nil {
			parting.Time, parting.Frame = now.Seconds(), left.frames
			return parting, nil
		}
	}
	return nil, nil
}

const never = time.Duration(math.MaxInt64)

// side is a replay that pauses whenever its time moves on.
type side struct {
	state *track.State
	// next is the time of the report that it has paused before.
	next   time.Duration
	resume func() (time.Duration, bool)
	stop   func()
	err    error
	// frames counts the frames begun.
	frames int64
	// touched holds the guids that changed or were named since the last comparison, with what did it.
	touched map[sim.GUID]map[string]Side
}

func start(r Replay, o Options) *side {
	s := &side{state: track.New(r.Client.Hello().Reports), touched: map[sim.GUID]map[string]Side{}}
	s.resume, s.stop = iter.Pull(func(pause func(time.Duration) bool) {
		reached, wanted := time.Duration(0), true
		_, s.err = replay.Play(r.Log, r.Client, replay.Options{Player: o.Player, EveryState: true, Watch: func(now time.Duration, step *sim.Step, report *sim.Report) {
			if wanted && now > reached {
				reached, wanted = now, pause(now)
			}
			if wanted {
				s.take(step, report)
			}
		}})
	})
	return s
}

func (s *side) playThrough(now time.Duration) {
	for s.next <= now {
		var more bool
		if s.next, more = s.resume(); !more {
			s.next = never
		}
	}
}

func (s *side) take(step *sim.Step, r *sim.Report) {
	cause := Side{Cause: "the passing of time", Record: step.ID}
	switch {
	case step.Message != nil:
		cause.Cause = step.Message.String()
		for _, g := range wire.Of(wire.In, step.Message).AppendNamed(nil) {
			s.touch(g)[""] = cause
		}
	case step.Input != nil:
		cause.Cause = "the input " + step.Input.String()
	}
	if step.Kind == sim.StepAdvance {
		s.frames++
	}
	s.state.Apply(r, func(before, after *track.Object) {
		for _, field := range track.Fields {
			if track.Differs(before, after, field, 0) {
				s.touch(after.GUID)[field] = cause
			}
		}
	})
}

func (s *side) touch(g sim.GUID) map[string]Side {
	if s.touched[g] == nil {
		s.touched[g] = map[string]Side{}
	}
	return s.touched[g]
}

func (s *side) explain(o *track.Object, field string, label func(sim.GUID) string) Side {
	side, wrote := s.touched[o.GUID][field]
	if !wrote {
		side = s.touched[o.GUID][""]
	}
	side.Value = o.Text(field, label)
	return side
}

func compare(left, right *side, o Options) *Parting {
	defer clear(left.touched)
	defer clear(right.touched)
	guids := slices.AppendSeq(slices.Collect(maps.Keys(left.touched)), maps.Keys(right.touched))
	slices.Sort(guids)
	var first *Parting
	differing := 0
	for _, g := range slices.Compact(guids) {
		a, b := left.state.Get(g), right.state.Get(g)
		at := slices.IndexFunc(track.Fields, func(field string) bool {
			return !slices.Contains(o.Ignore, field) && left.state.Shows(&a, field) && right.state.Shows(&b, field) && track.Differs(&a, &b, field, o.Tolerance)
		})
		if at < 0 {
			continue
		}
		// The field that comes first explains the most: a list differs because an item does.
		if differing++; first == nil || at < slices.Index(track.Fields, first.Field) {
			field := track.Fields[at]
			first = &Parting{GUID: g, Field: field, A: left.explain(&a, field, o.Label), B: right.explain(&b, field, o.Label)}
		}
	}
	if first != nil {
		first.More = differing - 1
	}
	return first
}
