package race_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/fuzz/internal/race"
	"github.com/acreplay/acreplay/fuzz/internal/shrink"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

var wide = race.Bounds{PlainDelay: 100 * time.Millisecond, LossDelay: 15 * time.Second, Size: 16, States: 1 << 20}

type outcomes = map[race.Outcome]bool

func newCore(t require.TestingT) *sim.Core {
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	return core
}

// naive replays the whole log for every permutation of the records at the
// indexes of window. It returns each way in which an object can end up otherwise.
func naive(t require.TestingT, records []replay.Record, window []int) (found outcomes, runs int64) {
	core, end := newCore(t), records[len(records)-1].Time+26*time.Second
	play := func(records []replay.Record) *sim.State {
		state, err := replay.StateAt(replay.NewLog("order", replay.Header{Order: replay.OrderLoss}, records), core, end, replay.Options{})
		require.NoError(t, err)
		return state
	}
	baseline, found := play(records), outcomes{}
	var visit func(order []int)
	visit = func(order []int) {
		for _, i := range window {
			if !slices.Contains(order, i) {
				visit(append(order, i))
			}
		}
		if len(order) == len(window) {
			runs++
			for _, d := range invariants.Compare(baseline, play(delayed(records, order))) {
				found[d] = true
			}
		}
	}
	visit(nil)
	return found, runs
}

// delayed holds each record of order back until those before it in order have come.
func delayed(records []replay.Record, order []int) (arrived []replay.Record) {
	waiting := order
	for i, r := range records {
		if !slices.Contains(order, i) {
			arrived = append(arrived, r)
		}
		for ; len(waiting) > 0 && waiting[0] <= i; waiting = waiting[1:] {
			late := records[waiting[0]]
			late.Time = r.Time
			arrived = append(arrived, late)
		}
	}
	return arrived
}

// reduced is naive by the search. The other messages are marked as assumed, which keeps them in place.
func reduced(t *testing.T, client sim.Client, records []replay.Record, window []int) (found outcomes, runs int64) {
	records, found = slices.Clone(records), outcomes{}
	for i := range records {
		records[i].Assumed = records[i].Kind == replay.RecordIn && !slices.Contains(window, i)
	}
	var sessions []*race.Session
	require.NoError(t, race.Sessions(replay.NewLog("window", replay.Header{Order: replay.OrderLoss}, records), 0, func(s *race.Session) error {
		sessions = append(sessions, s)
		return s.Prepare(client)
	}))
	for _, w := range sessions[0].Windows(wide) {
		result, err := w.Search(t.Context(), client)
		require.NoError(t, err)
		require.False(t, result.Cut)
		require.Equal(t, len(result.Outcomes) > 1, len(result.Races) > 0, "a second outcome has a race, and no race is without one")
		runs += result.Runs
		for o := range result.Outcomes {
			if sim.ParseField(o.Field)&(sim.FieldQualities|sim.FieldDetails) == 0 { // naive compares only objects
				found[o] = true
			}
		}
	}
	delete(found, race.Outcome{})
	return found, runs
}

// drawWindow picks up to five messages of a generated session, and deletes those
// between them. Most name one object, since few others race.
func drawWindow(t *rapid.T) (records []replay.Record, window []int) {
	hello := newCore(t).Hello()
	if rapid.Bool().Draw(t, "without inputs") {
		hello.Inputs = nil
	}
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	records, err := fuzz.Session(rng, hello, replay.OrderWire).Joined(0)
	require.NoError(t, err)
	records = slices.DeleteFunc(records, func(r replay.Record) bool { return r.Expected != nil })
	var inbound []int
	for i := range records {
		if records[i].Delay = 0; records[i].Kind == replay.RecordIn {
			if records[i].Message.EndsSession() {
				records = records[:i]
				break
			}
			inbound = append(inbound, i)
		}
	}
	inbound = inbound[rng.IntN(len(inbound)):]
	first := records[inbound[0]]
	focus, kept := first.Message.Subject, slices.Clone(records[:inbound[0]])
	for _, r := range records[inbound[0]:] {
		if r.Kind == replay.RecordIn && len(window) < 5 && r.Time-first.Time <= wide.LossDelay {
			m := r.Message
			_, login := m.Body.(*wire.PlayerCreate)
			if !login && len(window) > 0 && !slices.Contains(m.AppendNamed(nil), focus) && rng.IntN(10) > 0 {
				continue
			}
			window = append(window, len(kept))
		}
		kept = append(kept, r)
	}
	shrink.Renumber(kept)
	return kept, window
}

// TestMain seeds the property, unless the command line gives a seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestTheSearchReachesTheOutcomesOfPlainDepthFirstSearch(t *testing.T) {
	racy := 0
	rapid.Check(t, func(rt *rapid.T) {
		records, window := drawWindow(rt)
		for _, i := range window {
			rt.Log(records[i].Time, records[i].Message)
		}
		want, _ := naive(rt, records, window)
		got, _ := reduced(t, newCore(rt), records, window)
		require.Equal(rt, want, got)
		got, _ = reduced(t, struct{ sim.Client }{newCore(rt)}, records, window)
		require.Equal(rt, want, got, "without a cache")
		racy += min(len(want), 1)
	})
	assert.Positive(t, racy, "no window had a race")
}

// Twelve messages about one object leave nothing to commute and have no events, so all 12! orders count.
func TestTwelveMessagesNeedFarFewerRunsThanTheyHaveOrders(t *testing.T) {
	text := `{"acreplay": 1}`
	for _, line := range strings.Split(`PlayerCreate guid=0x50000001
		CreateObject guid=0x50000001 behavior=Player cell=0xA9B40019
		CreateObject guid=0x80000012 container=0x50000001 stack=9 max_stack=9
		SetStackSize item=0x80000012 stack=8 stamp=0
		DeleteObject guid=0x80000012
		CreateObject guid=0x80000012 container=0x50000001 stack=8 max_stack=9
		SetStackSize item=0x80000012 stack=7 stamp=1
		SetState guid=0x80000012 state=Ethereal stamp=1
		PickupEvent guid=0x80000012 stamp=1
		SetStackSize item=0x80000012 stack=6 stamp=2
		SetState guid=0x80000012 state=Gravity stamp=2
		SetStackSize item=0x80000012 stack=5 stamp=3
		PickupEvent guid=0x80000012 stamp=2
		SetStackSize item=0x80000012 stack=4 stamp=4`, "\n") {
		text += fmt.Sprintf("\n{\"t\": 1, \"in\": %q}", strings.TrimSpace(line))
	}
	log, err := replay.Parse("twelve", []byte(text))
	require.NoError(t, err)
	records, err := log.Joined(0)
	require.NoError(t, err)
	window := []int{2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13}

	some, runs := naive(t, records, window[:5])
	require.EqualValues(t, 5*4*3*2, runs, "plain search makes one run for each order")
	const orders = 479_001_600
	all, runs := reduced(t, newCore(t), records, window)
	t.Logf("%d runs for %d orders", runs, orders)
	assert.Less(t, 100*runs, int64(orders))
	require.NotEmpty(t, some)
	for o := range some {
		assert.Contains(t, all, o)
	}
}
