package main

import (
	"encoding/hex"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
)

func answer(t *testing.T, mostLines int, args ...string) string {
	t.Helper()
	status, stdout, stderr := acreplay(args...)
	require.Equal(t, exitOK, status, stderr)
	assert.LessOrEqual(t, strings.Count(stdout, "\n"), mostLines, args)
	return stdout
}

func TestWhatPlayersReportIsAnsweredFromTheCaptureAlone(t *testing.T) {
	const twoScreens = 48
	capture := shareddata.Path(t, "captures/retail-academy.pcap")
	assert.Regexp(t, `561.83 s +#4596 .*rubber-band.* cell 0x7303013B .*\n +1.3 m from where the client last said it was: cell 0x7303013C`,
		answer(t, twoScreens, "why", capture, "player", "--from", "550", "--to", "570"))
	assert.Regexp(t, `(?s)"Central Courtyard".*to cell 0x7303021E.*"Outer Courtyard".*to cell 0x730302C3.*"Exit to Sanamar".*to cell 0x33D90008`,
		answer(t, twoScreens, "why", capture, "player", "teleports"))
	assert.Regexp(t, `^ +510.30 s +#4246 +sold to \S+ "Academy Shopkeep": -1 \S+ "Sack", \+58 pyreals, which leaves 9796\n\n`,
		answer(t, twoScreens, "gains", capture, "--kind", "sold"))

	whole := answer(t, 120, "why", capture, "player")
	for text, times := range map[string]int{"rubber-band": 2, "671.53 s": 1, "a teleport begins": 3, "stance: NonCombat -> HandCombat": 8, "Hidden set": 3} {
		assert.Equal(t, times, strings.Count(whole, text), text)
	}
	assert.Contains(t, whole, "changes of control")
	assert.Contains(t, answer(t, 120, "why", capture, "player", "origin"), "teleported to cell 0x33D90008")
	assert.Regexp(t, `sold to \S+ "Academy Shopkeep".*58 pyreals`, answer(t, twoScreens, "why", capture, "sack"))
	assert.Regexp(t, `bought from \S+ "Academy Researcher".*-1 pyreal`, answer(t, twoScreens, "why", capture, "0xDCBE30CF"))
	// The server's own count of coins goes from 10,000 to 9,666, in eight purchases and one sale.
	assert.Contains(t, answer(t, twoScreens, "gains", capture, "--coins"), "which leaves 9666\n\n9 events. Pyreals: 58 gained, 392 lost, -334 in all.")
}

func TestShowPrintsChatOnlyWithAllMessages(t *testing.T) {
	capture := shareddata.Path(t, "captures/retail-academy.pcap")
	kinds := "--kind=TurbineChat,Tell,HearSpeech,Buy,HouseStatus,CharacterEnterWorld"
	whole := answer(t, 100, "show", capture, kinds, "--all-messages")
	assert.Regexp(t, `TurbineChat .* name="Qz\w+" text="qzchat`, whole)
	assert.Regexp(t, `Tell text="More for me\." name="Academy Shopkeep" sender=0x77303064`, whole)
	assert.Regexp(t, `HouseStatus error=BadParam seq=20`, whole)
	assert.Regexp(t, `Buy vendor=\S+ "Academy Researcher" items=\S+ "Oil of Rendering"`, whole)
	assert.NotContains(t, whole, "qzaccount")
	assert.NotContains(t, whole, hex.EncodeToString([]byte("qzaccount")))
	blanked := answer(t, 100, "show", capture, kinds)
	assert.Contains(t, blanked, `Tell text="" sender=0x77303064`)
	assert.NotRegexp(t, `(text|name)="[^"]|hex=`, blanked)
}

func TestRulesExplainsEveryIDOfTheReference(t *testing.T) {
	page, err := os.ReadFile("../../docs/rules.md")
	require.NoError(t, err)
	for _, row := range regexp.MustCompile(`(?m)^\| ([A-Z]+-\d+) \|`).FindAllStringSubmatch(string(page), -1) {
		assert.Regexp(t, `(?m)^`+row[1]+` \(.+\)\n  [^|]`, answer(t, 48, "rules", row[1]))
	}
}
