package episode

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/sim/wire"
)

// census is where the server has each item once the bots have logged in again.
type census struct {
	entries []counted
	// told holds the size of each item on the ground as each bot was last told of it, or nil for one that had left.
	told [2]map[wire.GUID]int64
	// found holds the same by its next login.
	found [2]map[wire.GUID]int64
	// atVendor holds the items that the vendor has bought and still offers.
	atVendor []wire.GUID
}

// counted is one item in one place, which is a role.
type counted struct {
	guid  wire.GUID
	kind  script.Kind
	size  int64
	place script.Role
}

func (g *Group) takeCensus(o *Outcome) *census {
	c := &census{}
	if !g.bots[0].isIn || !g.bots[1].isIn {
		g.Sleep(g.Quiet) // nothing tells when the last requests of a bot that is leaving are done
	}
	for i, b := range g.bots {
		if b.isIn && g.err == nil {
			c.told[i] = g.groundOf(b)
			b.logOff()
		}
	}
	if g.relog(); g.err != nil {
		return nil
	}
	// A server may describe the surroundings only some time after the login.
	g.await(3*g.Quiet, func() bool {
		return g.bots[0].isOnGround(g.roles[script.TheChest]) && g.bots[1].isOnGround(g.roles[script.TheChest])
	})
	g.settle(2 * moment)
	for i, b := range g.bots {
		c.found[i] = g.groundOf(b)
		for it := range b.Held {
			g.count(c, b, it.GUID, script.Bots[i])
		}
	}
	for _, guid := range g.bots[0].described {
		if g.bots[0].isOnGround(guid) {
			g.count(c, g.bots[0], guid, script.Ground)
		}
	}
	g.countContainers(c, o)
	if slices.ContainsFunc(slices.Concat(o.Steps...), func(s Sent) bool { return s.Trigger.Verb == script.Sell }) {
		g.countAtVendor(c)
	}
	if g.hasStranger {
		o.Uncounted = "another player came into view"
	}
	return c
}

func (g *Group) groundOf(b *bot) map[wire.GUID]int64 {
	sizes := map[wire.GUID]int64{}
	for _, guid := range b.described {
		if b.isOnGround(guid) && !g.old[guid] && g.Kit.KindOf(b.Item(guid).Class) != "" {
			sizes[guid] = b.Item(guid).Size
		}
	}
	return sizes
}

func (g *Group) count(c *census, b *bot, guid wire.GUID, place script.Role) {
	if it := b.Item(guid); !g.old[guid] && g.Kit.KindOf(it.Class) != "" {
		c.entries = append(c.entries, counted{guid, g.Kit.KindOf(it.Class), it.Size, place})
	}
}

// countContainers looks into each one on the ground that anything can have got into, with both bots at once.
func (g *Group) countContainers(c *census, o *Outcome) {
	named := map[wire.GUID]bool{}
	for _, s := range slices.Concat(o.Steps...) {
		named[s.target] = true
	}
	var containers []wire.GUID
	for _, guid := range g.bots[0].described {
		_, wasStockedFull := g.firstOwner[guid]
		if g.bots[0].isOnGround(guid) && g.bots[0].Item(guid).IsContainer && g.isOurs(guid) && (named[guid] || wasStockedFull) {
			containers = append(containers, guid)
			for _, b := range g.bots {
				b.send(&wire.NoLongerViewingContents{Container: guid}) // a container has one viewer, and a use may close it
			}
		}
	}
	for pair := range slices.Chunk(containers, len(g.bots)) {
		isOpen := func(i int) bool { return i >= len(pair) || g.bots[i].open == pair[i] || !g.bots[i].isOnGround(pair[i]) }
		for try := 0; try < 3 && (!isOpen(0) || !isOpen(1)); try++ {
			for i, b := range g.bots {
				if !isOpen(i) {
					if try > 0 {
						g.teleportTo(b, b.positions[pair[i]]) // it may be out of reach
					}
					b.send(&wire.Use{Item: pair[i]})
				}
			}
			g.await(max(5*g.Quiet, 4*time.Second), func() bool { return isOpen(0) && isOpen(1) })
		}
		g.settle(moment)
		for i, container := range pair {
			if !isOpen(i) {
				o.Uncounted = fmt.Sprintf("the bots could not open %s", g.roleOf(container))
			}
			g.countContents(c, g.bots[i], container)
		}
	}
}

func (g *Group) countContents(c *census, b *bot, container wire.GUID) {
	for _, it := range b.Item(container).Contents() {
		g.count(c, b, it.GUID, g.roleOf(container))
		if it.GUID != container && len(c.entries) < maxRecords {
			g.countContents(c, b, it.GUID)
		}
	}
}

func (g *Group) countAtVendor(c *census) {
	b := g.bots[0]
	if g.askForList(b); b.shop != nil {
		for _, w := range b.shop.Wares {
			c.atVendor = append(c.atVendor, w.Item)
		}
	}
}

// roleOf returns a name for any guid.
func (g *Group) roleOf(guid wire.GUID) script.Role {
	for _, role := range []script.Role{g.named[guid], script.TheChest, script.TheCorpse, script.TheVendor, script.BotA, script.BotB} {
		if role != "" && g.roles[role] == guid {
			return role
		}
	}
	return script.Role(guid.String())
}
