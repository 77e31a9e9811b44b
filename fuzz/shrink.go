package fuzz

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/fuzz/internal/shrink"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
)

// ErrNoViolation is Shrink's error for a log that breaks no rule.
var ErrNoViolation = errors.New("no rule is broken, so there is nothing to shrink")

// Case is a small log that shows one finding.
type Case struct {
	// Finding is what replaying Log gives, with Messages set.
	Finding invariants.Finding
	Log     *replay.Log
	// Session is the log before shrinking. The cases of merged shards have none.
	Session *replay.Log
	// Partial says that the shrinking was cut short.
	Partial bool
	// Whole says that the finding rests on every message of a recording, so that Log is all of it.
	Whole bool
	// Run is the number of the search's run that found it, from 0.
	Run int64
	// Before is the number of inbound messages before shrinking.
	Before int
	// Shrinking is how long that took.
	Shrinking time.Duration
}

// ShrinkOptions tunes Shrink.
type ShrinkOptions struct {
	// Cause picks the finding to keep, by its cause or its root; by default it is the worst.
	Cause string
	// Player is as in replay.Options.
	Player sim.GUID
	// Gate, if set, keeps to a new fault, and to a case that shows it to be new.
	Gate *Gate
}

// Shrink deletes operations, objects, messages, delays and idle time from a
// log until no single deletion leaves its finding. If ctx ends first, it
// returns the smallest log so far.
func Shrink(ctx context.Context, log *replay.Log, client sim.Client, o ShrinkOptions) (*Case, error) {
	if err := drive.Check(client); err != nil {
		return nil, err
	}
	w := newWorker(client, o.Gate)
	if o.Gate != nil {
		return w.shrinkNew(ctx, log, o)
	}
	result, err := w.player.Play(log, replay.Options{Player: o.Player})
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(result.Findings, func(f invariants.Finding) bool {
		return f.Cause == o.Cause || f.Root == o.Cause || o.Cause == "" && worthShrinking(f)
	})
	if at < 0 && o.Cause == "" {
		at = slices.IndexFunc(result.Findings, func(f invariants.Finding) bool { return rule.IsOfConnection(f.Rule) })
	}
	switch {
	case at >= 0 && rule.IsOfConnection(result.Findings[at].Rule):
		return nil, fmt.Errorf("%s: %s rests on the connection's packets, and a shrunk log holds only messages", log.Name, result.Findings[at].Rule)
	case at < 0 && o.Cause != "":
		return nil, fmt.Errorf("%s: %w", log.Name, absentCause{o.Cause, result.Findings})
	case at < 0:
		return nil, fmt.Errorf("%s: %w", log.Name, ErrNoViolation)
	}
	records, err := log.Joined(o.Player)
	if err != nil {
		return nil, err
	}
	return w.shrink(ctx, log.Header, records, result.Findings[at], result.Findings), nil
}

// absentCause is the ErrNoViolation of a log that has other findings than the one wanted, or none.
type absentCause struct {
	cause string
	found []invariants.Finding
}

func (absentCause) Unwrap() error { return ErrNoViolation }

func (e absentCause) Error() string {
	if len(e.found) == 0 {
		return fmt.Sprintf("no finding has the cause %q: on this client the log has none at all", e.cause)
	}
	causes := make([]string, len(e.found))
	for i, f := range e.found {
		causes[i] = f.Cause
	}
	return fmt.Sprintf("no finding has the cause %q: give one of %s, or none for the worst", e.cause, strings.Join(causes, ", "))
}

func worthShrinking(f invariants.Finding) bool {
	return f.Level != invariants.Info && f.Fault != invariants.NoFault && !rule.IsOfConnection(f.Rule)
}

// shrinking is the test that each smaller log must pass.
type shrinking struct {
	*worker
	header replay.Header
	// shows plays a log on the client, and returns the wanted finding if it is still there.
	shows func(*replay.Log) (invariants.Finding, bool)
	// fair says that the correct core must keep passing.
	fair bool
	// log and finding are those of the last baseline that passed.
	log     *replay.Log
	finding invariants.Finding
}

// shrink minimises records, in their order of arrival, that give a finding among others.
func (w *worker) shrink(ctx context.Context, header replay.Header, records []replay.Record, finding invariants.Finding, all []invariants.Finding) *Case {
	same := sameFinding{player: w.player, want: finding}
	for _, f := range all {
		if worthShrinking(f) {
			same.had = append(same.had, known.EntryOf(f))
		}
	}
	s := w.newShrinking(header, records, finding)
	same.onAnyObject = s.fair
	s.shows = same.shows
	return s.run(ctx, records)
}

// newShrinking returns the shrinking of records that give a finding. The caller sets its test.
func (w *worker) newShrinking(header replay.Header, records []replay.Record, finding invariants.Finding) *shrinking {
	s := &shrinking{worker: w, header: header, log: replay.NewLog("case", header, records), finding: finding}
	s.fair = finding.Fault == invariants.ClientFault && s.corePasses(s.log)
	return s
}

func (s *shrinking) run(ctx context.Context, records []replay.Record) *Case {
	started, header, finding := time.Now(), s.header, s.finding
	// What is wrong at a recording's end counts only while it is taken for whole (REC-2).
	s.header.Shrunk = header.Shrunk || header.Order != "" || !finding.Quiet
	s.header.Title, s.header.Names = finding.Root, nil
	s.header = record.Derived(s.header)
	s.network.Class = header.Order

	baseline := record.Baseline(records)
	for i := range baseline {
		baseline[i].ID, baseline[i].Emission = uint32(i+1), replay.Record{}.Emission
	}
	// The server's truth is the sum of its messages. Where the core cannot confirm it, they all stay.
	pinned := !s.fair && (finding.Rule == rule.MatchesServer || finding.Rule == rule.Race)
	history := shrink.Naming(baseline, finding.GUID)
	// Most rules on servers and on recorded clients judge no log from which records may be missing.
	isWhole := finding.Fault != invariants.ClientFault && !s.passes(baseline)
	if !isWhole {
		baseline = shrink.Minimal(ctx, baseline, finding.GUID, func(candidate []replay.Record) bool {
			return (!pinned || shrink.Naming(candidate, finding.GUID) == history) && s.passes(candidate)
		})
		for i := range baseline {
			baseline[i].ID = uint32(i + 1)
		}
		s.passes(baseline)
	}

	c := &Case{
		Finding: s.finding, Log: s.log, Session: replay.NewLog("session", header, records), Partial: ctx.Err() != nil && !isWhole, Whole: isWhole,
		Before: record.CountInbound(records), Shrinking: time.Since(started),
	}
	kept, _, _ := s.log.Records() // a log in memory cannot fail
	c.Finding.Messages = record.CountInbound(kept)
	return c
}

func (s *shrinking) passes(baseline []replay.Record) bool {
	records := s.network.Arrange(nil, baseline)
	shrink.Renumber(records)
	truthLast(records)
	log := replay.NewLog("case", s.header, records)
	// Most candidates lose the fault, so the client is asked first, unless it is far slower than the core.
	// An isolation takes each log that it passes for the smallest so far, so it must have the last word.
	coreFirst := !s.isCore || s.gate != nil
	if s.fair && coreFirst && !s.corePasses(log) {
		return false
	}
	finding, shown := s.shows(log)
	if !shown || s.fair && !coreFirst && !s.corePasses(log) {
		return false
	}
	s.log, s.finding = log, finding
	return true
}

// sameFinding is the usual test of a smaller log.
type sameFinding struct {
	player *replay.Player
	want   invariants.Finding
	// had stands for the findings of the whole session. A case may show no other mistake (VRD-7).
	had known.List
	// onAnyObject is set only while the correct core must pass, since deleting a description can make a lasting fault of any object.
	onAnyObject bool
}

func (s *sameFinding) shows(log *replay.Log) (invariants.Finding, bool) {
	result, err := s.player.PlayFor(log, 0, func(r *replay.Result) bool {
		return slices.ContainsFunc(r.Findings, func(f invariants.Finding) bool { return f.Cause == s.want.Cause })
	})
	if err != nil {
		return invariants.Finding{}, false
	}
	at := slices.IndexFunc(result.Findings, func(f invariants.Finding) bool {
		sameObject := f.GUID == s.want.GUID || s.onAnyObject
		return f.Cause == s.want.Cause && f.Root == s.want.Root && f.Level == s.want.Level && f.Fault == s.want.Fault && sameObject
	})
	if at < 0 || slices.ContainsFunc(result.Findings, s.isNew) {
		return invariants.Finding{}, false
	}
	return result.Findings[at], true
}

// isNew reports whether a finding tells of a mistake that the client did not make in the whole session, or not as badly.
func (s *sameFinding) isNew(f invariants.Finding) bool {
	return len(s.had) > 0 && worthShrinking(f) && f.Fault == invariants.ClientFault && !s.had.Excuses(f)
}

// truthLast moves the server's truth to the end, which is where it holds.
func truthLast(records []replay.Record) {
	kept, end := 0, time.Duration(0)
	var truth []replay.Record
	for _, r := range records {
		if r.Kind == replay.RecordTruth {
			truth = append(truth, r)
		} else {
			records[kept], kept, end = r, kept+1, r.Time
		}
	}
	for i, r := range truth {
		r.Time = end
		records[kept+i] = r
	}
}

func (w *worker) corePasses(log *replay.Log) bool {
	if w.core == nil {
		w.core = replay.NewPlayer(drive.CorrectCore())
	}
	result, err := w.core.PlayFor(log, 0, func(*replay.Result) bool { return false })
	return err == nil && !result.Failed()
}
