package main

import (
	"errors"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/sim"
)

// baselineFlag is the command of the client as it was before a change.
type baselineFlag struct {
	command string
	argv    []string
}

func (f *baselineFlag) Type() string   { return "command" }
func (f *baselineFlag) String() string { return f.command }

// Set refuses an empty command, which an unset variable in a script would give.
func (f *baselineFlag) Set(command string) error {
	argv, err := splitCommand(command, runtime.GOOS)
	if err == nil && len(argv) == 0 {
		err = errors.New("want the command that starts the client as it was before the change")
	}
	f.command, f.argv = command, argv
	return err
}

func (f *clientFlags) registerBaseline(cmd *cobra.Command) {
	cmd.Flags().Var(&f.baseline, "baseline", "fail only on faults that are new since the client that `command` starts (no shell is run)")
}

// newBaseline returns what starts the baseline, or nil if there is none.
func (f *clientFlags) newBaseline() func() (sim.Client, error) {
	if f.baseline.command == "" {
		return nil
	}
	return func() (sim.Client, error) { return startClient(f.baseline.argv, f.options()) }
}

// newGate starts the baseline for a client. The gate is nil if there is none.
func (f *clientFlags) newGate(client sim.Client, jobs int) (*fuzz.Gate, error) {
	return fuzz.NewGate(client.Hello(), f.newBaseline(), jobs)
}
