package drive

import (
	"io"

	"github.com/acreplay/acreplay/sim"
)

// CorrectCore returns the core with no bug planted.
func CorrectCore() *sim.Core {
	core, _ := sim.New(sim.Config{}) // fails only for a bug's name
	return core
}

// Start makes n clients, and at least one. With an error it leaves none open.
func Start(n int, newClient func() (sim.Client, error)) ([]sim.Client, error) {
	var clients []sim.Client
	for range max(n, 1) {
		client, err := newClient()
		if err != nil {
			Close(clients...)
			return nil, err
		}
		clients = append(clients, client)
	}
	return clients, nil
}

// Close closes those of the clients that are io.Closers. Their verdicts are in by then, so an error changes nothing.
func Close(clients ...sim.Client) {
	for _, client := range clients {
		if closer, ok := client.(io.Closer); ok {
			_ = closer.Close()
		}
	}
}

// Recorder is a client that only keeps its steps, so that a replay tells what a client with its hello would be given.
type Recorder struct {
	Greeting sim.Hello
	Steps    []sim.Step
}

// Hello returns the greeting.
func (r *Recorder) Hello() sim.Hello { return r.Greeting }

// Run keeps the steps.
func (r *Recorder) Run(steps []sim.Step, _ func(*sim.Report)) error {
	r.Steps = append(r.Steps, steps...)
	return nil
}
