package invariants

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// longestFrame is the longest in which a client can keep to its times. The checks of a recording know nothing of frames.
const longestFrame = 250 * time.Millisecond

// checkSent puts what the client under test has sent through the checks of a recorded client (VRD-2).
// The core's own messages are held to the stricter rules of movement instead.
func (j *Judge) checkSent() []breach.Breach {
	v := j.view
	if v.Strictness == view.Reference || v.Hostile || !v.Hello.Reports.Has(sim.FieldSent) {
		return nil
	}
	if v.Silent {
		j.sent.Interrupt() // its frames are no part of the log
		return nil
	}
	var breaches []breach.Breach
	sent, now := v.Report.Sent, v.Permits.Now
	for i := range v.Steps {
		if v.Steps[i].Kind == sim.StepAdvance {
			now -= v.Steps[i].Length
		}
	}
	for i := range v.Steps {
		step := &v.Steps[i]
		switch step.Kind {
		case sim.StepIn:
			breaches = append(breaches, j.sent.Take(wire.Entry{Message: step.Message, At: now, ID: step.ID})...)
		case sim.StepOut:
			j.sent.Interrupt() // the recording speaks for it
		case sim.StepAdvance, sim.StepIdle:
			if step.Kind == sim.StepAdvance {
				now += step.Length
			}
			if step.Length > longestFrame {
				j.sent.Interrupt()
			}
		default:
		}
		for ; len(sent) > 0 && sent[0].Step <= v.First+i; sent = sent[1:] {
			breaches = append(breaches, j.takeSent(sent[0], now)...)
		}
		if step.Kind == sim.StepAdvance && step.Length > longestFrame {
			j.sent.Interrupt() // what it sent in so long a frame may date from its start
		}
	}
	for _, rest := range sent {
		breaches = append(breaches, j.takeSent(rest, now)...)
	}
	for i := range breaches {
		breaches[i].Fault, breaches[i].Time = rule.ClientFault, v.Now()
		if breaches[i].Rule == rule.SentInTheAir {
			breaches[i].Level = rule.Error // the core never sends that flag (VRD-12)
		}
	}
	// Only the inputs tell when an attack began, and SIM-12 has those.
	return slices.DeleteFunc(breaches, func(b breach.Breach) bool { return b.Rule == rule.SentAttackUnstopped })
}

func (j *Judge) takeSent(sent sim.Sent, at time.Duration) []breach.Breach {
	// A client may use its message's memory again, and the checks keep it.
	kept, _ := wire.Decode(wire.Out, slices.Clone(sent.Message.Bytes()))
	return j.sent.Take(wire.Entry{Message: kept, At: at})
}

// checkUnparsed flags each message that the client says it could not read, unless no server would have sent it (VRD-8).
func (j *Judge) checkUnparsed() {
	for _, message := range j.view.Report.Unparsed {
		m := message
		if j.twin != nil {
			j.twin.Unparsed(m)
		}
		if j.view.Hostile {
			continue
		}
		b := *breach.New(unparsedCause(m.Name()), j.Now(), m.Subject, "the client cannot parse the %d bytes of %v", m.Len(), m)
		b.Guess = root.Guess{Root: root.Unparsed(m.Name())}
		if at := slices.IndexFunc(j.view.Steps, func(s sim.Step) bool { return s.Message == message }); at >= 0 {
			b.Record = j.view.Steps[at].ID
		}
		if !m.IsRealistic() {
			b.Level, b.Fault, b.Guess = rule.Info, rule.NoFault, root.Guess{}
			b.Text += ", but no server sends it in that form"
		}
		j.found.Add(b)
	}
}

func unparsedCause(kind string) rule.Cause {
	return rule.Cause{Rule: rule.Unparsed, Kind: kind, Field: "message"}
}
