package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/world"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Config sets up a Core. The zero Config gives the correct client.
type Config struct {
	// Bugs names faults to plant, from Bugs.
	Bugs []string
}

// Bug is a real client's fault that can be planted in the core.
type Bug struct {
	Name string
	// Breaks is the id of the rule that it breaks, and Fault says how.
	Breaks, Fault string
}

// Bugs lists the faults that can be planted.
func Bugs() []Bug {
	var bugs []Bug
	for _, info := range bug.Catalog() {
		bugs = append(bugs, Bug(info))
	}
	return bugs
}

// ErrLimit is in the error of a Core whose steps passed one of its limits.
var ErrLimit = errors.New("too much for the core")

// A body that never rests makes every empty frame cost time, however short the
// log. maxBusyFrames bounds those frames, and each message or input allows
// busyFramesPerMessage more. A frame counts once more for each bodiesPerFrame that move.
const (
	maxBusyFrames        = 1_000_000
	busyFramesPerMessage = 2_500
	bodiesPerFrame       = 8
)

// Core is the reference client. Two cores share nothing; one is not safe for
// concurrent use.
type Core struct {
	name   string
	world  *world.World
	report reporter
	// busy is the cost of the empty frames that were not skipped, less what messages have paid for.
	busy int
}

// New returns a core at time 0, or an error if a bug's name is unknown.
func New(config Config) (*Core, error) {
	bugs, err := bug.Parse(config.Bugs)
	if err != nil {
		return nil, err
	}
	c := &Core{name: "acreplay core", world: world.New(bugs)}
	if bugs != 0 {
		c.name += " with " + strings.Join(config.Bugs, ", ")
	}
	return c, nil
}

var allOuts = sync.OnceValue(func() []string { return wire.Names(wire.Out, 0) })

// Hello says that the core reports everything and takes every step.
func (c *Core) Hello() Hello {
	return Hello{Name: c.name, Reports: AllFields, Inputs: slices.Clone(allInputs), Outs: slices.Clone(allOuts()), Idles: true, ChangesOnly: true, Reference: true}
}

// Run takes the steps in order. Its reports hold changes only, except the
// first after a reset or a log-off. It fails only with ErrLimit, and must then
// be reset.
func (c *Core) Run(steps []Step, report func(*Report)) error {
	w := c.world
	w.Unwatched = report == nil
	for i := range steps {
		step := &steps[i]
		w.Outbox.Step = i
		if step.Message != nil || step.Input != nil {
			w.Objects.PayForSweeps()
			c.busy = max(c.busy-busyFramesPerMessage, 0)
		}
		switch step.Kind {
		case StepReset:
			w.Reset()
			c.busy = 0
		case StepInput:
			if step.Input != nil && step.Input.Validate() == nil {
				step.Input.apply(w)
			}
		case StepOut:
			if step.Message != nil {
				w.Observe(step.Message)
			}
		case StepAdvance:
			w.Advance(step.Length)
		case StepIn:
			if step.Message != nil {
				w.Deliver(trace.Arrival{Message: step.Message, ID: step.ID})
			}
		case StepEndFrame:
			w.EndFrame()
		case StepState:
			if report != nil {
				c.report.send(w, i, 0, false, report)
			}
		case StepIdle:
			c.idle(i, step, report)
		}
		if err := w.Objects.Err; err != nil {
			return fmt.Errorf("%w: %w", ErrLimit, err)
		}
	}
	return nil
}

// Drive is Run at the core's full speed, with no reports; the next one is a
// whole state. It calls sent, unless that is nil, with each message that the
// core sent, which is valid during the call.
func (c *Core) Drive(steps []Step, sent func(Message)) error {
	w := c.world
	err := c.Run(steps, nil)
	for i := 0; i < len(w.Outbox.Sent) && sent != nil; i++ {
		sent(&w.Outbox.Sent[i].Message)
	}
	w.Unreport()
	return err
}

// State returns a copy of the whole state. It does not count as a report.
func (c *Core) State() *State {
	var whole reporter
	whole.fillWhole(c.world)
	slices.SortFunc(whole.Objects, func(a, b Object) int { return cmp.Compare(a.GUID, b.GUID) })
	slices.SortFunc(whole.Lists, func(a, b Lists) int { return cmp.Compare(a.Container, b.Container) })
	whole.Qualities = whole.Qualities.Clone()
	return &whole.State
}

// Trace has the core explain itself to this module's own tools.
func (c *Core) Trace(t *trace.Trace) { c.world.Objects.Trace = t }

// idle runs a step's empty frames, and jumps over those in which nothing can happen (CLK-6).
func (c *Core) idle(index int, step *Step, report func(*Report)) {
	w := c.world
	for frame := int64(0); frame < step.Frames; frame++ {
		quiet := w.QuietFrames(step.Length, step.Frames-frame)
		w.Skip(step.Length, quiet)
		if frame += quiet; frame == step.Frames {
			return
		}
		if c.busy += 1 + w.Moving()/bodiesPerFrame; c.busy > maxBusyFrames {
			w.Objects.Exceeded("empty frames in which something moves", maxBusyFrames)
			return
		}
		if w.Advance(step.Length); report != nil {
			c.report.send(w, index, frame, false, report)
		}
		if w.EndFrame(); report != nil && len(w.Outbox.Sent) > 0 {
			c.report.send(w, index, frame, true, report)
		}
	}
}
