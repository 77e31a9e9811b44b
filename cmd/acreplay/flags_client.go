package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/sim"
)

// clientFlags choose the client under test. Every command that runs one has them.
type clientFlags struct {
	bugs   []string
	player guidFlag
}

func (f *clientFlags) register(cmd *cobra.Command) {
	const helpWidth = 64
	var names []string
	for _, bug := range sim.Bugs() {
		names = append(names, bug.Name)
	}
	list := strings.Join(present.Wrap(strings.Join(names, ", "), helpWidth), "\n")
	cmd.Flags().StringSliceVar(&f.bugs, "bug", nil, "plant the bug `name` in the core (repeatable; see 'acreplay bugs'):\n"+list)
	cmd.Flags().Var(&f.player, "player", "the player, for a log whose messages do not tell")
}

// newClient returns a client that shares nothing with any other.
func (f *clientFlags) newClient() (sim.Client, error) { return newCore(f.bugs...) }

// replayCommand returns the command that replays path on the same client.
func (f *clientFlags) replayCommand(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	words := []string{"acreplay", "replay", path}
	for _, bug := range f.bugs {
		words = append(words, "--bug", bug)
	}
	if f.player.value != 0 {
		words = append(words, "--player", f.player.String())
	}
	return present.Command(words...)
}

func newCore(bugs ...string) (sim.Client, error) {
	core, err := sim.New(sim.Config{Bugs: bugs})
	if err != nil {
		return nil, err
	}
	return core, nil
}
