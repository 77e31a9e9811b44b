package main

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// generatedGCPercent lets a heap of a few megabytes grow to some tens. At the
// default, the collector runs every few hundred sessions and holds up every job.
const generatedGCPercent = 800

// tuneCollector suits the garbage collector to a search of generated sessions,
// whose live heap is small whatever its length, unless the user has a setting.
func tuneCollector(cmd *cobra.Command, args []string) {
	if cmd.Name() == "fuzz" && len(args) == 0 && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(generatedGCPercent)
	}
}
