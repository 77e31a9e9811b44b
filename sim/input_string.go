package sim

import "fmt"

// String returns the input as one stable line, spelled like a message: its
// kind, then the fields that are set, under their JSON keys.
//
//	key key=forward down=true
//	settings run_skill=105 auto_repeat=false
func (in *Input) String() string {
	line := string(in.Kind) + spell("item", in.Item) + spell("container", in.Container) + spell("target", in.Target) +
		spell("location", in.Location) + spell("slot", in.Slot) + spell("amount", in.Amount) + spell("key", in.Key)
	switch in.Kind {
	case InputKey, InputJump, InputMouseLook, InputAttack:
		// A release is as much an event as a press, so false is spelled too.
		line += spellGiven("down", &in.Down)
	default:
	}
	return line + spell("dx", in.DX) + spell("dy", in.DY) + spell("command", in.Command) + spell("mode", in.Mode) +
		spell("height", in.Height) + in.Settings.spell()
}

func (s *Settings) spell() string {
	if s == nil {
		return ""
	}
	return spellGiven("run_skill", s.RunSkill) + spellGiven("jump_skill", s.JumpSkill) + spellGiven("exhausted", s.Exhausted) +
		spellGiven("strength", s.Strength) + spellGiven("augmentations", s.Augmentations) + spellGiven("burden", s.Burden) +
		spellGiven("mouse_sensitivity", s.MouseSensitivity) + spellGiven("mouse_smoothing", s.MouseSmoothing) +
		spellGiven("run_by_default", s.RunByDefault) + spellGiven("auto_repeat", s.AutoRepeat) +
		spellGiven("attack_power", s.AttackPower) + spell("catalog", s.Catalog)
}

// spell returns " key=value", or nothing for a zero value.
func spell[T comparable](key string, value T) string {
	var zero T
	if value == zero {
		return ""
	}
	return spellGiven(key, &value)
}

// spellGiven returns " key=value", or nothing for nil.
func spellGiven[T any](key string, value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprintf(" %s=%v", key, *value)
}
