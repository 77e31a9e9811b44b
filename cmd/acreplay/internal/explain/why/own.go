package why

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Own asks for one part of the player's own state, or for one entry of it.
type Own struct {
	Part quality.Part
	// Key is that of the entry, or for an enchantment its spell. It is 0 for the whole part.
	Key uint32
}

// usualParts are told when no field is asked for.
var usualParts = []quality.Part{quality.Attributes, quality.Vitals, quality.Skills, quality.Spells, quality.Enchantments, quality.Vitae}

// lastNamedKey is above every key that has a name.
const lastNamedKey = 10_000

// ParseOwn reads a field such as "skills", "skills:Run" or "enchantments:3811". The name of a vital, an attribute or a skill will also do alone.
// It returns nil for any other field.
func ParseOwn(field string) (*Own, error) {
	name, which, hasKey := strings.Cut(field, ":")
	part, isPart := quality.ParsePart(name)
	switch {
	case !isPart:
		for _, part := range []quality.Part{quality.Vitals, quality.Attributes, quality.Skills} {
			if own := ownNamed(part, field); own != nil {
				return own, nil
			}
		}
		return nil, nil
	case !hasKey:
		return &Own{Part: part}, nil
	case part.IsSingle():
		return nil, fmt.Errorf("%s is one value, so it takes no key", part)
	}
	if key, err := strconv.ParseUint(which, 0, 32); err == nil && key != 0 {
		return newOwn(part, uint32(key)), nil
	}
	if own := ownNamed(part, which); own != nil {
		return own, nil
	}
	return nil, fmt.Errorf("%s has no key %q; give a number, or a name that the field %s prints", part, which, part)
}

func ownNamed(part quality.Part, name string) *Own {
	if _, err := strconv.Atoi(name); err == nil || name == "" || part >= quality.Spells {
		return nil
	}
	for key := uint32(1); key < lastNamedKey; key++ {
		if spelled := part.Name(key); strings.EqualFold(name, spelled[strings.LastIndex(spelled, " ")+1:]) {
			return newOwn(part, key)
		}
	}
	return nil
}

func newOwn(part quality.Part, key uint32) *Own {
	if part == quality.Vitals {
		key += key % 2 // both ids of a vital name one value (QUA-5)
	}
	return &Own{part, key}
}

// covers reports whether the question is about an entry, which for an enchantment is given by its spell.
func (o *Own) covers(part quality.Part, key uint32) bool {
	return o.Part == part && (o.Key == 0 || o.Key == newOwn(part, key).Key)
}

// coversEntry is covers for the key of a client's table.
func (o *Own) coversEntry(part quality.Part, key uint32) bool {
	if part == quality.Enchantments {
		key = uint32(quality.SpellLayerOf(key).Spell)
	}
	return o.covers(part, key)
}

func (o *Own) coversSpell(spell uint16) bool {
	return o.covers(quality.Enchantments, uint32(spell)) || o.Part == quality.Vitae && spell == wire.VitaeSpell
}

// isSubjectOf reports whether a message means to change what the question is about, or asks the server to.
func (o *Own) isSubjectOf(m *wire.Message, player sim.GUID) bool {
	if update, isUpdate := m.Quality(); isUpdate {
		isMode := o.Part == quality.CombatMode && update.Type == wire.QualityInt && update.Key == wire.KeyCombatMode
		return (update.Private || update.Object == player) && (isMode || o.covers(quality.Part(update.Type), update.Key))
	}
	switch body := m.Body.(type) {
	case *wire.SpellbookChange:
		return o.covers(quality.Spells, uint32(body.Spell))
	case *wire.EnchantmentUpdate:
		return slices.ContainsFunc(body.Enchantments, func(e wire.Enchantment) bool { return o.coversSpell(e.Spell) })
	case *wire.EnchantmentRemoval:
		return slices.ContainsFunc(body.Spells, func(id wire.SpellLayer) bool { return o.coversSpell(id.Spell) })
	case *wire.EnchantmentPurge:
		return o.Part == quality.Enchantments || o.Part == quality.Vitae
	case *wire.CastSpell:
		return o.Key != 0 && o.covers(quality.Enchantments, body.Spell)
	}
	if part, isRaise := partsRaised[m.Name()]; isRaise {
		fields, _ := m.Fields() // a stub does not say what it raises
		return fields != nil && o.covers(part, uint32(fields.Items[0].Number))
	}
	return false
}

// partsRaised holds the requests whose first field is the key of an entry.
var partsRaised = map[string]quality.Part{
	"RaiseVital": quality.Vitals, "RaiseAttribute": quality.Attributes, "RaiseSkill": quality.Skills, "TrainSkill": quality.Skills,
}

// followOwn fills in the entry of a message that bears on the part that is asked for, and reports whether it is one.
func (t *Teller) followOwn(entry *Entry, e *timeline.Event, m *wire.Message) bool {
	if !t.Own.isSubjectOf(m, t.Object) {
		return false
	}
	entry.Fields = withoutName(m, m.String())
	if e.Decision != nil && e.Decision.Outcome != trace.Applied {
		entry.Notes = append(entry.Notes, Fate(e.Decision.Verdict, m, t.state.Get(t.Object).Stamps).String())
	}
	if by := t.arrivals[e.Record].Overtaker; by != nil && e.Kind == timeline.In {
		entry.Notes = append(entry.Notes, by.String())
	}
	if len(entry.Notes) == 0 && t.Own.Part == quality.Vitals {
		entry.Routine = ownVitals
	}
	return true
}

// noteOwn tells what the step under way has changed in the player's own state. What a log-off clears is no news.
func (t *Teller) noteOwn(now time.Duration) {
	if !t.isPlayer() || t.Own == nil && t.Field != "" {
		return
	}
	for part := range t.state.QualitiesChanged.QualityParts {
		if t.Own == nil && !slices.Contains(usualParts, part) {
			continue
		}
		changes := t.ownChanges(part)
		if len(changes) == 0 {
			continue
		}
		entry := t.writingOwn(now)
		if t.Own == nil && entry.What == "PlayerDescription" {
			continue // it sets all there is
		}
		if t.Own == nil && len(entry.Changes)+len(entry.Notes) == 0 && (part == quality.Vitals || part == quality.Attributes) {
			entry.Routine = part.String()
		}
		entry.Changes = append(entry.Changes, changes...)
	}
}

// writesOwn reports whether a message can change the player's tables.
func writesOwn(m *wire.Message) bool {
	switch m.Body.(type) {
	case *wire.PlayerDescription, *wire.SpellbookChange, *wire.EnchantmentUpdate, *wire.EnchantmentRemoval, *wire.EnchantmentPurge:
		return true
	}
	_, isUpdate := m.Quality()
	return isUpdate
}

// writingOwn returns the entry that takes the step's changes to the player's own state. A message that waited may be the one.
func (t *Teller) writingOwn(now time.Duration) *Entry {
	if t.ownWriter.What == "" {
		return t.writing(now)
	}
	for i := range slices.Backward(t.pending) {
		if t.pending[i].Record == t.ownWriter.Record {
			return &t.pending[i]
		}
	}
	t.pending = append(t.pending, t.ownWriter)
	return &t.pending[len(t.pending)-1]
}

func (t *Teller) ownChanges(part quality.Part) (changes []Change) {
	quality.Pairs(t.lastOwn[part], t.state.Qualities[part], func(key uint32, before, after *quality.Entry) {
		isSame := before != nil && after != nil && before.Equal(*after)
		if isSame || t.Own != nil && !t.Own.coversEntry(part, key) {
			return
		}
		change := Change{Field: part.Name(key), From: part.Spell(before), To: part.Spell(after)}
		if part == quality.Vitals && after != nil {
			change.lowest = new(after.Number)
		}
		changes = append(changes, change)
	})
	t.lastOwn[part] = append(t.lastOwn[part][:0], t.state.Qualities[part]...)
	return changes
}

// ownEnd says what the part or the entry that is asked for held when the player was last in the world. It returns "" if none is asked for.
func (t *Teller) ownEnd() string {
	switch {
	case t.Own == nil:
		return ""
	case t.Own.Key == 0 && !t.Own.Part.IsSingle():
		return "a table with " + words.Count(len(t.lastOwn[t.Own.Part]), "key")
	}
	var values []string
	for _, entry := range t.lastOwn[t.Own.Part] {
		if t.Own.coversEntry(t.Own.Part, entry.Key) {
			values = append(values, t.Own.Part.Spell(&entry))
		}
	}
	if len(values) == 0 {
		return t.Own.Part.Spell(nil)
	}
	return strings.Join(values, ", and in another layer ")
}
