package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
)

func TestWhyTellsARetailItemsLifeFromItsNameInOneScreen(t *testing.T) {
	const screenLines = 24
	capture := shareddata.Path(t, "captures/retail-academy.pcap")
	for name, story := range map[string]string{
		"wasp wing":          `appears, held by \S+ "Corpse of Carpenter Wasp".*-> the player.*give 1 to \S+ "Academy Foreman".*it is gone\. Until .* held by \S+ "Academy Foreman"`,
		"training handwraps": `appears, held by the player.*"Oil of Rendering".*dropped: its position stamp.*it is gone\. Until .* wielded by the player`,
		"guide to chat":      `appears, held by the player.*drop it.*it is gone\. Until .* in the world`,
		"invoker":            `parked: .*it is out of sight: it was last wielded by`,
	} {
		status, stdout, stderr := acreplay("why", capture, name)
		require.Equal(t, exitOK, status, stderr)
		assert.Regexp(t, "(?s)"+story, stdout)
		assert.LessOrEqual(t, strings.Count(stdout, "\n"), screenLines, name)
	}

	status, _, stderr := acreplay("why", capture, "leather cap")
	assert.Equal(t, exitCannotRun, status)
	assert.Regexp(t, `2 objects match.*\n  0xDCBE5894 "Leather Cap".*the player's\n  0xDCC2EA5C`, stderr)
}

func TestShowHasAFindingsIDInACaptureThatBeginsAfterLogin(t *testing.T) {
	capture := shareddata.Path(t, "captures/ace-armour-swap.pcap")
	_, stdout, _ := acreplay("replay", capture, "--bug", "stale-wielder", "--json")
	var result struct {
		Findings []struct {
			GUID   string
			Record int
		}
	}
	require.NoError(t, json.Unmarshal([]byte(stdout), &result))
	require.NotEmpty(t, result.Findings)
	f := result.Findings[0]

	_, stdout, _ = acreplay("show", capture, "--object", f.GUID)
	assert.Regexp(t, regexp.MustCompile(fmt.Sprintf(`(?m)^ *%d .* PutObjInContainer item=%s .*=> applied$`, f.Record, f.GUID)), stdout)
	_, stdout, _ = acreplay("why", capture, f.GUID)
	assert.Regexp(t, fmt.Sprintf(`#%d +PutObjInContainer`, f.Record), stdout)
}

// The values are those of the capture's own messages.
func TestWhyTellsOfAVitalASkillAndAnEnchantment(t *testing.T) {
	capture := shareddata.Path(t, "captures/retail-academy.pcap")
	for field, story := range map[string]string{
		"stamina":            `PlayerDescription .*vital Stamina: absent -> \d+\n.*vital Stamina: 20 -> 20, and at its lowest 16;.*At the end it is 20\.`,
		"finesseweapons":     `#1443 .*experience=6 .*#4999 .*Specialized with 0 ranks -> Specialized with 1 rank`,
		"attributes:1":       `#2321 +RaiseAttribute .*#2323 .*Strength: 10 -> 11; .*At the end it is 39\.`,
		"enchantments:32771": `#249 .*absent -> in force until 70\.16 s; .*duration=30 .*#449 +MagicRemoveEnchantment .* -> absent; spell=32771 layer=1\n\nAt the end it is absent\.`,
		"bools:127":          `lost: its object is not known.*At the end it is absent\.`,
		"":                   `enchantment 3811 in layer 1: absent -> .*vital Stamina: .*skill FinesseWeapons: `,
	} {
		status, stdout, stderr := acreplay("why", capture, "player", field)
		require.Equal(t, exitOK, status, stderr)
		assert.Regexp(t, "(?s)"+story, stdout)
	}
}

func TestWhyTellsOfTheClientsOwnFault(t *testing.T) {
	log := spelledLog(t, "PrivateUpdateVital key=MaxHealth current=50", "PrivateUpdateVitalLevel key=Health current=10 stamp=2",
		"PrivateUpdateVitalLevel key=Health current=30 stamp=1", "CreateObject guid=sword container=player")
	assert.Regexp(t, `(?s)50 -> 10; .*dropped: [^\n]*current=30\n.*At the end it is 10\.`, answer(t, 12, "why", log, "player", "health"))
	assert.Contains(t, answer(t, 12, "why", log, "player", "health", "--bug", "no-property-stamps"), "10 -> 30")
	for args, want := range map[[2]string]string{
		{"sword", "health"}: "only the player has vitals", {"player", "skills:Juggling"}: `skills has no key "Juggling"`, {"player", "vitels"}: "vitals",
	} {
		status, _, stderr := acreplay("why", log, args[0], args[1])
		assert.Equal(t, exitCannotRun, status)
		assert.Contains(t, stderr, want)
	}
}
