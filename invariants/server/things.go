package server

import (
	"maps"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/invariants/server/ledger"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// placingTime is how long a dropped item may lack a position.
	placingTime = 15 * time.Second
	// swapTime is how long two items may seem to share a slot while one operation swaps them.
	swapTime = time.Second
)

// things holds where the server has put each object, beyond who holds it.
type things struct {
	all map[wire.GUID]*thing
	// hands holds what was last attached at each location of each creature.
	hands map[wire.Link]wire.GUID
	// listed holds the first View that listed each item which is still undescribed.
	listed map[wire.GUID]entry
	// swept is the number of things after the last sweep.
	swept int
}

type thing struct {
	// describedAt is when it was first described, if it is.
	describedAt time.Duration
	// redescribedAt is when it was last described, and stamps holds those of its updates since then.
	redescribedAt time.Duration
	stamps        stamps
	described     bool
	// isEthereal says that its state, as last told, lets bodies pass through it.
	isEthereal bool
	// stamp is the newest of its position channel, if it is described.
	stamp wire.Stamp
	// cell is set while it is in the world, and hand while it is attached.
	cell wire.CellID
	hand wire.Link
	// placedAt is when it last got a position that a client accepts, and movedAt when a move event or a removal last named it.
	placedAt, movedAt time.Duration
	// listedAt is when a View last had it in somebody else's container, while the player held it.
	listedAt time.Duration
	// earlyDelete is a DeleteObject that came while it was not described, or nil.
	earlyDelete *entry
}

func (c *Client) thing(g wire.GUID) *thing {
	t := c.all[g]
	if t == nil {
		if c.all == nil {
			c.things = things{all: map[wire.GUID]*thing{}, hands: map[wire.Link]wire.GUID{}, listed: map[wire.GUID]entry{}}
		}
		t = &thing{placedAt: never, movedAt: never, redescribedAt: never}
		c.all[g] = t
	}
	return t
}

// sweepThings now and then forgets those that the book has forgotten, or never knew, and that no message has placed for long.
func (c *Client) sweepThings() {
	if !holdings.IsSweepDue(len(c.all), c.swept) {
		return
	}
	isPast := func(g wire.GUID, named time.Duration) bool { return c.Item(g) == nil && c.now-named > holdings.KeptFor }
	maps.DeleteFunc(c.listed, func(_ wire.GUID, view entry) bool { return isPast(view.Subject, view.At) })
	maps.DeleteFunc(c.all, func(g wire.GUID, t *thing) bool { return isPast(g, max(t.placedAt, t.movedAt, t.listedAt)) })
	maps.DeleteFunc(c.hands, func(_ wire.Link, child wire.GUID) bool { return c.all[child] == nil })
	c.swept = len(c.all)
}

// put applies a message of the position channel, and reports whether a client accepts it.
func (c *Client) put(g wire.GUID, stamp wire.Stamp, cell wire.CellID, hand wire.Link) bool {
	t := c.thing(g)
	if t.described && !permit.Newer(stamp, t.stamp) {
		return false
	}
	if t.stamp, t.cell, t.hand = stamp, cell, hand; cell != 0 {
		t.placedAt = c.now
	}
	return true
}

// checkThings follows an inbound message that the book has taken.
func (c *Client) checkThings(e entry) {
	c.sweepThings()
	switch m := e.Body.(type) {
	case *wire.CreateObject, *wire.UpdateObject:
		c.describeThing(e, e.Description())
	case *wire.ParentEvent:
		if hand := (wire.Link{Object: m.Parent, Location: m.Location}); c.put(m.Child, m.Stamp, 0, hand) {
			c.expectOneChild(e, m.Child, hand)
		}
	case *wire.SetState:
		if t := c.all[m.Object]; t != nil {
			t.isEthereal = m.State&wire.StateEthereal != 0
		}
	case *wire.PickupEvent:
		c.put(m.Object, m.Stamp, 0, wire.Link{})
	case *wire.DeleteObject:
		t := c.thing(m.Object)
		if !t.described {
			t.earlyDelete = new(e)
		}
		*t = thing{placedAt: never, movedAt: e.At, earlyDelete: t.earlyDelete}
		delete(c.listed, m.Object)
	case *wire.PutObjInContainer, *wire.InventoryRemoveObject:
		t := c.thing(e.Subject)
		t.movedAt, t.hand = e.At, wire.Link{}
	case *wire.WieldObject:
		c.thing(m.Item).movedAt = e.At
		c.expectFreeSlot(e, c.Item(m.Item))
	case *wire.PutObjectIn3D:
		c.thing(m.Item).movedAt = e.At
		c.expectPosition(e)
		c.expectSolid(e)
	case *wire.ViewContents:
		for _, entry := range m.Contents {
			if c.Holds(entry.Item) && !c.Holds(m.Container) && m.Container != c.Player {
				c.thing(entry.Item).listedAt = e.At
			}
			if _, listed := c.listed[entry.Item]; !c.thing(entry.Item).described && !listed {
				c.listed[entry.Item] = e
			}
		}
	}
}

func (c *Client) describeThing(e entry, d *wire.Description) {
	t, p := c.thing(d.Object), &d.Physics
	cell := p.Position.Cell
	if p.Parent.Object != 0 {
		cell = 0
	}
	// The client may have forgotten the object, and then takes any stamp.
	if !t.described {
		t.describedAt = c.now
	}
	if t.described = false; c.put(d.Object, p.Stamps[wire.ChannelPosition], cell, p.Parent) && p.Parent.Object != 0 {
		c.expectOneChild(e, d.Object, p.Parent)
	}
	t.described, t.isEthereal = true, p.State&wire.StateEthereal != 0
	t.redescribedAt, t.stamps = c.now, nil
	delete(c.listed, d.Object)
	for location := range uint32(holdingLocations) {
		delete(c.hands, wire.Link{Object: d.Object, Location: location})
	}
}

// holdingLocations is above the highest location at which anything is attached.
const holdingLocations = 10

// expectFreeSlot wants a wielded item to rule out none of the others (SND-14).
func (c *Client) expectFreeSlot(e entry, it *holdings.Item) {
	if it == nil || !it.Held {
		return
	}
	location, others := it.Location, slices.Clone(c.Item(c.Player).Contents())
	others = slices.DeleteFunc(others, func(other *holdings.Item) bool { return other == it || other.Location == 0 })
	c.expect(rule.SlotShared, swapTime, func() *breach.Breach {
		for _, other := range others {
			stillThere := other.Held && other.Location != 0 && c.thing(other.GUID).movedAt <= e.At
			if stillThere && it.Described && other.Described &&
				holdings.Conflict(holdings.Wielded{Facts: it.Facts, Location: location}, holdings.Wielded{Facts: other.Facts, Location: other.Location}) {
				return since(other.Since, c.fault(rule.SlotShared, e, it.GUID, "location", "the server has the player wield %v in %v along with %v in %v", it.GUID, location, other.GUID, other.Location))
			}
		}
		return nil
	})
}

// expectOneChild wants the last item at a holding location to leave it when another comes (SND-14).
func (c *Client) expectOneChild(e entry, child wire.GUID, hand wire.Link) {
	earlier := c.hands[hand]
	c.hands[hand] = child
	if earlier == 0 || earlier == child || hand.Location == 0 || c.thing(earlier).hand != hand {
		return
	}
	c.expect(rule.SlotShared, settling, func() *breach.Breach {
		a, b := c.Item(earlier), c.Item(child)
		if c.thing(earlier).hand != hand || c.thing(child).hand != hand || a == nil || b == nil || !a.Described || !b.Described {
			return nil
		}
		// An atlatl and its dart are held in one hand.
		if a.IsLauncher() && b.CombatUse == wire.UseAmmunition || b.IsLauncher() && a.CombatUse == wire.UseAmmunition {
			return nil
		}
		return asWarning(since(a.Since, c.fault(rule.SlotShared, e, child, "parent", "%v has both %v and %v in one hand", hand.Object, earlier, child)))
	})
}

// expectPosition wants an item that is put on the ground to get a position that a client accepts (SND-15).
func (c *Client) expectPosition(e entry) {
	t := c.thing(e.Subject)
	c.expect(rule.ItemPlaced, placingTime, func() *breach.Breach {
		if t.placedAt >= e.At-settling || t.movedAt > e.At || !t.described || c.teleportedAt > e.At {
			return nil
		}
		return since(c.began, c.fault(rule.ItemPlaced, e, e.Subject, "cell", "%v is put on the ground, but gets no position with a newer stamp than %d, so it is never seen", e.Subject, t.stamp))
	})
}

// describingTime is how long a description may take. After a teleport, ACE holds each back for a second.
const describingTime = settling + time.Second

// expectDescription wants a description of each new item that a split, an order, a trade or a gift puts in the player's hands (SND-15).
func (c *Client) expectDescription(p *ledger.Posting) {
	r, g := p.Cause, p.Item.GUID
	// With no login, a gift or a traded item may have been described before the recording began.
	isMade := r != nil && (r.Kind == ledger.Split || r.Kind == ledger.Sell)
	isBrought := isMade || !c.Joined && (p.IsAnnounced || r != nil && (r.Kind == ledger.Buy || r.Kind == ledger.Trade))
	if !isBrought || !p.IsLoose() || p.IsOutside || !p.Is(wire.Move) {
		return
	}
	t := c.thing(g)
	if t.described && t.describedAt <= p.At+describingTime {
		return
	}
	c.expect(rule.ItemPlaced, gap.Operation, func() *breach.Breach {
		// One that comes much later is that of another occasion, such as a drop.
		if it := c.Item(g); it == nil || it.Described && it.Since >= p.At-holdings.SameTick && t.describedAt <= p.At+describingTime {
			return nil
		}
		return c.fault(rule.ItemPlaced, p.Entry, g, "known", "%v brings the player %v, but no description follows, so no client can show it", p.Entry, g)
	}).began = p.At
}

// expectSolid wants a solid item to be solid again after a drop, for which ACE makes it ethereal (SND-15).
func (c *Client) expectSolid(e entry) {
	t := c.thing(e.Subject)
	if !t.described || t.isEthereal {
		return
	}
	c.expect(rule.ItemPlaced, placingTime, func() *breach.Breach {
		if !t.isEthereal || t.movedAt > e.At || t.cell == 0 || c.teleportedAt > e.At {
			return nil
		}
		return asWarning(c.fault(rule.ItemPlaced, e, e.Subject, "state", "%v was solid, but stays ethereal after it is dropped, so bodies pass through it", e.Subject))
	})
}

// checkListedAreDescribed flags each item that a pack of the player's listed, and that was never described (SND-15).
func (c *Client) checkListedAreDescribed(isLogout bool) {
	for _, g := range slices.Sorted(maps.Keys(c.listed)) {
		view := c.listed[g]
		switch pack := c.Item(view.Subject); {
		case pack == nil || !pack.Held && pack.LostAt <= view.At+settling || pack.GainedAt > view.At+settling:
		case c.Joined:
			c.cannotDecide(rule.ItemPlaced, gap.TheStart)
		case !isLogout && c.now-view.At < gap.Operation:
			c.cannotDecide(rule.ItemPlaced, gap.TheEnd)
		case c.now-view.At < settling:
		default:
			c.report(since(c.began, c.fault(rule.ItemPlaced, view, g, "known", "the player's pack %v lists %v, which is never described", view.Subject, g)))
		}
	}
}

// checkMovedUnsaid wants a move event for an item of the player's that a description puts in another's container (SND-15).
// It must see the description before the book does.
func (c *Client) checkMovedUnsaid(e entry) {
	d := e.Description()
	if d == nil || d.Weenie.Container == 0 || d.Weenie.Container == c.Player || !c.Holds(d.Object) || c.Holds(d.Weenie.Container) {
		return
	}
	it := c.Item(d.Object)
	gainedAt := it.GainedAt
	c.expect(rule.ItemPlaced, settling, func() *breach.Breach {
		if it.Held || c.thing(d.Object).movedAt >= e.At-settling {
			return nil
		}
		return asWarning(since(gainedAt, c.fault(rule.ItemPlaced, e, d.Object, "container", "%v is described in %v, though no message took it from the player", d.Object, d.Weenie.Container)))
	})
}
