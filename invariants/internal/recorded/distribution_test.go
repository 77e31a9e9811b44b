package recorded_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/invariants/internal/recorded"
)

func TestPercentilesGoByNearestRank(t *testing.T) {
	for _, c := range []struct{ count, median, p90 int }{{0, 0, 0}, {1, 1, 1}, {2, 1, 2}, {10, 5, 9}, {11, 6, 10}, {65536, 32768, 58983}} {
		var d recorded.Distribution
		for v := c.count; v > 0; v-- {
			d.Add(float64(v))
		}
		assert.Equal(t, c.count, d.Count())
		assert.Equal(t, []float64{float64(c.median), float64(c.p90)}, []float64{d.Percentile(50), d.Percentile(90)}, "of %d", c.count)
	}
}

func TestManyValuesStayCloseInBoundedMemory(t *testing.T) {
	var d recorded.Distribution
	fill := func(count int) {
		d.Reset()
		for i := range count {
			d.Add(float64(max(i%1000-199, 0)) / 100)
		}
		d.Add(math.Inf(1))
	}
	fill(70_000)
	count := 70_000
	assert.Zero(t, testing.AllocsPerRun(1, func() { count *= 4; fill(count - 1) }))
	assert.Zero(t, d.Percentile(10))
	assert.InEpsilon(t, 3, d.Percentile(50), 0.002)
	assert.InEpsilon(t, 7, d.Percentile(90), 0.002)
}
