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

// readObjects reads the objects of a state. Most come in the order of the last state and are spelled as they were there,
// so that one comparison passes both key and value.
func (s *stateReader) readObjects() error {
	if s.next() != '{' {
		return errNotByGUID
	}
	expected := s.roll.before
	return s.entries('{', '}', func() error {
		if len(expected) > 0 && expected[0].state != s.number && expected[0].isNext(&s.cursor) {
			s.enrol(expected[0], false)
			expected = expected[1:]
			return nil
		}
		entry, err := s.object()
		if err == nil && entry.state == s.number-1 && entry.place < len(s.roll.before) {
			expected = s.roll.before[entry.place+1:]
		}
		return err
	})
}

// object reads one object with its key, and returns its entry as it was before.
func (s *stateReader) object() (before mark, err error) {
	start := s.rest
	g, err := s.guidKey()
	if err != nil {
		return before, err
	}
	entry, _ := s.objects.Add(g)
	switch before = entry.mark; {
	case entry.state == s.number:
		return before, fmt.Errorf("%v: %w", g, errTwice)
	case s.next() != '{':
		return before, fmt.Errorf("%v: want a JSON object; leave out an object that is not known", g)
	}
	value, isChanged := s.rest, false
	s.rest = start
	if err := entry.read(&s.cursor, func(o *sim.Object) error {
		*o, isChanged, s.rest = sim.Object{GUID: g, Missing: ObjectFields}, true, value
		return s.fields(o)
	}); err != nil {
		return before, fmt.Errorf("%v: %w", g, err)
	}
	s.enrol(entry, isChanged)
	return before, nil
}

func (s *stateReader) fields(o *sim.Object) error {
	return s.members(func(key []byte) error {
		field := sim.ParseField(string(key))
		if field == 0 || !s.reports.Has(field) || s.next() == 'n' {
			o.Missing |= field & s.reports & sim.FieldDetails
			_, _, err := s.value()
			return err
		}
		o.Missing &^= field
		if err := s.field(o, field); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		return nil
	})
}

func (s *stateReader) field(o *sim.Object, field sim.Fields) error {
	switch c := &s.cursor; field {
	case sim.FieldContainer:
		return takeNumber(c, &o.Container)
	case sim.FieldWielder:
		return takeNumber(c, &o.Wielder)
	case sim.FieldParent:
		return takeNumber(c, &o.Parent)
	case sim.FieldCell:
		return takeNumber(c, &o.Cell)
	case sim.FieldLocation:
		return takeNumber(c, &o.Location)
	case sim.FieldState:
		return takeNumber(c, &o.State)
	case sim.FieldIcon:
		return takeNumber(c, &o.Icon)
	case sim.FieldStructure:
		return takeNumber(c, &o.Structure)
	case sim.FieldStack:
		err := takeNumber(c, &o.Stack)
		o.Stack = max(o.Stack, 1)
		return err
	case sim.FieldOrigin:
		return takeFloats(c, o.Origin[:], o, field)
	case sim.FieldRotation:
		return takeFloats(c, o.Rotation[:], o, field)
	case sim.FieldVelocity:
		return takeFloats(c, o.Velocity[:], o, field)
	case sim.FieldStamps:
		return takeStamps(c, o)
	default:
		return c.decode(func(d *jx.Decoder) error { return s.optionalField(d, o, field) })
	}
}

func (s *stateReader) optionalField(d *jx.Decoder, o *sim.Object, field sim.Fields) (err error) {
	switch field {
	case sim.FieldAppearance:
		o.Appearance, err = d.UInt64()
	case sim.FieldOpenable:
		o.Openable, err = d.Bool()
	case sim.FieldDeadline:
		o.Deadline, err = readSeconds(d)
	case sim.FieldChildren:
		o.Children, err = readGUIDs(d)
	case sim.FieldMotion:
		err = s.motion(d, &o.Motion)
	default:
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

// takeArray reads exactly n entries, and passes the nulls among them after telling null.
func takeArray(c *cursor, n int, entry func(i int) error, null func(i int)) error {
	count := 0
	if c.next() == '[' {
		if err := c.entries('[', ']', func() error {
			switch count++; {
			case count > n:
				_, _, err := c.value()
				return err
			case c.takesNull():
				null(count - 1)
				return nil
			}
			return entry(count - 1)
		}); err != nil {
			return err
		}
	}
	if count != n {
		return fmt.Errorf("want a list of %d numbers, or null", n)
	}
	return nil
}

func takeFloats(c *cursor, values []float32, o *sim.Object, field sim.Fields) error {
	return takeArray(c, len(values), func(i int) error {
		if first := c.next(); first != '-' && first-'0' > 9 {
			return errors.New("want a number")
		}
		_, text, err := c.value()
		parsed, _ := strconv.ParseFloat(string(text), 32) // as in readFloat
		values[i] = float32(parsed)
		return err
	}, func(int) { o.Missing |= field })
}

func takeStamps(c *cursor, o *sim.Object) error {
	return takeArray(c, len(o.Stamps), func(i int) error {
		var stamp uint32
		err := takeNumber(c, &stamp)
		o.Stamps[i] = sim.Stamp(stamp)
		if stamp > math.MaxUint16 {
			return fmt.Errorf("the stamp %d is above 65535", stamp)
		}
		return err
	}, func(i int) { o.Missing |= 1 << i })
}
