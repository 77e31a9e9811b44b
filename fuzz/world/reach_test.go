package world_test

import (
	"cmp"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/internal/play"
	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

func TestGeneratedPlayReachesEveryOperationAndFailure(t *testing.T) {
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	missing := map[string]*regexp.Regexp{}
	for _, op := range world.Operations {
		missing[op.Name] = regexp.MustCompile("^" + op.Pattern + "$")
	}
	generator, seen := play.New(core.Hello()), map[string]bool{}
	for run := uint64(0); run < 20_000 && len(missing) > 0; run++ {
		records := generator.Session(rand.New(rand.NewPCG(1, run)), replay.OrderWire)
		slices.SortFunc(records, func(a, b replay.Record) int { return cmp.Compare(a.ID, b.ID) })
		operations := map[uint32][]*wire.Message{}
		for _, r := range records {
			if r.Kind == replay.RecordIn {
				operations[r.Op] = append(operations[r.Op], r.Message)
			}
		}
		for _, messages := range operations {
			words := world.Words(messages)
			for name, pattern := range missing {
				if !seen[words] && pattern.MatchString(words) {
					delete(missing, name)
				}
			}
			seen[words] = true
		}
	}
	for name := range missing {
		assert.Fail(t, "never reached", name)
	}
}

func TestNothingIsSentToWalkToItself(t *testing.T) {
	generator, walks := play.New(sim.Hello{}), 0
	for run := range uint64(2000) {
		for _, r := range generator.Session(rand.New(rand.NewPCG(1, run)), replay.OrderWire) {
			if r.Kind != replay.RecordIn {
				continue
			}
			if m, ok := r.Message.Body.(*wire.UpdateMotion); ok && m.Body.Type == wire.MoveToObject {
				walks++
				require.NotEqual(t, m.Object, m.Body.Target, "run %d", run)
			}
		}
	}
	assert.Positive(t, walks)
}
