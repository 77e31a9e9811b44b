package recorded

import (
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// afterEffect is how long a server's command or a jump may go on moving the player.
const afterEffect = 3 * time.Second

// Sample is a MoveToState, AutonomousPosition or Jump. The zero Sample is none.
type Sample struct {
	wire.Entry
	// Position is nil for the short forms of a Jump.
	Position *wire.Position
	Stamps   wire.PlayerStamps

	contact bool
	// state is set for a MoveToState, and report for an AutonomousPosition.
	state  *wire.RawState
	report bool
}

// SampleOf returns e as a sample, if it is one.
func SampleOf(e wire.Entry) (Sample, bool) {
	s := Sample{Entry: e}
	switch m := e.Body.(type) {
	case *wire.MoveToState:
		s.Position, s.Stamps, s.contact, s.state = &m.Position, m.Stamps, m.Contact&wire.ContactGround != 0, &m.State
	case *wire.AutonomousPosition:
		s.Position, s.Stamps, s.contact, s.report = &m.Position, m.Stamps, m.Contact&wire.ContactGround != 0, true
	case *wire.Jump:
		if s.Stamps = m.Stamps; m.Form == wire.JumpRetail {
			s.Position = &m.Position
		}
	default:
		return Sample{}, false
	}
	return s, true
}

func (s *Sample) exists() bool { return s.Message != nil }

// follows reports whether no placement lies between an earlier sample and s.
func (s *Sample) follows(earlier *Sample) bool {
	return earlier.Position != nil && samePlacement(earlier.Stamps, s.Stamps)
}

func samePlacement(a, b wire.PlayerStamps) bool {
	return a.Instance == b.Instance && a.Teleport == b.Teleport && a.ForcePosition == b.ForcePosition
}

// past is what is remembered of the samples since the last gap.
type past struct {
	// last is the last sample, and report the last AutonomousPosition.
	last, report Sample
	keys         keys
	// unpublished is the last sample, if an AutonomousPosition is owed for it.
	unpublished Sample
	airborne    moment
	// cancelled says that a CancelAttack has followed the last sample.
	cancelled bool
	// These count the reports in a row that were equal, too soon and too late.
	equal, soon, tardy int
	ahead, behind      [len(sentChannels)]suspect
	actions            actions
}

// keys is the last MoveToState.
type keys struct {
	Sample
	// aborting says that a CancelAttack led up to it, and overruled that the
	// server has ordered a motion since.
	aborting, overruled bool
}

func (k *keys) moving() bool { return k.exists() && moving(k.state) }

func (j *Judge) takeSample(s *Sample, late bool) {
	p := &j.past
	if s.Position != nil && !j.checkPosition(s) {
		*p = past{}
		return
	}
	if late {
		return
	}
	j.checkStamps(s)
	if s.Position != nil {
		j.checkPlacement(s)
		if s.follows(&p.last) {
			j.checkPair(s)
		}
	}
	p.unpublished = Sample{}
	switch {
	case s.report:
		j.checkReport(s)
		p.report = *s
	case s.state != nil:
		j.checkActions(s)
		j.expectReport(s)
		p.keys, j.server.steering = keys{Sample: *s, aborting: p.cancelled}, false
	}
	if !s.contact {
		p.airborne = moment{s.At, true}
	}
	p.last, p.cancelled = *s, false
}
