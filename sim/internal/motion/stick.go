package motion

import (
	"time"

	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/internal/physics"
	"github.com/acreplay/acreplay/sim/wire"
)

// stickGap is the distance at which a body keeps to its target, in metres.
const stickGap = 0.3

// Stick keeps a body beside another for a second (MOT-15). The zero value is none.
type Stick struct {
	Target wire.GUID
	Until  time.Duration
}

// StickTo starts a stick.
func (s *State) StickTo(target wire.GUID, now time.Duration) {
	s.Stick = Stick{target, now + time.Second}
}

// StickOffset returns the offset that replaces the animation's in one quantum.
func (s *State) StickOffset(self Mover, target Target, q float32) physics.Offset {
	line := geom.Offset(self.Position, target.Position)
	line[2] = 0
	offset := physics.Offset{Rotation: geom.Facing(geom.Bearing(line))}
	if distance := geom.Length(line); distance >= geom.Epsilon {
		speed := float32(20 * s.RunRate)
		if speed < geom.Epsilon {
			speed = 15
		}
		gap, most := distance-self.Size.Radius-target.Size.Radius-stickGap, float32(speed*q)
		offset.Move = geom.Scale(line, max(-most, min(gap, most))/distance)
	}
	return offset
}

// Lose ends a move or stick whose target is gone (MTO-9).
func (s *State) Lose(target wire.GUID) {
	if s.MoveTo.Target.Object == target {
		s.CancelMoveTo()
	}
	if s.Stick.Target == target {
		s.Stick = Stick{}
	}
}

// Follows reports whether a move or stick has this target.
func (s *State) Follows(target wire.GUID) bool {
	return s.MoveTo.Target.Object == target || s.Stick.Target == target
}
