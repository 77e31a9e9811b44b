package join

import "github.com/acreplay/acreplay/sim/wire"

// physics holds the first stamps and the first pose that the log shows for an object.
type physics struct {
	stamps [wire.Channels]sighting[wire.Stamp]
	pose   sighting[wire.Position]
}

// sighting is the earliest value seen of something.
type sighting[T any] struct {
	value T
	at    int // the record that showed it, from 1; 0 if none did
}

func (s *sighting[T]) see(at int, value T) {
	if at != 0 && (s.at == 0 || at < s.at) {
		s.at, s.value = at, value
	}
}

// notePhysics gathers the evidence of JOIN-4 from an inbound message.
func (s *Survey) notePhysics(m *wire.Message) {
	at := s.records
	if d := m.Description(); d != nil {
		p := &s.object(d.Object).physics
		for channel, stamp := range d.Physics.Stamps {
			p.stamps[channel].see(at, stamp)
		}
		p.placed(at, d.Physics.Position)
		return
	}
	switch b := m.Body.(type) {
	case *wire.SetState, *wire.VectorUpdate, *wire.ObjDescEvent, *wire.PickupEvent:
		instance, channel, stamp, _ := m.SoleStamp()
		p := &s.object(m.Subject).physics
		p.stamps[wire.ChannelInstance].see(at, instance)
		p.stamps[channel].see(at, stamp)
	case *wire.DeleteObject:
		s.object(b.Object).physics.stamps[wire.ChannelInstance].see(at, b.Instance)
	case *wire.ParentEvent:
		s.object(b.Parent).physics.stamps[wire.ChannelInstance].see(at, b.Instance)
		s.object(b.Child).physics.stamps[wire.ChannelPosition].see(at, b.Stamp)
	case *wire.UpdatePosition:
		s.object(b.Object).physics.positioned(at, &b.PositionPack)
	case *wire.UpdateMotion:
		s.object(b.Object).physics.moved(at, b.Instance, &b.MovementData)
	case *wire.PositionAndMovement:
		p := &s.object(b.Object).physics
		p.positioned(at, &b.Position)
		p.moved(at, b.Position.Instance, &b.Movement)
	case *wire.PlayerTeleport:
		s.self.stamps[wire.ChannelTeleport].see(at, b.Stamp)
	}
}

func (p *physics) placed(at int, pose wire.Position) {
	if pose.Cell != 0 {
		p.pose.see(at, pose)
	}
}

func (p *physics) positioned(at int, pack *wire.PositionPack) {
	p.placed(at, pack.Position)
	p.stamps[wire.ChannelInstance].see(at, pack.Instance)
	p.stamps[wire.ChannelPosition].see(at, pack.Stamp)
	p.stamps[wire.ChannelTeleport].see(at, pack.TeleportStamp)
	p.stamps[wire.ChannelForcePosition].see(at, pack.ForcePosition)
}

func (p *physics) moved(at int, instance wire.Stamp, data *wire.MovementData) {
	p.stamps[wire.ChannelInstance].see(at, instance)
	p.stamps[wire.ChannelMovement].see(at, data.Stamp)
	p.stamps[wire.ChannelServerControl].see(at, data.ServerControl)
}

// reported takes what the client said of itself.
func (p *physics) reported(at int, pose wire.Position, stamps wire.PlayerStamps) {
	p.placed(at, pose)
	p.stamps[wire.ChannelInstance].see(at, stamps.Instance)
	p.stamps[wire.ChannelServerControl].see(at, stamps.ServerControl)
	p.stamps[wire.ChannelTeleport].see(at, stamps.Teleport)
	p.stamps[wire.ChannelForcePosition].see(at, stamps.ForcePosition)
}

// merge keeps the earlier of each pair of sightings.
func (p *physics) merge(other *physics) {
	p.pose.see(other.pose.at, other.pose.value)
	for channel, stamp := range other.stamps {
		p.stamps[channel].see(stamp.at, stamp.value)
	}
}

// stampsBefore returns stamps under which the log's first message on each
// channel is accepted, and is neither a teleport nor a forced position (JOIN-4).
func (p *physics) stampsBefore() wire.Stamps {
	var stamps wire.Stamps
	for channel, first := range p.stamps {
		stamps[channel] = first.value
	}
	mustRise := []wire.Channel{
		wire.ChannelPosition, wire.ChannelMovement, wire.ChannelState, wire.ChannelVector, wire.ChannelObjDesc,
	}
	for _, channel := range mustRise {
		if p.stamps[channel].at != 0 {
			stamps[channel]--
		}
	}
	return stamps
}
