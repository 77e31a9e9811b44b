package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/progress"
	"github.com/acreplay/acreplay/internal/process/child"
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

// interruptible returns a context that the first signal ends. A second one ends the program.
func interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	children.Lock()
	defer children.Unlock()
	children.finish = cancel
	watchSignals()
	return ctx, func() { cancel(nil) }
}

// noteEnd returns an error if ctx ended a search which must then not pass (VRD-10).
// On a terminal, Ctrl-C is the usual way to stop one.
func (a *app) noteEnd(ctx context.Context) error {
	cause := context.Cause(ctx)
	a.interrupted = cause != nil
	if cause == nil || errors.Is(cause, signalled{os.Interrupt}) && progress.IsTerminal(a.stderr) {
		return nil
	}
	return fmt.Errorf("the search is unfinished: it was ended by %w", cause)
}

// judgeSearch is judge for a search that may be unfinished. What one did find still stands.
func (a *app) judgeSearch(findings present.Findings, unfinished error) {
	a.judge(findings)
	if unfinished != nil && a.status == exitOK {
		a.cannot(unfinished)
	}
}

var watchSignals = sync.OnceFunc(func() {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		for received := range signals {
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
