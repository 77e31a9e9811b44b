package conform

import (
	"slices"

	"github.com/acreplay/acreplay/replay/process/protocol"
	"github.com/acreplay/acreplay/sim"
)

// A check that compares a client's states passes any client whose states are all empty. So
// each check also asks whether there was anything to compare, and is skipped if not (VRD-11).

// evidence is what a client's states have held.
type evidence struct {
	// filled holds the fields that had a value in some state, if only 0.
	filled sim.Fields
	// used holds those of easilyIdle that had any other value.
	used sim.Fields
	// objects says that some state had an object, and changes that some state was given as its changes.
	objects, changes bool
}

// easilyIdle holds the reports that break no rule if they stay empty for good.
const easilyIdle = sim.FieldRequest | sim.FieldPlayed | sim.FieldMotion

func (e *evidence) take(r *sim.Report) {
	e.filled |= (sim.FieldLists | sim.FieldEquipment | sim.FieldRequest) &^ r.Missing
	for i := range r.Objects {
		e.filled |= protocol.ObjectFields &^ r.Objects[i].Missing
	}
	if r.Request.Outstanding {
		e.used |= sim.FieldRequest
	}
	if len(r.Played) > 0 {
		e.used |= sim.FieldPlayed
	}
	if slices.ContainsFunc(r.Objects, func(o sim.Object) bool { return o.Motion != sim.Motion{} }) {
		e.used |= sim.FieldMotion
	}
	e.objects, e.changes = e.objects || len(r.Objects) > 0, e.changes || r.ChangesOnly
}

// allStories has the client play every story, and returns all that it has shown.
func (p *probe) allStories() (evidence, error) {
	err := p.eachStory(func(*story) error { return nil })
	return p.seen, err
}

// unfilled returns the plain fields that hello promises and that no state has had a value for.
func (p *probe) unfilled(e evidence) sim.Fields {
	never := p.Greeting.Reports & protocol.Plain &^ e.filled
	if never&sim.FieldStamps != sim.FieldStamps {
		never &^= sim.FieldStamps // a client may keep only some stamps
	}
	return never
}

// neverSeen returns the fields that hello promises and that the stories have not shown in use.
func (p *probe) neverSeen() sim.Fields {
	missing := func() sim.Fields { return p.unfilled(p.seen) | p.Greeting.Reports&easilyIdle&^p.seen.used }
	if missing() != 0 {
		_, _ = p.allStories() // a client that fails on them has shown what it showed
	}
	return missing()
}

func (p *probe) knowsNothing() string {
	if all, _ := p.allStories(); !all.objects {
		return "no state had an object, so there was nothing to compare"
	}
	return ""
}

func (p *probe) reportsNothing() string {
	if p.Greeting.Reports == 0 {
		return "needs some reports in hello"
	}
	return ""
}

func (p *probe) gaveNoChanges() string {
	if !p.seen.changes {
		return `no state had "changes": true`
	}
	return p.knowsNothing()
}
