package twin

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// past is what has happened to one guid that may have left the client's hidden state unlike the core's.
type past struct {
	// probes holds the kinds of message that the client was not seen to handle well, and the mistakes that it had a chance to make.
	probes root.Probes
	// unparsed holds the messages about it that the client could not read.
	unparsed []*wire.Message
}

// pasts holds the session's.
type pasts struct {
	byGUID idmap.Map[sim.GUID, past]
	// all is the union of their probes, and everyItem holds those that concern all lists and equipment.
	all, everyItem root.Probes
	named          []sim.GUID
}

func (p *pasts) reset() {
	p.byGUID.Clear()
	p.all, p.everyItem = 0, 0
}

var (
	droppingEarly   = root.ProbeOf(root.DropsEarly)
	applyingStale   = root.ProbeOf(root.AppliesStale)
	notWrapping     = root.ProbeOf(root.NoWrap)
	takingOutOfTurn = root.ProbeOf(root.EventsOutOfOrder)
	applyingEcho    = root.ProbeOf(root.AppliesEcho)
	makingStubs     = root.ProbeOf(root.MakesStubs)
	movingOnRequest = root.ProbeOf(root.MovesOnRequest)

	// bodyProbes are those whose mistakes can harm the body side of an object, and itemProbes the others.
	bodyProbes = root.ProbeOf("UpdatePosition", "PositionAndMovement", "UpdateMotion", "VectorUpdate", "ObjDescEvent", "SetState", "ParentEvent", "PickupEvent")
	itemProbes = root.ProbeOf("PlayerDescription", "PutObjInContainer", "WieldObject", "PutObjectIn3D", "InventoryRemoveObject", "SetStackSize", "ViewContents",
		"CloseGroundContainer", "InventoryServerSaveFailed", "PublicUpdatePropertyInstanceId", "PublicUpdatePropertyInt", root.MovesOnRequest, root.EventsOutOfOrder)
)

// remember adds a step to the past of the guids that it names. The core has yet to take it.
func (t *Twin) remember(step *sim.Step) {
	p := &t.pasts
	switch step.Kind {
	case sim.StepInput:
		p.add(step.Input.Item, movingOnRequest)
		return
	case sim.StepOut:
		p.add(step.Message.Subject, movingOnRequest)
		return
	default:
	}
	m := step.Message
	probes := root.ProbeOf(m.Name())
	switch refusal := t.Permits.Step.Refusal; {
	case refusal == permit.OutOfTurn:
		probes |= takingOutOfTurn
	case refusal != permit.NotRefused:
		probes |= applyingStale | notWrapping
	}
	switch body := m.Body.(type) {
	case *wire.PlayerDescription:
		p.everyItem |= probes
	case *wire.UpdateMotion:
		if body.Autonomous != 0 && body.Object == t.core.Player {
			probes |= applyingEcho
		}
	}
	p.named = m.AppendNamed(p.named[:0])
	for _, g := range p.named {
		p.add(g, probes)
	}
	switch o := t.core.Get(m.Subject); {
	case m.Class == wire.ClassWorld && comesEarly(m, t.core):
		p.add(m.Subject, droppingEarly|notWrapping)
	case m.Class != wire.ClassWorld && o == nil:
		p.add(m.Subject, makingStubs)
	case o != nil && slices.Max(o.Stamps[:]) > math.MaxUint8:
		p.add(m.Subject, notWrapping)
	}
}

func (p *pasts) add(g sim.GUID, probes root.Probes) {
	if g != 0 {
		p.byGUID.Ensure(g).probes |= probes
		p.all |= probes
	}
}

// comesEarly reports whether a world message must wait for a description (OBJ-8, OBJ-12).
func comesEarly(m *wire.Message, core *mirror.Mirror) bool {
	if d := m.Description(); d != nil {
		return d.Physics.Parent.Object != 0 && core.Get(d.Physics.Parent.Object) == nil
	}
	switch body := m.Body.(type) {
	case *wire.PlayerCreate:
		return false
	case *wire.ParentEvent:
		if core.Get(body.Parent) == nil {
			return true
		}
	}
	return m.Subject != 0 && core.Get(m.Subject) == nil
}

// forgetIfHandled takes the step's message out of its subject's past, if the client was seen to do as the core did.
func (t *Twin) forgetIfHandled() {
	last := t.Permits.Step.Last
	if last.Message == nil || t.suspects.Has(last.Subject) {
		return
	}
	own, before := t.Mirror.Get(last.Subject), t.Mirror.Before(last.Subject)
	if own != nil && (before == nil || mirror.Diff(own, before)&t.Mirror.Reports != 0) {
		t.pasts.byGUID.Ensure(last.Subject).probes &^= root.ProbeOf(last.Name())
	}
}

// Unparsed takes a message that the client could not read.
func (t *Twin) Unparsed(m *wire.Message) {
	for _, g := range append(m.AppendNamed(nil), m.Recipient) {
		own := t.pasts.byGUID.Ensure(g)
		if !slices.ContainsFunc(own.unparsed, func(other *wire.Message) bool { return other.Code == m.Code }) {
			own.unparsed = append(own.unparsed, m)
		}
	}
}

// unparsedBehind returns the message that the client could not read and that would explain a fault in some aspect of g, or nil.
func (t *Twin) unparsedBehind(g sim.GUID, aspect aspects) *wire.Message {
	for _, m := range t.pasts.byGUID.Ensure(g).unparsed {
		if m.Subject == g && aspectsWrittenBy(m)&aspect != 0 || m.Subject != g && aspect&(aspectLists|aspectEquipment) != 0 && aspectsWrittenBy(m)&aspectLists != 0 {
			return m
		}
	}
	return nil
}

func aspectsWrittenBy(m *wire.Message) aspects {
	switch m.Body.(type) {
	case *wire.ObjDescEvent:
		return aspectAppearance
	case *wire.SetState:
		return aspectState
	case *wire.VectorUpdate:
		return aspectVelocity
	case *wire.UpdateMotion:
		return aspectMotion
	case *wire.UpdatePosition, *wire.PositionAndMovement, *wire.ParentEvent, *wire.PickupEvent:
		return aspectPlace | aspectMotion
	case *wire.SetStackSize:
		return aspectStack | aspectRequest
	case *wire.CreateObject, *wire.UpdateObject, *wire.DeleteObject:
		return ^aspects(0)
	case *wire.Stub:
		return 0
	}
	return sides[itemSide]&^aspectKnown | aspectRequest
}

// rivals returns the probes whose mistakes could have led to a fault in some aspect of g.
func (t *Twin) rivals(g sim.GUID, aspect aspects) root.Probes {
	probes := t.pasts.byGUID.Ensure(g).probes
	for _, holder := range t.holders(g) {
		if holder != t.core.Player {
			probes |= t.pasts.byGUID.Ensure(holder).probes &^ bodyProbes
		}
	}
	if aspect&(aspectLists|aspectEquipment|aspectOwner) != 0 {
		probes |= t.pasts.everyItem
	}
	switch {
	case aspect == aspectKnown:
		return probes
	case aspect.side() == bodySide:
		return probes &^ itemProbes
	}
	return probes &^ bodyProbes
}

// clientUnchanged reports whether the client's last report shows nothing new but stamps.
func (t *Twin) clientUnchanged() bool {
	m := t.Mirror
	return len(m.ChangedLists) == 0 && !m.EquipmentChanged && m.Request == m.RequestBefore &&
		!slices.ContainsFunc(m.Changed, func(o *mirror.Object) bool { return o.Known != o.WasKnown || o.Diff&^sim.FieldStamps != 0 })
}

// guess suggests the root of a breach of the step being judged, whose Kind is its message's or input's.
func (t *Twin) guess(b *breach.Breach) root.Guess {
	g, step := b.GUID, &t.Permits.Step
	aspect := cmp.Or(aspectByName[b.Field], aspectOwner)
	if m := t.unparsedBehind(g, aspect); m != nil {
		return root.Guess{Root: root.Unparsed(m.Name())}
	}
	if earlier := t.lastFault(g); earlier != nil && aspect == aspectKnown && step.Last.Message == nil && t.Acted == nil {
		return cmp.Or(earlier.leader, earlier).Guess // what seemed to have healed had started a timer, or stopped one
	}
	guess := root.Guess{Root: t.likeliestRoot(b, aspect), Kind: b.Kind, Part: aspect.String(), Rivals: t.rivals(g, aspect)}
	if step.Last.Message != nil && t.clientUnchanged() {
		guess.Ignored = step.Last.Name()
	}
	if guess.Root != root.AppliesStale && guess.Root != root.DropsEarly {
		guess.Rivals &^= root.ProbeOf(b.Kind) // a handler may make more than one mistake
	}
	return guess
}

func (t *Twin) likeliestRoot(b *breach.Breach, aspect aspects) string {
	g, step := b.GUID, &t.Permits.Step
	own, core := t.Mirror.Get(g), t.core.Get(g)
	onBody := aspect == aspectKnown || aspect.side() == bodySide
	switch {
	case t.Mirror.Player != t.core.Player:
		return root.Ignores("PlayerCreate")
	case g == t.core.Player && own == nil && t.Mirror.Before(g) == nil:
		return root.LacksPlayer
	case b.Rule == rule.EventOrder, step.Refusal == permit.OutOfTurn:
		return root.EventsOutOfOrder
	case b.Rule == rule.MoveNotice:
		return root.WrongNotices
	case b.Rule == rule.NoStubs:
		return root.MakesStubs
	case b.Rule == rule.OnePlace && own != nil && own.Parent != 0 && (own.Cell != 0 && core != nil && core.Parent != 0 || core != nil && t.Mirror.Get(own.Parent) == nil):
		return root.WrongAttachment
	case b.Rule == rule.DroppedMessage, b.Rule == rule.OneInstance, b.Rule == rule.StampOrder:
		return root.AppliesStale
	case onBody && (t.cameEarly(g) || core == nil && step.Last.Message != nil && step.Last.Subject == g && step.Last.Description() != nil && t.core.Before(g) == nil):
		return root.DropsEarly
	case onBody && step.Refusal != permit.NotRefused && step.Last.Subject == g && own != nil && t.changedIn(g, aspect):
		return root.AppliesStale // a description, of which only some parts are newer
	case b.Kind == "CreateObject" && aspect&(aspectLists|aspectEquipment|aspectRequest) == 0 && own != nil &&
		t.Mirror.Before(g) != nil && mirror.Diff(t.Mirror.Before(g), own)&t.Mirror.Reports == 0:
		return root.IgnoresRepeats
	case aspect == aspectKnown && own == nil:
		return lossRoot(b.Kind, core)
	}
	return t.rootByAspect(b, aspect, own, core)
}

// changedIn reports whether the step changed an aspect of the client's g.
func (t *Twin) changedIn(g sim.GUID, aspect aspects) bool {
	before := t.Mirror.Before(g)
	return before != nil && mirror.Diff(before, t.Mirror.Get(g))&aspect.fields() != 0
}

// lossRoot names the loss of an object: by where it went if the message said, and else by the message.
func lossRoot(kind string, core *sim.Object) string {
	placing := []string{"CreateObject", "UpdateObject", "PlayerDescription", "PutObjInContainer", "WieldObject", "PutObjectIn3D"}
	switch {
	case core == nil || !slices.Contains(placing, kind):
		return root.Destroys(kind)
	case core.Wielder != 0:
		return root.Loses("wielded")
	case core.Container != 0:
		return root.Loses("in-a-container")
	}
	return root.Loses("in-the-world")
}

func (t *Twin) rootByAspect(b *breach.Breach, aspect aspects, own, core *sim.Object) string {
	kind := b.Kind
	switch aspect {
	case aspectRequest:
		return root.WrongRequest
	case aspectEquipment:
		return root.WrongEquipment
	case aspectVelocity:
		if b.Rule == rule.OneWriter {
			return rule.OneVelocityWriter
		}
	case aspectLists:
		if t.Mirror.Listings(b.GUID) > 0 || t.Mirror.Lists(b.GUID) != nil && t.core.Lists(b.GUID) == nil {
			return root.LeavesEntries
		}
		return root.OmitsEntries
	case aspectPlace:
		if own != nil && own.Parent != 0 && (core == nil || core.Parent == 0 || t.Mirror.Get(own.Parent) == nil) && kind != "ParentEvent" || b.Field == "children" {
			return root.WrongAttachment
		}
	case aspectOwner:
		switch {
		case b.Rule == rule.EquipmentOrder:
			return root.EquipmentOrder
		case b.Rule == rule.ExchangeMovesNothing:
			return root.MovesOnRequest
		case b.Rule == rule.OneRequest || b.Rule == rule.ShopRequest:
			return root.WrongRequest
		case t.Permits.Step.Last.Message == nil && t.Acted != nil:
			return root.MovesOnRequest
		case strings.Contains(kind, "UpdateProperty") && own != nil && t.changedIn(b.GUID, aspect):
			return root.ObeysProperties
		case slices.Contains([]string{"PutObjInContainer", "WieldObject", "PutObjectIn3D", "InventoryRemoveObject"}, kind):
			kind = "move-events"
		}
	default:
	}
	return root.Wrong(aspect.String(), kind)
}

// guessAstray suggests why a body is out of reach, after a message that may be nil.
func (t *Twin) guessAstray(g sim.GUID, by *wire.Message, ignored bool) root.Guess {
	if m := t.unparsedBehind(g, aspectPlace); m != nil {
		return root.Guess{Root: root.Unparsed(m.Name())}
	}
	guess := root.Guess{Root: root.Wrong(aspectPlace.String(), "advance"), Part: aspectPlace.String(), Rivals: t.rivals(g, aspectPlace)}
	if by != nil {
		guess.Root = root.Wrong(aspectPlace.String(), by.Name())
		if ignored {
			guess.Ignored = by.Name()
		}
	}
	if g == t.core.Player {
		guess.Root = root.MisplacesPlayer
	}
	return guess
}

// Explain suggests the root of a breach that is no fault of the twin's own: that of the object's
// open fault if it has one, and else likeliest, unless its past tells of a better one.
func (t *Twin) Explain(b *breach.Breach, likeliest string, onBody bool) root.Guess {
	aspect := cmp.Or(aspectByName[b.Field], aspectOwner)
	if onBody {
		aspect = aspectPlace
	}
	f := t.faultOf(b.GUID, aspect)
	if f == nil && b.Kind == rule.Quiet {
		f = cmp.Or(t.faultAround(b), t.lastFault(b.GUID))
	}
	if f != nil && (!onBody || f.wrong&(sides[bodySide]|aspectKnown) != 0) {
		return cmp.Or(f.leader, f).Guess
	}
	if m := t.unparsedBehind(b.GUID, aspect); m != nil {
		return root.Guess{Root: root.Unparsed(m.Name())}
	}
	guess := root.Guess{Root: likeliest, Rivals: t.rivals(b.GUID, aspect)}
	if isShared(b) || b.Field == "lists" {
		guess.Rivals = t.pasts.all&^bodyProbes | t.pasts.everyItem
	}
	return guess
}

// lastFault returns the session's last fault of g, or nil.
func (t *Twin) lastFault(g sim.GUID) *fault {
	for _, f := range slices.Backward(t.faults[t.sessionStart:]) {
		if f.GUID == g {
			return f
		}
	}
	return nil
}
