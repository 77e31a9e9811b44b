package diff

import (
	"iter"
	"math"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
)

const never = time.Duration(math.MaxInt64)

// side is a replay that pauses whenever its time moves on.
type side struct {
	state *track.State
	// next is the time of the report that it has paused before, and nextStep the step of that report.
	next     time.Duration
	nextStep *sim.Step
	resume   func() (time.Duration, bool)
	stop     func()
	// result is set once it has stopped, unless err is.
	result *replay.Result
	err    error
	clock  frameClock
	// causes holds the steps since the last comparison, and touched the guids that they changed or named.
	causes  []sim.Step
	touched idmap.Map[sim.GUID, touches]
	// ownChanged holds the parts of the player's own state that changed since then, and ownCauses what did it.
	ownChanged sim.Fields
	ownCauses  [quality.Parts]cause
	only       map[quality.Part][]uint32
	named      []sim.GUID
}

// cause is a place in a side's causes, from 1, or 0 for none.
type cause int32

// touches holds what last named an object, and what last wrote each of track.AllFields.
type touches struct {
	named cause
	wrote [track.MostFields]cause
}

// start begins a replay. With everyState it plays each empty frame by itself, even those in which nothing can happen.
func start(r Replay, player sim.GUID, everyState bool) *side {
	s := &side{state: track.New(r.Client.Hello().Reports), only: r.Client.Hello().Only}
	s.resume, s.stop = iter.Pull(func(pause func(time.Duration) bool) {
		reached, wanted := time.Duration(0), true
		watch := func(now time.Duration, step *sim.Step, report *sim.Report) {
			if wanted && now > reached {
				s.nextStep = step
				reached, wanted = now, pause(now)
			}
			if wanted {
				s.clock.take(now, step)
				s.take(step, report)
			}
		}
		options := replay.Options{Player: player, EveryState: everyState, KeepOccurrences: true, Watch: watch}
		if everyState {
			s.err = replay.Watch(r.Log, r.Client, options)
		} else {
			s.result, s.err = replay.Play(r.Log, r.Client, options)
		}
	})
	return s
}

func (s *side) playThrough(now time.Duration) {
	for s.next <= now {
		var more bool
		if s.next, more = s.resume(); !more {
			s.next, s.nextStep = never, nil
		}
	}
}

// framesAt counts the frames that have ended by a time which the side has been played through.
func (s *side) framesAt(now time.Duration) int64 {
	clock := s.clock
	if s.nextStep != nil && s.nextStep.Kind == sim.StepIdle {
		clock.take(now, s.nextStep)
	}
	return clock.frames
}

// frameClock counts frames, also those of an idle step that give no report.
type frameClock struct {
	frames int64
	// step and now are those of the last report. That step began at stepFrom, after framesBefore frames.
	step          *sim.Step
	now, stepFrom time.Duration
	framesBefore  int64
}

func (c *frameClock) take(now time.Duration, step *sim.Step) {
	if step != c.step {
		c.step, c.stepFrom, c.framesBefore = step, c.now, c.frames
	}
	switch c.now = now; {
	case step.Kind == sim.StepAdvance:
		c.frames++
	case step.Kind != sim.StepIdle:
	case step.Length == 0:
		c.frames = c.framesBefore + step.Frames
	default:
		c.frames = c.framesBefore + int64((now-c.stepFrom)/step.Length)
	}
}

func (s *side) take(step *sim.Step, r *sim.Report) {
	s.causes = append(s.causes, *step)
	by := cause(len(s.causes))
	if step.Message != nil {
		s.named = step.Message.AppendNamed(s.named[:0])
		for _, g := range s.named {
			s.touched.Ensure(g).named = by
		}
	}
	s.state.Apply(r, func(before, after *track.Object) {
		if changed := track.Differing(before, after, 0); changed != 0 {
			touches := s.touched.Ensure(after.GUID)
			for i := range changed.Indexes {
				touches.wrote[i] = by
			}
		}
	})
	s.ownChanged |= s.state.QualitiesChanged
	for part := range s.state.QualitiesChanged.QualityParts {
		s.ownCauses[part] = by
	}
}

// forget follows each comparison.
func (s *side) forget() {
	s.causes, s.ownChanged = s.causes[:0], 0
	s.touched.Clear()
}

func (s *side) describe(by cause) Side {
	if by == 0 {
		return Side{}
	}
	switch step := &s.causes[by-1]; {
	case step.Message != nil:
		return Side{Cause: step.Message.String(), Record: step.ID, kind: step.Message.Name()}
	case step.Input != nil:
		return Side{Cause: "the input " + step.Input.String(), Record: step.ID, kind: string(step.Input.Kind)}
	}
	return Side{Cause: "the passing of time", kind: "advance"}
}
