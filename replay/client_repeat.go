package replay

import (
	"fmt"
	"hash/fnv"
	"io"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim"
)

// CheckRepeatable plays logs twice on a client that has played nothing yet, and
// fails with ErrProtocol unless it reports the same states both times. Only
// then does it call another, for a new client that tells the two causes apart.
func (tools) CheckRepeatable(client sim.Client, another func() (sim.Client, error), logs ...*Log) error {
	sums, err := fingerprints(client, slices.Concat(logs, logs))
	if err != nil || slices.Equal(sums[:len(logs)], sums[len(logs):]) {
		return err
	}
	fresh, err := another()
	if err != nil {
		return err
	}
	if closer, ok := fresh.(io.Closer); ok {
		defer func() { _ = closer.Close() }() // the verdict is made by then
	}
	again, err := fingerprints(fresh, slices.Concat(logs, logs))
	switch {
	case err != nil:
		return err
	case slices.Equal(again, sums):
		err = fmt.Errorf("%w: state survives reset: it answers the same steps differently the second time; build the whole client anew at reset, with its time, event numbers, stamps and parked messages", ErrProtocol)
	default:
		err = fmt.Errorf("%w: its answers vary from run to run: it must not read a clock or a random source, or let a hash table's order into a list", ErrProtocol)
	}
	if p, ok := client.(interface{ lastWords() string }); ok {
		err = fmt.Errorf("%w%s", err, p.lastWords())
	}
	return err
}

// fingerprints hashes all that a client reports of each log.
func fingerprints(client sim.Client, logs []*Log) ([]uint64, error) {
	r := newRun(client)
	sums := make([]uint64, len(logs))
	for i, log := range logs {
		sum := fnv.New64a()
		err := r.play(log, Options{Watch: func(time.Duration, *sim.Step, *sim.Report) { _, _ = fmt.Fprint(sum, r.checker.Hash()) }}, span{})
		if asFailure(err) != nil {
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
