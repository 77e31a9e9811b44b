package replay_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
)

func TestTheHashCoversWhatALogoutWipesOut(t *testing.T) {
	const (
		login = `{"acreplay": 1}
{"in": "PlayerDescription"}
{"in": "PlayerCreate guid=0x50000001"}
{"in": "CreateObject guid=0x50000001 behavior=Player cell=0xA9B4001F origin=84,7,94"}
{"in": "CreateObject guid=0x80000001 container=0x50000001 stack=5 max_stack=10"}
{"in": "CreateObject guid=0x80000002 cell=0xA9B4001F origin=80,7,94"}
`
		ending = `{"t": 2, "in": "SetStackSize item=0x80000001 stack=9 stamp=5"}
{"t": 2, "in": "UpdatePosition guid=0x80000002 cell=0xA9B4001F origin=70,7,94 stamp=5"}
{"t": 3, "in": "CharacterLogOff"}
`
	)
	hashes := map[string]string{}
	for _, middle := range []string{
		"UseDone",
		"SetStackSize item=0x80000001 stack=6 stamp=1",
		"SetStackSize item=0x80000001 stack=7 stamp=1",
		"UpdatePosition guid=0x80000002 cell=0xA9B4001F origin=81,7,94 stamp=1",
		"UpdatePosition guid=0x80000002 cell=0xA9B4001F origin=82,7,94 stamp=1",
	} {
		log, err := replay.Parse("log", fmt.Appendf(nil, "%s{\"t\": 1, \"in\": %q}\n%s", login, middle, ending))
		require.NoError(t, err)
		result, err := replay.Play(log, drive.CorrectCore(), replay.Options{})
		require.NoError(t, err)
		assert.Empty(t, hashes[result.Hash], "has the hash of %s", middle)
		hashes[result.Hash] = middle
	}
}
