package conform

import (
	"reflect"
	"slices"

	"github.com/acreplay/acreplay/sim/wire"
)

// The guids of a layout's session.
const (
	player  wire.GUID = 0x50000001
	subject wire.GUID = 0x80000010
	other   wire.GUID = 0x80000011
	fresh   wire.GUID = 0x80000012
	// carried is in the player's pack, and stored in other.
	carried wire.GUID = 0x80000020
	stored  wire.GUID = 0x80000021
)

var here = wire.Position{Cell: 0xA9B40019, Origin: wire.Vec3{84, 9, 94}, Rotation: wire.Quat{1, 0, 0, 0}}

// branch is one way through a message's layout. The first of each kind of message has no name, and is its plainest form.
type branch struct {
	name string
	body wire.Body
	// unsent says that neither ACE nor the last retail servers write it.
	unsent bool
	// silent says that it changes no state. Such a message can fail a check, but no check claims that it is read.
	silent bool
	// after is a message that must come first, or nil.
	after wire.Body
}

// eachField calls add with a copy of base for each field that full sets, with that field added, and then with all added.
func eachField[T any](base, full T, add func(name string, value T)) {
	all, fields := base, reflect.ValueOf(full)
	for i := range fields.NumField() {
		if field := fields.Field(i); !field.IsZero() {
			one := base
			reflect.ValueOf(&one).Elem().Field(i).Set(field)
			reflect.ValueOf(&all).Elem().Field(i).Set(field)
			add(fields.Type().Field(i).Name, one)
		}
	}
	add("every field of "+fields.Type().Name(), all)
}

func table[T any](key uint32, value T) wire.Table[T] {
	return wire.Table[T]{Buckets: 8, Entries: []wire.TableEntry[T]{{Key: key, Value: value}}}
}

var (
	fullWeenie = wire.WeenieDesc{
		PluralName: "Apples", ItemCapacity: 24, ContainerCapacity: 7, AmmoType: 1, Value: 5, Usable: 8, UseRadius: 1.5, TargetType: 16,
		UIEffects: 1, CombatUse: 1, Structure: 3, MaxStructure: 9, Stack: 2, MaxStack: 25, ValidLocations: wire.Held, Priority: 8,
		RadarColor: 2, RadarBehavior: 4, Script: 88, Workmanship: 5, Burden: 50, Spell: 2, HouseOwner: player,
		House:         &wire.HouseRestrictions{Version: 0x10000002, Guests: wire.Table[uint32]{Buckets: 768, Entries: table(uint32(player), uint32(1)).Entries}},
		HookItemTypes: 1, Monarch: player, HookType: 2, IconOverlay: 0x06001234, IconUnderlay: 0x06001235, Material: 20, Cooldown: 7,
		CooldownSeconds: 30, PetOwner: player, Class: 0x9000, Icon: 0x06009000,
	}
	fullPhysics = wire.PhysicsDesc{
		Placement: 101, MotionTable: 0x09000001, SoundTable: 0x20000001, EffectTable: 0x34000001, Scale: 1.5, Friction: 0.5,
		Elasticity: 0.25, Translucency: 0.5, Velocity: wire.Vec3{0, 0, 0.01}, Acceleration: wire.Vec3{0, 0, -9.8}, Omega: wire.Vec3{0, 0, 0.01},
		Script: 88, ScriptIntensity: 1,
	}
	fullAppearance = wire.ObjDesc{
		Subpalettes: []wire.Subpalette{{Palette: 0x040002B6, Length: 24}},
		Textures:    []wire.TextureChange{{Part: 16, Old: 0x05000098, New: 0x05009000}},
		Parts:       []wire.PartChange{{Part: 16, Mesh: 0x01004800}},
	}
)

func appearances(add func(name string, looks wire.ObjDesc)) {
	eachField(wire.ObjDesc{Palette: 0x0400007E}, fullAppearance, add)
	add("an id packed as retail packs it", wire.ObjDesc{Parts: fullAppearance.Parts, RetailPacking: true})
}

func descriptionBranches() []branch {
	plain := wire.Description{Object: fresh, Weenie: wire.WeenieDesc{Name: "Apple", Class: 258}, Physics: wire.PhysicsDesc{Position: here}}
	plain.Physics.Setup = plain.Weenie.StockSetup()
	branches := []branch{{body: &wire.CreateObject{Description: plain}}}
	vary := func(name string, change func(*wire.Description)) {
		d := plain
		change(&d)
		branches = append(branches, branch{name: name, body: &wire.CreateObject{Description: d}})
	}
	appearances(func(name string, looks wire.ObjDesc) { vary(name, func(d *wire.Description) { d.Appearance = looks }) })
	eachField(plain.Physics, fullPhysics, func(name string, p wire.PhysicsDesc) { vary(name, func(d *wire.Description) { d.Physics = p }) })
	eachField(plain.Weenie, fullWeenie, func(name string, w wire.WeenieDesc) { vary(name, func(d *wire.Description) { d.Weenie = w }) })
	motions(func(name string, m wire.MovementBody) {
		vary(name, func(d *wire.Description) { d.Physics.Movement = &m })
	})
	vary("Container", func(d *wire.Description) { d.Weenie.Container, d.Physics.Position = player, wire.Position{} })
	vary("Parent, Wielder and Location", func(d *wire.Description) {
		d.Physics.Parent, d.Weenie.Wielder, d.Weenie.Location = wire.Link{Object: subject, Location: 1}, subject, wire.Held
	})
	vary("Children", func(d *wire.Description) { d.Physics.Children = []wire.Link{{Object: fresh + 1, Location: 1}} })
	plain.Object = other
	plain.Physics.State = wire.StateEthereal
	plain.Physics.Position.Origin[0]++
	return append(branches, branch{body: &wire.UpdateObject{Description: plain}})
}

func appearanceBranches() []branch {
	branches := []branch{{body: &wire.ObjDescEvent{Object: subject, Stamp: 1}, silent: true}}
	appearances(func(name string, looks wire.ObjDesc) {
		branches = append(branches, branch{name: name, body: &wire.ObjDescEvent{Object: subject, Appearance: looks, Stamp: 1}})
	})
	return branches
}

func motions(add func(name string, m wire.MovementBody)) {
	const walk, sidestep, turn, wave = 0x05, 0x0F, 0x0D, 0x87
	stance, params := wire.NonCombat.Short(), wire.DefaultMoveParams()
	full := wire.InterpretedState{
		Stance: 0x3C, Forward: walk, Sidestep: sidestep, Turn: turn, ForwardSpeed: 0.5, SidestepSpeed: 0.5, TurnSpeed: 0.5,
		Actions: []wire.Action{{Command: wave, Stamp: 1, Speed: 1}},
	}
	eachField(wire.IdleInterpreted(), full, func(name string, s wire.InterpretedState) { add(name, wire.MovementBody{Stance: s.Stance, State: s}) })
	add("a sticky object", wire.MovementBody{Stance: stance, State: wire.IdleInterpreted(), Target: other})
	for i, name := range []string{"MoveToObject", "MoveToPosition", "TurnToObject", "TurnToHeading"} {
		add(name, wire.MovementBody{
			Type: wire.MoveToObject + wire.MovementType(i), Stance: stance, Target: other, Cell: here.Cell, Origin: here.Origin, Params: params, RunRate: 1,
		})
	}
}

func movementBranches() []branch {
	idle := wire.MovementData{Stamp: 1, ServerControl: 1, Body: wire.MovementBody{Stance: wire.NonCombat.Short(), State: wire.IdleInterpreted()}}
	plain := wire.PositionPack{Flags: wire.PositionGrounded, Position: here, Stamp: 1}
	plain.Position.Origin[0]++
	branches := []branch{
		{body: &wire.UpdatePosition{Object: subject, PositionPack: plain}},
		{body: &wire.PositionAndMovement{Object: subject, Position: plain, Movement: idle}},
		{body: &wire.UpdateMotion{Object: subject, MovementData: idle}},
		{body: &wire.VectorUpdate{Object: subject, Velocity: wire.Vec3{0, 0, 1}, Stamp: 1}},
		{body: &wire.PlayerTeleport{Stamp: 1}, silent: true},
	}
	addPosition := func(name string, p wire.PositionPack) {
		branches = append(branches, branch{name: name, body: &wire.UpdatePosition{Object: subject, PositionPack: p}})
	}
	eachField(plain, wire.PositionPack{Velocity: wire.Vec3{0, 0, 1}, Placement: 101}, addPosition)
	for i, part := range []string{"w", "x", "y", "z"} {
		const omitsW = 0x8
		p := plain
		if p.Flags |= omitsW << i; part == "w" {
			p.Position.Rotation = wire.Quat{0, 0, 0, 1}
		}
		addPosition("a rotation that omits "+part, p)
	}
	motions(func(name string, m wire.MovementBody) {
		moved := idle
		moved.Body = m
		branches = append(branches, branch{name: name, body: &wire.UpdateMotion{Object: subject, MovementData: moved}})
	})
	return branches
}

var (
	fullProperties = wire.Properties{
		Ints: table(25, int32(5)), Int64s: table(1, int64(1000)), Bools: table(4, uint32(1)), Floats: table(125, 1.0), Strings: table(1, "Player"),
		DataIDs: table(2, uint32(0x09000001)), GUIDs: table(26, player), Positions: table(14, here),
	}
	enchantment   = wire.Enchantment{Spell: 2, Layer: 1, Category: 1, HasSet: 1, Power: 1, Duration: 900, Caster: player, ModifierType: 0x9001, Key: 1, Value: 10}
	fullQualities = wire.Qualities{
		Skills: table(24, wire.Skill{Adjust: 1, Training: 2}), Spells: table(2, float32(2)), Vitae: enchantment,
		Multiplicative: []wire.Enchantment{enchantment}, Additive: []wire.Enchantment{enchantment}, Cooldowns: []wire.Enchantment{enchantment},
	}
	fullOptions = wire.PlayerOptions{
		Shortcuts: []wire.Shortcut{{Object: other}}, SpellBars: [8][]uint32{{2}, 7: {2}}, Components: table(690, int32(5)), Windows: wire.SampleWindows(),
	}
	unsentOptions = wire.PlayerOptions{
		TimeFormat: "%H:%M", Ints: table(1, int32(1)), Bools: table(1, uint32(1)), Floats: table(1, 1.0), Strings: table(1, "text"),
	}
)

func playerBranches() []branch {
	// These two come last in the message, so they show whether all before them was read.
	plain := *listing(carried)
	plain.Equipment = []wire.Placement{{Item: fresh, Location: wire.Held}}
	branches := []branch{{body: &plain}}
	unsent := false
	vary := func(name string, change func(*wire.PlayerDescription)) {
		d := plain
		change(&d)
		branches = append(branches, branch{name: name, body: &d, unsent: unsent})
	}
	addOptions := func(name string, o wire.PlayerOptions) {
		vary("the option "+name, func(d *wire.PlayerDescription) { d.Options = o })
	}
	eachField(plain.Properties, fullProperties, func(name string, p wire.Properties) {
		vary(name, func(d *wire.PlayerDescription) { d.Properties = p })
	})
	eachField(plain.Qualities, fullQualities, func(name string, q wire.Qualities) {
		vary(name, func(d *wire.PlayerDescription) { d.Qualities = q })
	})
	eachField(plain.Options, fullOptions, addOptions)
	vary("a pack", func(d *wire.PlayerDescription) {
		d.Inventory = []wire.Content{{Item: carried}, {Item: fresh + 1, Type: 1}}
	})

	unsent = true
	eachField(plain.Options, unsentOptions, addOptions)
	const eightBars = 0x400
	for i, flag := range []uint32{0, 0x4, 0x10} {
		vary([]string{"one spell bar", "five spell bars", "seven spell bars"}[i], func(d *wire.PlayerDescription) {
			d.Options.Flags = d.Options.Flags&^eightBars | flag
		})
	}
	return branches
}

// plainest returns a branch for each of some messages whose layouts have no optional part.
func plainest(silent bool, bodies ...wire.Body) []branch {
	branches := make([]branch, len(bodies))
	for i, body := range bodies {
		branches[i] = branch{body: body, silent: silent}
	}
	return branches
}

func fixedBranches() []branch {
	const level, monarch = 25, 26
	return slices.Concat(plainest(false,
		&wire.DeleteObject{Object: subject}, &wire.ParentEvent{Parent: other, Child: subject, Location: 1, Stamp: 1}, &wire.PickupEvent{Object: subject, Stamp: 1},
		&wire.SetState{Object: other, State: wire.StateEthereal, Stamp: 1}, &wire.SetStackSize{Item: carried, Size: 2}, &wire.InventoryRemoveObject{Item: carried},
	), plainest(true,
		&wire.PropertyInt{Object: other, Key: level, Value: 2}, &wire.PropertyInt{Private: true, Key: level, Value: 2},
		&wire.PropertyGUID{Object: other, Key: monarch, Value: player}, &wire.PropertyGUID{Private: true, Key: monarch, Value: player},
	))
}

func eventBranches() []branch {
	view := &wire.ViewContents{Container: other, Contents: []wire.Content{{Item: stored}}}
	return slices.Concat(plainest(false,
		&wire.PutObjInContainer{Item: stored, Container: player}, &wire.WieldObject{Item: carried, Location: wire.Held}, &wire.PutObjectIn3D{Item: carried}, view,
	), []branch{{body: &wire.CloseGroundContainer{Container: other}, after: view}}, plainest(true,
		&wire.InventoryServerSaveFailed{Item: other}, &wire.UseDone{}, &wire.WeenieError{Error: 0x1D}, &wire.WeenieErrorWithString{Error: 0x1E, Text: "Rival"},
		&wire.AttackDone{}, &wire.CommenceAttack{}, &wire.AttackerNotification{Name: "Rival", DamageType: 1, Damage: 1},
		&wire.DefenderNotification{Name: "Rival", DamageType: 1, Damage: 1}, &wire.EvasionAttackerNotification{Name: "Rival"},
		&wire.EvasionDefenderNotification{Name: "Rival"}, &wire.VictimNotification{Text: "You die."}, &wire.KillerNotification{Text: "It dies."},
		&wire.UpdateHealth{},
	))
}
