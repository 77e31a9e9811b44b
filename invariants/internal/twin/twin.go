// Package twin compares a client with the correct core, which it gives the same
// steps. It decides whether the client's faults last, and guesses at their roots.
package twin

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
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

	// faults holds all since the log began, and those of the session from index sessionStart.
	faults       []*fault
	sessionStart int
	// suspects holds the objects that have an open fault.
	suspects idmap.Map[sim.GUID, suspect]
	sendings sendings
	pasts    pasts
	poses    poses
	outboxes outboxes
	// outOfTurn is the first event that the client handled while the core held it.
	outOfTurn *fault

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
	// expiredInside holds the guids that the core last knew in a container, with a timer running.
	expiredInside guidSet
	// closed holds the containers that the server has closed, and not listed since.
	closed guidSet
	// walkedBack holds the objects that came into view again while the server walked the player. A client with no physics never got there.
	walkedBack guidSet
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

// Reset forgets the log, with its faults.
func (t *Twin) Reset() {
	t.faults = nil
	t.sendings.expected.Clear()
	t.BeginSession()
}

// BeginSession forgets all but the faults.
func (t *Twin) BeginSession() {
	t.sessionStart, t.outOfTurn, t.listsParted = len(t.faults), nil, false
	t.suspects.Clear()
	for _, set := range [...]*guidSet{&t.changed, &t.expiredApart, &t.simulated, &t.misplaced, &t.unheeded, &t.expiredInside, &t.closed, &t.walkedBack} {
		set.Clear()
	}
	t.gone.Clear()
	t.sendings.highestOp = 0
	t.pasts.reset()
	t.poses.reset()
	t.outboxes.reset()
}

// Take gives the core steps that the client has finished.
func (t *Twin) Take(steps []sim.Step) {
	for i := range steps {
		if step := &steps[i]; step.Message != nil || step.Input != nil {
			t.takeSending(step)
			t.remember(step)
			t.poses.take(step)
			t.followClosing(step.Message)
		}
	}
	// Past its limits the core stops, and the replay of a log that large will too.
	if !t.comparesSent() {
		_ = t.client.Run(steps, t.onState)
		return
	}
	for i := range steps {
		t.followStep(&steps[i])
		_ = t.client.Run(steps[i:i+1], t.onState)
		t.outboxes.pass(&steps[i])
	}
}

func (t *Twin) take(r *sim.Report) {
	t.core.Apply(r)
	if t.comparesSent() {
		t.takeDue(r)
	}
	for _, o := range t.core.Changed {
		t.changed.Add(o.Now.GUID)
		if !o.Known {
			*t.gone.Ensure(o.Now.GUID) = o.Before.Deadline
		}
		if !o.Known && o.Before.Container != 0 && o.Before.Deadline != 0 {
			t.expiredInside.Add(o.Now.GUID)
		} else {
			t.expiredInside.Delete(o.Now.GUID)
		}
		switch {
		case !o.Known || o.Now.Deadline != 0:
			t.walkedBack.Delete(o.Now.GUID)
		case o.Before.Deadline != 0 && t.isWalkedToAnotherCell():
			t.walkedBack.Add(o.Now.GUID)
		}
		if m := &o.Now.Motion; o.Now.Velocity != [3]float32{} || m.Node != sim.NoNode || m.Stuck || o.Known && o.Now.Cell != 0 && walks(m) {
			t.simulated.Add(o.Now.GUID)
		}
	}
	for _, container := range t.core.ChangedLists {
		t.changed.Add(container)
	}
}

// isWalkedToAnotherCell reports whether a move that the server ordered has just taken the core's player over the edge of a cell.
func (t *Twin) isWalkedToAnotherCell() bool {
	before, now := t.core.Before(t.core.Player), t.core.Get(t.core.Player)
	return before != nil && now != nil && before.Cell != now.Cell && before.Stamps == now.Stamps && before.Motion.Node != sim.NoNode
}

func walks(m *sim.Motion) bool {
	const held = 0x04000000 // the class bit of walking, running, turning and sidestepping
	return (m.Forward.Command|m.Sidestep.Command|m.Turn.Command)&held != 0
}

// Compare looks for objects on which the last step made the client and the core part, or meet again.
func (t *Twin) Compare() {
	t.gatherChanged()
	if t.WithinIdle {
		return // the core takes an idle step whole, at its end
	}
	t.followPoses()
	if t.Permits.Ahead() {
		t.noteOutOfTurn()
		return // the client may rightly have handled what the core still holds
	}
	// A holder goes first, since its fate may explain that of what it holds.
	var held []sim.GUID
	for _, g := range t.changed.Keys() {
		if slices.ContainsFunc(t.holders(g), t.changed.Has) {
			held = append(held, g)
		} else {
			t.compareObject(g)
		}
	}
	for _, g := range held {
		t.compareObject(g)
	}
	t.forgetIfHandled()
	t.changed.Clear()
	t.gone.Clear()
}

// gatherChanged adds to those that the core changed the guids that the client changed, and those that the step named.
func (t *Twin) gatherChanged() {
	step, m := &t.Permits.Step, t.Mirror
	for _, o := range m.Changed {
		t.changed.Add(o.Now.GUID)
	}
	for _, container := range m.ChangedLists {
		t.changed.Add(container)
	}
	if m.Request != t.core.Request || m.Request != m.RequestBefore || t.core.Request != t.core.RequestBefore {
		for _, request := range [...]sim.Request{m.Request, m.RequestBefore, t.core.Request, t.core.RequestBefore} {
			if request.Outstanding {
				t.changed.Add(request.Item)
			}
		}
	}
	guids, effects := step.Effects()
	for i, e := range effects {
		g := guids[i]
		t.changed.Add(g)
		if e.Doubtful {
			t.expiredApart.Add(g)
		}
		if step.Refusal == permit.OtherInstance || e.Moved && t.core.Get(g) == nil && t.core.Before(g) == nil {
			t.unheeded.Add(g)
		}
	}
	for _, accepted := range step.Accepted {
		if accepted.Position != nil && !accepted.Grounded() {
			t.simulated.Add(accepted.Subject)
		}
	}
}

func (t *Twin) compareObject(g sim.GUID) {
	d := t.differenceOf(g)
	t.noteLoss(&d)
	if d.aspects&aspectLists != 0 || d.own != d.core && (d.own == nil || d.core == nil) && t.Mirror.Listings(g) != t.core.Listings(g) {
		t.listsParted = true
	}
	unexplained := t.review(&d)
	if unexplained == 0 || t.failed.Has(g) || t.expiryDiffers(g) {
		return
	}
	var f *fault
	// Nothing that happens to another object takes a body out of reach.
	if leader := t.leader(g, unexplained); leader != nil && d.fields&unexplained.fields()&^sim.FieldStamps != sim.FieldOrigin {
		f = t.follow(g, unexplained, leader)
	} else {
		f = t.openDifference(&d, unexplained)
	}
	f.wrong, f.compared = unexplained, true
	t.weigh(f, &d)
}

// openDifference opens the fault of a difference that broke no rule.
func (t *Twin) openDifference(d *difference, unexplained aspects) *fault {
	field := mirror.First(d.fields & unexplained.fields())
	cause := rule.Cause{Rule: rule.DiffersFromCore, Field: unexplained.String()}
	b := *breach.New(cause, 0, d.guid, "%s", t.words(d, field))
	if field == sim.FieldOrigin {
		return t.openAstray(b)
	}
	f := t.openFault(b, false)
	if field == sim.FieldRequest {
		f.Cause = rule.Cause{Rule: rule.NothingPending, Kind: rule.Quiet, Field: "request"}
	}
	if e := t.Permits.Step.Effect(d.guid); e != nil && e.Fresh && t.unheeded.Has(d.guid) && d.own != nil {
		f.mayBeBetter = true
	}
	return f
}

// leader returns the open fault of another object, or of g's other side, that explains a new difference of g, or nil.
func (t *Twin) leader(g sim.GUID, wrong aspects) *fault {
	step := &t.Permits.Step
	candidates, touched := t.holders(g), aspectKnown
	switch {
	case wrong == aspectRequest:
		// A request that is stuck blocks the next, and one for an item that is astray may be another.
		if f := cmp.Or(t.faultOf(g, wrong), t.faultOf(t.core.Request.Item, wrong)); f != nil {
			return cmp.Or(f.leader, f)
		}
		candidates, touched = t.suspects.Keys(), aspectRequest
	case step.Last.Message == nil && t.Acted == nil:
		// Timers hang on where the holder is, and on what the player can see.
		candidates, touched = append(candidates, t.Mirror.Player), aspectKnown|aspectOwner|aspectPlace
	default:
		// A client that lacks the player can still tell what it owns. Only what hangs on it must suffer (VRD-5).
		if !t.hangsOn(g, t.Mirror.Player) || wrong&(aspectKnown|aspectPlace) == 0 || step.Last.Message == nil || step.Last.Description() == nil && !t.isParentEvent() {
			candidates = slices.DeleteFunc(candidates, func(h sim.GUID) bool { return h == t.Mirror.Player })
		}
		if step.Last.Message != nil && step.Last.Subject != g {
			candidates = append(candidates, step.Last.Subject)
		}
	}
	for _, h := range candidates {
		if f := t.faultIn(h, touched); f != nil {
			return cmp.Or(f.leader, f)
		}
	}
	return nil
}

func (t *Twin) isParentEvent() bool {
	if last := t.Permits.Step.Last; last.Message != nil {
		_, is := last.Body.(*wire.ParentEvent)
		return is
	}
	return false
}

// hangsOn reports whether the core has g attached to parent.
func (t *Twin) hangsOn(g, parent sim.GUID) bool {
	o := t.core.Get(g)
	return o != nil && o.Parent == parent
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
	return slices.ContainsFunc(append(t.holders(g), g), t.expiredApart.Has)
}
