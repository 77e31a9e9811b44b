package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/sim/internal/catalog"
	"github.com/acreplay/acreplay/sim/internal/control"
	"github.com/acreplay/acreplay/sim/wire"
)

// InputKind names something that a player does.
type InputKind string

// The kinds of input, with the fields of Input that each reads.
const (
	// InputUse is a double click on Item (INV-15), or its use on Target.
	InputUse InputKind = "use"
	// InputWield wields Item at Location, by default wherever it fits. An
	// Amount below its stack size wields that part.
	InputWield InputKind = "wield"
	// InputPut moves Item to Slot of Container, by default the player.
	InputPut InputKind = "put"
	// InputDrop puts Item on the ground.
	InputDrop InputKind = "drop"
	// InputGive hands Amount of Item, by default all, to Target.
	InputGive InputKind = "give"
	// InputSplit moves Amount of Item to Slot of Container, or without one to the ground.
	InputSplit InputKind = "split"
	// InputMerge moves Amount of Item, by default all, onto the stack Target.
	InputMerge InputKind = "merge"

	// InputKey presses (Down) or releases a Key: forward, backward, turn_left,
	// turn_right, sidestep_left, sidestep_right or run. The keys stop, crouch,
	// sit and sleep are only pressed.
	InputKey InputKind = "key"
	// InputAutorun toggles autorun.
	InputAutorun InputKind = "autorun"
	// InputJump presses (Down) or releases the jump key.
	InputJump InputKind = "jump"
	// InputMouseLook switches mouse look on (Down) or off.
	InputMouseLook InputKind = "mouse_look"
	// InputMouse moves the mouse by DX and DY. A frame's movements are one sample.
	InputMouse InputKind = "mouse"
	// InputEmote plays the action that Command names.
	InputEmote InputKind = "emote"
	// InputCombatMode asks for Mode: peace, melee, missile or magic. Without one
	// it toggles between peace and the mode that suits what is wielded.
	InputCombatMode InputKind = "combat_mode"
	// InputAttack presses (Down) the attack key on Target at Height (1 high, 2
	// medium and the default, 3 low), or releases it.
	InputAttack InputKind = "attack"
	// InputSettings changes the Settings that it gives, until the session ends.
	InputSettings InputKind = "settings"
)

var (
	inventoryInputs = []InputKind{InputUse, InputWield, InputPut, InputDrop, InputGive, InputSplit, InputMerge}
	allInputs       = append(slices.Clone(inventoryInputs),
		InputKey, InputAutorun, InputJump, InputMouseLook, InputMouse, InputEmote, InputCombatMode, InputAttack, InputSettings)
)

// InputKinds lists every kind of input.
func InputKinds() []InputKind { return slices.Clone(allInputs) }

// Moves reports whether inputs of this kind steer the player's body.
func (k InputKind) Moves() bool {
	switch k {
	case InputKey, InputAutorun, InputJump, InputMouseLook, InputMouse, InputEmote, InputAttack:
		return true
	default:
		return false
	}
}

// Input is one thing that a player does. Its JSON form is that of logs and of
// the client protocol.
type Input struct {
	Kind      InputKind `json:"kind"`
	Item      GUID      `json:"item,omitempty"`
	Container GUID      `json:"container,omitempty"`
	Target    GUID      `json:"target,omitempty"`
	Location  EquipMask `json:"location,omitempty"`
	Slot      uint32    `json:"slot,omitempty"`
	Amount    int32     `json:"amount,omitempty"`

	Key      string    `json:"key,omitempty"`
	Down     bool      `json:"down,omitempty"`
	DX       float32   `json:"dx,omitempty"`
	DY       float32   `json:"dy,omitempty"`
	Command  string    `json:"command,omitempty"`
	Mode     string    `json:"mode,omitempty"`
	Height   uint32    `json:"height,omitempty"`
	Settings *Settings `json:"settings,omitempty"`
}

// Settings are a character's skills and a player's options. A nil field stays as it is.
type Settings struct {
	// RunSkill and JumpSkill are 200 and 300 at first. Both count as 0 while Exhausted.
	RunSkill  *int  `json:"run_skill,omitempty"`
	JumpSkill *int  `json:"jump_skill,omitempty"`
	Exhausted *bool `json:"exhausted,omitempty"`
	// Strength, Augmentations and Burden give the load (MOT-5): 100, 0 and 0 at first.
	Strength      *int `json:"strength,omitempty"`
	Augmentations *int `json:"augmentations,omitempty"`
	Burden        *int `json:"burden,omitempty"`
	// MouseSensitivity is 0.15 at first, and MouseSmoothing, from 0 to 1, is 0.5.
	MouseSensitivity *float32 `json:"mouse_sensitivity,omitempty"`
	MouseSmoothing   *float32 `json:"mouse_smoothing,omitempty"`
	// RunByDefault is on at first, and AutoRepeat off.
	RunByDefault *bool `json:"run_by_default,omitempty"`
	AutoRepeat   *bool `json:"auto_repeat,omitempty"`
	// AttackPower, from 0 to 1, is 0.5 at first.
	AttackPower *float32 `json:"attack_power,omitempty"`
	// Catalog is the numbering of motion commands: ace (at first), final_client or client_2013.
	Catalog string `json:"catalog,omitempty"`
}

// Validate reports an unknown kind, or a field that is missing or out of range.
// The core ignores an input that has such a fault.
func (in *Input) Validate() error {
	switch in.Kind {
	case InputKey:
		_, err := control.ParseKey(in.Key)
		return err
	case InputEmote:
		_, err := catalog.ACE.Action(in.Command)
		return err
	case InputCombatMode:
		_, err := in.combatMode()
		return err
	case InputAttack:
		if in.Down && in.Target == 0 || in.Height > 3 {
			return errors.New(`input "attack" needs a "target" when "down", and a "height" of 1, 2 or 3 if any`)
		}
		return nil
	case InputSettings:
		return in.Settings.validate()
	case InputAutorun, InputJump, InputMouseLook, InputMouse:
		return nil
	default:
		return in.validateRequest()
	}
}

func (in *Input) validateRequest() error {
	switch {
	case !slices.Contains(inventoryInputs, in.Kind):
		return fmt.Errorf("unknown input kind %q: want one of %v", in.Kind, allInputs)
	case in.Item == 0:
		return fmt.Errorf(`input %q needs an "item"`, in.Kind)
	case in.Target == 0 && (in.Kind == InputGive || in.Kind == InputMerge):
		return fmt.Errorf(`input %q needs a "target"`, in.Kind)
	case in.Amount <= 0 && in.Kind == InputSplit:
		return errors.New(`input "split" needs an "amount" above 0`)
	}
	return nil
}

// combatMode returns the mode asked for, or 0 for a toggle.
func (in *Input) combatMode() (wire.CombatMode, error) {
	modes := [...]wire.CombatMode{0, wire.ModePeace, wire.ModeMelee, wire.ModeMissile, wire.ModeMagic}
	if i := slices.Index([]string{"", "peace", "melee", "missile", "magic"}, in.Mode); i >= 0 {
		return modes[i], nil
	}
	return 0, fmt.Errorf("unknown combat mode %q: want peace, melee, missile or magic", in.Mode)
}

func (s *Settings) validate() error {
	if s == nil {
		return errors.New(`input "settings" needs "settings"`)
	}
	for _, v := range []*int{s.RunSkill, s.JumpSkill, s.Strength, s.Augmentations} {
		if v != nil && (*v < 0 || *v > 100_000) {
			return fmt.Errorf("a skill, strength or number of augmentations of %d is outside 0 to 100000", *v)
		}
	}
	for _, v := range []*float32{s.MouseSmoothing, s.AttackPower} {
		if v != nil && !(*v >= 0 && *v <= 1) {
			return fmt.Errorf("a mouse smoothing or attack power of %v is outside 0 to 1", *v)
		}
	}
	if v := s.MouseSensitivity; v != nil && !(*v >= 0 && *v <= 1000) {
		return fmt.Errorf("a mouse sensitivity of %v is outside 0 to 1000", *v)
	}
	if s.Catalog == "" {
		return nil
	}
	_, err := catalog.Parse(s.Catalog)
	return err
}
