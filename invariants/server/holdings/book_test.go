package holdings_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

var names = map[string]wire.GUID{"player": 0x50000001, "pack": 0x80000001, "ring": 0x80000002, "chest": 0x80000003}

func TestWhatThePlayerHolds(t *testing.T) { // EXC-11
	const packedRing = "CreateObject guid=pack container=player; CreateObject guid=ring container=pack; "
	for name, tc := range map[string]struct {
		lines string
		want  []string
	}{
		"through a chain of holders":       {packedRing, []string{"pack", "ring"}},
		"described before its pack":        {"CreateObject guid=ring container=pack; CreateObject guid=pack container=player", []string{"pack", "ring"}},
		"a pack takes its contents along":  {packedRing + "PutObjInContainer item=pack container=chest", nil},
		"wielded":                          {packedRing + "WieldObject item=ring location=LeftFinger; PutObjectIn3D item=pack", []string{"ring"}},
		"removed":                          {packedRing + "InventoryRemoveObject item=ring", []string{"pack"}},
		"deleted":                          {packedRing + "DeleteObject guid=ring", []string{"pack"}},
		"a delete of an older instance":    {"CreateObject guid=ring container=player instance=2; DeleteObject guid=ring instance=1", []string{"ring"}},
		"left out of its holder's list":    {packedRing + "ViewContents container=pack", []string{"pack"}},
		"placement properties say nothing": {packedRing + "PublicUpdatePropertyInstanceId guid=ring key=2 value=0", []string{"pack", "ring"}},
		"a ring of holders":                {packedRing + "PutObjInContainer item=pack container=ring", nil},
	} {
		var book holdings.Book
		speller := wire.Speller{Names: names}
		for line := range strings.SplitSeq(strings.TrimSuffix("PlayerCreate guid=player; "+tc.lines, "; "), "; ") {
			m, err := speller.Parse(wire.In, line)
			require.NoError(t, err, name)
			book.Take(wire.Entry{Message: m})
		}
		var held []string
		for _, item := range []string{"pack", "ring"} {
			if book.Holds(names[item]) {
				held = append(held, item)
			}
		}
		assert.Equal(t, tc.want, held, name)
	}
}
