package server

import (
	"slices"

	"github.com/acreplay/acreplay/sim/wire"
)

// Ending is what the player held at a session's end, by the server's word.
type Ending struct {
	Held []Holding
	// Modelled says that the server is the model.
	Modelled bool
}

// Holding is one item of those.
type Holding struct {
	GUID wire.GUID
	// EarlyDelete is a DeleteObject that came while the item was not described, if there was one.
	EarlyDelete entry
}

func (c *Checks) ending() Ending {
	end := Ending{Modelled: c.modelled}
	for it := range c.Held {
		// If a View has since listed it elsewhere, the server's word is not clear.
		if t := c.thing(it.GUID); it.Described && t.listedAt <= max(t.movedAt, it.Since) {
			end.Held = append(end.Held, Holding{it.GUID, t.earlyDelete})
		}
	}
	return end
}

// HoldsOrEndedWith reports whether the player holds g now, or did at one of the Endings.
func (c *Checks) HoldsOrEndedWith(g wire.GUID) bool {
	return c.Holds(g) || slices.ContainsFunc(c.Endings, func(end Ending) bool {
		return slices.ContainsFunc(end.Held, func(h Holding) bool { return h.GUID == g })
	})
}
