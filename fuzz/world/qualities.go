package world

import (
	"slices"
	"strconv"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// sheet is the player's properties, attributes, vitals and skills, as far as the server must remember them (QUA-2 to QUA-7).
type sheet struct {
	counters []counter
	// skills holds those that the player has been told of.
	skills []uint32
}

// counter is the next stamp of one key of one object.
type counter struct {
	object wire.GUID
	typ    wire.QualityType
	key    uint32
	next   uint8
}

// The keys that play uses. Every type has the same ones, and no other operation or description has a use for them.
var (
	propertyKeys = [...]uint32{43, 62, 125}
	skillKeys    = [...]uint32{6, 22, 24}
)

const (
	attributes = wire.FirstVital
	// vitalMax keeps a vital below any maximum that a client works out from its attributes (QUA-5).
	vitalMax = 40
	trained  = 2
)

// sayQuality stamps an update about t and sends it. One about the player is private, more often than not.
func (s *Session) sayQuality(t *thing, u wire.QualityUpdate) {
	at := slices.IndexFunc(s.counters, func(c counter) bool { return c.object == t.guid && c.typ == u.Type && c.key == u.Key })
	if at < 0 {
		at, s.counters = len(s.counters), append(s.counters, counter{t.guid, u.Type, u.Key, s.firstStamp()})
	}
	if s.oneIn(6) {
		next(&s.counters[at].next) // a gap
	}
	if u.Stamp, u.Private = next(&s.counters[at].next), t == s.player && !s.oneIn(4); !u.Private {
		u.Object = t.guid
	}
	s.send(u.Body())
}

func (s *Session) firstStamp() uint8 {
	switch {
	case s.isFirstStay:
		return 100 // which is newer than any that the next login starts with
	case s.Wrapping:
		return uint8(-s.rng.IntN(4))
	}
	return 0
}

// anyProperty returns an update with a random value.
func (s *Session) anyProperty(typ wire.QualityType, key uint32) wire.QualityUpdate {
	u, n := wire.QualityUpdate{Type: typ, Key: key}, int64(s.rng.IntN(1000))
	switch typ {
	case wire.QualityInt:
		u.Number = n - 100
	case wire.QualityInt64:
		u.Number = n<<32 + n
	case wire.QualityBool:
		u.Number = n % 2
	case wire.QualityFloat:
		u.Real = float64(n) / 8
	case wire.QualityString:
		u.Text = "Text " + strconv.FormatInt(n, 10)
	case wire.QualityDataID:
		u.Number = 0x06001000 + n
	case wire.QualityGUID:
		u.Number = 0x70000000 + n
	default:
		u.Position = s.anywhere()
	}
	return u
}

func (s *Session) anyAttribute() wire.Attribute {
	return wire.Attribute{Start: 100, Ranks: uint32(s.rng.IntN(50)), Current: uint32(1 + s.rng.IntN(vitalMax))}
}

func (s *Session) anySkill() wire.Skill {
	return wire.Skill{Ranks: uint16(s.rng.IntN(50)), Adjust: 1, Training: uint32(trained + s.rng.IntN(2))}
}

func add[T any](table *wire.Table[T], key uint32, value T) {
	table.Buckets, table.Entries = 32, append(table.Entries, wire.TableEntry[T]{Key: key, Value: value})
}

// fillSheet gives a description an entry in every block, and returns the updates that a server sends too early, which repeat
// some of them (QUA-6). The first of two stays has more entries than the second.
func (s *Session) fillSheet(d *wire.PlayerDescription) (early []wire.QualityUpdate) {
	entries, p := 1, &d.Properties
	if s.isFirstStay {
		entries = len(propertyKeys)
	}
	for i, key := range propertyKeys[:entries] {
		var u [wire.QualityPosition + 1]wire.QualityUpdate
		for typ := range u {
			u[typ] = s.anyProperty(wire.QualityType(typ), key)
		}
		add(&p.Ints, key, int32(u[wire.QualityInt].Number))
		add(&p.Int64s, key, u[wire.QualityInt64].Number)
		add(&p.Bools, key, uint32(u[wire.QualityBool].Number))
		add(&p.Floats, key, u[wire.QualityFloat].Real)
		add(&p.Strings, key, u[wire.QualityString].Text)
		add(&p.DataIDs, key, uint32(u[wire.QualityDataID].Number))
		add(&p.GUIDs, key, wire.GUID(u[wire.QualityGUID].Number))
		add(&p.Positions, key, u[wire.QualityPosition].Position)
		add(&d.Qualities.Skills, skillKeys[i], s.anySkill())
		if s.skills = append(s.skills, skillKeys[i]); s.oneIn(2) {
			early = append(early, u[s.rng.IntN(len(u))])
		}
	}
	s.fillMagic(&d.Qualities)
	return early
}

// changeProperty updates or removes one property of the player's, at times in a burst.
func (s *Session) changeProperty() {
	typ, key := wire.QualityType(s.rng.IntN(int(wire.QualityPosition)+1)), propertyKeys[s.rng.IntN(len(propertyKeys))]
	for range 1 + s.rng.IntN(4) {
		switch s.rng.IntN(5) {
		case 0:
			s.sayQuality(s.player, wire.QualityUpdate{Type: typ, Key: key, Form: wire.FormRemove})
		case 1: // the same id in another type has its own value and stamp
			s.sayQuality(s.player, s.anyProperty((typ+1)%(wire.QualityPosition+1), key))
		default:
			s.sayQuality(s.player, s.anyProperty(typ, key))
		}
	}
}

// raise raises a skill, an attribute or a vital, by a whole record or a partial one.
func (s *Session) raise() {
	skill, attribute := skillKeys[s.rng.IntN(len(skillKeys))], uint32(1+s.rng.IntN(attributes))
	u := wire.QualityUpdate{Type: wire.QualitySkill, Key: skill}
	switch choice := s.rng.IntN(6); {
	case choice == 0:
		u = wire.QualityUpdate{Type: wire.QualityAttribute, Key: attribute, Attribute: s.anyAttribute()}
		u.Attribute.Current = 0
	case choice == 1:
		u = wire.QualityUpdate{Type: wire.QualityAttribute, Key: attribute, Form: wire.FormRanks, Number: int64(s.rng.IntN(50))}
	case choice == 2:
		u = wire.QualityUpdate{Type: wire.QualityVital, Key: uint32(1 + 2*s.rng.IntN(3)), Attribute: s.anyAttribute()}
	case !slices.Contains(s.skills, skill):
		s.skills = append(s.skills, skill)
		fallthrough
	case choice == 3:
		u.Skill = s.anySkill()
	case choice == 4:
		u.Form, u.Number = wire.FormRanks, int64(s.rng.IntN(50))
	default:
		u.Form, u.Number = wire.FormTraining, int64(trained+s.rng.IntN(2))
	}
	s.sayQuality(s.player, u)
}

// regenerate raises a vital's current value in a few steps.
func (s *Session) regenerate() {
	const steps = 4
	u := wire.QualityUpdate{Type: wire.QualityVital, Form: wire.FormCurrent, Key: uint32(2 + 2*s.rng.IntN(3)), Number: int64(s.rng.IntN(vitalMax - steps))}
	for range 2 + s.rng.IntN(steps-1) {
		u.Number++
		s.sayQuality(s.player, u)
		s.wait(100)
	}
}

// alter locks or unlocks a chest, or wears an item down or gives it another icon (QUA-1).
func (s *Session) alter() {
	if t := s.any(s.owned); t != nil && s.oneIn(2) {
		u := s.anyProperty(wire.QualityDataID, wire.KeyIcon)
		if s.oneIn(2) {
			t.icon = uint32(u.Number)
		} else {
			t.structure = uint16(1 + s.rng.IntN(50))
			u = wire.QualityUpdate{Type: wire.QualityInt, Key: wire.KeyStructure, Number: int64(t.structure)}
		}
		s.sayQuality(t, u)
		return
	}
	t := s.any(func(t *thing) bool { return t.WeenieDesc == &chest && s.visible(t) && s.viewerOf(t) == nil })
	if t == nil {
		t = s.make(&chest)
		t.isLocked = true
		s.bring(t)
		s.wait(500)
	}
	u := wire.QualityUpdate{Type: wire.QualityBool, Key: wire.KeyLocked}
	if t.isLocked = !t.isLocked; t.isLocked {
		u.Number = 1
	}
	s.sayQuality(t, u)
}

// appraiseSelf sends an appraisal of the player, whose values belong in none of its tables (QUA-7).
func (s *Session) appraiseSelf() {
	s.event++
	line := "IdentifyObjectResponse guid=player flags=0x1 success=true ints.43=7777 seq=" + strconv.FormatUint(uint64(s.event), 10)
	m, err := (&wire.Speller{Names: map[string]wire.GUID{"player": s.player.guid}}).Parse(wire.In, line)
	if err != nil {
		panic(err) // the line is our own
	}
	s.queue(m)
}

// Change is an operation on the player's own state. It needs a world with Qualities.
type Change uint8

var changes = [...]func(*Session){
	(*Session).changeProperty, (*Session).raise, (*Session).regenerate, (*Session).alter, (*Session).appraiseSelf,
	(*Session).study, (*Session).enchant, (*Session).enchant, (*Session).disenchant, (*Session).coolDown, (*Session).cleanse,
}

// Changes is the number of them.
const Changes = len(changes)

// Change does one.
func (s *Session) Change(c Change, now time.Duration) {
	s.begin(now)
	changes[c](s)
}
