package invariants_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/simtest"
)

func drawHostile(t *rapid.T, extra ...string) *replay.Log {
	log := script(t, soup(extra...).Draw(t, "script"))
	log.Header.Order = replay.OrderHostile
	return log
}

// The checker and the core share no code, so this holds only if they read every rule alike.
func TestTheCorePassesAnyMessages(t *testing.T) {
	player := replay.NewPlayer(newCore(t))
	rapid.Check(t, func(t *rapid.T) {
		result, err := player.Play(drawHostile(t, soupInputs...), replay.Options{})
		require.NoError(t, err)
		require.Empty(t, result.Findings)
	})
}

// Whether a placeholder still has its messages after 25 s does not show from outside.
func TestTheCorePassesOldParkedMessages(t *testing.T) {
	for name, text := range map[string]string{
		"an attachment keeps a description": `
			CreateObject guid=pack parent=ring:LeftHand
			CreateObject guid=bow children=ring:LeftHand
			wait 26s
			CreateObject guid=ring
			ViewContents container=bow to=pack seq=1
			ParentEvent parent=pack child=bow stamp=1`,
		"an attachment keeps a stamp": `
			PickupEvent guid=ring stamp=32767
			CreateObject guid=bow children=ring:LeftHand
			wait 26s
			CreateObject guid=ring
			UpdatePosition guid=ring cell=0xA9B4001F stamp=65534`,
		"an attachment keeps an object's own description": `
			CreateObject guid=ring container=player parent=ring:LeftHand
			CreateObject guid=bow children=ring:LeftHand
			wait 26s
			CreateObject guid=ring`,
		"an attachment keeps a delete": `
			DeleteObject guid=bow
			CreateObject guid=ring children=bow:LeftHand
			wait 26s
			ParentEvent parent=bow child=ring stamp=2
			CreateObject guid=bow
			CreateObject guid=bow`,
		"an attachment keeps two deletes": `
			DeleteObject guid=ring
			DeleteObject guid=ring
			CreateObject guid=bow parent=ring:LeftHand
			CreateObject guid=bow wielder=pack children=ring:LeftHand
			wait 26s
			CreateObject guid=ring
			CreateObject guid=ring
			CreateObject guid=ring`,
		"what waits for an expired description stays": `
			CreateObject guid=rival parent=pack:LeftHand
			wait 24.92s
			CreateObject guid=player parent=rival:LeftHand instance=1
			CreateObject guid=pack
			CreateObject guid=rival
			PutObjectIn3D item=bow`,
		"so does a delete": `
			CreateObject guid=bow parent=pack:LeftHand
			wait 24.92s
			DeleteObject guid=bow
			CreateObject guid=ring parent=bow:LeftHand
			CreateObject guid=pack
			CreateObject guid=bow
			CreateObject guid=bow`,
		"a second PlayerCreate keeps nothing": `
			CreateObject guid=pack parent=ring:LeftHand
			CreateObject guid=pack container=player
			wait 20s
			PlayerCreate guid=ring
			wait 20s
			CreateObject guid=ring`,
	} {
		t.Run(name, func(t *testing.T) {
			log := script(t, login+text)
			log.Header.Order = replay.OrderHostile
			require.Empty(t, play(t, log, newCore(t)).Findings)
			require.Empty(t, play(t, log, reticent(newCore(t), sim.FieldCell)).Findings)
		})
	}
}

func TestEveryFormatGivesOneHash(t *testing.T) {
	dir := t.TempDir()
	hashAs := func(t *rapid.T, log *replay.Log, name string) string {
		path := filepath.Join(dir, name)
		_, err := log.Save(path)
		require.NoError(t, err)
		saved, err := replay.Open(path, replay.OpenOptions{})
		require.NoError(t, err)
		defer func() { require.NoError(t, saved.Close()) }()
		return play(t, saved, newCore(t)).Hash
	}
	reused := replay.NewPlayer(newCore(t))
	rapid.Check(t, func(t *rapid.T) {
		log := drawHostile(t, soupInputs...)
		want := play(t, log, newCore(t)).Hash
		again, err := reused.Play(log, replay.Options{})
		require.NoError(t, err)
		require.Equal(t, want, again.Hash, "on a core that has played other logs")
		require.Equal(t, want, hashAs(t, log, "soup.acr"))
		require.Equal(t, want, hashAs(t, log, "soup.jsonl"))

		// A pcap holds only messages, with no header, and its time starts at the first.
		records, _, err := log.Records()
		require.NoError(t, err)
		records = slices.DeleteFunc(records, func(r replay.Record) bool { return r.Message == nil })
		for i := range slices.Backward(records) {
			records[i].Time -= records[0].Time
		}
		messages := replay.NewLog("messages", replay.Header{}, records)
		require.Equal(t, play(t, messages, newCore(t)).Hash, hashAs(t, messages, "soup.pcap"))
	})
}

// frameByFrame is a core that is given no idle steps.
type frameByFrame struct{ *sim.Core }

func (c frameByFrame) Hello() sim.Hello {
	hello := c.Core.Hello()
	hello.Idles = false
	return hello
}

func TestIdleStepsEqualTheirFrames(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := drawHostile(t, soupInputs...)
		want, got := play(t, log, frameByFrame{newCore(t)}), play(t, log, newCore(t))
		require.Equal(t, want.State, got.State)
		require.Equal(t, want.Hash, got.Hash)
		require.Empty(t, want.Findings)
	})
}

func TestWholeStatesAreJudgedLikeChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log, bug := drawHostile(t, soupInputs...), rapid.SampledFrom(plantedBugs).Draw(t, "bug").name
		changes, whole := play(t, log, newCore(t, bug)), play(t, log, simtest.Wrap(newCore(t, bug)))
		require.Equal(t, changes.Hash, whole.Hash)
		require.ElementsMatch(t, causesAndCounts(changes.Findings), causesAndCounts(whole.Findings))
	})
}

// causesAndCounts leaves out which object is named first when one step harms several.
func causesAndCounts(findings []invariants.Finding) []invariants.Finding {
	var brief []invariants.Finding
	for _, f := range findings {
		brief = append(brief, invariants.Finding{Cause: f.Cause, Level: f.Level, Time: f.Time, Count: f.Count})
	}
	return brief
}

func TestTheIncrementalHashEqualsAFreshOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		core, every := newCore(t), rapid.IntRange(1, 5).Draw(t, "reports between hashes")
		var kept, fresh mirror.Mirror
		reports, seen := core.Hello().Reports, 0
		kept.Reset(reports)
		var got, want []uint64
		_, err := replay.Play(drawHostile(t, soupInputs...), core, replay.Options{Watch: func(_ time.Duration, _ *sim.Step, r *sim.Report) {
			kept.Apply(r)
			if seen++; seen%every == 0 {
				fresh.Reset(reports)
				fresh.Apply(&sim.Report{State: *core.State()})
				got, want = append(got, kept.Hash()), append(want, fresh.Hash())
			}
		}})
		require.NoError(t, err)
		require.NotEmpty(t, got)
		require.Equal(t, want, got)
	})
}
