package permit

import (
	"slices"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

type propertyStamp struct {
	key   uint32
	typ   wire.QualityType
	stamp uint8
}

// handleUI handles a game event or a bare UI message.
func (ps *Permits) handleUI(a trace.Arrival) {
	s := &ps.Step
	if a.Kind.Is(wire.Exchange) {
		s.Exchanged = true
	}
	switch m := a.Body.(type) {
	case *wire.PropertyInt:
		ps.propertyInt(a, m)
		return
	case *wire.PropertyGUID:
		ps.propertyGUID(a, m)
		return
	case *wire.QualityUpdate:
		ps.property(a, m.Private, propertyStamp{m.Key, m.Type, m.Stamp})
		return
	case *wire.SetStackSize:
		if ps.property(a, false, propertyStamp{wire.KeyStack, wire.QualityInt, m.Stamp}) != nil {
			s.name(a.Subject, a).Answers = true
		}
		return
	case *wire.PutObjInContainer:
		ps.moveEvent(a, sim.Triple{Container: m.Container}, m.Slot)
	case *wire.WieldObject:
		ps.moveEvent(a, sim.Triple{Wielder: ps.Player, Location: m.Location}, 0)
	case *wire.PutObjectIn3D:
		ps.moveEvent(a, sim.Triple{}, 0)
	case *wire.InventoryRemoveObject:
		ps.move(a, 0)
	case *wire.PlayerDescription:
		ps.Described, s.Relisted, s.Head = ps.Player != 0, true, 0
		for _, e := range s.effects.Values() {
			e.Moved, e.Event = false, 0
		}
	case *wire.ViewContents:
		s.name(m.Container, a).Answers = true
		for _, entry := range m.Contents {
			s.name(entry.Item, a).Moved = false
		}
	case *wire.CloseGroundContainer:
		s.name(m.Container, a).Answers = true
	case *wire.InventoryServerSaveFailed:
		s.Failed = true
	case *wire.VendorInfo:
		s.Shop, s.ShopKnown, s.ShopOpened = m.Vendor, true, true
		for _, ware := range m.Wares {
			// A client may know a ware as a ghost (CHK-13).
			s.Wares = append(s.Wares, ware.Item)
		}
	case *wire.Stub:
		s.ShopOpened = s.ShopOpened || a.IsVendorInfo()
	case *wire.LogOff, *wire.ServerReady:
		ps.endSession()
		s.Ended, s.Turns = true, s.Turns[:0]
	}
	s.Active = true
	ps.turn(a, a.Subject, Taken)
}

func (ps *Permits) move(a trace.Arrival, to wire.GUID) (*Object, *Effect) {
	o, e := ps.objects.Get(a.Subject), ps.Step.name(a.Subject, a)
	e.move(to)
	if ps.Step.Head == a.Subject {
		ps.Step.Head = 0
	}
	return o, e
}

func (ps *Permits) moveEvent(a trace.Arrival, to sim.Triple, slot uint32) {
	s := &ps.Step
	before := s.Effect(a.Subject)
	first := !s.Relisted && (before == nil || before.May&sim.FieldLocation == 0 && !before.Property && !before.Doubtful)
	s.Moves = append(s.Moves, Move{a, to, slot, first})
	o, e := ps.move(a, to.Container)
	if o == nil {
		return
	}
	o.ByProperty, o.Inconsistent, e.Event = false, false, len(s.Moves)
	if to.Location != 0 {
		s.Head = a.Subject
	}
}

// ownerOf returns the object of a property update.
func (ps *Permits) ownerOf(a trace.Arrival, private bool) wire.GUID {
	if private {
		return ps.Player
	}
	return a.Subject
}

// property tests a property's stamp, and returns nil unless the update goes on (INV-10).
func (ps *Permits) property(a trace.Arrival, private bool, p propertyStamp) *Object {
	g := ps.ownerOf(a, private)
	o := ps.objects.Get(g)
	if o == nil {
		ps.Step.Active = true
		ps.turn(a, g, Early)
		return nil
	}
	at := slices.IndexFunc(o.properties, func(last propertyStamp) bool { return last.key == p.key && last.typ == p.typ })
	if at < 0 {
		at, o.properties = len(o.properties), append(o.properties, p)
	}
	// Shifted into the high byte, 8-bit stamps compare like 16-bit ones.
	if Newer(wire.Stamp(o.properties[at].stamp)<<8, wire.Stamp(p.stamp)<<8) {
		ps.Step.Refusal = StaleStamp
		ps.turn(a, g, Stale)
		return nil
	}
	o.properties[at], ps.Step.Active = p, true
	ps.turn(a, g, Taken)
	return o
}

func (ps *Permits) propertyGUID(a trace.Arrival, m *wire.PropertyGUID) {
	o := ps.property(a, m.Private, propertyStamp{m.Key, wire.QualityGUID, m.Stamp})
	if o == nil {
		return
	}
	if e := ps.Step.name(ps.ownerOf(a, m.Private), a); m.Key == wire.KeyContainer || m.Key == wire.KeyWielder {
		o.ByProperty, e.Property, e.Event = true, true, 0
	}
}

func (ps *Permits) propertyInt(a trace.Arrival, m *wire.PropertyInt) {
	o := ps.property(a, m.Private, propertyStamp{m.Key, wire.QualityInt, m.Stamp})
	if o == nil {
		return
	}
	e := ps.Step.name(ps.ownerOf(a, m.Private), a)
	switch f, value := &o.Facts, uint32(m.Value); m.Key {
	case wire.KeyLocation:
		e.Property, e.Event = true, 0
	case wire.KeyItemType:
		f.Type = value
	case wire.KeyPriority:
		f.Priority = value
	case wire.KeyItemCapacity:
		f.ItemCapacity = value
	case wire.KeyContainerCapacity:
		f.PackCapacity = value
	case wire.KeyValidLocations:
		f.ValidLocations = wire.EquipMask(value)
	case wire.KeyMaxStack:
		f.MaxStack = value
	case wire.KeyAmmoType:
		f.AmmoType = value
	case wire.KeyCombatUse:
		f.CombatUse = value
	}
}
