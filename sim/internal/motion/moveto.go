package motion

import (
	"math"
	"time"

	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/internal/physics"
	"github.com/acreplay/acreplay/sim/wire"
)

// The flags of MTO-1 that have an effect.
const (
	canWalk         = 0x1
	canRun          = 0x2
	canCharge       = 0x10
	useFinalHeading = 0x40
	sticky          = 0x80
	moveAway        = 0x100
	moveTowards     = 0x200
	useSpheres      = 0x400
	stopCompletely  = 0x10000
)

// Mover is a body with its size, at a time.
type Mover struct {
	*physics.Body
	Size geom.Cylinder
	Now  time.Duration
}

// Target is an object to move or turn to. The zero Target is one that is unknown.
type Target struct {
	Object   wire.GUID
	Position wire.Position
	Size     geom.Cylinder
}

// MoveTo is a server-driven move or turn: a queue of nodes (MTO-2). The zero value is none.
type MoveTo struct {
	// Target has no Object for a bare position. readAt is when its position was last read.
	Target Target
	readAt time.Duration
	params wire.MoveParams
	start  wire.Position

	// nodes holds count nodes, the one under way first.
	nodes [3]Node
	count int
	// holdKey is Invalid until a walk sets it.
	holdKey wire.HoldKey
	// walk is the walk node's command, away that it leaves the target, and right that the turn node turns right.
	walk        wire.Command
	away, right bool
	// first and last are the progress measures: since the walk began, and since the checkpoint.
	first, last progress
}

// Node is one step of a MoveTo: a walk, or a turn to Heading.
type Node struct {
	Walk    bool
	Heading float32
}

type progress struct {
	distance float32
	at       time.Duration
}

// Active reports whether a move or turn is under way.
func (m *MoveTo) Active() bool { return m.count > 0 }

// Node returns the node under way.
func (m *MoveTo) Node() Node { return m.nodes[0] }

func (m *MoveTo) has(flag uint32) bool { return m.params.Flags&flag != 0 }

func (m *MoveTo) add(n Node) { m.nodes[m.count], m.count = n, m.count+1 }

func (m *MoveTo) pop() { m.nodes, m.count = [3]Node{m.nodes[1], m.nodes[2]}, m.count-1 }

// CancelMoveTo ends a move under way, and stops the body (MTO-8).
func (s *State) CancelMoveTo() {
	if s.MoveTo.Active() {
		s.StopCompletely()
	}
}

// StartMoveTo turns a message of type 6 to 9 into nodes, and starts the first.
func (s *State) StartMoveTo(body *wire.MovementBody, self Mover, target Target) {
	p := body.Params
	p.Speed, p.Heading = geom.OrZero(p.Speed), geom.Wrap(p.Heading)
	moves := body.Type == wire.MoveToObject || body.Type == wire.MoveToPosition
	if moves || p.Flags&stopCompletely != 0 {
		s.StopCompletely()
	}
	m := &s.MoveTo
	*m = MoveTo{Target: target, readAt: self.Now, params: p, start: self.Position}
	if target.Object == 0 {
		m.Target.Position = wire.Position{Cell: body.Cell, Origin: body.Origin, Rotation: wire.Quat{1}}
		m.params.Flags &^= sticky
	}
	bearing := geom.Bearing(geom.Offset(self.Position, m.Target.Position))
	switch {
	case moves && !geom.Valid(&m.Target.Position):
	case moves:
		m.planMove(self, bearing)
	case target.Object != 0:
		m.add(Node{Heading: bearing})
	case body.Type == wire.TurnToObject:
		m.add(Node{Heading: geom.Wrap(body.Heading)})
	default:
		m.add(Node{Heading: p.Heading})
	}
	s.beginNode(self)
}

func (m *MoveTo) planMove(self Mover, bearing float32) {
	distance, final := geom.Distance(self.Position, m.Target.Position), m.params.Heading
	if m.Target.Object != 0 {
		distance, final = m.distance(self), geom.Wrap(bearing+final)
	}
	if command, _ := m.choose(distance); command != 0 {
		m.add(Node{Heading: bearing})
		m.add(Node{Walk: true})
	}
	if m.has(useFinalHeading) {
		m.add(Node{Heading: final})
	}
}

// distance returns how far away the target is: between the two bodies' edges if the move asks for that (MTO-3).
func (m *MoveTo) distance(self Mover) float32 {
	if m.has(useSpheres) {
		return geom.CylinderDistance(self.Position, self.Size, m.Target.Position, m.Target.Size)
	}
	return geom.Distance(self.Position, m.Target.Position)
}

// choose returns the command that walks to or from the target, or 0 if there is no need to walk (MTO-4).
func (m *MoveTo) choose(distance float32) (command wire.Command, away bool) {
	switch p := &m.params; {
	case m.has(moveAway) && !m.has(moveTowards):
		if distance < p.MinDistance {
			return wire.WalkForward, true
		}
	case distance > p.Distance:
		return wire.WalkForward, false
	case m.has(moveAway) && distance-p.MinDistance < geom.Epsilon:
		return wire.WalkBackwards, true
	}
	return 0, false
}

// beginNode starts the first node that has anything to do, or ends the move.
func (s *State) beginNode(self Mover) {
	m := &s.MoveTo
	for ; m.Active(); m.pop() {
		if m.Node().Walk && s.beginWalk(self) || !m.Node().Walk && s.beginTurn(self) {
			return
		}
	}
	target, sticks := m.Target.Object, m.has(sticky)
	s.StopCompletely()
	if sticks {
		s.StickTo(target, self.Now)
	}
}

func (s *State) beginWalk(self Mover) bool {
	m := &s.MoveTo
	distance := m.distance(self)
	if m.walk, m.away = m.choose(distance); m.walk == 0 {
		return false
	}
	m.holdKey = wire.HoldNone
	if m.has(canCharge) || m.has(canRun) && (!m.has(canWalk) || distance-m.params.Distance > m.params.RunThreshold) {
		m.holdKey = wire.HoldRun
	}
	m.first, m.last = progress{distance, self.Now}, progress{distance, self.Now}
	s.Interpreted.Forward = s.drive(m.walk)
	return true
}

// beginTurn starts to turn the short way round, and reports false if the body already has the heading (MTO-5).
func (s *State) beginTurn(self Mover) bool {
	d := turnNeeded(self, s.MoveTo.Node().Heading)
	if d <= geom.Epsilon || d+geom.Epsilon >= 360 {
		return false
	}
	s.MoveTo.right = d <= 180
	s.turn(s.MoveTo.right)
	return true
}

// turnNeeded returns how far to the right a heading lies.
func turnNeeded(self Mover, heading float32) float32 {
	d := heading - geom.Heading(self.Position.Rotation)
	switch {
	case geom.Abs(d) < geom.Epsilon:
		return 0
	case d < 0:
		return d + 360
	}
	return d
}

func (s *State) turn(right bool) {
	if s.Interpreted.Turn = s.drive(wire.TurnLeft); right {
		s.Interpreted.Turn = s.drive(wire.TurnRight)
	}
}

// drive interprets a node's command. Nodes never touch the raw state.
func (s *State) drive(command wire.Command) Axis {
	return s.interpret(wire.RawAxis{Command: command, HoldKey: s.MoveTo.holdKey, Speed: s.MoveTo.params.Speed})
}

// Track reads the target's position anew, if it is time and it has moved (MTO-9).
func (m *MoveTo) Track(position wire.Position, now time.Duration) {
	if now-m.readAt >= 500*time.Millisecond && geom.Distance(m.Target.Position, position) > 0.5 {
		m.Target.Position, m.readAt = position, now
		m.first, m.last = progress{math.MaxFloat32, now}, progress{math.MaxFloat32, now}
	}
}

// StepMoveTo runs the node under way, after a quantum has moved a grounded body.
func (s *State) StepMoveTo(self Mover) {
	m := &s.MoveTo
	if m.Node().Walk {
		s.stepWalk(self)
		return
	}
	heading, target := geom.Heading(self.Position.Rotation), m.Node().Heading
	beyond := heading > target
	if geom.Abs(heading-target) > 180 {
		beyond = target > heading
	}
	if beyond == m.right {
		self.Position.Rotation, s.Interpreted.Turn.Command = geom.Facing(target), 0
		m.pop()
		s.beginNode(self)
	}
}

// stepWalk steers a walking body, and ends the walk once it has arrived or strayed too far (MTO-7).
func (s *State) stepWalk(self Mover) {
	m := &s.MoveTo
	wanted := geom.Bearing(geom.Offset(self.Position, m.Target.Position))
	if m.away && m.walk == wire.WalkForward {
		wanted = geom.Wrap(wanted + 180)
	}
	if d := turnNeeded(self, wanted); d > 20 && d < 340 {
		s.turn(d < 180)
	} else {
		s.Interpreted.Turn.Command = 0
	}
	switch distance := m.distance(self); {
	case !m.progressing(distance, self.Now):
	case m.away && distance >= m.params.MinDistance, !m.away && distance <= m.params.Distance:
		s.Interpreted.Forward, s.Interpreted.Turn.Command = Axis{wire.Ready, 1}, 0
		m.pop()
		s.beginNode(self)
	case geom.Distance(m.start, self.Position) > m.params.FailDistance:
		s.StopCompletely()
	}
}

func (m *MoveTo) progressing(distance float32, now time.Duration) bool {
	fast := func(since progress) bool {
		gained := float64(since.distance) - float64(distance)
		if m.away {
			gained = -gained
		}
		return gained/(float64(now-since.at)/1e9) >= 0.25
	}
	if now-m.last.at <= time.Second {
		return true
	}
	if !fast(m.last) {
		return false
	}
	m.last = progress{distance, now}
	return fast(m.first)
}
