package randomplay

import "github.com/acreplay/acreplay/sim/wire"

// login describes the player and most of the cast. Messages about the rest get parked.
func (g *generator) login() {
	g.stamps, g.events, g.delayed = map[wire.GUID]*wire.Stamps{}, 0, nil
	if g.oneIn(4) {
		g.create(g.creature())
	}
	g.event(&wire.PlayerDescription{Inventory: []wire.Content{{Item: pack, Type: 1}, {Item: pack + 1}}})
	g.in(&wire.PlayerCreate{Player: Player})
	g.create(Player)
	for o := FirstObject; o < FirstObject+Objects; o++ {
		if !g.oneIn(4) {
			g.create(o)
		}
	}
}

func (g *generator) create(o wire.GUID) {
	d := wire.Description{Object: o, Physics: wire.PhysicsDesc{State: wire.StateGravity, Stamps: *g.stampsOf(o)}}
	p := &d.Physics
	switch {
	case o < pack:
		d.Weenie = wire.WeenieDesc{ItemType: wire.TypeCreature, Behavior: wire.BehaviorAttackable}
		p.Position, p.Scale = g.position(), oneOf(g, 0, g.number(0, 3))
		if g.oneIn(4) {
			p.Movement = new(g.movementBody())
		}
	case o == pack:
		d.Weenie = wire.WeenieDesc{Container: Player, ItemCapacity: 24}
	case g.oneIn(3):
		p.Position, p.State, p.Friction = g.position(), g.physicsState(), oneOf(g, 0, g.number(0, 1))
		p.Velocity, p.Omega = g.vector(20), g.vector(4)
	default:
		d.Weenie = wire.WeenieDesc{
			Container: oneOf(g, Player, pack), ValidLocations: g.slot(), CombatUse: uint8(g.below(5)), Usable: 1, Stack: 10, MaxStack: 50,
		}
	}
	g.in(&wire.CreateObject{Description: d})
}

func (g *generator) physicsState() uint32 {
	if g.oneIn(2) {
		return wire.StateGravity
	}
	return oneOf(g, 0, wire.StateGravity) | oneOf(g, 0, wire.StateMissile, wire.StateHidden, wire.StateFrozen, wire.StateStatic)
}

func (g *generator) serverMessage() {
	switch o := g.mover(); g.below(20) {
	case 0, 1, 2, 3, 4:
		g.in(&wire.UpdateMotion{Object: o, Instance: g.instance(o), MovementData: g.movement(o)})
	case 5, 6, 7:
		g.in(&wire.UpdatePosition{Object: o, PositionPack: g.positionPack(o, 8)})
	case 8:
		g.in(&wire.PositionAndMovement{Object: o, Position: g.positionPack(o, 8), Movement: g.movement(o)})
	case 9, 10:
		g.in(&wire.VectorUpdate{
			Object: o, Velocity: g.vector(oneOf(g, 1, 10, 60)), Omega: g.vector(oneOf(g, 0, 5)),
			Instance: g.instance(o), Stamp: g.stamp(o, wire.ChannelVector, 1),
		})
	case 11:
		g.in(&wire.SetState{Object: o, State: g.physicsState(), Instance: g.instance(o), Stamp: g.stamp(o, wire.ChannelState, 1)})
	case 12:
		g.in(&wire.PlayerTeleport{Stamp: g.stampsOf(Player)[wire.ChannelTeleport] + 1})
		g.in(&wire.UpdatePosition{Object: Player, PositionPack: g.positionPack(Player, 1)})
	case 13:
		g.event(oneOf[wire.Body](g, &wire.AttackDone{}, &wire.AttackDone{Error: 0x36}, &wire.CommenceAttack{}))
	case 14, 15, 16:
		g.lifetimeMessage(oneOf(g, o, g.item()))
	default:
		g.inventoryMessage(g.item())
	}
}

func (g *generator) lifetimeMessage(o wire.GUID) {
	switch g.below(8) {
	case 0:
		g.in(&wire.DeleteObject{Object: o, Instance: g.instance(o)})
	case 1:
		g.in(&wire.PickupEvent{Object: o, Instance: g.instance(o), Stamp: g.stamp(o, wire.ChannelPosition, 1)})
	case 2:
		parent := g.mover()
		g.in(&wire.ParentEvent{Parent: parent, Child: o, Location: 1, Instance: g.instance(parent), Stamp: g.stamp(o, wire.ChannelPosition, 1)})
	case 3:
		g.in(&wire.ObjDescEvent{
			Object: o, Appearance: wire.ObjDesc{Parts: []wire.PartChange{{Part: uint8(g.below(4)), Mesh: 0x01000001}}},
			Instance: g.instance(o), Stamp: g.stamp(o, wire.ChannelObjDesc, 1),
		})
	default:
		if o != Player {
			g.stamp(o, wire.ChannelInstance, 3)
		}
		g.stamp(o, wire.ChannelPosition, 1)
		g.create(o)
	}
}

func (g *generator) inventoryMessage(item wire.GUID) {
	stamp := uint8(g.below(256))
	switch g.below(10) {
	case 0, 1:
		g.event(&wire.PutObjInContainer{Item: item, Container: oneOf(g, Player, pack), Slot: uint32(g.count(3))})
	case 2, 3:
		g.event(&wire.WieldObject{Item: item, Location: g.slot()})
	case 4:
		g.event(&wire.ViewContents{Container: oneOf(g, pack, g.item()), Contents: []wire.Content{{Item: item}, {Item: g.item(), Type: 1}}})
	case 5:
		g.in(&wire.PropertyGUID{Object: item, Stamp: stamp, Key: oneOf(g, wire.KeyContainer, wire.KeyWielder), Value: oneOf(g, 0, Player, pack)})
	case 6:
		g.in(&wire.PropertyInt{Private: true, Stamp: stamp, Key: oneOf(g, wire.KeyCombatMode, wire.KeyBurden), Value: int32(g.count(9))})
	case 7:
		g.in(oneOf[wire.Body](g, &wire.SetStackSize{Item: item, Stamp: stamp, Size: uint32(g.count(50))}, &wire.InventoryRemoveObject{Item: item}))
	default:
		g.event(oneOf[wire.Body](g, &wire.PutObjectIn3D{Item: item}, &wire.InventoryServerSaveFailed{Item: item}, &wire.UseDone{},
			&wire.CloseGroundContainer{Container: item}, &wire.PlayerDescription{Inventory: []wire.Content{{Item: pack, Type: 1}, {Item: item}}}))
	}
}

// positionPack is a teleport once in so many calls.
func (g *generator) positionPack(o wire.GUID, teleportRarity int) wire.PositionPack {
	return wire.PositionPack{
		Flags: oneOf(g, wire.PositionGrounded, wire.PositionGrounded, 0), Position: g.position(), Velocity: g.vector(oneOf(g, 0, 5)),
		Instance: g.instance(o), Stamp: g.stamp(o, wire.ChannelPosition, 1),
		TeleportStamp: g.stamp(o, wire.ChannelTeleport, teleportRarity), ForcePosition: g.stamp(o, wire.ChannelForcePosition, 8),
	}
}

func (g *generator) movement(o wire.GUID) wire.MovementData {
	return wire.MovementData{
		Stamp: g.stamp(o, wire.ChannelMovement, 1), ServerControl: g.stamp(o, wire.ChannelServerControl, 2),
		Autonomous: uint8(g.below(2)), Body: g.movementBody(),
	}
}

// Low words of commands that wire has no name for.
const (
	handCombat wire.ShortCommand = 0x3C
	bowCombat  wire.ShortCommand = 0x3F
	dead       wire.ShortCommand = 0x11
	slashMed   wire.ShortCommand = 0x5C
	wave       wire.ShortCommand = 0x87
)

func (g *generator) movementBody() wire.MovementBody {
	// The flags with which ACE charges at a target, and with which it walks up to one.
	const charge, approach = 0x1EFF0, 0x1EE4F
	stance, to := oneOf(g, wire.NonCombat.Short(), handCombat, bowCombat), g.position()
	return wire.MovementBody{
		Type:    oneOf(g, wire.Interpreted, wire.Interpreted, wire.MoveToObject, wire.MoveToPosition, wire.TurnToObject, wire.TurnToHeading),
		Options: oneOf(g, 0, 0, 0, wire.OptionLongJump), Stance: stance, Target: oneOf(g, 0, g.mover(), g.mover()),
		Cell: to.Cell, Origin: to.Origin, Heading: g.number(0, 360), RunRate: g.number(1, 4),
		State: wire.InterpretedState{
			Stance:   stance,
			Forward:  oneOf(g, wire.Ready.Short(), wire.Ready.Short(), wire.WalkForward.Short(), wire.RunForward.Short(), oneOf(g, slashMed, dead)),
			Sidestep: oneOf(g, 0, 0, wire.SideStepRight.Short()), Turn: oneOf(g, 0, 0, wire.TurnRight.Short()),
			ForwardSpeed: g.speed(), SidestepSpeed: g.speed(), TurnSpeed: g.speed(), Actions: g.actions(),
		},
		Params: wire.MoveParams{
			Flags: oneOf(g, charge, approach, uint32(g.below(1<<18))), Distance: g.number(0, 3), MinDistance: g.number(0, 2),
			FailDistance: g.number(5, 100), Speed: g.speed(), RunThreshold: g.number(0, 15), Heading: g.number(0, 360),
		},
	}
}

func (g *generator) speed() float32 { return oneOf(g, 1, g.number(-2, 3)) }

func (g *generator) actions() []wire.Action {
	var actions []wire.Action
	for g.oneIn(4) {
		actions = append(actions, wire.Action{
			Command: oneOf(g, slashMed, wave, wire.ShortCommand(g.below(0x220))),
			Stamp:   uint16(g.below(1 << 15)), Autonomous: g.oneIn(3), Speed: g.speed(),
		})
	}
	return actions
}
