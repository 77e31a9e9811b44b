package join_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay/internal/join"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	me    wire.GUID = 0x50000007
	other wire.GUID = 0x50000009
	item  wire.GUID = 0x80000011
	coat  wire.GUID = 0x80000012
	pack  wire.GUID = 0x80000013
	ring  wire.GUID = 0x80000014
)

type log = []record.Record

func in(body wire.Body) record.Record {
	return record.Record{Kind: record.In, Message: wire.New(body)}
}

func out(body wire.Body) record.Record {
	m := wire.Build(body, 0, 1)
	return record.Record{Kind: record.Out, Message: &m}
}

func numbered(recipient wire.GUID, number uint32, body wire.Body) record.Record {
	return record.Record{Kind: record.In, Message: wire.NewEvent(recipient, number, body)}
}

// event is for tests in which the number does not matter.
func event(body wire.Body) record.Record { return numbered(me, 900, body) }

func at(t time.Duration, r record.Record) record.Record {
	r.Time = t
	return r
}

func create(g wire.GUID) record.Record {
	return in(&wire.CreateObject{Description: wire.Description{Object: g}})
}

func message(r record.Record) *wire.Message { return r.Message }

// survey returns the plan, and how many records it took to make it.
func survey(records log, player wire.GUID) (plan join.Plan, read int) {
	var s join.Survey
	for i := range records {
		read++
		if !s.Add(&records[i]) {
			break
		}
	}
	return s.Plan(player), read
}

// assumed returns the prelude's description of g as a client would decode it, or nil.
func assumed(t *testing.T, records log, g wire.GUID) *wire.Description {
	t.Helper()
	plan, _ := survey(records, me)
	for _, r := range plan.Prelude {
		m, err := wire.Decode(wire.In, r.Message.Bytes())
		require.NoError(t, err)
		if d := m.Description(); d != nil && d.Object == g {
			return d
		}
	}
	return nil
}

func TestWhoPlays(t *testing.T) { // JOIN-1
	var (
		login  = in(&wire.PlayerCreate{Player: me})
		done   = event(&wire.UseDone{})
		world  = in(&wire.SetState{Object: other})
		lobby  = in(&wire.CharacterList{})
		ready  = in(&wire.ServerReady{})
		logOff = in(&wire.LogOff{})
	)
	const unused wire.GUID = 0x5FFFFFFF
	for _, c := range []struct {
		name         string
		log          log
		given, want  wire.GUID
		prelude      bool
		guessed      bool
		leavesUnread int
	}{
		{name: "empty log"},
		{name: "own login", log: log{done, world, login, world, done}, given: other, want: me, leavesUnread: 2},
		{name: "character selection only", log: log{lobby, out(&wire.EnterWorldRequest{}), ready}, given: me},
		{name: "login after character selection", log: log{lobby, ready, done, login, world}, want: me, leavesUnread: 1},
		{name: "opens with a log-off", log: log{logOff, lobby, ready, login}, want: me},
		{name: "a later session is never joined", log: log{logOff, done, world}},
		{name: "an event names the player", log: log{world, done}, given: other, want: me, prelude: true},
		{name: "the first event decides", log: log{done, numbered(other, 1, &wire.UseDone{})}, want: me, prelude: true},
		{name: "joined session ends", log: log{done, logOff, ready, login}, want: me, prelude: true, leavesUnread: 2},
		{name: "world messages, player given", log: log{world}, given: me, want: me, prelude: true},
		{name: "world messages only", log: log{world}, want: unused, prelude: true, guessed: true},
		{name: "event for nobody", log: log{numbered(0, 1, &wire.UseDone{})}, want: unused, prelude: true, guessed: true},
		{name: "guess avoids a used guid", log: log{create(unused)}, want: unused - 1, prelude: true, guessed: true},
		{name: "movement only", log: log{out(&wire.AutonomousPosition{})}, want: unused, prelude: true, guessed: true},
		{name: "UI messages only", log: log{in(&wire.SetStackSize{Item: item})}, want: unused, prelude: true, guessed: true},
		{name: "put into the main pack", log: log{out(&wire.PutItemInContainer{Item: item, Container: me})}, want: me, prelude: true},
		{name: "asks to log off", log: log{out(&wire.LogOffRequest{Player: me}), world, logOff}, want: me, prelude: true},
		{name: "frames say nothing", log: log{{Kind: record.Frame}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			plan, read := survey(c.log, c.given)
			assert.Equal(t, c.want, plan.Player)
			assert.Equal(t, c.prelude, len(plan.Prelude) > 0, "has a prelude")
			assert.Equal(t, c.guessed, plan.Guessed, "guessed")
			assert.Equal(t, c.leavesUnread, len(c.log)-read, "records left unread")
		})
	}
}

func TestPrelude(t *testing.T) { // JOIN-2
	pose := wire.Position{Cell: 0xA9B40021, Origin: wire.Vec3{100, 20, 3}, Rotation: wire.Quat{1, 0, 0, 0}}
	plan, _ := survey(log{
		at(time.Second, out(&wire.AutonomousPosition{Position: pose})),
		in(&wire.SetState{Object: other}),
		in(&wire.InventoryRemoveObject{Item: ring}),
		out(&wire.PutItemInContainer{Item: coat, Container: pack}),
		in(&wire.PropertyGUID{Object: coat, Key: wire.KeyWielder}),
		event(&wire.PutObjInContainer{Item: coat, Container: pack}),
		event(&wire.PutObjInContainer{Item: item, Container: me}),
		out(&wire.PutItemInContainer{Item: item, Container: me}),
		event(&wire.WieldObject{Item: coat, Location: 0x200}),
	}, 0)

	describe := func(g wire.GUID, weenie wire.WeenieDesc) record.Record {
		return in(&wire.CreateObject{Description: wire.Description{Object: g, Physics: wire.PhysicsDesc{Setup: weenie.StockSetup()}, Weenie: weenie}})
	}
	const humanSetup = 0x02000001
	possessions := wire.NewPlayerDescription()
	possessions.Inventory = []wire.Content{{Item: ring}, {Item: pack, Type: 1}}
	possessions.Equipment = []wire.Placement{{Item: coat, Location: 0x200}}
	want := log{
		in(&wire.PlayerCreate{Player: me}),
		in(&wire.CreateObject{Description: wire.Description{
			Object: me, Physics: wire.PhysicsDesc{Setup: humanSetup, State: 0x00400408, Position: pose}, Weenie: wire.WeenieDesc{Behavior: 0x8},
		}}),
		numbered(me, 1, possessions),
		describe(ring, wire.WeenieDesc{Container: me}),
		describe(pack, wire.WeenieDesc{Container: me, Behavior: 0x00800000}),
		describe(coat, wire.WeenieDesc{Wielder: me, Location: 0x200, ValidLocations: 0x200}),
		describe(item, wire.WeenieDesc{}),
		numbered(me, 2, &wire.ViewContents{Container: pack}),
	}
	for i := range want {
		want[i].Assumed = true
	}
	assert.Equal(t, want, plan.Prelude)
}

func TestAssumedItems(t *testing.T) { // JOIN-3
	var (
		contain  = event(&wire.PutObjInContainer{Item: item, Container: me})
		unwield  = in(&wire.PropertyGUID{Object: item, Key: wire.KeyWielder})
		wield    = event(&wire.WieldObject{Item: item, Location: 0x40000})
		rewield  = event(&wire.WieldObject{Item: item, Location: 0x80000})
		drop     = event(&wire.PutObjectIn3D{Item: item})
		putInto  = out(&wire.PutItemInContainer{Item: ring, Container: item})
		carried  = &wire.WeenieDesc{Container: me}
		sidePack = &wire.WeenieDesc{Container: me, Behavior: 0x00800000}
		loose    = &wire.WeenieDesc{}
	)
	for name, c := range map[string]struct {
		log  log
		want *wire.WeenieDesc
	}{
		"only in world messages": {log{in(&wire.PickupEvent{Object: item}), unwield}, nil},
		"only a request's item":  {log{out(&wire.DropItem{Item: item})}, nil},
		"only a Contain's place": {log{event(&wire.PutObjInContainer{Item: ring, Container: item})}, nil},
		"described before":       {log{create(item), at(time.Hour, drop), at(2*time.Hour, create(item))}, nil},
		"described 20 s after":   {log{at(time.Second, drop), at(21*time.Second, create(item))}, nil},
		"described later still":  {log{at(time.Second, drop), at(9*time.Second, drop), at(21*time.Second+1, create(item))}, carried},
		"described next session": {log{drop, in(&wire.LogOff{}), create(item)}, carried},
		"put target":             {log{putInto}, sidePack},
		"split target":           {log{out(&wire.StackableSplitToContainer{Item: ring, Container: item})}, sidePack},
		"target of an input":     {log{{Kind: record.Input, Input: &sim.Input{Kind: sim.InputPut, Item: ring, Container: item}}}, sidePack},
		"viewed target":          {log{event(&wire.ViewContents{Container: item}), putInto}, nil},
		"closed target":          {log{putInto, event(&wire.CloseGroundContainer{Container: item})}, nil},
		"taken off, put on":      {log{unwield, contain, wield, rewield}, &wire.WeenieDesc{Wielder: me, Location: 0x40000, ValidLocations: 0xC0000}},
		"taken off for good":     {log{unwield, contain}, carried},
		"put on first":           {log{unwield, wield, contain, wield}, &wire.WeenieDesc{Container: me, ValidLocations: 0x40000}},
		"picked up":              {log{contain}, loose},
		"picked up, put on":      {log{contain, unwield, wield}, &wire.WeenieDesc{ValidLocations: 0x40000}},
		"given another wielder":  {log{in(&wire.PropertyGUID{Object: item, Key: wire.KeyWielder, Value: me}), contain}, loose},
		"container set to 0":     {log{in(&wire.PropertyGUID{Object: item, Key: wire.KeyContainer}), contain}, loose},
		"dropped, picked up":     {log{drop, contain}, carried},
		"removed":                {log{in(&wire.InventoryRemoveObject{Item: item})}, carried},
		"a focus":                {log{drop, event(&wire.PutObjInContainer{Item: item, Container: me, Type: 2})}, sidePack},
		"a stack": {
			log{in(&wire.SetStackSize{Item: item, Size: 40}), in(&wire.SetStackSize{Item: item, Size: 39})},
			&wire.WeenieDesc{Container: me, Stack: 40, MaxStack: 65535},
		},
		"an impossible stack": {
			log{in(&wire.SetStackSize{Item: item, Size: 70000})},
			&wire.WeenieDesc{Container: me, Stack: 65535, MaxStack: 65535},
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := assumed(t, c.log, item)
			if c.want == nil {
				assert.Nil(t, d)
				return
			}
			require.NotNil(t, d)
			d.Weenie.Flags, d.Weenie.Icon = 0, 0 // the codec fills these in
			assert.Equal(t, *c.want, d.Weenie)
			assert.Zero(t, d.Physics.Position.Cell)
		})
	}
}

func TestAssumedStamps(t *testing.T) { // JOIN-4
	var (
		mention  = in(&wire.InventoryRemoveObject{Item: item})
		position = wire.PositionPack{Instance: 3, Stamp: 10, TeleportStamp: 4, ForcePosition: 6}
		movement = wire.MovementData{Stamp: 20, ServerControl: 5}
		own      = wire.PlayerStamps{Instance: 3, ServerControl: 15, Teleport: 14, ForcePosition: 16}
		parent   = in(&wire.ParentEvent{Parent: me, Child: item, Instance: 3, Stamp: 10})
		full     = wire.Description{Object: me, Physics: wire.PhysicsDesc{Stamps: wire.Stamps{11, 12, 13, 14, 15, 16, 17, 18, 19}}}
	)
	for name, c := range map[string]struct {
		log  log
		of   wire.GUID
		want wire.Stamps
	}{
		"none shown": {log{mention}, item, wire.Stamps{}},
		"every channel": {log{
			in(&wire.UpdatePosition{Object: me, PositionPack: position}),
			in(&wire.UpdateMotion{Object: me, Instance: 3, MovementData: movement}),
			in(&wire.SetState{Object: me, Instance: 3, Stamp: 30}),
			in(&wire.VectorUpdate{Object: me, Instance: 3, Stamp: 40}),
			in(&wire.ObjDescEvent{Object: me, Instance: 3, Stamp: 50}),
			in(&wire.SetState{Object: me, Instance: 4, Stamp: 29}),
		}, me, wire.Stamps{9, 19, 29, 39, 4, 5, 6, 49, 3}},
		"two in one":           {log{in(&wire.PositionAndMovement{Object: me, Position: position, Movement: movement})}, me, wire.Stamps{9, 19, 0, 0, 4, 5, 6, 0, 3}},
		"wraps":                {log{in(&wire.PickupEvent{Object: item}), mention}, item, wire.Stamps{0xFFFF}},
		"a delete's instance":  {log{mention, in(&wire.DeleteObject{Object: item, Instance: 2})}, item, wire.Stamps{8: 2}},
		"a Parent's child":     {log{parent, mention}, item, wire.Stamps{9}},
		"a Parent's holder":    {log{parent}, me, wire.Stamps{8: 3}},
		"a teleport":           {log{in(&wire.PlayerTeleport{Stamp: 4})}, me, wire.Stamps{4: 4}},
		"a jump":               {log{out(&wire.Jump{Stamps: own})}, me, wire.Stamps{4: 14, 15, 16, 0, 3}},
		"the client first":     {log{out(&wire.MoveToState{Stamps: own}), in(&wire.UpdatePosition{Object: me, PositionPack: position})}, me, wire.Stamps{9, 0, 0, 0, 14, 15, 16, 0, 3}},
		"the server first":     {log{in(&wire.UpdatePosition{Object: me, PositionPack: position}), out(&wire.MoveToState{Stamps: own})}, me, wire.Stamps{9, 0, 0, 0, 4, 15, 6, 0, 3}},
		"a real Create, later": {log{in(&wire.CreateObject{Description: full})}, me, wire.Stamps{10, 11, 12, 13, 15, 16, 17, 17, 19}},
	} {
		t.Run(name, func(t *testing.T) {
			d := assumed(t, c.log, c.of)
			require.NotNil(t, d)
			assert.Equal(t, c.want, d.Physics.Stamps)
		})
	}
}

func TestPlayerStartsAtItsFirstPosition(t *testing.T) { // JOIN-2
	pose := func(x float32) wire.Position {
		return wire.Position{Cell: 0xA9B40001, Origin: wire.Vec3{x, 1, 0}, Rotation: wire.Quat{1, 0, 0, 0}}
	}
	var (
		stranger = in(&wire.UpdatePosition{Object: other, PositionPack: wire.PositionPack{Position: pose(1)}})
		server   = in(&wire.UpdatePosition{Object: me, PositionPack: wire.PositionPack{Position: pose(2)}})
		client   = out(&wire.AutonomousPosition{Position: pose(3)})
		nowhere  = out(&wire.Jump{Form: wire.JumpPadded})
	)
	assert.Equal(t, pose(2), assumed(t, log{stranger, server, client}, me).Physics.Position)
	assert.Equal(t, pose(3), assumed(t, log{nowhere, client, server}, me).Physics.Position)
	assert.Zero(t, assumed(t, log{stranger}, me).Physics.Position.Cell)
}
