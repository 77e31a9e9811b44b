package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// playerFlag is --player. Given a name, it gets its value when a log is opened.
type playerFlag struct {
	value sim.GUID
	name  string
}

func (f *playerFlag) Type() string { return "guid or name" }

func (f *playerFlag) String() string {
	if f.value == 0 {
		return f.name
	}
	return f.value.String()
}

func (f *playerFlag) Set(text string) (err error) {
	if f.value, err = wire.ParseGUID(text); err == nil {
		return nil
	}
	if text == "" || strings.HasPrefix(strings.ToLower(text), "0x") {
		return errors.New("want a guid such as 0x50000001, or a character's name")
	}
	f.name = text
	return nil
}

// namedPlayer returns a command's --player if that was given a name, or nil.
func namedPlayer(cmd *cobra.Command) *playerFlag {
	if cmd == nil || cmd.Flags().Lookup("player") == nil {
		return nil
	}
	if f := cmd.Flags().Lookup("player").Value.(*playerFlag); f.name != "" {
		return f
	}
	return nil
}

// checkPlayerFlag refuses a name where no log is opened to look it up in.
func checkPlayerFlag(cmd *cobra.Command) error {
	if f := namedPlayer(cmd); f != nil && cmd.Flags().Lookup("capture-client") == nil {
		return fmt.Errorf("--player is %q: '%s' takes only a guid, such as 0x50000001", f.name, cmd.CommandPath())
	}
	return nil
}

func (f *playerFlag) lookUp(log *replay.Log) error {
	index, err := names.Read(log)
	if err == nil {
		f.value, err = index.FindCharacter(f.name)
	}
	if err != nil {
		return fmt.Errorf("--player: %w", err)
	}
	return nil
}
