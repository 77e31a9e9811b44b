package conform

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/process"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
)

const probeFrame = 40 * time.Millisecond

// probe is a program on which the protocolChecks can be run.
type probe struct {
	*process.Process
	// another starts the same program again.
	another func() (sim.Client, error)
	stories []*story
	// seen is what the client has shown in its transcripts.
	seen evidence
	// lastFailure is that of the last story that was fatal.
	lastFailure error
}

// story is a log as steps that use no capability.
type story struct {
	log   *replay.Log
	steps []sim.Step
	// whole is the client's answer to them, once asked. fatal says that it
	// crashed or hung instead, which is no matter of the protocol.
	whole transcript
	fatal bool
}

// startProbe starts a program, with some short logs as material.
func startProbe(argv []string, o replay.ClientOptions, logs []*replay.Log) (*probe, error) {
	started, err := process.Start(argv, process.Options(o))
	if err != nil {
		return nil, err
	}
	p := &probe{Process: started, another: func() (sim.Client, error) { return replay.StartClient(argv, o) }}
	hello := p.Hello()
	hello.Idles, hello.ChangesOnly = false, false
	for _, log := range logs {
		p.stories = append(p.stories, &story{log: log, steps: stepsOf(log, hello)})
	}
	return p, nil
}

// offers reports whether the client's hello has a capability. Every client has "".
func (p *probe) offers(capability string) bool {
	g := p.Greeting
	return map[string]bool{"": true, "changes": g.ChangesOnly, "idles": g.Idles, "saves": g.Saves}[capability]
}

// eachStory calls check with each story that the client survives. It fails if there is none.
func (p *probe) eachStory(check func(*story) error) error {
	survived := false
	for _, s := range p.stories {
		var err error
		if s.whole.states == nil && !s.fatal {
			s.whole, err = p.transcribe(s.steps, process.Manner{})
			s.fatal = drive.AsFailure(err) != nil
			if s.fatal {
				p.lastFailure = fmt.Errorf("%s: %w", s.log.Name, err)
			}
		}
		if s.fatal {
			continue
		}
		survived = true
		if err == nil {
			err = check(s)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", s.log.Name, err)
		}
	}
	if survived {
		return nil
	}
	return p.lastFailure
}

// stepsOf returns the steps of a log for a client with this hello. The last is a state step.
func stepsOf(log *replay.Log, hello sim.Hello) []sim.Step {
	records, _, _ := log.Records() // a scenario is whole
	r := &drive.Recorder{Greeting: hello}
	// With a watcher, a replay asks for the states that it would judge. A recorder cannot fail.
	_, _ = replay.StateAt(log, r, records[len(records)-1].Time, replay.Options{Watch: func(time.Duration, *sim.Step, *sim.Report) {}})
	return append(r.Steps, sim.Step{Kind: sim.StepState})
}

// transcript is what a client answered: a whole state for each state step, and all that it sent.
type transcript struct {
	states, sent []string
}

func (p *probe) transcribe(steps []sim.Step, m process.Manner) (transcript, error) {
	var t transcript
	var state mirror.Mirror
	state.Reset(p.Greeting.Reports)
	err := p.RunAs(m, steps, func(r *sim.Report) {
		p.seen.take(r)
		for _, sent := range r.Sent {
			t.sent = append(t.sent, sent.Message.String())
		}
		state.Apply(r)
		if steps[r.Step].Kind == sim.StepState {
			whole := sim.Report{State: *state.State()}
			t.states = append(t.states, string(whole.AppendJSON(nil, p.Greeting.Reports)))
		}
	})
	if err != nil {
		return transcript{}, err
	}
	return t, nil
}

// matches fails unless the steps give the transcript wanted. how says what is different about them.
func (p *probe) matches(want transcript, steps []sim.Step, m process.Manner, how string) error {
	got, err := p.transcribe(steps, m)
	if err != nil {
		return fmt.Errorf("%s, %w", how, err)
	}
	if at, a, b := firstDifference(got.states, want.states); at >= 0 {
		return fmt.Errorf("%s, state %d has %s where it otherwise has %s", how, at, a, b)
	}
	if at, a, b := firstDifference(got.sent, want.sent); at >= 0 {
		return fmt.Errorf("%s, sent message %d is %s where it otherwise is %s", how, at, a, b)
	}
	return nil
}

// firstDifference returns the index of the first lines that differ, or -1, and the place in each.
func firstDifference(a, b []string) (at int, inA, inB string) {
	const context = 40
	a, b = append(slices.Clip(a), "nothing"), append(slices.Clip(b), "nothing")
	for at = range min(len(a), len(b)) {
		if x, y := a[at], b[at]; x != y {
			same := 0
			for same < min(len(x), len(y)) && x[same] == y[same] {
				same++
			}
			from := max(0, same-context)
			return at, "`" + x[from:min(same+context, len(x))] + "`", "`" + y[from:min(same+context, len(y))] + "`"
		}
	}
	return -1, "", ""
}
