package replay

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/internal/inside"
	"github.com/acreplay/acreplay/internal/process/protocol"
	"github.com/acreplay/acreplay/sim"
)

// largeRequest is the size of the largest request that a probe sends: many times what a pipe holds.
const largeRequest = 1 << 20

// protocolCheck is a check with the code that runs it.
type protocolCheck struct {
	about inside.ProtocolCheck
	run   func(*probe) error
}

// ProtocolChecks lists the checks, the most basic first.
func (tools) ProtocolChecks() (list []inside.ProtocolCheck) {
	for _, c := range protocolChecks() {
		list = append(list, c.about)
	}
	return list
}

func protocolChecks() []protocolCheck {
	type about = inside.ProtocolCheck
	return []protocolCheck{
		{about{Name: "reports", Title: "Every name in hello's reports has a meaning", Advice: true}, (*probe).checkNames},
		{about{Name: "states", Title: "Each state step gets one state, and no other step does", Basic: true}, (*probe).checkStates},
		{about{Name: "reset", Title: "Nothing is known after a reset", Basic: true}, (*probe).checkReset},
		{about{Name: "repeatable", Title: "The same steps give the same states", Basic: true}, (*probe).checkRepeatable},
		{about{Name: "filled-in", Title: "States hold what hello's reports promise", Advice: true}, (*probe).checkFilledIn},
		{about{Name: "unknown-steps", Title: "Unknown steps and keys are ignored"}, (*probe).checkUnknown},
		{about{Name: "empty-request", Title: "A request with no steps is answered"}, (*probe).checkEmpty},
		{about{Name: "split-request", Title: "It makes no difference where a request ends"}, (*probe).checkSplit},
		{about{Name: "large-request", Title: "A request of 1 MiB is answered"}, (*probe).checkLarge},
		{about{Name: "changes", Title: "Changes add up to the whole state", Capability: "changes"}, (*probe).checkChanges},
		{about{Name: "idles", Title: "An idle step does what its frames would", Capability: "idles"}, (*probe).checkIdles},
		{about{Name: "saves", Title: "A restored client goes on as the saved one did", Capability: "saves"}, (*probe).checkSaves},
	}
}

func (p *probe) checkNames() error {
	if unknown := p.greeting.Unknown; len(unknown) > 0 {
		return fmt.Errorf("hello reports %.40q, which mean nothing here: the names are %v", unknown[:min(len(unknown), 8)], ^sim.Fields(0))
	}
	return nil
}

func (p *probe) checkStates() error {
	state := sim.Step{Kind: sim.StepState}
	_, err := p.transcribe([]sim.Step{
		{Kind: sim.StepReset}, state, {Kind: sim.StepAdvance, Length: probeFrame}, {Kind: sim.StepEndFrame}, state, state,
	}, manner{})
	return err
}

// checkReset leaves the judging to the process, which vets every state that follows a reset.
func (p *probe) checkReset() error {
	return p.eachStory(func(s *story) error {
		_, err := p.transcribe(slices.Concat(s.steps, []sim.Step{{Kind: sim.StepReset}, {Kind: sim.StepState}}), manner{})
		return err
	})
}

func (p *probe) checkRepeatable() error {
	if err := p.Close(); err != nil { // the comparison needs a program that has played nothing
		return err
	}
	var logs []*Log
	for _, s := range p.stories {
		if !s.fatal {
			logs = append(logs, s.log)
		}
	}
	return tools{}.CheckRepeatable(p.process, func() (sim.Client, error) { return StartClient(p.argv, p.options) }, logs...)
}

func (p *probe) checkFilledIn() error {
	never := p.greeting.Reports & protocol.Plain
	err := p.eachStory(func(s *story) error {
		never &^= s.whole.filled
		return nil
	})
	if err == nil && never != 0 && never&sim.FieldStamps != sim.FieldStamps {
		never &^= sim.FieldStamps // a client may keep only some stamps
	}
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
		return p.matches(s.whole, steps, manner{edit: later}, "with an unknown step and unknown keys added")
	})
}

func (p *probe) checkEmpty() error {
	_, err := p.transcribe(nil, manner{})
	return err
}

func (p *probe) checkSplit() error {
	const piece = 7 // no multiple of a frame's steps, so requests end everywhere
	return p.eachStory(func(s *story) error {
		return p.matches(s.whole, s.steps, manner{piece: piece}, fmt.Sprintf("with %d steps to a request", piece))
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
	return p.matches(want, slices.Repeat(steps, times), manner{}, "with many sessions in one request")
}

func (p *probe) checkChanges() error {
	return p.eachStory(func(s *story) error {
		return p.matches(s.whole, s.steps, manner{changes: true}, "with its changes added up")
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
		want, err := p.transcribe(framed, manner{})
		if err != nil {
			return err
		}
		return p.matches(want, idling, manner{}, "with idle steps for its empty frames")
	})
}

func (p *probe) checkSaves() error {
	saver := savingProcess{p.process}
	return p.eachStory(func(s *story) error {
		half := len(s.steps) / 2
		half += slices.IndexFunc(s.steps[half:], func(s sim.Step) bool { return s.Kind == sim.StepState }) + 1
		if _, err := p.transcribe(s.steps[:half], manner{}); err != nil {
			return err
		}
		answer, err := p.exchange(savedJSON{Op: "save"})
		if err != nil {
			return err
		}
		if answer.Saved == nil || bytes.Equal(answer.Saved, []byte("null")) {
			return errors.New(`its answer to save lacks "saved"`)
		}
		want, err := p.transcribe(s.steps[half:], manner{})
		// Twice, since going on must leave what was saved as it is.
		for i := 0; i < 2 && err == nil; i++ {
			if err = saver.Restore(answer.Saved); err == nil {
				err = p.matches(want, s.steps[half:], manner{}, "after a restore")
			}
		}
		return err
	})
}
