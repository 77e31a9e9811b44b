package invariants_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

func replayOnCore(t *testing.T, log *replay.Log, err error) []invariants.Finding {
	t.Helper()
	require.NoError(t, err)
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	result, err := replay.Play(log, core, replay.Options{})
	require.NoError(t, err)
	return result.Findings
}

func TestServerBugsAreTheServersFaultAndTheirRepairsAreClean(t *testing.T) {
	for name, rule := range map[string]string{
		"ace-3345": "removed-then-refused", "ace-2132": "wield-location", "ace-2881": "wielder-without-location", "ace-1159": "fresh-property-stale",
	} {
		log, err := corpus.OpenScenario(name)
		findings := replayOnCore(t, log, err)
		require.NotEmpty(t, findings, name)
		assert.Equal(t, []any{rule, invariants.Error, invariants.ServerFault}, []any{findings[0].Rule, findings[0].Level, findings[0].Fault})
		log, err = corpus.OpenScenario(name + "-repaired")
		findings = replayOnCore(t, log, err)
		if name == "ace-2132" { // its client asks for the wrong slot, whatever the server makes of that
			require.NotEmpty(t, findings)
			assert.Equal(t, "sent-ruled-out", findings[0].Rule)
			findings = findings[1:]
		}
		assert.Empty(t, findings, name)
	}
}

func TestWhatTheServerSent(t *testing.T) {
	const (
		wand   = "CreateObject guid=x container=player valid_locations=Held;"
		merge  = "CreateObject guid=x container=player stack=2 max_stack=9;out StackableMerge item=x target=y amount=2;"
		remove = "InventoryRemoveObject item=x;"
		refuse = "InventoryServerSaveFailed item=x"
	)
	coins := func(stamps ...int) (lines string) {
		for _, stamp := range stamps {
			lines += fmt.Sprintf("PrivateUpdatePropertyInt key=20 value=1 stamp=%d;", stamp)
		}
		return lines
	}
	for name, c := range map[string]struct{ lines, want string }{
		"a wrong slot, left again":   {wand + "WieldObject item=x location=MeleeWeapon;PutObjInContainer item=x container=player", "wield-location"},
		"a wield before its item":    {"WieldObject item=x location=MeleeWeapon;" + wand, "wield-location"},
		"a valid slot":               {wand + "WieldObject item=x location=Held", ""},
		"a sword in the off hand":    {"CreateObject guid=x valid_locations=MeleeWeapon;WieldObject item=x location=Shield", ""},
		"a wield to nowhere":         {wand + "WieldObject item=x location=none", "wielder-without-location"},
		"a late update":              {coins(0, 2, 3, 1), ""},
		"repeated updates":           {coins(0, 1, 2, 2, 0), ""},
		"the wrap":                   {coins(254, 0, 255, 1), ""},
		"the longest step":           {coins(0, 127), ""},
		"a step too long":            {coins(0, 128), "fresh-property-stale"},
		"a removal and a refusal":    {merge + remove + refuse, "removed-then-refused"},
		"a refusal alone":            {merge + refuse, ""},
		"a refusal after the answer": {merge + remove + "SetStackSize item=y stack=4;" + refuse, ""},
		"a second request's refusal": {merge + remove + "out DropItem item=x;" + refuse, ""},
	} {
		text := `{"acreplay": 1, "names": {"player": "0x50000001", "x": "0x80000001", "y": "0x80000002"}}`
		for line := range strings.SplitSeq(strings.TrimSuffix("PlayerCreate guid=player;CreateObject guid=player behavior=Player;"+c.lines, ";"), ";") {
			line, out := strings.CutPrefix(line, "out ")
			text += fmt.Sprintf("\n{\"t\": 1, %q: %q}", map[bool]string{true: "out", false: "in"}[out], line)
		}
		log, err := replay.Parse(name, []byte(text))
		got := ""
		for _, f := range replayOnCore(t, log, err) {
			if f.Fault == invariants.ServerFault {
				got += f.Rule
			}
		}
		assert.Equal(t, c.want, got, name)
	}
}
