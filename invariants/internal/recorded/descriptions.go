package recorded

import (
	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/sim/wire"
)

// descriptions holds the facts of each object. A long log describes a million objects that
// are never deleted, such as the contents of corpses, so objects with the same facts share them.
type descriptions struct {
	distinct []permit.Facts
	placeOf  map[permit.Facts]uint32
	// places holds each object's place in distinct.
	places idmap.Map[wire.GUID, uint32]
}

func (d *descriptions) set(g wire.GUID, facts permit.Facts) {
	place, isKnown := d.placeOf[facts]
	if !isKnown {
		if d.placeOf == nil {
			d.placeOf = map[permit.Facts]uint32{}
		}
		place = uint32(len(d.distinct))
		d.distinct, d.placeOf[facts] = append(d.distinct, facts), place
	}
	*d.places.Ensure(g) = place
}

// get returns nil for an object that has not been described.
func (d *descriptions) get(g wire.GUID) *permit.Facts {
	if place := d.places.Get(g); place != nil {
		return &d.distinct[*place]
	}
	return nil
}

func (d *descriptions) clear() {
	d.distinct = d.distinct[:0]
	clear(d.placeOf)
	d.places.Clear()
}
