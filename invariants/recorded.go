package invariants

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants/internal/recorded"
	"github.com/acreplay/acreplay/sim"
)

// recordedChecks is what follows the client whose messages a log holds.
type recordedChecks struct {
	judge recorded.Judge
	drift driftMeter
}

func (r *recordedChecks) reset() {
	r.judge.Reset()
	r.drift.reset()
}

// Record checks what a recorded client sent (OUT-1 to OUT-20), and what its
// server did (SND-1 to SND-4). It takes every message of a log, in the log's
// order and before the step that carries it; at and id are its record's. The
// log may lack messages, but must not have been reordered. The client under
// test plays no part.
func (c *checker) Record(at time.Duration, id uint32, m sim.Message, outbound bool) {
	dir := wire.In
	if outbound {
		dir = wire.Out
	}
	e := recorded.Entry{Message: wire.Of(dir, m), At: at, ID: id}
	if d := e.Description(); d != nil {
		e.Assumed = slices.Contains(c.options.Assumed, d.Object)
	}
	c.checkSender(e)
	c.logins.take(e.Message, at, id)
	for _, breach := range c.recorded.judge.Take(e) {
		c.addBreach(&breach)
	}
	if c.recorded.judge.Gap && c.options.Recorded {
		c.recorded.drift.noteGap(id)
	}
}

// addBreach is add for a finding that has a time of its own.
func (c *checker) addBreach(b *recorded.Breach) {
	rule := &outRules[b.Rule-1]
	f := Finding{
		Rule: rule.name, Level: rule.level, Time: b.By.At, GUID: c.recorded.judge.Player(), Message: b.Text,
		Cause: cause(rule.name, b.By.Name(), rule.field), Count: 1, Fault: RecordedFault, Record: b.By.ID,
	}
	if i := indexOf(c.findings, f.Cause, f.Level); i >= 0 {
		c.findings[i].Count++
	} else {
		c.findings = append(c.findings, f)
	}
}
