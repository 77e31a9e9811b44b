package twin

import (
	"math"
	"math/bits"
	"slices"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// past is what has happened to one guid that may have left the client's hidden state unlike the core's.
type past struct {
	// probes holds, for each aspect, the kinds of message that bear on it and that the client
	// was not seen to handle well, and the mistakes that it had a chance to make there.
	probes [len(aspectTable)]root.Probes
	// lostOn is the kind of message on which the client lost it while the core kept it, or "".
	lostOn string
	// unparsed holds the messages about it that the client could not read.
	unparsed []*wire.Message
}

// bearingOn returns the probes of any of the aspects.
func (p *past) bearingOn(some aspects) (probes root.Probes) {
	for ; some != 0; some &= some - 1 {
		probes |= p.probes[bits.TrailingZeros16(uint16(some))]
	}
	return probes
}

// pasts holds the session's.
type pasts struct {
	byGUID idmap.Map[sim.GUID, past]
	// all is the union of their probes, and everyItem holds those that concern all lists and equipment.
	all, everyItem root.Probes
	// steering holds those that may explain what the client sends of the player's movement.
	steering root.Probes
	named    []sim.GUID
}

func (p *pasts) reset() {
	p.byGUID.Clear()
	p.all, p.everyItem, p.steering = 0, 0, 0
}

var (
	droppingEarly   = root.ProbeOf(root.DropsEarly)
	notWrapping     = root.ProbeOf(root.NoWrap)
	takingOutOfTurn = root.ProbeOf(root.EventsOutOfOrder)
	applyingEcho    = root.ProbeOf(root.AppliesEcho)
	makingStubs     = root.ProbeOf(root.MakesStubs)
	movingOnRequest = root.ProbeOf(root.MovesOnRequest)

	// refusingFresh holds the mistakes after which a client may take a fresh message for an old one.
	refusingFresh = root.ProbeOf(root.NoWrap, root.MakesStubs, "UpdateObject", "DeleteObject")

	// bodyProbes are those whose mistakes can harm the body side of an object, and itemProbes the others.
	bodyProbes = withOrderProbes("UpdatePosition", "PositionAndMovement", "UpdateMotion", "VectorUpdate", "ObjDescEvent", "SetState", "ParentEvent", "PickupEvent")
	itemProbes = root.ProbeOf("PlayerDescription", "PutObjInContainer", "WieldObject", "PutObjectIn3D", "InventoryRemoveObject", "SetStackSize", "ViewContents",
		"CloseGroundContainer", "InventoryServerSaveFailed", "PublicUpdatePropertyInstanceId", "PublicUpdatePropertyInt", root.MovesOnRequest, root.EventsOutOfOrder)
)

// withOrderProbes returns the probes of some kinds of message, however they come.
func withOrderProbes(kinds ...string) (probes root.Probes) {
	for _, kind := range kinds {
		probes |= root.ProbeOf(kind) | root.EarlyProbe(kind) | root.StaleProbe(kind)
	}
	return probes
}

// remember adds a step to the past of the guids that it names. The core has yet to take it.
func (t *Twin) remember(step *sim.Step) {
	p := &t.pasts
	switch step.Kind {
	case sim.StepInput:
		p.add(step.Input.Item, ownership, movingOnRequest)
		return
	case sim.StepOut:
		p.add(step.Message.Subject, ownership, movingOnRequest)
		return
	default:
	}
	m := step.Message
	probes, reach := root.ProbeOf(m.Name()), aspectsReachedBy(m)
	switch refusal := t.Permits.Step.Refusal; {
	case refusal == permit.OutOfTurn:
		probes |= takingOutOfTurn
	case refusal != permit.NotRefused:
		probes |= root.StaleProbe(m.Name()) | notWrapping
	}
	switch body := m.Body.(type) {
	case *wire.PlayerDescription:
		p.everyItem |= probes
	case *wire.UpdateMotion:
		if body.Autonomous != 0 && body.Object == t.core.Player {
			probes |= applyingEcho
		}
		if o := t.core.Get(body.Object); o != nil && body.Object == t.core.Player && t.Permits.Step.Refusal == permit.NotRefused &&
			(body.Stamp < o.Stamps[wire.ChannelMovement] || body.ServerControl < o.Stamps[wire.ChannelServerControl]) {
			p.steering |= notWrapping
		}
	}
	p.named = m.AppendNamed(p.named[:0])
	for _, g := range p.named {
		p.add(g, reach, probes)
	}
	switch o := t.core.Get(m.Subject); {
	case m.Class == wire.ClassWorld && comesEarly(m, t.core):
		p.add(m.Subject, reach, root.EarlyProbe(m.Name())|notWrapping)
	case m.Class != wire.ClassWorld && o == nil:
		p.add(m.Subject, everyAspect, makingStubs)
	case o != nil && slices.Max(o.Stamps[:]) > math.MaxUint8:
		p.add(m.Subject, reach, notWrapping)
	}
}

func (p *pasts) add(g sim.GUID, reach aspects, probes root.Probes) {
	if g == 0 || probes == 0 {
		return
	}
	p.all |= probes
	for own := p.byGUID.Ensure(g); reach != 0; reach &= reach - 1 {
		own.probes[bits.TrailingZeros16(uint16(reach))] |= probes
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
		handled, probes := root.ProbeOf(last.Name()), &t.pasts.byGUID.Ensure(last.Subject).probes
		for i := range probes {
			probes[i] &^= handled
		}
	}
}

// noteLoss follows whether the client has lost an object that the core kept. That is no fault while the object is nowhere.
func (t *Twin) noteLoss(d *difference) {
	switch last := t.Permits.Step.Last; {
	case d.core == nil:
		if own := t.pasts.byGUID.Get(d.guid); own != nil {
			own.lostOn = ""
		}
	case d.own == nil && last.Message != nil && t.Mirror.Before(d.guid) != nil:
		t.pasts.byGUID.Ensure(d.guid).lostOn = last.Name()
	}
}

// lostOn returns the kind of message on which the client lost g or what holds it, or "".
func (t *Twin) lostOn(g sim.GUID) string {
	for _, h := range slices.Concat([]sim.GUID{g}, t.holders(g)) {
		if own := t.pasts.byGUID.Get(h); own != nil && own.lostOn != "" {
			return own.lostOn
		}
	}
	return ""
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
	if m.Kind.Audience == wire.QualityAdapters {
		return 0
	}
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
		return everyAspect
	case *wire.Stub:
		return 0
	}
	return sides[itemSide]&^aspectKnown | aspectRequest
}

const (
	everyAspect aspects = 1<<len(aspectTable) - 1
	// The aspects of either group hang together: a mistake in one may show first in another.
	ownership = aspectOwner | aspectLists | aspectEquipment | aspectRequest
	travel    = aspectPlace | aspectMotion | aspectVelocity
)

// aspectsReachedBy returns those in which a mistake with a message can show, at once or later.
func aspectsReachedBy(m *wire.Message) aspects {
	reach := aspectsWrittenBy(m)
	switch m.Body.(type) {
	case *wire.CreateObject, *wire.UpdateObject, *wire.DeleteObject, *wire.SetStackSize, *wire.PropertyInt:
	default:
		reach &^= aspectStack
	}
	if reach&travel != 0 {
		reach |= travel
	}
	return reach
}

// rivals returns the probes whose mistakes could have led to a fault in some aspect of g.
func (t *Twin) rivals(g sim.GUID, aspect aspects) root.Probes {
	bearing := aspect
	if aspect == aspectKnown {
		bearing |= ownership | aspectPlace // they start and stop its timer
	}
	probes := t.pasts.byGUID.Ensure(g).bearingOn(bearing)
	for _, holder := range t.holders(g) {
		if holder != t.core.Player && aspect&(aspectKnown|ownership|aspectPlace) != 0 {
			probes |= t.pasts.byGUID.Ensure(holder).bearingOn(aspectKnown|ownership) &^ bodyProbes
		}
	}
	if aspect&(aspectLists|aspectEquipment|aspectOwner) != 0 {
		probes |= t.pasts.everyItem
	}
	if aspect != aspectKnown && aspect.side() == bodySide {
		return probes &^ itemProbes
	}
	return probes
}

// writesAnew reports whether the step's message, fresh and in order, sets an aspect of g whatever it was before.
// A fault there cannot be left over from an earlier message.
func (t *Twin) writesAnew(g sim.GUID, aspect aspects) bool {
	step := &t.Permits.Step
	switch last := step.Last; {
	case last.Message == nil || last.Subject != g || step.Refusal != permit.NotRefused:
		return false
	case last.Description() != nil:
		return aspect&(aspectLists|aspectEquipment|aspectRequest) == 0 && t.Mirror.Before(g) == nil && t.core.Before(g) == nil
	default:
		return aspect&aspectsWrittenBy(last.Message)&(sides[bodySide]|aspectStack)&aspectsReachedBy(last.Message) != 0
	}
}
