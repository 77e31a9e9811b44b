package objects

import (
	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Newer reports whether stamp is newer than than (OBJ-2). At a distance of
// exactly 0x8000 the smaller number is the newer.
func (t *Table) Newer(stamp, than wire.Stamp) bool {
	if t.Bugs.Has(bug.StampNoWrap) {
		return stamp > than
	}
	if stamp > than {
		return stamp-than <= 0x7FFF
	}
	return than-stamp >= 0x8000
}

// Accept stores stamp in one of o's channels if it is newer (OBJ-4).
func (t *Table) Accept(o *Object, channel wire.Channel, stamp wire.Stamp) bool {
	if !t.Newer(stamp, o.Stamps[channel]) {
		return false
	}
	t.Write(o, trace.Stamps).Stamps[channel] = stamp
	return true
}

// Property names one property of an object.
type Property struct {
	Type wire.QualityType
	Key  uint32
}

type propertyStamp struct {
	Property
	stamp uint8
}

// AcceptProperty stores a property's stamp unless it is older (INV-10).
func (t *Table) AcceptProperty(o *Object, p Property, stamp uint8) bool {
	for i := range o.properties {
		last := &o.properties[i]
		if last.Property != p {
			continue
		}
		isOlder := last.stamp > stamp && last.stamp-stamp <= 0x7F || last.stamp < stamp && stamp-last.stamp >= 0x80
		if isOlder && !t.Bugs.Has(bug.NoPropertyStamps) {
			return false
		}
		last.stamp = stamp
		return true
	}
	if len(o.properties) == maxProperties {
		t.Exceeded("properties of one object", maxProperties)
	}
	o.properties = append(o.properties, propertyStamp{p, stamp})
	return true
}
