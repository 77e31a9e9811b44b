package recorded

import (
	"time"

	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// maxWaiting bounds the messages kept for the player's description. Losing
	// the older ones is as harmless as a hole in the capture.
	maxWaiting = 4096
	// parkedLife is how long messages wait for a description (OBJ-12).
	parkedLife = 25 * time.Second
)

// server is what the accepted messages have said of the player.
type server struct {
	player wire.GUID
	known  bool
	stamps wire.Stamps
	// heard marks the stamps that a real message bore, and not just an assumed one.
	heard [wire.Channels]bool
	// told holds the stamps as last heard, and toldAt when each was first heard.
	told   wire.Stamps
	toldAt [wire.Channels]time.Duration
	// waiting holds what came before the login (OBJ-16) or the player's description.
	waiting []wire.Entry

	placement placement
	// command is the last motion that the server ordered. steering says that it
	// was a move or a turn, and that no MoveToState has followed.
	command  moment
	steering bool
	// runRate is the highest told so far, or 0.
	runRate, scale float32
}

// placement is a position that the server imposed.
type placement struct {
	by       wire.Entry
	position *wire.Position
	stamps   wire.PlayerStamps
	// taken says that a sample has borne its stamps.
	taken bool
}

func (j *Judge) inbound(e wire.Entry) {
	s := &j.server
	switch body := e.Body.(type) {
	case *wire.PlayerCreate:
		j.login(body.Player, e.At)
	case *wire.PlayerTeleport:
		j.past.unpublished = Sample{}
	case *wire.CreateObject, *wire.UpdateObject, *wire.UpdatePosition, *wire.UpdateMotion, *wire.PositionAndMovement,
		*wire.SetState, *wire.VectorUpdate, *wire.ObjDescEvent, *wire.PickupEvent:
		if s.player == 0 {
			s.wait(e)
		} else if e.Subject == s.player {
			j.aboutPlayer(e)
		}
	default:
		if e.EndsSession() {
			j.endSession()
		}
	}
}

func (j *Judge) login(player wire.GUID, at time.Duration) {
	s := &j.server
	if player == 0 || player == s.player {
		return
	}
	if s.player != 0 {
		j.endSession()
	}
	s.player = player
	j.release(at)
}

func (s *server) wait(e wire.Entry) {
	if len(s.waiting) == maxWaiting {
		s.waiting = append(s.waiting[:0], s.waiting[maxWaiting/2:]...)
	}
	s.waiting = append(s.waiting, e)
}

// release handles the waiting messages as if they came now. Those that must
// wait again are written over the ones already read.
func (j *Judge) release(at time.Duration) {
	waiting := j.server.waiting
	j.server.waiting = waiting[:0]
	for _, e := range waiting {
		if e.At = at; e.Subject == j.server.player {
			j.aboutPlayer(e)
		}
	}
}

func (j *Judge) aboutPlayer(e wire.Entry) {
	s := &j.server
	if n := len(s.waiting); n > 0 && e.At-s.waiting[n-1].At > parkedLife {
		s.waiting = s.waiting[:0]
	}
	if d := e.Description(); d != nil {
		j.describe(e, &d.Physics)
		return
	}
	if !s.known {
		s.wait(e)
		return
	}
	instance := s.stamps[wire.ChannelInstance]
	switch m := e.Body.(type) {
	case *wire.UpdatePosition:
		if m.Instance == instance {
			j.position(e, &m.Position, m.Stamp, m.TeleportStamp, m.ForcePosition)
		}
	case *wire.UpdateMotion:
		if m.Instance == instance {
			j.motion(e, m.Stamp, m.ServerControl, m.Autonomous != 0, &m.Body)
		}
	case *wire.PositionAndMovement:
		if p, d := &m.Position, &m.Movement; p.Instance == instance {
			j.position(e, &p.Position, p.Stamp, p.TeleportStamp, p.ForcePosition)
			j.motion(e, d.Stamp, d.ServerControl, d.Autonomous != 0, &d.Body)
		}
	case *wire.SetState, *wire.VectorUpdate, *wire.ObjDescEvent, *wire.PickupEvent:
		instance, channel, stamp, _ := e.SoleStamp()
		j.simple(e, instance, channel, stamp)
	}
}

// describe takes a description of the player for a new instance or a refresh, by its instance stamp (OBJ-8).
func (j *Judge) describe(e wire.Entry, p *wire.PhysicsDesc) {
	s := &j.server
	_, isUpdate := e.Body.(*wire.UpdateObject)
	switch instance := p.Stamps[wire.ChannelInstance]; {
	case !s.known || isUpdate || permit.Newer(instance, s.stamps[wire.ChannelInstance]):
		j.create(e, p)
	case instance == s.stamps[wire.ChannelInstance]:
		j.refresh(e, p)
	}
}

func (j *Judge) create(e wire.Entry, p *wire.PhysicsDesc) {
	s := &j.server
	told := s.known || !e.Assumed
	if s.known {
		j.past = past{}
	}
	s.known, s.stamps, s.scale, s.placement = true, p.Stamps, p.Scale, placement{}
	if told {
		j.hear(e, wire.ChannelServerControl, wire.ChannelTeleport, wire.ChannelForcePosition)
		if p.Position.Cell != 0 {
			j.place(e, &p.Position)
		}
		if p.Movement != nil {
			j.noteMotion(e, p.Autonomous != 0, p.Movement)
		}
	}
	j.release(e.At)
}

// refresh passes each part of a description through its own gate (OBJ-10).
func (j *Judge) refresh(e wire.Entry, p *wire.PhysicsDesc) {
	stamps := &p.Stamps
	for _, channel := range [...]wire.Channel{wire.ChannelObjDesc, wire.ChannelState, wire.ChannelVector} {
		j.simple(e, stamps[wire.ChannelInstance], channel, stamps[channel])
	}
	if p.Parent.Object == 0 && p.Position.Cell != 0 {
		j.position(e, &p.Position, stamps[wire.ChannelPosition], stamps[wire.ChannelTeleport], stamps[wire.ChannelForcePosition])
	} else {
		j.simple(e, stamps[wire.ChannelInstance], wire.ChannelPosition, stamps[wire.ChannelPosition])
	}
	if p.Movement != nil {
		j.motion(e, stamps[wire.ChannelMovement], stamps[wire.ChannelServerControl], p.Autonomous != 0, p.Movement)
	}
}

// store keeps a stamp if it is newer.
func (s *server) store(channel wire.Channel, stamp wire.Stamp) bool {
	newer := permit.Newer(stamp, s.stamps[channel])
	if newer {
		s.stamps[channel] = stamp
	}
	return newer
}

// simple stores a stamp of the player's present instance, if it is newer (OBJ-4).
func (j *Judge) simple(e wire.Entry, instance wire.Stamp, channel wire.Channel, stamp wire.Stamp) {
	if instance == j.server.stamps[wire.ChannelInstance] && j.server.store(channel, stamp) {
		j.hear(e)
	}
}

// position takes a position of the player, if its stamps let a client accept it (OBJ-6).
func (j *Judge) position(e wire.Entry, p *wire.Position, stamp, teleport, force wire.Stamp) {
	s := &j.server
	current := !permit.Newer(s.stamps[wire.ChannelTeleport], teleport)
	switch {
	case s.store(wire.ChannelForcePosition, force) && current:
		s.stamps[wire.ChannelPosition] = stamp
		j.place(e, p)
		j.hear(e, wire.ChannelForcePosition)
	case current && s.store(wire.ChannelPosition, stamp):
		if s.store(wire.ChannelTeleport, teleport) {
			j.place(e, p)
		}
		j.hear(e, wire.ChannelTeleport, wire.ChannelForcePosition)
	}
}

func (j *Judge) place(e wire.Entry, p *wire.Position) {
	j.server.placement = placement{by: e, position: p, stamps: j.server.stamps.OfPlayer()}
	j.past.unpublished = Sample{}
}

// motion takes a motion of the player, if its stamps let a client accept it (OBJ-5).
func (j *Judge) motion(e wire.Entry, stamp, control wire.Stamp, autonomous bool, body *wire.MovementBody) {
	s := &j.server
	if !s.store(wire.ChannelMovement, stamp) || permit.Newer(s.stamps[wire.ChannelServerControl], control) {
		return
	}
	s.store(wire.ChannelServerControl, control)
	j.hear(e, wire.ChannelServerControl)
	j.noteMotion(e, autonomous, body)
}

// noteMotion takes the run rate (OBS-6) and any command from an accepted motion.
func (j *Judge) noteMotion(e wire.Entry, autonomous bool, body *wire.MovementBody) {
	s := &j.server
	var rate float32
	switch {
	case body.Type == wire.MoveToObject || body.Type == wire.MoveToPosition:
		rate = body.RunRate
	case body.Type == wire.Interpreted && body.State.Forward == wire.RunForward.Short():
		rate = body.State.ForwardSpeed
	}
	if rate > s.runRate {
		s.runRate = rate
	}
	if !autonomous {
		s.command, s.steering = moment{e.At, true}, body.Type >= wire.MoveToObject && body.Type <= wire.TurnToHeading
		j.past.keys.overruled = true
		if owed := &j.past.unpublished; s.steering && e.At-owed.At <= longestPeriod {
			*owed = Sample{} // before the report is due, the server may turn the player back to where the last one has it
		}
	}
}

// driven reports whether the server may have been moving the player since a time.
func (s *server) driven(since time.Duration) bool {
	return s.steering || s.command.since(since-afterEffect)
}
