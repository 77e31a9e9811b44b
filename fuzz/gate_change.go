package fuzz

import (
	"maps"
	"slices"
	"sync"

	"github.com/acreplay/acreplay/fuzz/internal/baseline"
	"github.com/acreplay/acreplay/invariants"
)

// Change is what a gate can tell of a change, apart from its new faults. Each list holds causes, in order.
type Change struct {
	// Baseline is the name in the baseline's hello, and Shown lists its faults.
	Baseline string   `json:"name"`
	Shown    []string `json:"shown"`
	// Mended lists those that the client was seen not to have, and showed in no log.
	Mended []string `json:"mended"`
	// Uncovered lists the client's faults that the baseline never showed, and that are old only because no log showed them alone.
	Uncovered []string `json:"uncovered"`
	// Roots holds the root of each cause in Shown. If a cause had several, it is the first of those in the alphabet.
	Roots map[string]string `json:"roots,omitempty"`
	// ClientOffersMore and BaselineOffersMore say that something in that one's hello was not judged, since the other's lacks it.
	ClientOffersMore   bool `json:"client_offers_more,omitempty"`
	BaselineOffersMore bool `json:"baseline_offers_more,omitempty"`
}

// tally gathers the causes of the baseline's faults.
type tally struct {
	mutex sync.Mutex
	// isMended holds each cause, and whether the client was free of it in some log.
	isMended map[string]bool
	roots    map[string]string
}

func (t *tally) add(c *baseline.Comparison) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, f := range c.Before {
		t.note(f.Cause, f.Root, false)
	}
	for _, f := range c.Mended {
		t.note(f.Cause, f.Root, true)
	}
}

func (t *tally) note(cause, root string, isMended bool) {
	if t.isMended == nil {
		t.isMended, t.roots = map[string]bool{}, map[string]string{}
	}
	// A shard of an earlier release has no roots.
	if kept := t.roots[cause]; kept == "" || root != "" && root < kept {
		t.roots[cause] = root
	}
	t.isMended[cause] = t.isMended[cause] || isMended
}

// fill sets the lists of a change, in which the client had these findings.
func (t *tally) fill(change Change, findings []invariants.Finding) *Change {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	// isNew holds each cause of the client's.
	isNew := map[string]bool{}
	for _, f := range findings {
		if baseline.IsFault(f) {
			isNew[f.Cause] = isNew[f.Cause] || !f.Old
		}
	}
	change.Shown, change.Mended, change.Uncovered = []string{}, []string{}, []string{}
	change.Roots = maps.Clone(t.roots)
	for _, cause := range slices.Sorted(maps.Keys(t.isMended)) {
		change.Shown = append(change.Shown, cause)
		if _, remains := isNew[cause]; t.isMended[cause] && !remains {
			change.Mended = append(change.Mended, cause)
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(isNew)) {
		if _, shown := t.isMended[cause]; !shown && !isNew[cause] {
			change.Uncovered = append(change.Uncovered, cause)
		}
	}
	return &change
}

// Change sums up the logs so far, in which the client had these findings. It is nil for a nil Gate.
func (g *Gate) Change(findings []invariants.Finding) *Change {
	if g == nil {
		return nil
	}
	b := g.baseline
	return g.tally.fill(Change{Baseline: b.Hello.Name, ClientOffersMore: b.OffersMore(g.client), BaselineOffersMore: b.OffersMore(b.Hello)}, findings)
}

// mergeChanges sums up the changes of shards, or returns nil if they had no baseline.
func mergeChanges(shards []*Result, findings []invariants.Finding) *Change {
	var sum tally
	for _, shard := range shards {
		if shard.Change == nil {
			return nil
		}
		for _, cause := range shard.Change.Shown {
			sum.note(cause, shard.Change.Roots[cause], slices.Contains(shard.Change.Mended, cause))
		}
	}
	return sum.fill(*shards[0].Change, findings)
}
