package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// spelledLog writes a text log of inbound lines, one a second after a login.
func spelledLog(t *testing.T, lines ...string) string {
	text := `{"acreplay": 1, "names": {"player": "0x50000001", "friend": "0x50000002", "sword": "0x80000012"}}` + "\n"
	login := []string{"PlayerDescription", "PlayerCreate guid=player", "CreateObject guid=player behavior=Player cell=0xA9B40019 origin=84,7,94"}
	for i, line := range append(login, lines...) {
		record, err := json.Marshal(map[string]any{"t": max(i-len(login)+1, 0), "in": line})
		require.NoError(t, err)
		text += string(record) + "\n"
	}
	path := filepath.Join(t.TempDir(), "spelled.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestShowFindsGUIDsAndTextInAnyField(t *testing.T) {
	log := spelledLog(t,
		`CreateObject guid=sword name=Sword container=player use_radius=2.5`,
		`FriendsListUpdate friends.0.guid=friend friends.0.name="Ann \"Red\" Lee" friends.0.friends=sword`,
		`CharacterTitle title=0x80000012`)
	byGUID := answer(t, 2, "show", log, "--object", "sword")
	assert.Regexp(t, `(?s)CreateObject.*FriendsListUpdate`, byGUID)
	assert.NotContains(t, byGUID, "CharacterTitle", "a number is no guid")
	assert.NotContains(t, byGUID, "use_radius")
	assert.Contains(t, answer(t, 1, "show", log, "--text", `ann "red"`), "FriendsListUpdate")
	assert.Contains(t, answer(t, 1, "show", log, "--text", "radius=2.5"), "weenie.use_radius=2.5", "the line must show what matched")
	assert.Contains(t, answer(t, 1, "show", log, "--kind", "FriendsListUpdate", "--full"), "friends.0.online=false")

	assert.Regexp(t, `FriendsListUpdate +friends.0.guid=0x50000002`, answer(t, 9, "why", log, "sword"))
	assert.Contains(t, answer(t, 9, "why", log, "sword", "messages"), "weenie.use_radius=2.5")
}

func TestShowGivesTheFieldsAsData(t *testing.T) {
	for line, want := range map[string]string{
		"WieldObject item=sword location=Shield": `{"item": "0x80000012", "location": 2097152}`,
		"IdentifyObjectResponse guid=sword flags=0xD success=true ints.Value=-5 floats.5=0.25 strings.Name=Blade": `{"guid": "0x80000012", "flags": 13,
			"success": true, "ints": {"19": -5}, "floats": {"5": 0.25}, "strings": {"1": "Blade"}}`,
		"PrivateUpdatePosition key=14 cell=0xA9B40019 origin=1,2.5,3": `{"stamp": 0, "key": 14, "cell": "0xA9B40019", "origin": [1, 2.5, 3], "rotation": [0, 0, 0, 0]}`,
		"FellowshipDisband": `{}`,
		"Tell":              `{}`,
	} {
		var shown struct {
			Fields json.RawMessage
			Stub   bool
		}
		require.NoError(t, json.Unmarshal([]byte(answer(t, 1, "show", spelledLog(t, line), "--from", "1", "--json")), &shown))
		assert.JSONEq(t, want, string(shown.Fields), line)
		assert.Equal(t, line == "Tell", shown.Stub, line)
	}
}

func TestShowSaysThatAStubHidesItsFields(t *testing.T) {
	_, stdout, stderr := acreplay("show", spelledLog(t, "HouseStatus", "FellowshipDisband"), "--from", "1")
	assert.Equal(t, 1, strings.Count(stdout, "(stub)"), stdout)
	assert.Contains(t, stderr, "The log lacks the fields of 1 message")
}

func TestMessagesListsTheFieldsOfEveryKind(t *testing.T) {
	assert.Regexp(t, `(?s)0x02BD.*all but what is private.*\n  text +text +private\n.*\n  sender +u32 guid`, answer(t, 30, "messages", "tell"))
	assert.Regexp(t, `\n  set +u32 +if has_set\n`, answer(t, 30, "messages", "0x02c2"))
	assert.Regexp(t, `CharacterList +in +none +0xF658 +a stub`, answer(t, 400, "messages"))
	for _, name := range messageNames() {
		answer(t, 400, "messages", name)
	}
	status, _, stderr := acreplay("messages", "Tel")
	assert.Equal(t, exitCannotRun, status)
	assert.Contains(t, stderr, "Tell")
}
