package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

const (
	fuzzingRuns = 5000
	frameLength = 40 * time.Millisecond
	// A stretch is so many messages or frames, timed as one.
	stretch   = 5000
	stretches = 5
)

var stateStep = sim.Step{Kind: sim.StepState}

// shadowed is a core that also has a bare one take its steps, and times that.
type shadowed struct {
	sim.Client
	bare  *sim.Core
	steps []sim.Step
	spent time.Duration
}

func (s *shadowed) Run(steps []sim.Step, report func(*sim.Report)) error {
	s.steps = s.steps[:0]
	for _, step := range steps {
		if step.Kind != sim.StepState {
			s.steps = append(s.steps, step)
		}
	}
	started := time.Now()
	if err := s.bare.Drive(s.steps, nil); err != nil {
		return err
	}
	s.spent += time.Since(started)
	return s.Client.Run(steps, report)
}

func fuzzingRow(l *lab) ([]line, error) {
	var fuzzing, bare sample
	for range l.repeats {
		config := fuzz.Config{NewClient: coreWith(), Seed: 1, Runs: fuzzingRuns}
		result, err := fuzz.Search(l.ctx, config)
		if err != nil {
			return nil, err
		}
		fuzzing = append(fuzzing, float64(result.Messages)/result.Elapsed.Seconds())
		shadow := &shadowed{Client: drive.CorrectCore(), bare: drive.CorrectCore()}
		config.NewClient = func() (sim.Client, error) { return shadow, nil }
		if result, err = fuzz.Search(l.ctx, config); err != nil {
			return nil, err
		}
		bare = append(bare, float64(result.Messages)/shadow.spent.Seconds())
	}
	return []line{{"Messages a second while fuzzing against the bare core", thousands(fuzzing.median()), thousands(bare.median()), fuzzing.median() / bare.median(), "", atLeast(0.25)}}, nil
}

// frames returns the steps of some frames, with so many of the town's messages in each.
func (t *town) frames(count, messages int) []sim.Step {
	var steps []sim.Step
	for range count {
		steps = append(steps, sim.Step{Kind: sim.StepAdvance, Length: frameLength}, stateStep)
		for range messages {
			steps = append(steps, sim.Step{Kind: sim.StepIn, Message: t.next()}, stateStep)
		}
		steps = append(steps, sim.Step{Kind: sim.StepEndFrame}, stateStep)
	}
	return steps
}

// login returns the steps from a reset until all has come to rest.
func (t *town) login() []sim.Step {
	steps := append([]sim.Step{{Kind: sim.StepReset, Player: townPlayer}, stateStep}, t.frames(1, len(t.queue))...)
	return append(steps, t.frames(100, 0)...)
}

// stepCosts returns the seconds that a message and a frame take, all checks on, among some resting objects.
func stepCosts(resting int) (message, frame sample, err error) {
	const crowded = 100 // messages a frame, so that the frames' own cost is slight
	t, core := newTown(resting), drive.CorrectCore()
	driver, judge := drive.New(core), invariants.NewJudge(core.Hello())
	err = driver.Run(t.login(), judge)
	timed := func(steps []sim.Step) float64 {
		started := time.Now()
		if err == nil {
			err = driver.Run(steps, judge)
		}
		return time.Since(started).Seconds() / stretch
	}
	runtime.GC()
	for range stretches {
		frame = append(frame, timed(t.frames(stretch, 0)))
	}
	for range stretches {
		message = append(message, timed(t.frames(stretch/crowded, crowded)))
	}
	if known := len(judge.Mirror().State().Objects); err == nil && known < resting {
		err = fmt.Errorf("%d objects are known at the end: want at least %d", known, resting)
	}
	for _, f := range judge.Findings(nil) {
		if err == nil && f.Level == invariants.Error {
			err = fmt.Errorf("the correct core fails: %v", f)
		}
	}
	return message, frame, err
}

func restingRow(l *lab) ([]line, error) {
	var messages, frames [2]sample
	for range l.repeats {
		for side, resting := range []int{10_000, 100} {
			message, frame, err := stepCosts(resting)
			if err != nil {
				return nil, err
			}
			messages[side], frames[side] = append(messages[side], message...), append(frames[side], frame...)
		}
	}
	of := func(what string, s [2]sample) line {
		many, few := s[0].median(), s[1].median()
		return line{what + " with 10,000 resting objects against 100: time", span(many), span(few), many / few, "", atMost(2)}
	}
	return []line{of("A message", messages), of("A frame", frames)}, nil
}

func allocationsRow(l *lab) ([]line, error) {
	// Objects are reused, and each gets a buffer when it first moves. It takes hours of play until all have one.
	const warmUps = 60
	t, core := newTown(100), drive.CorrectCore()
	ignore := func(*sim.Report) {}
	if err := core.Run(t.login(), ignore); err != nil {
		return nil, err
	}
	var counts sample
	for range warmUps + l.repeats {
		steps := t.frames(stretch, 1)
		var before, after runtime.MemStats
		runtime.GC() // a collection under way would allocate for itself
		runtime.ReadMemStats(&before)
		if err := core.Run(steps, ignore); err != nil {
			return nil, err
		}
		runtime.ReadMemStats(&after)
		counts = append(counts, float64(after.Mallocs-before.Mallocs))
	}
	counts = counts[warmUps:]
	work := fmt.Sprintf("The core's allocations in %d messages and as many frames: median / worst", stretch)
	return []line{{work, counts.cell("%g"), "", counts.median(), "", atMost(0)}}, nil
}
