package baseline

import (
	"slices"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
)

// Confirm takes a case that shows a client's fault Alone, and reports whether the baseline's state bears that out. A baseline
// may have no finding and still not be right: it may give null for the field, or be wrong in a way that no rule judges.
// The client must be narrowed.
func (b *Baseline) Confirm(log *replay.Log, client sim.Client, f invariants.Finding) (bool, error) {
	if f.Rule == rule.ClientFailed {
		return true, nil
	}
	before, err := b.stateAt(log, f.Time)
	if err != nil {
		return false, err
	}
	core, err := replay.StateAt(log, b.Narrow(drive.CorrectCore()), f.Time, replay.Options{})
	if err != nil {
		return false, err
	}
	now, err := replay.StateAt(log, client, f.Time, replay.Options{})
	if drive.AsFailure(err) != nil {
		return true, nil // it fails later in the same frame, which the baseline does not
	}
	lacksObject := f.GUID != core.Player && before.Object(f.GUID) == nil && core.Object(f.GUID) != nil
	if err != nil || lacksObject && now.Object(f.GUID) != nil || b.missedAnUpdate(before, now, core) || b.missedAListing(before, now, core) {
		return false, err
	}
	return b.showsWithoutNulls(log, client, f, before)
}

// toldFields are those to which the server's messages give one right value. Two correct clients may differ in the others.
const toldFields = sim.FieldStamps | mirror.Triple | sim.FieldStack | sim.FieldParent | sim.FieldState

// missedAnUpdate reports whether the client has taken, as the core has, an update of some object that the baseline has not.
// The fault may then lie in code that the baseline never reached.
func (b *Baseline) missedAnUpdate(before, now, core *sim.State) bool {
	return slices.ContainsFunc(core.Objects, func(right sim.Object) bool {
		old, own := before.Object(right.GUID), now.Object(right.GUID)
		if old == nil || own == nil {
			return false
		}
		return mirror.Diff(old, &right)&^mirror.Diff(own, &right)&toldFields&b.Common.Reports&^(old.Missing|own.Missing) != 0
	})
}

// missedAListing is the same for the contents of containers and for the equipment.
func (b *Baseline) missedAListing(before, now, core *sim.State) bool {
	reported := b.Common.Reports &^ (before.Missing | now.Missing)
	holds := func(s *sim.State, right sim.Lists) bool {
		return slices.ContainsFunc(s.Lists, func(l sim.Lists) bool {
			return l.Container == right.Container && slices.Equal(l.Items, right.Items) && slices.Equal(l.Packs, right.Packs)
		})
	}
	isListMissed := func(right sim.Lists) bool { return holds(now, right) && !holds(before, right) }
	isPlacementMissed := func(right sim.Placement) bool {
		return slices.Contains(now.Equipment, right) && !slices.Contains(before.Equipment, right)
	}
	return reported.Has(sim.FieldLists) && slices.ContainsFunc(core.Lists, isListMissed) ||
		reported.Has(sim.FieldEquipment) && slices.ContainsFunc(core.Equipment, isPlacementMissed)
}

// showsWithoutNulls reports whether a fault remains once the client gives null wherever the baseline's state does.
func (b *Baseline) showsWithoutNulls(log *replay.Log, client sim.Client, f invariants.Finding, before *sim.State) (bool, error) {
	reports := b.Common.Reports
	if before.Missing&reports == 0 && !slices.ContainsFunc(before.Objects, func(o sim.Object) bool { return o.Missing&reports != 0 }) {
		return true, nil
	}
	result, err := replay.NewPlayer(masked{client, before}).PlayForOccurrences(log, 0)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(Faults(result), func(again invariants.Finding) bool { return again.GUID == f.GUID && again.Level == f.Level }), nil
}

// masked is a client that has no value wherever another's state has none.
type masked struct {
	sim.Client
	other *sim.State
}

func (m masked) Run(steps []sim.Step, report func(*sim.Report)) error {
	return m.Client.Run(steps, func(r *sim.Report) {
		shown := *r
		shown.Missing |= m.other.Missing
		shown.Objects = slices.Clone(r.Objects)
		for i, own := range shown.Objects {
			if o := m.other.Object(own.GUID); o != nil {
				shown.Objects[i].Missing |= o.Missing
			}
		}
		report(&shown)
	})
}
