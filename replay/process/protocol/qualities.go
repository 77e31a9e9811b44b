package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-faster/jx"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

// reportedPart returns the part of the player's own state that a key stands for, if the client's hello named it.
func (s *stateReader) reportedPart(key []byte) (quality.Part, bool) {
	if s.reports&sim.FieldQualities == 0 {
		return 0, false
	}
	part, isPart := quality.ParsePart(string(key))
	return part, isPart && s.reports.Has(sim.FieldOf(part))
}

func (s *stateReader) quality(part quality.Part) error {
	r := s.report
	if s.takesNull() {
		r.Missing |= sim.FieldOf(part)
		return nil
	}
	r.QualitiesChanged |= sim.FieldOf(part)
	if part.IsSingle() {
		var e quality.Entry
		err := s.decode(func(d *jx.Decoder) error { return readQuality(d, part, &e) })
		r.Qualities.SetSingle(part, e)
		return err
	}
	last := &s.qualities[part]
	err := last.read(&s.cursor, func(t *quality.Table) error {
		*t = nil
		return s.decode(func(d *jx.Decoder) error { return readTable(d, part, t) })
	})
	r.Qualities[part] = last.value
	return err
}

func readTable(d *jx.Decoder, part quality.Part, table *quality.Table) (err error) {
	add := func(d *jx.Decoder, e quality.Entry) error {
		err := readQuality(d, part, &e)
		*table = append(*table, e)
		return err
	}
	switch isList := part >= quality.Spells; {
	case isList && d.Next() == jx.Array:
		err = d.Arr(func(d *jx.Decoder) error { return add(d, quality.Entry{}) })
	case isList:
		return errors.New("want a list")
	case d.Next() != jx.Object:
		return errors.New("want a JSON object whose keys are numbers")
	default:
		err = d.Obj(func(d *jx.Decoder, text string) error {
			key, err := parseGUID([]byte(text))
			if err == nil {
				err = add(d, quality.Entry{Key: uint32(key)})
			}
			if err != nil {
				return fmt.Errorf("%.20s: %w", text, err)
			}
			return nil
		})
	}
	slices.SortFunc(*table, func(a, b quality.Entry) int { return cmp.Compare(a.Key, b.Key) })
	for i := 1; i < len(*table) && err == nil; i++ {
		if key := (*table)[i].Key; key == (*table)[i-1].Key {
			err = fmt.Errorf("it has %s twice", part.Name(key))
		}
	}
	return err
}

// readQuality reads one value of a part into an entry.
func readQuality(d *jx.Decoder, part quality.Part, e *quality.Entry) (err error) {
	switch part {
	case quality.Floats, quality.Vitae:
		if e.Real = math.NaN(); d.Next() == jx.Null {
			return d.Null()
		}
		return readFloat(d, &e.Real, 64)
	case quality.Strings:
		if e.Text, err = d.Str(); err != nil {
			return errors.New("want a string")
		}
		return nil
	case quality.Skills:
		return readSkill(d, e)
	case quality.Spells:
		return readNumber(d, &e.Key)
	case quality.Enchantments:
		return readEnchantment(d, e)
	case quality.DataIDs, quality.GUIDs, quality.Positions, quality.Ground:
		g, err := readGUID(d)
		e.Number = int64(g)
		return err
	default:
	}
	if d.Next() == jx.Bool && (part == quality.Bools || part == quality.Busy) {
		isTrue, err := d.Bool()
		if isTrue {
			e.Number = 1
		}
		if part == quality.Busy {
			e.Omits = quality.OmitsCount
		}
		return err
	}
	text, _ := d.Raw() // what is no JSON is no number either
	if e.Number, err = strconv.ParseInt(string(text), 10, 64); err != nil {
		return fmt.Errorf("%.40s is not a whole number that fits 64 bits", text)
	}
	return nil
}

func readSkill(d *jx.Decoder, e *quality.Entry) error {
	numbers, err := readGUIDs(d)
	if err != nil || len(numbers) != 2 {
		return errors.New("want a list of the training class and the ranks")
	}
	e.Training, e.Number = uint32(numbers[0]), int64(numbers[1])
	return nil
}

func readEnchantment(d *jx.Decoder, e *quality.Entry) error {
	var spell, layer uint32
	e.Omits = quality.OmitsEnd | quality.OmitsInForce
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch {
		case d.Next() == jx.Null:
			err = d.Null()
		case string(key) == "spell":
			err = readNumber(d, &spell)
		case string(key) == "layer":
			err = readNumber(d, &layer)
		case string(key) == "ends":
			e.Omits &^= quality.OmitsEnd
			err = readFloat(d, &e.Real, 64)
		case string(key) == "in_force":
			e.Omits &^= quality.OmitsInForce
			e.InForce, err = d.Bool()
		default:
			err = d.Skip()
		}
		return err
	})
	if e.Key = quality.EnchantmentKey(wire.SpellLayer{Spell: uint16(spell), Layer: uint16(layer)}); err != nil || spell|layer > math.MaxUint16 {
		return errors.New(`want a JSON object with a "spell" and a "layer" up to 65535, and perhaps a number "ends" and a boolean "in_force"`)
	}
	return nil
}
