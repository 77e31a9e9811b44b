package episode

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/sim/wire"
)

// ErrFull says that the server has no room for another session.
var ErrFull = errors.New("the server is full; on ACE, raise Server.Network.MaximumAllowedSessions in Config.js")

// explainRefusal says what to change on a server that has turned a new bot away, or returns nil if it has not.
func explainRefusal(b *bot) error {
	const noSuchAccount, serverFull = 0x0A, 0x15
	if b.refusal == nil {
		return nil
	}
	switch m := b.refusal.Body.(type) {
	case *wire.CharacterCreateResponse:
		return fmt.Errorf("the server refuses to make a character, with code %d; it must allow a new character of heritage 1, with 330 attribute credits and no skills", m.Result)
	case *wire.CharacterError:
		switch {
		case m.Error == serverFull:
			return ErrFull
		case m.Error == noSuchAccount || !b.isInLobby && b.player == 0:
			return fmt.Errorf("the server refuses a new account, with error %#x; on ACE, set Server.Accounts.AllowAutoAccountCreation to true in Config.js", m.Error)
		}
		return fmt.Errorf("the server keeps a new character out of the world, with error %#x; on ACE, open the world with '@world open'", m.Error)
	}
	return fmt.Errorf("the server boots a new account%s; it must let in new accounts from this address, with the client version 1802", strings.TrimRight(b.refusal.Text(), "."))
}

func explainSilence(a, b *bot, err error) error {
	isUnheard := func(b *bot) bool { return len(b.records) == 0 }
	switch {
	case errors.Is(err, ErrStopped):
		return err
	case isUnheard(a) || isUnheard(b):
		return errors.New("no server answers a login there; see that it runs, and that the port is the lower of its two (on ACE, Server.Network.Port in Config.js)")
	case a.player == 0 || b.player == 0:
		return errors.New("the server does not answer the request for a new character; its data files must have the first template and the first of each style")
	}
	return fmt.Errorf("%v", err.Error())
}

// commandTime is how long after a ping the effect of an earlier command may still come.
const commandTime = 2 * time.Second

// awaitEffect waits for that of a command, and reports whether it came. Each ping shows up a packet that was lost before it.
func (g *Group) awaitEffect(hasCome func() bool) bool {
	for _, limit := range []time.Duration{4 * moment, commandTime} {
		if g.await(limit, hasCome) {
			return true
		}
		g.sync()
	}
	return g.err == nil && hasCome()
}

// make has a bot give commands that each make one item, and returns those as a bot sees them come. It fails unless all do.
func (g *Group) make(maker, b *bot, command string, items []script.Stocked, extra int) []wire.GUID {
	before := len(b.described)
	var commands []wire.Body
	for _, item := range items {
		text := fmt.Sprint("@", command, " ", g.Kit[item.Kind])
		if item.Kind.IsStack() {
			text += fmt.Sprint(" ", item.Size+extra)
		}
		commands = append(commands, &wire.Talk{Text: text})
	}
	maker.said = ""
	maker.send(commands...)
	made := make([]wire.GUID, len(items))
	hasAll := func() bool {
		for ; before < len(b.described); before++ {
			guid := b.described[before]
			for i, item := range items {
				if it := b.Item(guid); made[i] == 0 && it != nil && it.Class == g.Kit[item.Kind] && it.Held == (command == "ci") {
					made[i] = guid
					break
				}
			}
		}
		return !slices.Contains(made, 0)
	}
	if !g.awaitEffect(hasAll) && g.err == nil {
		g.err = g.explainCommand(maker, command, items[slices.Index(made, 0)].Kind)
	}
	return made
}

func (g *Group) explainCommand(b *bot, command string, kind script.Kind) error {
	if b.said == "" {
		return fmt.Errorf("the server ignores @%s, so the bots are no admins and play nothing; on ACE, set Server.Accounts.DefaultAccessLevel to 4 in Config.js", command)
	}
	return fmt.Errorf("@%s %d makes no %s, and the server says %.100q; name a class that it has with --kit, or make the bots admins (on ACE, Server.Accounts.DefaultAccessLevel 4)", command, g.Kit[kind], kind, b.said)
}

var oneRing = []script.Stocked{{Kind: script.Ring}}

// checkCommands sees that each bot is an admin. It also leaves ACE's channel on which every admin hears of every other's commands.
func (g *Group) checkCommands() {
	const auditChannel = 4
	for _, b := range g.bots {
		b.send(&wire.RemoveChannel{Channel: auditChannel})
	}
	g.settle(4 * moment)
	for _, b := range g.bots {
		g.make(b, b, "ci", oneRing, 0)
	}
}

// teleport sends a bot to the group's spot, or some metres south of it. Groups stand two landblocks apart, in the desert of the Direlands.
func (g *Group) teleport(i int, back float32) {
	const firstX, firstY, cell, middle, apart = 0x36, 0x56, 0x1C, 84, 0.05
	x, y := firstX+2*(g.number/8), firstY+2*(g.number%8)
	g.teleportTo(g.bots[i], wire.Position{Cell: wire.CellID(x<<24 | y<<16 | cell), Origin: wire.Vec3{middle + apart*float32(i), middle - back}})
}

func (g *Group) teleportTo(b *bot, to wire.Position) {
	if !(to.Origin[0] >= 0 && to.Origin[1] >= 0) {
		return // a fault has left it with no position
	}
	before := b.arrivals
	b.command(fmt.Sprintf("teleloc 0x%08X %.3f %.3f %.3f", uint32(to.Cell), to.Origin[0], to.Origin[1], g.height))
	if !g.awaitEffect(func() bool { return b.arrivals > before }) && g.err == nil {
		g.err = errors.New("the server ignores @teleloc; on ACE, set Server.Accounts.DefaultAccessLevel to 4 in Config.js")
	}
}

// goToSpot takes both bots there, and learns how high the ground is from where the server puts an item.
func (g *Group) goToSpot() {
	g.teleport(0, 0)
	g.teleport(1, 0)
	g.settle(4 * moment)
	g.begin()
	g.make(g.bots[0], g.bots[0], "create", oneRing, 0)
	g.height = g.lastHeight
	if !g.isMeasured {
		g.measureQuiet()
	}
}

// measureQuiet times a drop by each bot. The quicker one is not delayed by a lost packet.
func (g *Group) measureQuiet() {
	const margin, longest = 200 * time.Millisecond, 3 * time.Second
	animation := longest
	for i, b := range g.bots {
		g.teleport(i, 0)
		ring := g.make(b, b, "ci", oneRing, 0)[0]
		began := g.now
		b.send(&wire.DropItem{Item: ring})
		g.await(longest, func() bool { return !b.Holds(ring) })
		animation = min(animation, g.now-began)
	}
	g.settle(animation + margin)
	g.Quiet, g.isMeasured = max(g.Quiet, animation+margin), true
}

// vendorLasts is how long a vendor is used. ACE lets one that a command has made decay after 300 s.
const vendorLasts = 150 * time.Second

// stock gives the bots and their spot all that an episode starts with.
func (g *Group) stock() {
	// ACE makes things 2 m ahead, which is out of reach.
	const stepBack = 0.9
	g.begin()
	maker := g.bots[1]
	g.teleport(1, stepBack)
	if g.vendorMadeAt == 0 || g.now-g.vendorMadeAt > vendorLasts {
		g.deleteVendor(maker)
		g.vendor, g.vendorMadeAt = 0, g.now
		maker.command(fmt.Sprint("create ", g.Kit[script.Vendor]))
	}
	made := g.make(maker, g.bots[0], "create", slices.Concat(script.GroundStock, []script.Stocked{{Kind: script.Chest}, {Kind: script.Corpse}}), 0)
	if !g.awaitEffect(func() bool { return g.vendor != 0 }) && g.err == nil {
		g.err = g.explainCommand(maker, "create", script.Vendor)
	}
	for i, item := range script.GroundStock {
		g.cast(script.Ground.Of(item.Name), made[i], g.bots[0], -1)
	}
	g.roles[script.TheChest], g.roles[script.TheCorpse], g.roles[script.TheVendor] = made[len(made)-2], made[len(made)-1], g.vendor
	for i := range g.bots {
		g.teleport(i, 0)
		g.stockBot(i)
	}
	// For a second after a teleport, ACE is late in describing what comes into view.
	g.Sleep(maker.teleportedAt + time.Second - g.now)
	g.await(commandTime, func() bool { return maker.isOnGround(g.roles[script.TheCorpse]) })
	g.settle(moment)
	for i, b := range g.bots {
		g.seen[i] = len(b.described)
	}
}

func (g *Group) stockBot(i int) {
	b, owner := g.bots[i], script.Bots[i]
	g.roles[owner] = b.player
	made := g.make(b, b, "ci", script.BotStock, i)
	for n, item := range script.BotStock {
		if g.err != nil {
			return
		}
		g.cast(owner.Of(item.Name), made[n], b, i)
		switch it := b.Item(made[n]); {
		case item.Kind.IsStack() && it.MaxStack <= 1, item.Kind == script.Pack && !it.IsContainer:
			g.err = fmt.Errorf("class %d cannot stand for %s, since it is no stack or no pack; name another with --kit", it.Class, item.Kind)
		case item.IsPacked:
			b.send(&wire.PutItemInContainer{Item: made[n], Container: made[0]})
		case item.IsWielded:
			b.send(&wire.GetAndWieldItem{Item: made[n], Location: g.slotOf(item.Kind)})
		}
	}
	b.command("save-now")
}

// slotOf returns where to wield an item of a kind. One that cannot be wielded is asked into the main hand.
func (g *Group) slotOf(kind script.Kind) wire.EquipMask {
	if class := g.classes[g.Kit[kind]]; class != nil && class.ValidLocations != 0 {
		return class.ValidLocations & -class.ValidLocations
	}
	return wire.MeleeWeapon
}

// cleanUp deletes all that the bots hold, and all that they have put on the ground.
func (g *Group) cleanUp() {
	for _, b := range g.bots {
		if g.err == nil {
			g.deleteAll(b)
		}
	}
	g.settle(moment)
}

// deleteAll deletes what a bot holds, and with the first bot that is in the world what is on the ground. A container takes its contents with it.
func (g *Group) deleteAll(b *bot) {
	sweepsGround := b == g.bots[0] || !g.bots[0].isIn && g.bots[0].conn != nil
	var commands []wire.Body
	// An appraisal that fails keeps the last selection, which is why that is cleared first.
	remove := func(guid wire.GUID) {
		commands = append(commands, &wire.IdentifyObject{}, &wire.IdentifyObject{Object: guid}, &wire.Talk{Text: "@delete"})
	}
	for it := range b.Held {
		if it.Holder == b.player {
			remove(it.GUID)
		}
	}
	for _, guid := range b.described {
		if sweepsGround && b.isOnGround(guid) && g.isOurs(guid) {
			remove(guid)
		}
	}
	if commands != nil {
		b.send(commands...)
	}
}

func (g *Group) deleteVendor(b *bot) {
	if g.vendor != 0 {
		b.send(&wire.IdentifyObject{}, &wire.QueryHealth{Object: g.vendor}, &wire.Talk{Text: "@delete"}, &wire.QueryHealth{})
		g.vendor = 0
	}
}
