package world

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// thing is the truth about one object.
type thing struct {
	guid wire.GUID
	*wire.WeenieDesc

	container, wielder *thing
	location           wire.EquipMask
	stack              int
	// value is what the player was last told that the whole stack is worth.
	value        uint32
	items, packs []*thing
	// room is how many items it can hold.
	room int
	// misplaced says that a refusal moved it, and that the player has not been told where to (SRV-6).
	misplaced bool
	// handedIn says that the player gave it to a creature. A vendor does not sell such a thing.
	handedIn bool
	// Only property updates change these (QUA-1).
	isLocked  bool
	icon      uint32
	structure uint16

	// parent is set for what hangs in a hand, and position has a cell for what is in the world.
	parent   *thing
	position wire.Position
	velocity wire.Vec3
	state    uint32
	look     uint8
	stamps   wire.Stamps
	// The next stamps of its properties.
	containerStamp, wielderStamp, locationStamp, stackStamp uint8
	// actions are those still playing, and actionStamp is the last one's.
	actions     []wire.Action
	actionStamp uint16

	// described says that the player was told of it, gone that it is no more,
	// and away that it left the server's view of the player.
	described, gone, away bool
	// leftAt is when it went away, and wasTakenAt when a player last picked it up.
	leftAt, wasTakenAt time.Duration
	// isShown says that all the players in its place see it.
	isShown bool
	// isPlayed says that it is a client's character, and isResident that it never leaves its town.
	isPlayed, isResident bool
	// savedIn is the container that the database has for it, or nil if that is its true one. saved holds those that were saved as in it.
	savedIn *thing
	saved   []*thing
}

// Usability: most items can only be wielded or moved.
const (
	unusable = 0x1
	usable   = 0x8
	// usableNearby is for what a player walks up to.
	usableNearby = 0x20
)

const (
	attackable = wire.BehaviorAttackable
	fixture    = wire.BehaviorOpenable | wire.BehaviorStuck
	arrows     = 1
	bolts      = 2
)

// The classes of item, with one of every kind that a rule tells apart.
var (
	sword  = wire.WeenieDesc{Name: "Sword", Class: 350, ValidLocations: wire.MeleeWeapon, CombatUse: wire.UseMelee, Usable: unusable}
	bow    = wire.WeenieDesc{Name: "Bow", Class: 306, ValidLocations: wire.MissileWeapon, CombatUse: wire.UseMissile, AmmoType: arrows, Usable: unusable}
	arrow  = wire.WeenieDesc{Name: "Arrow", Class: 300, ValidLocations: wire.Ammunition, CombatUse: wire.UseAmmunition, AmmoType: arrows, MaxStack: 250, Usable: unusable}
	dart   = wire.WeenieDesc{Name: "Dart", Class: 316, ValidLocations: wire.MissileWeapon, CombatUse: wire.UseMissile, MaxStack: 100, Usable: unusable}
	coin   = wire.WeenieDesc{Name: "Pyreal", Class: 273, MaxStack: 25000, Usable: unusable}
	pack   = wire.WeenieDesc{Name: "Pack", Class: 136, ItemCapacity: 24, Behavior: wire.BehaviorOpenable, Usable: unusable}
	shield = wire.WeenieDesc{Name: "Shield", Class: 44, ValidLocations: wire.Shield, CombatUse: wire.UseShield, Usable: unusable}

	itemClasses = []*wire.WeenieDesc{
		&sword, &bow, &arrow, &arrow, &coin, &pack, &shield,
		{Name: "Spear", Class: 348, ValidLocations: wire.TwoHanded, CombatUse: wire.UseTwoHanded, Usable: unusable},
		{Name: "Wand", Class: 2472, ValidLocations: wire.Held, ItemType: wire.TypeCaster, Usable: unusable},
		&dart,
		{Name: "Quarrel", Class: 305, ValidLocations: wire.Ammunition, CombatUse: wire.UseAmmunition, AmmoType: bolts, MaxStack: 250, Usable: unusable},
		{Name: "Shirt", Class: 130, ValidLocations: 0x1E, Priority: 0x78, Usable: unusable},
		{Name: "Coat", Class: 47, ValidLocations: 0x1E00, Priority: 0x3C00, Usable: unusable},
		{Name: "Breastplate", Class: 40, ValidLocations: 0x200, Priority: 0x400, Usable: unusable},
		{Name: "Ring", Class: 297, ValidLocations: 0xC0000, Usable: unusable},
		{Name: "Apple", Class: 258, MaxStack: 100, Usable: usable},
		{Name: "Focus", Class: 15268, Behavior: wire.BehaviorPackSlot, Usable: unusable},
	}

	scarab     = wire.WeenieDesc{Name: "Scarab", Class: 691, MaxStack: 100, Usable: unusable}
	copper     = wire.WeenieDesc{Name: "Powdered Copper", Class: 28899, MaxStack: 100, Usable: unusable}
	salvageBag = wire.WeenieDesc{Name: "Salvage", Class: 20986, Usable: unusable}
	adventurer = wire.WeenieDesc{Name: "Adventurer", Class: 1, ItemType: wire.TypeCreature, Behavior: wire.BehaviorPlayer | wire.BehaviorStuck | attackable, ItemCapacity: 102, ContainerCapacity: 7, Usable: unusable}
	drudge     = wire.WeenieDesc{Name: "Drudge", Class: 7, ItemType: wire.TypeCreature, Behavior: wire.BehaviorStuck | attackable, ItemCapacity: 255, Usable: unusable}
	merchant   = wire.WeenieDesc{Name: "Merchant", Class: 405, ItemType: wire.TypeCreature, Behavior: wire.BehaviorStuck | wire.BehaviorVendor, ItemCapacity: 255, Usable: usableNearby}
	chest      = wire.WeenieDesc{Name: "Chest", Class: 143, Behavior: fixture, ItemCapacity: 120, ContainerCapacity: 10, Usable: usable}
	corpse     = wire.WeenieDesc{Name: "Corpse", Class: 21, Behavior: fixture | wire.BehaviorCorpse, ItemCapacity: 120, ContainerCapacity: 10, Usable: usable}
)

// The state words of things at rest.
const (
	itemState     = wire.StateGravity | 0x14
	creatureState = wire.StateGravity | 0x400008
	stateLighted  = 0x800
)

// make adds a thing that is nowhere yet.
func (s *Session) make(class *wire.WeenieDesc) *thing {
	s.nextGUID++
	t := &thing{guid: s.nextGUID, WeenieDesc: class, stack: 1, room: int(class.ItemCapacity), state: itemState}
	if !s.Live {
		t.guid ^= wire.GUID(s.rng.IntN(16)) << 20 // so that nothing can lean on an order
	}
	if class.MaxStack > 1 {
		t.stack = 1 + s.rng.IntN(6)
	}
	if t.isCreature() {
		t.state = creatureState
	}
	if s.Cramped && t.isPack() {
		t.room = 2
	}
	if class == &adventurer {
		s.players++
		t.guid, t.stamps[wire.ChannelInstance] = 0x50000000+s.players, 1
	}
	if s.Wrapping {
		for channel := range t.stamps {
			if wire.Channel(channel) != wire.ChannelInstance || s.Retail || class == &adventurer {
				t.stamps[channel] = s.anyStamp()
			}
		}
		near := uint8(s.anyStamp())
		t.containerStamp, t.wielderStamp, t.locationStamp, t.stackStamp = near, near, near, near
	}
	s.things = append(s.things, t)
	return t
}

func (s *Session) anyStamp() wire.Stamp {
	return [...]wire.Stamp{0, 0, 0x8000, wire.Stamp(s.rng.Uint32())}[s.rng.IntN(4)] - wire.Stamp(s.rng.IntN(4))
}

// makeItem adds an item of any class; a pack gets some contents.
func (s *Session) makeItem() *thing {
	t := s.make(itemClasses[s.rng.IntN(len(itemClasses))])
	if t.isPack() {
		for range s.rng.IntN(3) {
			s.makePlainItem().moveTo(t, 0)
		}
	}
	return t
}

func (s *Session) makePlainItem() *thing {
	for {
		if class := itemClasses[s.rng.IntN(len(itemClasses))]; !takesPackSlot(class) {
			return s.make(class)
		}
	}
}

func takesPackSlot(class *wire.WeenieDesc) bool {
	return class.ItemCapacity > 0 || class.Behavior&wire.BehaviorPackSlot != 0
}

// appraise sets the value of t's stack, and returns it.
func (t *thing) appraise() uint32 {
	t.value = uint32(t.stack) * unitValue(t.WeenieDesc)
	return t.value
}

func unitValue(class *wire.WeenieDesc) uint32 {
	if class == &coin {
		return 1
	}
	return 1 + class.Class%7
}

func (t *thing) isPack() bool     { return t.WeenieDesc == &pack }
func (t *thing) isCreature() bool { return t.ItemType == wire.TypeCreature }
func (t *thing) isItem() bool     { return t.Behavior&wire.BehaviorStuck == 0 }
func (t *thing) isChest() bool    { return t.Behavior&fixture == fixture }
func (t *thing) inWorld() bool    { return t.position.Cell != 0 }
func (t *thing) inHand() bool     { return t.location&wire.HandSlots != 0 }

// isAttuned reports whether t, or anything in it, must stay with its owner.
func (t *thing) isAttuned() bool {
	return t.WeenieDesc == &copper || slices.ContainsFunc(t.items, (*thing).isAttuned)
}

// content returns t as an entry of a list.
func (t *thing) content() wire.Content {
	switch {
	case t.isPack():
		return wire.Content{Item: t.guid, Type: 1}
	case takesPackSlot(t.WeenieDesc):
		return wire.Content{Item: t.guid, Type: 2}
	}
	return wire.Content{Item: t.guid}
}

func (t *thing) contents() []*thing { return slices.Concat(t.items, t.packs) }

// listFor returns the list of t in which an item belongs.
func (t *thing) listFor(item *thing) *[]*thing {
	if takesPackSlot(item.WeenieDesc) {
		return &t.packs
	}
	return &t.items
}

// hasRoomFor reports whether an item is in t already, or would fit.
func (t *thing) hasRoomFor(item *thing) bool {
	if takesPackSlot(item.WeenieDesc) {
		return item.container == t || len(t.packs) < int(t.ContainerCapacity)
	}
	return item.container == t || len(t.items) < t.room
}

// firstRoomFor returns the main pack, or else the first side pack, in which an item would fit, or nil (SRV-2).
func (s *Session) firstRoomFor(item *thing) *thing {
	for _, container := range slices.Concat([]*thing{s.player}, s.player.packs) {
		if container.hasRoomFor(item) {
			return container
		}
	}
	return nil
}

// release takes t from its container, its wielder and the world.
func (t *thing) release() {
	if t.container != nil {
		list := t.container.listFor(t)
		*list = slices.DeleteFunc(*list, func(other *thing) bool { return other == t })
	}
	t.container, t.wielder, t.location = nil, nil, 0
	t.parent, t.position, t.savedIn = nil, wire.Position{}, nil
}

// moveTo puts t in a container, and returns the slot that it got (SRV-2).
func (t *thing) moveTo(container *thing, slot uint32) uint32 {
	t.release()
	list := container.listFor(t)
	slot = min(slot, uint32(len(*list)))
	t.container, *list = container, slices.Insert(*list, int(slot), t)
	return slot
}

func (t *thing) wieldBy(wielder *thing, location wire.EquipMask) {
	t.release()
	if t.wielder, t.location = wielder, location; t.inHand() {
		t.parent = wielder
	}
}

// ghost returns a second thing with t's guid, which is nowhere. Only a bug makes one.
func (t *thing) ghost() *thing {
	return &thing{guid: t.guid, WeenieDesc: t.WeenieDesc, stack: t.stack, room: t.room, state: t.state, stamps: t.stamps, stackStamp: t.stackStamp, containerStamp: t.containerStamp}
}

func (t *thing) destroy() {
	t.release()
	t.gone = true
}

// root returns what has t, at any depth, or t itself.
func (t *thing) root() *thing {
	for t.container != nil {
		t = t.container
	}
	if t.wielder != nil {
		return t.wielder
	}
	return t
}

// bump advances one of t's stamps, and returns it.
func (t *thing) bump(channel wire.Channel) wire.Stamp {
	t.stamps[channel]++
	return t.stamps[channel]
}

func (t *thing) instance() wire.Stamp { return t.stamps[wire.ChannelInstance] }

func (s *Session) owned(t *thing) bool { return t != s.player && t.root() == s.player }

// visible reports whether the player's client should know t now.
func (s *Session) visible(t *thing) bool {
	root := t.root()
	switch {
	case t.gone || root.gone || root.away:
		return false
	case root == s.player || root == s.open:
		return true
	}
	return t.inWorld() || t.parent != nil
}

// wielded returns what a creature has in any of some slots, or nil.
func (s *Session) wielded(by *thing, slots wire.EquipMask) *thing {
	for _, t := range s.things {
		if t.wielder == by && t.location&slots != 0 {
			return t
		}
	}
	return nil
}

func guidOf(t *thing) wire.GUID {
	if t == nil {
		return 0
	}
	return t.guid
}
