package replay_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
)

func TestTheBeginningOfALongLogPlaysAsTheWholeDoes(t *testing.T) {
	const (
		login = `{"t": 0.1, "in": "PlayerCreate guid=player"}
{"in": "CreateObject guid=player behavior=Player cell=0xA9B40019 origin=84,7,94"}
{"in": "PlayerDescription"}
`
		walk = `{"t": 0.2, "in": "CreateObject guid=rival behavior=Player cell=0xA9B40019 origin=80,7,94"}
{"t": 0.5, "in": "UpdateMotion guid=rival forward=RunForward stamp=1"}
`
		lateMark = `{"t": 50, "frame": true}` + "\n"
	)
	for name, c := range map[string]struct {
		start  string
		later  int
		isView bool
	}{
		"long":              {login + walk, 10_001, true},
		"short":             {login + walk, 100, false},
		"without its login": {walk, 10_001, false},
		"with a late mark":  {login + walk + lateMark, 10_001, false},
	} {
		text := `{"acreplay": 1, "names": {"player": "0x50000001", "rival": "0x50000002"}}` + "\n" + c.start +
			strings.Repeat(`{"t": 60, "in": "SetStackSize item=0x80000001 stack=2"}`+"\n", c.later)
		parsed, err := replay.Parse(name, []byte(text))
		require.NoError(t, err)
		records, _, err := parsed.Records()
		require.NoError(t, err)
		want, err := replay.StateAt(replay.NewLog(name, parsed.Header, records), drive.CorrectCore(), 1030*time.Millisecond, replay.Options{})
		require.NoError(t, err)

		binary := filepath.Join(t.TempDir(), "long.acr")
		_, err = parsed.Save(binary)
		require.NoError(t, err)
		packed, err := os.ReadFile(binary)
		require.NoError(t, err)
		for format, data := range map[string][]byte{"text": []byte(text), "binary": packed} {
			log, err := replay.Parse(fmt.Sprint(name, ", ", format), data)
			require.NoError(t, err)
			assert.Equal(t, c.isView, log.Beginning(time.Second, 0) != log, log.Name)
			got, err := replay.StateAt(log, drive.CorrectCore(), 1030*time.Millisecond, replay.Options{})
			require.NoError(t, err)
			assert.Equal(t, want, got, log.Name)
		}
	}
}
