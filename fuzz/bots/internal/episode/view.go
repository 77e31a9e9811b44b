package episode

import (
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// view is what the server has told one bot since its login.
type view struct {
	holdings.Book
	// described holds each object once, in the order of its first description, and placed says which of them have a place in the world.
	described []wire.GUID
	placed    map[wire.GUID]bool
	// opened holds the containers that the server has opened for the bot and not closed, and open the last of them, or 0.
	opened map[wire.GUID]bool
	open   wire.GUID
	// positions holds where each container on the ground is.
	positions map[wire.GUID]wire.Position
	// shop is the vendor's last list, or nil.
	shop *wire.VendorInfo
}

func newView() view {
	return view{placed: map[wire.GUID]bool{}, opened: map[wire.GUID]bool{}, positions: map[wire.GUID]wire.Position{}}
}

// take reads a message, and reports whether it shows that a request is still being carried out.
func (v *view) take(e wire.Entry, g *Group) bool {
	if v.placed == nil {
		return false // nothing counts before the first login
	}
	v.Take(e)
	switch m := e.Body.(type) {
	case *wire.CreateObject:
		if _, isKnown := v.placed[m.Object]; !isKnown {
			v.described = append(v.described, m.Object)
		}
		v.placed[m.Object] = m.Physics.Position.Cell != 0 && m.Physics.Parent.Object == 0
		if m.Weenie.ItemCapacity > 0 {
			v.positions[m.Object] = m.Physics.Position
		}
		g.noteDescribed(&m.Description)
	case *wire.UpdatePosition:
		if it := v.Item(m.Object); it != nil && it.Described && !it.Gone {
			v.placed[m.Object] = true
		}
		return false
	case *wire.PickupEvent, *wire.DeleteObject, *wire.ParentEvent:
		if v.placed[e.Subject] {
			v.placed[e.Subject] = false
		}
	case *wire.ViewContents:
		if v.isOnGround(m.Container) {
			v.open, v.opened[m.Container] = m.Container, true
		}
	case *wire.CloseGroundContainer:
		if delete(v.opened, m.Container); v.open == m.Container {
			v.open = 0
		}
	case *wire.VendorInfo:
		v.shop = m
	case *wire.UpdateMotion:
		return g.isBot(m.Object)
	}
	return e.Is(wire.WritesOwner|wire.WritesStack|wire.Exchange) || e.Is(wire.WritesKnown) && !holdings.IsPlayer(e.Subject) && v.Item(e.Subject) != nil
}

func (v *view) isOnGround(g wire.GUID) bool {
	it := v.Item(g)
	return v.placed[g] && it != nil && it.Holder == 0 && !it.Gone
}

// isInOpen reports whether an item is in a container that the bot has open.
func (v *view) isInOpen(g wire.GUID) bool {
	it := v.Item(g)
	return it != nil && v.opened[it.Holder] && v.isOnGround(it.Holder)
}
