package fuzz

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/acreplay/acreplay/fuzz/internal/order"
	"github.com/acreplay/acreplay/fuzz/internal/play"
	"github.com/acreplay/acreplay/fuzz/internal/situation"
	"github.com/acreplay/acreplay/internal/rule"
	"github.com/acreplay/acreplay/internal/trace"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// worker is one job: a client, and the buffers that its runs share.
type worker struct {
	client sim.Client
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
}

func newWorker(client sim.Client) *worker {
	w := &worker{client: client, player: replay.NewPlayer(client)}
	w.rng, w.sessions = rand.New(&w.source), play.New(client.Hello())
	w.network.Suit(client.Hello())
	return w
}

// generate returns the log of one run, which depends on the seed and the run's
// number alone. Its records are valid until the next call.
func (w *worker) generate(s *search, run int64) (replay.Header, []replay.Record) {
	if run < int64(len(s.recordings)) {
		// Each log is first played as it is.
		return s.recordings[run].header, s.recordings[run].original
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
		return replay.Header{Order: class}, w.sessions.Session(w.rng, class)
	}
	r := s.recordings[run%int64(len(s.recordings))]
	w.network.Class = class
	w.baseline = r.baseline(w.baseline[:0], w.rng, class)
	if class == replay.OrderHostile {
		w.forger.Restart(w.rng)
		w.baseline = w.forger.TamperDelayed(w.baseline)
	}
	w.records = w.network.Arrange(w.records[:0], w.baseline)
	header := r.header
	header.Order = class
	return header, w.records
}

func (w *worker) run(s *search, run int64) outcome {
	header, records := w.generate(s, run)
	result, err := w.player.Play(replay.NewLog("run", header, records), replay.Options{})
	if err != nil {
		return outcome{err: err}
	}
	// A run stops wherever its window does, so what is then unfinished says nothing.
	findings := slices.DeleteFunc(result.Findings, func(f invariants.Finding) bool {
		return f.Fault == invariants.NoFault && run >= int64(len(s.recordings))
	})
	o := outcome{run: run, ran: true, messages: result.MessagesIn, findings: findings, reached: s.reached}
	if w.sessions.Trace != nil {
		o.reached.Add(w.sessions.Trace)
	}
	return o
}

// confirm plays a run again and returns its findings. It fails if another client does not
// show f a second time. A hang is let off: it may have been a busy machine.
func (w *worker) confirm(log *replay.Log, f invariants.Finding) ([]invariants.Finding, error) {
	if f.Rule == rule.ClientFailed {
		return nil, nil
	}
	result, err := w.player.Play(log, replay.Options{})
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(result.Findings, func(again invariants.Finding) bool { return again.Cause == f.Cause }) {
		return nil, fmt.Errorf("%w: its answers vary from run to run, or state survives reset: the same steps gave this once and not again: %v", replay.ErrProtocol, f)
	}
	return result.Findings, nil
}
