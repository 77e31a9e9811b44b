// Package episode plays episodes with one group of two bots: it stocks them, sends the requests, takes the census and judges it all.
//
// A Group's methods block until the server has answered. They do that by yielding to a caller who moves the clock and the
// messages, so any number of groups run in one goroutine, on real time or on a virtual clock.
package episode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/replay/live/lobby"
	"github.com/acreplay/acreplay/sim/wire"
)

// Config is what all groups share.
type Config struct {
	Kit script.Kit
	// NewLogin returns the names of an account and a character that nobody has yet.
	NewLogin func() Login
	// Quiet is for how long nothing must be said of any item before a slow step is over. The first group raises it to
	// what it measures, since too short a wait would blame a correct server.
	Quiet      time.Duration
	isMeasured bool
}

// patience is how long a server may take over a ping, a logout or a login.
const patience = 20 * time.Second

// Group is two bots, and a spot of their own in the world.
type Group struct {
	*Config
	number int
	dial   Dialer
	// wait yields until a time at the latest, and returns the time. It reports false if the run is over.
	wait func(until time.Duration) (time.Duration, bool)
	now  time.Duration
	// err, once set, makes every wait end at once.
	err  error
	bots [2]*bot
	// height is that of the ground, classes holds the first description of each class, and lastHeight is that of the last item to be described.
	height, lastHeight float32
	classes            map[uint32]*wire.WeenieDesc
	vendor             wire.GUID
	vendorMadeAt       time.Duration
	// hasEverFailed says that an episode of these two bots has.
	hasEverFailed bool
	scene
}

// ErrStopped says that the run ended while a group was at work.
var ErrStopped = errors.New("the run was stopped")

// Silence says what a server has stopped doing.
type Silence struct {
	Field, Text string
	Since       time.Duration
}

func (s *Silence) Error() string { return s.Text }

// NewGroup returns one that has not logged in. Its number, from 0, decides where it stands.
func NewGroup(c *Config, number int, dial Dialer, wait func(until time.Duration) (time.Duration, bool)) *Group {
	return &Group{Config: c, number: number, dial: dial, wait: wait, classes: map[uint32]*wire.WeenieDesc{}}
}

// await waits until a condition holds or a limit has passed, and reports whether it holds.
func (g *Group) await(limit time.Duration, isDone func() bool) bool {
	for deadline := g.now + limit; g.err == nil && !isDone() && g.now < deadline; {
		now, goesOn := g.wait(deadline)
		if g.now = now; !goesOn {
			g.err = ErrStopped
		}
	}
	return g.err == nil && isDone()
}

// Sleep lets some time pass.
func (g *Group) Sleep(d time.Duration) { g.await(d, func() bool { return false }) }

// demand waits until a condition holds for each bot, and gives the server up if it never does.
func (g *Group) demand(field, what string, holds func(*bot) bool) {
	isCutOff := func(b *bot) bool { return b.refusal != nil || b.conn.IsClosed() }
	isDone := func() bool { return holds(g.bots[0]) && holds(g.bots[1]) }
	since := g.now
	g.await(patience, func() bool { return isDone() || slices.ContainsFunc(g.bots[:], isCutOff) })
	switch {
	case g.err != nil || isDone():
	case slices.ContainsFunc(g.bots[:], isCutOff):
		g.err = &Silence{"connection", "the server ends a bot's connection, or turns it away, while it waits for " + what, since}
	default:
		g.err = &Silence{field, fmt.Sprintf("a bot waits %.0f s in vain for %s", patience.Seconds(), what), since}
	}
}

// sync returns once the server has read all that the bots in the world have sent.
func (g *Group) sync() {
	for _, b := range g.bots {
		if b.isIn {
			b.send(&wire.PingRequest{})
		}
	}
	g.demand("ping", "the answer to a ping", func(b *bot) bool { return !b.isIn || b.pongs >= b.pings })
}

// moment is enough for a server to send the rest of what it makes in one tick.
const moment = 50 * time.Millisecond

// settle returns once nothing has been said of any item for a while. The last ping shows up any packet that was lost meanwhile.
func (g *Group) settle(quiet time.Duration) {
	activeAt := func() time.Duration { return max(g.bots[0].activeAt, g.bots[1].activeAt) }
	g.sync()
	for limit := g.now + patience; g.err == nil && g.now < limit; {
		before := activeAt()
		g.Sleep(max(before+quiet-g.now, moment))
		if activeAt() != before {
			continue
		}
		if g.sync(); activeAt() == before {
			return
		}
	}
}

func (g *Group) isBot(guid wire.GUID) bool {
	return guid == g.bots[0].player || guid == g.bots[1].player
}

func (g *Group) noteDescribed(d *wire.Description) {
	if class := d.Weenie.Class; g.classes[class] == nil {
		g.classes[class] = &d.Weenie
	}
	switch {
	case holdings.IsPlayer(d.Object):
		g.hasStranger = g.hasStranger || !g.isBot(d.Object)
	case d.Weenie.Class == g.Kit[script.Vendor] && g.vendor == 0 && g.vendorMadeAt != 0:
		g.vendor = d.Object
	case d.Weenie.Class == g.Kit[script.Ring]:
		g.lastHeight = d.Physics.Position.Origin[2]
	}
}

// Open logs new bots in, takes them to their spot, and sees that the server obeys them. Its error says what to change on the server.
func (g *Group) Open(now time.Duration) error {
	g.now, g.err, g.vendor, g.vendorMadeAt, g.hasEverFailed, g.scene = now, nil, 0, 0, false, scene{}
	for i := range g.bots {
		login := g.NewLogin()
		g.bots[i] = &bot{group: g, login: login, entrant: lobby.Entrant{Account: login.Account, Name: login.Character}}
	}
	for _, b := range g.bots {
		var err error
		if b.conn, err = g.dial(b.login, b.receive); err != nil {
			return err
		}
	}
	g.demand("login", "the list of its characters", func(b *bot) bool { return b.isInLobby })
	g.demand("login", "its new character", func(b *bot) bool { return b.player != 0 })
	g.enter()
	if g.err != nil {
		return cmp.Or(explainRefusal(g.bots[0]), explainRefusal(g.bots[1]), explainSilence(g.bots[0], g.bots[1], g.err))
	}
	g.checkCommands()
	g.goToSpot()
	g.cleanUp()
	return g.err
}

// enter has each bot that is in the lobby enter the world.
func (g *Group) enter() {
	for _, b := range g.bots {
		if !b.isIn && g.err == nil {
			b.enter()
		}
	}
	g.demand("login", "the world, which it has asked to enter", func(b *bot) bool { return b.isIn })
}

// logOff has a bot leave the world, after some last requests.
func (b *bot) logOff() {
	if b.isIn {
		b.isIn = false
		b.send(&wire.LogOffRequest{Player: b.player})
	}
}

// relog brings each bot that has left the world back into it, once the server has let it go.
func (g *Group) relog() {
	g.demand("logoff", "the end of its logout", func(b *bot) bool { return b.isIn || b.isInLobby })
	g.enter()
	g.settle(moment)
}

// Close deletes what the bots have made, without waiting, and ends their connections.
func (g *Group) Close(now time.Duration) {
	g.now = now
	for _, b := range g.bots {
		if b == nil || b.conn == nil {
			continue
		}
		if b.isIn {
			g.deleteAll(b)
			g.deleteVendor(b)
			b.logOff()
		}
		b.conn.Close(now)
		b.conn = nil
	}
}
