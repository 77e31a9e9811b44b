package invariants

import (
	"math"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/internal/pose"
	"github.com/acreplay/acreplay/invariants/internal/recorded"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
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

const (
	// driftRangeMetres is the distance from the player within which a body glides to its positions (NET-4).
	driftRangeMetres = 96
	// maxGapsAhead bounds the gaps that the log's reader has passed and the client has not.
	maxGapsAhead = 1 << 14
	// sparePoses is how many poses of vanished objects may pile up before a sweep.
	sparePoses = 256
)

// driftMeter measures drift from a client's reports.
type driftMeter struct {
	*view.View
	player, turning, others measures
	// sent is the player's last recorded pose. Its cell is 0 after a gap or a placement.
	sent wire.Position
	// poses holds the other objects' last recorded poses; kept is how many the last sweep left.
	poses idmap.Map[sim.GUID, wire.Position]
	kept  int
	// gaps holds the records that follow a gap in the action numbers. The steps
	// cannot tell, since a client is given only the messages that it asks for.
	gaps []uint32
}

func (m *driftMeter) reset() {
	m.player.reset()
	m.turning.reset()
	m.others.reset()
	m.poses.Clear()
	m.sent, m.kept, m.gaps = wire.Position{}, 0, m.gaps[:0]
}

func (m *driftMeter) noteGap(id uint32) {
	if len(m.gaps) == maxGapsAhead {
		m.gaps = m.gaps[:maxGapsAhead-1]
	}
	m.gaps = append(m.gaps, id)
}

// reach forgets the player's last pose if a gap lies at or before a record.
func (m *driftMeter) reach(id uint32) {
	for len(m.gaps) > 0 && m.gaps[0] <= id {
		m.sent, m.gaps = wire.Position{}, m.gaps[1:]
	}
}

// measure compares the poses that the last step brought with the client's before it.
func (m *driftMeter) measure() {
	step := &m.Permits.Step
	if step.Last.Message != nil {
		m.noteDescribed()
		for i := range step.Accepted {
			if a := &step.Accepted[i]; a.Position != nil {
				m.measureAtPosition(a)
			}
		}
	}
	if sent := m.Sent(); sent != nil {
		m.reach(m.Acted.ID)
		if s, ok := recorded.SampleOf(wire.Entry{Message: sent}); ok && s.Position != nil {
			m.measureAtSample(&s)
		}
	}
}

// noteDescribed takes the poses of the objects that the step made anew.
func (m *driftMeter) noteDescribed() {
	guids, effects := m.Permits.Step.Effects()
	for i, g := range guids {
		switch {
		case !effects[i].Fresh:
		case g == m.Permits.Player:
			m.sent = wire.Position{}
		default:
			last, _ := m.poses.Add(g)
			*last, _ = m.shownPose(m.Mirror.Get(g))
		}
	}
	if m.poses.Len() > 2*m.kept+sparePoses {
		for i := m.poses.Len() - 1; i >= 0; i-- {
			if g := m.poses.Keys()[i]; m.Mirror.Get(g) == nil {
				m.poses.Delete(g)
			}
		}
		m.kept = m.poses.Len()
	}
}

func (m *driftMeter) measureAtSample(s *recorded.Sample) {
	player := m.Permits.Object(m.Permits.Player)
	if player == nil || !pose.Valid(s.Position) {
		return
	}
	// A sample from before the last placement does not place the player (OBS-3).
	now := player.Stamps.OfPlayer()
	if permit.Newer(now.Instance, s.Stamps.Instance) || permit.Newer(now.Teleport, s.Stamps.Teleport) ||
		permit.Newer(now.ForcePosition, s.Stamps.ForcePosition) {
		return
	}
	if shown, ok := m.shownPose(m.Mirror.Before(m.Permits.Player)); ok && m.sent.Cell != 0 {
		one := measureAt(s.Position, &shown, &m.sent)
		m.player.add(one)
		if one.staysDegrees > 1 {
			m.turning.add(one)
		}
	}
	m.sent = *s.Position
}

func (m *driftMeter) measureAtPosition(a *permit.Accepted) {
	if a.Subject == m.Permits.Player {
		if a.Forced || a.Teleport {
			m.sent = wire.Position{}
		}
		return
	}
	last := m.poses.Get(a.Subject)
	if last == nil || !pose.Valid(a.Position) {
		return
	}
	shown, placed := m.shownPose(m.Mirror.Before(a.Subject))
	player, playing := m.shownPose(m.Mirror.Before(m.Permits.Player))
	if placed && playing && last.Cell != 0 && !a.Teleport && !m.Permits.Step.Effect(a.Subject).Fresh &&
		a.Grounded() && pose.Distance(&player, &shown) < driftRangeMetres {
		m.others.add(measureAt(a.Position, &shown, last))
	}
	*last = *a.Position
}

// shownPose returns o's pose, if the client shows it at a valid one.
func (m *driftMeter) shownPose(o *sim.Object) (wire.Position, bool) {
	if o == nil || !m.Mirror.Shows(o, mirror.Pose) {
		return wire.Position{}, false
	}
	p := wire.Position{Cell: o.Cell, Origin: o.Origin, Rotation: o.Rotation}
	if !pose.Valid(&p) {
		return wire.Position{}, false
	}
	return p, true
}

func measureAt(next, shown, last *wire.Position) measure {
	return measure{pose.Metres(shown, next), pose.Degrees(shown, next), pose.Metres(last, next), pose.Degrees(last, next)}
}
