package world

import (
	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/catalog"
	"github.com/acreplay/acreplay/sim/internal/combat"
	"github.com/acreplay/acreplay/sim/internal/control"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// avatar lends the player's body and motion to the command interpreter.
func (w *World) avatar(player *objects.Object) *control.Avatar {
	w.Objects.Write(player, trace.Motion)
	w.lent = control.Avatar{
		Motion: &player.Motion, Body: &player.Body, Settings: &w.Settings,
		Bugs: w.Objects.Bugs, Now: w.Objects.Now, Server: (*uplink)(w),
	}
	return &w.lent
}

func (w *World) fighter(a *control.Avatar) combat.Fighter {
	return combat.Fighter{Avatar: a, Control: &w.Control, Arena: (*uplink)(w)}
}

// uplink is the world as the interpreter and the combat system see it: a way to the server.
type uplink World

// sample returns what every movement message carries: the body's own position, never one rebuilt (POS-1).
func (u *uplink) sample() (*objects.Object, wire.Position, wire.PlayerStamps) {
	player := (*World)(u).player()
	position := player.Body.Position
	if u.Objects.Bugs.Has(bug.RenderOriginPosition) {
		position = u.Origin.Rebuild(position)
	}
	return player, position, player.Stamps.OfPlayer()
}

func (u *uplink) SendState() bool { return u.sendState(nil) }

func (u *uplink) SendAction(action wire.Action) bool {
	u.Outbox.actions = append(u.Outbox.actions, action)
	return u.sendState(u.Outbox.actions[len(u.Outbox.actions)-1:])
}

func (u *uplink) sendState(actions []wire.Action) bool {
	player, position, stamps := u.sample()
	if !player.Body.InWorld() {
		return false
	}
	raw := &player.Motion.Raw
	m := wire.MoveToState{Position: position, Stamps: stamps, State: wire.RawState{
		HoldKey: raw.HoldKey, Stance: raw.Style, Forward: raw.Forward, Sidestep: raw.Sidestep, Turn: raw.Turn, Actions: actions,
	}}
	if player.Body.Grounded {
		m.Contact |= wire.ContactGround
	}
	if player.Motion.LongJump {
		m.Contact |= wire.ContactLongJump
	}
	send(&u.Outbox, &u.Outbox.states, m)
	return true
}

func (u *uplink) SendPosition() bool {
	player, position, stamps := u.sample()
	if player.Body.InWorld() {
		send(&u.Outbox, &u.Outbox.positions, wire.AutonomousPosition{Position: position, Stamps: stamps, Contact: wire.ContactGround})
	}
	return player.Body.InWorld()
}

func (u *uplink) SendJump(extent float32, velocity wire.Vec3) {
	_, position, stamps := u.sample()
	send(&u.Outbox, &u.Outbox.jumps, wire.Jump{Extent: extent, Velocity: velocity, Position: position, Stamps: stamps})
}

func (u *uplink) AbortAttack(always bool) {
	if u.Combat.Abort() || always {
		u.Outbox.post(&wire.CancelAttack{})
	}
}

func (u *uplink) Attackable(target wire.GUID) bool {
	o := u.Objects.Known(target)
	return o != nil && target != u.Objects.Player && !o.Motion.Dead() &&
		(o.Item.Type&wire.TypeCreature != 0 || o.Item.Behavior&wire.BehaviorAttackable != 0)
}

func (u *uplink) SendAttack(attack wire.Attack) {
	send(&u.Outbox, &u.Outbox.attacks, attack)
	if w := (*World)(u); w.has(bug.LocalSwing) {
		w.play(w.player(), wire.Action{Command: catalog.SlashMed.Short(), Speed: 1}, false)
	}
}
