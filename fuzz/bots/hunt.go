package bots

import (
	"cmp"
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
	// isSimplifying lets a graver symptom count as the same, since the same requests are played.
	isSimplifying bool
}

func (s *swarm) startHunt(f failure) {
	h := &hunt{swarm: s, failure: f, firstKey: f.key()}
	s.hunts = append(s.hunts, h)
	h.guess()
}

// round plays some cases, and then calls next with those that have failed in the same way, by their place. The smallest of them is kept.
func (h *hunt) round(candidates []script.Case, next func(failed []int)) {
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
		isAlike := s.Rule == h.symptom.Rule && s.Level == h.symptom.Level || h.isSimplifying && s.Rank() < h.symptom.Rank()
		return isAlike && (s.Kind == h.symptom.Kind || s.Kind == "" || h.symptom.Kind == "")
	})
}

// isSimpler prefers fewer requests, then fewer that overlap, and then fewer that name two wares.
func isSimpler(a, b *episode.Outcome) bool {
	pairs := func(o *episode.Outcome) int {
		return len(slices.DeleteFunc(slices.Concat(o.Steps...), func(s episode.Sent) bool { return s.Verb != script.SellBoth }))
	}
	return cmp.Or(a.Case().Requests()-b.Case().Requests(), len(b.Steps)-len(a.Steps), pairs(a)-pairs(b)) < 0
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
			h.simplify()
		case len(harmless) == 1:
			h.deleteEach()
		default:
			// Two requests may each be harmless only since the other does as well.
			together := distinct([]script.Case{without(harmless...), without(harmless[1:]...), without(harmless[:len(harmless)-1]...)})
			h.round(together, func([]int) { h.deleteEach() })
		}
	})
}

// simplify tries the requests one at a time, with the amounts that they had, to see whether their overlap matters. It also tries sales of one item.
func (h *hunt) simplify() {
	var forwards, backwards script.Case
	sales := [2]script.Case{h.Case(), h.Case()}
	for i, step := range h.Steps {
		at := len(backwards)
		for j, s := range step {
			if s.Verb == script.SellBoth {
				sales[0][i][j] = script.Request{Bot: s.Bot, Verb: script.Sell, Item: s.Item}
				sales[1][i][j] = script.Request{Bot: s.Bot, Verb: script.Sell, Item: s.Target}
			}
			if s.Amount != "" && len(step) > 1 {
				s.Amount = script.Amount(fmt.Sprint(s.Number))
			}
			forwards, backwards = append(forwards, script.Step{s.Request}), slices.Insert(backwards, at, script.Step{s.Request})
		}
	}
	before := h.Outcome
	h.isSimplifying = true
	h.round(distinct([]script.Case{h.Case(), forwards, backwards, sales[0], sales[1]})[1:], func([]int) {
		if h.isSimplifying = false; isSimpler(h.Outcome, before) {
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
		for _, request := range slices.Concat(h.Steps...) {
			found.needs = append(found.needs, request.Trigger)
		}
		s.add(found)
	}
	h.end()
}

func (h *hunt) end() {
	h.swarm.hunts = slices.DeleteFunc(h.swarm.hunts, func(other *hunt) bool { return other == h })
	h.swarm.startHunts()
}
