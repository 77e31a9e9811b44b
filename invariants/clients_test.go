package invariants_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
)

type failing struct{ *sim.Core }

func (failing) Run([]sim.Step, func(*sim.Report)) error { return errors.New("out of mana") }

func TestAFailingClientIsAFinding(t *testing.T) {
	log := script(t, login+packedRing)
	panicking := simtest.Wrap(newCore(t))
	panicking.FromRecord, panicking.Tamper = 4, func(*sim.Step, *sim.Report) { panic("out of mana") }
	for cause, client := range map[string]sim.Client{
		"client-failed/CreateObject/panic": panicking,
		"client-failed/run/error":          failing{newCore(t)},
	} {
		result := play(t, log, client)
		require.Len(t, result.Findings, 1)
		assert.Equal(t, cause, result.Findings[0].Cause)
		assert.Contains(t, result.Findings[0].Message, "out of mana")
		assert.True(t, result.Failed())
	}
}

func TestFindingsOfOneCauseAreCounted(t *testing.T) {
	log := script(t, login+"PutObjectIn3D item=ring\nPutObjectIn3D item=bow\nPutObjectIn3D item=ring")
	findings := play(t, log, newCore(t, "suppressed-notice")).Findings
	require.Len(t, findings, 1)
	assert.Equal(t, ring, findings[0].GUID)
	assert.Equal(t, 2, findings[0].Count, "the ring is set aside after its first")
}

// reticent returns a core that reports only some fields, and leaves the others zero.
func reticent(core *sim.Core, reports sim.Fields) *simtest.Client {
	client := simtest.Wrap(core)
	client.Greeting.Reports = reports
	return client
}

func TestRulesThatNeedMoreAreSkipped(t *testing.T) {
	const reports = sim.FieldContainer | sim.FieldWielder | sim.FieldLocation
	log := script(t, login+"PutObjectIn3D item=bow\n"+ringPutAway+settled)
	result := play(t, log, reticent(newCore(t, "suppressed-notice"), reports))
	assert.Empty(t, result.Findings)
	var skipped []string
	for _, rule := range result.Skipped {
		skipped = append(skipped, rule.ID)
	}
	assert.Subset(t, skipped, []string{"CHK-1", "CHK-6", "CHK-8", "CHK-9", "CHK-12", "CHK-14"})
	assert.NotContains(t, skipped, "CHK-7")
	assertCaught(t, play(t, log, reticent(newCore(t, "stale-wielder"), reports)), "CHK-7", ring)
	assert.Empty(t, play(t, log, newCore(t)).Skipped)
}

func TestACorrectClientPassesWhateverItReports(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var reports sim.Fields
		for _, field := range []sim.Fields{
			sim.FieldStamps, sim.FieldContainer, sim.FieldWielder, sim.FieldLocation, sim.FieldParent, sim.FieldCell,
			sim.FieldState, sim.FieldChildren, sim.FieldLists, sim.FieldEquipment, sim.FieldRequest, sim.FieldNotices,
		} {
			if rapid.Bool().Draw(t, field.String()) {
				reports |= field
			}
		}
		require.Empty(t, play(t, drawHostile(t, soupInputs...), reticent(newCore(t), reports)).Findings)
	})
}

func TestRulesHaveDistinctNames(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range invariants.Rules() {
		assert.False(t, seen[rule.Name], rule.Name)
		seen[rule.Name] = true
	}
}
