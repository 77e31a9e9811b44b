package recorded

import (
	"math"
	"slices"
)

const (
	// maxExact is how many values a Distribution keeps before it turns to buckets.
	maxExact = 1 << 16
	// A bucket is a float32 without its bucketShift lowest bits, so 0.4 % wide.
	// They span 2^-14, below which a value counts as 0, to 2^18.
	bucketShift = 15
	firstBucket = (127 - 14) << (23 - bucketShift)
	buckets     = 32 << (23 - bucketShift)
)

// Distribution gives percentiles of any number of distances or angles in
// bounded memory: exactly up to 65,536 of them, and then within 0.2 %.
type Distribution struct {
	count int
	// values holds every value until there are too many; then counts takes over.
	values []float32
	counts []int
}

// Reset empties d and keeps its buffers.
func (d *Distribution) Reset() { d.count, d.values, d.counts = 0, d.values[:0], d.counts[:0] }

// Count returns how many values were added.
func (d *Distribution) Count() int { return d.count }

// Add takes a value, which must not be negative or NaN.
func (d *Distribution) Add(value float64) {
	v := float32(min(value, math.MaxFloat32))
	if d.count++; d.count <= maxExact {
		d.values = append(d.values, v)
		return
	}
	if len(d.counts) == 0 {
		d.counts = append(d.counts, make([]int, buckets)...)
		for _, earlier := range d.values {
			d.counts[bucketOf(earlier)]++
		}
	}
	d.counts[bucketOf(v)]++
}

func bucketOf(v float32) int {
	return min(max(int(math.Float32bits(v)>>bucketShift)-firstBucket, 0), buckets-1)
}

// Percentile returns a percentile by nearest rank, or 0 if d is empty.
func (d *Distribution) Percentile(percent int) float64 {
	rank := max((d.count*percent+99)/100, 1)
	switch {
	case d.count == 0:
		return 0
	case d.count <= maxExact:
		slices.Sort(d.values)
		return float64(d.values[rank-1])
	}
	bucket := 0
	for ; rank > d.counts[bucket]; bucket++ {
		rank -= d.counts[bucket]
	}
	if bucket == 0 {
		return 0
	}
	return float64(math.Float32frombits(uint32(firstBucket+bucket)<<bucketShift | 1<<(bucketShift-1)))
}
