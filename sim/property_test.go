package sim_test

// Laws of the core under random play. For a longer search:
//
//	go test ./sim -run Property -rapid.checks 20000 -rapid.seed 0

import (
	"cmp"
	"flag"
	"maps"
	"math"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/internal/randomplay"
	"github.com/acreplay/acreplay/sim/snapshot"
	"github.com/acreplay/acreplay/sim/wire"
)

// TestMain gives the properties a fixed seed and a quick run, which the command line can still change.
func TestMain(m *testing.M) {
	if err := cmp.Or(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "40"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var stateStep = sim.Step{Kind: sim.StepState}

func drawPlay(t *rapid.T) []sim.Step {
	return randomplay.Steps(randomplay.Options{
		Seed: rapid.Uint64().Draw(t, "seed"), Frames: 10 * rapid.IntRange(0, 30).Draw(t, "tens of frames"), Hostile: rapid.Bool().Draw(t, "hostile"),
	})
}

// drawConfig plants one bug in a quarter of the cores: the laws hold for those too.
func drawConfig(t *rapid.T) sim.Config {
	if rapid.IntRange(0, 3).Draw(t, "planted") < 3 {
		return sim.Config{}
	}
	return sim.Config{Bugs: []string{rapid.SampledFrom(sim.Bugs()).Draw(t, "bug").Name}}
}

// drawCut favours no end of the steps, as a drawn index would.
func drawCut(t *rapid.T, steps []sim.Step) int {
	return int(rapid.Uint64().Draw(t, "cut") * 0x9E3779B97F4A7C15 >> 32 % uint64(len(steps)))
}

// watcher drives a core, and adds its reports up to a state.
type watcher struct {
	*sim.Core
	t       require.TestingT
	state   sim.State
	objects map[sim.GUID]sim.Object
	lists   map[sim.GUID]sim.Lists
	// history has a line for each report.
	history []moment
	hasher  *snapshot.Hasher[sim.Report]
}

type moment struct {
	// State is the hash of the state, and Events that of the notices and played actions.
	State, Events uint64
	Sent          []string
	Ticks         []sim.Tick
}

func watch(t require.TestingT, config sim.Config) *watcher {
	core, err := sim.New(config)
	require.NoError(t, err)
	hasher, err := snapshot.NewHasher[sim.Report](snapshot.HashOptions{Omit: []string{"sim.Sent.Message"}})
	require.NoError(t, err)
	return &watcher{Core: core, t: t, hasher: hasher, objects: map[sim.GUID]sim.Object{}, lists: map[sim.GUID]sim.Lists{}}
}

// play returns the history of these steps alone.
func (w *watcher) play(steps ...sim.Step) []moment {
	w.history = nil
	require.NoError(w.t, w.Run(steps, w.take))
	return w.history
}

func (w *watcher) take(r *sim.Report) {
	if !r.ChangesOnly {
		clear(w.objects)
		clear(w.lists)
	}
	for _, g := range r.Gone {
		delete(w.objects, g)
	}
	for _, g := range r.ListsGone {
		delete(w.lists, g)
	}
	for _, o := range r.Objects {
		o.Children = slices.Clone(o.Children)
		w.objects[o.GUID] = o
	}
	for _, l := range r.Lists {
		w.lists[l.Container] = sim.Lists{Container: l.Container, Items: slices.Clone(l.Items), Packs: slices.Clone(l.Packs)}
	}
	equipment := w.state.Equipment
	if !r.ChangesOnly || r.EquipmentChanged {
		equipment = slices.Clone(r.Equipment)
	}
	w.state = r.State
	w.state.Objects, w.state.Lists, w.state.Equipment = inGUIDOrder(w.objects), inGUIDOrder(w.lists), equipment

	m := moment{State: w.hash(&w.state), Ticks: append([]sim.Tick(nil), r.Ticks...)}
	if len(r.Notices)+len(r.Played) > 0 {
		m.Events = w.hasher.Sum(&sim.Report{Notices: r.Notices, Played: r.Played})
	}
	for _, sent := range r.Sent {
		m.Sent = append(m.Sent, string(sent.Message.Bytes()))
	}
	w.history = append(w.history, m)
}

func (w *watcher) hash(s *sim.State) uint64 { return w.hasher.Sum(&sim.Report{State: *s}) }

func inGUIDOrder[T any](m map[sim.GUID]T) []T {
	values := make([]T, 0, len(m))
	for _, g := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[g])
	}
	return values
}

func requireSameHistory(t require.TestingT, want, got []moment) {
	for i := range min(len(want), len(got)) {
		require.Equal(t, want[i], got[i], "report %d", i)
	}
	require.Equal(t, len(want), len(got), "number of reports")
}

func TestPropertyReportsAddUpToTheState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, dense := watch(t, drawConfig(t)), rapid.Bool().Draw(t, "a report after every step")
		for i, step := range drawPlay(t) {
			if w.play(step); dense {
				w.play(stateStep)
			}
			if whole := w.State(); (dense || step.Kind == sim.StepState) && w.hash(whole) != w.hash(&w.state) {
				require.Equal(t, whole, &w.state, "after step %d: %+v", i, step)
				t.Fatalf("after step %d the states differ in a NaN or the sign of a zero", i)
			}
		}
	})
}

func TestPropertyCoresShareNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// The third core shares the first one's messages and inputs.
		plays := [][]sim.Step{drawPlay(t), drawPlay(t), nil}
		plays[2] = plays[0]
		var interleaved, parallel [3]*watcher
		var taken [3][]moment
		var errs [3]error
		var running sync.WaitGroup
		for i := range plays {
			interleaved[i], parallel[i] = watch(t, sim.Config{}), watch(t, sim.Config{})
			running.Go(func() { errs[i] = parallel[i].Run(plays[i], parallel[i].take) })
		}
		for step := range max(len(plays[0]), len(plays[1])) {
			for i, play := range plays {
				if step < len(play) {
					taken[i] = append(taken[i], interleaved[i].play(play[step])...)
				}
			}
		}
		running.Wait()
		for i, play := range plays {
			alone := watch(t, sim.Config{})
			want := alone.play(play...)
			require.NoError(t, errs[i])
			requireSameHistory(t, want, taken[i])
			requireSameHistory(t, want, parallel[i].history)
			require.Equal(t, alone.Save(), parallel[i].Save())
		}
	})
}

// elapsed adds up the time of the steps, which stops at the greatest Duration.
func elapsed(steps []sim.Step) (total time.Duration) {
	for _, step := range steps {
		frames := step.Frames
		if step.Kind == sim.StepAdvance {
			frames = 1
		}
		for range frames {
			total += min(max(step.Length, 0), math.MaxInt64-total)
		}
	}
	return total
}

func TestPropertyLogOffLeavesANewCoreButForTheTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		config, first := drawConfig(t), drawPlay(t)
		end := rapid.SampledFrom([]wire.Body{&wire.LogOff{}, &wire.ServerReady{}}).Draw(t, "end")
		used, fresh := watch(t, config), watch(t, config)
		used.play(append(first, sim.Step{Kind: sim.StepIn, Message: wire.New(end)}, stateStep)...)
		fresh.play(sim.Step{Kind: sim.StepAdvance, Length: elapsed(first)}, stateStep)
		require.Equal(t, fresh.Save(), used.Save())

		// Buffers that are kept for reuse are in no snapshot, and must not show either.
		afterReset := drawPlay(t)[1:]
		requireSameHistory(t, fresh.play(afterReset...), used.play(afterReset...))
	})
}

// eventful drops what a StepIdle may leave out: ticks, and reports in which nothing changed.
func eventful(before uint64, history []moment) (kept []moment) {
	for _, m := range history {
		if m.Ticks = nil; m.State != before || m.Events != 0 || m.Sent != nil {
			kept, before = append(kept, m), m.State
		}
	}
	return kept
}

func TestPropertyIdleEqualsItsFrames(t *testing.T) {
	lengths := rapid.OneOf(
		rapid.SampledFrom([]int64{40e6, 33_333_333, 16_666_666, 0, -1, 200_000, 2e9, 25e9, math.MinInt64, math.MaxInt64}),
		rapid.Int64Range(10e6, 300e6), rapid.Int64Range(0, 3e9), rapid.Int64(),
	)
	rapid.Check(t, func(t *rapid.T) {
		config, play := drawConfig(t), drawPlay(t)
		cut, length := drawCut(t, play), time.Duration(lengths.Draw(t, "length"))
		frames := rapid.Int64Range(0, 1500).Draw(t, "frames")
		idle, naive := watch(t, config), watch(t, config)
		for _, w := range []*watcher{idle, naive} {
			w.play(append(play[:cut:cut], stateStep)...)
		}
		before := idle.hash(&idle.state)
		var want []moment
		for range frames {
			want = append(want, naive.play(sim.Step{Kind: sim.StepAdvance, Length: length}, stateStep, sim.Step{Kind: sim.StepEndFrame}, stateStep)...)
		}
		got := idle.play(sim.Step{Kind: sim.StepIdle, Length: length, Frames: frames})
		requireSameHistory(t, eventful(before, want), eventful(before, got))
		assert.Equal(t, naive.Key(), idle.Key(), "key")
		requireSameHistory(t, naive.play(play[cut:]...), idle.play(play[cut:]...))
	})
}

// A law proves little if random play never gets the core to do anything.
func TestRandomPlayReachesTheWholeCore(t *testing.T) {
	w := watch(t, sim.Config{})
	reached, inputs := map[string]bool{}, map[sim.InputKind]bool{}
	note := func(what string, happened bool) { reached[what] = reached[what] || happened }
	for seed := range uint64(200) {
		steps := randomplay.Steps(randomplay.Options{Seed: seed, Frames: 300})
		for _, step := range steps {
			if step.Input != nil && step.Input.Validate() == nil {
				inputs[step.Input.Kind] = true
			}
		}
		require.NoError(t, w.Run(steps, func(r *sim.Report) {
			for _, sent := range r.Sent {
				note(sent.Message.Name(), true)
			}
			note("held", r.HeldEvents > 0)
			note("parked", r.Placeholders > 0)
			note("played", len(r.Played) > 0)
			for _, o := range r.Objects {
				note("walk", o.Motion.Node == sim.WalkNode)
				note("turn", o.Motion.Node == sim.TurnNode)
				note("stuck", o.Motion.Stuck)
				note("interpolating", o.Motion.Interpolating)
				note("attached", o.Parent != 0)
			}
		}))
	}
	assert.ElementsMatch(t, w.Hello().Inputs, slices.Collect(maps.Keys(inputs)))
	for _, what := range []string{
		"MoveToState", "AutonomousPosition", "Jump", "TargetedMeleeAttack", "TargetedMissileAttack", "CancelAttack", "GetAndWieldItem",
		"ForceObjectDescSend", "held", "parked", "played", "walk", "turn", "stuck", "interpolating", "attached",
	} {
		assert.True(t, reached[what], "%s is never reached: %v", what, reached)
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	for seed := range uint64(10) {
		// An input that asks for an item or a combat mode makes one message body.
		steps := slices.DeleteFunc(randomplay.Steps(randomplay.Options{Seed: seed, Frames: 300}), func(s sim.Step) bool {
			return s.Input != nil && !s.Input.Kind.Moves()
		})
		w := watch(t, sim.Config{})
		run := func() { require.NoError(t, w.Run(steps, func(*sim.Report) {})) }
		// Objects swap buffers from one run to the next, so it takes a while until all are large enough.
		for range 100 {
			run()
		}
		assert.Zero(t, testing.AllocsPerRun(10, run), "seed %d", seed)
	}
}
