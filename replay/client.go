package replay

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/process"
	"github.com/acreplay/acreplay/sim"
)

// ErrProtocol is in the error of a client that does not speak the protocol, or
// is no pure function of its steps. No verdict on it would mean anything.
var ErrProtocol = drive.ErrProtocol

// ClientOptions tunes StartClient.
type ClientOptions struct {
	// Timeout is how long an answer may take; by default 10 s.
	Timeout time.Duration
	// Batch is the most steps in one request; by default there is no bound.
	Batch int
	// MemoryLimit is how many bytes the program may allocate, on Linux; by default there is no bound.
	MemoryLimit uint64
}

// Process is a program that speaks the client protocol. It lives for many
// runs, and is started anew when used after a crash, a hang or Close.
type Process interface {
	sim.Client
	// Close ends the program and all that it started.
	io.Closer
}

// StartClient runs a program and greets it. argv is its name and arguments;
// no shell reads them.
func StartClient(argv []string, o ClientOptions) (Process, error) {
	p, err := process.Start(argv, process.Options(o))
	if err != nil {
		return nil, err
	}
	if p.Greeting.ParsesOnly {
		return nil, errors.Join(fmt.Errorf(`%s has "runs": false in its hello, so only 'acreplay conform parser' can test it`, argv[0]), p.Close())
	}
	return p, nil
}
