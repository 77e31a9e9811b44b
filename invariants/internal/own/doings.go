package own

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// crossing is how long after a ChangeCombatMode the server's word on the mode may be older than that request (QUA-17).
	crossing = 2 * time.Second
	// usesKept is how many of the last uses a View can be the answer to.
	usesKept = 16
)

// doings is what it takes to follow the ground container, the combat mode and the busy count.
type doings struct {
	// grounds holds each container that may now be the ground container, with 0 for none.
	grounds []sim.GUID
	// used holds the objects of the last uses, and opening the one that its View must open.
	used    []sim.GUID
	opening sim.GUID
	// asked is the mode that the client last asked for, and askedAt when.
	asked   wire.CombatMode
	askedAt time.Duration
}

// takeInput follows what the client sent for an input. If it does not say, it may have sent anything.
func (c *Rules) takeInput(t *permit.Turn) {
	if t.Input.Kind != sim.InputUse && t.Input.Kind != sim.InputCombatMode {
		return
	}
	if !c.Mirror.Reports.Has(sim.FieldSent) || len(c.Steps) != 1 {
		parts := sim.FieldOf(quality.CombatMode)
		if t.Input.Kind == sim.InputUse {
			parts = sim.FieldOf(quality.Ground) | sim.FieldOf(quality.Busy)
			c.noteUse(t.Input.Item)
		}
		c.due, c.open = c.due|parts, c.open|parts
		return
	}
	for i, sent := range c.Report.Sent {
		if i > 0 && sent.Message.Code == c.Report.Sent[i-1].Message.Code {
			continue // a request that is sent twice is another rule's to tell of
		}
		made := *t
		made.Message = sent.Message
		c.takeDoing(&made)
	}
}

func (c *Rules) takeDoing(t *permit.Turn) {
	d := &c.doings
	switch m := t.Body.(type) {
	case *wire.Use:
		c.addBusy(t, 1)
		c.takeUse(t, m.Item)
	case *wire.UseWithTarget, *wire.CastSpell, *wire.Buy, *wire.Sell:
		c.addBusy(t, 1)
	case *wire.UseDone:
		c.addBusy(t, -1)
	case *wire.ChangeCombatMode:
		d.asked, d.askedAt = m.Mode, t.At
		c.setMode(t, m.Mode)
	case *wire.ViewContents:
		c.takeView(t, m.Container)
	case *wire.CloseGroundContainer:
		c.about(t, quality.Ground, 0)
		for i, g := range d.grounds {
			if g == m.Container {
				d.grounds[i] = 0
			}
		}
		if d.opening == m.Container {
			d.opening = 0
		}
	case *wire.VendorInfo:
		c.about(t, quality.Ground, 0)
		d.grounds, d.opening = append(d.grounds[:0], 0), 0
	}
}

func (c *Rules) addBusy(t *permit.Turn, n int64) {
	c.about(t, quality.Busy, 0)
	count := c.want.Single(quality.Busy).Number + n
	if c.want.SetNumber(quality.Busy, max(count, 0)); count < 0 && c.isLenient() {
		c.open |= sim.FieldOf(quality.Busy) // retail's own count wraps
	}
}

func (c *Rules) setMode(t *permit.Turn, mode wire.CombatMode) {
	c.about(t, quality.CombatMode, 0)
	if c.want.SetNumber(quality.CombatMode, int64(mode)); !slices.Contains([]wire.CombatMode{wire.ModePeace, wire.ModeMelee, wire.ModeMissile, wire.ModeMagic}, mode) {
		c.open |= sim.FieldOf(quality.CombatMode)
	}
}

// takeServersMode follows an update of the player's property CombatMode (QUA-15).
func (c *Rules) takeServersMode(t *permit.Turn, mode wire.CombatMode) {
	switch c.about(t, quality.CombatMode, 0); {
	case t.Fate == permit.Taken:
		c.setMode(t, mode)
	case t.Fate == permit.Early && c.isLenient():
		c.open |= sim.FieldOf(quality.CombatMode)
	}
}

func (c *Rules) noteUse(g sim.GUID) {
	d := &c.doings
	d.used, d.opening = append(d.used[max(len(d.used)-usesKept, 0):], g), 0
}

// takeUse lets a container that can be opened become the ground container now, and has it become that at its View (QUA-14).
func (c *Rules) takeUse(t *permit.Turn, g sim.GUID) {
	c.about(t, quality.Ground, 0)
	c.noteUse(g)
	o := c.Permits.Object(g)
	if o == nil || o.Facts.ItemCapacity|o.Facts.PackCapacity == 0 || o.Facts.Type&wire.TypeCreature != 0 {
		return
	}
	// Where the client's lock is wrong, that is the mistake to tell of.
	lock := c.details[detail{g, sim.FieldOpenable}]
	isDescribedOpen := o.Facts.Behavior&wire.BehaviorOpenable != 0
	if isDescribedOpen || lock != nil {
		c.doings.grounds = append(c.doings.grounds, g)
	}
	if shown := c.Mirror.Get(g); lock != nil && shown != nil && c.Mirror.Shows(shown, sim.FieldOpenable) {
		if isDescribedOpen = shown.Openable; !shown.Openable {
			c.doings.grounds = c.doings.grounds[:len(c.doings.grounds)-1]
		}
	} else if lock != nil {
		return
	}
	if isDescribedOpen && o.Facts.Behavior&wire.BehaviorStuck != 0 { // nobody can own it
		c.doings.opening = g
	}
}

func (c *Rules) takeView(t *permit.Turn, g sim.GUID) {
	d, shown := &c.doings, c.Mirror.Before(g)
	c.about(t, quality.Ground, 0)
	switch isInWorld := shown != nil && (shown.Cell != 0 || !c.Mirror.Shows(shown, sim.FieldCell)); {
	case g == d.opening && isInWorld && c.Mirror.Get(g) != nil && len(c.Steps) == 1:
		d.grounds = append(d.grounds[:0], g)
	case len(d.used) == 0 || slices.Contains(d.used, g): // a log with no Use may lack the client's side
		if !slices.Contains(d.grounds, g) && c.Mirror.Reports.Has(sim.FieldOf(quality.Ground)) {
			d.grounds = append(d.grounds, g)
		}
	}
	if g == d.opening {
		d.opening = 0
	}
}

// compareDoing judges the ground container, the combat mode or the busy count (CHK-32 to CHK-34).
func (c *Rules) compareDoing(part quality.Part) {
	d, got, want := &c.doings, c.Mirror.Qualities.Single(part), c.want.Single(part)
	switch part {
	case quality.Ground:
		isGone := func(g sim.GUID) bool { return g != 0 && c.Permits.Object(g) == nil }
		if !c.Hostile && !slices.Contains(d.grounds, sim.GUID(got.Number)) && !slices.ContainsFunc(d.grounds, isGone) {
			c.differs(rule.GroundContainer, slot{part: part}, &got, &quality.Entry{Number: int64(d.grounds[len(d.grounds)-1])})
		}
	case quality.CombatMode:
		if got.Number == want.Number {
			return
		}
		b := c.differs(rule.CombatModeFollows, slot{part: part}, &got, &want)
		if c.isLenient() && b.Rule == rule.CombatModeFollows && got.Number == int64(d.asked) && c.Permits.Now <= d.askedAt+crossing {
			excuse(b, "the server's word crossed a ChangeCombatMode")
		}
	default:
		if got.Number != want.Number && (got.Omits&quality.OmitsCount == 0 || (got.Number > 0) != (want.Number > 0)) {
			c.differs(rule.BusyCount, slot{part: part}, &got, &want)
		}
	}
}
