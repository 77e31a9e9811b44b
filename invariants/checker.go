// Package invariants holds the rules by which a client is judged from outside,
// by its steps and its reports alone, and the findings that tell of broken ones.
// Package replay applies the rules to a log:
//
//	result, err := replay.Play(log, client, replay.Options{})
//	if err != nil { ... }
//	for _, finding := range result.Findings {
//		if finding.Level == invariants.Error && finding.Fault == invariants.ClientFault {
//			fmt.Println(finding)
//		}
//	}
package invariants

import (
	"fmt"
	"time"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/internal/inside"
	"github.com/acreplay/acreplay/internal/mirror"
	"github.com/acreplay/acreplay/internal/trace"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants/internal/ledger"
	"github.com/acreplay/acreplay/sim"
)

// checker drives one client and checks each of its reports.
type checker struct {
	client  sim.Client
	hello   sim.Hello
	options inside.CheckOptions
	watch   func(now time.Duration, step *sim.Step, report *sim.Report)
	onState func(*sim.Report)

	// steps is the batch under way, of which done were given to the ledger.
	steps []sim.Step
	done  int
	// idled is how many frames of an idle step at done have begun.
	idled int64
	// scratch holds the steps that the checker makes itself.
	scratch []sim.Step

	mirror   mirror.Mirror
	ledger   ledger.Ledger
	movement movementChecks
	recorded recordedChecks
	logins   logins
	sender   senderChecks
	// acted is the last input or out step since the last report, or nil.
	acted *sim.Step
	// skew is the silence inserted so far, which the log's times do not count.
	skew      time.Duration
	silent    bool
	deadlines []deadline
	recent    []recentMessage
	// aside holds the guids that have a finding, and are judged no further.
	aside    idmap.Map[sim.GUID, struct{}]
	findings []Finding
	// twin and suspects serve for a client that is not the core.
	twin     *twin
	suspects idmap.Map[sim.GUID, suspect]
}

// NewChecker serves this module's own player. Other modules cannot open its result.
func NewChecker(client sim.Client) inside.Sealed[*checker] {
	c := &checker{client: client, hello: client.Hello()}
	if c.onState = c.judge; !c.hello.Reference {
		c.twin = newTwin()
	}
	c.Reset(inside.CheckOptions{}, nil)
	return inside.Seal(c)
}

// Reset forgets all state and findings. The next step should be a reset.
// watch, unless nil, is called after every report has been judged.
func (c *checker) Reset(options inside.CheckOptions, watch func(time.Duration, *sim.Step, *sim.Report)) {
	c.options, c.watch, c.skew, c.acted, c.findings = options, watch, 0, nil, nil
	c.suspects.Clear()
	if c.ledger.Lenient, c.ledger.Unsequenced = c.twin != nil, c.hello.Unsequenced; c.twin != nil {
		c.twin.mirror.Reset(c.twin.core.Hello().Reports)
	}
	c.ledger.Reset()
	c.mirror.Reset(c.hello.Reports)
	c.recorded.reset()
	c.logins = logins{}
	c.sender = senderChecks{}
	c.forgetSession()
}

func (c *checker) forgetSession() {
	c.deadlines, c.recent = c.deadlines[:0], c.recent[:0]
	c.aside.Clear()
	c.movement.reset()
	if c.twin != nil {
		c.findings = Merge(c.findings, c.suspicions()...)
		c.suspects.Clear()
		c.twin.forgetSession()
	}
}

// Run gives the client a batch of steps and checks its reports. The error is the client's own.
func (c *checker) Run(steps []sim.Step) error {
	c.steps, c.done, c.idled = steps, 0, 0
	if c.twin != nil {
		c.twin.done = 0
	}
	if err := c.client.Run(steps, c.onState); err != nil {
		return err
	}
	if c.catchUp(len(steps)); c.twin != nil {
		c.twin.catchUp(steps, len(steps))
	}
	return nil
}

// Unanswered returns, after the client has failed, the first message or input
// since its last report. It is valid until the steps are used again.
func (c *checker) Unanswered() (step sim.Step, found bool) {
	for _, step = range c.steps[min(c.done+1, len(c.steps)):] {
		if step.Kind == sim.StepState || step.Message != nil || step.Input != nil {
			break
		}
	}
	return step, step.Message != nil || step.Input != nil
}

// Findings returns what was found since Reset, the worst first.
func (c *checker) Findings() []Finding { return Merge(Merge(nil, c.findings...), c.suspicions()...) }

// State returns a copy of the client's last state.
func (c *checker) State() *sim.State { return c.mirror.State() }

// Hash returns a hash of the client's last state.
func (c *checker) Hash() uint64 { return c.mirror.Hash() }

// Now returns the log's time at the last report.
func (c *checker) Now() time.Duration { return c.ledger.Now - c.skew }

// judge checks one report against the steps that led to it.
func (c *checker) judge(r *sim.Report) {
	if r.Step < c.done || r.Step >= len(c.steps) {
		panic(fmt.Sprintf("report for step %d, but steps %d to %d are left", r.Step, c.done, len(c.steps)-1))
	}
	c.catchUp(r.Step)
	step := &c.steps[r.Step]
	if step.Kind == sim.StepIdle {
		c.idleTo(step, r.Frame+1)
	} else if r.Step > 0 {
		step = &c.steps[r.Step-1]
	}
	c.mirror.Apply(r)
	c.ledger.Resolve(c.view)
	compared := c.twin != nil && c.steps[r.Step].Kind == sim.StepState
	if compared {
		c.twin.catchUp(c.steps, r.Step+1)
	}
	if c.ledger.Step.Ended {
		c.forgetSession()
	} else {
		c.checkMovement(step, r)
		c.measureDrift()
		if !c.ledger.Step.Loose && !c.uneventful(r) {
			c.checkObjects()
			c.checkMoves(r)
			c.checkRequest(r)
		}
		if compared && !c.options.Hostile {
			c.compareWithTwin()
		}
	}
	for _, o := range c.mirror.Changed {
		if !o.Known {
			c.ledger.Forget(o.Now.GUID)
		}
	}
	c.ledger.Settle(c.view)
	c.acted = nil
	if c.watch != nil && !c.silent {
		c.watch(c.Now(), step, r)
	}
}

// uneventful reports whether nothing came, nothing changed and no deadline
// passed, as in most frames, so that no object or inventory rule can be broken.
func (c *checker) uneventful(r *sim.Report) bool {
	m := &c.mirror
	return c.ledger.Step.Last.Message == nil && c.acted == nil && len(m.Changed)+len(r.Notices) == 0 && m.Request == m.RequestBefore &&
		(len(c.deadlines) == 0 || c.deadlines[0].at >= c.ledger.Now)
}

// catchUp gives the ledger the batch's steps before end.
func (c *checker) catchUp(end int) {
	for ; c.done < end; c.done++ {
		switch step := &c.steps[c.done]; step.Kind {
		case sim.StepReset:
			c.ledger.Reset()
			c.ledger.Step.Ended, c.skew = true, 0
		case sim.StepIn:
			m := wire.Of(wire.In, step.Message)
			c.ledger.Deliver(trace.Arrival{Message: m, ID: step.ID})
			c.remember(m)
		case sim.StepInput, sim.StepOut:
			c.acted, c.ledger.Step.Active = step, true
		case sim.StepAdvance:
			c.advance(step.Length)
		case sim.StepEndFrame:
			c.ledger.Step.Active = true
		case sim.StepIdle:
			c.idleTo(step, step.Frames)
			c.idled = 0
		case sim.StepState:
		}
	}
}

func (c *checker) idleTo(step *sim.Step, frames int64) {
	if frames > c.idled {
		c.advance(time.Duration(frames-c.idled) * step.Length)
		c.idled = frames
	}
	c.ledger.Step.Active = true
}

func (c *checker) advance(length time.Duration) {
	c.ledger.Advance(length)
	if c.silent {
		c.skew += length
	}
}

func (c *checker) view(g sim.GUID) (*sim.Object, sim.Fields) {
	o := c.mirror.Get(g)
	if o == nil {
		return nil, 0
	}
	return o, c.mirror.Reports &^ o.Missing
}
