package world

import (
	"github.com/acreplay/acreplay/sim/wire"
)

// The messages and the building blocks of SRV-3. Each tells of a change that
// its caller has made to the truth, or makes it itself where it says so.

// placementResting is the placement id of an item that nobody holds.
const placementResting = 101

func (s *Server) create(t *thing) { s.send(&wire.CreateObject{Description: s.describe(t)}) }

func (s *Server) describe(t *thing) wire.Description {
	t.described = true
	d := wire.Description{Object: t.guid, Appearance: t.appearance(), Weenie: *t.WeenieDesc}
	d.Weenie.Container, d.Weenie.Wielder, d.Weenie.Location = guidOf(t.container), guidOf(t.wielder), t.location
	if t.MaxStack > 1 {
		d.Weenie.Stack = uint16(t.stack)
	}
	d.Weenie.ItemCapacity, d.Weenie.Value = uint8(t.room), t.appraise()
	d.Physics = wire.PhysicsDesc{Setup: t.StockSetup(), State: t.state, Position: t.position, Velocity: t.velocity, Stamps: t.stamps}
	if t.parent != nil {
		// An attached object is described at its parent's position, though it is not in the world itself.
		d.Physics.Parent.Object, d.Physics.Position = t.parent.guid, t.parent.position
		d.Physics.Parent.Location, d.Physics.Placement = grip(t)
	} else if t.isItem() {
		d.Physics.Placement = placementResting
	}
	if t.isCreature() {
		for _, child := range s.things {
			if child.parent == t {
				location, _ := grip(child)
				d.Physics.Children = append(d.Physics.Children, wire.Link{Object: child.guid, Location: location})
			}
		}
	}
	return d
}

func (t *thing) appearance() wire.ObjDesc {
	if t.look == 0 {
		return wire.ObjDesc{}
	}
	return wire.ObjDesc{Parts: []wire.PartChange{{Mesh: 0x01000000 + uint32(t.look)}}}
}

// grip returns where on its parent a wielded item hangs, and its placement id.
func grip(t *thing) (location, placement uint32) {
	switch {
	case t.location == wire.Shield && t.CombatUse == wire.UseShield:
		return 3, 6
	case t.location == wire.Shield:
		return 8, 2
	case t.location == wire.MissileWeapon && t.AmmoType != 0:
		return 2, 3
	}
	return 1, 1
}

// placeStamp advances t's position stamp. Each onlooker's copy takes one too (SRV-1).
func (s *Server) placeStamp(t *thing) wire.Stamp {
	if s.oneIn(4) {
		t.bump(wire.ChannelPosition)
	}
	return t.bump(wire.ChannelPosition)
}

func (s *Server) position(t *thing) {
	s.send(&wire.UpdatePosition{Object: t.guid, PositionPack: s.pack(t)})
}

func (s *Server) pack(t *thing) wire.PositionPack {
	p := wire.PositionPack{
		Position: t.position, Velocity: t.velocity, Instance: t.instance(), Stamp: s.placeStamp(t),
		TeleportStamp: t.stamps[wire.ChannelTeleport], ForcePosition: t.stamps[wire.ChannelForcePosition],
	}
	if t.velocity[2] == 0 {
		p.Flags = wire.PositionGrounded
	}
	return p
}

func (s *Server) attach(t *thing) {
	t.parent = t.wielder
	location, placement := grip(t)
	s.send(&wire.ParentEvent{
		Parent: t.parent.guid, Child: t.guid, Location: location, Placement: placement,
		Instance: t.parent.instance(), Stamp: s.placeStamp(t),
	})
}

func (s *Server) pickup(t *thing) {
	s.send(&wire.PickupEvent{Object: t.guid, Instance: t.instance(), Stamp: s.placeStamp(t)})
}

func (s *Server) setState(t *thing, state uint32) {
	t.state = state
	s.send(&wire.SetState{Object: t.guid, State: state, Instance: t.instance(), Stamp: t.bump(wire.ChannelState)})
}

func (s *Server) restyle(t *thing) {
	t.look++
	s.send(&wire.ObjDescEvent{Object: t.guid, Appearance: t.appearance(), Instance: t.instance(), Stamp: t.bump(wire.ChannelObjDesc)})
}

func (s *Server) delete(t *thing) { s.send(&wire.DeleteObject{Object: t.guid, Instance: t.instance()}) }

func (s *Server) remove(t *thing) { s.send(&wire.InventoryRemoveObject{Item: t.guid}) }

func next(stamp *uint8) uint8 {
	*stamp++
	return *stamp - 1
}

func (s *Server) sayContainer(t *thing, container wire.GUID) {
	s.send(&wire.PropertyGUID{Object: t.guid, Key: wire.KeyContainer, Value: container, Stamp: next(&t.containerStamp)})
}

func (s *Server) sayWielder(t *thing, wielder wire.GUID, location wire.EquipMask) {
	s.send(&wire.PropertyGUID{Object: t.guid, Key: wire.KeyWielder, Value: wielder, Stamp: next(&t.wielderStamp)})
	s.sayLocation(t, location)
}

func (s *Server) sayLocation(t *thing, location wire.EquipMask) {
	s.send(&wire.PropertyInt{Object: t.guid, Key: wire.KeyLocation, Value: int32(location), Stamp: next(&t.locationStamp)})
}

// resize changes a stack's size.
func (s *Server) resize(t *thing, by int) {
	t.stack += by
	s.send(&wire.SetStackSize{Item: t.guid, Size: uint32(t.stack), Value: t.appraise(), Stamp: next(&t.stackStamp)})
}

// keyKillerStatus is a property that only matters for its place in a queue.
const keyKillerStatus = 134

// sayBurden follows the coming or going of an item, with the player's wealth if that has changed.
func (s *Server) sayBurden() {
	var burden int32
	for _, item := range s.things {
		if s.owned(item) {
			burden += int32(item.stack)
		}
	}
	s.send(&wire.PropertyInt{Private: true, Key: wire.KeyBurden, Value: burden, Stamp: next(&s.burdenStamp)})
	s.sayCoins()
}

func (s *Server) coins() (total int32) {
	for _, t := range s.things {
		if t.WeenieDesc == &coin && s.owned(t) {
			total += int32(t.stack)
		}
	}
	return total
}

func (s *Server) sayCoins() {
	if coins := s.coins(); coins != max(s.saidCoins, 0) {
		s.saidCoins = coins
		s.send(&wire.PropertyInt{Private: true, Key: wire.KeyCoins, Value: coins, Stamp: next(&s.coinsStamp)})
	}
}

func (s *Server) contain(t *thing, slot uint32) {
	s.sendEvent(&wire.PutObjInContainer{Item: t.guid, Container: t.container.guid, Slot: slot, Type: t.content().Type})
}

// put moves t into a container. The slot is echoed as it was asked for (SRV-2).
func (s *Server) put(t, container *thing, slot uint32, retail bool) {
	t.moveTo(container, slot)
	if retail {
		s.contain(t, slot)
		s.sayContainer(t, container.guid)
	} else {
		s.sayContainer(t, container.guid)
		s.contain(t, slot)
	}
}

// on has the player wield t. ACE's zeros come with every successful wield.
func (s *Server) on(t *thing, location wire.EquipMask) {
	t.wieldBy(s.player, location)
	if s.Retail {
		s.sendEvent(&wire.WieldObject{Item: t.guid, Location: location})
		s.sayContainer(t, 0)
		s.sayWielder(t, s.player.guid, location)
	}
	if t.inHand() {
		s.attach(t)
	}
	if !s.Retail || !t.inHand() {
		s.restyle(s.player)
	}
	if !s.Retail {
		s.sayWielder(t, 0, 0)
		s.sendEvent(&wire.WieldObject{Item: t.guid, Location: location})
		s.sound(s.player)
	}
	if t.inHand() {
		s.restance(location)
	}
}

// off takes t off the player, and leaves it nowhere.
func (s *Server) off(t *thing) {
	from := t.location
	t.release()
	s.sayOff(t)
	s.restance(from)
}

// unwield is off for an item that stays with the player, who changes stance first.
func (s *Server) unwield(t *thing) {
	from := t.location
	t.release()
	if s.restance(from) {
		s.wait(300)
	}
	s.sayOff(t)
}

func (s *Server) sayOff(t *thing) {
	s.restyle(s.player)
	s.sayWielder(t, 0, 0)
	s.pickup(t)
	s.sound(s.player)
}

func (s *Server) view(t *thing) {
	s.sendEvent(&wire.ViewContents{Container: t.guid, Contents: entries(t)})
}

func entries(t *thing) []wire.Content {
	var list []wire.Content
	for _, item := range t.contents() {
		list = append(list, item.content())
	}
	return list
}

// show lists and describes what is in t, if it is a pack.
func (s *Server) show(t *thing) {
	if t.isPack() {
		s.view(t)
		for _, item := range t.items {
			s.create(item)
		}
	}
}

// reach has the player stoop, after walking up to a target if there is one.
func (s *Server) reach(target *thing) {
	if target != nil && target.inWorld() && s.oneIn(2) {
		s.approach(s.player, target, wire.DefaultMoveParams())
	}
	s.position(s.player)
	s.perform(s.player, commandPickup)
	s.wait(200)
}

func (s *Server) rise() {
	s.sound(s.player)
	s.perform(s.player, wire.Ready)
}

// The codes of SRV-6.
const (
	errorTooBusy     = 0x1D
	errorStuck       = 0x29
	errorCancelled   = 0x36
	errorClosed      = 0x3EE
	errorBadLocation = 0x3F0
	errorConflict    = 0x3F3
	errorAttuned     = 0x426
	errorOtherStack  = 0x427
)

// fail refuses a request. Some codes go in an error of their own, before a refusal with none.
func (s *Server) fail(item wire.GUID, code uint32) {
	switch code {
	case errorTooBusy, errorStuck, errorBadLocation:
		s.sendEvent(&wire.WeenieError{Error: code})
		code = 0
	case 0:
		s.sendStubEvent(codeTransient)
	}
	s.sendEvent(&wire.InventoryServerSaveFailed{Item: item, Error: code})
}
