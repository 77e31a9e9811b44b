package episode

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// noGUID is the guid of the role "nothing". No server comes near it.
const noGUID = 0xFFFFFFF0

// scene is what a group knows of the episode in hand.
type scene struct {
	// roles holds the guid of each role so far, and items those of the items in the order in which they came.
	roles map[script.Role]wire.GUID
	items []script.Role
	named map[wire.GUID]script.Role
	// firstOwner holds the bot that each item was stocked with, if any.
	firstOwner map[wire.GUID]int
	// stocked counts the units of each kind at the start, attuned those of each bot, and news the new stacks.
	stocked, news map[script.Kind]int64
	attuned       [2]int64
	// old holds what was there before the episode, and seen counts each bot's descriptions that have been looked through.
	old  map[wire.GUID]bool
	seen [2]int
	// hasStranger says that another player has come into view, who may have moved anything.
	hasStranger bool
	// hasFailed says that the episode has, and isHaunted that what an earlier one broke has struck it.
	hasFailed, isHaunted bool
	ledger               *ledger
	beganAt              time.Duration
}

// begin starts a new scene, in which nothing that the bots know is theirs.
func (g *Group) begin() {
	g.scene = scene{
		roles: map[script.Role]wire.GUID{script.Nothing: noGUID}, named: map[wire.GUID]script.Role{}, firstOwner: map[wire.GUID]int{},
		stocked: map[script.Kind]int64{}, news: map[script.Kind]int64{}, old: map[wire.GUID]bool{}, beganAt: g.now,
	}
	for _, b := range g.bots {
		for _, guid := range b.described {
			g.old[guid] = true
		}
	}
}

// cast gives a role to an item that has just been stocked. owner is -1 for the ground.
func (g *Group) cast(role script.Role, guid wire.GUID, by *bot, owner int) {
	if g.err != nil {
		return
	}
	g.name(role, guid)
	g.stocked[role.Kind()] += by.Item(guid).Size
	if owner >= 0 {
		g.firstOwner[guid] = owner
	}
	if role.Kind() == script.Attuned {
		g.attuned[owner] += by.Item(guid).Size
	}
}

func (g *Group) name(role script.Role, guid wire.GUID) {
	g.roles[role], g.named[guid], g.items = guid, role, append(g.items, role)
}

// nameNewStacks gives a role to each item of the kit that has been described for the first time.
func (g *Group) nameNewStacks() {
	for i, b := range g.bots {
		for _, guid := range b.described[min(g.seen[i], len(b.described)):] {
			if it := b.Item(guid); it != nil && !g.old[guid] && g.named[guid] == "" && !g.hasStranger {
				if kind := g.Kit.KindOf(it.Class); kind != "" {
					g.news[kind]++
					g.name(script.New(kind, int(g.news[kind])), guid)
				}
			}
		}
		g.seen[i] = len(b.described)
	}
}

// isOurs reports whether something on the ground is the bots' to delete: they have made it, or no other player can have.
func (g *Group) isOurs(guid wire.GUID) bool {
	if g.named[guid] != "" || guid == g.roles[script.TheChest] || guid == g.roles[script.TheCorpse] {
		return true
	}
	it := g.bots[0].Item(guid)
	return g.old != nil && !g.old[guid] && !g.hasStranger && it != nil && g.Kit.KindOf(it.Class) != ""
}

// resolve returns the guid that a role has for a bot. A new stack that never came is stood in for by the newest item of its kind.
func (g *Group) resolve(b *bot, role script.Role) wire.GUID {
	if guid := g.roles[role]; guid != 0 || role == "" {
		return guid
	}
	if role.IsWare() {
		if ware := b.wareOf(g.Kit[role.Kind()]); ware != nil {
			return ware.Item
		}
		return noGUID
	}
	for _, other := range slices.Backward(g.items) {
		if other.Kind() == role.Kind() {
			return g.roles[other]
		}
	}
	return noGUID
}

// wareOf returns the vendor's own ware of a class, or nil.
func (v *view) wareOf(class uint32) *wire.Ware {
	if v.shop == nil {
		return nil
	}
	for i, w := range v.shop.Wares {
		if w.Amount == wire.Unlimited && w.Weenie != nil && w.Weenie.Class == class {
			return &v.shop.Wares[i]
		}
	}
	return nil
}

// spot is where a thing is, as seen by one bot.
type spot uint8

const (
	// away is gone, sold, or in a container that the bot does not look into.
	away spot = iota
	// own is the bot itself and all that it holds, and others likewise for the other bot.
	own
	others
	onGround
	inOpen
)

func (g *Group) spotOf(i int, guid wire.GUID) spot {
	switch b, other := g.bots[i], g.bots[1-i]; {
	case guid == b.player || b.Holds(guid):
		return own
	case guid == other.player || other.Holds(guid):
		return others
	case b.isOnGround(guid) || other.isIn && other.isOnGround(guid):
		return onGround
	case b.isInOpen(guid):
		return inOpen
	}
	return away
}

// itemOf returns what is known of a thing, by the bot that knows best. It is never nil.
func (g *Group) itemOf(i int, guid wire.GUID) *holdings.Item {
	if g.bots[1-i].Holds(guid) || g.bots[i].Item(guid) == nil {
		i = 1 - i
	}
	if it := g.bots[i].Item(guid); it != nil {
		return it
	}
	return &holdings.Item{GUID: guid, Size: 1}
}

func (b *bot) isTrading() bool { return b.Trade.Partner != 0 }
