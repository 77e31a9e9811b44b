package join

import (
	"math"
	"time"

	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// descriptionWait is how long after an item's first mention its description may
// still come. Servers often send the move event first.
const descriptionWait = 20 * time.Second

// typePack is the type word of a side pack in a container's list (INV-1).
const typePack = 1

// object is what the log shows about one guid.
type object struct {
	guid    wire.GUID
	physics physics

	need        need
	mentionedAt moment
	describedAt moment // kept only for a whole session
	described   bool   // in time to need no assumption
	targeted    bool   // a request put something into it
	viewed      bool   // a View or Close named it

	first          move
	unwieldedFirst bool           // its wielder was set to 0 before the first move
	wieldedAt      wire.EquipMask // the location of its first Wield
	locations      wire.EquipMask // of all its Wields
	listType       uint32         // the first type word other than 0 in a Contain
	stacks         bool
	stack          uint16
}

// move is a kind of move event, or Remove.
type move uint8

const (
	moveNone move = iota
	moveContain
	moveWield
	moveAway // In3D or Remove
)

// whereabouts is where an object is assumed to be as the log begins.
type whereabouts uint8

const (
	notAssumed whereabouts = iota
	sidePack
	wielded
	unowned
	inMainPack
)

// noteInventory gathers the evidence of JOIN-3 from an inbound message.
func (s *Survey) noteInventory(r *record.Record, m *wire.Message) {
	if d := m.Description(); d != nil {
		o := s.object(d.Object)
		o.described = o.described || o.mentionedAt.number == 0 || r.Time-o.mentionedAt.time <= descriptionWait
		s.object(d.Weenie.Container)
		s.object(d.Weenie.Wielder)
		s.object(d.Physics.Parent.Object)
		return
	}
	switch b := m.Body.(type) {
	case *wire.PutObjInContainer:
		if o := s.moved(r, b.Item, moveContain); o.listType == 0 {
			o.listType = b.Type
		}
		s.object(b.Container)
	case *wire.WieldObject:
		o := s.moved(r, b.Item, moveWield)
		o.locations |= b.Location
		if o.wieldedAt == 0 {
			o.wieldedAt = b.Location
		}
	case *wire.PutObjectIn3D:
		s.moved(r, b.Item, moveAway)
	case *wire.InventoryRemoveObject:
		s.moved(r, b.Item, moveAway)
	case *wire.SetStackSize:
		if o := s.mention(r, b.Item); !o.stacks {
			o.stacks, o.stack = true, uint16(min(b.Size, math.MaxUint16))
		}
	case *wire.ViewContents:
		s.object(b.Container).viewed = true
	case *wire.CloseGroundContainer:
		s.object(b.Container).viewed = true
	case *wire.PropertyGUID:
		s.object(b.Value)
		if o := s.object(b.Object); b.Key == wire.KeyWielder && b.Value == 0 && o.first == moveNone {
			o.unwieldedFirst = true
		}
	}
}

func (s *Survey) mention(r *record.Record, g wire.GUID) *object {
	o := s.object(g)
	if o.mentionedAt.number == 0 {
		o.mentionedAt = s.now(r)
		s.mentioned = append(s.mentioned, o)
	}
	return o
}

func (s *Survey) moved(r *record.Record, g wire.GUID, how move) *object {
	o := s.mention(r, g)
	if o.first == moveNone {
		o.first = how
	}
	return o
}

// target notes the container of a put or split request.
func (s *Survey) target(r *record.Record, g wire.GUID) {
	s.mention(r, g).targeted = true
	// Nobody can reach into another player's pack.
	s.imply(g)
}

// whereabouts applies the table of JOIN-3 to a mentioned object.
func (o *object) whereabouts() whereabouts {
	switch {
	case o.guid == 0, o.described, o.targeted && o.viewed:
		return notAssumed
	case o.targeted:
		return sidePack
	case o.unwieldedFirst && o.first != moveWield && o.wieldedAt != 0:
		return wielded
	case o.first == moveContain && !o.unwieldedFirst:
		return unowned
	}
	return inMainPack
}

// content returns the object's entry in the player's lists.
func (o *object) content() wire.Content {
	if o.targeted && o.listType == 0 {
		return wire.Content{Item: o.guid, Type: typePack}
	}
	return wire.Content{Item: o.guid, Type: o.listType}
}

// describe returns the description of an assumed item. What the log cannot
// tell, such as class and priority, stays 0.
func (o *object) describe(player wire.GUID) wire.Description {
	d := wire.Description{Object: o.guid}
	d.Physics.Setup, d.Physics.Stamps = d.Weenie.StockSetup(), o.physics.stampsBefore()
	d.Weenie.ValidLocations = o.locations
	if o.stacks {
		d.Weenie.Stack, d.Weenie.MaxStack = o.stack, math.MaxUint16
	}
	if o.content().Type != 0 {
		d.Weenie.Behavior = wire.BehaviorPackSlot
	}
	switch o.whereabouts() {
	case sidePack, inMainPack:
		d.Weenie.Container = player
	case wielded:
		d.Weenie.Wielder, d.Weenie.Location = player, o.wieldedAt
	case notAssumed, unowned:
	}
	return d
}
