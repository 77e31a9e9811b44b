package child

import (
	"runtime"
	"sync"
)

// running holds every program that has not been waited for.
var running sync.Map

// launch starts the program, and waits for it in the background.
func (p *Process) launch() error {
	started := make(chan error)
	go func() {
		// Linux ties a child's life to the thread that started it, so this one must stay.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		killAll, err := startConfined(p.cmd)
		if err == nil {
			p.killAll = sync.OnceFunc(killAll)
			running.Store(p, nil)
		}
		started <- err
		if err == nil {
			_ = p.cmd.Wait() // ProcessState tells how it ended
			p.killAll()
			running.Delete(p)
			close(p.exited)
		}
	}()
	return <-started
}

// KillAll ends every program that is still running, for a process about to exit.
func KillAll() {
	for p := range running.Range {
		p.(*Process).killAll()
	}
}
