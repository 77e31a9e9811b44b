package excuse_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay/internal/excuse"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

var names = map[string]sim.GUID{"player": 0x50000001, "rival": 0x50000002, "bow": 0x80000001, "chest": 0x80000002, "corpse": 0x80000003}

const (
	create   = "CreateObject guid=bow cell=0xA9B4001F"
	remove   = "InventoryRemoveObject item=bow"
	destroy  = "DeleteObject guid=bow"
	state    = "SetState guid=bow stamp=1"
	put      = "PutObjInContainer item=bow container=player"
	stack    = "SetStackSize item=bow stack=1 stamp=1"
	value    = "PublicUpdatePropertyInt guid=bow key=Value value=3"
	rival    = "CreateObject guid=rival cell=0xA9B4001F"
	inHand   = "ParentEvent parent=rival child=bow stamp=1"
	fall     = "UpdatePosition guid=bow cell=0xA9B4001F stamp=2"
	wield    = "WieldObject item=bow location=MissileWeapon"
	overtake = 1500 * time.Millisecond
)

// story is some messages, sent a second apart after a login, of which one is delayed.
type story struct {
	name  string
	lines []string
	late  int
	delay time.Duration
	// want is part of the reason why the bow is excused, or "" if it is not.
	want string
}

// play returns the core's trace, and when each message was sent.
func (s story) play(t *testing.T, delay time.Duration, op uint32) (*trace.Trace, map[uint32]excuse.Emitted) {
	login := []string{"PlayerCreate guid=player", "CreateObject guid=player", "PlayerDescription"}
	speller, emitted := wire.Speller{Names: names}, map[uint32]excuse.Emitted{}
	arrivals := map[time.Duration][]sim.Step{}
	for i, line := range slices.Concat(login, s.lines) {
		m, err := speller.Parse(wire.In, line)
		require.NoError(t, err)
		id, at := uint32(i+1), time.Duration(i)*time.Second
		emitted[id] = excuse.Emitted{Time: at, Op: op}
		if i-len(login) == s.late {
			at += delay
		}
		arrivals[at] = append(arrivals[at], sim.Step{Kind: sim.StepIn, Message: m, ID: id})
	}
	const frame = 100 * time.Millisecond
	var steps []sim.Step
	for now := time.Duration(0); now < 70*time.Second; now += frame {
		steps = append(append(steps, arrivals[now]...), sim.Step{Kind: sim.StepEndFrame}, sim.Step{Kind: sim.StepAdvance, Length: frame})
	}
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	var told trace.Trace
	core.Trace(&told)
	require.NoError(t, core.Run(steps, nil))
	return &told, emitted
}

func (s story) check(t *testing.T, x *excuse.Excuses) {
	t.Helper()
	if why := x.Reason(names["bow"]); s.want == "" {
		assert.Empty(t, why)
	} else {
		assert.Contains(t, why, s.want)
	}
	assert.Empty(t, x.Reason(names["player"]))
}

func (s story) againstTheServer(t *testing.T, op uint32) {
	run, emitted := s.play(t, s.delay, op)
	s.check(t, excuse.New(run, nil, emitted))
}

func (s story) againstTheBaseline(t *testing.T) {
	run, _ := s.play(t, s.delay, 0)
	baseline, _ := s.play(t, 0, 0)
	s.check(t, excuse.New(run, baseline, nil))
}

// swapped is a story whose last two messages change places.
func swapped(name, want string, lines ...string) story {
	return story{name, lines, len(lines) - 2, overtake, want}
}

func TestExcusesOfEitherOracle(t *testing.T) {
	for _, s := range []story{
		{"nothing is late", []string{create, put, destroy, create}, 0, 0, ""},
		swapped("two stamped messages", "", create, state, "PickupEvent guid=bow stamp=1"),
		swapped("stamped and its create", "", create, state),
		swapped("stamped and its parent's create", "overtook", create, "CreateObject guid=rival children=bow:LeftHand", "PickupEvent guid=bow stamp=1"),
		swapped("stamped and a move", "", create, state, put),
		swapped("stamped and a view", "", create, "ViewContents container=chest items=bow", state),
		swapped("stamped and a property", "", create, state, value),
		swapped("stamped and an update", "UpdateObject overtook SetState", create, state, "UpdateObject guid=bow"),
		swapped("a delete and then stamped", "SetState overtook DeleteObject", create, destroy, state),
		swapped("a child and its parent's delete", "parent's last life", rival, "DeleteObject guid=rival", "CreateObject guid=bow parent=rival:RightHand"),
		swapped("a child and its parent's refresh", "", rival, rival, "CreateObject guid=bow parent=rival:RightHand"),
		swapped("a fall from another's hand and a wield", "WieldObject overtook UpdatePosition", rival, create, inHand, fall, wield),
		swapped("any other position and a wield", "", create, fall, wield),
		swapped("two stacks", "", create, stack, "SetStackSize item=bow stack=2 stamp=2"),
		swapped("a stack and an event", "", create, put, stack),
		swapped("a stack and another property", "", create, stack, value),
		swapped("a stack and its own property", "overtook", create, stack, "PublicUpdatePropertyInt guid=bow key=Stack value=2 stamp=2"),
		swapped("a create and a stack", "SetStackSize overtook CreateObject", create, stack),
		swapped("a create and a move", "PutObjInContainer overtook CreateObject", create, put),
		swapped("a delete and a create", "CreateObject overtook DeleteObject", create, destroy, create),
		swapped("events are put back in order", "", create, put, "PutObjectIn3D item=bow"),
		swapped("no guid in common", "", create, put, rival),
		swapped("a close names the contents", "overtook", "ViewContents container=chest items=bow", "CloseGroundContainer container=chest", "CreateObject guid=bow container=chest"),
		{"a parked delete and a later create", []string{destroy, create}, 0, 0, "parked DeleteObject"},
		{"a parked delete alone", []string{create, destroy, destroy}, 0, 0, ""},
		{"a future instance", []string{create, state + " instance=1"}, 0, 0, "before its instance"},
		{"a past instance", []string{create + " instance=1", state}, 0, 0, ""},
		swapped("the parent is excused", "holds it", rival, create, inHand, "DeleteObject guid=rival", rival),
		swapped("the parent is not", "", rival, create, inHand, rival, "SetState guid=rival stamp=1"),
	} {
		t.Run(s.name+", by emission", func(t *testing.T) { s.againstTheServer(t, 0) })
		t.Run(s.name+", by baseline", s.againstTheBaseline)
	}
}

func TestExcusesByEmissionAlone(t *testing.T) {
	for _, s := range []story{
		swapped("stamped and then a delete", "", create, state, destroy),
		{"it expires with a message under way", []string{create, remove, state}, 2, 26 * time.Second, "expired"},
		{"the message is in time", []string{create, remove, state}, 2, 20 * time.Second, ""},
	} {
		t.Run(s.name, func(t *testing.T) { s.againstTheServer(t, 0) })
	}
}

func TestOneOperationAgreesWithItself(t *testing.T) {
	for _, s := range []story{
		swapped("a create and a move", "", create, put),
		swapped("but not a delete and a create", "overtook", create, destroy, create),
		swapped("nor a create and a delete", "overtook", create, destroy),
	} {
		t.Run(s.name, func(t *testing.T) { s.againstTheServer(t, 7) })
	}
}

func TestExcusesOfTheBaselineAlone(t *testing.T) {
	const chest, corpse = "CreateObject guid=chest cell=0xA9B4001F", "CreateObject guid=corpse cell=0xA9B4001F"
	for _, s := range []story{
		{"handled in one run only", []string{create, state}, 0, 30 * time.Second, "SetState was handled in one order only"},
		{"handled in both", []string{create, state}, 0, 20 * time.Second, ""},
		swapped("a new ground container names the old one's contents", "overtook",
			chest, corpse, "ViewContents container=chest items=bow", "CreateObject guid=bow container=chest", "ViewContents container=corpse"),
		swapped("another view does not", "",
			chest, "ViewContents container=chest items=bow", "CreateObject guid=bow container=chest", "ViewContents container=corpse"),
	} {
		t.Run(s.name, s.againstTheBaseline)
	}
}
