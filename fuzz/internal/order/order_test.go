package order_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/fuzz/internal/order"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// The same cases on every run, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

const ms = time.Millisecond

var (
	large   = wire.New(&wire.CreateObject{})
	small   = wire.New(&wire.DeleteObject{})
	bare    = wire.New(&wire.InventoryRemoveObject{})
	event   = wire.NewEvent(0x50000001, 1, &wire.PutObjectIn3D{})
	long    = wire.NewEvent(0x50000001, 1, &wire.ViewContents{Contents: make([]wire.Content, 54)})
	classes = []replay.Order{replay.OrderWire, replay.OrderLoss, replay.OrderHostile}
)

// drawBaseline gives any subset of the records any delay, so what holds for it holds for every shrunk schedule.
func drawBaseline(t *rapid.T) []replay.Record {
	records := make([]replay.Record, rapid.IntRange(0, 30).Draw(t, "records"))
	var now time.Duration
	for i := range records {
		now += rapid.SampledFrom([]time.Duration{0, 10 * ms, 50 * ms, time.Second}).Draw(t, "gap")
		records[i] = replay.Record{
			Kind: replay.RecordIn, ID: uint32(i + 1), Time: now,
			Message: rapid.SampledFrom([]*wire.Message{large, small, bare, event, long}).Draw(t, "message"),
			Delay:   rapid.SampledFrom([]time.Duration{0, 10 * ms, 50 * ms, 100 * ms, 15 * time.Second}).Draw(t, "delay"),
		}
	}
	return records
}

// passes calls visit with each pair of messages that arrive the wrong way round.
func passes(arrived []replay.Record, visit func(passer, passed *wire.Message)) {
	for i, early := range arrived {
		for _, late := range arrived[i+1:] {
			if late.ID < early.ID {
				visit(early.Message, late.Message)
			}
		}
	}
}

func TestTheWireReordersOnlyAsACEDoes(t *testing.T) {
	network := order.Network{Class: replay.OrderWire}
	seen, longPassed := map[wire.Class]bool{}, false
	rapid.Check(t, func(t *rapid.T) {
		arrived := network.Arrange(nil, drawBaseline(t))
		passes(arrived, func(passer, passed *wire.Message) {
			seen[passer.Class] = true
			if passed.Class != wire.ClassWorld {
				longPassed = true
				require.Same(t, long, passed, "in the UI queue only a message of over 448 bytes is passed")
				require.NotEqual(t, wire.ClassWorld, passer.Class, "and never by a world message")
			}
			if passer.Class == wire.ClassWorld {
				require.Less(t, passer.Len(), passed.Len())
			}
		})
		for _, r := range arrived {
			require.LessOrEqual(t, r.Delay, order.MaxWireDelay)
		}
	})
	assert.Len(t, seen, 3, "each class of message can pass a world message")
	assert.True(t, longPassed)
}

func TestEventsCanBeKeptInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		network := order.Network{Class: rapid.SampledFrom(classes).Draw(t, "class"), EventsInOrder: true}
		passes(network.Arrange(nil, drawBaseline(t)), func(passer, passed *wire.Message) {
			require.False(t, passer == event && passed == event)
		})
	})
}

func TestBaselineInvertsArrange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		network := order.Network{Class: rapid.SampledFrom(classes).Draw(t, "class")}
		baseline := drawBaseline(t)
		arrived := network.Arrange(nil, baseline)
		require.True(t, slices.IsSortedFunc(arrived, func(a, b replay.Record) int { return int((a.Time - b.Time) / ms) }))

		back := record.Baseline(arrived)
		require.Len(t, back, len(baseline))
		require.Equal(t, arrived, network.Arrange(nil, back), "a legal schedule is left as it is")
		for i, want := range baseline {
			if network.Class == replay.OrderWire {
				want.Delay = back[i].Delay
			}
			require.Equal(t, want, back[i])
		}
	})
}

func TestSampledDelaysStayWithinTheirClass(t *testing.T) {
	for i, limit := range []time.Duration{order.MaxWireDelay, order.MaxLossDelay, order.MaxHostileDelay} {
		var delays []time.Duration
		for seed := range uint64(100) {
			sampler := order.NewSampler(rand.New(rand.NewPCG(seed, 0)), classes[i], 30)
			for n := range 30 {
				delays = append(delays, sampler.Delay([]*wire.Message{small, bare, event}[n%3], time.Duration(n)*ms))
			}
		}
		assert.Zero(t, slices.Min(delays), classes[i])
		assert.LessOrEqual(t, slices.Max(delays), limit, classes[i])
		assert.Greater(t, slices.Max(delays), limit/2, classes[i])
	}
}
