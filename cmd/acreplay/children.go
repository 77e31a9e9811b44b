package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/acreplay/acreplay/internal/process/child"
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
	finish context.CancelFunc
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

// interruptible returns a context that the first Ctrl-C ends. A second one ends the program.
func interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	children.Lock()
	defer children.Unlock()
	children.finish = cancel
	watchSignals()
	return ctx, cancel
}

var watchSignals = sync.OnceFunc(func() {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		for received := range signals {
			children.Lock()
			finish := children.finish
			children.finish = nil
			children.Unlock()
			if finish == nil {
				child.KillAll()
				number, _ := received.(syscall.Signal)
				os.Exit(exitSignalled + int(number))
			}
			finish()
		}
	}()
})
