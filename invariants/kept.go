package invariants

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/trace"
)

// Consult gives the judge the server's word on a log that is as it was recorded, until the next Reset. Its
// messages must reach the server's judge some time before their steps reach this one.
func (j *Judge) Consult(s *server.Client) { j.server = s }

// noteLosses keeps, for each item that the client has just lost, the step in which that happened.
func (j *Judge) noteLosses() {
	m := j.view.Mirror
	for _, o := range m.Changed {
		hadHolder := o.WasKnown && (o.Before.Container != 0 || o.Before.Wielder != 0)
		if g := o.Now.GUID; hadHolder && (!o.Known || o.Diff&mirror.Triple != 0) {
			b, _ := j.losses.Add(g)
			*b = loss{j.view.Permits.Step.Last, j.Now()}
		}
	}
	if holdings.IsSweepDue(j.losses.Len(), j.sweptLosses) {
		j.sweepLosses()
	}
}

// sweepLosses forgets the old losses of items that the server does not say that the player holds.
func (j *Judge) sweepLosses() {
	for _, g := range slices.Clone(j.losses.Keys()) {
		if j.Now()-j.losses.Get(g).at > holdings.KeptFor && (j.server == nil || !j.server.HoldsOrEndedWith(g)) {
			j.losses.Delete(g)
		}
	}
	j.sweptLosses = j.losses.Len()
}

// loss is the message with which a client last lost or moved an item. It has none if time did it.
type loss struct {
	trace.Arrival
	at time.Duration
}

// checkLogin compares the session's login with what the client had at the end of the character's last one (LOG-6), and keeps what it has now.
func (e ending) checkLogin(end *server.Ending) {
	m := e.view.Mirror
	if !m.Reports.Has(mirror.Triple) {
		return
	}
	if before := e.departures[end.Player]; before != nil {
		isTheServers := func(b breach.Breach) bool { return e.server.HasTold(&b) }
		e.addUnlessDark(slices.DeleteFunc(end.Login.Compare(before), isTheServers)...)
	}
	now := &server.Departure{Began: end.Began, IsPartial: end.IsPartial}
	for o := range m.Objects {
		if o.GUID != m.Player && m.Owns(o) {
			p := server.Possession{Item: o.GUID, Container: o.Container, Location: o.Location, IsAssumed: e.view.Assumed[o.GUID]}
			if m.Shows(o, sim.FieldStack) {
				p.Stack = int64(o.Stack)
			}
			now.Possessions = append(now.Possessions, p)
		}
	}
	if e.departures == nil {
		e.departures = map[sim.GUID]*server.Departure{}
	}
	e.departures[end.Player] = now
}

// checkKept flags each item that the server says that the player holds, and that the correct core lacks once all is quiet (SND-19).
func (e ending) checkKept(end *server.Ending) {
	v := e.view
	if !v.Mirror.Reports.Has(sim.FieldContainer|sim.FieldWielder) || v.Permits.Held() > 0 {
		return
	}
	for _, h := range end.Held {
		if o := v.Mirror.Get(h.GUID); o != nil && (v.Mirror.Owns(o) || o.Container != 0 && v.Assumed[o.Container]) {
			continue
		}
		b := *breach.New(rule.Cause{Rule: rule.ClientCanKeep, Kind: rule.Quiet, Field: "known"}, e.Now(), h.GUID, "")
		b.Needs, b.Since, b.Until = gap.Every, e.doubts.sessionBegan, e.Now()
		why := "no message shows why"
		switch lost := e.losses.Get(h.GUID); {
		case h.EarlyDelete.Message != nil:
			b.Time, b.Record = h.EarlyDelete.At, h.EarlyDelete.ID
			why = fmt.Sprintf("%v came before any description, waited for one, and then destroyed it", h.EarlyDelete)
			if end.Modelled {
				b.Level = rule.Info
			}
		case lost != nil && lost.Message != nil:
			b.Time, b.Record, why = lost.at, lost.ID, fmt.Sprintf("it lost the item on %v", lost.Message)
		case lost != nil:
			b.Time, why = lost.at, "the item's timer ran out, since no message stopped it"
		}
		b.Text = fmt.Sprintf("the player holds %v by the server's word, but a correct client does not: %s", h.GUID, why)
		if v.CoreShares == nil || v.CoreShares(b.String(), h.GUID) {
			e.addUnlessDark(b)
		}
	}
}

// isToldAtItsCause reports whether a rule on servers has told of the object of a breach that the correct core has too.
func (e ending) isToldAtItsCause(b *breach.Breach) bool {
	v := e.view
	isLost := slices.ContainsFunc(e.found, func(told breach.Counted) bool { return told.Rule == rule.ClientCanKeep && told.IsAbout(b.GUID) })
	return e.server != nil && v.CoreShares != nil && (isLost || e.server.HasTold(b)) && v.CoreShares(b.String(), b.GUID)
}
