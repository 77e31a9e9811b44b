// Package twin compares a client with the correct core, which it gives the same
// steps, and decides whether the client's faults last.
package twin

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/internal/mirror"
	"github.com/acreplay/acreplay/internal/rule"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/ledger"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/sim"
)

type guidSet = idmap.Map[sim.GUID, struct{}]

// Twin follows one client. Where it and the core first part on an object tells what caused a later fault.
type Twin struct {
	*view.View
	// found takes what is settled, and failed holds the guids that have an error and are judged no further.
	found  *breach.Collector
	failed *guidSet

	client  *sim.Core
	onState func(*sim.Report)
	core    *mirror.Mirror

	// suspects holds the session's open faults, and healed those that have closed.
	suspects idmap.Map[sim.GUID, suspect]
	healed   []breach.Breach
	// changed holds the guids that are due for comparison.
	changed guidSet
	// gone holds those of them that the core destroyed, each with the deadline that it had, or 0.
	gone idmap.Map[sim.GUID, time.Duration]
	// expiredApart holds the guids that the two let expire at different times,
	// simulated those whose pose is not simply the server's, and misplaced
	// those whose pose a fault may have changed.
	expiredApart, simulated, misplaced guidSet
	// unheeded holds the guids of messages that retail forgets and a better client
	// may keep: a move of an unknown item, and anything for another instance.
	unheeded guidSet
	// listsParted says that the two have disagreed on whether some list holds an item.
	listsParted bool
}

// New returns the twin of the view's client.
func New(v *view.View, found *breach.Collector, failed *guidSet) *Twin {
	core, _ := sim.New(sim.Config{}) // fails only for a bug's name
	t := &Twin{View: v, found: found, failed: failed, client: core, core: &mirror.Mirror{}}
	t.core.Reset(core.Hello().Reports)
	t.onState = t.take
	return t
}

// Reset forgets the session, with its faults.
func (t *Twin) Reset() {
	t.suspects.Clear()
	t.healed = t.healed[:0]
	for _, set := range [...]*guidSet{&t.changed, &t.expiredApart, &t.simulated, &t.misplaced, &t.unheeded} {
		set.Clear()
	}
	t.gone.Clear()
	t.listsParted = false
}

// Take gives the core steps that the client has finished.
func (t *Twin) Take(steps []sim.Step) {
	_ = t.client.Run(steps, t.onState) // past its limits it stops, and the replay of a log that large will too
}

func (t *Twin) take(r *sim.Report) {
	t.core.Apply(r)
	for _, o := range t.core.Changed {
		t.changed.Add(o.Now.GUID)
		if !o.Known {
			deadline, _ := t.gone.Add(o.Now.GUID)
			*deadline = o.Before.Deadline
		}
		if m := &o.Now.Motion; o.Now.Velocity != [3]float32{} || m.Node != sim.NoNode || m.Stuck || o.Known && o.Now.Cell != 0 && walks(m) {
			t.simulated.Add(o.Now.GUID)
		}
	}
}

func walks(m *sim.Motion) bool {
	const held = 0x04000000 // the class bit of walking, running, turning and sidestepping
	return (m.Forward.Command|m.Sidestep.Command|m.Turn.Command)&held != 0
}

// Compare looks for objects on which the last step made the client and the core part, or meet again.
func (t *Twin) Compare() {
	step := &t.Ledger.Step
	for _, o := range t.Mirror.Changed {
		t.changed.Add(o.Now.GUID)
	}
	guids, effects := step.Effects()
	for i, e := range effects {
		g := guids[i]
		t.changed.Add(g)
		if e.Doubtful {
			t.expiredApart.Add(g)
		}
		if step.Refusal == ledger.OtherInstance || e.Moved && t.core.Get(g) == nil && t.core.Before(g) == nil {
			t.unheeded.Add(g)
		}
	}
	for _, accepted := range step.Accepted {
		if accepted.Position != nil && !accepted.Grounded() {
			t.simulated.Add(accepted.Subject)
		}
	}
	if t.Ledger.Ahead() {
		return // the client may rightly have handled what the core still holds
	}
	// A holder goes first, since its fate may explain that of what it holds.
	var held []sim.GUID
	for _, g := range t.changed.Keys() {
		if slices.ContainsFunc(t.holders(g), func(h sim.GUID) bool { return t.changed.Get(h) != nil }) {
			held = append(held, g)
		} else {
			t.compareObject(g)
		}
	}
	for _, g := range held {
		t.compareObject(g)
	}
	t.changed.Clear()
	t.gone.Clear()
}

func (t *Twin) compareObject(g sim.GUID) {
	own, core := t.Mirror.Get(g), t.core.Get(g)
	var wrong aspects
	var fields sim.Fields
	if own != nil && core != nil {
		fields = t.differingFields(own, core)
		wrong = aspectsOf(fields)
	} else if own != core && t.existenceDiffers(g, own, core) {
		wrong = aspectKnown
	}
	if t.equipmentDiffers(g) && (own == nil) == (core == nil) {
		fields, wrong = fields|sim.FieldEquipment, wrong|aspectEquipment
	}
	if wrong&aspectLists != 0 || own != core && (own == nil || core == nil) && t.Mirror.Listings(g) != t.core.Listings(g) {
		t.listsParted = true
	}
	unexplained := t.review(g, wrong)
	if unexplained == 0 || t.failed.Get(g) != nil || t.expiryDiffers(g) {
		return
	}
	if leader := t.leader(g); leader != 0 {
		t.open(g, unexplained, fault{Breach: breach.Breach{GUID: g}, follows: leader})
	} else {
		field := mirror.First(fields & unexplained.fields())
		cause := rule.Cause{Rule: rule.DiffersFromCore, Field: unexplained.String()}
		t.openFault(breach.Breach{Cause: cause, GUID: g, Text: difference(g, field, own, core)}, false)
	}
	if s := t.suspects.Get(g); s != nil {
		s[unexplained.side()].wrong, s[unexplained.side()].compared = unexplained, true
	}
}

// existenceDiffers reports whether it matters that only one of the two knows g.
func (t *Twin) existenceDiffers(g sim.GUID, own, core *sim.Object) bool {
	deadline := t.gone.Get(g)
	expired := core == nil && deadline != nil && *deadline != 0 && *deadline < t.Ledger.Now
	switch {
	case t.faultIn(g, aspectKnown) != nil, expired && t.faultIn(g, aspectOwner|aspectPlace) != nil:
		return true
	case expired, core != nil && core.Deadline != 0:
		if _, added := t.expiredApart.Add(g); added {
			t.note(rule.DiffersFromCore, g, "expiry", "%v expires at another time than in the core, which waits 25 s", g)
		}
		return false
	case core != nil:
		return !ghost(core, t.Mirror.Player)
	}
	// A client need not keep a child waiting for its parent, so only what the core destroyed counts.
	e := t.Ledger.Step.Effect(g)
	return (deadline != nil || e != nil && e.Fresh) && !ghost(own, t.Mirror.Player)
}

func (t *Twin) differingFields(own, core *sim.Object) sim.Fields {
	m := t.Mirror
	fields := mirror.Settled(core, own, m.Player)
	if core.Deadline != 0 && core.Cell == 0 && !m.Owns(own) {
		fields &^= mirror.Triple // on its way out, it is nobody's
	}
	fields &= mirror.Diff(own, core) & m.Reports &^ own.Missing
	if m.Parts.Has(sim.FieldLists) && t.listedAmiss(core) {
		fields |= sim.FieldLists
	}
	return fields
}

// equipmentDiffers reports whether the client's equipment disagrees on g with the core's and with the item's own wielder.
func (t *Twin) equipmentDiffers(g sim.GUID) bool {
	m := t.Mirror
	equipped, core := m.Equipped(g), t.core.Get(g)
	return m.Parts.Has(sim.FieldEquipment) && t.Ledger.Described &&
		equipped != t.core.Equipped(g) && equipped != (core != nil && core.Wielder == m.Player)
}

// listedAmiss reports whether a list that both keep disagrees with the core's and with the item's own container.
func (t *Twin) listedAmiss(core *sim.Object) bool {
	m, g := t.Mirror, core.GUID
	for l := range m.AllLists {
		if listed := m.Listed(g, l.Container); listed != (core.Container == l.Container) && t.core.Lists(l.Container) != nil && listed != t.core.Listed(g, l.Container) {
			return true
		}
	}
	return false
}

// difference words how the client and the core disagree on a field, or on whether g exists.
func difference(g sim.GUID, field sim.Fields, own, core *sim.Object) string {
	switch {
	case field == sim.FieldLists, field == sim.FieldEquipment:
		return fmt.Sprintf("%v is %s in the core, which has it otherwise in its %v", g, mirror.Whereabouts(core), field)
	case core == nil:
		return fmt.Sprintf("%v is still %s, but the core has destroyed it", g, mirror.Whereabouts(own))
	case own == nil:
		return fmt.Sprintf("%v is unknown, but the core has it %s", g, mirror.Whereabouts(core))
	}
	return fmt.Sprintf("%v of %v is %s, but in the core %s", field, g, own.Value(field), core.Value(field))
}

// leader returns the object whose open fault explains a new difference of g, or 0.
func (t *Twin) leader(g sim.GUID) sim.GUID {
	step := &t.Ledger.Step
	candidates, touched := t.holders(g), aspectKnown
	switch {
	case step.Last.Message == nil && t.Acted == nil:
		// Timers hang on where the holder is, and on what the player can see.
		candidates, touched = append(candidates, t.Mirror.Player), aspectKnown|aspectOwner|aspectPlace
	case step.Last.Message != nil && step.Last.Subject != g:
		candidates = append(candidates, step.Last.Subject)
	}
	for _, h := range candidates {
		if f := t.faultIn(h, touched); f != nil {
			return cmp.Or(f.follows, h)
		}
	}
	return 0
}

// ghost reports whether an object is nowhere and not the player's, which is as good as unknown (OBJ-14).
func ghost(o *sim.Object, player sim.GUID) bool {
	return o.Cell == 0 && o.Parent == 0 && o.GUID != player && o.Wielder != player && o.Container == 0
}

// holders returns the containers and parents that either of the two gives g, now or before the step.
func (t *Twin) holders(g sim.GUID) []sim.GUID {
	var holders []sim.GUID
	for _, o := range [...]*sim.Object{t.Mirror.Get(g), t.Mirror.Before(g), t.core.Get(g), t.core.Before(g)} {
		if o == nil {
			continue
		}
		for _, h := range [...]sim.GUID{o.Container, o.Parent} {
			if h != 0 && !slices.Contains(holders, h) {
				holders = append(holders, h)
			}
		}
	}
	return holders
}

// expiryDiffers reports whether g, or what holds it, expired at another time than in the core.
func (t *Twin) expiryDiffers(g sim.GUID) bool {
	return slices.ContainsFunc(append(t.holders(g), g), func(h sim.GUID) bool { return t.expiredApart.Get(h) != nil })
}
