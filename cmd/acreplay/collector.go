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
	// Garbage may come to as much as the live heap, but from largeHeap on only to about garbageMax, so that a CI job's memory suffices.
	usualGCPercent, leastGCPercent = 100, 8
	largeHeap, garbageMax          = 100 << 20, 25 << 20
	// replayGarbageMax holds from any heap on, since replay is to take a capture of 1 GB in 150 MB.
	replayGarbageMax = 35 << 20
)

// tuneCollector suits the garbage collector to the command, unless the user has a setting.
func tuneCollector(cmd *cobra.Command, args []string) {
	switch {
	case os.Getenv("GOGC") != "":
	case cmd.Name() == "fuzz" && len(args) == 0:
		debug.SetGCPercent(generatedGCPercent)
	case cmd.Name() == "replay":
		followHeap(replayGarbageMax)
	default:
		followHeap(largeHeap)
	}
}

var isFollowing sync.Once

// followHeap keeps the garbage of a heap that is not large under a bound.
func followHeap(bound uint64) {
	isFollowing.Do(func() {
		debug.SetGCPercent(firstGCPercent)
		retuneAfterCollection(bound)
	})
}

func retuneAfterCollection(bound uint64) {
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		heap, garbage := max(live[0].Value.Uint64(), 1), bound
		if heap > largeHeap {
			garbage = garbageMax
		}
		debug.SetGCPercent(int(max(min(100*garbage/heap, usualGCPercent), leastGCPercent)))
		retuneAfterCollection(bound)
	}, struct{}{})
}
