package invariants_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// loginOf returns a character's login, with the arguments of its PlayerDescription and of each CreateObject.
func loginOf(who, lists string, objects ...string) []string {
	lines := []string{"PlayerCreate guid=" + who, "PlayerDescription " + lists, "CreateObject behavior=Player guid=" + who}
	for _, o := range objects {
		lines = append(lines, "CreateObject guid="+o)
	}
	return lines
}

// nextLoginWarnings replays sessions, and returns the kind and object of each difference.
func nextLoginWarnings(t *testing.T, sessions ...[]string) (warnings []string) {
	t.Helper()
	text := `{"acreplay": 1, "names": {"player": "0x50000001", "other": "0x50000002", "ring": "0x80000001", "coins": "0x80000002", "gem": "0x80000003"}}` + "\n"
	for i, session := range sessions {
		for j, line := range append(slices.Clone(session), "LogOff") {
			text += fmt.Sprintf(`{"t": %d, "in": %q}`+"\n", 100*i+j, line)
		}
	}
	log, err := replay.Parse("logins", []byte(text))
	require.NoError(t, err)
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	result, err := replay.Play(log, core, replay.Options{})
	require.NoError(t, err)
	for _, f := range result.Findings {
		if f.Rule == "next-login" {
			assert.Equal(t, invariants.Warning, f.Level)
			for line := range strings.Lines(f.Message) {
				warnings = append(warnings, strings.TrimPrefix(f.Cause, "next-login/PlayerDescription/")+" "+strings.Fields(line)[0])
			}
		}
	}
	return warnings
}

func TestTheNextLoginIsComparedWithTheLastInventory(t *testing.T) {
	const (
		ring, worn   = "ring container=player valid_locations=LeftFinger", "ring wielder=player location=LeftFinger valid_locations=LeftFinger"
		coins, fewer = "coins container=player stack=10 max_stack=100", "coins container=player stack=7 max_stack=100"
		gem          = "gem container=player"
	)
	usual := loginOf("player", "items=ring,coins", ring, coins)
	wearing := loginOf("player", "items=coins equipment=ring:LeftFinger:0", worn, coins)
	ringless := loginOf("player", "items=coins", coins)
	another := loginOf("other", "items=gem", "gem container=other")
	midPlay := []string{"CreateObject guid=" + ring, "WieldObject item=ring location=LeftFinger"}
	for name, c := range map[string]struct {
		sessions [][]string
		want     []string
	}{
		"no difference":           {[][]string{usual, usual, usual}, nil},
		"a change that was told":  {[][]string{append(slices.Clone(usual), "WieldObject item=ring location=LeftFinger"), wearing}, nil},
		"lost":                    {[][]string{usual, ringless}, []string{"lost 0x80000001"}},
		"two lost":                {[][]string{usual, loginOf("player", "")}, []string{"lost 0x80000001", "lost 0x80000002"}},
		"lost at the third":       {[][]string{usual, usual, ringless}, []string{"lost 0x80000001"}},
		"moved":                   {[][]string{usual, wearing}, []string{"moved 0x80000001"}},
		"stack":                   {[][]string{usual, loginOf("player", "items=ring,coins", ring, fewer)}, []string{"stack 0x80000002"}},
		"gained":                  {[][]string{usual, loginOf("player", "items=ring,coins,gem", ring, coins, gem)}, []string{"gained 0x80000003"}},
		"another in between":      {[][]string{usual, another, usual}, nil},
		"lost beyond another":     {[][]string{usual, another, ringless}, []string{"lost 0x80000001"}},
		"after the lobby":         {[][]string{{"ServerReady"}, usual, {"ServerReady"}, ringless}, []string{"lost 0x80000001"}},
		"joined in mid-play":      {[][]string{midPlay, wearing}, nil},
		"joined, and then lost":   {[][]string{midPlay, ringless}, []string{"lost 0x80000001"}},
		"joined, and then stowed": {[][]string{midPlay, usual}, []string{"moved 0x80000001"}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, nextLoginWarnings(t, c.sessions...)) })
	}
}
