package world

import (
	"github.com/acreplay/acreplay/sim/internal/control"
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/wire"
)

// Observe behaves as if the client had just sent m (OBS-3 to OBS-5).
func (w *World) Observe(msg *wire.Message) {
	if msg.Wrapped {
		w.Outbox.sequence = msg.Sequence
	}
	switch m := msg.Body.(type) {
	case *wire.MoveToState:
		if player, a := w.observed(); a != nil {
			w.observeState(player, a, m)
		}
	case *wire.AutonomousPosition:
		if player, a := w.observed(); a != nil {
			w.pose(player, m.Position, m.Stamps, m.Contact)
			w.Control.ObservePosition(a)
		}
	case *wire.Jump:
		if player, a := w.observed(); a != nil {
			w.pose(player, m.Position, m.Stamps, 0)
			w.Control.ObserveJump(a, m.Velocity)
		}
	case *wire.Attack:
		w.Combat.Commence()
	case *wire.CancelAttack:
		w.Combat.Abort()
	case *wire.ChangeCombatMode:
		w.Combat.SetMode(m.Mode)
	default:
		w.sent(msg)
	}
}

// observed starts observing, and returns the player if there is one.
func (w *World) observed() (*objects.Object, *control.Avatar) {
	w.Control.Observing = true
	if player := w.player(); player != nil {
		return player, w.avatar(player)
	}
	return nil, nil
}

func (w *World) observeState(player *objects.Object, a *control.Avatar, m *wire.MoveToState) {
	body := &player.Body
	ground, hadGround := body.Ground, body.InWorld()
	posed := w.pose(player, m.Position, m.Stamps, m.Contact)
	if posed && hadGround && m.Contact&wire.ContactGround == 0 && body.Position.Origin[2] > ground+geom.Epsilon {
		body.Ground, body.Grounded = ground, false
	}
	// With an older stamp, the recorded client had yet to obey the server's command.
	if w.Objects.Newer(player.Stamps[wire.ChannelServerControl], m.Stamps.ServerControl) {
		return
	}
	w.Control.ObserveState(a, m)
	for _, action := range m.State.Actions {
		w.play(player, action, true)
	}
}

// pose places the player at a sample, unless the recorded client had not yet handled a placement (OBS-3).
func (w *World) pose(player *objects.Object, p wire.Position, s wire.PlayerStamps, contact uint8) bool {
	t, own := &w.Objects, &player.Stamps
	if player.Parent != 0 || t.Newer(own[wire.ChannelInstance], s.Instance) ||
		t.Newer(own[wire.ChannelTeleport], s.Teleport) || t.Newer(own[wire.ChannelForcePosition], s.ForcePosition) ||
		!w.place(player, p) {
		return false
	}
	if contact&wire.ContactGround != 0 {
		player.Body.Velocity[2] = 0
	}
	return true
}
