// Package timeline merges a replay's steps, the client's reports, the core's
// trace and the findings into one stream of events in time order.
//
//	result, err := replay.Play(log, client, replay.Options{})
//	if err != nil { ... }
//	err = timeline.Play(log, client, timeline.Options{Findings: result.Findings}, func(e *timeline.Event) error {
//		fmt.Println(e.Time, e.Kind, e.Object)
//		return nil
//	})
//
// The findings come from an earlier replay, because their level and blame are
// settled only at a log's end. So no event has to be kept.
package timeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/trace"
)

// Options tunes a timeline.
type Options struct {
	// Player and Until are as in replay.Options.
	Player sim.GUID
	Until  time.Duration
	// EveryState asks for a report after each message even from a client that is slow to give them.
	EveryState bool
	// Findings are given their places among the other events.
	Findings []invariants.Finding
	// Reported, if set, is called with each report, after the events of its step.
	Reported func(now time.Duration, r *sim.Report)
	// Judged, if set, has the replay judged too, and is called with the result and its occurrences.
	Judged func(*replay.Result)
}

// Play replays a log and calls yield with each event, which is valid during the
// call. An error from yield ends the events and is returned. A client that
// keeps no trace gives no decisions, releases or expiries.
func Play(log *replay.Log, client sim.Client, o Options, yield func(*Event) error) error {
	m := &merger{yield: yield, reported: o.Reported, findings: slices.Clone(o.Findings), written: map[trace.Write]bool{}}
	slices.SortStableFunc(m.findings, func(a, b invariants.Finding) int { return cmp.Compare(a.Time, b.Time) })
	if source, ok := client.(trace.Source); ok {
		source.Trace(&m.trace)
		defer source.Trace(nil)
	}
	options := replay.Options{
		Player: o.Player, Until: o.Until, EveryState: o.EveryState && !replay.ReportsEveryStep(client.Hello()), KeepOccurrences: true, Watch: m.watch,
	}
	if o.Judged != nil {
		result, err := replay.Play(log, client, options)
		if err != nil {
			return err
		}
		o.Judged(result)
	} else if err := replay.Watch(log, client, options); err != nil {
		return err
	}
	m.place(func(*invariants.Finding) bool { return true })
	return m.err
}

type merger struct {
	yield    func(*Event) error
	reported func(time.Duration, *sim.Report)
	err      error
	trace    trace.Trace
	// findings holds those not yet placed, by time.
	findings []invariants.Finding
	// last is the time of the last event, and reached the highest record met.
	last    time.Duration
	reached uint32
	// settled holds the records that took effect in the present step.
	settled []uint32
	written map[trace.Write]bool
	// own is the event of the present step itself.
	own Event
}

// watch turns one step and its report into events.
func (m *merger) watch(now time.Duration, step *sim.Step, r *sim.Report) {
	defer m.trace.Reset()
	if m.err != nil {
		return
	}
	// A finding about a recorded message bears the record's own time, which lies before the end of its frame.
	m.reached, m.settled = max(m.reached, step.ID), m.settled[:0]
	m.place(func(f *invariants.Finding) bool {
		return f.Time < now && (f.Record == 0 || f.Record <= m.reached && f.Record != step.ID)
	})

	m.step(now, step)
	for _, sent := range r.Sent {
		m.emit(&Event{Kind: Sent, Time: now, Object: sent.Message.Subject, Message: sent.Message})
	}
	for i := range r.Played {
		m.emit(&Event{Kind: Played, Time: now, Object: r.Played[i].Object, Played: &r.Played[i]})
	}
	if m.reported != nil {
		m.reported(now, r)
	}
	m.place(func(f *invariants.Finding) bool { return f.Time <= now && slices.Contains(m.settled, f.Record) })
}

// step gives the step's own event, and then the decisions that it led to.
func (m *merger) step(now time.Duration, step *sim.Step) {
	entries := m.trace.Entries
	e := &m.own
	*e = Event{Time: now, Record: step.ID, Message: step.Message}
	switch step.Kind {
	case sim.StepInput:
		e.Kind, e.Object, e.Input = Input, cmp.Or(step.Input.Item, step.Input.Target), step.Input
	case sim.StepOut:
		e.Kind, e.Object = Out, step.Message.Subject
	case sim.StepIn:
		e.Kind, e.Object = In, step.Message.Subject
		if len(entries) > 0 && entries[0].ID == step.ID {
			e.Decision, entries = m.decision(&entries[0]), entries[1:]
		}
	case sim.StepAdvance:
		if step.Length == 0 {
			// No timer runs out in no time: these are from the silence that a replay inserts before a log-off.
			entries = nil
		}
	default:
	}
	if e.Kind != "" {
		m.emit(e)
	}
	for i := range entries {
		entry := &entries[i]
		later := Event{Kind: Expired, Time: now, Object: entry.Object, Decision: m.decision(entry)}
		if entry.Message != nil {
			later.Kind, later.Record, later.Message = Released, entry.ID, entry.Message
		}
		m.emit(&later)
	}
}

func (m *merger) decision(entry *trace.Entry) *Decision {
	d := &Decision{Verdict: entry.Verdict}
	for _, w := range entry.Writes {
		if !m.written[w] {
			m.written[w], d.Writes = true, append(d.Writes, w)
		}
	}
	clear(m.written)
	return d
}

// place gives the findings that are due.
func (m *merger) place(due func(*invariants.Finding) bool) {
	for i := 0; i < len(m.findings); i++ {
		if due(&m.findings[i]) {
			f := m.findings[i]
			m.findings = slices.Delete(m.findings, i, i+1)
			i--
			m.emit(&Event{Kind: Found, Time: max(f.Time, m.last), Record: f.Record, Object: f.GUID, Finding: &f})
		}
	}
}

func (m *merger) emit(e *Event) {
	if e.Record != 0 && e.Kind != Found && !e.Decision.waits() {
		m.settled = append(m.settled, e.Record)
	}
	if m.last = e.Time; m.err == nil {
		m.err = m.yield(e)
	}
}
