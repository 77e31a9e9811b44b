package simtest

import (
	"time"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// Tampering changes a report. The step is the one before it.
type Tampering = func(*sim.Step, *sim.Report)

// Client is a core that reports whole states, and lets a test change each step and each report.
type Client struct {
	Core *sim.Core
	// Greeting is its hello. What that does not list is left out of the reports.
	Greeting sim.Hello
	// Rewrite, if set, gives the steps that the core takes in place of one.
	Rewrite func(sim.Step) []sim.Step
	// Tamper, if set, sees each report once the record FromRecord has been met and the time FromTime has come.
	Tamper     Tampering
	FromRecord uint32
	FromTime   time.Duration

	last   sim.Step
	record uint32
	now    time.Duration
}

// Wrap returns a client that is judged as strictly as the core itself.
func Wrap(core *sim.Core) *Client {
	c := &Client{Core: core, Greeting: core.Hello()}
	c.Greeting.Idles = false
	return c
}

// Foreign returns a core that passes for somebody else's client. It hides its clock, and these fields too.
func Foreign(core *sim.Core, hidden sim.Fields) *Client {
	c := Wrap(core)
	c.Greeting.Reference = false
	c.Greeting.Reports &^= sim.FieldClock | hidden
	return c
}

// Hello implements sim.Client.
func (c *Client) Hello() sim.Hello { return c.Greeting }

// Run implements sim.Client.
func (c *Client) Run(steps []sim.Step, report func(*sim.Report)) error {
	for i, step := range steps {
		own := []sim.Step{step}
		if step.Kind == sim.StepReset {
			c.record, c.now = 0, 0
		}
		if step.Kind != sim.StepState {
			c.last, c.record, c.now = step, max(c.record, step.ID), c.now+step.Length
			if c.Rewrite != nil {
				own = c.Rewrite(step)
			}
		}
		if err := c.Core.Run(own, func(r *sim.Report) { report(c.whole(r, i)) }); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) whole(changes *sim.Report, step int) *sim.Report {
	r := &sim.Report{State: *c.Core.State(), Step: step, Notices: changes.Notices, Sent: changes.Sent, Ticks: changes.Ticks, Played: changes.Played}
	for i := range r.Sent {
		r.Sent[i].Step = step - 1
	}
	if c.Tamper != nil && c.record >= c.FromRecord && c.now >= c.FromTime {
		c.Tamper(&c.last, r)
	}
	mirror.KeepOnly(c.Greeting.Reports, r)
	return r
}

// Resend changes a copy of each sent message of type T, or leaves it out on a false.
func Resend[T any](change func(*T) bool) Tampering {
	return func(_ *sim.Step, r *sim.Report) {
		var kept []sim.Sent
		for _, s := range r.Sent {
			if body, ok := s.Message.Body.(*T); ok {
				copied := *body
				if !change(&copied) {
					continue
				}
				s.Message = wire.New(&copied)
			}
			kept = append(kept, s)
		}
		r.Sent = kept
	}
}

// Ignore returns a Rewrite that drops each input of one kind.
func Ignore(kind sim.InputKind) func(sim.Step) []sim.Step {
	return func(step sim.Step) []sim.Step {
		if step.Kind == sim.StepInput && step.Input.Kind == kind {
			return nil
		}
		return []sim.Step{step}
	}
}
