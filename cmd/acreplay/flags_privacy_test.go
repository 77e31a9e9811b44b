package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/replay/process"
	"github.com/acreplay/acreplay/sim"
)

// allergicFlag makes the test binary a client that exits when it is given one of the texts that follow.
const allergicFlag = "-allergic-client"

func init() {
	if len(os.Args) > 2 && os.Args[1] == allergicFlag {
		requests, feed := io.Pipe()
		go func() {
			for in := bufio.NewReader(os.Stdin); ; {
				line, err := in.ReadString('\n')
				if len(markersIn(line, os.Args[2:])) > 0 {
					os.Exit(3)
				}
				if _, _ = io.WriteString(feed, line); err != nil {
					_ = feed.Close()
					return
				}
			}
		}()
		core, _ := sim.New(sim.Config{})
		_ = process.Serve(core, true, requests, os.Stdout)
		os.Exit(0)
	}
}

func allergicTo(t *testing.T, texts ...string) string {
	self, err := os.Executable()
	require.NoError(t, err)
	return present.Command(append([]string{self, allergicFlag}, texts...)...)
}

// markersIn returns the markers that content holds in 8 or 16 bits, plain or in hex, in whatever case.
func markersIn(content string, markers []string) []string {
	content = strings.ToLower(content)
	return slices.DeleteFunc(slices.Clone(markers), func(marker string) bool {
		wide := inWide(marker)
		return !slices.ContainsFunc([]string{marker, wide, hex.EncodeToString([]byte(marker)), hex.EncodeToString([]byte(wide))},
			func(form string) bool { return strings.Contains(content, strings.ToLower(form)) })
	})
}

// written runs a command, in which OUT stands for an empty directory, and returns the one file that it writes there.
func written(t *testing.T, args ...string) (path, content, stderr string) {
	t.Helper()
	dir := t.TempDir()
	args = slices.Clone(args)
	for i := range args {
		if rest, ok := strings.CutPrefix(args[i], "OUT"); ok {
			args[i] = dir + rest
		}
	}
	status, stdout, stderr := spawn(t, args...)
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	require.Len(t, files, 1, "%v: status %d\n%s%s", args, status, stdout, stderr)
	data, err := os.ReadFile(files[0])
	require.NoError(t, err)
	if filepath.Ext(files[0]) == ".acr" {
		data, err = zstd.DecodeTo(nil, data)
		require.NoError(t, err)
	}
	return files[0], filepath.Base(files[0]) + string(data), stderr
}

func TestNoMarkerSurvivesRedaction(t *testing.T) {
	pcap, text := markedLogs(t, (*marked).garble)
	always := slices.Concat(neverWritten, freeTexts)
	named := slices.Concat(always, playerNames)
	all := slices.Concat(named, playerGUIDs)
	for _, log := range []string{pcap, text} {
		for _, c := range []struct {
			command string
			gone    []string
		}{
			{"convert LOG OUT/a.jsonl", always},
			{"convert LOG OUT/a.jsonl --all-messages", always},
			{"convert LOG OUT/a.jsonl --all-messages --unredacted", neverWritten},
			{"convert LOG OUT/a.jsonl --redact", all},
			{"convert LOG OUT/a.acr --redact", all},
			{"convert LOG OUT/a.pcap --redact --all-messages", all},
			{"shrink LOG -o OUT/a.jsonl --bug stale-wielder", named},
			{"shrink LOG -o OUT/a.jsonl --to 100 --all-messages", named},
			{"shrink LOG -o OUT/a.acr --object 0x80000021", named},
			{"report LOG -o OUT/a.html --bug stale-wielder --all-messages", named},
			{"corpus add LOG --dir OUT --all-messages", named},
			{"corpus add LOG --dir OUT --keep-names", always},
		} {
			t.Run(filepath.Ext(log)+" "+c.command, func(t *testing.T) {
				t.Parallel()
				args := strings.Fields(c.command)
				args[slices.Index(args, "LOG")] = log
				_, content, _ := written(t, args...)
				assert.Empty(t, markersIn(content, c.gone))
				if slices.Contains(c.gone, markHero) {
					assert.NotEmpty(t, markersIn(content, []string{"Player1", "a player"}), "the stand-ins can be seen")
				} else {
					assert.Equal(t, playerNames, markersIn(content, playerNames))
				}
			})
		}
	}
}

func TestRedactionChangesNoFinding(t *testing.T) {
	t.Parallel()
	pcap, text := markedLogs(t)
	findings := func(log string) (lines []string) {
		for _, f := range findingsOf(t, exitViolation, "replay", log, "--bug", "stale-wielder") {
			lines = append(lines, fmt.Sprint(f.Level, f.Cause, f.Time, f.Record, f.Count))
		}
		return lines
	}
	for _, log := range []string{pcap, text} {
		want := findings(log)
		for _, name := range []string{"OUT/a.jsonl", "OUT/a.acr", "OUT/a.pcap"} {
			redacted, _, _ := written(t, "convert", log, name, "--redact")
			assert.Equal(t, want, findings(redacted), "%s as %s", log, name)
		}
	}
}

func TestACrashOnChatIsReproducedAndShrunk(t *testing.T) {
	t.Parallel()
	pcap, _ := markedLogs(t)
	client := allergicTo(t, markChat)
	findingsOf(t, exitOK, "replay", pcap, "--client", client)
	findingsOf(t, exitOK, "replay", pcap, "--all-messages", "--client", allergicTo(t, markAccount, markPassword))
	crash := findingsOf(t, exitViolation, "replay", pcap, "--all-messages", "--client", client)[0]
	assert.Equal(t, "client-failed", crash.Rule)

	shrink := []string{"shrink", pcap, "--all-messages", "--client", client, "-o", "OUT/case.jsonl"}
	_, content, stderr := written(t, shrink...)
	assert.Empty(t, markersIn(content, slices.Concat(neverWritten, freeTexts, playerNames)))
	assert.Contains(t, stderr, "add --unredacted")

	path, content, stderr := written(t, append(shrink, "--unredacted")...)
	assert.Equal(t, []string{markChat}, markersIn(content, slices.Concat(neverWritten, freeTexts)))
	assert.Regexp(t, `"unredacted": ?true`, content)
	assert.Contains(t, stderr, "what is written is unredacted")
	assert.LessOrEqual(t, strings.Count(content, `"in":`), 3)
	assert.Equal(t, crash.Cause, findingsOf(t, exitViolation, "replay", path, "--client", client)[0].Cause)
}
