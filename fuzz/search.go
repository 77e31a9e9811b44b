// Package fuzz searches for orders of messages that break a client, and
// shrinks each to a few messages.
//
//	result, err := fuzz.Search(ctx, fuzz.Config{NewClient: newMyClient, Logs: logs, Runs: 1000})
//	if err != nil { ... }
//	for _, c := range result.Cases {
//		fmt.Println(c.Finding)
//		c.Log.Save(c.Finding.Rule + ".jsonl")
//	}
package fuzz

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/acreplay/acreplay/fuzz/internal/order"
	"github.com/acreplay/acreplay/fuzz/internal/situation"
	"github.com/acreplay/acreplay/internal/jobs"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

// Config sets up a search. With the same Seed, and bounded by Runs alone, a
// search finds the same cases on any machine and with any number of Jobs.
type Config struct {
	// NewClient makes one client for each job. Search closes those that are io.Closers.
	NewClient func() (sim.Client, error)
	// NewBaseline, if set, makes the client as it was before a change. Only the faults that a Gate finds new then get cases.
	NewBaseline func() (sim.Client, error)
	// Logs are the logs to reorder. Without any, each run is a generated Session.
	Logs []*replay.Log
	// Player is as in replay.Options.
	Player sim.GUID
	Seed   uint64
	// Runs and Time bound the search; at least one must be set. Shrinking may go on for a quarter of Time longer, up to 2 s.
	Runs int
	Time time.Duration
	// Jobs is how many runs go on at once; 0 means 1.
	Jobs int
	// Shard, from 1 to Shards, takes every Shards-th of the Runs, and shard 1 also
	// what is done only once. With no Shards, all are taken.
	Shard, Shards int
	// Orders are the classes to draw from; by default wire and, unless the
	// client orders packets, loss.
	Orders []replay.Order
	// Known lists what needs no case: causes, or entries such as "error ROOT" as in a file of known findings.
	Known []string
	// RaceCases gives a case to each race too, which a correct client loses as well.
	RaceCases bool
	// Progress and Found, if set, are called from the caller's goroutine: now
	// and then, and with each case once it is shrunk.
	Progress func(Progress)
	Found    func(*Case)
}

// Progress is how far a search has come.
type Progress struct {
	Runs, Messages int64
	Elapsed        time.Duration
	Cases          int
}

// Result is what a search found.
type Result struct {
	Runs, Messages int64
	Elapsed        time.Duration
	// Cases holds one case for each cause and root, in the order found.
	Cases []*Case
	// Others holds the findings that got no case: races, known causes, old faults, and damage to the logs.
	Others []invariants.Finding
	// Client is the hello of the client, which tells what could not be checked.
	Client sim.Hello
	// Unreached lists the situations that no generated session came to.
	Unreached []string
	// Reordered says how much of the Logs the runs reached.
	Reordered Reach
	// Undecided counts what would be findings against the server or the recorded client, but for a gap in a recording.
	Undecided int
	// Notes says what was left out for want of time.
	Notes []string
	// Change is nil if there was no baseline.
	Change *Change
}

// firstRound returns the fewest runs before the first merge. While one job plays a long recording whole,
// the others play as many of its windows as take no longer.
func (s *search) firstRound() int64 {
	const recordsPerRun = 1000
	size := 0
	if len(s.clients) > 1 && s.Shard == 1 {
		for _, r := range s.recordings {
			_, records, _ := r.whole.Load() // it is in memory already
			size = max(size, len(records)/recordsPerRun)
		}
	}
	return int64(size)
}

// nextRound returns the number of runs between the next two merges. The first rounds
// grow slowly, so that an early finding is seen at once. Later ones grow fast, since jobs idle at each merge.
func nextRound(size int64) int64 {
	const small, largest = 32, 2048
	if size < small {
		return size + max(size/4, 1)
	}
	return min(2*size, largest)
}

// sharersPerClient makes three workers for a program: one whose session it plays, one that is ready with the next, and one that judges the last.
const sharersPerClient = 2

// longestOvertime bounds the shrinking of what a search with a Time finds at its end.
const longestOvertime = 2 * time.Second

// beforeAnyRun is the Run of a finding that belongs to no run or window.
const beforeAnyRun = -1

// search is one search under way.
type search struct {
	Config
	known      known.List
	recordings []*recording
	clients    []sim.Client
	// workers holds one for each client, and then those that share the clients' programs.
	workers []*worker
	started time.Time
	reached situation.Set
	// surveys ends when the recordings are surveyed, and emissionRaces is then set.
	surveys       sync.WaitGroup
	emissionRaces [][]invariants.Finding
	result        Result
	// panics holds our own, each of which has cost one run or one case.
	panics panics
	// gate is nil if there is no baseline. unsettled holds the causes that the search had no time to tell as new or old.
	gate      *Gate
	unsettled []string
	vainTries map[string]vainTries
}

// recordingOf returns the recording that a run plays, or nil for a generated session.
func (s *search) recordingOf(run int64) *recording {
	if len(s.recordings) == 0 {
		return nil
	}
	return s.recordings[run%int64(len(s.recordings))]
}

func (s *search) isAsRecorded(run int64) bool { return run < int64(len(s.recordings)) }

// Search runs until a bound is reached or ctx ends, and returns what it found. If a bug of
// this module's strikes some runs, it goes on, and returns its result with an error that names them.
func Search(ctx context.Context, c Config) (*Result, error) {
	s := &search{Config: c, known: known.ParseAll(c.Known), started: time.Now(), vainTries: map[string]vainTries{}}
	defer func() { drive.Close(s.clients...) }()
	defer func() { s.gate.Close() }()
	defer s.surveys.Wait()
	if err := s.prepare(); err != nil {
		return nil, err
	}
	running, shrinking := ctx, ctx
	if c.Time > 0 {
		var cancel context.CancelFunc
		running, cancel = context.WithTimeout(ctx, c.Time) // a client that was slow to start, or hung, still gets its runs
		defer cancel()
		shrinking, cancel = context.WithTimeout(ctx, c.Time+min(c.Time/4, longestOvertime))
		defer cancel()
	}
	next, share := int64(0), s.share()
	for size := int64(len(s.workers)); running.Err() == nil && next < share; {
		end := min(max(next+size, s.firstRound()), share)
		began := time.Now()
		if err := s.merge(shrinking, s.round(running, next, end)); err != nil {
			return nil, err
		}
		// The size of a round changes when findings are seen, never which.
		next = end
		if time.Since(began) < 200*time.Millisecond {
			size = nextRound(size)
		}
		if c.Progress != nil {
			c.Progress(Progress{s.result.Runs, s.result.Messages, time.Since(s.started), len(s.result.Cases)})
		}
	}
	if s.result.Runs == 0 && share > 0 && ctx.Err() == nil && s.panics.count == 0 {
		return nil, fmt.Errorf("the search made no run in %v, so it has no verdict: give it more time", c.Time)
	}
	if err := s.awaitSurveys(); err != nil {
		return nil, err
	}
	s.result.Elapsed, s.result.Reordered = time.Since(s.started), reachOf(s.recordings)
	if len(c.Logs) == 0 {
		s.result.Unreached = s.reached.Missing()
	}
	s.concludeGate()
	return &s.result, s.panics.err()
}

// share returns how many runs are this shard's.
func (s *search) share() int64 {
	switch {
	case s.Runs == 0:
		return math.MaxInt64
	case s.Runs < s.Shard:
		return 0
	}
	return int64((s.Runs-s.Shard)/s.Shards + 1)
}

// runNumber returns the number in the whole search of this shard's nth run.
func (s *search) runNumber(nth int64) int64 { return nth*int64(s.Shards) + int64(s.Shard-1) }

func checkShard(shard, shards int) error {
	if (shard != 0 || shards != 0) && (shard < 1 || shard > shards) {
		return fmt.Errorf("there is no shard %d of %d: shards count from 1", shard, shards)
	}
	return nil
}

func (s *search) prepare() error {
	if err := checkShard(s.Shard, s.Shards); err != nil {
		return err
	}
	s.Shard, s.Shards = max(s.Shard, 1), max(s.Shards, 1)
	switch {
	case s.NewClient == nil:
		return errors.New("a search needs NewClient")
	case s.Runs < 0 || s.Time < 0 || s.Runs == 0 && s.Time == 0:
		return errors.New("a search needs a number of runs or a time above 0")
	}
	var err error
	if s.clients, err = drive.Start(s.Jobs, s.NewClient); err != nil {
		return err
	}
	if s.gate, err = NewGate(s.clients[0].Hello(), s.NewBaseline, s.Jobs); err != nil {
		return err
	}
	for _, client := range s.clients {
		s.workers = append(s.workers, newWorker(client, s.gate))
	}
	client := s.clients[0]
	s.result.Client = s.workers[0].client.Hello()
	if s.Orders, err = order.Classes(s.Orders, s.result.Client); err != nil {
		return err
	}
	if !client.Hello().Reference {
		if err := CheckRepeatable(client, s.NewClient); err != nil {
			return err
		}
	}
	if err := s.gate.checkRepeatable(s.NewBaseline); err != nil {
		return err
	}
	s.shareClients()
	return s.loadRecordings()
}

// shareClients adds workers for a client in another process, so that neither it nor we wait for the other.
func (s *search) shareClients() {
	for _, client := range s.clients {
		if shared, ok := client.(drive.Shared); ok {
			for _, sharer := range shared.Share(sharersPerClient) {
				s.workers = append(s.workers, newWorker(sharer, s.gate))
			}
		}
	}
}

func (s *search) loadRecordings() error {
	for _, log := range s.Logs {
		r, err := newRecording(log, s.Player)
		if err != nil {
			return err
		}
		s.recordings = append(s.recordings, r)
	}
	s.surveys.Go(func() {
		for _, r := range s.recordings {
			r.survey()
		}
		for _, r := range s.recordings {
			if s.Shard == 1 {
				s.emissionRaces = append(s.emissionRaces, r.emissionRaces())
			}
		}
	})
	for _, r := range s.recordings {
		if s.Time > 0 && s.Shard == 1 {
			if note := r.fitWhole(s.workers[0].player, s.Time/2); note != "" {
				s.result.Notes = append(s.result.Notes, note)
			}
		}
	}
	return nil
}

// awaitSurveys takes in what the surveys found, the first time that it is called.
func (s *search) awaitSurveys() error {
	s.surveys.Wait()
	for i, races := range s.emissionRaces {
		if s.recordings[i].dark.Hides(gap.Inbound, 0, math.MaxInt64) {
			s.result.Undecided += len(races)
		} else {
			s.addOthers(beforeAnyRun, races...)
		}
	}
	s.emissionRaces = nil
	for _, r := range s.recordings {
		if r.err != nil {
			return r.err
		}
	}
	return nil
}

func (s *search) addOthers(run int64, findings ...invariants.Finding) {
	for _, f := range findings {
		f.Run = run
		s.result.Others = rule.Merge(s.result.Others, f)
	}
}

// round shares some runs among the workers, and returns their outcomes in order.
func (s *search) round(ctx context.Context, from, to int64) []outcome {
	outcomes := make([]outcome, to-from)
	workers := s.workers
	if s.isAsRecorded(s.runNumber(from)) {
		workers = workers[:len(s.clients)] // a whole log that only waits for its turn could not be called off
	}
	for _, w := range workers {
		w.endTurn()
	}
	jobs.Run(ctx, workers, len(outcomes), func(w *worker, i int) {
		defer w.endTurn()
		run := s.runNumber(from + int64(i))
		if caught := w.guard(func() { outcomes[i] = w.run(s, run) }); caught != nil {
			outcomes[i] = outcome{run: run, panic: caught}
		}
	}, nil)
	return outcomes
}
