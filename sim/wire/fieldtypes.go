package wire

import (
	"reflect"
)

// fieldType is what the type of a field in a layout means: its Go type, which decides its bytes, and its spelling.
type fieldType struct {
	goType reflect.Type
	spell  func(l *line, f *layoutField, pointer any)
}

// fieldTypes holds the types that a row may use to code a modelled struct.
var fieldTypes = map[string]*fieldType{
	"u8": typeOf(asDecimal[uint8]), "u16": typeOf(asDecimal[uint16]),
	"u32": typeOf(asDecimal[uint32]), "u64": typeOf(asDecimal[uint64]),
	"i32": typeOf(fixed(asInt)), "hex": typeOf(asHex[uint32]),
	"f32": typeOf(fixed(asFloat)), "f64": typeOf(fixed(asDouble)),
	"vec3": typeOf(fixed(asVec3)),
	"guid": typeOf(fixed(asGUID)),

	"guids": listType(asGUID), "wares": listType(asListing),
	"ordered": {reflect.TypeFor[Ordered](), func(l *line, f *layoutField, p any) { listField(l, f.key, (*[]Ware)(p.(*Ordered)), asOrder) }},

	"private": typeOf(fixed(asText)), "public": typeOf(fixed(asText)),

	"error":          typeOf(func() notation[uint32] { return asEnum[uint32](errorNames()) }),
	"chat":           typeOf(func() notation[uint32] { return asEnum[uint32](enums()["chat"]) }),
	"damage-type":    typeOf(func() notation[uint32] { return asMask[uint32](enums()["damage-type"]) }),
	"slots":          typeOf(fixed(asMask[EquipMask](slotNames))),
	"state":          typeOf(fixed(asMask[uint32](stateNames))),
	"mode":           typeOf(fixed(asMode)),
	"height":         typeOf(fixed(asEnum[uint32](heightNames))),
	"grip":           typeOf(fixed(asEnum[uint32](parentPlaceNames))),
	"placement":      typeOf(fixed(asEnum[uint32](placementNames))),
	"container-type": typeOf(fixed(asEnum[uint32](containerTypeNames))),

	"stamp(instance)": stampType(ChannelInstance), "stamp(position)": stampType(ChannelPosition), "stamp(state)": stampType(ChannelState),
	"stamp(vector)": stampType(ChannelVector), "stamp(teleport)": stampType(ChannelTeleport),
}

// typeOf takes the notation from a function, since some need tables that are built only when they are first used.
func typeOf[T comparable](spelled func() notation[T]) *fieldType {
	return &fieldType{reflect.TypeFor[T](), func(l *line, f *layoutField, p any) {
		var absent T
		if f.absent != 0 {
			absent = reflect.ValueOf(f.absent).Convert(reflect.TypeFor[T]()).Interface().(T)
		}
		if f.mark == 0 || l.parsing {
			fieldOr(l, f.key, p.(*T), absent, spelled())
		} else if f.mark == '!' {
			always(l, f.key, p.(*T), spelled())
		}
	}}
}

func fixed[T any](n notation[T]) func() notation[T] { return func() notation[T] { return n } }

func listType[T any](item notation[T]) *fieldType {
	return &fieldType{reflect.TypeFor[[]T](), func(l *line, f *layoutField, p any) { listField(l, f.key, p.(*[]T), item) }}
}

func stampType(channel Channel) *fieldType {
	return &fieldType{reflect.TypeFor[Stamp](), func(l *line, f *layoutField, p any) { l.stamp(f.key, channel, p.(*Stamp)) }}
}

// spellsItsStruct reports whether the kind's line is made from its struct. Any other line has the fields of the row.
func (k *Kind) spellsItsStruct() bool {
	if k.blank == nil || k.layout != nil {
		return k.layout != nil
	}
	_, isHandSpelled := k.blank().Body.(handSpelled)
	return isHandSpelled
}

func (k *Kind) spellBody(l *line, body Body) {
	if own, ok := body.(handSpelled); ok {
		own.spell(l)
		return
	}
	for i := range k.layout.fields {
		f := &k.layout.fields[i]
		fieldTypes[f.typeName].spell(l, f, f.in(body))
	}
}
