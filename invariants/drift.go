package invariants

import (
	"math"

	"github.com/acreplay/acreplay/invariants/internal/recorded"
)

// Drift is how far a client's own movement had taken each body from the next
// pose that a recording gives it (OBS-10). It is a figure, never a finding.
type Drift struct {
	// Player is measured at the poses that the recorded client sent, and Turning
	// at those of them that face more than 1° away from the one before.
	Player  Deviation `json:"player"`
	Turning Deviation `json:"player_turning"`
	// Others is measured at the server's positions for nearby objects.
	Others Deviation `json:"others"`
}

// Deviation sums up one kind of measure, in horizontal metres and degrees of heading.
type Deviation struct {
	Count   int    `json:"count"`
	Metres  Spread `json:"metres"`
	Degrees Spread `json:"degrees"`
	// StaysMetres and StaysDegrees are the yardstick: the same for a body that
	// stays at its last recorded pose.
	StaysMetres  Spread `json:"stays_metres"`
	StaysDegrees Spread `json:"stays_degrees"`
}

// Spread is two percentiles by nearest rank, to four decimal places. Beyond
// 65,536 measures they may be 0.2 % off.
type Spread struct {
	Median float64 `json:"median"`
	P90    float64 `json:"p90"`
}

func (m *driftMeter) sum() *Drift {
	if m.player.metres.Count()+m.others.metres.Count() == 0 {
		return nil
	}
	return &Drift{Player: m.player.sum(), Turning: m.turning.sum(), Others: m.others.sum()}
}

// measure is how far one recorded pose is from the client's, and from the one recorded before.
type measure struct{ metres, degrees, staysMetres, staysDegrees float64 }

// measures gathers what a Deviation sums up.
type measures struct{ metres, degrees, staysMetres, staysDegrees recorded.Distribution }

func (m *measures) reset() {
	m.metres.Reset()
	m.degrees.Reset()
	m.staysMetres.Reset()
	m.staysDegrees.Reset()
}

func (m *measures) add(one measure) {
	m.metres.Add(one.metres)
	m.degrees.Add(one.degrees)
	m.staysMetres.Add(one.staysMetres)
	m.staysDegrees.Add(one.staysDegrees)
}

func (m *measures) sum() Deviation {
	return Deviation{m.metres.Count(), spreadOf(&m.metres), spreadOf(&m.degrees), spreadOf(&m.staysMetres), spreadOf(&m.staysDegrees)}
}

func spreadOf(d *recorded.Distribution) Spread {
	return Spread{math.Round(d.Percentile(50)*1e4) / 1e4, math.Round(d.Percentile(90)*1e4) / 1e4}
}
