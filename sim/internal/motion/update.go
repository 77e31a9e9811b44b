package motion

import (
	"github.com/acreplay/acreplay/sim/internal/catalog"
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/wire"
)

// Interrupt does what every accepted UpdateMotion does first (MOT-13).
func (s *State) Interrupt(stance wire.ShortCommand, c catalog.Catalog) {
	s.CancelMoveTo()
	s.Stick = Stick{}
	if style := styleOf(stance, c); style != s.Interpreted.Style {
		s.Raw.Style, s.Raw.Forward.Command = style, wire.Ready
		s.Interpreted.Style, s.Interpreted.Forward.Command = style, wire.Ready
	}
}

// Replace takes a server's interpreted state whole. The raw state takes only its style.
func (s *State) Replace(m *wire.InterpretedState, c catalog.Catalog) {
	s.Interpreted = Interpreted{
		Style:    styleOf(m.Stance, c),
		Forward:  Axis{c.Resolve(m.Forward, catalog.ClassSubstate), geom.OrZero(m.ForwardSpeed)},
		Sidestep: Axis{c.Resolve(m.Sidestep, catalog.ClassAxis), geom.OrZero(m.SidestepSpeed)},
		Turn:     Axis{c.Resolve(m.Turn, catalog.ClassAxis), geom.OrZero(m.TurnSpeed)},
	}
	if m.Forward == 0 {
		s.Interpreted.Forward.Command = wire.Ready
	}
	s.Raw.Style = s.Interpreted.Style
}

func styleOf(stance wire.ShortCommand, c catalog.Catalog) wire.Command {
	if stance == 0 {
		return wire.NonCombat
	}
	return c.Resolve(stance, catalog.ClassStyle)
}

// AcceptAction is the action gate, and stores a fresh action's stamp. The
// player has played its own autonomous actions already (MOT-14).
func (s *State) AcceptAction(a wire.Action, isPlayer bool) bool {
	stamp := a.Stamp & 0x7FFF
	fresh := stamp > s.actionStamp && stamp-s.actionStamp <= 0x3FFF || stamp < s.actionStamp && s.actionStamp-stamp > 0x3FFF
	if !fresh || isPlayer && a.Autonomous {
		return false
	}
	s.actionStamp = stamp
	return true
}
