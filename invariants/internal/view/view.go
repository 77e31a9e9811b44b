// Package view is what the rules see: a client's state before and after its last
// report, the steps that led to that report, and what those steps allow.
package view

import (
	"time"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Strictness says how closely a client is held to the rules.
type Strictness uint8

const (
	// Lenient gives slack where clients may differ, and judges a fault by whether it lasts.
	Lenient Strictness = iota
	// Exact is Lenient with no slack in movement.
	Exact
	// Reference makes an error of every broken rule.
	Reference
)

// strictnessOf is the one place that decides. It goes by what a hello says by name, never by what it reports.
func strictnessOf(hello sim.Hello) Strictness {
	switch {
	case hello.Reference:
		return Reference
	case hello.Exact:
		return Exact
	}
	return Lenient
}

// View follows one client. The rules only read it.
type View struct {
	Hello      sim.Hello
	Strictness Strictness
	Options
	// FirstNamed returns when the session first spoke of an object, if the log has gaps.
	FirstNamed func(sim.GUID) time.Duration

	Mirror *mirror.Mirror
	// Permits says what the steps allow the client to change.
	Permits *permit.Permits

	// Report is the one being judged. Steps holds the steps that it answers,
	// from index First of the client's batch, and Last is the last of them.
	Report *sim.Report
	Steps  []sim.Step
	First  int
	Last   *sim.Step
	// WithinIdle says that the report is one of an idle step's own.
	WithinIdle bool
	// Acted is the last input or out step among Steps, or nil.
	Acted *sim.Step
	// Silent says that the time which passes is no part of the log, and Silence is how much of that there has been.
	Silent  bool
	Silence time.Duration

	// unreported holds the steps that were taken with no report after them.
	unreported []sim.Step
	acted      sim.Step
	// idled is how many frames of the idle step under way have begun.
	idled int64
}

// New returns the view of a client with this hello.
func New(hello sim.Hello) *View {
	v := &View{Hello: hello, Strictness: strictnessOf(hello), Mirror: &mirror.Mirror{}, Permits: &permit.Permits{}}
	v.Permits.Lenient, v.Permits.Unsequenced = v.Strictness != Reference, hello.Unsequenced
	return v
}

// Reset prepares for another log.
func (v *View) Reset(options Options) {
	*v = View{Hello: v.Hello, Strictness: v.Strictness, Options: options, FirstNamed: v.FirstNamed, Mirror: v.Mirror, Permits: v.Permits, unreported: v.unreported[:0]}
	v.Permits.Reset()
	v.Mirror.Reset(v.Hello.Reports)
}

// Take takes steps, and the report that the last of them asked for, if any. An
// idle step that reports is still under way, and comes again with the next call.
func (v *View) Take(steps []sim.Step, r *sim.Report) {
	if r == nil {
		v.unreported = append(v.unreported, steps...)
		v.deliver(steps)
		return
	}
	asking := &steps[len(steps)-1]
	v.deliver(steps[:len(steps)-1])
	if len(v.unreported) > 0 {
		v.unreported = append(v.unreported, steps...)
		steps = v.unreported
	}
	v.Report, v.First, v.WithinIdle = r, r.Step+1-len(steps), asking.Kind == sim.StepIdle
	if v.WithinIdle {
		v.idleTo(asking, r.Frame+1)
	} else {
		steps = steps[:len(steps)-1]
	}
	v.Steps, v.Last = steps, asking
	if len(steps) > 0 {
		v.Last = &steps[len(steps)-1]
	}
	v.Mirror.Apply(r)
	v.Permits.Resolve(v.shown)
}

// Settle ends the judging of a report.
func (v *View) Settle() {
	for _, o := range v.Mirror.Changed {
		if !o.Known {
			v.Permits.Lose(o.Now.GUID)
		}
	}
	v.Permits.Settle(v.shown)
	v.Acted, v.unreported = nil, v.unreported[:0]
}

// deliver works out the permits of steps that the client has finished.
func (v *View) deliver(steps []sim.Step) {
	permits := v.Permits
	for i := range steps {
		switch step := &steps[i]; step.Kind {
		case sim.StepReset:
			permits.Reset()
			permits.Step.Ended, v.Silence = true, 0
		case sim.StepIn:
			permits.Deliver(trace.Arrival{Message: step.Message, ID: step.ID})
		case sim.StepInput, sim.StepOut:
			v.acted = *step
			v.Acted = &v.acted
			permits.Act(step)
		case sim.StepAdvance:
			v.advance(step.Length)
		case sim.StepEndFrame:
			permits.Step.Active = true
		case sim.StepIdle:
			v.idleTo(step, step.Frames)
			v.idled = 0
		case sim.StepState:
		}
	}
}

func (v *View) idleTo(step *sim.Step, frames int64) {
	if frames > v.idled {
		v.advance(time.Duration(frames-v.idled) * step.Length)
		v.idled = frames
	}
	v.Permits.Step.Active = true
}

func (v *View) advance(length time.Duration) {
	v.Permits.Advance(length)
	if v.Silent {
		v.Silence += length
	}
}

// shown returns the client's object g, or nil, and the fields that it has values for.
func (v *View) shown(g sim.GUID) (*sim.Object, sim.Fields) {
	o := v.Mirror.Get(g)
	if o == nil {
		return nil, 0
	}
	return o, v.Mirror.Reports &^ o.Missing
}

// Now returns the log's time at the last report.
func (v *View) Now() time.Duration { return v.Permits.Now - v.Silence }

// Sent returns the message of Acted, if that is an out step, and else nil.
func (v *View) Sent() *wire.Message {
	if v.Acted == nil || v.Acted.Kind != sim.StepOut {
		return nil
	}
	return v.Acted.Message
}

// Facts returns what g's description says, or nil if there is none to trust.
func (v *View) Facts(g sim.GUID) *permit.Facts {
	if own := v.Permits.Object(g); own != nil && !v.Assumed[g] {
		return &own.Facts
	}
	return nil
}

// Attribute completes a breach of the report being judged with the step that is most to blame for it.
func (v *View) Attribute(b *breach.Breach) {
	by := v.Permits.Step.Last
	if e := v.Permits.Step.Effect(b.GUID); e != nil {
		by = e.By
	} else if by.Message == nil && v.Sent() != nil {
		by = trace.Arrival{Message: v.Sent(), ID: v.Acted.ID}
	}
	kind, line := "advance", "time passed"
	switch {
	case by.Message != nil:
		kind, line = by.Name(), by.String()
	case v.Acted != nil && v.Acted.Kind == sim.StepInput:
		kind = string(v.Acted.Input.Kind)
		line = "the input " + kind
	}
	b.Kind, b.Record, b.Time = kind, by.ID, v.Now()
	b.Text += ", after " + line
}
