package sim

import (
	"github.com/acreplay/acreplay/sim/internal/inventory"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/internal/world"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

// reporter fills one Report again and again from the core's own state.
type reporter struct {
	Report
	// guids backs the report's lists and children.
	guids []GUID
	// ground and mode are as last reported.
	ground GUID
	mode   wire.CombatMode
}

// send reports what changed since the last report.
func (r *reporter) send(w *world.World, step int, frame int64, ended bool, to func(*Report)) {
	r.Step, r.Frame, r.Ended = step, frame, ended
	r.Objects, r.Lists, r.Gone, r.ListsGone = r.Objects[:0], r.Lists[:0], r.Gone[:0], r.ListsGone[:0]
	r.Notices, r.Sent, r.guids = r.Notices[:0], r.Sent[:0], r.guids[:0]
	r.QualitiesChanged = 0
	r.fillChanges(w)
	if r.ChangesOnly = !w.Forgot; w.Forgot {
		r.Objects, r.Lists, r.Gone, r.ListsGone = r.Objects[:0], r.Lists[:0], r.Gone[:0], r.ListsGone[:0]
		r.fillWhole(w)
	}
	for _, n := range w.Inventory.Notices {
		r.Notices = append(r.Notices, Notice{n.Item, Triple(n.From), Triple(n.To), n.Slot})
	}
	for i := range w.Outbox.Sent {
		sent := &w.Outbox.Sent[i]
		r.Sent = append(r.Sent, Sent{sent.Step, &sent.Message})
	}
	r.fillMovement(w)
	to(&r.Report)
	w.Forgot, w.Inventory.EquipmentChanged, w.Inventory.Notices = false, false, w.Inventory.Notices[:0]
	w.Ticks, w.Played, w.Own.Changed = w.Ticks[:0], w.Played[:0], 0
	w.Outbox.Clear()
}

func (r *reporter) fillChanges(w *world.World) {
	if r.EquipmentChanged = w.Inventory.EquipmentChanged; !r.EquipmentChanged && w.Objects.Marks()+w.Inventory.Lists.Marks() == 0 {
		r.fillScalars(w)
		return
	}
	w.Objects.Changes(
		func(o *objects.Object) { r.addObject(w, o) },
		func(g GUID) { r.Gone = append(r.Gone, g) },
	)
	w.Inventory.Lists.Changes(func(container GUID, c *inventory.Contents) {
		if c == nil {
			r.ListsGone = append(r.ListsGone, container)
		} else {
			r.addLists(container, c)
		}
	})
	if r.EquipmentChanged {
		r.fillEquipment(w)
	}
	if r.EquipmentChanged || len(r.Objects)+len(r.Gone) > 0 {
		r.Ammunition = w.Inventory.Ammunition()
	}
	r.fillScalars(w)
}

func (r *reporter) fillWhole(w *world.World) {
	for _, o := range w.Objects.Entries() {
		if o.Known {
			r.addObject(w, o)
		}
	}
	for container, c := range w.Inventory.Lists.All() {
		r.addLists(container, c)
	}
	r.fillEquipment(w)
	r.Ammunition = w.Inventory.Ammunition()
	r.fillQualities(w, FieldQualities)
	r.fillScalars(w)
}

// fillQualities shows some parts of the player's own state. The report shares the tables with the core.
func (r *reporter) fillQualities(w *world.World, parts Fields) {
	r.QualitiesChanged |= parts
	r.ground, r.mode = w.Inventory.Ground(), w.Combat.Mode
	for part := range parts.QualityParts {
		switch part {
		case quality.Ground:
			r.Qualities.SetNumber(part, int64(r.ground))
		case quality.CombatMode:
			r.Qualities.SetNumber(part, int64(max(r.mode, wire.ModePeace)))
		default:
			r.Qualities[part] = w.Own.Tables[part]
		}
	}
}

func (r *reporter) fillScalars(w *world.World) {
	if w.Own.Changed != 0 || r.ground != w.Inventory.Ground() || r.mode != w.Combat.Mode {
		r.fillQualities(w, Fields(w.Own.Changed)*firstQualityField|FieldOf(quality.Ground)|FieldOf(quality.CombatMode))
	}
	r.Exchange = Exchange(w.Inventory.Exchange)
	r.Player, r.ServerControl, r.RenderOrigin = w.Objects.Player, !w.Control.InControl, w.Origin.Cell
	r.Request = Request{w.Inventory.Request.Outstanding, w.Inventory.Request.Item}
	r.HeldEvents, r.Placeholders = w.Events.Held(), w.Objects.TimedPlaceholders()
}

func (r *reporter) fillEquipment(w *world.World) {
	r.Equipment = r.Equipment[:0]
	for _, p := range w.Inventory.Equipment {
		r.Equipment = append(r.Equipment, Placement{p.Item, p.Location})
	}
}

func (r *reporter) addObject(w *world.World, o *objects.Object) {
	from := len(r.guids)
	for _, child := range o.Children {
		if w.Objects.Known(child) != nil {
			r.guids = append(r.guids, child)
		}
	}
	// It is filled where it lies, since copying it would take as long again.
	r.Objects = append(r.Objects, Object{})
	shown, body := &r.Objects[len(r.Objects)-1], &o.Body
	shown.GUID, shown.Parent, shown.Children = o.GUID, o.Parent, r.since(from)
	shown.Container, shown.Wielder, shown.Location, shown.Stack = o.Item.Container, o.Item.Wielder, o.Item.Location, max(o.Item.Stack, 1)
	shown.Cell, shown.State, shown.Appearance, shown.Deadline = body.Position.Cell, body.State, o.Appearance, o.Deadline
	shown.Origin = body.Position.Origin
	shown.Rotation = body.Position.Rotation
	shown.Velocity = body.Velocity
	shown.Stamps = o.Stamps
	shown.Openable, shown.Icon, shown.Structure = o.Item.Behavior&wire.BehaviorOpenable != 0, o.Item.Icon, o.Item.Structure
	if body.InWorld() {
		fillMotion(&shown.Motion, o)
	}
}

func (r *reporter) addLists(container GUID, c *inventory.Contents) {
	r.Lists = append(r.Lists, Lists{container, r.keep(c.Items), r.keep(c.Packs)})
}

func (r *reporter) keep(list []GUID) []GUID {
	from := len(r.guids)
	r.guids = append(r.guids, list...)
	return r.since(from)
}

// since returns nil for none, so that equal states compare equal however
// much the buffer held before.
func (r *reporter) since(from int) []GUID {
	if from == len(r.guids) {
		return nil
	}
	return r.guids[from:len(r.guids):len(r.guids)]
}

func fillMotion(m *Motion, o *objects.Object) {
	s, state := &o.Motion, &o.Motion.Interpreted
	m.Style, m.Forward, m.Sidestep, m.Turn = state.Style, Axis(state.Forward), Axis(state.Sidestep), Axis(state.Turn)
	m.Omega = o.Body.Omega
	m.Ground, m.Grounded, m.Stuck, m.Interpolating = o.Body.Ground, o.Body.Grounded, s.Stick.Target != 0, s.Path.Active()
	if !s.MoveTo.Active() {
		return
	}
	if node := s.MoveTo.Node(); node.Walk {
		m.Node = WalkNode
	} else {
		m.Node, m.Heading = TurnNode, node.Heading
	}
}

func (r *reporter) fillMovement(w *world.World) {
	r.Ticks, r.Played = r.Ticks[:0], r.Played[:0]
	for i := range w.Ticks {
		t := &w.Ticks[i]
		r.Ticks = append(r.Ticks, Tick{})
		tick := &r.Ticks[i]
		tick.Object, tick.Quanta, tick.Carried, tick.Remainder, tick.Dropped = t.Object, t.Count(), t.Carried, t.Remainder, t.Dropped
		for q := range tick.Quanta {
			tick.Shortest, tick.Longest, tick.Spent = t.At(q), t.At(0), tick.Spent+float64(t.At(q))
		}
	}
	for _, p := range w.Played {
		r.Played = append(r.Played, Played{p.Object, p.Command, p.Speed, p.Listed, p.Stamp, p.Kind, p.Route})
	}
}
