package report

import (
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/why"
	"github.com/acreplay/acreplay/internal/record"
	"github.com/acreplay/acreplay/internal/trace"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// neighbours is how many records on either side of a finding are always shown.
const neighbours = 40

// rowBytes is about what a message takes in the page beside its text.
const rowBytes = 90

// message is one record of the log. Its keys are short, since there are many.
type message struct {
	ID   uint32  `json:"i"`
	Time float64 `json:"t"`
	// Queue is "world", "ui", "event", "out" or "input".
	Queue  string   `json:"q"`
	Object sim.GUID `json:"g,omitempty"`
	Text   string   `json:"x"`
	// Rank is an inbound message's place in the order of sending, from 1.
	Rank int `json:"e,omitempty"`
	// Fate is what the client did with it, unless it simply applied it.
	Fate string `json:"f,omitempty"`
}

// size is about what the message takes in the page, where an escape has up to six bytes.
func (m message) size() int {
	size := rowBytes + len(m.Text)
	for _, b := range []byte(m.Text) {
		switch b {
		case '<', '>', '&':
			size += 5
		case '"', '\\':
			size++
		}
	}
	return size
}

// messageList holds the records that fit the page, in their order of arrival.
type messageList struct {
	kept []message
	at   map[uint32]int
	// routine and others count what was left out.
	routine, others int
}

// plan picks the records: all if they fit; else those around findings, then
// those that are not routine, from the start on.
func (l *messageList) plan(log *replay.Log, player sim.GUID, findings []invariants.Finding, budget int) error {
	var arrivals []replay.Record
	total := 0
	if err := log.ScanJoined(player, func(r *replay.Record) error {
		if r.Kind == replay.RecordIn {
			arrivals = append(arrivals, replay.Record{ID: r.ID, Time: r.Time, Delay: r.Delay, Emission: r.Emission, Repeat: r.Repeat})
		}
		if total <= budget {
			total += spell(r).size()
		}
		return nil
	}); err != nil {
		return err
	}
	ranks, fits := map[uint32]int{}, total <= budget
	for i, r := range record.AsSent(log.Header, arrivals) {
		ranks[r.ID] = i + 1
	}
	l.kept, l.at = []message{}, map[uint32]int{}
	return log.ScanJoined(player, func(r *replay.Record) error {
		near := slices.ContainsFunc(findings, func(f invariants.Finding) bool {
			return f.Record != 0 && max(f.Record, r.ID)-min(f.Record, r.ID) <= neighbours
		})
		switch {
		case r.Message == nil && r.Input == nil:
		case !fits && !near && isRoutine(r):
			l.routine++
		case budget <= 0 && !near:
			l.others++
		default:
			m := spell(r)
			m.Rank, l.at[r.ID] = ranks[r.ID], len(l.kept)
			l.kept, budget = append(l.kept, m), budget-m.size()
		}
		return nil
	})
}

func spell(r *replay.Record) message {
	row := message{ID: r.ID, Time: seconds(r.Time)}
	switch {
	case r.Input != nil:
		row.Queue, row.Object, row.Text = "input", r.Input.Item, r.Input.String()
	case r.Message != nil:
		m := wire.Of(wire.In, r.Message)
		queues := map[wire.Class]string{wire.ClassUI: "ui", wire.ClassWorld: "world", wire.ClassEvent: "event", wire.ClassOut: "out"}
		row.Queue, row.Object, row.Text = queues[m.Class], m.Subject, shorten(m.String(), textMax)
	}
	if r.Assumed {
		row.Text += " (assumed)"
	}
	return row
}

func isRoutine(r *replay.Record) bool {
	return r.Message == nil && r.Input.Kind.Moves() || r.Message != nil && wire.Of(wire.In, r.Message).IsRoutine()
}

// note adds what the client made of a message.
func (l *messageList) note(e *timeline.Event, m *wire.Message, stamps [wire.Channels]sim.Stamp) {
	at, kept := l.at[e.Record]
	if !kept || e.Decision == nil {
		return
	}
	switch row, outcome := &l.kept[at], e.Decision.Outcome; {
	case e.Kind == timeline.Released:
		row.Fate = shorten(fmt.Sprintf("%s; at %.2f s %s", row.Fate, e.Time.Seconds(), why.Fate(e.Decision.Verdict, m, stamps)), textMax)
	case outcome != trace.Applied && outcome != trace.Ignored:
		row.Fate = why.Fate(e.Decision.Verdict, m, stamps)
	}
}

func (l *messageList) leftOut() string {
	switch {
	case l.others > 0:
		last := l.kept[max(0, len(l.kept)-1):]
		return fmt.Sprintf("%d routine messages (positions, motions, sounds) are left out, and so are %d others beyond the first %d, except around findings; the last shown is at %v s. 'acreplay shrink --from --to' cuts out a stretch to report on.",
			l.routine, l.others, len(l.kept), last[0].Time)
	case l.routine > 0:
		return fmt.Sprintf("%d routine messages (positions, motions, sounds) are left out, except around findings.", l.routine)
	}
	return ""
}
