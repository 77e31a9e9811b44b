package fuzz

import (
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
)

// emissionRaces says where a capture would have ended in another state had its
// messages come in the order they were made. That order is only an estimate.
func (r *recording) emissionRaces() []invariants.Finding {
	if !slices.ContainsFunc(r.records, func(rec replay.Record) bool { return rec.Emission.Stream != 0 }) {
		return nil
	}
	made := record.EmissionOrder(r.records)
	if slices.EqualFunc(made, r.records, func(a, b replay.Record) bool { return a.ID == b.ID }) {
		return nil
	}
	var states [2]*sim.State
	end := r.records[len(r.records)-1].Time
	for i, records := range [][]replay.Record{r.records, made} {
		state, err := replay.StateAt(replay.NewLog(r.log.Name, r.log.Header, records), drive.CorrectCore(), end+drive.Silence, replay.Options{})
		if err != nil {
			return nil // the runs will report it
		}
		states[i] = state
	}
	var races []invariants.Finding
	for _, d := range invariants.Compare(states[0], states[1]) {
		f := rule.NewFinding(rule.Cause{Rule: rule.Race, Kind: "emission", Field: d.Field}, end, d.GUID,
			fmt.Sprintf("%v ends up %s as %s was recorded, but in the order its messages were made %s", d.GUID, d.A, r.log.Name, d.B))
		f.Root = rule.Race
		races = rule.Merge(races, f)
	}
	return races
}
