package bots

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/internal/episode"
	"github.com/acreplay/acreplay/fuzz/bots/script"
)

// hunt shrinks one failure. An episode takes many seconds on a real server, so each round plays all its candidates at once.
type hunt struct {
	swarm *swarm
	// failure is the smallest so far.
	failure
	firstKey     string
	isRepeatable bool
}

func (s *swarm) startHunt(f failure) {
	h := &hunt{swarm: s, failure: f, firstKey: f.key()}
	s.hunts = append(s.hunts, h)
	h.guess()
}

// round plays some cases, and then calls next with those that have failed in the same way, by their place. The smallest of them is kept.
func (h *hunt) round(candidates []script.Case, next func(failed []int)) {
	h.debug("round", len(candidates))
	outcomes, left := make([]*episode.Outcome, len(candidates)), len(candidates)
	finish := func() {
		var failed []int
		for i, o := range outcomes {
			if at := h.symptomIn(o); at >= 0 {
				if failed, h.isRepeatable = append(failed, i), true; isSimpler(o, h.Outcome) || !h.isRecorded() {
					h.failure = failure{o, o.Symptoms[at]}
				}
			}
		}
		if h.swarm.countIfKnown(h.failure) {
			h.end()
		} else {
			next(failed)
		}
	}
	if left == 0 {
		finish()
	}
	for i, c := range candidates {
		h.swarm.tasks = append(h.swarm.tasks, task{episode.Scripted(c), func(o *episode.Outcome) {
			h.swarm.noteDeath(o)
			if outcomes[i], left = o, left-1; left == 0 && !h.swarm.isDead {
				finish()
			}
		}})
	}
}

// symptomIn returns the place of the symptom that breaks the same rule for the same kind of item, or -1.
func (h *hunt) symptomIn(o *episode.Outcome) int {
	if o == nil {
		return -1
	}
	return slices.IndexFunc(o.Symptoms, func(s episode.Symptom) bool {
		return s.Rule == h.symptom.Rule && s.Level == h.symptom.Level && (s.Kind == h.symptom.Kind || s.Kind == "" || h.symptom.Kind == "")
	})
}

// isSimpler prefers fewer requests, and then fewer that overlap.
func isSimpler(a, b *episode.Outcome) bool {
	x, y := a.Case().Requests(), b.Case().Requests()
	return x < y || x == y && len(a.Steps) > len(b.Steps)
}

// keeping returns the case with only some of its requests, which count from 0.
func (h *hunt) keeping(keeps func(n, step int, s episode.Sent) bool) (c script.Case) {
	n := 0
	for i, step := range h.Steps {
		var kept script.Step
		for _, s := range step {
			if n++; keeps(n-1, i, s) {
				kept = append(kept, s.Request)
			}
		}
		if kept != nil {
			c = append(c, kept)
		}
	}
	return c
}

// guess plays the requests that concern the kind of item at fault: all of them, and those of single steps, which is often enough.
func (h *hunt) guess() {
	const mostSteps = 5
	isOfKind := func(s episode.Sent) bool { return concerns(s, h.symptom.Kind) }
	isSupport := func(s episode.Sent) bool {
		return s.Item.Kind() == "" || s.Verb == script.Use || s.Verb == script.Close
	}
	// The first symptom that the ledger finds tells which step has gone wrong. Otherwise it is the last that concerns the kind, or one before.
	blamed := h.StepBefore(h.firstTime())
	candidates := []script.Case{h.keeping(func(_, step int, s episode.Sent) bool { return step <= blamed && (isOfKind(s) || isSupport(s)) })}
	for only := blamed; only >= 0 && len(candidates) <= mostSteps; only-- {
		candidates = distinct(append(candidates, h.keeping(func(_, step int, s episode.Sent) bool { return step == only && isOfKind(s) })))
	}
	h.round(candidates, func(failed []int) {
		if len(failed) > 0 {
			h.deleteEach()
		} else {
			h.repeat()
		}
	})
}

// repeat plays the whole episode again, since a race need not come out the same way each time.
func (h *hunt) repeat() {
	h.round([]script.Case{h.Case(), h.Case()}, func(failed []int) {
		if len(failed) > 0 {
			h.deleteEach()
		} else {
			h.conclude(false)
		}
	})
}

func (h *hunt) firstTime() time.Duration {
	first := h.symptom.Time
	for _, s := range h.Symptoms {
		if s.Kind == h.symptom.Kind {
			first = min(first, s.Time)
		}
	}
	return first
}

func distinct(cases []script.Case) (kept []script.Case) {
	for _, c := range cases {
		if len(c) > 0 && !slices.ContainsFunc(kept, func(other script.Case) bool { return slices.Equal(c.Lines(), other.Lines()) }) || len(kept) == 0 {
			kept = append(kept, c)
		}
	}
	return kept
}

// deleteEach tries the case without each request, or in a long one without each run of them, and then without all that were harmless.
func (h *hunt) deleteEach() {
	const mostCandidates = 8
	h.deleteRuns((h.Case().Requests() + mostCandidates - 1) / mostCandidates)
}

func (h *hunt) deleteRuns(length int) {
	before := *h
	without := func(runs ...int) script.Case {
		return before.keeping(func(n, _ int, _ episode.Sent) bool { return !slices.Contains(runs, n/length) })
	}
	var candidates []script.Case
	for run := 0; run*length < h.Case().Requests(); run++ {
		candidates = append(candidates, without(run))
	}
	h.round(candidates, func(harmless []int) {
		switch {
		case len(harmless) == 0 && length > 1:
			h.deleteRuns(length / 2)
		case len(harmless) == 0:
			h.separate()
		case len(harmless) == 1:
			h.deleteEach()
		default:
			// Two requests may each be harmless only since the other does as well.
			together := distinct([]script.Case{without(harmless...), without(harmless[1:]...), without(harmless[:len(harmless)-1]...)})
			h.round(together, func([]int) { h.deleteEach() })
		}
	})
}

// separate tries the requests one at a time, with the amounts that they had, to see whether their overlap matters.
func (h *hunt) separate() {
	var forwards, backwards script.Case
	for _, step := range h.Steps {
		at := len(backwards)
		for _, s := range step {
			if s.Amount != "" && len(step) > 1 {
				s.Amount = script.Amount(fmt.Sprint(s.Number))
			}
			forwards, backwards = append(forwards, script.Step{s.Request}), slices.Insert(backwards, at, script.Step{s.Request})
		}
	}
	if len(forwards) == len(h.Steps) {
		h.conclude(true)
		return
	}
	h.round([]script.Case{forwards, backwards}, func(failed []int) {
		if len(failed) > 0 {
			h.deleteEach()
		} else {
			h.conclude(true)
		}
	})
}

func (h *hunt) conclude(isShrunk bool) {
	s, trigger := h.swarm, episode.Trigger{Verb: "episode"}
	if isShrunk {
		trigger = episode.Pivot(h.Steps).Essence()
	}
	isNewRule := !slices.ContainsFunc(s.result.Findings, func(f *Finding) bool { return slices.Contains(f.rules, h.symptom.Rule) })
	if isShrunk || isNewRule && h.isRecorded() {
		found := newFinding(h.failure, trigger)
		found.IsShrunk, found.IsRepeatable = isShrunk, h.isRepeatable
		s.add(found)
	}
	h.end()
}

func (h *hunt) end() {
	h.debug("end", 0)
	h.swarm.hunts = slices.DeleteFunc(h.swarm.hunts, func(other *hunt) bool { return other == h })
	h.swarm.startHunts()
}
