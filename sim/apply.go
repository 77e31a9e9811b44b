package sim

import (
	"cmp"

	"github.com/acreplay/acreplay/sim/internal/catalog"
	"github.com/acreplay/acreplay/sim/internal/control"
	"github.com/acreplay/acreplay/sim/internal/world"
)

// apply gives a valid input to the world.
func (in *Input) apply(w *world.World) {
	switch in.Kind {
	case InputUse:
		w.Use(in.Item, in.Target)
	case InputWield:
		w.Wield(in.Item, in.Location, in.Amount)
	case InputPut:
		w.Put(in.Item, in.Container, in.Slot)
	case InputDrop:
		w.Drop(in.Item)
	case InputGive:
		w.Give(in.Item, in.Target, in.Amount)
	case InputSplit:
		w.Split(in.Item, in.Container, in.Slot, in.Amount)
	case InputMerge:
		w.Merge(in.Item, in.Target, in.Amount)
	case InputCombatMode:
		mode, _ := in.combatMode()
		w.ChangeMode(mode)
	case InputSettings:
		in.Settings.apply(&w.Settings)
		w.Configure()
	default:
		if a := w.Steer(); a != nil {
			in.steer(w, a)
		}
	}
}

func (in *Input) steer(w *world.World, a *control.Avatar) {
	const medium = 2
	switch in.Kind {
	case InputKey:
		key, _ := control.ParseKey(in.Key)
		w.Control.Key(a, key, in.Down)
	case InputAutorun:
		w.Control.ToggleAutorun(a)
	case InputJump:
		w.Control.Jump(a, in.Down)
	case InputMouseLook:
		w.Control.MouseLook(a, in.Down)
	case InputMouse:
		w.Control.MouseMove(a, in.DX, in.DY)
	case InputEmote:
		w.Emote(a, in.Command)
	default:
		w.Attack(a, in.Down, in.Target, cmp.Or(in.Height, medium))
	}
}

func (s *Settings) apply(to *control.Settings) {
	set(&to.Skills.Run, s.RunSkill)
	set(&to.Skills.Jump, s.JumpSkill)
	set(&to.Skills.Exhausted, s.Exhausted)
	set(&to.Skills.Strength, s.Strength)
	set(&to.Skills.Augmentations, s.Augmentations)
	set(&to.Skills.Burden, s.Burden)
	set(&to.MouseSensitivity, s.MouseSensitivity)
	set(&to.MouseSmoothing, s.MouseSmoothing)
	set(&to.RunByDefault, s.RunByDefault)
	set(&to.AutoRepeat, s.AutoRepeat)
	set(&to.AttackPower, s.AttackPower)
	if s.Catalog != "" {
		to.Catalog, _ = catalog.Parse(s.Catalog)
	}
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
