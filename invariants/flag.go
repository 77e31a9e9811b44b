package invariants

import (
	"fmt"
	"strings"

	"github.com/acreplay/acreplay/internal/trace"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/sim"
)

// flag records a broken object or inventory rule in the step being judged.
func (c *checker) flag(rule string, g sim.GUID, field, format string, args ...any) {
	switch {
	case c.hello.Reference:
		c.condemn(rule, g, field, format, args...)
	case c.aside.Get(g) == nil && c.suspects.Get(g) == nil:
		c.accuse(c.blameStep(rule, g, field, fmt.Sprintf(format, args...)), true)
	}
}

// condemn records an error in the step being judged, and sets g aside.
func (c *checker) condemn(rule string, g sim.GUID, field, format string, args ...any) {
	if _, added := c.aside.Add(g); added {
		c.add(c.blameStep(rule, g, field, fmt.Sprintf(format, args...)))
	}
}

// blameStep returns the finding that the step being judged did something to g.
func (c *checker) blameStep(rule string, g sim.GUID, field, what string) Finding {
	by := c.culprit(g)
	kind, line := "advance", "time passed"
	switch {
	case by.Message != nil:
		kind, line = by.Name(), by.String()
	case c.acted != nil && c.acted.Kind == sim.StepInput:
		kind = string(c.acted.Input.Kind)
		line = "the input " + kind
	}
	return Finding{
		Rule: rule, Level: Error, GUID: g, Fault: ClientFault, Record: by.ID,
		Cause:   cause(rule, kind, field),
		Message: what + ", after " + line,
	}
}

// culprit returns the message most to blame for a change of g, if any.
func (c *checker) culprit(g sim.GUID) trace.Arrival {
	step := &c.ledger.Step
	switch e := step.Effect(g); {
	case e != nil:
		return e.By
	case step.Last.Message == nil && c.acted != nil && c.acted.Kind == sim.StepOut:
		return trace.Arrival{Message: wire.Of(wire.Out, c.acted.Message), ID: c.acted.ID}
	}
	return step.Last
}

// add records a finding at the present time, or counts it under its cause.
func (c *checker) add(f Finding) {
	if i := indexOf(c.findings, f.Cause, f.Level); i >= 0 {
		c.findings[i].Count++
		return
	}
	f.Time, f.Count = c.Now(), 1
	c.findings = append(c.findings, f)
}

func cause(rule, kind, field string) string {
	return rule + "/" + kind + "/" + strings.ReplaceAll(field, " ", "-")
}

// first returns the lowest of the fields, stamps last: they explain the least.
func first(fields sim.Fields) sim.Fields {
	if fields&^sim.FieldStamps != 0 {
		fields &^= sim.FieldStamps
	}
	return fields & -fields
}

// change words the change of one field.
func change(field sim.Fields, before, now *sim.Object) string {
	return fmt.Sprintf("%v of %v went from %s to %s", field, now.GUID, before.Value(field), now.Value(field))
}
