package motion

import (
	"math"
	"slices"

	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/internal/physics"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// reached is the distance in metres at which a body counts as being at a node.
	reached     = 0.05
	maxNodes    = 20
	maxFailures = 3
	// checkEvery is the number of quanta between two tests of progress.
	checkEvery = 5
)

// Path is the queue of the server's positions that a remote body is on its way through.
type Path struct {
	nodes       []wire.Position
	keepHeading bool
	failures    int
	// failed is the last node that was given up.
	failed wire.Position
	// quanta and seconds count from the last test of progress, at which the node was checked metres away.
	quanta           int
	seconds, checked float32
}

// Active reports whether any position is queued.
func (p *Path) Active() bool { return len(p.nodes) > 0 }

// Clear empties the queue.
func (p *Path) Clear() { *p = Path{nodes: p.nodes[:0]} }

// Interpolate queues a valid position (NET-5).
func (s *State) Interpolate(b *physics.Body, to wire.Position) {
	p, newest, snap := &s.Path, b.Position, float32(20)
	if geom.Outdoors(b.Position.Cell) {
		snap = 100
	}
	if p.Active() {
		newest = p.nodes[len(p.nodes)-1]
	} else {
		p.checked = math.MaxFloat32
	}
	if p.keepHeading = s.MoveTo.Active(); p.keepHeading {
		to.Rotation = b.Position.Rotation
	}
	switch {
	case geom.Distance(newest, to) > snap:
		p.failures = maxFailures + 1
	case geom.Distance(b.Position, to) <= reached:
		p.Clear()
		if !s.MoveTo.Active() {
			b.Position.Rotation = geom.Facing(geom.Heading(to.Rotation))
		}
		return
	default:
		for p.Active() && geom.Distance(p.nodes[len(p.nodes)-1], to) < reached {
			p.nodes = p.nodes[:len(p.nodes)-1]
		}
	}
	// All the room is taken at once, so that a longer queue than before allocates nothing.
	p.nodes = slices.Grow(p.nodes, max(0, maxNodes-len(p.nodes)))
	p.nodes = append(slices.Delete(p.nodes, 0, max(0, len(p.nodes)-maxNodes+1)), to)
}

// FollowPath replaces one quantum's offset by a step towards the oldest node (NET-6).
func (s *State) FollowPath(b *physics.Body, offset *physics.Offset, q float32) {
	p := &s.Path
	node, speed := &p.nodes[0], s.RunRate
	if s.Interpreted.Forward.Command == wire.RunForward {
		speed = s.Interpreted.Forward.Speed
	}
	if speed = float32(8 * speed); speed < geom.Epsilon {
		speed = 7.5
	}
	x, y, z := geom.Between(&b.Position, node)
	distance := geom.Norm(x, y, z)
	if distance < reached {
		if p.next(b); !p.Active() {
			p.Clear()
		}
		return
	}
	p.quanta, p.seconds = p.quanta+1, p.seconds+q
	if p.quanta >= checkEvery {
		gained := p.checked - distance
		if s.Stick.Target == 0 && (gained < geom.Epsilon || gained/p.seconds < float32(0.3*speed)) {
			if distance >= 0.2 {
				p.failures, p.failed = p.failures+1, *node
			}
			p.next(b)
			return
		}
		p.quanta, p.seconds, p.checked = 0, 0, distance
	}
	share := min(distance, float32(speed*q)) / distance
	offset.Move[0], offset.Move[1], offset.Move[2] = float32(x*share), float32(y*share), float32(z*share)
	offset.Rotation, offset.Climbs = node.Rotation, true
	if p.keepHeading {
		offset.Rotation = b.Position.Rotation
	}
}

// next drops the oldest node.
func (p *Path) next(b *physics.Body) {
	p.nodes, p.quanta, p.seconds = slices.Delete(p.nodes, 0, 1), 0, 0
	if p.Active() {
		p.checked = geom.Distance(b.Position, p.nodes[0])
	}
}

// Snap returns where to place a body that cannot follow its path, at a quantum's end.
func (p *Path) Snap() (wire.Position, bool) {
	to := p.failed
	switch {
	case p.failures == 0, p.Active() && p.failures <= maxFailures:
		return to, false
	case p.Active():
		to = p.nodes[len(p.nodes)-1]
	}
	p.Clear()
	return to, true
}
