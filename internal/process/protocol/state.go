package protocol

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-faster/jx"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/sim"
)

// ObjectFields are those that are not judged when their key is absent or null.
const ObjectFields = Plain &^ (sim.FieldLists | sim.FieldEquipment | sim.FieldRequest)

var errTwice = errors.New("the state has this guid twice")

// stateReader reads one state after another into the same report.
type stateReader struct {
	report sim.Report
	// decoder reads the state, and inner one of its objects.
	decoder, inner jx.Decoder
	reports        sim.Fields
	// number counts the states.
	number  uint64
	seen    map[sim.GUID]*lastSeen
	motions map[string]sim.Motion
	// listed holds the containers whose lists this state has had.
	listed map[sim.GUID]bool
	// guids backs the report's lists.
	guids []sim.GUID
	// idleStep is the "step" of a state from within an idle step, or -1.
	idleStep   int
	hasObjects bool
}

func (s *stateReader) read(raw jx.Raw, reports sim.Fields) (*sim.Report, error) {
	r := &s.report
	s.number++
	if s.seen == nil || len(s.seen) > memoEntries+2*len(r.Objects) || len(s.motions) > memoEntries {
		s.seen, s.motions, s.listed = map[sim.GUID]*lastSeen{}, map[string]sim.Motion{}, map[sim.GUID]bool{}
	}
	clear(s.listed)
	*r = sim.Report{
		State: sim.State{Objects: r.Objects[:0], Lists: r.Lists[:0], Equipment: r.Equipment[:0], Missing: sim.FieldLists | sim.FieldEquipment},
		Sent:  r.Sent[:0], Ticks: r.Ticks[:0],
	}
	s.reports, s.guids, s.idleStep, s.hasObjects = reports, s.guids[:0], -1, false
	if raw.Type() != jx.Object {
		return nil, errors.New("it is not a JSON object")
	}
	s.decoder.ResetBytes(raw)
	if err := s.decoder.ObjBytes(s.key); err != nil {
		return nil, err
	}
	if s.idleStep < 0 {
		r.Frame, r.Ended = 0, false
	}
	if r.ChangesOnly {
		r.Missing = 0
	} else if !s.hasObjects {
		return nil, errors.New(`it lacks "objects", which is {} while nothing is known`)
	}
	return r, nil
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

func (s *stateReader) key(d *jx.Decoder, key []byte) error {
	if d.Next() == jx.Null {
		return d.Null()
	}
	if err := s.value(d, key); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

func (s *stateReader) value(d *jx.Decoder, key []byte) (err error) {
	r := &s.report
	switch string(key) {
	case "player":
		r.Player, err = readGUID(d)
	case "objects":
		s.hasObjects = true
		err = byGUID(d, s.object)
	case "lists":
		r.Missing &^= sim.FieldLists
		err = byGUID(d, s.lists)
	case "equipment":
		r.Missing, r.EquipmentChanged = r.Missing&^sim.FieldEquipment, true
		err = d.Arr(s.placement)
	case "request":
		var request sim.Placement
		err = readPlacement(d, &request)
		r.Request = sim.Request{Outstanding: true, Item: request.Item}
	default:
		err = s.extra(d, key)
	}
	return err
}

func (s *stateReader) extra(d *jx.Decoder, key []byte) (err error) {
	r := &s.report
	switch string(key) {
	case "changes":
		r.ChangesOnly, err = d.Bool()
	case "gone":
		r.Gone, err = s.list(d)
	case "lists_gone":
		r.ListsGone, err = s.list(d)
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
	r := &s.report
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

// byGUID reads an object whose keys are guids.
func byGUID(d *jx.Decoder, read func(*jx.Decoder, sim.GUID) error) error {
	if d.Next() != jx.Object {
		return errors.New("want a JSON object whose keys are guids")
	}
	return d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		g, err := parseGUID(key)
		if err != nil {
			return err
		}
		if g == 0 {
			return errors.New("the guid 0 stands for none, and cannot be a key")
		}
		if err := read(d, g); err != nil {
			return fmt.Errorf("%v: %w", g, err)
		}
		return nil
	})
}

func (s *stateReader) lists(d *jx.Decoder, container sim.GUID) error {
	if s.listed[container] {
		return errTwice
	}
	s.listed[container] = true
	l := sim.Lists{Container: container}
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch {
		case d.Next() == jx.Null:
			err = d.Null()
		case string(key) == "items":
			l.Items, err = s.list(d)
		case string(key) == "packs":
			l.Packs, err = s.list(d)
		default:
			err = d.Skip()
		}
		return err
	})
	s.report.Lists = append(s.report.Lists, l)
	return err
}

func (s *stateReader) list(d *jx.Decoder) ([]sim.GUID, error) {
	from := len(s.guids)
	err := d.Arr(func(d *jx.Decoder) error {
		g, err := readGUID(d)
		s.guids = append(s.guids, g)
		return err
	})
	return s.guids[from:len(s.guids):len(s.guids)], err
}

func (s *stateReader) placement(d *jx.Decoder) error {
	s.report.Equipment = append(s.report.Equipment, sim.Placement{})
	return readPlacement(d, &s.report.Equipment[len(s.report.Equipment)-1])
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
		text, err = d.Raw()
		text = bytes.TrimSpace(text)
	}
	if err != nil {
		return err
	}
	g, err := parseGUID(text)
	*value = T(g)
	return err
}

func parseGUID(text []byte) (sim.GUID, error) {
	if len(text) == 1 && text[0] == '0' || string(text) == "0x00000000" {
		return 0, nil // as most are
	}
	g, err := wire.ParseGUID(string(text))
	if err != nil {
		return 0, fmt.Errorf(`%.40q is neither a whole number from 0 to 4294967295 nor like "0x50000001"`, text)
	}
	return g, nil
}
