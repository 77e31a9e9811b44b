package fuzz

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/acreplay/acreplay/fuzz/internal/baseline"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

// ErrBaseline is in the error of a baseline that cannot start, or that dies where it is needed.
var ErrBaseline = baseline.ErrUnusable

// Gate judges a client against its baseline, which is the same client as it was before a change (VRD-13).
// A fault is new if the baseline is right at that step, and the log shrinks to a case on which the baseline has
// no fault but those of a bare login. All other errors and warnings are marked Old.
//
// A Gate is safe for concurrent use. A nil one has no baseline, and marks nothing.
type Gate struct {
	baseline *baseline.Baseline
	// client is the hello of the client under test.
	client sim.Hello
	tally  tally
}

// NewGate starts a baseline for each job, to judge clients that have this hello. With a nil newBaseline it returns a nil Gate.
func NewGate(client sim.Hello, newBaseline func() (sim.Client, error), jobs int) (*Gate, error) {
	if newBaseline == nil {
		return nil, nil
	}
	b, err := baseline.Start(client, newBaseline, jobs)
	if err != nil {
		return nil, err
	}
	if err := b.CheckLogin(Session(rand.NewPCG(0, 0), b.Common, replay.OrderWire)); err != nil {
		b.Close()
		return nil, err
	}
	return &Gate{baseline: b, client: client}, nil
}

// checkRepeatable is CheckRepeatable for the baseline.
func (g *Gate) checkRepeatable(newBaseline func() (sim.Client, error)) error {
	if g == nil || g.baseline.Hello.Reference {
		return nil
	}
	if err := CheckRepeatable(g.baseline.Clients[0], newBaseline); err != nil {
		return baseline.Unusable(err)
	}
	return nil
}

// Close closes the baselines that are io.Closers.
func (g *Gate) Close() {
	if g != nil {
		g.baseline.Close()
	}
}

// Narrow returns the client as one that offers only what its baseline does too.
func (g *Gate) Narrow(client sim.Client) sim.Client {
	if g == nil {
		return client
	}
	return g.baseline.Narrow(client)
}

// Play is replay.Play, with each error and warning marked Old unless it is new.
func (g *Gate) Play(log *replay.Log, client sim.Client, o replay.Options) (*replay.Result, error) {
	if g == nil {
		return replay.Play(log, client, o)
	}
	if err := drive.Check(client); err != nil {
		return nil, err
	}
	w := newWorker(client, g)
	o.KeepOccurrences = true
	result, err := w.player.Play(log, o)
	if err != nil {
		return nil, err
	}
	compared := result
	if o.Watch != nil || o.EveryState { // the baseline is not played so, and a fault may then be placed at another step
		if compared, err = w.player.PlayForOccurrences(log, o.Player); err != nil {
			return nil, err
		}
	}
	c, err := g.compare(log, o.Player, compared)
	if err != nil {
		return nil, err
	}
	var fresh []invariants.Finding
	for _, group := range byCause(c.Suspects) {
		f, proof, err := w.isolateAny(context.Background(), log, o.Player, group, c.Obstacles, false)
		if err != nil {
			return nil, err
		}
		if proof != nil {
			if !slices.ContainsFunc(compared.Findings, func(first invariants.Finding) bool {
				return first.Cause == f.Cause && first.Time == f.Time && first.GUID == f.GUID
			}) {
				f.Message = proof.Finding.Message // an occurrence has the message of its cause's first, which is an old one here
			}
			f.Count = len(group)
			fresh = append(fresh, f)
		}
	}
	result.Findings = rule.Merge(fresh, markOld(result.Findings, fresh)...)
	return result, nil
}

// compare is the baseline's Compare, and keeps count of the baseline's faults.
func (g *Gate) compare(log *replay.Log, player sim.GUID, result *replay.Result) (*baseline.Comparison, error) {
	c, err := g.baseline.Compare(log, player, result)
	if err != nil {
		return nil, err
	}
	g.tally.add(c)
	return c, nil
}

// markOld returns the findings that are not among the new ones, with their errors and warnings marked.
func markOld(findings, fresh []invariants.Finding) []invariants.Finding {
	var rest []invariants.Finding
	for _, f := range findings {
		f.Old = f.Level != invariants.Info
		if !slices.ContainsFunc(fresh, func(n invariants.Finding) bool { return n.Cause == f.Cause && n.Level == f.Level }) {
			rest = append(rest, f)
		}
	}
	return rest
}

// byCause groups suspects by their cause and level, and keeps their order.
func byCause(suspects []baseline.Suspect) (groups [][]baseline.Suspect) {
	for _, s := range suspects {
		at := slices.IndexFunc(groups, func(group []baseline.Suspect) bool { return group[0].Cause == s.Cause && group[0].Level == s.Level })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], s)
	}
	return groups
}
