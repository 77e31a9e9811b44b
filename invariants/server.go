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
	"github.com/acreplay/acreplay/sim/wire"
)

// Served checks a message against the rules on what a server says. The log must be as it was recorded,
// and its messages come in emission order, each some time before its step. op is the record's.
func (j *judge) Served(at time.Duration, id uint32, m *wire.Message, assumed bool, op uint32) {
	j.served.Take(holdings.Entry{Message: m, At: at, ID: id}, assumed, op != 0)
	j.takeServed()
}

// EndServed says that no more messages follow.
func (j *judge) EndServed() {
	j.served.EndSession()
	j.takeServed()
}

// Decided counts the purchases, sales, trades and divisions of a stack that were judged since Reset.
func (j *judge) Decided() map[string]int { return j.served.Decided }

func (j *judge) takeServed() {
	s := &j.served
	if len(s.Found)+len(s.Undecided) == 0 {
		return
	}
	j.addUnlessDark(s.Found...)
	for _, name := range s.Undecided {
		j.doubts.count(name)
	}
	s.Found, s.Undecided = s.Found[:0], s.Undecided[:0]
}

// noteLosses keeps, for each item that the client has just lost, the step in which that happened.
func (j *judge) noteLosses() {
	m := j.view.Mirror
	for _, o := range m.Changed {
		hadHolder := o.WasKnown && (o.Before.Container != 0 || o.Before.Wielder != 0)
		if g := o.Now.GUID; hadHolder && (!o.Known || o.Diff&mirror.Triple != 0) {
			b, _ := j.losses.Add(g)
			*b = loss{j.view.Ledger.Step.Last, j.Now()}
		}
	}
	if holdings.IsSweepDue(j.losses.Len(), j.sweptLosses) {
		j.sweepLosses()
	}
}

// sweepLosses forgets the old losses of items that the server does not say that the player holds.
func (j *judge) sweepLosses() {
	for _, g := range slices.Clone(j.losses.Keys()) {
		if j.Now()-j.losses.Get(g).at > holdings.KeptFor && !j.served.HoldsOrEndedWith(g) {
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

// checkKept flags each item that the server says that the player holds, and that the correct core lacks once all is quiet (SND-19).
func (e ending) checkKept() {
	if len(e.served.Endings) == 0 {
		return
	}
	end, v := e.served.Endings[0], e.view
	e.served.Endings = e.served.Endings[1:]
	if !v.Mirror.Reports.Has(sim.FieldContainer|sim.FieldWielder) || v.Ledger.Held() > 0 {
		return
	}
	for _, h := range end.Held {
		if o := v.Mirror.Get(h.GUID); o != nil && (v.Mirror.Owns(o) || o.Container != 0 && v.Assumed[o.Container]) {
			continue
		}
		b := breach.Breach{
			Cause: rule.Cause{Rule: server.ClientCanKeep, Kind: rule.Quiet, Field: "known"}, Level: breach.Warning, Fault: breach.Server,
			GUID: h.GUID, Time: e.Now(), Needs: gap.Every, Since: e.doubts.sessionBegan, Until: e.Now(),
		}
		why := "no message shows why"
		switch lost := e.losses.Get(h.GUID); {
		case h.EarlyDelete.Message != nil:
			b.Time, b.Record = h.EarlyDelete.At, h.EarlyDelete.ID
			why = fmt.Sprintf("%v came before any description, waited for one, and then destroyed it", h.EarlyDelete)
			if end.Modelled {
				b.Level = breach.Info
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

// isToldAtItsCause reports whether a server's rule has told, at least as gravely, of the object of a breach that the correct core has too.
func (e ending) isToldAtItsCause(b *breach.Breach) bool {
	v := e.view
	return v.Recorded && v.CoreShares != nil && slices.ContainsFunc(e.found, func(told breach.Counted) bool {
		isAbout := told.GUID == b.GUID || slices.ContainsFunc(told.Others, func(p breach.Place) bool { return p.GUID == b.GUID })
		isAbout = isAbout || told.Rule == server.SlotShared && b.Field == "overlap" // either item may stand for the pair
		isServed := slices.ContainsFunc(server.Rules, func(r server.Rule) bool { return r.Name == told.Rule })
		return isAbout && isServed && told.Fault == breach.Server && (told.Level <= b.Level || told.Level == breach.Info || told.Rule == server.ClientCanKeep)
	}) && v.CoreShares(b.String(), b.GUID)
}
