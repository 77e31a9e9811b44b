package sim

import (
	"errors"
	"fmt"
	"slices"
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
)

var inventoryInputs = []InputKind{InputUse, InputWield, InputPut, InputDrop, InputGive, InputSplit, InputMerge}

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
}

// Validate reports an unknown kind or a missing field.
func (in *Input) Validate() error {
	switch {
	case !slices.Contains(inventoryInputs, in.Kind):
		return fmt.Errorf("unknown input kind %q: want one of %v", in.Kind, inventoryInputs)
	case in.Item == 0:
		return fmt.Errorf(`input %q needs an "item"`, in.Kind)
	case in.Target == 0 && (in.Kind == InputGive || in.Kind == InputMerge):
		return fmt.Errorf(`input %q needs a "target"`, in.Kind)
	case in.Amount <= 0 && in.Kind == InputSplit:
		return errors.New(`input "split" needs an "amount" above 0`)
	}
	return nil
}
