package clock_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/sim/internal/clock"
)

func TestCLK1Constants(t *testing.T) {
	assert.Equal(t, 0.03333333507180214, clock.MinQuantum)
	assert.Equal(t, 0.20000000298023224, clock.MaxQuantum)
}

func TestCLK2Rows(t *testing.T) {
	for name, c := range map[string]struct {
		carried   float64
		length    time.Duration
		quanta    int
		remainder float64
	}{
		"negative":             {0.02, -1, 0, 0},
		"below epsilon":        {0, 199 * time.Microsecond, 0, 0},
		"above epsilon":        {0, 201 * time.Microsecond, 0, 0.000201},
		"exactly two seconds":  {0, 2 * time.Second, 10, 0},
		"huge":                 {0, 2*time.Second + 1, 0, 0},
		"one full and a rest":  {0, 210 * time.Millisecond, 1, 0.21 - 0.20000000298023224},
		"one full and a short": {0, 250 * time.Millisecond, 2, 0},
		"carried over the min": {0.02, 20 * time.Millisecond, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			k := clock.Clock{Remainder: c.carried}
			assert.Equal(t, c.quanta, k.Advance(c.length).Count())
			assert.InDelta(t, c.remainder, k.Remainder, 1e-12)
		})
	}
}

func TestCLK3FrameRates(t *testing.T) {
	for length, want := range map[time.Duration][]int{
		time.Second / 30:      {0, 1, 0, 1, 0, 1},
		time.Second / 60:      {0, 0, 1, 0, 0, 1},
		40 * time.Millisecond: {1, 1, 1, 1, 1, 1},
	} {
		var k clock.Clock
		var got []int
		for range want {
			got = append(got, k.Advance(length).Count())
		}
		assert.Equal(t, want, got, "frames of %v", length)
	}
}

func TestCLK6SkippingEqualsAdvancing(t *testing.T) {
	for _, length := range []time.Duration{0, 100 * time.Microsecond, 7 * time.Millisecond, time.Second / 60, 210 * time.Millisecond, 3 * time.Second} {
		stepped := clock.Clock{Remainder: 0.01}
		for frames := range int64(100) {
			skipped := clock.Clock{Remainder: 0.01}
			skipped.Skip(length, frames)
			assert.Equal(t, stepped, skipped, "%d frames of %v", frames, length)
			stepped.Advance(length)
		}
	}
}
