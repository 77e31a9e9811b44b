// Package jobs shares numbered tasks among workers.
package jobs

import (
	"context"
	"sync"
	"sync/atomic"
)

// Run calls do for each of n tasks, in one goroutine for each worker, until ctx ends.
// finished, unless nil, is called after each task with how many are done, by one worker at a time.
func Run[W any](ctx context.Context, workers []W, n int, do func(worker W, task int), finished func(done int)) {
	var taken atomic.Int64
	var running sync.WaitGroup
	var counting sync.Mutex
	done := 0
	for _, worker := range workers {
		running.Go(func() {
			for task := int(taken.Add(1) - 1); task < n && ctx.Err() == nil; task = int(taken.Add(1) - 1) {
				do(worker, task)
				if finished != nil {
					counting.Lock()
					done++
					finished(done)
					counting.Unlock()
				}
			}
		})
	}
	running.Wait()
}
