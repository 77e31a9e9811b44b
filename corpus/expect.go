package corpus

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

// Expect returns the log with an expect record at its end for each object: its
// fields as the correct core has them then, or that it is gone. An object that
// the core never knew is an error. One that the log already ends by expecting
// keeps that record.
func Expect(log *replay.Log, objects ...sim.GUID) (*replay.Log, error) {
	if len(objects) == 0 {
		return log, nil
	}
	records, _, err := log.Records()
	if err != nil {
		return nil, err
	}
	known := map[sim.GUID]bool{}
	core := drive.CorrectCore()
	result, err := replay.Play(log, core, replay.Options{KeepState: true, Watch: func(_ time.Duration, _ *sim.Step, r *sim.Report) {
		for i := range r.Objects {
			known[r.Objects[i].GUID] = true
		}
	}})
	if err != nil {
		return nil, err
	}
	for _, g := range slices.Sorted(slices.Values(objects)) {
		if !known[g] {
			return nil, fmt.Errorf("%s: no object %v is ever described", log.Name, g)
		}
		if !slices.ContainsFunc(records, func(r replay.Record) bool {
			return r.Kind == replay.RecordExpect && r.Time == result.Duration && r.Expected.Object.GUID == g
		}) {
			records = append(records, replay.Record{Kind: replay.RecordExpect, Time: result.Duration, Expected: new(invariants.Expect(result.State, g))})
		}
	}
	return replay.NewLog(log.Name, log.Header, records), nil
}
