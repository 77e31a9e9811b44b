package protocol

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"

	"github.com/go-faster/jx"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

// ObjectFields are those that are not judged when their key is absent or null.
const ObjectFields = Plain &^ (sim.FieldLists | sim.FieldEquipment | sim.FieldRequest)

var (
	errTwice     = errors.New("the state has this guid twice")
	errNotByGUID = errors.New("want a JSON object whose keys are guids")
)

// memoEntries bounds the guids that a stateReader remembers beyond those of the last state.
const memoEntries = 1 << 12

// stateReader reads one state after another.
type stateReader struct {
	cursor
	// report is the one being filled.
	report  *sim.Report
	reports sim.Fields
	// number counts the states, and size is the number of objects and lists in the last.
	number    uint64
	size      int
	objects   idmap.Map[sim.GUID, seen[sim.Object]]
	lists     idmap.Map[sim.GUID, seen[sim.Lists]]
	equipment memo[[]sim.Placement]
	qualities [quality.Parts]memo[quality.Table]
	motions   map[string]sim.Motion
	// idleStep is the "step" of a state from within an idle step, or -1.
	idleStep   int
	hasObjects bool
	roll       roll
}

// seen is a guid's entry in the last state that had one.
type seen[T any] struct {
	memo[T]
	mark
}

// mark is the number of a state, and an object's place among those of that state.
type mark struct {
	state uint64
	place int
}

// read reads the state at the cursor into r, and reuses its buffers.
func (s *stateReader) read(r *sim.Report) error {
	s.number++
	if s.motions == nil || s.objects.Len()+s.lists.Len() > memoEntries+2*s.size || len(s.motions) > memoEntries {
		s.objects, s.lists, s.motions = idmap.Map[sim.GUID, seen[sim.Object]]{}, idmap.Map[sim.GUID, seen[sim.Lists]]{}, map[string]sim.Motion{}
		s.roll.objects = nil
	}
	objects, lists, sent, ticks := r.Objects[:0], r.Lists[:0], r.Sent[:0], r.Ticks[:0]
	*r = sim.Report{}
	r.Objects, r.Lists, r.Sent, r.Ticks, r.Missing = objects, lists, sent, ticks, sim.FieldLists|sim.FieldEquipment
	s.report, s.idleStep, s.hasObjects = r, -1, false
	s.roll.before, s.roll.objects, s.roll.changed, s.roll.carried = s.roll.objects, s.roll.before[:0], s.roll.changed[:0], 0
	if s.next() != '{' {
		return errors.New("it is not a JSON object")
	}
	if err := s.members(s.member); err != nil {
		return err
	}
	if s.idleStep < 0 {
		r.Frame, r.Ended = 0, false
	}
	if r.ChangesOnly {
		r.Missing &= sim.FieldQualities
		r.QualitiesChanged |= sim.FieldSingles
	} else if !s.hasObjects {
		return errors.New(`it lacks "objects", which is {} while nothing is known`)
	}
	s.fillObjects(r)
	return nil
}

// place returns the step that the state answers: the first state step from next on, or the idle step that it names.
func (s *stateReader) place(steps []sim.Step, from, next int) (int, error) {
	at := next
	for at < len(steps) && steps[at].Kind != sim.StepState && (s.idleStep < 0 || at != from+s.idleStep) {
		at++
	}
	switch {
	case at == len(steps):
		return 0, errors.New("no state step asked for it: append a state only for those")
	case s.idleStep >= 0 && (steps[at].Kind != sim.StepIdle || s.report.Frame < 0 || s.report.Frame >= steps[at].Frames):
		return 0, fmt.Errorf("it names frame %d of step %d, which is not the next idle step or has no such frame", s.report.Frame, s.idleStep)
	}
	return at, nil
}

func (s *stateReader) member(key []byte) (err error) {
	part, isQuality := s.reportedPart(key)
	switch r := s.report; {
	case isQuality:
		err = s.quality(part)
	case s.takesNull():
	case string(key) == "objects":
		s.hasObjects = true
		err = s.readObjects()
	case string(key) == "lists":
		r.Missing &^= sim.FieldLists
		err = s.readContainers()
	case string(key) == "equipment":
		err = s.equipment.read(&s.cursor, func(e *[]sim.Placement) error {
			return s.decode(func(d *jx.Decoder) error { return readEquipment(d, e) })
		})
		r.Equipment, r.Missing, r.EquipmentChanged = s.equipment.value, r.Missing&^sim.FieldEquipment, true
	case string(key) == "player":
		err = takeNumber(&s.cursor, &r.Player)
	case string(key) == "changes" && s.takesText([]byte("true")):
		r.ChangesOnly = true
	default:
		err = s.decode(func(d *jx.Decoder) error { return s.small(d, key) })
	}
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

// small reads a part that is not worth remembering.
func (s *stateReader) small(d *jx.Decoder, key []byte) (err error) {
	r := s.report
	switch string(key) {
	case "request":
		var request sim.Placement
		err = readPlacement(d, &request)
		r.Request = sim.Request{Outstanding: true, Item: request.Item}
	case "changes":
		r.ChangesOnly, err = d.Bool()
	case "gone":
		r.Gone, err = readGUIDs(d)
	case "lists_gone":
		r.ListsGone, err = readGUIDs(d)
	case "idle_step":
		s.idleStep, err = d.Int()
	case "frame":
		r.Frame, err = d.Int64()
	case "ended":
		r.Ended, err = d.Bool()
	case "ticks":
		if !s.reports.Has(sim.FieldClock) {
			return d.Skip()
		}
		err = d.Arr(s.tick)
	case "sent":
		err = d.Arr(func(d *jx.Decoder) error {
			sent, err := readSent(d)
			r.Sent = append(r.Sent, sent)
			return err
		})
	default:
		err = s.optional(d, string(key))
	}
	return err
}

// optional reads a part that counts only if the client's hello named it.
func (s *stateReader) optional(d *jx.Decoder, key string) error {
	r := s.report
	for _, part := range [...]struct {
		key   string
		field sim.Fields
		value any
	}{
		{"server_control", sim.FieldControl, &r.ServerControl},
		{"notices", sim.FieldNotices, &r.Notices}, {"played", sim.FieldPlayed, &r.Played},
		{"held_events", sim.FieldPending, &r.HeldEvents}, {"placeholders", sim.FieldPending, &r.Placeholders},
		{"ammunition", sim.FieldAmmunition, &r.Ammunition}, {"exchange", sim.FieldPending, &r.Exchange},
	} {
		if part.key == key && s.reports.Has(part.field) {
			return readPlain(d, part.value)
		}
	}
	return d.Skip()
}

// guidKey passes a key that is a guid, and its colon.
func (s *stateReader) guidKey() (sim.GUID, error) {
	key, err := s.key()
	if err != nil || !s.takes(':') {
		return 0, errSyntax
	}
	g, err := parseGUID(key)
	if err == nil && g == 0 {
		err = errors.New("the guid 0 stands for none, and cannot be a key")
	}
	return g, err
}

func (s *stateReader) readContainers() error {
	if s.next() != '{' {
		return errNotByGUID
	}
	return s.entries('{', '}', func() error {
		g, err := s.guidKey()
		if err != nil {
			return err
		}
		if err := s.container(g); err != nil {
			return fmt.Errorf("%v: %w", g, err)
		}
		return nil
	})
}

func (s *stateReader) container(g sim.GUID) error {
	last, _ := s.lists.Add(g)
	if last.state == s.number {
		return errTwice
	}
	s.meet(&last.state)
	err := last.read(&s.cursor, func(l *sim.Lists) error {
		*l = sim.Lists{Container: g}
		return s.decode(func(d *jx.Decoder) error { return readLists(d, l) })
	})
	s.report.Lists = append(s.report.Lists, last.value)
	return err
}

func readLists(d *jx.Decoder, l *sim.Lists) error {
	return d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch {
		case d.Next() == jx.Null:
			err = d.Null()
		case string(key) == "items":
			l.Items, err = readGUIDs(d)
		case string(key) == "packs":
			l.Packs, err = readGUIDs(d)
		default:
			err = d.Skip()
		}
		return err
	})
}

func readGUIDs(d *jx.Decoder) (guids []sim.GUID, err error) {
	err = d.Arr(func(d *jx.Decoder) error {
		g, err := readGUID(d)
		const usualLength = 8
		if guids == nil {
			guids = make([]sim.GUID, 0, usualLength)
		}
		guids = append(guids, g)
		return err
	})
	return guids, err
}

func readEquipment(d *jx.Decoder, equipment *[]sim.Placement) error {
	*equipment = nil
	return d.Arr(func(d *jx.Decoder) error {
		var p sim.Placement
		err := readPlacement(d, &p)
		*equipment = append(*equipment, p)
		return err
	})
}

func readPlacement(d *jx.Decoder, p *sim.Placement) error {
	if d.Next() != jx.Object {
		return errors.New(`want a JSON object with an "item"`)
	}
	return d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		switch string(key) {
		case "item":
			return readNumber(d, &p.Item)
		case "location":
			return readNumber(d, &p.Location)
		}
		return d.Skip()
	})
}

func readGUID(d *jx.Decoder) (sim.GUID, error) {
	var g sim.GUID
	err := readNumber(d, &g)
	return g, err
}

// readNumber reads 32 bits, as a number or as a string like a guid's.
func readNumber[T ~uint32](d *jx.Decoder, value *T) error {
	var text []byte
	var err error
	switch d.Next() {
	case jx.Null:
		return d.Null()
	case jx.String:
		text, err = d.StrBytes()
	default:
		text, err = d.Raw() // Next has passed the space before it
	}
	if err != nil {
		return err
	}
	g, err := parseGUID(text)
	*value = T(g)
	return err
}

func parseGUID(text []byte) (sim.GUID, error) {
	if g, ok := parseUsual(text); ok {
		return g, nil
	}
	g, err := wire.ParseGUID(string(text))
	if err != nil {
		return 0, fmt.Errorf(`%.40q is neither a whole number from 0 to 4294967295 nor like "0x50000001"`, string(text))
	}
	return g, nil
}

// parseUsual reads the two spellings that fill nearly all of an answer: a few digits, and a guid in full.
func parseUsual(text []byte) (g sim.GUID, ok bool) {
	if len(text) == len("0x50000001") && text[1] == 'x' && text[0] == '0' {
		var number [4]byte
		_, err := hex.Decode(number[:], text[2:])
		return sim.GUID(binary.BigEndian.Uint32(number[:])), err == nil
	}
	var number uint64
	for _, digit := range text {
		if digit -= '0'; digit > 9 || number > math.MaxUint32 {
			return 0, false
		}
		number = 10*number + uint64(digit)
	}
	return sim.GUID(number), len(text) > 0 && number <= math.MaxUint32
}
