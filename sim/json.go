package sim

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
)

// objectJSONSize is about what one object takes, for sizing the buffer.
const objectJSONSize = 256

// MarshalJSON writes the state as the client protocol spells it, with objects
// and lists in guid order. What is Missing is null, and so is a number that is
// not finite, which JSON cannot spell.
func (s State) MarshalJSON() ([]byte, error) {
	whole := Report{State: s}
	return whole.AppendJSON(make([]byte, 0, objectJSONSize*(len(s.Objects)+1)), (FieldQualities|FieldDetails)&^s.Missing), nil
}

// AppendJSON appends the report as a state of the client protocol, with those
// of the optional fields and parts that are in extras.
func (r *Report) AppendJSON(b []byte, extras Fields) []byte {
	return r.AppendJSONWith(b, extras, func(b []byte) []byte {
		objects := inGUIDOrder(r.Objects, func(o Object) GUID { return o.GUID })
		for i := range objects {
			b = objects[i].AppendJSON(appendComma(b, i), extras)
		}
		return b
	})
}

// AppendJSON appends the object as a member of a state's "objects", with its key.
func (o *Object) AppendJSON(b []byte, extras Fields) []byte {
	b = appendObject(append(appendGUID(b, o.GUID), ':'), o)
	return append(appendObjectExtras(b, o, extras), '}')
}

// AppendJSONWith is AppendJSON for a caller who has spelled the objects already, and appends them with commas between.
func (r *Report) AppendJSONWith(b []byte, extras Fields, appendObjects func([]byte) []byte) []byte {
	b = appendGUID(append(b, `{"player":`...), r.Player)
	b = append(appendObjects(append(b, `,"objects":{`...)), '}')

	var present bool
	if b, present = appendKey(b, `,"lists":`, r.Missing&FieldLists); present {
		b = appendLists(b, r.Lists)
	}
	if !r.ChangesOnly || r.EquipmentChanged {
		if b, present = appendKey(b, `,"equipment":`, r.Missing&FieldEquipment); present {
			b = appendEquipment(b, r.Equipment)
		}
	}
	if r.Missing.Has(FieldRequest) || !r.Request.Outstanding {
		b = append(b, `,"request":null`...)
	} else {
		b = append(appendGUID(append(b, `,"request":{"item":`...), r.Request.Item), '}')
	}
	return append(r.appendQualities(r.appendExtras(b, extras), extras), '}')
}

// appendQualities leaves out a part that is empty, except a table that has just become so in a report of changes.
func (r *Report) appendQualities(b []byte, extras Fields) []byte {
	for part := range extras.QualityParts {
		isDue := len(r.Qualities[part]) > 0
		if r.ChangesOnly && !part.IsSingle() {
			isDue = r.QualitiesChanged.Has(FieldOf(part))
		}
		if missing := r.Missing & FieldOf(part); isDue || missing != 0 {
			if b, isDue = appendKey(b, `,"`+part.String()+`":`, missing); isDue {
				b = r.Qualities.AppendJSON(b, part)
			}
		}
	}
	return b
}

// inGUIDOrder returns the items sorted, and copies them only if they are not.
func inGUIDOrder[T any](items []T, guid func(T) GUID) []T {
	compare := func(a, b T) int { return cmp.Compare(guid(a), guid(b)) }
	if slices.IsSortedFunc(items, compare) {
		return items
	}
	return slices.SortedFunc(slices.Values(items), compare)
}

// appendObject leaves the object open, for its extras.
func appendObject(b []byte, o *Object) []byte {
	origin, rotation := o.Origin, o.Rotation
	if o.Cell == 0 && !o.Missing.Has(FieldCell) {
		origin, rotation = [3]float32{}, [4]float32{1}
	}
	b = appendGUIDField(b, `{"container":`, o.Missing&FieldContainer, o.Container)
	b = appendGUIDField(b, `,"wielder":`, o.Missing&FieldWielder, o.Wielder)
	b = appendNumberField(b, `,"location":`, o.Missing&FieldLocation, uint32(o.Location))
	b = appendNumberField(b, `,"stack":`, o.Missing&FieldStack, o.Stack)
	b = appendGUIDField(b, `,"parent":`, o.Missing&FieldParent, o.Parent)
	b = appendGUIDField(b, `,"cell":`, o.Missing&FieldCell, GUID(o.Cell))
	b = appendFloatsField(b, `,"origin":`, o.Missing&FieldOrigin, origin[:])
	b = appendFloatsField(b, `,"rotation":`, o.Missing&FieldRotation, rotation[:])
	b = appendFloatsField(b, `,"velocity":`, o.Missing&FieldVelocity, o.Velocity[:])
	b = appendNumberField(b, `,"state":`, o.Missing&FieldState, o.State)
	if o.Missing.Has(FieldStamps) {
		return append(b, `,"stamps":null`...)
	}
	b = append(b, `,"stamps":[`...)
	for i, stamp := range o.Stamps {
		b = appendNumberField(appendComma(b, i), "", o.Missing&(1<<i), uint32(stamp))
	}
	return append(b, ']')
}

func appendLists(b []byte, lists []Lists) []byte {
	b = append(b, '{')
	for i, l := range inGUIDOrder(lists, func(l Lists) GUID { return l.Container }) {
		b = appendGUID(appendComma(b, i), l.Container)
		b = appendGUIDs(append(b, `:{"items":`...), l.Items)
		b = appendGUIDs(append(b, `,"packs":`...), l.Packs)
		b = append(b, '}')
	}
	return append(b, '}')
}

func appendEquipment(b []byte, equipment []Placement) []byte {
	b = append(b, '[')
	for i, p := range equipment {
		b = appendGUID(append(appendComma(b, i), `{"item":`...), p.Item)
		b = strconv.AppendUint(append(b, `,"location":`...), uint64(p.Location), 10)
		b = append(b, '}')
	}
	return append(b, ']')
}

// appendKey appends key, and reports whether its value is still to be written:
// that of a missing field is null.
func appendKey(b []byte, key string, missing Fields) ([]byte, bool) {
	b = append(b, key...)
	if missing != 0 {
		return append(b, "null"...), false
	}
	return b, true
}

func appendGUIDField(b []byte, key string, missing Fields, g GUID) []byte {
	b, present := appendKey(b, key, missing)
	if !present {
		return b
	}
	return appendGUID(b, g)
}

func appendNumberField(b []byte, key string, missing Fields, n uint32) []byte {
	b, present := appendKey(b, key, missing)
	if !present {
		return b
	}
	return strconv.AppendUint(b, uint64(n), 10)
}

func appendFloatsField(b []byte, key string, missing Fields, values []float32) []byte {
	b, present := appendKey(b, key, missing)
	if !present {
		return b
	}
	b = append(b, '[')
	for i, v := range values {
		b = appendFloat(appendComma(b, i), float64(v))
	}
	return append(b, ']')
}

// appendFloat uses the fewest digits that give the same float32 back, and an
// exponent where encoding/json would.
func appendFloat(b []byte, v float64) []byte {
	switch size := math.Abs(v); {
	case v == 1 || math.Float64bits(v) == 0: // as nearly all of a resting or carried object's are
		return append(b, '0'+byte(v))
	case math.IsNaN(v) || math.IsInf(v, 0):
		return append(b, "null"...)
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.AppendFloat(b, v, 'e', -1, 32)
	default:
		return strconv.AppendFloat(b, v, 'f', -1, 32)
	}
}

func appendGUIDs(b []byte, guids []GUID) []byte {
	b = append(b, '[')
	for i, g := range guids {
		b = appendGUID(appendComma(b, i), g)
	}
	return append(b, ']')
}

func appendGUID(b []byte, g GUID) []byte {
	b, _ = g.AppendText(append(b, '"')) // it never fails
	return append(b, '"')
}

func appendComma(b []byte, index int) []byte {
	if index == 0 {
		return b
	}
	return append(b, ',')
}

// An optional key is left out while it holds its zero value.

func appendObjectExtras(b []byte, o *Object, extras Fields) []byte {
	if extras.Has(FieldAppearance) && o.Appearance != 0 {
		b = strconv.AppendUint(append(b, `,"appearance":`...), o.Appearance, 10)
	}
	if extras.Has(FieldDeadline) && o.Deadline != 0 {
		b = strconv.AppendFloat(append(b, `,"deadline":`...), float64(o.Deadline)/1e9, 'f', -1, 64)
	}
	if extras.Has(FieldChildren) && len(o.Children) > 0 {
		b = appendGUIDs(append(b, `,"children":`...), o.Children)
	}
	if extras.Has(FieldOpenable) && o.Openable {
		b = append(b, `,"openable":true`...)
	}
	if extras.Has(FieldIcon) && o.Icon != 0 {
		b = appendNumberField(b, `,"icon":`, 0, o.Icon)
	}
	if extras.Has(FieldStructure) && o.Structure != 0 {
		b = appendNumberField(b, `,"structure":`, 0, o.Structure)
	}
	return appendIf(b, extras.Has(FieldMotion) && o.Cell != 0, `,"motion":`, &o.Motion)
}

func (r *Report) appendExtras(b []byte, extras Fields) []byte {
	if r.ChangesOnly {
		b = append(b, `,"changes":true`...)
		b = appendIf(b, len(r.Gone) > 0, `,"gone":`, &r.Gone)
		b = appendIf(b, len(r.ListsGone) > 0, `,"lists_gone":`, &r.ListsGone)
	}
	if extras.Has(FieldControl) && r.ServerControl {
		b = append(b, `,"server_control":true`...)
	}
	b = appendIf(b, extras.Has(FieldPending) && r.HeldEvents > 0, `,"held_events":`, &r.HeldEvents)
	b = appendIf(b, extras.Has(FieldPending) && r.Placeholders > 0, `,"placeholders":`, &r.Placeholders)
	b = appendIf(b, extras.Has(FieldAmmunition) && r.Ammunition != 0, `,"ammunition":`, &r.Ammunition)
	b = appendIf(b, extras.Has(FieldPending) && r.Exchange.Vendor|r.Exchange.Partner != 0, `,"exchange":`, &r.Exchange)
	b = appendIf(b, extras.Has(FieldNotices) && len(r.Notices) > 0, `,"notices":`, &r.Notices)
	b = appendIf(b, extras.Has(FieldClock) && len(r.Ticks) > 0, `,"ticks":`, &r.Ticks)
	return appendIf(b, extras.Has(FieldPlayed) && len(r.Played) > 0, `,"played":`, &r.Played)
}

// appendIf appends a key and its value. One with a number that is not finite is null.
func appendIf(b []byte, wanted bool, key string, value any) []byte {
	if !wanted {
		return b
	}
	text, err := json.Marshal(value)
	if err != nil {
		text = []byte("null")
	}
	return append(append(b, key...), text...)
}
