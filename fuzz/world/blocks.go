package world

import (
	"github.com/acreplay/acreplay/sim/wire"
)

// The messages and the building blocks of SRV-3. Each tells of a change that
// its caller has made to the truth, or makes it itself where it says so.

// placementResting is the placement id of an item that nobody holds.
const placementResting = 101

func (s *Session) create(t *thing) { s.send(&wire.CreateObject{Description: s.describe(t)}) }

// reveal describes something that everybody in the place can see.
func (s *Session) reveal(t *thing) {
	s.create(t)
	s.showOnlookers(t)
}

func (s *Session) showOnlookers(t *thing) {
	t.isShown = true
	for other := range s.onlookers {
		other.create(t)
	}
}

// hide takes t from the onlookers' sight.
func (s *Session) hide(t *thing) {
	if t.isShown && len(s.sessions) > 1 {
		s.tellOnlookers(t, wire.New(&wire.DeleteObject{Object: t.guid, Instance: t.instance()}))
	}
	t.isShown = false
}

func (s *Session) sound(t *thing) { s.tell(t, wire.NewStub(wire.In, false, codeSound, 0, 0, t.guid)) }

func (s *Session) describe(t *thing) wire.Description {
	t.described = true
	d := wire.Description{Object: t.guid, Appearance: t.appearance(), Weenie: *t.WeenieDesc}
	d.Weenie.Container, d.Weenie.Wielder, d.Weenie.Location = guidOf(t.container), guidOf(t.wielder), t.location
	if t.ItemType == 0 {
		const typeMisc = 0x80
		d.Weenie.ItemType = typeMisc // a client offers no vendor a thing of no type
	}
	if t.MaxStack > 1 {
		d.Weenie.Stack = uint16(t.stack)
	}
	d.Weenie.ItemCapacity, d.Weenie.Value = uint8(t.room), t.appraise()
	if d.Weenie.Icon, d.Weenie.Structure = t.icon, t.structure; t.isLocked {
		d.Weenie.Behavior &^= wire.BehaviorOpenable
	}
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
func (s *Session) placeStamp(t *thing) wire.Stamp {
	if s.oneIn(4) {
		t.bump(wire.ChannelPosition)
	}
	return t.bump(wire.ChannelPosition)
}

func (s *Session) position(t *thing) {
	s.tell(t, wire.New(&wire.UpdatePosition{Object: t.guid, PositionPack: s.pack(t)}))
}

func (s *Session) pack(t *thing) wire.PositionPack {
	p := wire.PositionPack{
		Position: t.position, Velocity: t.velocity, Instance: t.instance(), Stamp: s.placeStamp(t),
		TeleportStamp: t.stamps[wire.ChannelTeleport], ForcePosition: t.stamps[wire.ChannelForcePosition],
	}
	if t.velocity[2] == 0 {
		p.Flags = wire.PositionGrounded
	}
	return p
}

func (s *Session) attach(t *thing) {
	t.parent = t.wielder
	location, placement := grip(t)
	s.tell(t.parent, wire.New(&wire.ParentEvent{
		Parent: t.parent.guid, Child: t.guid, Location: location, Placement: placement,
		Instance: t.parent.instance(), Stamp: s.placeStamp(t),
	}))
	s.showOnlookers(t)
}

func (s *Session) pickup(t *thing) {
	s.tell(t, wire.New(&wire.PickupEvent{Object: t.guid, Instance: t.instance(), Stamp: s.placeStamp(t)}))
	t.isShown = false
}

func (s *Session) setState(t *thing, state uint32) {
	t.state = state
	s.tell(t, wire.New(&wire.SetState{Object: t.guid, State: state, Instance: t.instance(), Stamp: t.bump(wire.ChannelState)}))
}

func (s *Session) restyle(t *thing) {
	t.look++
	s.tell(t, wire.New(&wire.ObjDescEvent{Object: t.guid, Appearance: t.appearance(), Instance: t.instance(), Stamp: t.bump(wire.ChannelObjDesc)}))
}

func (s *Session) delete(t *thing) {
	s.send(&wire.DeleteObject{Object: t.guid, Instance: t.instance()})
	s.hide(t)
}

func (s *Session) remove(t *thing) { s.send(&wire.InventoryRemoveObject{Item: t.guid}) }

func next(stamp *uint8) uint8 {
	*stamp++
	return *stamp - 1
}

func (s *Session) sayContainer(t *thing, container wire.GUID) {
	s.send(&wire.PropertyGUID{Object: t.guid, Key: wire.KeyContainer, Value: container, Stamp: next(&t.containerStamp)})
}

func (s *Session) sayWielder(t *thing, wielder wire.GUID, location wire.EquipMask) {
	s.send(&wire.PropertyGUID{Object: t.guid, Key: wire.KeyWielder, Value: wielder, Stamp: next(&t.wielderStamp)})
	s.sayLocation(t, location)
}

func (s *Session) sayLocation(t *thing, location wire.EquipMask) {
	s.send(&wire.PropertyInt{Object: t.guid, Key: wire.KeyLocation, Value: int32(location), Stamp: next(&t.locationStamp)})
}

// resize changes a stack's size.
func (s *Session) resize(t *thing, by int) {
	t.stack += by
	s.tell(t, wire.New(&wire.SetStackSize{Item: t.guid, Size: uint32(t.stack), Value: t.appraise(), Stamp: next(&t.stackStamp)}))
}

// keyKillerStatus is a property that only matters for its place in a queue.
const keyKillerStatus = 134

// sayBurden follows the coming or going of an item, with the player's wealth if that has changed.
func (s *Session) sayBurden() {
	var burden int32
	for _, item := range s.things {
		if s.owned(item) {
			burden += int32(item.stack)
		}
	}
	s.send(&wire.PropertyInt{Private: true, Key: wire.KeyBurden, Value: burden, Stamp: next(&s.burdenStamp)})
	s.sayCoins()
}

func (s *Session) coins() (total int32) {
	for _, t := range s.things {
		if t.WeenieDesc == &coin && s.owned(t) {
			total += int32(t.stack)
		}
	}
	return total
}

func (s *Session) sayCoins() {
	if coins := s.coins(); coins != s.saidCoins {
		s.saidCoins = coins
		s.send(&wire.PropertyInt{Private: true, Key: wire.KeyCoins, Value: coins, Stamp: next(&s.coinsStamp)})
	}
}

func (s *Session) contain(t *thing, slot uint32) {
	s.sendEvent(&wire.PutObjInContainer{Item: t.guid, Container: t.container.guid, Slot: slot, Type: t.content().Type})
}

// put moves t into a container. The slot is echoed as it was asked for (SRV-2).
func (s *Session) put(t, container *thing, slot uint32, retail bool) {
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
func (s *Session) on(t *thing, location wire.EquipMask) {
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
func (s *Session) off(t *thing) {
	from := t.location
	t.release()
	s.sayOff(t)
	s.restance(from)
}

// unwield is off for an item that stays with the player, who changes stance first.
func (s *Session) unwield(t *thing) {
	from := t.location
	t.release()
	if s.restance(from) {
		s.wait(300)
	}
	s.sayOff(t)
}

func (s *Session) sayOff(t *thing) {
	s.restyle(s.player)
	s.sayWielder(t, 0, 0)
	s.hide(t)
	s.pickup(t)
	s.sound(s.player)
}

func (s *Session) view(t *thing) {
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
func (s *Session) show(t *thing) {
	if t.isPack() {
		s.view(t)
		for _, item := range t.items {
			s.create(item)
		}
	}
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
	errorOffered     = 0x454
)

// fail refuses a request. Some codes go in an error of their own, before a refusal with none.
func (s *Session) fail(item wire.GUID, code uint32) {
	switch code {
	case errorTooBusy, errorStuck, errorBadLocation:
		s.sendEvent(&wire.WeenieError{Error: code})
		code = 0
	case 0:
		s.sendStubEvent(codeTransient)
	}
	s.sendEvent(&wire.InventoryServerSaveFailed{Item: item, Error: code})
}
