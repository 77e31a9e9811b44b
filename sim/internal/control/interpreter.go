// Package control is the command interpreter: the one owner of the player's
// keys, mouse and jump charge, and of when its movement is reported.
package control

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/catalog"
	"github.com/acreplay/acreplay/sim/internal/motion"
	"github.com/acreplay/acreplay/sim/internal/physics"
	"github.com/acreplay/acreplay/sim/wire"
)

// maxHeld bounds one key list; beyond it the oldest press is forgotten.
const maxHeld = 1024

// Avatar is the player's object for the length of one call, with the way to the server.
type Avatar struct {
	Motion   *motion.State
	Body     *physics.Body
	Settings *Settings
	Bugs     bug.Set
	Now      time.Duration
	Server   Server
}

// Server sends the interpreter's messages. A false says that the player has no position to send.
type Server interface {
	SendState() bool
	SendAction(wire.Action) bool
	SendPosition() bool
	SendJump(extent float32, velocity wire.Vec3)
	// AbortAttack ends any attack under way (CMB-6). With always, CancelAttack is sent even out of combat.
	AbortAttack(always bool)
}

// Settings are the player's options and the character's skills.
type Settings struct {
	Skills                           motion.Skills
	MouseSensitivity, MouseSmoothing float32
	RunByDefault, AutoRepeat         bool
	AttackPower                      float32
	Catalog                          catalog.Catalog
}

// DefaultSettings returns those of a new session.
func DefaultSettings() Settings {
	return Settings{Skills: motion.DefaultSkills(), MouseSensitivity: 0.15, MouseSmoothing: 0.5, RunByDefault: true, AttackPower: 0.5}
}

// Interpreter is the state of CMD-1, which is its zero value. Its autonomy level is always 2.
type Interpreter struct {
	// InControl says that the keys move the player, and not the server.
	InControl bool
	// Observing says that a recording's samples move the player, and that nothing is sent (OBS-2).
	Observing bool

	// The key lists, with the newest press last.
	forward, sidestep, turn []Key
	runHeld, autorun        bool
	posture                 bool
	// actions counts the player's own actions, to stamp them.
	actions uint16

	mouse  mouse
	charge charge
	sent   reported
}

// Reset starts a new session, and keeps the buffers.
func (c *Interpreter) Reset() {
	*c = Interpreter{forward: c.forward[:0], sidestep: c.sidestep[:0], turn: c.turn[:0]}
}

// LoseControl hands the player to the server. The key lists stay (CMD-3).
func (c *Interpreter) LoseControl() {
	c.InControl, c.autorun, c.charge = false, false, charge{}
}

// takeControl takes the player back from the server, and moves it by the held keys (CMD-4).
func (c *Interpreter) takeControl(a *Avatar) {
	if c.takeBody(a) {
		c.applyMovement(a)
	}
}

// takeBody stops a player that the server was moving, and reports whether the client has thereby taken control (CMD-4).
func (c *Interpreter) takeBody(a *Avatar) bool {
	if c.InControl || a.Motion.Dead() {
		return false
	}
	c.InControl = true
	a.Motion.StopCompletely()
	a.Motion.Path.Clear()
	return true
}

// interpret carries a change of the raw state into the body, unless the server's motion stands (MOT-3).
func (c *Interpreter) interpret(a *Avatar) {
	if c.InControl {
		a.Motion.Interpret()
	}
}

// Configure applies the settings to the player's motion.
func (c *Interpreter) Configure(a *Avatar) {
	if c.Observing {
		return
	}
	before := a.Motion.Raw.HoldKey
	a.Motion.RunRate, a.Motion.Raw.HoldKey = a.Settings.Skills.RunRate(), c.holdKey(a)
	if c.interpret(a); c.InControl && a.Motion.Raw.HoldKey != before {
		c.sendState(a)
	}
}

// holdKey says whether the player runs: the run key reverses the default (CMD-7).
func (c *Interpreter) holdKey(a *Avatar) wire.HoldKey {
	if c.runHeld != a.Settings.RunByDefault {
		return wire.HoldRun
	}
	return wire.HoldNone
}

// applyMovement rebuilds every raw axis from the keys (CMD-6).
func (c *Interpreter) applyMovement(a *Avatar) {
	raw := &a.Motion.Raw
	raw.HoldKey = c.holdKey(a)
	switch {
	case c.autorun:
		raw.Forward = wire.RawAxis{Command: wire.WalkForward, HoldKey: wire.HoldRun, Speed: 1}
	case len(c.forward) > 0:
		// The key replaces any posture, which would otherwise swallow its release.
		follow(&raw.Forward, c.forward)
		c.posture = false
	case !c.posture:
		raw.Forward = wire.RawAxis{Command: wire.Ready, Speed: 1}
	}
	if c.mouse.looking {
		raw.Turn.Command = 0
	} else {
		follow(&raw.Turn, c.turn)
	}
	c.applySidestep(raw)
	c.interpret(a)
}

// applySidestep lets the turn keys sidestep under mouse look, always at a run (CMD-9).
func (c *Interpreter) applySidestep(raw *motion.Raw) {
	if !c.mouse.looking || len(c.sidestep) > 0 || len(c.turn) == 0 {
		follow(&raw.Sidestep, c.sidestep)
		return
	}
	raw.Sidestep = wire.RawAxis{Command: wire.SideStepRight, HoldKey: wire.HoldRun, Speed: 1}
	if c.turn[len(c.turn)-1] == Key(wire.TurnLeft) {
		raw.Sidestep.Command = wire.SideStepLeft
	}
}

// follow starts a list's newest key on an axis, or stops the axis if there is none (MOT-2).
func follow(axis *wire.RawAxis, list []Key) {
	if len(list) == 0 {
		axis.Command = 0
		return
	}
	*axis = wire.RawAxis{Command: wire.Command(list[len(list)-1]), Speed: 1}
}

// Key takes one edge of a key (CMD-5).
func (c *Interpreter) Key(a *Avatar, key Key, down bool) {
	list := c.listOf(key)
	if key != KeyRun {
		if list == nil && !down {
			return
		}
		a.Server.AbortAttack(false)
	}
	c.takeControl(a)
	switch {
	case key == KeyRun:
		c.runHeld = down
		a.Motion.Raw.HoldKey = c.holdKey(a)
	case a.Motion.Dead():
		c.releaseAll()
	case list == nil:
		c.pose(a, wire.Command(key))
	case down:
		c.press(a, list, key)
	default:
		c.release(a, list, key)
	}
	if c.mouse.looking && a.Bugs.Has(bug.SidestepFromKeys) {
		follow(&a.Motion.Raw.Sidestep, c.sidestep)
	}
	c.interpret(a)
	c.sendState(a)
}

func (c *Interpreter) listOf(key Key) *[]Key {
	switch wire.Command(key) {
	case wire.WalkForward, wire.WalkBackwards:
		return &c.forward
	case wire.SideStepLeft, wire.SideStepRight:
		return &c.sidestep
	case wire.TurnLeft, wire.TurnRight:
		return &c.turn
	}
	return nil
}

func (c *Interpreter) press(a *Avatar, list *[]Key, key Key) {
	if list == &c.forward {
		c.setAutorun(a, false)
	}
	c.posture = false
	*list = append(slices.Delete(*list, 0, len(*list)/maxHeld), key)
	c.applyList(a, list)
}

func (c *Interpreter) release(a *Avatar, list *[]Key, key Key) {
	at := len(*list) - 1
	for at >= 0 && (*list)[at] != key {
		at--
	}
	if at < 0 {
		return
	}
	*list = slices.Delete(*list, at, at+1)
	switch forward := &a.Motion.Raw.Forward; {
	case at < len(*list), list == &c.forward && (c.autorun || c.posture):
	case list != &c.forward || len(*list) > 0:
		c.applyList(a, list)
	case forward.Command == wire.Command(key):
		forward.Command, forward.Speed = wire.Ready, 1
	}
}

// applyList gives one list's newest key to the axis that it drives.
func (c *Interpreter) applyList(a *Avatar, list *[]Key) {
	switch raw := &a.Motion.Raw; {
	case list == &c.forward:
		follow(&raw.Forward, c.forward)
	case list == &c.turn && !c.mouse.looking:
		follow(&raw.Turn, c.turn)
	default:
		c.applySidestep(raw)
	}
}

// pose takes Stop or a posture, which only a player out of combat may strike (MOT-9).
func (c *Interpreter) pose(a *Avatar, command wire.Command) {
	c.setAutorun(a, false)
	if command == wire.Ready || a.Motion.Interpreted.Style == wire.NonCombat {
		a.Motion.Raw.Forward, c.posture = wire.RawAxis{Command: command, Speed: 1}, command != wire.Ready
	}
}

// ToggleAutorun switches autorun on or off.
func (c *Interpreter) ToggleAutorun(a *Avatar) {
	if !c.autorun {
		a.Server.AbortAttack(false)
	}
	if c.takeControl(a); a.Motion.Dead() {
		c.releaseAll()
	} else {
		c.setAutorun(a, !c.autorun)
	}
	c.sendState(a)
}

func (c *Interpreter) setAutorun(a *Avatar, on bool) {
	if c.autorun != on {
		c.autorun, c.posture = on, false
		c.applyMovement(a)
	}
}

func (c *Interpreter) releaseAll() {
	c.forward, c.sidestep, c.turn = c.forward[:0], c.sidestep[:0], c.turn[:0]
	c.autorun, c.posture = false, false
}

// FullStop lets go of every key and says so (CMD-8).
func (c *Interpreter) FullStop(a *Avatar) {
	c.releaseAll()
	a.Motion.StopCompletely()
	c.sendState(a)
}

// Emote stops the player and plays an action, unless that is refused (MOT-9).
func (c *Interpreter) Emote(a *Avatar, command wire.Command, airborne bool) (played wire.Action, ok bool) {
	if a.Motion.Dead() {
		return played, false
	}
	c.FullStop(a)
	if airborne || command&catalog.ClassChatEmote != 0 && a.Motion.Interpreted.Style != wire.NonCombat {
		c.sendState(a)
		return played, false
	}
	c.actions++
	played = wire.Action{Command: command.Short(), Stamp: c.actions & 0x7FFF, Autonomous: true, Speed: 1}
	c.stateSent(a, a.Server.SendAction(played))
	return played, true
}

// Teleported reports the player's arrival. Held keys stay held (NET-2).
func (c *Interpreter) Teleported(a *Avatar) {
	c.setAutorun(a, false)
	c.sendState(a)
}
