package why

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/track"
	"github.com/acreplay/acreplay/internal/trace"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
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
	pull func() (Outcome, bool)
	stop func()
	// next has been pulled and not yet asked for, if its record is not 0.
	next Outcome
	err  error
}

var errClosed = errors.New("no more outcomes are wanted")

// Follow starts a replay, which the caller must close.
func Follow(log *replay.Log, client sim.Client, player sim.GUID) *Outcomes {
	o := &Outcomes{}
	o.pull, o.stop = iter.Pull(func(yield func(Outcome) bool) {
		_, traced := client.(trace.Source)
		f := follower{state: track.New(client.Hello().Reports), yield: yield, traced: traced}
		options := timeline.Options{Player: player, EveryState: true, Reported: f.report, Failed: func(reason string) {
			o.err = fmt.Errorf("%s: the later messages have no outcome: %s", log.Name, reason)
		}}
		if err := timeline.Play(log, client, options, f.event); err != nil {
			o.err = err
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

// Err says why the outcomes ended early, if they did.
func (o *Outcomes) Err() error { return o.err }

// Close ends the replay.
func (o *Outcomes) Close() { o.stop() }

type follower struct {
	state          *track.State
	yield          func(Outcome) bool
	traced, closed bool
	// current is the outcome of the step under way, if that is an arrival.
	current Outcome
}

func (f *follower) event(e *timeline.Event) error {
	if f.closed {
		return errClosed
	}
	if e.Kind != timeline.In {
		return nil
	}
	f.current = Outcome{record: e.Record}
	switch {
	case e.Decision != nil:
		f.current.Word = e.Decision.Outcome.String()
		f.current.Reason = reason(e.Decision.Verdict, wire.Of(wire.In, e.Message), f.state.Get(e.Object).Stamps)
	case f.traced:
		f.current.Word = trace.Ignored.String()
	default:
		f.current.Word = "unchanged"
	}
	return nil
}

func (f *follower) report(_ time.Duration, r *sim.Report) {
	f.state.Apply(r, func(before, after *track.Object) {
		if f.current.Word == "unchanged" && slices.ContainsFunc(track.Fields, func(field string) bool { return track.Differs(before, after, field, 0) }) {
			f.current.Word = "changed"
		}
	})
	if f.current.record != 0 && !f.closed {
		f.closed = !f.yield(f.current)
	}
	f.current = Outcome{}
}
