package determinism

import (
	"crypto/sha256"
	"encoding/binary"
	"flag"
	"fmt"
	"hash"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/internal/randomplay"
	"github.com/acreplay/acreplay/sim/snapshot"
)

var hashesPath = flag.String("hashes", "", "write a line of hashes for every scenario and random log to this file")

const (
	randomLogs  = 200
	hostileLogs = 50
	logFrames   = 400
)

// chain hashes every field of every report, and every byte that was sent.
type chain struct {
	hash.Hash
	reports *snapshot.Hasher[sim.Report]
}

func newChain(t *testing.T) chain {
	reports, err := snapshot.NewHasher[sim.Report](snapshot.HashOptions{Omit: []string{"sim.Sent.Message"}})
	require.NoError(t, err)
	return chain{sha256.New(), reports}
}

func (c chain) add(r *sim.Report) {
	c.Write(binary.LittleEndian.AppendUint64(nil, c.reports.Sum(r)))
	for _, sent := range r.Sent {
		c.Write(sent.Message.Bytes())
	}
}

// end adds the state that no report shows.
func (c chain) end(core *sim.Core) string {
	c.Write(core.Save())
	return fmt.Sprintf("reports=%x key=%016x", c.Sum(nil)[:16], core.Key())
}

func scenarioLine(t *testing.T, name string, bugs ...string) string {
	log, err := corpus.OpenScenario(name)
	require.NoError(t, err)
	core, err := sim.New(sim.Config{Bugs: bugs})
	require.NoError(t, err)
	c := newChain(t)
	result, err := replay.Play(log, core, replay.Options{Watch: func(_ time.Duration, _ *sim.Step, r *sim.Report) { c.add(r) }})
	require.NoError(t, err)
	return fmt.Sprintf("scenario %s bugs=%v %s state=%s findings=%d", name, bugs, c.end(core), result.Hash, len(result.Findings))
}

// randomLine hashes the steps too, to tell a fault of the generator from one of the core.
func randomLine(t *testing.T, o randomplay.Options) string {
	fields, err := snapshot.NewHasher[[]sim.Step](snapshot.HashOptions{Omit: []string{"sim.Step.Message"}})
	require.NoError(t, err)
	steps, given := randomplay.Steps(o), sha256.New()
	given.Write(binary.LittleEndian.AppendUint64(nil, fields.Sum(&steps)))
	for _, step := range steps {
		if step.Message != nil {
			given.Write(step.Message.Bytes())
		}
	}
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	c := newChain(t)
	require.NoError(t, core.Run(steps, c.add))
	return fmt.Sprintf("random %+v steps=%x %s", o, given.Sum(nil)[:8], c.end(core))
}

func hashLines(t *testing.T, logs, hostile uint64) []string {
	var lines []string
	require.NotEmpty(t, corpus.Scenarios())
	for _, s := range corpus.Scenarios() {
		if lines = append(lines, scenarioLine(t, s.Name)); s.Bug != "" {
			lines = append(lines, scenarioLine(t, s.Name, s.Bug))
		}
	}
	for seed := range logs + hostile {
		lines = append(lines, randomLine(t, randomplay.Options{Seed: seed, Frames: logFrames, Hostile: seed >= logs}))
	}
	return lines
}

func TestHashesRepeat(t *testing.T) {
	assert.Equal(t, hashLines(t, 5, 2), hashLines(t, 5, 2))
}

func TestWriteHashes(t *testing.T) {
	if *hashesPath == "" {
		t.Skip("make determinism runs this on each target")
	}
	text := strings.Join(hashLines(t, randomLogs, hostileLogs), "\n") + "\n"
	require.NoError(t, os.WriteFile(*hashesPath, []byte(text), 0o600))
}
