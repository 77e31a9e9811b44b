package world

import (
	"github.com/acreplay/acreplay/sim/internal/control"
	"github.com/acreplay/acreplay/sim/wire"
)

// Steer returns the player for one movement input, which ends any observing
// (OBS-2). Without a player it returns nil.
func (w *World) Steer() *control.Avatar {
	player := w.player()
	if player == nil {
		return nil
	}
	a := w.avatar(player)
	w.Control.StopObserving(a)
	return a
}

// Emote plays the action of a name.
func (w *World) Emote(a *control.Avatar, name string) {
	command, err := w.Settings.Catalog.Action(name)
	if err != nil {
		return
	}
	if action, ok := w.Control.Emote(a, command, refusesActions(w.player())); ok {
		w.play(w.player(), action, true)
	}
}

// Attack takes one edge of the attack key.
func (w *World) Attack(a *control.Avatar, down bool, target wire.GUID, height uint32) {
	if down {
		w.Combat.Press(w.fighter(a), target, height)
	} else {
		w.Combat.Release(w.fighter(a))
	}
}

// ChangeMode asks for a combat mode; 0 toggles between peace and the default mode.
func (w *World) ChangeMode(mode wire.CombatMode) {
	switch {
	case w.player() == nil:
		return
	case mode != 0:
	case w.Combat.Mode > wire.ModePeace:
		mode = wire.ModePeace
	default:
		mode = w.Inventory.DefaultMode()
	}
	w.Combat.SetMode(mode)
	w.Outbox.post(&wire.ChangeCombatMode{Mode: mode})
}

// Configure applies a change of w.Settings.
func (w *World) Configure() {
	if player := w.player(); player != nil {
		w.Control.Configure(w.avatar(player))
	}
}
