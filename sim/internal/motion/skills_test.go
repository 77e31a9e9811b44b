package motion_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/sim/internal/motion"
)

func TestMOT5Load(t *testing.T) {
	for skills, want := range map[motion.Skills]float64{
		{Strength: 10, Burden: 750}:                    0.5,
		{Strength: 10, Augmentations: 1, Burden: 1800}: 1,
		{Strength: 10, Augmentations: 5, Burden: 3000}: 1,
		{Strength: 10, Augmentations: 6, Burden: 3000}: 1,
		{Strength: 10, Burden: -1}:                     0,
		{Strength: 0}:                                  3,
	} {
		assert.InDelta(t, want, skills.Load(), 1e-9, "%+v", skills)
	}
}

func TestMOT6RunRate(t *testing.T) {
	for skills, want := range map[motion.Skills]float64{
		motion.DefaultSkills():                    2.375,
		{Run: 105, Strength: 10, Burden: 2075}:    1.584, // as a retail server gave it
		{Run: 200, Strength: 10, Burden: 1500}:    2.375,
		{Run: 200, Strength: 10, Burden: 3000}:    1,
		{Run: 799, Strength: 10}:                  3.1994,
		{Run: 800, Strength: 10, Burden: 9000}:    4.5,
		{Run: 801, Strength: 10}:                  3.2005,
		{Run: 800, Strength: 10, Exhausted: true}: 1,
	} {
		assert.InDelta(t, want, skills.RunRate(), 0.0005, "%+v", skills)
	}
}

func TestMOT10LaunchSpeed(t *testing.T) {
	for extent, height := range map[float32]float64{-1: 0.35, 0.08: 0.35, 0.1: 0.42125, 1: 4.2125, 2: 4.2125} {
		assert.InDelta(t, math.Sqrt(19.6*height), motion.DefaultSkills().LaunchSpeed(extent), 1e-5, "extent %v", extent)
	}
}
