package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-faster/jx"

	"github.com/acreplay/acreplay/sim"
)

func (s *stateReader) object(g sim.GUID) error {
	last, _ := s.objects.Add(g)
	switch {
	case last.state == s.number:
		return errTwice
	case s.next() != '{':
		return errors.New("want a JSON object; leave out an object that is not known")
	}
	last.state = s.number
	err := last.read(&s.cursor, func(d *jx.Decoder, o *sim.Object) error {
		*o = sim.Object{GUID: g, Missing: ObjectFields}
		return s.fields(d, o)
	})
	s.report.Objects = append(s.report.Objects, last.value)
	return err
}

func (s *stateReader) fields(d *jx.Decoder, o *sim.Object) error {
	return d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		field := sim.ParseField(string(key))
		if field == 0 || !s.reports.Has(field) || d.Next() == jx.Null {
			return d.Skip()
		}
		o.Missing &^= field
		if err := s.field(d, o, field); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		return nil
	})
}

func (s *stateReader) field(d *jx.Decoder, o *sim.Object, field sim.Fields) (err error) {
	switch field {
	case sim.FieldContainer:
		o.Container, err = readGUID(d)
	case sim.FieldWielder:
		o.Wielder, err = readGUID(d)
	case sim.FieldParent:
		o.Parent, err = readGUID(d)
	case sim.FieldCell:
		err = readNumber(d, &o.Cell)
	case sim.FieldLocation:
		err = readNumber(d, &o.Location)
	case sim.FieldState:
		err = readNumber(d, &o.State)
	case sim.FieldStack:
		err = readNumber(d, &o.Stack)
		o.Stack = max(o.Stack, 1)
	case sim.FieldOrigin:
		err = readFloats(d, o.Origin[:], o, field)
	case sim.FieldRotation:
		err = readFloats(d, o.Rotation[:], o, field)
	case sim.FieldVelocity:
		err = readFloats(d, o.Velocity[:], o, field)
	case sim.FieldStamps:
		err = readStamps(d, o)
	case sim.FieldAppearance:
		o.Appearance, err = d.UInt64()
	case sim.FieldDeadline:
		o.Deadline, err = readSeconds(d)
	case sim.FieldChildren:
		o.Children, err = readGUIDs(d)
	case sim.FieldMotion:
		err = s.motion(d, &o.Motion)
	default:
		err = d.Skip()
	}
	return err
}

// motion remembers what it has read, since a body that moves seldom changes how.
func (s *stateReader) motion(d *jx.Decoder, m *sim.Motion) error {
	text, err := d.Raw()
	if err != nil {
		return err
	}
	known, found := s.motions[string(text)]
	if !found {
		var read sim.Motion
		if err := json.Unmarshal(text, &read); err != nil {
			return explain(err)
		}
		known = read
		if len(text) <= memoText {
			s.motions[string(text)] = read
		}
	}
	*m = known
	return nil
}

// tick reads one entry of "ticks", of which there is one for each moving body in each frame.
func (s *stateReader) tick(d *jx.Decoder) error {
	s.report.Ticks = append(s.report.Ticks, sim.Tick{})
	t := &s.report.Ticks[len(s.report.Ticks)-1]
	return d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		if d.Next() == jx.Null {
			return d.Null()
		}
		switch string(key) {
		case "object":
			t.Object, err = readGUID(d)
		case "quanta":
			t.Quanta, err = d.Int()
		case "shortest":
			err = readFloat(d, &t.Shortest, 32)
		case "longest":
			err = readFloat(d, &t.Longest, 32)
		case "spent":
			err = readFloat(d, &t.Spent, 64)
		case "carried":
			err = readFloat(d, &t.Carried, 64)
		case "remainder":
			err = readFloat(d, &t.Remainder, 64)
		case "dropped":
			err = readFloat(d, &t.Dropped, 64)
		default:
			err = d.Skip()
		}
		return err
	})
}

func readFloat[T float32 | float64](d *jx.Decoder, value *T, bits int) error {
	if d.Next() != jx.Number {
		return errors.New("want a number")
	}
	text, err := d.Raw()
	parsed, _ := strconv.ParseFloat(string(text), bits) // one that is too large is infinite, and judged as such
	*value = T(parsed)
	return err
}

// readArray reads exactly n entries, and skips the nulls among them after telling null.
func readArray(d *jx.Decoder, n int, entry func(i int) error, null func(i int)) error {
	count := 0
	if d.Next() == jx.Array {
		if err := d.Arr(func(d *jx.Decoder) error {
			count++
			switch {
			case count > n:
			case d.Next() != jx.Null:
				return entry(count - 1)
			default:
				null(count - 1)
			}
			return d.Skip()
		}); err != nil {
			return err
		}
	}
	if count != n {
		return fmt.Errorf("want a list of %d numbers, or null", n)
	}
	return nil
}

func readFloats(d *jx.Decoder, values []float32, o *sim.Object, field sim.Fields) error {
	return readArray(d, len(values), func(i int) error { return readFloat(d, &values[i], 32) }, func(int) { o.Missing |= field })
}

func readStamps(d *jx.Decoder, o *sim.Object) error {
	return readArray(d, len(o.Stamps), func(i int) error {
		var stamp uint32
		err := readNumber(d, &stamp)
		o.Stamps[i] = sim.Stamp(stamp)
		if stamp > math.MaxUint16 {
			return fmt.Errorf("the stamp %d is above 65535", stamp)
		}
		return err
	}, func(i int) { o.Missing |= 1 << i })
}
