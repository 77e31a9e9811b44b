package invariants

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
)

// tolerance is how far a float may be from the one expected.
const tolerance = 0.001

// Expected is what a client should hold of one object: the server's truth, or
// a person's expectation. Its JSON form has the keys of a state's object, each
// optional, and "guid", "known", "in_world", "items" and "packs".
type Expected struct {
	// Object holds the values of those Fields that are stated.
	Object sim.Object
	Fields sim.Fields
	// Gone says that the object should not be known; nothing else counts then.
	Gone  bool
	Place Place
	// Items and Packs are its lists, stated by sim.FieldLists.
	Items, Packs []sim.GUID
}

// Place says whether an object should be in the world, in whatever cell.
type Place uint8

// The places.
const (
	AnyPlace Place = iota
	InWorld
	Nowhere
)

// Expect returns what a state holds of g, but for its stamps.
func Expect(state *sim.State, g sim.GUID) Expected {
	o := state.Object(g)
	if o == nil {
		return Expected{Object: sim.Object{GUID: g}, Gone: true}
	}
	e := Expected{Object: *o, Fields: mirror.Triple | sim.FieldStack | sim.FieldParent | sim.FieldCell | sim.FieldVelocity | sim.FieldState}
	if o.Cell != 0 {
		e.Fields |= sim.FieldOrigin | sim.FieldRotation
	}
	e.Fields &^= o.Missing
	if at := slices.IndexFunc(state.Lists, func(l sim.Lists) bool { return l.Container == g }); at >= 0 {
		e.Fields, e.Items, e.Packs = e.Fields|sim.FieldLists, state.Lists[at].Items, state.Lists[at].Packs
	}
	return e
}

// disagreement returns the first thing in which a client is not as expected, with both values in words, or "".
func (e *Expected) disagreement(v *view.View) (field, got, want string) {
	o := v.Mirror.Get(e.Object.GUID)
	switch {
	case e.Gone && o == nil:
		return "", "", ""
	case e.Gone:
		return "known", mirror.Whereabouts(o), "gone"
	}
	field, got, want = e.mismatch(v.Mirror, o)
	if field == "" && !e.hasListsOf(v) {
		return "lists", listsInWords(v.Mirror.Lists(o.GUID)), listsInWords(&sim.Lists{Items: e.Items, Packs: e.Packs})
	}
	return field, got, want
}

// mismatch returns the first stated field in which o is not as expected, with both values in words.
func (e *Expected) mismatch(m *mirror.Mirror, o *sim.Object) (field, got, want string) {
	if o == nil {
		want = mirror.Whereabouts(&e.Object)
		if e.Place == InWorld {
			want = "in the world"
		}
		return "known", "unknown", want
	}
	differing := mirror.Diff(o, &e.Object) & e.Fields & m.Reports &^ o.Missing
	if differing&(sim.FieldOrigin|sim.FieldRotation|sim.FieldVelocity) != 0 {
		differing &^= closeFloats(o, &e.Object)
	}
	switch f := mirror.First(differing); {
	case e.Place != AnyPlace && m.Shows(o, sim.FieldCell) && (o.Cell != 0) != (e.Place == InWorld) && differing&^sim.FieldStamps == 0:
		if o.Cell == 0 {
			return "cell", "not in the world", "in the world"
		}
		return "cell", "in the world", "not in the world"
	case f != 0:
		return causeField(f), fmt.Sprintf("with %v %s", f, o.Value(f)), fmt.Sprintf("with %v %s", f, e.Object.Value(f))
	}
	return "", "", ""
}

// causeField names a field in a cause. All stamps are one, since one fault shows in any.
func causeField(f sim.Fields) string {
	if f&sim.FieldStamps != 0 {
		return "stamps"
	}
	return f.String()
}

// closeFloats returns those of the float fields in which two objects agree within the tolerance.
func closeFloats(a, b *sim.Object) sim.Fields {
	near := func(x, y []float32, sign float32, field sim.Fields) sim.Fields {
		for i := range x {
			if !(math.Abs(float64(x[i]-sign*y[i])) <= tolerance) {
				return 0
			}
		}
		return field
	}
	return near(a.Origin[:], b.Origin[:], 1, sim.FieldOrigin) | near(a.Velocity[:], b.Velocity[:], 1, sim.FieldVelocity) |
		near(a.Rotation[:], b.Rotation[:], 1, sim.FieldRotation) | near(a.Rotation[:], b.Rotation[:], -1, sim.FieldRotation)
}

// hasListsOf reports whether the client has the lists expected, in order unless its order means nothing.
func (e *Expected) hasListsOf(v *view.View) bool {
	if e.Fields&v.Mirror.Parts&sim.FieldLists == 0 {
		return true
	}
	l := v.Mirror.Lists(e.Object.GUID)
	if l == nil {
		return false
	}
	if v.Hello.Unordered.Has(sim.FieldLists) {
		sorted := func(list []sim.GUID) []sim.GUID { return slices.Sorted(slices.Values(list)) }
		return slices.Equal(sorted(l.Items), sorted(e.Items)) && slices.Equal(sorted(l.Packs), sorted(e.Packs))
	}
	return slices.Equal(l.Items, e.Items) && slices.Equal(l.Packs, e.Packs)
}

func listsInWords(l *sim.Lists) string {
	if l == nil {
		return "without lists"
	}
	return fmt.Sprintf("listing the items %v and the packs %v", l.Items, l.Packs)
}

type expectedJSON struct {
	GUID      sim.GUID       `json:"guid"`
	Known     *bool          `json:"known,omitempty"`
	Container *sim.GUID      `json:"container,omitempty"`
	Wielder   *sim.GUID      `json:"wielder,omitempty"`
	Location  *sim.EquipMask `json:"location,omitempty"`
	Stack     *uint32        `json:"stack,omitempty"`
	Parent    *sim.GUID      `json:"parent,omitempty"`
	InWorld   *bool          `json:"in_world,omitempty"`
	Cell      *sim.CellID    `json:"cell,omitempty"`
	Origin    *[3]float32    `json:"origin,omitempty"`
	Rotation  *[4]float32    `json:"rotation,omitempty"`
	Velocity  *[3]float32    `json:"velocity,omitempty"`
	State     *uint32        `json:"state,omitempty"`
	Stamps    [9]*sim.Stamp  `json:"stamps,omitzero"`
	Items     []sim.GUID     `json:"items,omitzero"`
	Packs     []sim.GUID     `json:"packs,omitzero"`
}

// link ties each of e's fields to its key: a key that is there is taken, and a stated field is given.
func (e *Expected) link(j *expectedJSON) {
	o := &e.Object
	link(&e.Fields, sim.FieldContainer, &o.Container, &j.Container)
	link(&e.Fields, sim.FieldWielder, &o.Wielder, &j.Wielder)
	link(&e.Fields, sim.FieldLocation, &o.Location, &j.Location)
	link(&e.Fields, sim.FieldStack, &o.Stack, &j.Stack)
	link(&e.Fields, sim.FieldParent, &o.Parent, &j.Parent)
	link(&e.Fields, sim.FieldCell, &o.Cell, &j.Cell)
	link(&e.Fields, sim.FieldOrigin, &o.Origin, &j.Origin)
	link(&e.Fields, sim.FieldRotation, &o.Rotation, &j.Rotation)
	link(&e.Fields, sim.FieldVelocity, &o.Velocity, &j.Velocity)
	link(&e.Fields, sim.FieldState, &o.State, &j.State)
	for channel := range o.Stamps {
		link(&e.Fields, 1<<channel, &o.Stamps[channel], &j.Stamps[channel])
	}
}

func link[T any](stated *sim.Fields, field sim.Fields, value *T, key **T) {
	if *key != nil {
		*value, *stated = **key, *stated|field
	} else if stated.Has(field) {
		*key = value
	}
}

// MarshalJSON writes the stated fields.
func (e Expected) MarshalJSON() ([]byte, error) {
	j := expectedJSON{GUID: e.Object.GUID}
	if e.Gone {
		j.Known = new(false)
		return json.Marshal(j)
	}
	e.link(&j)
	if e.Place != AnyPlace {
		j.InWorld = new(e.Place == InWorld)
	}
	if e.Fields.Has(sim.FieldLists) {
		j.Items, j.Packs = append([]sim.GUID{}, e.Items...), append([]sim.GUID{}, e.Packs...)
	}
	return json.Marshal(j)
}

// UnmarshalJSON reads what MarshalJSON writes, and refuses a key that it does not know.
func (e *Expected) UnmarshalJSON(data []byte) error {
	var j expectedJSON
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&j); err != nil {
		return err
	}
	if j.GUID == 0 {
		return errors.New(`an expected object needs a "guid"`)
	}
	*e = Expected{Object: sim.Object{GUID: j.GUID}, Gone: j.Known != nil && !*j.Known, Items: j.Items, Packs: j.Packs}
	e.link(&j)
	if j.Items != nil || j.Packs != nil {
		e.Fields |= sim.FieldLists
	}
	if j.InWorld != nil && *j.InWorld {
		e.Place = InWorld
	} else if j.InWorld != nil {
		e.Place = Nowhere
	}
	return nil
}
