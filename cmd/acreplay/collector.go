package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/spf13/cobra"
)

const (
	// generatedGCPercent lets a heap of a few megabytes grow to some tens. At the
	// default, the collector runs every few hundred sessions and holds up every job.
	generatedGCPercent = 800
	// firstGCPercent puts the first collection off until 20 MB, by when a usual log is done with.
	firstGCPercent = 500
	// Garbage may come to as much as the live heap, but only to about garbageMax, and from largeHeap on
	// to about largeGarbageMax, so that a CI job's memory suffices.
	usualGCPercent, leastGCPercent = 100, 8
	garbageMax                     = 35 << 20
	largeHeap, largeGarbageMax     = 100 << 20, 25 << 20
)

// tuneCollector suits the garbage collector to the command, unless the user has a setting.
func tuneCollector(cmd *cobra.Command, args []string) {
	switch {
	case os.Getenv("GOGC") != "":
	case cmd.Name() == "fuzz" && len(args) == 0:
		debug.SetGCPercent(generatedGCPercent)
	default:
		followHeap()
	}
}

var followHeap = sync.OnceFunc(func() {
	debug.SetGCPercent(firstGCPercent)
	retuneAfterCollection()
})

func retuneAfterCollection() {
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		heap, garbage := max(live[0].Value.Uint64(), 1), uint64(garbageMax)
		if heap > largeHeap {
			garbage = largeGarbageMax
		}
		debug.SetGCPercent(int(max(min(100*garbage/heap, usualGCPercent), leastGCPercent)))
		retuneAfterCollection()
	}, struct{}{})
}
