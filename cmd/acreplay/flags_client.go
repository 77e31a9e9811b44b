package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// clientFlags choose the client under test. Every command that runs one has them.
type clientFlags struct {
	command  string
	timeout  timeFlag
	bugs     []string
	player   playerFlag
	baseline baselineFlag

	// only is the client of a command that needs just one.
	only sim.Client
	// isChecked says that the program has been checked for repeatable answers.
	isChecked bool
}

func (f *clientFlags) register(cmd *cobra.Command) {
	f.registerProgram(cmd)
	cmd.Flags().Var(&f.player, "player", "the player, for a log whose messages do not tell")
}

// registerProgram is for a command that takes no log.
func (f *clientFlags) registerProgram(cmd *cobra.Command) {
	f.registerCommand(cmd)
	addBugFlag(cmd, &f.bugs)
}

// registerCommand is for a command that cannot test the core.
func (f *clientFlags) registerCommand(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.command, "client", "", "test the program that `command` starts, in place of the core (no shell is run)")
	cmd.Flags().Var(&f.timeout, "client-timeout", "how long that program may take to answer (default 10s)")
}

func addBugFlag(cmd *cobra.Command, bugs *[]string) {
	cmd.Flags().StringSliceVar(bugs, "bug", nil, "plant the bug `name` in the core (repeatable; 'acreplay bugs' lists them)")
}

// newClient returns a client that shares nothing with any other.
func (f *clientFlags) newClient() (sim.Client, error) {
	if f.command == "" {
		return newCore(f.bugs...)
	}
	argv, err := f.argv()
	if err != nil {
		return nil, err
	}
	return startClient(argv, f.options())
}

// argv returns the words of --client.
func (f *clientFlags) argv() ([]string, error) {
	if len(f.bugs) > 0 {
		return nil, errors.New(`--bug plants a bug in the core, which --client replaces: for both, write --client "acreplay client --bug NAME"`)
	}
	argv, err := splitCommand(f.command, runtime.GOOS)
	if err != nil {
		return nil, fmt.Errorf("--client %s: %w", f.command, err)
	}
	return argv, nil
}

func (f *clientFlags) options() replay.ClientOptions {
	return replay.ClientOptions{Timeout: f.timeout.value}
}

// shared returns the same client on every call. Each log resets it.
func (f *clientFlags) shared() (client sim.Client, err error) {
	if f.only == nil {
		f.only, err = f.newClient()
	}
	return f.only, err
}

// checkRepeatable fails if a program that has just been found at fault does not answer
// repeatably, since then that is the thing to mend.
func (f *clientFlags) checkRepeatable(findings []invariants.Finding) error {
	if f.command == "" || f.isChecked || !slices.ContainsFunc(findings, func(f invariants.Finding) bool {
		return f.Fault == invariants.ClientFault && f.Level != invariants.Info && f.Rule != rule.ClientFailed
	}) {
		return nil
	}
	f.isChecked = true
	fresh, err := f.newClient()
	if err != nil {
		return err
	}
	return fuzz.CheckRepeatable(fresh, f.newClient)
}

// words returns the flags that choose the same client again.
func (f *clientFlags) words() []string {
	var words []string
	if f.command != "" {
		words = append(words, "--client", f.command)
	}
	if f.baseline.command != "" {
		words = append(words, "--baseline", f.baseline.command)
	}
	if f.timeout.set {
		words = append(words, "--client-timeout", f.timeout.String())
	}
	for _, bug := range f.bugs {
		words = append(words, "--bug", bug)
	}
	if f.player.value != 0 {
		words = append(words, "--player", f.player.String())
	}
	return words
}

// replayCommand returns the command that replays path on the same client.
func (f *clientFlags) replayCommand(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return present.Command(append([]string{"acreplay", "replay", path}, f.words()...)...)
}

func newCore(bugs ...string) (sim.Client, error) {
	core, err := sim.New(sim.Config{Bugs: bugs})
	if err != nil {
		return nil, err
	}
	return core, nil
}

// splitCommand splits a command into words as a shell of that system would.
func splitCommand(command, system string) ([]string, error) {
	if system == "windows" {
		return splitWindowsCommand(command)
	}
	return shellquote.Split(command)
}

// splitWindowsCommand takes a backslash, and an apostrophe within a word, for
// part of a path. Single quotes still go around a whole word, since double
// quotes are hard to get through cmd.exe and PowerShell.
func splitWindowsCommand(command string) ([]string, error) {
	var (
		words []string
		word  strings.Builder
		begun bool
		quote rune
	)
	for _, r := range command + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\'' && !begun):
			quote, begun = r, true
		case quote != 0 || !strings.ContainsRune(" \t\r\n", r):
			word.WriteRune(r)
			begun = true
		case begun:
			words, begun = append(words, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote is not closed")
	}
	return words, nil
}
