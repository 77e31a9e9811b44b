package why

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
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

// Outcomes is a replay that keeps step with a scan of its log, so that neither is held in memory.
type Outcomes struct {
	// Close ends the replay, and Err says why the outcomes ended early, if they did.
	Close func()
	Err   error

	pull func() (Outcome, bool)
	// next has been pulled and not yet asked for, if its record is not 0.
	next Outcome
}

// Follow starts a replay, which the caller must close.
func Follow(log *replay.Log, client sim.Client, player sim.GUID) *Outcomes {
	o := &Outcomes{}
	o.pull, o.Close = iter.Pull(func(yield func(Outcome) bool) {
		state, reader := track.New(client.Hello().Reports), NewOutcomeReader(client)
		var closed error
		options := timeline.Options{Player: player, EveryState: true}
		options.Reported = func(_ time.Duration, r *sim.Report) {
			state.Apply(r, reader.Changed)
			if outcome := reader.Take(); outcome.record != 0 && closed == nil && !yield(outcome) {
				closed = errors.New("no more outcomes are wanted")
			}
		}
		options.Failed = func(reason string) {
			o.Err = fmt.Errorf("%s: the later messages have no outcome: %s", log.Name, reason)
		}
		if err := timeline.Play(log, client, options, func(e *timeline.Event) error {
			reader.Event(e, state)
			return closed
		}); err != nil {
			o.Err = err
		}
	})
	return o
}

// Of returns a record's outcome, which is empty unless the client was given it as an
// inbound message. It must be asked of every record of Log.ScanJoined, in order.
func (o *Outcomes) Of(r *replay.Record) (outcome Outcome) {
	if r.Kind != replay.RecordIn {
		return outcome
	}
	if o.next.record == 0 {
		o.next, _ = o.pull()
	}
	if o.next.record == r.ID {
		outcome, o.next = o.next, Outcome{}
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

// Changed takes each object that the step may have changed.
func (r *OutcomeReader) Changed(before, after *track.Object) {
	if r.current.Word == "unchanged" && slices.ContainsFunc(track.Fields, func(field string) bool { return track.Differs(before, after, field, 0) }) {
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
