package server

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

// Ending is what the player held at a session's end, by the server's word.
type Ending struct {
	Player wire.GUID
	Held   []Holding
	// Login is how the session began, at the time Began. IsPartial says that it was joined in mid-play.
	Login     Login
	Began     time.Duration
	IsPartial bool
	// Modelled says that the server is the model.
	Modelled bool
}

// Holding is one item of those.
type Holding struct {
	GUID wire.GUID
	// EarlyDelete is a DeleteObject that came while the item was not described, if there was one.
	EarlyDelete entry
}

func (c *Client) ending() Ending {
	end := Ending{Player: c.Player, Login: c.login, Began: c.began, IsPartial: c.Joined, Modelled: c.modelled}
	for it := range c.Held {
		// If a View has since listed it elsewhere, the server's word is not clear.
		if t := c.thing(it.GUID); it.Described && t.listedAt <= max(t.movedAt, it.Since) {
			end.Held = append(end.Held, Holding{it.GUID, *cmp.Or(t.earlyDelete, &entry{})})
		}
	}
	return end
}

// HoldsOrEndedWith reports whether the player holds g now, or did at one of the Endings.
func (c *Client) HoldsOrEndedWith(g wire.GUID) bool {
	return c.Holds(g) || slices.ContainsFunc(c.Endings, func(end Ending) bool {
		return slices.ContainsFunc(end.Held, func(h Holding) bool { return h.GUID == g })
	})
}

// HasTold reports whether a finding against the server, at least as grave as a breach of the client's, tells of the same object.
func (c *Client) HasTold(b *breach.Breach) bool {
	return slices.ContainsFunc(c.found, func(told breach.Counted) bool {
		isAbout := told.IsAbout(b.GUID) || told.Rule == rule.SlotShared && b.Field == "overlap" // either item may stand for the pair
		isGraveEnough := told.Level.Compare(b.Level) <= 0 || told.Level == rule.Info
		return isAbout && isGraveEnough && told.Fault == rule.ServerFault && !slices.Contains(senderRules, told.Rule)
	})
}
