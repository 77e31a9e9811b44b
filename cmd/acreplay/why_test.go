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
