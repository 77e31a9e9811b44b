package invariants

import (
	"fmt"
	"math"
	"slices"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/invariants/internal/mirror"
	"github.com/acreplay/acreplay/sim"
)

// poseTolerance is how far from the core's a resting object may lie, in metres.
const poseTolerance = 0.1

// twin is the correct core, given the same steps as a client that is not the
// core. Where the two first part on an object tells what caused a later fault.
type twin struct {
	core    *sim.Core
	onState func(*sim.Report)
	mirror  mirror.Mirror
	// done is how many of the batch's steps it has had.
	done int
	// changed holds the guids that it changed since the last comparison.
	changed idmap.Map[sim.GUID, twinChange]
	// adrift holds the guids that the two let expire at different times, and
	// simulated those whose pose is not simply the server's.
	adrift, simulated idmap.Map[sim.GUID, struct{}]
}

// twinChange says that the twin's object went, by its timer or by a message.
type twinChange struct{ expired, deleted bool }

func newTwin() *twin {
	core, _ := sim.New(sim.Config{}) // fails only for a bug's name
	t := &twin{core: core}
	t.onState = t.take
	return t
}

func (t *twin) forgetSession() {
	t.changed.Clear()
	t.adrift.Clear()
	t.simulated.Clear()
}

// catchUp gives the twin the batch's steps before end.
func (t *twin) catchUp(steps []sim.Step, end int) {
	_ = t.core.Run(steps[t.done:end], t.onState) // past its limits it stops, and the replay of a log that large will too
	t.done = end
}

func (t *twin) take(r *sim.Report) {
	t.mirror.Apply(r)
	for _, o := range t.mirror.Changed {
		change, added := t.changed.Add(o.Now.GUID)
		if added || !o.Known {
			*change = twinChange{!o.Known && o.Before.Deadline != 0, !o.Known && o.Before.Deadline == 0}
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

// compareWithTwin looks for objects on which the last step made the client and the core part.
func (c *Checker) compareWithTwin() {
	t, step := c.twin, &c.ledger.Step
	for _, o := range c.mirror.Changed {
		if change, added := t.changed.Add(o.Now.GUID); added {
			*change = twinChange{}
		}
	}
	guids, effects := step.Effects()
	for i, e := range effects {
		if e.Doubtful {
			t.adrift.Add(guids[i])
		}
	}
	for _, accepted := range step.Accepted {
		if accepted.Position != nil && !tellsContact(accepted.Message) {
			t.simulated.Add(accepted.Subject)
		}
	}
	if c.ledger.Ahead() {
		return // the client may rightly have handled what the core still holds
	}
	for g, change := range t.changed.All() {
		c.compareObject(g, *change)
	}
	t.changed.Clear()
}

func (c *Checker) compareObject(g sim.GUID, change twinChange) {
	t := c.twin
	own, core := c.mirror.Get(g), t.mirror.Get(g)
	switch {
	case own == nil && core == nil:
	case core == nil && change.expired, own == nil && core.Deadline != 0:
		t.adrift.Add(g)
		c.note("differs-from-core", g, "expiry", "%v expires at another time than in the core, which waits 25 s", g)
	case core == nil:
		if change.deleted && !ghost(own, c.mirror.Player) {
			c.differ(g, "known", "%v is still %s, but the core has destroyed it", g, whereabouts(own))
		}
	case own == nil:
		if !ghost(core, c.mirror.Player) {
			c.differ(g, "known", "%v is unknown, but the core has it %s", g, whereabouts(core))
		}
	default:
		c.compareFields(own, core)
	}
}

func (c *Checker) compareFields(own, core *sim.Object) {
	fields := sim.FieldContainer | sim.FieldWielder | sim.FieldStack | sim.FieldParent | sim.FieldState | comparedStamps
	if core.Wielder == c.mirror.Player {
		fields |= sim.FieldLocation
	}
	if (own.Cell == 0) != (core.Cell == 0) {
		fields |= sim.FieldCell
	}
	if core.Deadline != 0 && core.Cell == 0 {
		fields &^= triple // on its way out, it is nobody's
	}
	if f := first(mirror.Diff(own, core) & fields & c.mirror.Reports &^ own.Missing); f != 0 {
		c.differ(own.GUID, causeField(f), "%v of %v is %s, but in the core %s", f, own.GUID, own.Value(f), core.Value(f))
	}
}

// ghost reports whether an object is nowhere and not the player's, which is as good as unknown (OBJ-14).
func ghost(o *sim.Object, player sim.GUID) bool {
	return o.Cell == 0 && o.Parent == 0 && o.GUID != player && o.Wielder != player && o.Container == 0
}

// isAdrift reports whether g, or what holds it, expired at another time than in the core.
func (c *Checker) isAdrift(g sim.GUID) bool {
	if c.twin.adrift.Get(g) != nil {
		return true
	}
	for _, o := range [...]*sim.Object{c.mirror.Get(g), c.mirror.Before(g), c.twin.mirror.Get(g), c.twin.mirror.Before(g)} {
		if o != nil && (c.twin.adrift.Get(o.Container) != nil || c.twin.adrift.Get(o.Parent) != nil) {
			return true
		}
	}
	return false
}

// compareQuiet compares what only settles once the network is quiet: the order of lists, and poses.
func (c *Checker) compareQuiet(x Excuses) {
	m, t := &c.mirror, c.twin
	q := quiet{Checker: c, weigh: func(f *Finding) {
		if f.Level = Warning; x.Reason(f.GUID) != "" || f.Rule == "list-order" && x.Unordered() != "" {
			f.Level, f.Fault = Info, NoFault
		}
	}}
	for l := range t.mirror.AllLists {
		if own := m.Lists(l.Container); own != nil && !c.hello.Unordered.Has(sim.FieldLists) && (reordered(own.Items, l.Items) || reordered(own.Packs, l.Packs)) {
			q.flag("list-order", l.Container, "order", "%v lists %v, but the core has them as %v", l.Container, slices.Concat(own.Items, own.Packs), slices.Concat(l.Items, l.Packs))
		}
	}
	if own, core := itemsOf(m.Equipment), itemsOf(t.mirror.Equipment); !c.hello.Unordered.Has(sim.FieldEquipment) && reordered(own, core) {
		if at := slices.IndexFunc(own, func(g sim.GUID) bool { return c.suspects.Get(g) != nil }); at < 0 {
			q.flag("list-order", own[0], "equipment", "the equipment is %v, but the core has it as %v", own, core)
		}
	}
	for core := range t.mirror.Objects {
		own := m.Get(core.GUID)
		if own == nil || own.Cell == 0 || core.Cell == 0 || !m.Shows(own, sim.FieldCell|sim.FieldOrigin) || core.Motion.Interpolating {
			continue
		}
		switch metres := apart(own, core); {
		case metres <= poseTolerance:
		case t.simulated.Get(core.GUID) != nil || core.GUID == m.Player:
			c.note("differs-from-core", core.GUID, "pose", "%v comes to rest %.2f m from where the core has it, whose terrain and animation are stand-ins", core.GUID, metres)
		default:
			q.flag("differs-from-core", core.GUID, "origin", "%v lies %s, %.2f m from the server's last position for it", core.GUID, fmt.Sprint(own.Cell, own.Origin), metres)
		}
	}
}

// reordered reports whether two lists have the same members in different orders.
func reordered(a, b []sim.GUID) bool {
	return !slices.Equal(a, b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func itemsOf(equipment []sim.Placement) []sim.GUID {
	items := make([]sim.GUID, len(equipment))
	for i, p := range equipment {
		items[i] = p.Item
	}
	return items
}

// apart returns the horizontal distance between two objects in the world (POS-7).
func apart(a, b *sim.Object) float64 {
	blocks := func(shift int) float64 { return 192 * (float64(a.Cell>>shift&0xFF) - float64(b.Cell>>shift&0xFF)) }
	return math.Hypot(blocks(24)+float64(a.Origin[0]-b.Origin[0]), blocks(16)+float64(a.Origin[1]-b.Origin[1]))
}
