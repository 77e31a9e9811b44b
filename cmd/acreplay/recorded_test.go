package main

import (
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/invariants"
)

func capture(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(shareddata.Path(t, "captures/"+name+".pcap"))
	require.NoError(t, err)
	return path
}

// succeed runs a command that must exit 0, and reads its JSON into result.
func succeed(t *testing.T, result any, args ...string) {
	t.Helper()
	status, stdout, stderr := acreplay(append(args, "--json")...)
	require.Equal(t, exitOK, status, stdout+stderr)
	require.NoError(t, json.Unmarshal([]byte(stdout), result))
}

func TestScriptsOnRecordedTraffic(t *testing.T) {
	params := scriptParams("testdata/recorded")
	paths := []string{
		"ACADEMY=" + capture(t, "retail-academy"), "SWAP=" + capture(t, "ace-armour-swap"), "LOGIN=" + capture(t, "ace-vlan-login"),
	}
	params.Setup = func(env *testscript.Env) error {
		env.Vars = append(env.Vars, paths...)
		return nil
	}
	testscript.Run(t, params)
}

func TestCapturesReplayAlikeInEveryFormat(t *testing.T) {
	type counts struct {
		In  int `json:"messages_in"`
		Out int `json:"messages_out"`
	}
	for _, name := range []string{"retail-academy", "ace-armour-swap", "ace-vlan-login"} {
		t.Run(name, func(t *testing.T) {
			var want counts
			require.NoError(t, json.Unmarshal(shareddata.Read(t, "captures/"+name+".expect.json"), &want))
			logs := []string{capture(t, name), filepath.Join(t.TempDir(), "log.acr"), filepath.Join(t.TempDir(), "log.jsonl")}
			succeed(t, new(any), "convert", logs[0], logs[1])
			succeed(t, new(any), "convert", logs[1], logs[2])

			var got struct {
				Logs []struct {
					counts
					Hash string
				}
			}
			succeed(t, &got, append([]string{"replay"}, logs...)...)
			require.Len(t, got.Logs, len(logs))
			require.NotEmpty(t, got.Logs[0].Hash)
			for i, result := range got.Logs {
				assert.Equal(t, want, result.counts, logs[i])
				assert.Equal(t, got.Logs[0].Hash, result.Hash, logs[i])
			}
		})
	}
}

func TestStateHoldsTheFinalInventory(t *testing.T) {
	for _, name := range []string{"retail-academy", "ace-armour-swap"} {
		t.Run(name, func(t *testing.T) {
			var want, got any
			require.NoError(t, json.Unmarshal(shareddata.Read(t, "captures/"+name+".final.json"), &want))
			succeed(t, &got, "state", capture(t, name))
			assertHolds(t, want, got, "state")
		})
	}
}

// assertHolds lets got have keys that want lacks, at any depth outside lists.
func assertHolds(t *testing.T, want, got any, where string) {
	t.Helper()
	wantKeys, isObject := want.(map[string]any)
	if !isObject {
		assert.Equal(t, want, got, where)
		return
	}
	gotKeys, _ := got.(map[string]any)
	for key, value := range wantKeys {
		assertHolds(t, value, gotKeys[key], where+"."+key)
	}
}

func TestTheLoginAppearsNowhere(t *testing.T) {
	login := capture(t, "ace-vlan-login")
	recorded := string(shareddata.Read(t, "captures/ace-vlan-login.pcap"))
	t.Chdir(t.TempDir())
	var all string
	for _, args := range [][]string{
		{"replay"}, {"replay", "--json"}, {"show"}, {"show", "--json"}, {"state"}, {"fuzz", "--runs", "5"},
		{"convert", "log.acr"}, {"convert", "log.jsonl"}, {"convert", "log.pcap"},
	} {
		status, stdout, stderr := acreplay(append([]string{args[0], login}, args[1:]...)...)
		require.Equal(t, exitOK, status, "%v: %s", args, stderr)
		all += stdout + stderr
	}
	for _, name := range []string{"log.acr", "log.jsonl", "log.pcap"} {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		if name == "log.acr" {
			data, err = zstd.DecodeTo(nil, data)
			require.NoError(t, err)
		}
		all += string(data)
	}
	for _, marker := range []string{"qzSecret7", "qzacc"} {
		require.Contains(t, recorded, marker)
		wide := strings.Join(strings.Split(marker, ""), "\x00")
		for _, spelling := range []string{marker, wide, hex.EncodeToString([]byte(marker)), hex.EncodeToString([]byte(wide))} {
			assert.NotContains(t, strings.ToLower(all), strings.ToLower(spelling))
		}
	}
}

func TestALaunchersPingsChangeNoVerdict(t *testing.T) { // LIVE-37
	var with, without struct {
		Hash     string
		Messages int `json:"messages_in"`
		Findings []invariants.Finding
	}
	pings := shareddata.Path(t, "launcher/pings.pcap")
	succeed(t, &with, "replay", "--strict", pings)
	succeed(t, &without, "replay", "--strict", capture(t, "ace-armour-swap"))
	assert.Equal(t, without, with)
	status, _, stderr := acreplay("convert", "--redact", pings, filepath.Join(t.TempDir(), "shared.acr"))
	assert.Equal(t, exitOK, status, stderr)
}

func TestNoOutputReplacesACapture(t *testing.T) {
	path := filepath.Join(t.TempDir(), "session.pcap")
	require.NoError(t, os.WriteFile(path, shareddata.Read(t, "captures/ace-vlan-login.pcap"), 0o600))
	assertCannotRun(t, "is a recording", "convert", "scenario:bow", path)
}
