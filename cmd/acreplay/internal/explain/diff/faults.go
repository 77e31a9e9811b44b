package diff

import (
	"slices"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// Faults holds what judging the two sides found of their clients, by object.
type Faults map[sim.GUID][]fault

type fault struct {
	invariants.Finding
	// standsForAll says that nothing more is found of its object, so that it also explains later differences.
	standsForAll bool
}

// Judge replays one side, and adds each of its client's faults.
func (fs Faults) Judge(r Replay, player sim.GUID) error {
	result, err := replay.Play(r.Log, r.Client, replay.Options{Player: player, KeepOccurrences: true})
	if err != nil {
		return err
	}
	for _, f := range result.Occurrences {
		if f.Fault == invariants.ClientFault {
			fs[f.GUID] = append(fs[f.GUID], fault{f, result.Client.Reference})
		}
	}
	return nil
}

// Behind returns the finding that explains a difference. With none, it returns one of the difference's own cause.
func (fs Faults) Behind(p *Parting) invariants.Finding {
	const longestFrame = 0.25
	for _, g := range p.about {
		for _, f := range slices.Backward(fs[g]) {
			age := p.Time - f.Time.Seconds()
			if f.Quiet || age >= 0 && (age < longestFrame || f.standsForAll || slices.Contains(p.stillApart, g)) {
				return f.Finding
			}
		}
	}
	return invariants.Finding{Level: invariants.Error, Cause: p.Cause, Root: p.Cause, Message: "the two differ in " + p.Field}
}
