package why

import (
	"fmt"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/trace"
)

// Outcome is what a client did with an inbound message when it came.
type Outcome struct {
	// Word is the core's decision. For a client that keeps no trace it is "changed" or "unchanged", said of its state.
	Word   string
	Reason string

	record uint32
}

// Outcomes holds what a client did with each inbound message of a log, in eight bytes each.
type Outcomes struct {
	// Occurrences holds those of the replay's findings. Err says why the outcomes end early, if they do.
	Occurrences []invariants.Finding
	Err         error

	// waiting holds those not yet asked for, each as its index in distinct.
	waiting  []struct{ record, index uint32 }
	distinct []Outcome
}

// Follow replays a log and judges it. player and until are as in replay.Options.
func Follow(log *replay.Log, client sim.Client, player sim.GUID, until time.Duration) *Outcomes {
	o, indexes := &Outcomes{}, map[Outcome]uint32{}
	isOnePass := replay.ReportsEveryStep(client.Hello())
	if !isOnePass {
		// An error comes again below, after the outcomes that precede it.
		if result, err := replay.Play(log, client, replay.Options{Player: player, Until: until, KeepOccurrences: true}); err == nil {
			o.Occurrences = result.Occurrences
		}
	}
	state, reader := track.New(client.Hello().Reports), NewOutcomeReader(client)
	state.Follows = func(sim.GUID) bool { return reader.AwaitsChange() }
	options := timeline.Options{Player: player, Until: until, EveryState: true}
	options.Reported = func(_ time.Duration, r *sim.Report) {
		state.Apply(r, reader.Changed)
		if outcome := reader.Take(); outcome.record != 0 {
			o.add(outcome, indexes)
		}
	}
	options.Judged = func(result *replay.Result) {
		if isOnePass {
			o.Occurrences = result.Occurrences
		}
		for _, f := range result.Findings {
			if f.Rule == rule.ClientFailed {
				o.Err = fmt.Errorf("%s: the later messages have no outcome: %s", log.Name, f.Message)
			}
		}
	}
	if err := timeline.Play(log, client, options, func(e *timeline.Event) error {
		reader.Event(e, state)
		return nil
	}); err != nil {
		o.Err = err
	}
	return o
}

func (o *Outcomes) add(outcome Outcome, indexes map[Outcome]uint32) {
	shared := Outcome{Word: outcome.Word, Reason: outcome.Reason}
	index, isKnown := indexes[shared]
	if !isKnown {
		index = uint32(len(o.distinct))
		indexes[shared], o.distinct = index, append(o.distinct, shared)
	}
	o.waiting = append(o.waiting, struct{ record, index uint32 }{outcome.record, index})
}

// Of returns a record's outcome, which is empty unless the client was given it as an
// inbound message. It must be asked of every record of Log.ScanJoined, in order.
func (o *Outcomes) Of(r *replay.Record) (outcome Outcome) {
	if r.Kind == replay.RecordIn && len(o.waiting) > 0 && o.waiting[0].record == r.ID {
		outcome, o.waiting = o.distinct[o.waiting[0].index], o.waiting[1:]
	}
	return outcome
}

// OutcomeReader works out the outcome of the step under way, if that is an arrival.
type OutcomeReader struct {
	traced  bool
	current Outcome
}

// NewOutcomeReader returns one for a client.
func NewOutcomeReader(client sim.Client) *OutcomeReader {
	_, traced := client.(trace.Source)
	return &OutcomeReader{traced: traced}
}

// Event takes each event of the step, with the state before it.
func (r *OutcomeReader) Event(e *timeline.Event, state *track.State) {
	if e.Kind != timeline.In {
		return
	}
	switch {
	case e.Decision != nil:
		r.current = Fate(e.Decision.Verdict, e.Message, state.Get(e.Object).Stamps)
	case r.traced:
		r.current = Outcome{Word: trace.Ignored.String()}
	default:
		r.current = Outcome{Word: "unchanged"}
	}
	r.current.record = e.Record
}

// AwaitsChange reports whether the outcome depends on what the step has changed.
func (r *OutcomeReader) AwaitsChange() bool { return r.current.Word == "unchanged" }

var toldFields = track.SetOf(track.Fields...)

// Changed takes each object that the step may have changed.
func (r *OutcomeReader) Changed(before, after *track.Object) {
	if r.AwaitsChange() && track.Differing(before, after, 0)&toldFields != 0 {
		r.current.Word = "changed"
	}
}

// Take ends the step. Its outcome has no Word unless it was an arrival.
func (r *OutcomeReader) Take() (outcome Outcome) {
	outcome, r.current = r.current, Outcome{}
	return outcome
}

// String returns the word, and the reason if there is one.
func (o Outcome) String() string {
	if o.Reason == "" {
		return o.Word
	}
	return o.Word + ": " + o.Reason
}
