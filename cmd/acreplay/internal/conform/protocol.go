package conform

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/process"
	"github.com/acreplay/acreplay/replay/process/protocol"
	"github.com/acreplay/acreplay/sim"
)

// largeRequest is the size of the largest request that a probe sends: many times what a pipe holds.
const largeRequest = 1 << 20

// protocolCheck is one thing that the protocol asks of a client.
type protocolCheck struct {
	// name is stable, and title says what must hold.
	name, title string
	// capability is the key of hello that it tests, or "" if it is for every client.
	capability string
	// advice says that a client which fails it still works. basic says that
	// nothing else can be judged on such a client.
	advice, basic bool
	run           func(*probe) error
	// unseen, if it is set, says why a client that did not fail was not seen to pass either, or returns "" (VRD-11).
	unseen func(*probe) string
}

// protocolChecks lists the checks, the most basic first.
func protocolChecks() []protocolCheck {
	return []protocolCheck{
		{name: "reports", title: "Every name in hello's reports has a meaning", advice: true, run: (*probe).checkNames, unseen: (*probe).reportsNothing},
		{name: "states", title: "Each state step gets one state, and no other step does", basic: true, run: (*probe).checkStates},
		{name: "reset", title: "Nothing is known after a reset", basic: true, run: (*probe).checkReset, unseen: (*probe).knowsNothing},
		{name: "repeatable", title: "The same steps give the same states", basic: true, run: (*probe).checkRepeatable, unseen: (*probe).knowsNothing},
		{name: "filled-in", title: "States hold what hello's reports promise", advice: true, run: (*probe).checkFilledIn, unseen: (*probe).reportsNothing},
		{name: "unknown-steps", title: "Unknown steps and keys are ignored", run: (*probe).checkUnknown, unseen: (*probe).knowsNothing},
		{name: "empty-request", title: "A request with no steps is answered", run: (*probe).checkEmpty},
		{name: "split-request", title: "It makes no difference where a request ends", run: (*probe).checkSplit, unseen: (*probe).knowsNothing},
		{name: "large-request", title: "A request of 1 MiB is answered", run: (*probe).checkLarge, unseen: (*probe).knowsNothing},
		{name: "changes", title: "Changes add up to the whole state", capability: "changes", run: (*probe).checkChanges, unseen: (*probe).gaveNoChanges},
		{name: "idles", title: "An idle step does what its frames would", capability: "idles", run: (*probe).checkIdles, unseen: (*probe).knowsNothing},
		{name: "saves", title: "A restored client goes on as the saved one did", capability: "saves", run: (*probe).checkSaves, unseen: (*probe).knowsNothing},
	}
}

func (p *probe) checkNames() error {
	if unknown := p.Greeting.Unknown; len(unknown) > 0 {
		return fmt.Errorf("hello reports %.40q, which mean nothing here: the names are %v", unknown[:min(len(unknown), 8)], ^sim.Fields(0))
	}
	return nil
}

func (p *probe) checkStates() error {
	state := sim.Step{Kind: sim.StepState}
	_, err := p.transcribe([]sim.Step{
		{Kind: sim.StepReset}, state, {Kind: sim.StepAdvance, Length: probeFrame}, {Kind: sim.StepEndFrame}, state, state,
	}, process.Manner{})
	return err
}

// checkReset leaves the judging to the process, which vets every state that follows a reset.
func (p *probe) checkReset() error {
	return p.eachStory(func(s *story) error {
		_, err := p.transcribe(slices.Concat(s.steps, []sim.Step{{Kind: sim.StepReset}, {Kind: sim.StepState}}), process.Manner{})
		return err
	})
}

func (p *probe) checkRepeatable() error {
	if err := p.Close(); err != nil { // the comparison needs a program that has played nothing
		return err
	}
	var sessions [][]sim.Step
	for _, s := range p.stories {
		if !s.fatal {
			sessions = append(sessions, s.steps)
		}
	}
	return drive.CheckRepeatable(p.Process, p.another, sessions)
}

func (p *probe) checkFilledIn() error {
	all, err := p.allStories()
	never := p.unfilled(all)
	if err == nil && never != 0 {
		err = fmt.Errorf("hello reports %v, but no state has a value for that, so it is never judged: check the spelling of the keys", never)
	}
	return err
}

func (p *probe) checkUnknown() error {
	later := strings.NewReplacer(
		`{"op":"run",`, `{"op":"run","from_a_later_version":{"steps":[]},`,
		`{"end_frame":true`, `{"end_frame":true,"remark":"]}\"\u00e9"`,
		`,{}`, `,{"from_a_later_version":[1.5e3,null,{"reset":true}]}`,
	)
	return p.eachStory(func(s *story) error {
		steps := slices.Insert(slices.Clone(s.steps), len(s.steps)-1, sim.Step{})
		return p.matches(s.whole, steps, process.Manner{Edit: later}, "with an unknown step and unknown keys added")
	})
}

func (p *probe) checkEmpty() error {
	_, err := p.transcribe(nil, process.Manner{})
	return err
}

func (p *probe) checkSplit() error {
	const piece = 7 // no multiple of a frame's steps, so requests end everywhere
	return p.eachStory(func(s *story) error {
		return p.matches(s.whole, s.steps, process.Manner{Piece: piece}, fmt.Sprintf("with %d steps to a request", piece))
	})
}

func (p *probe) checkLarge() error {
	var steps []sim.Step
	var want transcript
	err := p.eachStory(func(s *story) error {
		// Only the last state is asked for, to keep the answer small.
		brief := append(slices.DeleteFunc(slices.Clone(s.steps), func(s sim.Step) bool { return s.Kind == sim.StepState }), sim.Step{Kind: sim.StepState})
		steps, want.states = append(steps, brief...), append(want.states, s.whole.states[len(s.whole.states)-1])
		want.sent = append(want.sent, s.whole.sent...)
		return nil
	})
	if err != nil {
		return err
	}
	times := largeRequest/len(protocol.AppendRun(nil, steps, false)) + 1
	want.states, want.sent = slices.Repeat(want.states, times), slices.Repeat(want.sent, times)
	return p.matches(want, slices.Repeat(steps, times), process.Manner{}, "with many sessions in one request")
}

func (p *probe) checkChanges() error {
	return p.eachStory(func(s *story) error {
		return p.matches(s.whole, s.steps, process.Manner{Changes: true}, "with its changes added up")
	})
}

func (p *probe) checkIdles() error {
	hello := p.Hello()
	return p.eachStory(func(s *story) error {
		// The last step outlasts every timer.
		idling := append(stepsOf(s.log, hello), sim.Step{Kind: sim.StepIdle, Length: probeFrame, Frames: 700}, sim.Step{Kind: sim.StepState})
		var framed []sim.Step
		for _, step := range idling {
			if step.Kind != sim.StepIdle {
				framed = append(framed, step)
				continue
			}
			framed = append(framed, slices.Repeat([]sim.Step{{Kind: sim.StepAdvance, Length: step.Length}, {Kind: sim.StepEndFrame}}, int(step.Frames))...)
		}
		want, err := p.transcribe(framed, process.Manner{})
		if err != nil {
			return err
		}
		return p.matches(want, idling, process.Manner{}, "with idle steps for its empty frames")
	})
}

func (p *probe) checkSaves() error {
	return p.eachStory(func(s *story) error {
		half := len(s.steps) / 2
		half += slices.IndexFunc(s.steps[half:], func(s sim.Step) bool { return s.Kind == sim.StepState }) + 1
		if _, err := p.transcribe(s.steps[:half], process.Manner{}); err != nil {
			return err
		}
		saved, err := p.Save()
		if err != nil {
			return err
		}
		if saved == nil || bytes.Equal(saved, []byte("null")) {
			return errors.New(`its answer to save lacks "saved"`)
		}
		want, err := p.transcribe(s.steps[half:], process.Manner{})
		// Twice, since going on must leave what was saved as it is.
		for i := 0; i < 2 && err == nil; i++ {
			if err = p.Restore(saved); err == nil {
				err = p.matches(want, s.steps[half:], process.Manner{}, "after a restore")
			}
		}
		return err
	})
}
