package recorded

import (
	"math"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/pose"
)

const (
	// repeatMetres is how near a sample must be to a placement to be its copy.
	repeatMetres = 0.001
	// cellSlackMetres is how far a position may lie outside its outdoor cell.
	cellSlackMetres = 1
	// A player may be placementMetres from a placement at once, and leave it at placementSpeed.
	placementMetres, placementSpeed = 5, 20
	// topSpeed is a body's greatest velocity plus the fastest run, in m/s.
	topSpeed = 70
	// topTurnRate is the fastest mouse turn, in degrees a second.
	topTurnRate = 194
	// topRunRate stands in until the server tells the player's own.
	topRunRate = 4.5
	// jitterSeconds allows for messages that the network brought closer together.
	jitterSeconds = 0.25
)

// checkPosition flags a position that is not valid or not in its cell (OUT-1, OUT-2). It reports whether it can be compared with others.
func (j *Judge) checkPosition(s *Sample) bool {
	p := s.Position
	if placed := j.server.placement.position; placed != nil && placed.Cell == p.Cell && pose.Distance(placed, p) <= repeatMetres {
		return pose.Valid(p) // whatever is wrong with it is the server's
	}
	j.Tested[validPosition]++
	switch {
	case pose.Valid(p):
		j.checkCell(s)
		return true
	case !pose.ValidCell(p.Cell):
		j.flag(validPosition, s.Entry, "names cell %v, which does not exist", p.Cell)
	case !pose.Finite(p.Origin[:]...):
		j.flag(validPosition, s.Entry, "has origin %v, which is not finite", p.Origin)
	default:
		j.flag(validPosition, s.Entry, "has rotation %v, whose squared norm is %.3f and not 1", p.Rotation, pose.SquaredNorm(p.Rotation[:]))
	}
	return false
}

func (j *Judge) checkCell(s *Sample) {
	p := s.Position
	if !pose.Outdoors(p.Cell) {
		return
	}
	j.Tested[positionInCell]++
	index := int(p.Cell&0xFFFF) - 1
	for axis, square := range [...]int{index / 8, index % 8} {
		low := float32(square * pose.CellMetres)
		if at := p.Origin[axis]; at < low-cellSlackMetres || at > low+pose.CellMetres+cellSlackMetres {
			j.flag(positionInCell, s.Entry, "has %c = %.2f, but its cell %v spans %g to %g", "xy"[axis], at, p.Cell, low, low+pose.CellMetres)
			return
		}
	}
}

// checkPlacement flags a first sample after a teleport that is far from where the server put the player (OUT-5).
func (j *Judge) checkPlacement(s *Sample) {
	placed := &j.server.placement
	if placed.position == nil || placed.taken || !samePlacement(placed.stamps, s.Stamps) {
		return
	}
	placed.taken = true
	j.Tested[placementTaken]++
	most := placementMetres + placementSpeed*(s.At-placed.by.At).Seconds()
	if d := pose.Metres(placed.position, s.Position); d > most && pose.Valid(placed.position) {
		j.flag(placementTaken, s.Entry, "is at %s, %.1f m from %s, where %v put the player; at most %.1f m is plausible",
			pose.Place(s.Position), d, pose.Place(placed.position), placed.by, most)
	}
}

// pair is two consecutive samples with no placement between them.
type pair struct {
	from, to              *Sample
	length                time.Duration
	metres, degrees, rise float64
	// grounded says that both have contact, driven that the server may have moved
	// the player, and held that the keys did.
	grounded, driven, held bool
}

func (j *Judge) checkPair(to *Sample) {
	from := &j.past.last
	p := pair{
		from: from, to: to, length: to.At - from.At,
		metres: pose.Metres(from.Position, to.Position), degrees: pose.Degrees(from.Position, to.Position), rise: pose.Rise(from.Position, to.Position),
		grounded: from.contact && to.contact, driven: j.server.driven(from.At),
	}
	p.held = !p.driven && j.past.keys.moving()
	j.checkSpeed(&p)
	j.checkTurn(&p)
	if p.grounded {
		j.checkReporting(&p)
	}
}

// checkSpeed flags two samples that are farther apart than the player can travel or run (OUT-3, OUT-4).
func (j *Judge) checkSpeed(p *pair) {
	seconds := p.length.Seconds()
	j.Tested[positionLeap]++
	if most := topSpeed * (seconds + 1); p.metres > most {
		j.flag(positionLeap, p.to.Entry, "is at %s, %.1f m from %s in %v, with no teleport between; no body covers more than %.1f m in that time",
			pose.Place(p.to.Position), p.metres, pose.Place(p.from.Position), p.from.Entry, most)
		return
	}
	if !p.grounded || p.driven || p.rise >= 2 || j.past.airborne.since(p.from.At-afterEffect) {
		return
	}
	j.Tested[runSpeed]++
	rate := float64(j.server.runRate)
	if rate == 0 {
		rate = topRunRate
	}
	// The fastest way over the ground is a run and a sidestep at once.
	speed := math.Hypot(4*rate, 3.75) * max(1, float64(j.server.scale))
	if most := 1.15*speed*(seconds+jitterSeconds) + 1; p.metres > most {
		j.flag(runSpeed, p.to.Entry, "is at %s, %.1f m from %s in %v; a run rate of %.2f allows %.1f m",
			pose.Place(p.to.Position), p.metres, pose.Place(p.from.Position), p.from.Entry, rate, most)
	}
}

// checkTurn flags a turn that is faster than the mouse allows (OUT-11).
func (j *Judge) checkTurn(p *pair) {
	if p.driven {
		return
	}
	j.Tested[turnSpeed]++
	if most := topTurnRate*(p.length.Seconds()+jitterSeconds) + 5; p.degrees > most {
		j.flag(turnSpeed, p.to.Entry, "faces %.1f°, %.1f° from the %.1f° of %v; the fastest turn covers %.1f° in that time",
			pose.Heading(p.to.Position.Rotation), p.degrees, pose.Heading(p.from.Position.Rotation), p.from.Entry, most)
	}
}
