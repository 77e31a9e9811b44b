package drive

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"reflect"
	"slices"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
)

// CorrectCore returns the core with no bug planted.
func CorrectCore() *sim.Core {
	core, _ := sim.New(sim.Config{}) // fails only for a bug's name
	return core
}

// Check fails for a client that is nil, or a nil pointer.
func Check(client sim.Client) error {
	if v := reflect.ValueOf(client); client == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return errors.New("the client is nil: give a core from sim.New, a program from replay.StartClient, or your own sim.Client")
	}
	return nil
}

// Start makes n clients, and at least one. With an error it leaves none open.
func Start(n int, newClient func() (sim.Client, error)) ([]sim.Client, error) {
	var clients []sim.Client
	for range max(n, 1) {
		client, err := newClient()
		if err == nil && Check(client) != nil {
			err = errors.New("NewClient returned no client and no error")
		}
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

// GivesNoReports makes it Mute.
func (*Recorder) GivesNoReports() {}

// Run keeps the steps.
func (r *Recorder) Run(steps []sim.Step, _ func(*sim.Report)) error {
	r.Steps = append(r.Steps, steps...)
	return nil
}

// CheckRepeatable plays some sessions twice on a client that has played nothing yet,
// and fails with ErrProtocol unless it reports the same states both times. Only
// then does it call another, for a new client that tells the two causes apart.
func CheckRepeatable(client sim.Client, another func() (sim.Client, error), sessions [][]sim.Step) error {
	twice := slices.Concat(sessions, sessions)
	sums, err := fingerprints(client, twice)
	if err != nil || slices.Equal(sums[:len(sessions)], sums[len(sessions):]) {
		return err
	}
	fresh, err := another()
	if err != nil {
		return err
	}
	defer Close(fresh)
	again, err := fingerprints(fresh, twice)
	switch {
	case err != nil:
		return err
	case slices.Equal(again, sums):
		err = fmt.Errorf("%w: state survives reset: it answers the same steps differently the second time; build the whole client anew at reset, with its time, event numbers, stamps and parked messages", ErrProtocol)
	default:
		err = fmt.Errorf("%w: its answers vary from run to run: it must not read a clock or a random source, or let a hash table's order into a list", ErrProtocol)
	}
	if p, ok := client.(interface{ LastWords() string }); ok {
		err = fmt.Errorf("%w%s", err, p.LastWords())
	}
	return err
}

// fingerprints hashes all the states that a client reports in each session.
func fingerprints(client sim.Client, sessions [][]sim.Step) ([]uint64, error) {
	sums := make([]uint64, len(sessions))
	var state mirror.Mirror
	for i, steps := range sessions {
		sum := fnv.New64a()
		state.Reset(client.Hello().Reports)
		err := New(client).Run(steps, Func(func(r *sim.Report) {
			state.Apply(r)
			fmt.Fprintf(sum, "%d", state.Hash())
		}))
		if AsFailure(err) != nil {
			clear(sums) // a crash or a hang is the search's to find
			break
		}
		if err != nil {
			return nil, err
		}
		sums[i] = sum.Sum64()
	}
	return sums, nil
}

// Unwatched returns the core as a client that gives no reports, and so runs at its full speed. Any other client stays as it is.
func Unwatched(client sim.Client) sim.Client {
	if core, ok := client.(*sim.Core); ok {
		return unwatched{core}
	}
	return client
}

type unwatched struct{ *sim.Core }

func (unwatched) GivesNoReports() {}

func (u unwatched) Run(steps []sim.Step, _ func(*sim.Report)) error { return u.Drive(steps, nil) }
