package sim_test

// The stories in testdata/*.txt are played against the core.
//
//	names bow pack rival=0x50000002   guids for the file; "player" is given
//	=== INV-2 A title                 starts a story, with a new core at time 0
//	login packs=pack                  the player's login, with these PlayerDescription fields
//	in WieldObject item=bow ...       a message from the server; "out" is one from the client
//	input {"kind": "use", "item": "bow"}
//	wait 25.04                        seconds, in frames of 0.04 and a shorter last one
//	----
//	bow wielder=player stack=1        what must hold now, up to the next empty line
//
// See movementCommand for the commands that steer. An expected line asserts only
// the fields that it names; see observe. With KEY~VALUE, numbers may be off by the
// tolerance. Lines that start with # are comments. The flag -update rewrites the
// expected values, for review: they are right only if the rules say so.

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/internal/world"
	"github.com/acreplay/acreplay/sim/wire"
)

var updateStories = flag.Bool("update", false, "rewrite the expected values in testdata/*.txt")

const (
	storyFrame = 40 * time.Millisecond
	storyMark  = "=== "
)

func TestScenarios(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) { playStories(t, path) })
	}
}

func playStories(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	lines := strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")
	next := func(from int) int {
		for from < len(lines) && !strings.HasPrefix(lines[from], storyMark) {
			from++
		}
		return from
	}
	names, err := readNames(lines[:next(0)])
	require.NoError(t, err, path)
	for from := next(0); from < len(lines); from = next(from + 1) {
		t.Run(strings.TrimPrefix(lines[from], storyMark), func(t *testing.T) {
			core, err := sim.New(sim.Config{})
			require.NoError(t, err)
			s := story{core: core, inner: world.New(0), speller: wire.Speller{Names: names}}
			s.play(t, path, lines[:next(from+1)], from+1)
		})
	}
	if *updateStories {
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	}
}

// readNames gives the names without a value rising guids.
func readNames(lines []string) (map[string]sim.GUID, error) {
	names := map[string]sim.GUID{"player": 0x50000001}
	for _, line := range lines {
		words, ok := strings.CutPrefix(line, "names ")
		if !ok && line != "" && line[0] != '#' {
			return nil, fmt.Errorf("%q comes before the first story", line)
		} else if !ok {
			continue
		}
		for _, word := range strings.Fields(words) {
			name, value, _ := strings.Cut(word, "=")
			g, err := wire.ParseGUID(cmp.Or(value, strconv.Itoa(0x80000000+len(names))))
			if err != nil {
				return nil, err
			}
			names[name] = g
		}
	}
	return names, nil
}

type story struct {
	core *sim.Core
	// inner gets the same inbound messages and time, and answers the queries
	// that the core's state does not show.
	inner   *world.World
	speller wire.Speller
	// heard holds, by the word that asks for them, the lines since the last expectations.
	heard map[string][]string
	// samples holds the fields of the last "mts", "ap" and "jump" in that time.
	samples map[string]map[string]any
	// lastSent is the last message that the core sent.
	lastSent []byte
}

// play runs lines[from:], and with -update rewrites them in place.
func (s *story) play(t *testing.T, path string, lines []string, from int) {
	s.forget()
	expecting, checked := false, false
	for i := from; i < len(lines); i++ {
		line, where := lines[i], fmt.Sprintf("%s:%d", path, i+1)
		switch {
		case strings.HasPrefix(line, "#"):
		case line == "----":
			expecting = true
		case line == "" && expecting:
			expecting = false
			s.forget()
		case line == "":
		case expecting:
			got, err := s.observe(line)
			require.NoError(t, err, where)
			if checked = true; *updateStories {
				lines[i] = got
			} else if got != line {
				t.Errorf("%s:\n got %s\nwant %s", where, got, line)
			}
		default:
			require.NoError(t, s.command(line), where)
			checked = false
		}
	}
	assert.True(t, checked, "%s:%d: the story does not end with an expectation", path, from)
}

func (s *story) forget() {
	s.heard, s.samples, s.lastSent = map[string][]string{}, map[string]map[string]any{}, nil
}
