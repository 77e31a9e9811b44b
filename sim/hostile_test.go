package sim_test

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/internal/randomplay"
	"github.com/acreplay/acreplay/sim/wire"
)

// fuzzedBodies holds one of each message that the core acts on.
var fuzzedBodies = []wire.Body{
	&wire.PlayerCreate{}, &wire.CreateObject{}, &wire.UpdateObject{}, &wire.ObjDescEvent{}, &wire.DeleteObject{}, &wire.ParentEvent{},
	&wire.PickupEvent{}, &wire.SetState{}, &wire.UpdatePosition{}, &wire.UpdateMotion{}, &wire.PositionAndMovement{},
	&wire.VectorUpdate{}, &wire.PlayerTeleport{}, &wire.InventoryRemoveObject{}, &wire.SetStackSize{}, &wire.PropertyInt{},
	&wire.PropertyGUID{}, &wire.PlayerDescription{}, &wire.PutObjInContainer{}, &wire.WieldObject{}, &wire.PutObjectIn3D{},
	&wire.ViewContents{}, &wire.CloseGroundContainer{}, &wire.InventoryServerSaveFailed{}, &wire.UseDone{}, &wire.AttackDone{},
	&wire.CommenceAttack{}, &wire.MoveToState{}, &wire.AutonomousPosition{}, &wire.Jump{}, &wire.Attack{}, &wire.ChangeCombatMode{},
	&wire.GetAndWieldItem{}, &wire.PutItemInContainer{}, &wire.DropItem{}, &wire.StackableMerge{}, &wire.Use{},
}

func pick[T any](c fuzz.Continue, values ...T) T { return values[c.Intn(len(values))] }

// hostileFills keep guids, stamps and kinds in ranges that get past the core's gates.
var hostileFills = []any{
	func(f *float32, c fuzz.Continue) {
		nan, infinity := float32(math.NaN()), float32(math.Inf(1))
		*f = pick[float32](c, 1, -1) * pick(c, 0, 1, 1, 192, 200*c.Float32(), nan, infinity, math.MaxFloat32, math.Float32frombits(c.Uint32()))
	},
	func(g *wire.GUID, c fuzz.Continue) {
		other := randomplay.FirstObject + wire.GUID(c.Intn(randomplay.Objects))
		*g = pick(c, 0, randomplay.Player, other, other)
	},
	func(s *wire.Stamp, c fuzz.Continue) { *s = wire.Stamp(pick(c, 0, 0, c.Intn(100), c.Int())) },
	func(n *uint32, c fuzz.Continue) { *n = pick(c, 0, uint32(c.Intn(64)), c.Uint32(), math.MaxUint32) },
	func(cell *wire.CellID, c fuzz.Continue) {
		*cell = pick(c, 0, 0xA9B20001, 0xA9B20105, 0xA9B2FFFF, 1, 0xFEFE0040, 0xFFFF0001, wire.CellID(c.Uint32()))
	},
	func(q *wire.Quat, c fuzz.Continue) {
		if *q = pick(c, wire.Quat{1}, wire.Quat{0.5, 0.5, 0.5, 0.5}, wire.Quat{0, 1}, wire.Quat{1.0004999}); c.Intn(4) == 0 {
			c.Fuzz(&q[c.Intn(4)])
		}
	},
	func(kind *wire.MovementType, c fuzz.Continue) {
		*kind = pick[wire.MovementType](c, 0, 0, 6, 7, 8, 9, 3)
	},
	func(word *wire.ShortCommand, c fuzz.Continue) {
		*word = wire.ShortCommand(pick(c, c.Intn(0x15), c.Int()))
	},
	func(*wire.PlayerOptions, fuzz.Continue) {},
	func(step *sim.Step, c fuzz.Continue) {
		body := reflect.New(reflect.TypeOf(pick(c, fuzzedBodies...)).Elem()).Interface().(wire.Body)
		c.Fuzz(body)
		m := wire.Build(body, pick(c, 0, 0, randomplay.Player), uint32(c.Intn(8)))
		if *step = (sim.Step{Kind: sim.StepIn, Message: &m}); m.Dir == wire.Out {
			step.Kind = sim.StepOut
		}
		if c.Intn(8) == 0 {
			*step = sim.Step{Kind: sim.StepInput, Input: new(sim.Input)}
			c.Fuzz(step.Input)
		}
	},
}

func finite(numbers ...float32) bool {
	return !slices.ContainsFunc(numbers, func(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) })
}

// validPosition is POS-3 and POS-8, apart from the core's own code.
func validPosition(p wire.Position) bool {
	low, norm := p.Cell&0xFFFF, 0.0
	for _, c := range p.Rotation {
		norm += float64(c) * float64(c)
	}
	return p.Cell>>24 <= 0xFE && p.Cell>>16&0xFF <= 0xFE && (low >= 1 && low <= 0x40 || low >= 0x100 && low != 0xFFFE) &&
		finite(p.Origin[:]...) && math.Abs(norm-1) <= 0.001
}

func requireSound(t *rapid.T, r *sim.Report) {
	for _, o := range r.Objects {
		if o.Cell != 0 && !validPosition(wire.Position{Cell: o.Cell, Origin: o.Origin, Rotation: o.Rotation}) ||
			!finite(o.Velocity[:]...) || !finite(o.Motion.Omega[:]...) || !finite(o.Motion.Ground) {
			t.Fatalf("step %d leaves %+v", r.Step, o)
		}
	}
	for _, sent := range r.Sent {
		sound := true
		switch m := sent.Message.Body.(type) {
		case *wire.MoveToState:
			sound = validPosition(m.Position) && finite(m.State.Forward.Speed, m.State.Sidestep.Speed, m.State.Turn.Speed)
		case *wire.AutonomousPosition:
			sound = validPosition(m.Position)
		case *wire.Jump:
			sound = validPosition(m.Position) && finite(m.Velocity[:]...) && finite(m.Extent)
		}
		if !sound {
			t.Fatalf("step %d sends %v", sent.Step, sent.Message)
		}
	}
}

func TestPropertyHostileStepsLeaveTheCoreSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Int64().Draw(t, "seed")
		filler := fuzz.NewWithSeed(seed).NilChance(0.4).NumElements(0, 3).Funcs(hostileFills...)
		play := randomplay.Steps(randomplay.Options{Seed: uint64(seed), Frames: 10 * rapid.IntRange(1, 40).Draw(t, "tens of frames"), Hostile: true})
		gap := rapid.SampledFrom([]int{20, 3, math.MaxInt}).Draw(t, "steps between filled ones")
		var steps []sim.Step
		for i, step := range play {
			if steps = append(steps, step); (i+1)%gap == 0 {
				var filled sim.Step
				filler.Fuzz(&filled)
				steps = append(steps, filled, stateStep)
			}
		}
		require.NoError(t, watch(t, sim.Config{}).Run(steps, func(r *sim.Report) { requireSound(t, r) }))
	})
}

func TestStepsThatLackTheirPayloadDoNothing(t *testing.T) {
	w := loggedIn(t)
	key := w.Key()
	w.play(sim.Step{}, sim.Step{Kind: 200}, sim.Step{Kind: sim.StepInput}, sim.Step{Kind: sim.StepIn}, sim.Step{Kind: sim.StepOut},
		sim.Step{Kind: sim.StepIdle, Length: time.Second, Frames: -1})
	require.Equal(t, key, w.Key())
}

func TestEndlessIdlingEndsWhenNothingMoves(t *testing.T) {
	for _, length := range []time.Duration{math.MinInt64, -1, 0, 1, 200_001, time.Second / 60, time.Second, time.Hour, math.MaxInt64} {
		w := loggedIn(t, created(someItem), arrives(&wire.InventoryRemoveObject{Item: someItem}))
		reports := 0
		require.NoError(t, w.Run([]sim.Step{{Kind: sim.StepIdle, Length: length, Frames: math.MaxInt64}}, func(*sim.Report) {
			reports++
			require.Less(t, reports, 100, "frames of %v are not skipped", length)
		}))
	}
}
