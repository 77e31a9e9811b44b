// Package own holds the rules on the player's own state (CHK-26 to CHK-34).
//
// It applies each step's messages, by the rules alone, to what the client showed before, and compares the outcome with what it
// shows now. Then it takes the client's word for the state, so that one mistake is told once and hides no other.
package own

import (
	"fmt"
	"math"
	"slices"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

// Rules judges one client's reports.
type Rules struct {
	*view.View
	breach.List

	// want is what the client should show. due holds the parts that are yet to be compared, and open those of them that it may show as it likes.
	want      quality.Set
	due, open sim.Fields
	// writes holds the messages since the last comparison, under what each is about.
	writes []write
	// isDisordered says that the client may have handled events before their turn, and that some of those still wait.
	isDisordered bool

	values  values
	magic   magic
	doings  doings
	details map[detail]*detailState
}

// slot is one entry of the player's own state.
type slot struct {
	part quality.Part
	key  uint32
}

// write is a message about one slot, or about every slot of some parts.
type write struct {
	permit.Turn
	slot  slot
	parts sim.Fields
	// onlyRemoves marks a purge, which has a write of its own for each entry that it removes. It explains no other entry that is left over.
	onlyRemoves bool
}

// Reset forgets the session.
func (c *Rules) Reset() {
	c.want.Clear()
	// Nothing may be left of the last session (QUA-7).
	c.due, c.open, c.writes, c.isDisordered = sim.FieldQualities, 0, c.writes[:0], false
	clear(c.values.starts)
	clear(c.values.raced)
	clear(c.magic.facts)
	clear(c.details)
	c.magic.vitae, c.values.isDescribed = wire.SpellLayer{}, false
	c.doings = doings{grounds: append(c.doings.grounds[:0], 0), used: c.doings.used[:0]}
}

// Judge checks the view's report. The breaches are valid until the next call.
func (c *Rules) Judge() []breach.Breach {
	m, step := c.Mirror, &c.Permits.Step
	if c.due |= m.QualitiesChanged; m.Reports&(sim.FieldQualities|sim.FieldDetails) == 0 || c.isUneventful() {
		return nil
	}
	c.List = c.List[:0]
	for i := range step.Turns {
		c.take(&step.Turns[i])
	}
	c.checkDetails()
	// While the login's events wait for the player, it does not matter whether a client has handled them.
	if hasPlayer := c.Permits.Object(c.Permits.Player) != nil; c.Permits.Ahead() || !hasPlayer && c.Permits.Held() > 0 {
		c.isDisordered = c.isDisordered || hasPlayer
		return c.List
	}
	if c.isDisordered {
		c.open, c.due, c.isDisordered = sim.FieldQualities, sim.FieldQualities, c.Permits.Held() > 0
	}
	for part := range (c.due & m.Parts &^ c.open).QualityParts {
		c.compare(part)
	}
	c.settle()
	return c.List
}

// isUneventful reports whether nothing came and nothing changed that these rules are about, as in most frames.
func (c *Rules) isUneventful() bool {
	return c.due == 0 && len(c.Permits.Step.Turns) == 0 && !c.isDisordered && c.Permits.Step.Refusal != permit.OutOfTurn &&
		!slices.ContainsFunc(c.Mirror.Changed, func(o *mirror.Object) bool { return o.Diff&sim.FieldDetails != 0 })
}

func (c *Rules) take(t *permit.Turn) {
	if t.Input != nil {
		c.takeInput(t)
		return
	}
	switch m := t.Body.(type) {
	case *wire.PropertyInt, *wire.PropertyGUID, *wire.QualityUpdate:
		update, _ := t.Quality()
		c.takeDetail(t, &update)
		c.takeUpdate(t, &update)
	case *wire.CreateObject, *wire.UpdateObject:
		c.takeDescription(t)
	case *wire.PlayerDescription:
		c.describeValues(t, m)
		c.describeMagic(t, &m.Qualities)
	case *wire.SpellbookChange, *wire.EnchantmentUpdate, *wire.EnchantmentRemoval, *wire.EnchantmentPurge:
		c.takeMagic(t)
	default:
		c.takeDoing(t)
	}
}

// about notes a message about one entry, and returns the table that should hold it.
func (c *Rules) about(t *permit.Turn, part quality.Part, key uint32) *quality.Table {
	c.due, c.writes = c.due|sim.FieldOf(part), append(c.writes, write{Turn: *t, slot: slot{part, key}})
	return &c.want[part]
}

// aboutAll notes a message about every entry of some parts.
func (c *Rules) aboutAll(t *permit.Turn, parts sim.Fields) {
	c.due, c.writes = c.due|parts, append(c.writes, write{Turn: *t, parts: parts})
}

// blame returns the last message about a slot, or else the last of all, which may be none.
func (c *Rules) blame(s slot) permit.Turn {
	for _, w := range slices.Backward(c.writes) {
		if w.parts == 0 && w.slot == s || w.parts.Has(sim.FieldOf(s.part)) && (!w.onlyRemoves || c.want[s.part].Get(s.key) != nil) {
			return w.Turn
		}
	}
	if turns := c.Permits.Step.Turns; len(turns) > 0 {
		return turns[len(turns)-1]
	}
	return permit.Turn{Arrival: c.Permits.Step.Last}
}

// settle takes the client's word for each part that was due.
func (c *Rules) settle() {
	m := c.Mirror
	for part := range (c.due & m.Parts).QualityParts {
		shown := m.Qualities.Single(quality.Busy)
		// A client that only says whether it is busy cannot correct the count.
		if part != quality.Busy || shown.Omits == 0 || shown.Number == 0 || len(c.want[part]) == 0 {
			c.want[part] = append(c.want[part][:0], m.Qualities[part]...)
		}
	}
	if m.Parts.Has(sim.FieldOf(quality.Ground)) {
		c.doings.grounds = append(c.doings.grounds[:0], sim.GUID(c.want.Single(quality.Ground).Number))
	}
	// A part that this state leaves out is compared when it is next shown.
	waiting := m.Reports &^ m.Parts
	c.due, c.open, c.writes = c.due&waiting, c.open&waiting, c.writes[:0]
}

// compare flags the first entry of a part that is not as it should be.
func (c *Rules) compare(part quality.Part) {
	switch {
	case part == quality.Enchantments:
		c.compareEnchantments()
		return
	case part > quality.Vitae:
		c.compareDoing(part)
		return
	case part == quality.Vitae:
		if got, want := c.Mirror.Qualities.Single(part), c.want.Single(part); !isSame(&got, &want) {
			c.differs(rule.MagicApplied, slot{part: part}, &got, &want)
		}
		return
	}
	only, isLimited := c.Hello.Only[part]
	isTold := false
	quality.Pairs(c.Mirror.Qualities[part], c.want[part], func(key uint32, got, want *quality.Entry) {
		if isTold || got != nil && want != nil && isSame(got, want) || isLimited && !slices.Contains(only, key) {
			return
		}
		broken := rule.QualityApplied
		if part == quality.Spells {
			broken = rule.MagicApplied
		}
		b := c.differs(broken, slot{part, key}, got, want)
		if why := c.values.raced[slot{part, key}].why; why == whyEarly || why != "" && c.values.isDescribed {
			excuse(b, why)
		}
		isTold = b.Level == rule.Error
	})
}

// isSame allows for a client that keeps a real number in 32 bits, and for JSON's one null for all that are not finite.
func isSame(got, want *quality.Entry) bool {
	if got.Number != want.Number || got.Training != want.Training || got.Text != want.Text {
		return false
	}
	return float32(got.Real) == float32(want.Real) || math.IsNaN(got.Real) && (math.IsNaN(want.Real) || math.IsInf(want.Real, 0))
}

// differs flags an entry, and names the mistake by what the client did with the message that is to blame.
func (c *Rules) differs(broken string, s slot, got, want *quality.Entry) *breach.Breach {
	text := fmt.Sprintf("%s is %s, but should be %s", s.part.Name(s.key), s.part.Spell(got), s.part.Spell(want))
	return c.flag(broken, c.Permits.Player, s.part.String(), c.blame(s), c.Mirror.QualitiesChanged == 0, text)
}

// flag records a breach. isUnchanged says that the client did nothing at all with the message.
func (c *Rules) flag(broken string, g sim.GUID, field string, by permit.Turn, isUnchanged bool, text string) *breach.Breach {
	b := c.Flag(broken, g, field, "%s", text)
	b.Time, b.Record, b.Kind = c.Now(), by.ID, "advance"
	switch {
	case by.Input != nil:
		b.Kind, b.Text = string(by.Input.Kind), text+", after the input "+by.Input.String()
	case by.Message != nil:
		b.Kind, b.Text = by.Name(), text+", after "+by.String()
	}
	switch step := &c.Permits.Step; {
	case by.Message != nil && slices.Contains(c.Report.Unparsed, by.Message):
		b.Guess.Root = root.Unparsed(b.Kind)
	case by.Fate == permit.Stale:
		b.Cause, b.Guess.Root = rule.Cause{Rule: rule.QualityStamps, Kind: "stale", Field: "any"}, root.AppliesStaleProperties
		b.Text += ", whose stamp is older"
	case step.Refusal == permit.OutOfTurn && len(step.Turns) == 0:
		b.Cause, b.Guess.Root = rule.Cause{Rule: rule.EventOrder, Kind: "event", Field: "any"}, root.EventsOutOfOrder
		b.Text += ", whose turn has not come"
		c.isDisordered = true
	case isUnchanged && len(step.Turns) == 1 && by.Message != nil && by.Dir == wire.In:
		b.Guess = root.Guess{Root: root.Misses(b.Kind), Ignored: b.Kind}
	default:
		b.Guess = root.Guess{Root: root.Wrong(field, b.Kind), Kind: b.Kind}
	}
	return b
}

// excuse makes information of a difference where retail itself loses a race (QUA-17).
func excuse(b *breach.Breach, why string) {
	b.Level, b.Fault, b.Guess = rule.Info, rule.NoFault, root.Guess{}
	b.Cause = rule.Cause{Rule: rule.DiffersFromCore, Kind: "any", Field: "race"}
	b.Text += "; that may be better than retail, since " + why
}

func (c *Rules) isLenient() bool { return c.Strictness != view.Reference }

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
