package corpus

import (
	"fmt"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/trace"
)

// coverage lists what a passing case exercises, in words that leave out guids,
// times and stamps. It may hold repeats.
func coverage(log *replay.Log) ([]string, error) {
	features, err := decisions(log)
	if err != nil {
		return nil, err
	}
	_, err = log.Scan(func(r *replay.Record) error {
		switch r.Kind {
		case replay.RecordInput:
			features = append(features, fmt.Sprint("input ", r.Input.Kind, " ", r.Input.Key, " ", r.Input.Down))
		case replay.RecordOut:
			features = append(features, "out "+r.Message.Name())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, bug := range sim.Bugs() {
		core, _ := sim.New(sim.Config{Bugs: []string{bug.Name}}) // the name is the core's own
		causes, err := errorCauses(log, core)
		if err != nil {
			return nil, err
		}
		for _, cause := range causes {
			features = append(features, "bug "+bug.Name+" "+cause)
		}
	}
	return features, nil
}

// decisions lists what the correct core made of each message, alone and
// together with the decision before it on the same object.
func decisions(log *replay.Log) ([]string, error) {
	var t trace.Trace
	core := drive.CorrectCore()
	core.Trace(&t)
	result, err := replay.Play(log, core, replay.Options{})
	if err != nil {
		return nil, err
	}
	// Judging may have played the log twice, which would pair its end with its start.
	t.Reset()
	if _, err := replay.StateAt(log, core, result.Duration, replay.Options{}); err != nil {
		return nil, err
	}
	var features []string
	last := map[sim.GUID]string{}
	for _, e := range t.Entries {
		decision := fmt.Sprint(e.Outcome, " ", e.Rule, " ", e.Known)
		if e.Message != nil {
			decision += " " + e.Name()
		}
		features = append(features, decision, last[e.Object]+", then "+decision)
		last[e.Object] = decision
	}
	return features, nil
}

// errorCauses lists the causes for which a client fails a log, and then their roots.
func errorCauses(log *replay.Log, client sim.Client) ([]string, error) {
	result, err := replay.Play(log, client, replay.Options{})
	if err != nil {
		return nil, err
	}
	var causes, roots []string
	for _, f := range result.Findings {
		if f.Level == invariants.Error {
			causes, roots = append(causes, f.Cause), append(roots, f.Root)
		}
	}
	return append(causes, roots...), nil
}
