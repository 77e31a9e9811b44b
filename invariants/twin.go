package invariants

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/internal/mirror"
	"github.com/acreplay/acreplay/invariants/internal/ledger"
	"github.com/acreplay/acreplay/sim"
)

type guidSet = idmap.Map[sim.GUID, struct{}]

// twin is the correct core, given the same steps as a client that is not the
// core. Where the two first part on an object tells what caused a later fault.
type twin struct {
	core    *sim.Core
	onState func(*sim.Report)
	mirror  mirror.Mirror
	// done is how many of the batch's steps it has had.
	done int
	// changed holds the guids that are due for comparison.
	changed guidSet
	// gone holds those of them that the core destroyed, each with the deadline that it had, or 0.
	gone idmap.Map[sim.GUID, time.Duration]
	// adrift holds the guids that the two let expire at different times,
	// simulated those whose pose is not simply the server's, and misplaced
	// those whose pose a fault may have changed.
	adrift, simulated, misplaced guidSet
	// unheeded holds the guids of messages that retail forgets and a better client
	// may keep: a move of an unknown item, and anything for another instance.
	unheeded guidSet
	// listsParted says that the two have disagreed on whether some list holds an item.
	listsParted bool
}

func newTwin() *twin {
	core, _ := sim.New(sim.Config{}) // fails only for a bug's name
	t := &twin{core: core}
	t.onState = t.take
	return t
}

func (t *twin) forgetSession() {
	for _, set := range [...]*guidSet{&t.changed, &t.adrift, &t.simulated, &t.misplaced, &t.unheeded} {
		set.Clear()
	}
	t.gone.Clear()
	t.listsParted = false
}

// catchUp gives the twin the batch's steps before end.
func (t *twin) catchUp(steps []sim.Step, end int) {
	_ = t.core.Run(steps[t.done:end], t.onState) // past its limits it stops, and the replay of a log that large will too
	t.done = end
}

func (t *twin) take(r *sim.Report) {
	t.mirror.Apply(r)
	for _, o := range t.mirror.Changed {
		if t.changed.Add(o.Now.GUID); !o.Known {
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

// compareWithTwin looks for objects on which the last step made the client and the core part, or meet again.
func (c *checker) compareWithTwin() {
	t, step := c.twin, &c.ledger.Step
	for _, o := range c.mirror.Changed {
		t.changed.Add(o.Now.GUID)
	}
	guids, effects := step.Effects()
	for i, e := range effects {
		g := guids[i]
		if t.changed.Add(g); e.Doubtful {
			t.adrift.Add(g)
		}
		if step.Refusal == ledger.OtherInstance || e.Moved && t.mirror.Get(g) == nil && t.mirror.Before(g) == nil {
			t.unheeded.Add(g)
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
	// A holder goes first, since its fate may explain that of what it holds.
	var held []sim.GUID
	for _, g := range t.changed.Keys() {
		if slices.ContainsFunc(c.holders(g), func(h sim.GUID) bool { return t.changed.Get(h) != nil }) {
			held = append(held, g)
		} else {
			c.compareObject(g)
		}
	}
	for _, g := range held {
		c.compareObject(g)
	}
	t.changed.Clear()
	t.gone.Clear()
}

func (c *checker) compareObject(g sim.GUID) {
	own, core := c.mirror.Get(g), c.twin.mirror.Get(g)
	var wrong aspects
	var fields sim.Fields
	if own != nil && core != nil {
		fields = c.differingFields(own, core)
		wrong = aspectsOf(fields)
	} else if own != core && c.existenceDiffers(g, own, core) {
		wrong = aspectKnown
	}
	if c.equipmentDiffers(g) && (own == nil) == (core == nil) {
		fields, wrong = fields|sim.FieldEquipment, wrong|aspectEquipment
	}
	if wrong&aspectLists != 0 || own != core && (own == nil || core == nil) && c.mirror.Listings(g) != c.twin.mirror.Listings(g) {
		c.twin.listsParted = true
	}
	unexplained := c.review(g, wrong)
	if unexplained == 0 || c.aside.Get(g) != nil || c.isAdrift(g) {
		return
	}
	if leader := c.leader(g); leader != 0 {
		c.open(g, unexplained, fault{Finding: Finding{GUID: g}, follows: leader})
	} else {
		field := first(fields & unexplained.fields())
		c.accuse(c.blameStep("differs-from-core", g, unexplained.String(), difference(g, field, own, core)), false)
	}
	if s := c.suspects.Get(g); s != nil {
		s[unexplained.side()].wrong, s[unexplained.side()].compared = unexplained, true
	}
}

// existenceDiffers reports whether it matters that only one of the two knows g.
func (c *checker) existenceDiffers(g sim.GUID, own, core *sim.Object) bool {
	t := c.twin
	deadline := t.gone.Get(g)
	expired := core == nil && deadline != nil && *deadline != 0 && *deadline < c.ledger.Now
	switch {
	case c.faultIn(g, aspectKnown) != nil, expired && c.faultIn(g, aspectOwner|aspectPlace) != nil:
		return true
	case expired, core != nil && core.Deadline != 0:
		if _, added := t.adrift.Add(g); added {
			c.note("differs-from-core", g, "expiry", "%v expires at another time than in the core, which waits 25 s", g)
		}
		return false
	case core != nil:
		return !ghost(core, c.mirror.Player)
	}
	// A client need not keep a child waiting for its parent, so only what the core destroyed counts.
	e := c.ledger.Step.Effect(g)
	return (deadline != nil || e != nil && e.Fresh) && !ghost(own, c.mirror.Player)
}

func (c *checker) differingFields(own, core *sim.Object) sim.Fields {
	m := &c.mirror
	fields := sim.FieldContainer | sim.FieldWielder | sim.FieldStack | sim.FieldParent | sim.FieldState | comparedStamps
	if core.Wielder == m.Player {
		fields |= sim.FieldLocation
	}
	if (own.Cell == 0) != (core.Cell == 0) {
		fields |= sim.FieldCell
	}
	if core.Deadline != 0 && core.Cell == 0 && !(quiet{checker: c}).owns(own) {
		fields &^= triple // on its way out, it is nobody's
	}
	fields &= mirror.Diff(own, core) & m.Reports &^ own.Missing
	if m.Parts.Has(sim.FieldLists) && c.listedAmiss(core) {
		fields |= sim.FieldLists
	}
	return fields
}

// equipmentDiffers reports whether just one of the two has g in some slot. An entry
// with no location is the server's fault, and a client may keep it or drop it.
// equipmentDiffers reports whether the client's equipment disagrees on g with the core's and with the item's own wielder.
func (c *checker) equipmentDiffers(g sim.GUID) bool {
	m, t := &c.mirror, &c.twin.mirror
	isItem := func(p sim.Placement) bool { return p.Item == g }
	equipped, core := slices.ContainsFunc(m.Equipment, isItem), t.Get(g)
	return m.Parts.Has(sim.FieldEquipment) && c.ledger.Described &&
		equipped != slices.ContainsFunc(t.Equipment, isItem) && equipped != (core != nil && core.Wielder == m.Player)
}

// listedAmiss reports whether a list that both keep disagrees with the core's and with the item's own container.
func (c *checker) listedAmiss(core *sim.Object) bool {
	m, t, g := &c.mirror, &c.twin.mirror, core.GUID
	for l := range m.AllLists {
		if listed := m.Listed(g, l.Container); listed != (core.Container == l.Container) && t.Lists(l.Container) != nil && listed != t.Listed(g, l.Container) {
			return true
		}
	}
	return false
}

// difference words how the client and the core disagree on a field, or on whether g exists.
func difference(g sim.GUID, field sim.Fields, own, core *sim.Object) string {
	switch {
	case field == sim.FieldLists, field == sim.FieldEquipment:
		return fmt.Sprintf("%v is %s in the core, which has it otherwise in its %v", g, whereabouts(core), field)
	case core == nil:
		return fmt.Sprintf("%v is still %s, but the core has destroyed it", g, whereabouts(own))
	case own == nil:
		return fmt.Sprintf("%v is unknown, but the core has it %s", g, whereabouts(core))
	}
	return fmt.Sprintf("%v of %v is %s, but in the core %s", field, g, own.Value(field), core.Value(field))
}

// leader returns the object whose open fault explains a new difference of g, or 0.
func (c *checker) leader(g sim.GUID) sim.GUID {
	step := &c.ledger.Step
	candidates, touched := c.holders(g), aspectKnown
	switch {
	case step.Last.Message == nil && c.acted == nil:
		// Timers hang on where the holder is, and on what the player can see.
		candidates, touched = append(candidates, c.mirror.Player), aspectKnown|aspectOwner|aspectPlace
	case step.Last.Message != nil && step.Last.Subject != g:
		candidates = append(candidates, step.Last.Subject)
	}
	for _, h := range candidates {
		if f := c.faultIn(h, touched); f != nil {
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
func (c *checker) holders(g sim.GUID) []sim.GUID {
	var holders []sim.GUID
	for _, o := range [...]*sim.Object{c.mirror.Get(g), c.mirror.Before(g), c.twin.mirror.Get(g), c.twin.mirror.Before(g)} {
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

// isAdrift reports whether g, or what holds it, expired at another time than in the core.
func (c *checker) isAdrift(g sim.GUID) bool {
	return slices.ContainsFunc(append(c.holders(g), g), func(h sim.GUID) bool { return c.twin.adrift.Get(h) != nil })
}
