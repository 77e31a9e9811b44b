package join_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

func events(numbers ...uint32) log {
	var records log
	for _, n := range numbers {
		records = append(records, numbered(me, n, &wire.UseDone{}))
	}
	return records
}

// renumbered returns the numbers with which the log's events are delivered.
func renumbered(records log) []uint32 {
	plan, _ := survey(records, 0)
	var numbers []uint32
	for _, r := range records {
		if r.Kind != record.In {
			continue
		}
		if m := plan.Renumber(message(r)); m.Class == wire.ClassEvent {
			numbers = append(numbers, m.Sequence)
		}
	}
	return numbers
}

func TestRenumber(t *testing.T) { // JOIN-5
	for name, c := range map[string]struct {
		log  log
		want []uint32
	}{
		"millions":       {events(7_000_000, 7_000_001, 7_000_002), []uint32{2, 3, 4}},
		"gaps close":     {events(50, 53, 54, 90), []uint32{2, 3, 4, 5}},
		"out of number":  {events(52, 50, 53, 51), []uint32{4, 2, 5, 3}},
		"repeats":        {events(50, 51, 50, 52, 52), []uint32{2, 3, 2, 4, 4}},
		"the extremes":   {events(0xFFFFFFFF, 0, 0xFFFFFFFE), []uint32{4, 2, 3}},
		"after the View": {append(events(50), out(&wire.PutItemInContainer{Item: item, Container: pack})), []uint32{3}},
		"not the player's": {
			slices.Concat(events(50), log{numbered(0, 51, &wire.UseDone{}), numbered(other, 52, &wire.UseDone{})}, events(53)),
			[]uint32{2, 51, 52, 3},
		},
		"next session": {slices.Concat(events(8, 9), log{in(&wire.LogOff{})}, events(8, 9)), []uint32{2, 3, 8, 9}},
		"own login":    {slices.Concat(events(1, 4), log{in(&wire.PlayerCreate{Player: me})}, events(6)), []uint32{1, 4, 6}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, renumbered(c.log)) })
	}
}

func TestRenumberAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOfN(rapid.Uint32Range(1000, 1040), 1, 60).Draw(t, "numbers")
		distinct := slices.Compact(slices.Sorted(slices.Values(numbers)))
		var want []uint32
		for _, n := range numbers {
			want = append(want, 2+uint32(slices.Index(distinct, n)))
		}
		assert.Equal(t, want, renumbered(events(numbers...)))
	})
}
