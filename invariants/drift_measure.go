package invariants

import (
	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants/internal/ledger"
	"github.com/acreplay/acreplay/invariants/internal/recorded"
	"github.com/acreplay/acreplay/sim"
)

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

// measureDrift compares the poses that the last step brought with the client's before it.
func (c *checker) measureDrift() {
	if !c.options.Recorded {
		return
	}
	step := &c.ledger.Step
	if step.Last.Message != nil {
		c.noteDescribed()
		for i := range step.Accepted {
			if a := &step.Accepted[i]; a.Position != nil {
				c.driftAtPosition(a)
			}
		}
	}
	if c.acted != nil && c.acted.Kind == sim.StepOut {
		c.recorded.drift.reach(c.acted.ID)
		if s, ok := recorded.SampleOf(recorded.Entry{Message: wire.Of(wire.Out, c.acted.Message)}); ok && s.Position != nil {
			c.driftAtSample(&s)
		}
	}
}

// noteDescribed takes the poses of the objects that the step made anew.
func (c *checker) noteDescribed() {
	m := &c.recorded.drift
	guids, effects := c.ledger.Step.Effects()
	for i, g := range guids {
		switch {
		case !effects[i].Fresh:
		case g == c.ledger.Player:
			m.sent = wire.Position{}
		default:
			last, _ := m.poses.Add(g)
			*last, _ = c.shownPose(c.mirror.Get(g))
		}
	}
	if m.poses.Len() > 2*m.kept+sparePoses {
		for i := m.poses.Len() - 1; i >= 0; i-- {
			if g := m.poses.Keys()[i]; c.mirror.Get(g) == nil {
				m.poses.Delete(g)
			}
		}
		m.kept = m.poses.Len()
	}
}

func (c *checker) driftAtSample(s *recorded.Sample) {
	m, player := &c.recorded.drift, c.ledger.Object(c.ledger.Player)
	if player == nil || !recorded.Valid(s.Position) {
		return
	}
	// A sample from before the last placement does not place the player (OBS-3).
	now := recorded.PlayerStamps(&player.Stamps)
	if ledger.Newer(now.Instance, s.Stamps.Instance) || ledger.Newer(now.Teleport, s.Stamps.Teleport) ||
		ledger.Newer(now.ForcePosition, s.Stamps.ForcePosition) {
		return
	}
	if shown, ok := c.shownPose(c.mirror.Before(c.ledger.Player)); ok && m.sent.Cell != 0 {
		one := measureAt(s.Position, &shown, &m.sent)
		if m.player.add(one); one.staysDegrees > 1 {
			m.turning.add(one)
		}
	}
	m.sent = *s.Position
}

func (c *checker) driftAtPosition(a *ledger.Accepted) {
	m := &c.recorded.drift
	if a.Subject == c.ledger.Player {
		if a.Forced || a.Teleport {
			m.sent = wire.Position{}
		}
		return
	}
	last := m.poses.Get(a.Subject)
	if last == nil || !recorded.Valid(a.Position) {
		return
	}
	shown, placed := c.shownPose(c.mirror.Before(a.Subject))
	player, playing := c.shownPose(c.mirror.Before(c.ledger.Player))
	if placed && playing && last.Cell != 0 && !a.Teleport && !c.ledger.Step.Effect(a.Subject).Fresh &&
		tellsContact(a.Message) && recorded.Distance(&player, &shown) < driftRangeMetres {
		m.others.add(measureAt(a.Position, &shown, last))
	}
	*last = *a.Position
}

// shownPose returns o's pose, if the client shows it at a valid one.
func (c *checker) shownPose(o *sim.Object) (wire.Position, bool) {
	if o == nil || !c.mirror.Shows(o, sim.FieldCell|sim.FieldOrigin|sim.FieldRotation) {
		return wire.Position{}, false
	}
	p := wire.Position{Cell: o.Cell, Origin: o.Origin, Rotation: o.Rotation}
	if !recorded.Valid(&p) {
		return wire.Position{}, false
	}
	return p, true
}

// tellsContact reports whether a message's position is on the ground, as a description's always is (OBJ-10).
func tellsContact(m *wire.Message) bool {
	switch body := m.Body.(type) {
	case *wire.UpdatePosition:
		return body.Flags&wire.PositionGrounded != 0
	case *wire.PositionAndMovement:
		return body.Position.Flags&wire.PositionGrounded != 0
	}
	return true
}

func measureAt(next, shown, last *wire.Position) measure {
	return measure{recorded.Metres(shown, next), recorded.Degrees(shown, next), recorded.Metres(last, next), recorded.Degrees(last, next)}
}
