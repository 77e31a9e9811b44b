package redact

import (
	"reflect"
	"regexp"
	"strconv"

	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/schema"
)

// GUIDs numbers players in the order in which they are met. The zero value is ready.
type GUIDs struct{ numbered map[wire.GUID]wire.GUID }

// Of returns the stand-in for a player's guid, and any other as it is.
func (p *GUIDs) Of(g wire.GUID) wire.GUID {
	if !g.IsPlayer() {
		return g
	}
	if p.numbered == nil {
		p.numbered = map[wire.GUID]wire.GUID{}
	}
	if p.numbered[g] == 0 {
		p.numbered[g] = wire.FirstPlayer + wire.GUID(len(p.numbered))
	}
	return p.numbered[g]
}

// spelledGUID matches a player's guid as people write it.
var spelledGUID = regexp.MustCompile(`\b0[xX]5[0-9a-fA-F]{7}\b`)

// Replace replaces the players' guids in a text.
func (p *GUIDs) Replace(text string) string {
	return spelledGUID.ReplaceAllStringFunc(text, func(spelled string) string {
		g, _ := strconv.ParseUint(spelled, 0, 32) // the pattern admits nothing else
		return p.Of(wire.GUID(g)).String()
	})
}

// Apply returns m with every player's guid replaced, wherever it stands.
func (p *GUIDs) Apply(m *wire.Message) *wire.Message {
	if m.LacksPayload() {
		return wire.NewStub(m.Dir, m.Wrapped, m.Code, p.Of(m.Recipient), m.Sequence, p.Of(m.Subject))
	}
	if m.Recipient.IsPlayer() {
		m = m.Rewritten(func(copied *wire.Message) { copied.Recipient = p.Of(copied.Recipient) })
	}
	return m.Edited(func(v *schema.Value) bool {
		if !wire.IsGUID(v.Field) || !wire.GUID(v.Number).IsPlayer() {
			return false
		}
		v.Number = uint64(p.Of(wire.GUID(v.Number)))
		return true
	})
}

// Within replaces the guids in all that a pointer leads to. Going by type
// means that a field added to a struct cannot be forgotten here.
func (p *GUIDs) Within(pointer any) { p.walk(reflect.ValueOf(pointer)) }

func (p *GUIDs) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			p.walk(v.Elem())
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				p.walk(field)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			p.walk(v.Index(i))
		}
	case reflect.Uint32:
		if v.Type() == reflect.TypeFor[wire.GUID]() {
			v.SetUint(uint64(p.Of(wire.GUID(v.Uint()))))
		}
	default:
	}
}
