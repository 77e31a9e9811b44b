package randomplay

import (
	"math"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

func (g *generator) input() *sim.Input {
	down := g.oneIn(2)
	switch g.below(20) {
	case 0, 1, 2, 3, 4:
		key := oneOf(g, "forward", "forward", "backward", "turn_left", "turn_right", "sidestep_left", "sidestep_right", "run")
		return &sim.Input{Kind: sim.InputKey, Key: key, Down: down}
	case 5:
		return &sim.Input{Kind: sim.InputKey, Key: oneOf(g, "stop", "stop", "crouch", "sit", "sleep"), Down: true}
	case 6:
		return &sim.Input{Kind: sim.InputAutorun}
	case 7, 8:
		return &sim.Input{Kind: sim.InputJump, Down: down}
	case 9:
		return &sim.Input{Kind: sim.InputMouseLook, Down: down}
	case 10, 11, 12:
		return &sim.Input{Kind: sim.InputMouse, DX: g.number(-60, 60), DY: g.number(-5, 5)}
	case 13:
		return &sim.Input{Kind: sim.InputEmote, Command: oneOf(g, "Wave", "Cheer")}
	case 14:
		return &sim.Input{Kind: sim.InputCombatMode, Mode: oneOf(g, "", "peace", "melee", "melee", "missile", "missile", "magic")}
	case 15, 16:
		return &sim.Input{Kind: sim.InputAttack, Down: down, Target: g.creature(), Height: uint32(g.below(4))}
	case 17:
		return &sim.Input{Kind: sim.InputSettings, Settings: g.settings()}
	default:
		return &sim.Input{
			Kind: oneOf(g, sim.InputUse, sim.InputWield, sim.InputPut, sim.InputDrop, sim.InputGive, sim.InputSplit, sim.InputMerge),
			Item: g.item(), Container: oneOf(g, 0, Player, pack), Target: oneOf(g, 0, g.creature(), g.item()),
			Location: oneOf(g, 0, g.slot()), Slot: uint32(g.count(4)), Amount: int32(g.count(12)),
		}
	}
}

func (g *generator) count(limit int) int {
	if g.spoils() {
		return oneOf(g, -1, 100_000, math.MaxInt32, math.MinInt32, math.MaxInt, math.MinInt)
	}
	return g.below(limit)
}

func sometimes[T any](g *generator, value T) *T {
	if g.oneIn(3) {
		return &value
	}
	return nil
}

func (g *generator) settings() *sim.Settings {
	return &sim.Settings{
		RunSkill: sometimes(g, g.count(900)), JumpSkill: sometimes(g, g.count(900)), Exhausted: sometimes(g, g.oneIn(4)),
		Strength: sometimes(g, g.count(400)), Augmentations: sometimes(g, g.count(6)), Burden: sometimes(g, g.count(30_000)),
		MouseSensitivity: sometimes(g, g.number(0, 2)), MouseSmoothing: sometimes(g, g.number(0, 1)),
		RunByDefault: sometimes(g, g.oneIn(2)), AutoRepeat: sometimes(g, g.oneIn(2)), AttackPower: sometimes(g, g.number(0, 1)),
		Catalog: oneOf(g, "", "", "ace", "final_client", "client_2013"),
	}
}

// recordedAction returns what a recorded client might have sent.
func (g *generator) recordedAction() wire.Body {
	stamps := g.stampsOf(Player).OfPlayer()
	axis := func(commands ...wire.Command) wire.RawAxis {
		return wire.RawAxis{Command: oneOf(g, commands...), HoldKey: wire.HoldKey(g.below(3)), Speed: g.speed()}
	}
	switch g.below(6) {
	case 0, 1, 2:
		return &wire.MoveToState{Position: g.position(), Stamps: stamps, Contact: uint8(g.below(4)), State: wire.RawState{
			HoldKey: oneOf(g, wire.HoldNone, wire.HoldRun), Stance: wire.NonCombat, Actions: g.actions(),
			Forward:  axis(wire.Ready, wire.WalkForward, wire.WalkBackwards),
			Sidestep: axis(0, wire.SideStepLeft, wire.SideStepRight), Turn: axis(0, wire.TurnLeft, wire.TurnRight),
		}}
	case 3:
		return &wire.AutonomousPosition{Position: g.position(), Stamps: stamps, Contact: wire.ContactGround}
	case 4:
		return &wire.Jump{Extent: g.number(0, 1), Velocity: g.vector(8), Position: g.position(), Stamps: stamps}
	default:
		return oneOf[wire.Body](g, &wire.Attack{Target: g.creature(), Height: 2}, &wire.CancelAttack{},
			&wire.ChangeCombatMode{Mode: wire.ModeMelee}, &wire.DropItem{Item: g.item()})
	}
}
