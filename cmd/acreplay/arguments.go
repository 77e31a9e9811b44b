package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// takes accepts one argument for each of the names, and at most so many in all.
func takes(most int, names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > most:
			return usageError(cmd, fmt.Errorf("unexpected argument %q", args[most]))
		case len(args) < len(names):
			return usageError(cmd, fmt.Errorf("%s is missing", names[len(args)]))
		}
		return nil
	}
}

func exactly(names ...string) cobra.PositionalArgs { return takes(len(names), names...) }

func atLeast(names ...string) cobra.PositionalArgs { return takes(math.MaxInt, names...) }

// expandWildcardsFor makes a command, and those below it, expand wildcards in their arguments, which Windows' shells leave to the program.
func expandWildcardsFor(cmd *cobra.Command) {
	for _, step := range []*func(*cobra.Command, []string) error{(*func(*cobra.Command, []string) error)(&cmd.Args), &cmd.PersistentPreRunE, &cmd.RunE} {
		if plain := *step; plain != nil {
			*step = func(cmd *cobra.Command, args []string) error { return plain(cmd, expandWildcards(args)) }
		}
	}
	for _, below := range cmd.Commands() {
		expandWildcardsFor(below)
	}
}

// expandWildcards replaces each pattern with the paths that match it. One that none match stays, for the error to name.
func expandWildcards(args []string) []string {
	var expanded []string
	for _, arg := range args {
		var matches []string
		if strings.ContainsAny(arg, "*?") {
			// Brackets are ordinary in a Windows name. With them escaped, no pattern is malformed.
			matches, _ = filepath.Glob(strings.ReplaceAll(arg, "[", "[[]"))
		}
		if len(matches) == 0 {
			matches = []string{arg}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}
