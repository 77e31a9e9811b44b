package invariants

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// doubts keeps what it takes to tell which breaches a recording's gaps could explain, and counts those (GAP-4).
type doubts struct {
	undecided    rule.Counts
	sessionBegan time.Duration
	// namedAt holds when the session first named each guid. It is kept only for a log with gaps.
	namedAt map[sim.GUID]time.Duration
	named   []sim.GUID
}

func (d *doubts) beginSession(now time.Duration) { d.sessionBegan, d.namedAt = now, nil }

func (d *doubts) note(steps []sim.Step, now time.Duration) {
	for i := range steps {
		if steps[i].Kind != sim.StepIn {
			continue
		}
		if d.namedAt == nil {
			d.namedAt = map[sim.GUID]time.Duration{}
		}
		d.named = steps[i].Message.AppendNamed(d.named[:0])
		for _, g := range d.named {
			if _, seen := d.namedAt[g]; !seen {
				d.namedAt[g] = now
			}
		}
	}
}

func (d *doubts) firstNamed(g sim.GUID) time.Duration { return max(d.namedAt[g], d.sessionBegan) }

// addUnlessDark records breaches of the server or the recorded client, apart from those that a gap could explain.
func (j *Judge) addUnlessDark(breaches ...breach.Breach) {
	for _, b := range breaches {
		if b.IsHiddenBy(j.view.Dark) {
			j.doubts.undecided.Add(b.Rule, 1)
		} else {
			j.found.Add(b)
		}
	}
}

// Undecided counts, by rule, the breaches since Reset that the recording leaves open.
func (j *Judge) Undecided() map[string]int { return j.doubts.undecided }

// recentMessages holds the messages of a recording's last seconds, and some more.
type recentMessages []recentMessage

type recentMessage struct {
	at time.Duration
	*wire.Message
}

func (r *recentMessages) note(steps []sim.Step, now time.Duration) {
	for i := range steps {
		if steps[i].Message == nil {
			continue
		}
		if half := len(*r) / 2; half > 16 && now-(*r)[half].at > gap.Operation {
			*r = slices.Delete(*r, 0, half)
		}
		*r = append(*r, recentMessage{now, steps[i].Message})
	}
}

// names reports whether a message has named g since a time.
func (r recentMessages) names(g sim.GUID, since time.Duration) bool {
	var named []sim.GUID
	for _, m := range slices.Backward(r) {
		if m.at < since {
			break
		}
		if named = m.AppendNamed(named[:0]); slices.Contains(named, g) {
			return true
		}
	}
	return false
}
