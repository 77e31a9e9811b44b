package jobs

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var errTest = errors.New("test")

func counting(n int, end func() error) func(func(int) error) error {
	return func(yield func(int) error) error {
		for i := range n {
			if err := yield(i); err != nil {
				return err
			}
		}
		return end()
	}
}

func TestAheadGivesAllThatCameBeforeAnError(t *testing.T) {
	for _, n := range []int{0, 1, loadValues, 10*loadValues + 7} {
		next := 0
		err := AheadEach(counting(n, func() error { return errTest }), func(i *int) error {
			require.Equal(t, next, *i)
			next++
			return nil
		})
		require.ErrorIs(t, err, errTest)
		assert.Equal(t, n, next)
	}
}

func TestAheadStopsTheProducerBeforeItReturns(t *testing.T) {
	stopped := false
	err := AheadEach(func(yield func(int) error) error {
		defer func() { stopped = true }()
		return counting(1<<30, nil)(yield)
	}, func(*int) error { return errTest })
	require.ErrorIs(t, err, errTest)
	assert.True(t, stopped)
}

func TestAheadPassesOnAPanic(t *testing.T) {
	assert.PanicsWithValue(t, "boom", func() {
		_ = AheadEach(counting(3, func() error { panic("boom") }), func(*int) error { return nil })
	})
}
