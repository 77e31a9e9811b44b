package server_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants/server"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/sim/wire"
)

var names = map[string]wire.GUID{
	"alice": 0x50000001, "bob": 0x50000002, "carol": 0x50000003,
	"ring": 0x80000001, "coins": 0x80000002, "more": 0x80000003,
}

// table is some clients of one server, whose messages go straight to a judge.
type table struct {
	*server.Judge
	t        *testing.T
	clients  map[string]int
	spellers map[string]*wire.Speller
	now      time.Duration
	count    uint32
}

func seat(t *testing.T, players ...string) *table {
	b := &table{Judge: server.NewJudge(server.Options{Compare: &dupes.Options{}}), t: t, clients: map[string]int{}, spellers: map[string]*wire.Speller{}}
	for i, player := range players {
		b.clients[player] = b.Add(dupes.Source{Name: "the server", Among: len(players), Index: i})
		b.spellers[player] = &wire.Speller{Names: names}
		b.play(player, "PlayerCreate guid="+player, "PlayerDescription")
	}
	return b
}

// play gives the judge some lines of one player's, 0.1 s apart.
func (b *table) play(player string, lines ...string) {
	for _, line := range lines {
		direction := wire.In
		line, isOut := strings.CutPrefix(line, "out ")
		if isOut {
			direction = wire.Out
		}
		m, err := b.spellers[player].Parse(direction, line)
		require.NoError(b.t, err)
		b.now, b.count = b.now+100*time.Millisecond, b.count+1
		b.Take(b.clients[player], wire.Entry{Message: m, At: b.now, ID: b.count})
	}
}

// finish lets a minute pass for everybody, and returns the rules that were broken.
func (b *table) finish() (broken []string) {
	b.now += time.Minute
	for _, player := range slices.Sorted(maps.Keys(b.clients)) {
		b.play(player, "UpdateHealth")
	}
	verdict := b.Finish()
	assert.Empty(b.t, verdict.Undecided)
	for _, f := range verdict.Findings {
		broken = append(broken, f.Rule)
	}
	return broken
}

func TestTheJudgeFollowsSeveralClientsWithNoCoreAndNoLog(t *testing.T) {
	for name, tc := range map[string]struct {
		giverIsTold, merged string
		want                []string
	}{
		"healthy":                      {"PutObjInContainer item=ring container=bob", "150", nil},
		"the giver keeps the gift":     {"InventoryServerSaveFailed item=ring", "150", []string{"held-by-two"}},
		"a third player's merge grows": {"PutObjInContainer item=ring container=bob", "900", []string{"stack-conserved"}},
	} {
		t.Run(name, func(t *testing.T) {
			b := seat(t, "alice", "bob", "carol")
			b.play("alice", "CreateObject guid=ring class=297 container=alice")
			b.play("carol", "CreateObject guid=coins class=273 stack=100 max_stack=1000 container=carol",
				"CreateObject guid=more class=273 stack=50 max_stack=1000 container=carol")
			b.now += 5 * time.Second

			b.play("alice", "out GiveObjectRequest target=bob item=ring", tc.giverIsTold)
			b.play("carol", "out StackableMerge item=more target=coins amount=50", "InventoryRemoveObject item=more")
			b.play("bob", "CreateObject guid=ring class=297 container=bob", "PutObjInContainer item=ring container=bob")
			b.play("carol", "SetStackSize item=coins stack="+tc.merged)
			assert.Equal(t, tc.want, b.finish())
		})
	}
}
