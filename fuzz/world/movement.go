package world

import (
	"github.com/acreplay/acreplay/sim/wire"
)

// The commands that the server plays, as ACE numbers them.
const (
	commandOn     wire.Command = 0x4000000B
	commandOff    wire.Command = 0x4000000C
	commandDead   wire.Command = 0x40000011
	commandReload wire.Command = 0x40000016
	commandPickup wire.Command = 0x40000018
	commandAim    wire.Command = 0x4000001E
	commandTwitch wire.Command = 0x10000051
	commandSlash  wire.Command = 0x1000005C
	commandWave   wire.Command = 0x13000087

	styleHand  wire.Command = 0x8000003C
	styleSword wire.Command = 0x8000003E
	styleBow   wire.Command = 0x8000003F
	styleThrow wire.Command = 0x80000047
	styleMagic wire.Command = 0x80000049
)

// receiveMovement answers movement and combat messages, and reports whether m was one.
func (s *Session) receiveMovement(m *wire.Message) bool {
	switch r := m.Body.(type) {
	case *wire.MoveToState:
		if s.follow(r.Position, r.Stamps) {
			s.echo(&r.State)
			s.position(s.player)
		}
	case *wire.AutonomousPosition:
		if s.follow(r.Position, r.Stamps) {
			s.position(s.player)
		}
	case *wire.Jump:
		if s.follow(r.Position, r.Stamps) {
			s.motion(s.player, s.interpreted(s.player), true)
			s.vector(s.player, r.Velocity)
		}
	case *wire.ChangeCombatMode:
		s.enterMode(r.Mode, !s.Retail)
	case *wire.Attack:
		s.attack(r)
	case *wire.CancelAttack:
		s.fight.swings = 0
	default:
		return false
	}
	return true
}

// follow takes the player's word for its position, and reports whether to answer.
func (s *Session) follow(p wire.Position, stamps wire.PlayerStamps) bool {
	current := stamps.Teleport == s.player.stamps[wire.ChannelTeleport]
	// A move that was ordered before a teleport, and arrives after it, sends the player running off.
	if current && s.travel(p) {
		s.meet()
	}
	return current && s.Echoing
}

// echo sends the player its own motion back.
func (s *Session) echo(raw *wire.RawState) {
	body := s.interpreted(s.player)
	state := &body.State
	state.Forward, state.Sidestep, state.Turn = raw.Forward.Command.Short(), raw.Sidestep.Command.Short(), raw.Turn.Command.Short()
	if raw.Forward.Command == wire.WalkForward && raw.HoldKey == wire.HoldRun {
		state.Forward, state.ForwardSpeed = wire.RunForward.Short(), 2.375
	}
	state.Actions = append(state.Actions, raw.Actions...)
	s.motion(s.player, body, true)
}

func (s *Session) movement(t *thing, body wire.MovementBody, autonomous bool) wire.MovementData {
	data := wire.MovementData{Stamp: t.bump(wire.ChannelMovement), Body: body}
	if autonomous {
		data.Autonomous = 1
	} else {
		t.bump(wire.ChannelServerControl)
	}
	data.ServerControl = t.stamps[wire.ChannelServerControl]
	return data
}

func (s *Session) motion(t *thing, body wire.MovementBody, autonomous bool) {
	s.tell(t, wire.New(&wire.UpdateMotion{Object: t.guid, Instance: t.instance(), MovementData: s.movement(t, body, autonomous)}))
}

func (s *Session) vector(t *thing, velocity wire.Vec3) {
	s.tell(t, wire.New(&wire.VectorUpdate{Object: t.guid, Velocity: velocity, Instance: t.instance(), Stamp: t.bump(wire.ChannelVector)}))
}

// interpreted returns t standing ready. An action stays listed until its animation ends (MOT-14).
func (s *Session) interpreted(t *thing) wire.MovementBody {
	if len(t.actions) > 0 && s.oneIn(3) {
		t.actions = t.actions[1:]
	}
	body := wire.MovementBody{Stance: s.style(t).Short(), State: wire.IdleInterpreted()}
	body.State.Stance, body.State.Actions = body.Stance, t.actions[:len(t.actions):len(t.actions)]
	return body
}

func (s *Session) perform(t *thing, command wire.Command) {
	body := s.interpreted(t)
	body.State.Forward = command.Short()
	s.motion(t, body, false)
}

// listAction starts an action of t's.
func (s *Session) listAction(t *thing, command wire.Command) wire.MovementBody {
	body := s.interpreted(t)
	t.actionStamp++
	t.actions = body.State.Actions[max(0, len(t.actions)-3):]
	t.actions = append(t.actions, wire.Action{Command: command.Short(), Stamp: t.actionStamp & 0x7FFF, Speed: 1})
	body.State.Actions = t.actions
	return body
}

// approach has t walk up to a target, and waits a while. In a live world, a player who is near enough only turns.
func (s *Session) approach(t, target *thing, params wire.MoveParams) {
	const armsLength = 3
	if s.Live && t == s.player && isWithin(armsLength, t.position, target.position) {
		s.turnTo(t, target)
		return
	}
	s.motion(t, wire.MovementBody{
		Type: wire.MoveToObject, Stance: s.style(t).Short(), Target: target.guid,
		Cell: target.position.Cell, Origin: target.position.Origin, Params: params, RunRate: 1.5,
	}, false)
	s.wait(500)
}

// turnTo has t face a target, or without one a heading.
func (s *Session) turnTo(t, target *thing) {
	body := wire.MovementBody{Type: wire.TurnToHeading, Stance: s.style(t).Short(), Params: wire.MoveParams{Flags: 0x1EE0F, Speed: 1}}
	if target != nil {
		body.Type, body.Target = wire.TurnToObject, target.guid
	} else {
		body.Params.Heading = float32(s.rng.IntN(360))
	}
	s.motion(t, body, false)
}

// roam moves q about, and ends with it standing.
func (s *Session) roam(q *thing) {
	if s.Retail && s.oneIn(3) {
		q.position = s.near(s.home, 6) // a script puts it back on its post
		s.standAt(q)
		return
	}
	switch body := s.interpreted(q); s.rng.IntN(4) {
	case 0:
		s.approach(q, s.player, wire.DefaultMoveParams())
	case 1:
		to := s.near(s.home, 8)
		s.motion(q, wire.MovementBody{Type: wire.MoveToPosition, Stance: body.Stance, Cell: to.Cell, Origin: to.Origin, Params: wire.DefaultMoveParams(), RunRate: 1}, false)
	case 2:
		s.turnTo(q, s.other())
	default:
		body.State.Forward, body.State.ForwardSpeed = wire.RunForward.Short(), 1.5
		if s.oneIn(2) {
			body.State.Turn = wire.TurnRight.Short()
		}
		s.motion(q, body, q.WeenieDesc == &adventurer)
	}
	for range 1 + s.rng.IntN(2) {
		s.wait(400)
		q.position = s.near(s.home, 6)
		s.position(q)
	}
	if s.Retail && s.oneIn(2) {
		s.standAt(q)
	} else {
		s.perform(q, wire.Ready)
	}
}

// standAt tells in one message where q is, and that it stands still.
func (s *Session) standAt(q *thing) {
	s.tell(q, wire.New(&wire.PositionAndMovement{Object: q.guid, Position: s.pack(q), Movement: s.movement(q, s.interpreted(q), false)}))
}

// leap has q jump. Its positions carry a velocity only while it is in the air (NET-9).
func (s *Session) leap(q *thing) {
	q.velocity = wire.Vec3{float32(s.rng.IntN(5) - 2), float32(s.rng.IntN(5) - 2), float32(3 + s.rng.IntN(4))}
	s.motion(q, s.interpreted(q), true)
	s.vector(q, q.velocity)
	s.wait(300)
	s.position(q)
	s.wait(600)
	q.velocity, q.position = wire.Vec3{}, s.near(s.home, 6)
	s.position(q)
}

// act has q gesture, flinch or change its looks.
func (s *Session) act(q *thing) {
	s.motion(q, s.listAction(q, [...]wire.Command{commandWave, commandTwitch, commandSlash}[s.rng.IntN(3)]), false)
	s.wait(300)
	switch s.rng.IntN(3) {
	case 0:
		s.setState(q, q.state^0x4)
	case 1:
		s.restyle(q)
	default:
		s.perform(q, wire.Ready)
	}
}

// correct overrules the player's own movement.
func (s *Session) correct() {
	if p := s.player; s.oneIn(2) {
		p.position = s.near(s.home, 2)
		p.bump(wire.ChannelForcePosition)
		s.position(p)
	} else {
		s.turnTo(p, s.other())
	}
}
