package conform

import (
	"fmt"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// startBaseline starts the program as it was before a change, unless argv is empty. Closing the gate ends it.
func (c *checking) startBaseline(argv []string, o replay.ClientOptions, material []*replay.Log) (err error) {
	if len(argv) == 0 {
		return nil
	}
	if c.baseline, err = startProbe(argv, o, material); err != nil {
		return fmt.Errorf("%w: %w", fuzz.ErrBaseline, err)
	}
	c.Gate, err = fuzz.NewGate(c.probe.Hello(), func() (sim.Client, error) { return c.baseline, nil }, 1)
	return err
}

// isOld reports whether the baseline fails a check of the protocol too. A basic check is never excused, since nothing can be judged without it.
func (c *checking) isOld(p protocolCheck) bool {
	return c.baseline != nil && !p.basic && c.baseline.offers(p.capability) && p.run(c.baseline) != nil
}

// playWhole plays a log on the client, and marks the faults that are old.
func (c *checking) playWhole(log *replay.Log) (*replay.Result, error) {
	return c.Gate.Play(log, c.probe, replay.Options{})
}
