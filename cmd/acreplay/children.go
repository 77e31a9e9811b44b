package main

import (
	"context"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/acreplay/acreplay/internal/child"
	"github.com/acreplay/acreplay/internal/tempfiles"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// exitSignalled plus a signal's number is what a shell reports for a program that it killed.
const exitSignalled = 128

// children holds the clients that were started, so that none outlives us.
var children struct {
	sync.Mutex
	started []replay.Process
	// finish, if set, takes the next signal and lets the command end by itself.
	finish context.CancelCauseFunc
}

func startClient(argv []string, o replay.ClientOptions) (sim.Client, error) {
	watchSignals()
	client, err := replay.StartClient(argv, o)
	if err != nil {
		return nil, err
	}
	children.Lock()
	defer children.Unlock()
	children.started = append(children.started, client)
	return client, nil
}

func closeClients() {
	children.Lock()
	defer children.Unlock()
	var wg sync.WaitGroup
	for _, client := range children.started {
		wg.Go(func() { _ = client.Close() }) // its verdict is in already
	}
	wg.Wait()
	children.started = nil
}

// signalled is why an interruptible context ended.
type signalled struct{ os.Signal }

func (s signalled) Error() string { return "the signal " + strconv.Quote(s.String()) }

// interruptible returns a context that the first signal ends. A later one ends the program.
func interruptible(parent context.Context) context.Context {
	children.Lock()
	defer children.Unlock()
	watchSignals()
	ctx, cancel := context.WithCancelCause(parent)
	children.finish = cancel
	return ctx
}

// echoTime is how soon after a signal another is taken for the same. The program timeout sends one to the process and one to its group.
const echoTime = time.Second

var watchSignals = sync.OnceFunc(func() {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// A closed pipe must be an error of the write. It would otherwise end a proxy in the middle of a session.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		var first time.Time
		for received := range signals {
			if time.Since(first) < echoTime {
				continue
			}
			first = time.Now()
			children.Lock()
			finish := children.finish
			children.finish = nil
			children.Unlock()
			if finish == nil {
				child.KillAll()
				number, _ := received.(syscall.Signal)
				tempfiles.RemoveAndExit(exitSignalled + int(number))
			}
			finish(signalled{received})
		}
	}()
})
