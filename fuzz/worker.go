package fuzz

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/acreplay/acreplay/fuzz/internal/baseline"
	"github.com/acreplay/acreplay/fuzz/internal/order"
	"github.com/acreplay/acreplay/fuzz/internal/play"
	"github.com/acreplay/acreplay/fuzz/internal/situation"
	"github.com/acreplay/acreplay/internal/jobs"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/trace"
)

// worker is one job: a client, and the buffers that its runs share.
type worker struct {
	client sim.Client
	isCore bool
	// gate is nil if there is no baseline. Otherwise it has narrowed the client.
	gate   *Gate
	player *replay.Player
	// core plays the correct core while shrinking; it is made when first needed.
	core     *replay.Player
	source   rand.PCG
	rng      *rand.Rand
	network  order.Network
	forger   order.Forger
	sessions *play.Generator
	trace    trace.Trace

	baseline, records []replay.Record
}

// outcome is what one run gave.
type outcome struct {
	run      int64
	ran      bool
	messages int
	findings []invariants.Finding
	reached  situation.Set
	err      error
	panic    *jobs.Panic
	// undecided counts what a gap in the recording could explain, and stretch is the part of it that was reordered.
	undecided int
	stretch   stretch
	// comparison is that with the baseline, if there is one.
	comparison *baseline.Comparison
}

func newWorker(client sim.Client, gate *Gate) *worker {
	client = gate.Narrow(client)
	w := &worker{client: client, gate: gate, isCore: client.Hello().Reference, player: replay.NewPlayer(client)}
	w.rng, w.sessions = rand.New(&w.source), play.New(client.Hello())
	w.network.Suit(client.Hello())
	return w
}

// guard calls do. After a panic it starts the worker afresh, since its buffers may be in any state.
func (w *worker) guard(do func()) *jobs.Panic {
	caught := jobs.Guard(do)
	if caught != nil {
		*w = *newWorker(w.client, w.gate)
		w.rng = rand.New(&w.source)
	}
	return caught
}

// endTurn leaves the client's program to the workers that share it.
func (w *worker) endTurn() {
	if shared, ok := w.client.(drive.Shared); ok {
		shared.EndTurn()
	}
}

// generate returns the log of one run, which depends on the seed and the run's number
// alone, and is valid until the next call. Each recording is first played as it is.
func (w *worker) generate(s *search, run int64) (*replay.Log, stretch) {
	if s.isAsRecorded(run) {
		return s.recordings[run].whole, stretch{}
	}
	w.source.Seed(s.Seed, uint64(run))
	class := s.Orders[w.rng.IntN(len(s.Orders))]
	if len(s.recordings) == 0 {
		// Tracing costs time, and is needed only while a situation is missing.
		w.sessions.Trace = nil
		if s.reached != situation.All {
			w.trace.Reset()
			w.sessions.Trace = &w.trace
		}
		return replay.NewLog("run", replay.Header{Order: class}, w.sessions.Session(w.rng, class)), stretch{}
	}
	r := s.recordingOf(run)
	<-r.surveyed
	played := r.nthStretch(run/int64(len(s.recordings)), s.Seed, w.rng)
	w.network.Class = class
	w.baseline = r.appendStretch(w.baseline[:0], played)
	played.delayWindow(w.baseline, w.rng, class)
	if class == replay.OrderHostile {
		w.forger.Restart(w.rng)
		w.baseline = w.forger.TamperDelayed(w.baseline)
	}
	w.records = w.network.Arrange(w.records[:0], w.baseline)
	header := record.Derived(r.log.Header)
	header.Order = class
	return replay.NewLog("run", header, w.records), played
}

func (w *worker) run(s *search, run int64) outcome {
	log, played := w.generate(s, run)
	player := w.player
	if w.isCore && s.isAsRecorded(run) {
		player = replay.NewPlayer(drive.Ahead(w.client)) // every later run waits for this long one
	}
	result, err := player.PlayForOccurrences(log, s.Player)
	if err != nil {
		return outcome{err: err}
	}
	o := outcome{run: run, ran: true, messages: result.MessagesIn, reached: s.reached, stretch: played}
	if w.gate != nil {
		if o.comparison, err = w.compareRun(s, run, log, result); err != nil {
			return outcome{err: err}
		}
	}
	if w.sessions.Trace != nil {
		o.reached.Add(w.sessions.Trace)
	}
	for _, count := range result.Undecided {
		o.undecided += count
	}
	r := s.recordingOf(run)
	for _, f := range result.Findings {
		switch {
		case f.Fault == invariants.NoFault && !s.isAsRecorded(run):
			// A run stops wherever its window does, so what is then unfinished says nothing.
		case s.isAsRecorded(run) && log != r.log && f.Quiet && f.Fault != invariants.ClientFault:
			// Nor does the end of a log that was shortened.
		case r != nil && f.Fault == invariants.ServerFault && r.isDark(played):
			o.undecided += f.Count
		default:
			f.Time += played.state.Origin()
			o.findings = append(o.findings, f)
		}
	}
	return o
}

// confirm plays a run again and returns its findings. It fails if another client does not
// show f a second time. A hang is let off: it may have been a busy machine.
func (w *worker) confirm(log *replay.Log, player sim.GUID, f invariants.Finding) ([]invariants.Finding, error) {
	if f.Rule == rule.ClientFailed {
		return nil, nil
	}
	result, err := w.player.PlayForOccurrences(log, player)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(slices.Concat(result.Findings, result.Occurrences), func(again invariants.Finding) bool { return again.Cause == f.Cause }) {
		return nil, fmt.Errorf("%w: its answers vary from run to run, or state survives reset: the same steps gave this once and not again: %v", replay.ErrProtocol, f)
	}
	return result.Findings, nil
}

// nearby returns the stretch of a recording before a client's fault, from a saved state, if that shows the fault too. It is far quicker to shrink.
func (w *worker) nearby(r *recording, f invariants.Finding) *replay.Log {
	<-r.surveyed
	at := sort.Search(len(r.records), func(i int) bool { return r.records[i].Time > f.Time }) - 1
	if at < 0 || f.Fault != invariants.ClientFault || f.Rule == rule.ClientFailed {
		return nil
	}
	played := r.stretchAround(at, f.Time-window/2)
	if played.state == nil {
		return nil
	}
	header := record.Derived(r.log.Header)
	header.Shrunk = true
	log := replay.NewLog("run", header, r.appendStretch(nil, played))
	result, err := w.player.Play(log, replay.Options{})
	if err != nil || !slices.ContainsFunc(result.Findings, func(near invariants.Finding) bool {
		return near.Cause == f.Cause && (near.Root == f.Root || w.gate != nil) && near.Level == f.Level
	}) {
		return nil
	}
	return log
}
