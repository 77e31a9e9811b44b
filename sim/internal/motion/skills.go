package motion

import "math"

// Skills is what decides how fast a character runs and how high it jumps.
type Skills struct {
	Run, Jump                       int
	Strength, Augmentations, Burden int
	// Exhausted, at zero stamina, makes both skills count as 0.
	Exhausted bool
}

// DefaultSkills are those of a character of whom nothing is known (MOT-6).
func DefaultSkills() Skills { return Skills{Run: 200, Jump: 300, Strength: 100} }

// Load returns the burden as a part of what the character can carry (MOT-5).
func (k Skills) Load() float64 {
	capacity := k.Strength * (150 + max(0, min(30*k.Augmentations, 150)))
	if capacity <= 0 {
		return 3
	}
	return float64(max(k.Burden, 0)) / float64(capacity)
}

func (k Skills) loadFactor() float64 { return max(0, min(2-k.Load(), 1)) }

func (k Skills) skill(level int) float64 {
	if k.Exhausted {
		return 0
	}
	return float64(level)
}

// RunRate returns the factor on the speed of a run, with retail's oddity at a skill of exactly 800 (MOT-6).
func (k Skills) RunRate() float32 {
	run := k.skill(k.Run)
	if run == 800 {
		return 4.5
	}
	return float32((k.loadFactor()*11*run/(run+200) + 4) / 4)
}

// LaunchSpeed returns a jump's upward speed (MOT-10).
func (k Skills) LaunchSpeed(extent float32) float32 {
	jump := k.skill(k.Jump)
	height := max(0.35, k.loadFactor()*(22.2*jump/(jump+1300)+0.05)*float64(max(0, min(extent, 1))))
	return float32(math.Sqrt(19.6 * height))
}
