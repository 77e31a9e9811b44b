package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// addCompletions teaches the shell the names that cmd and the commands below it take.
func addCompletions(cmd *cobra.Command) {
	for flag, words := range map[string]func() []string{"bug": bugNames, "order": orderNames} {
		if cmd.Flags().Lookup(flag) != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag, completeFrom(words)) // fails only for a missing or repeated flag
		}
	}
	switch {
	case cmd.Name() == "scenarios":
		cmd.ValidArgsFunction = completeFrom(scenarioNames)
	case strings.Contains(cmd.Use, "LOG") || cmd.Name() == "convert":
		cmd.ValidArgsFunction = completeLog
	}
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}

// completeLog offers scenarios once the word has their prefix. Until then it
// offers nothing, since only then does every shell offer files.
func completeLog(_ *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
	if !strings.HasPrefix(word, scenarioPrefix) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	names := scenarioNames()
	for i, name := range names {
		names[i] = scenarioPrefix + name
	}
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, word) }), cobra.ShellCompDirectiveNoFileComp
}

func bugNames() (names []string) {
	for _, bug := range sim.Bugs() {
		names = append(names, bug.Name)
	}
	return names
}

func scenarioNames() (names []string) {
	for _, scenario := range corpus.Scenarios() {
		names = append(names, scenario.Name)
	}
	return names
}

func orderNames() []string {
	return []string{string(replay.OrderWire), string(replay.OrderLoss), string(replay.OrderHostile)}
}

func ruleNames() (names []string) {
	for _, rule := range invariants.Rules() {
		names = append(names, rule.Name)
	}
	return append(names, root.Named()...)
}

// completeFrom has the shell complete a word from a list, which is made only then.
func completeFrom(words func() []string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return words(), cobra.ShellCompDirectiveNoFileComp
	}
}
