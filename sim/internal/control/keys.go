package control

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/sim/internal/catalog"
	"github.com/acreplay/acreplay/sim/wire"
)

// Key is a movement key, as the command that it starts.
type Key wire.Command

// KeyRun is the one key with no motion of its own.
const KeyRun Key = 0x85000001

var keyNames = [...]string{
	"forward", "backward", "turn_left", "turn_right", "sidestep_left", "sidestep_right",
	"run", "stop", "crouch", "sit", "sleep",
}

var keyCommands = [len(keyNames)]wire.Command{
	wire.WalkForward, wire.WalkBackwards, wire.TurnLeft, wire.TurnRight, wire.SideStepLeft, wire.SideStepRight,
	wire.Command(KeyRun), wire.Ready, catalog.Crouch, catalog.Sitting, catalog.Sleeping,
}

// ParseKey returns the key of a name.
func ParseKey(name string) (Key, error) {
	if i := slices.Index(keyNames[:], name); i >= 0 {
		return Key(keyCommands[i]), nil
	}
	return 0, fmt.Errorf("unknown key %q: want one of %s", name, strings.Join(keyNames[:], ", "))
}
