package sim_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/internal/randomplay"
	"github.com/acreplay/acreplay/sim/wire"
)

var _ sim.Saver = (*sim.Core)(nil)

func TestPropertySaveAndRestoreChangeNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		config, play, other := drawConfig(t), drawPlay(t), drawPlay(t)
		cut := drawCut(t, play)
		unsaved, saved, fresh, used := watch(t, config), watch(t, config), watch(t, config), watch(t, config)
		unsaved.play(play[:cut]...)
		saved.play(play[:cut]...)
		used.play(other[:drawCut(t, other)]...)
		data, key := saved.Save(), saved.Key()
		require.NoError(t, fresh.Restore(data))
		require.NoError(t, used.Restore(data))
		want := unsaved.play(play[cut:]...)
		requireSameHistory(t, want, saved.play(play[cut:]...))
		require.NoError(t, saved.Restore(data))
		clear(data)
		for _, w := range []*watcher{fresh, used, saved} {
			require.Equal(t, key, w.Key())
			requireSameHistory(t, want, w.play(play[cut:]...))
			require.Equal(t, unsaved.Save(), w.Save())
		}
	})
}

// A cache keyed by Key is sound only if cores with one key do the same from then on.
func TestPropertyEqualKeysBehaveAlike(t *testing.T) {
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		config, play := drawConfig(t), drawPlay(t)
		cut := drawCut(t, play)
		swapped := slices.Clone(play[:cut])
		for i := 1; i < cut; i++ {
			if swapped[i-1].Kind == sim.StepIn && swapped[i].Kind == sim.StepIn && rapid.IntRange(0, 3).Draw(t, "swap") == 3 {
				swapped[i-1], swapped[i] = swapped[i], swapped[i-1]
			}
		}
		a, b := watch(t, config), watch(t, config)
		a.play(append(play[:cut:cut], stateStep)...)
		b.play(append(swapped, stateStep)...)
		if a.Key() == b.Key() && !slices.Equal(a.Save(), b.Save()) {
			compared++
			requireSameHistory(t, a.play(play[cut:]...), b.play(play[cut:]...))
		}
	})
	assert.Positive(t, compared)
}

const (
	somePlayer = randomplay.Player
	someItem   = randomplay.FirstObject
)

func arrives(body wire.Body) sim.Step { return sim.Step{Kind: sim.StepIn, Message: wire.New(body)} }

func created(g sim.GUID) sim.Step {
	return arrives(&wire.CreateObject{Description: wire.Description{Object: g, Physics: wire.PhysicsDesc{
		Position: wire.Position{Cell: 0xA9B40001, Rotation: wire.Quat{1}},
	}}})
}

func loggedIn(t require.TestingT, steps ...sim.Step) *watcher {
	w := watch(t, sim.Config{})
	w.play(append([]sim.Step{arrives(&wire.PlayerCreate{Player: somePlayer}), created(somePlayer)}, steps...)...)
	return w
}

func TestKey(t *testing.T) {
	type steps = []sim.Step
	a, b, second := created(someItem), created(someItem+1), sim.Step{Kind: sim.StepAdvance, Length: time.Second}
	parked := func(state, id uint32) sim.Step {
		return sim.Step{Kind: sim.StepIn, ID: id, Message: wire.New(&wire.SetState{Object: someItem, State: state, Stamp: 1})}
	}
	held := func(number uint32) sim.Step {
		return sim.Step{Kind: sim.StepIn, Message: wire.NewEvent(somePlayer, number, &wire.UseDone{})}
	}
	property := func(key uint32, stamp uint8) sim.Step {
		return arrives(&wire.PropertyInt{Object: someItem, Key: key, Stamp: stamp})
	}
	look := sim.Step{Kind: sim.StepInput, Input: &sim.Input{Kind: sim.InputMouseLook, Down: true}}
	mouse := sim.Step{Kind: sim.StepInput, Input: &sim.Input{Kind: sim.InputMouse, DX: 3}}
	for _, tc := range []struct {
		name       string
		one, other steps
		equal      bool
	}{
		{"order of creation", steps{a, b}, steps{b, a}, true},
		{"reported or not", steps{a}, steps{a, stateStep}, true},
		{"message ids", steps{parked(0, 1)}, steps{parked(0, 2)}, true},
		{"cancelled timers", steps{parked(0, 1), a}, steps{a, parked(0, 1)}, true},
		{"order of held events", steps{held(3), held(4)}, steps{held(4), held(3)}, true},
		{"order of properties", steps{a, property(5, 1), property(19, 1)}, steps{a, property(19, 1), property(5, 1)}, true},
		{"time", nil, steps{second}, false},
		{"running timers", steps{parked(0, 1), second}, steps{second, parked(0, 1)}, false},
		{"parked messages", steps{parked(0, 1)}, steps{parked(1, 1)}, false},
		{"order of parked messages", steps{parked(0, 1), parked(1, 1)}, steps{parked(1, 1), parked(0, 1)}, false},
		{"held events", steps{held(3)}, steps{held(4)}, false},
		{"property stamps", steps{a, property(19, 1)}, steps{a, property(19, 2)}, false},
		{"mouse movement not yet sampled", steps{look}, steps{look, mouse}, false},
	} {
		assert.Equal(t, tc.equal, loggedIn(t, tc.one...).Key() == loggedIn(t, tc.other...).Key(), tc.name)
	}
}

func TestRestoreRefusesOtherDataAndChangesNothing(t *testing.T) {
	w := loggedIn(t, stateStep)
	before, data := w.Save(), loggedIn(t, created(someItem)).Save()
	assert.ErrorContains(t, w.Restore(nil), "not from a core")
	assert.ErrorContains(t, w.Restore(data[:len(data)-1]), "cut short")
	assert.ErrorContains(t, w.Restore(watch(t, sim.Config{Bugs: []string{"stale-wielder"}}).Save()), "same bugs")
	assert.Equal(t, before, w.Save())
}

func BenchmarkSnapshotOf300Objects(b *testing.B) {
	w := loggedIn(b)
	for i := range sim.GUID(299) {
		w.play(created(someItem + i))
	}
	w.play(stateStep)
	data := w.Save()
	b.Run("Save", func(b *testing.B) {
		for b.Loop() {
			w.Save()
		}
		b.ReportMetric(float64(len(data)), "bytes")
	})
	b.Run("Restore", func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, w.Restore(data))
		}
	})
	b.Run("Key", func(b *testing.B) {
		for b.Loop() {
			w.Key()
		}
	})
}
