package invariants

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/objects"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Excuses says where even the retail client may end up wrong under an order.
type Excuses = view.Excuses

// End says what is known at a session's end.
type End struct {
	Excuses Excuses
	// Partial says that the server's truth may leave objects out.
	Partial bool
	// Stopped says that a recorder was stopped here, whatever was under way.
	Stopped bool
	// Baseline, for a reordered log with no truth, is the client's state after the log's own order.
	Baseline *sim.State
	// Ask, if set, gives the client inputs and returns the last message that it sent. It reports false if the client failed.
	Ask func(...*sim.Input) (sent wire.Body, answered bool)
}

// NoExcuses serves for a log in its own order.
type NoExcuses struct{}

// Reason excuses no object.
func (NoExcuses) Reason(wire.GUID) string { return "" }

// Unordered excuses no order.
func (NoExcuses) Unordered() string { return "" }

// ending is the checks of one session's end. They find what is wrong with the
// quiet state, and weigh each breach by how much the log can prove.
type ending struct {
	*Judge
	End
}

// record records the breaches of the quiet state, after weigh has had its say on each.
func (e ending) record(breaches []breach.Breach, weigh func(*breach.Breach)) {
	for _, b := range breaches {
		if e.failed.Get(b.GUID) != nil || b.GUID == e.view.Mirror.Player && len(e.playerRoots) > 0 {
			continue
		}
		b.Kind, b.Time = rule.Quiet, e.Now()
		weigh(&b)
		if e.isToldAtItsCause(&b) {
			e.failed.Add(b.GUID)
			continue
		}
		if e.isUndecided(&b) {
			e.doubts.undecided.Add(b.Rule, 1)
			continue
		}
		if e.judgedByTwin() && e.twin.Absorb(&b) {
			continue
		}
		if b.Level == rule.Error {
			e.failed.Add(b.GUID)
		}
		e.explain(&b, false)
		e.found.Add(b)
	}
}

// isUndecided reports whether the correct core ends with the same breach, and only for want of what the recording lacks (GAP-4).
func (e ending) isUndecided(b *breach.Breach) bool {
	v := e.view
	if !v.Recorded || v.CoreShares == nil {
		return false
	}
	since := e.doubts.firstNamed(b.GUID) - gap.Operation
	if b.Field == "overlap" || b.Rule == rule.NothingPending {
		since = e.doubts.sessionBegan
	}
	dark := v.Dark.Hides(gap.Every, since, b.Time) || v.Assumed[b.GUID]
	underWay := e.Stopped && (v.Permits.Held() > 0 || e.recent.names(b.GUID, b.Time-gap.Operation))
	return (dark || underWay) && v.CoreShares(b.String(), b.GUID)
}

// makeRace turns a breach into a race, if there is a reason why retail would go wrong too.
func makeRace(b *breach.Breach, reason string) {
	if reason != "" {
		b.Rule, b.Level, b.Fault = rule.Race, rule.Info, rule.ServerFault
		b.Text += ": " + reason
	}
}

// checkTruth compares the client with the server's truth, and checks all else
// that holds once the network is quiet (CHK-17 to CHK-23).
func (e ending) checkTruth(truth []*Expected) {
	weigh := func(b *breach.Breach) {
		stated := slices.ContainsFunc(truth, func(x *Expected) bool { return x.Object.GUID == b.GUID })
		if e.Partial && !stated && b.Rule != rule.NothingPending {
			b.Level, b.Fault = rule.Info, rule.NoFault
		} else {
			makeRace(b, e.Excuses.Reason(b.GUID))
		}
	}
	check := truthCheck{View: e.view, truth: truth, excuses: e.Excuses}
	e.record(check.objects(), weigh)
	for _, container := range truth {
		members, order := check.lists(container)
		e.record(members, weigh)
		e.record(order, func(b *breach.Breach) { makeRace(b, e.Excuses.Unordered()) })
	}
	e.record(objects.Quiet(e.view, e.Excuses), weigh)
	if !slices.ContainsFunc(e.found, func(c breach.Counted) bool { return c.Level == rule.Error || c.Rule == rule.Race }) && !e.wieldsByRace(truth) {
		e.record(check.readiness(e.Ask), weigh)
	}
}

// wieldsByRace reports whether a race has left the player with an item of which the truth says nothing.
func (e ending) wieldsByRace(truth []*Expected) bool {
	return slices.ContainsFunc(e.view.Mirror.Equipment, func(p sim.Placement) bool {
		return !slices.ContainsFunc(truth, func(x *Expected) bool { return x.Object.GUID == p.Item }) && e.Excuses.Reason(p.Item) != ""
	})
}

// checkBaseline compares the client with its own state after the same messages in their first order (REC-4).
func (e ending) checkBaseline() {
	var breaches breach.List
	for _, d := range Compare(e.view.Mirror.State(), e.Baseline) {
		breaches.Flag(rule.OrderIndependent, d.GUID, d.Field, "%v ends up %s, but in the log's own order %s", d.GUID, d.A, d.B)
	}
	e.record(breaches, func(b *breach.Breach) { makeRace(b, e.Excuses.Reason(b.GUID)) })
}

// checkAlone checks a log that just stops (REC-2). Unless the log is as recorded, all it finds is information.
func (e ending) checkAlone() {
	e.record(objects.Quiet(e.view, e.Excuses), func(b *breach.Breach) {
		switch {
		case !e.view.Recorded:
			b.Level, b.Fault = rule.Info, rule.NoFault
		case e.view.Permits.Held() > 0 || b.Rule == rule.NothingPending || e.recent.names(b.GUID, e.Now()-unfinished):
			b.Level, b.Fault = rule.Warning, rule.NoFault
		case e.isUnreloaded(b):
			b.Level = rule.Warning
		}
	})
}

// isUnreloaded reports whether a breach is of a thrown weapon that the server has left out of the player's hand, as ACE does until the next reload.
func (e ending) isUnreloaded(b *breach.Breach) bool {
	v := e.view
	o, facts := v.Mirror.Get(b.GUID), v.Facts(b.GUID)
	return b.Rule == rule.ItemsInPlace && o != nil && facts != nil && o.Location == wire.MissileWeapon && o.Parent == 0 && facts.AmmoType == 0 &&
		v.CoreShares != nil && v.CoreShares(b.String(), b.GUID)
}

// endsUp words how g ends up otherwise than in the core's state, or returns "".
func (e ending) endsUp(g sim.GUID, core *sim.State) string {
	if d, differs := compareOne(g, newSettled(e.view.Mirror.State()), newSettled(core)); differs {
		return fmt.Sprintf("it ends up %s, whereas for the core it is %s", d.A, d.B)
	}
	return ""
}

// unfinished is how close to a recording's end a message leaves its object in doubt (REC-2).
const unfinished = 2 * time.Second
