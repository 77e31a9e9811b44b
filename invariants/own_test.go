package invariants_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/simtest"
	"github.com/acreplay/acreplay/sim/wire"
)

// tamperedFrom returns somebody else's client, whose reports are changed from the first message of a kind on.
func tamperedFrom(t *testing.T, kind string, tamper func(*sim.Report)) *simtest.Client {
	client, hasBegun := simtest.Foreign(newCore(t), 0), false
	client.Tamper = func(step *sim.Step, r *sim.Report) {
		if hasBegun = step.Kind != sim.StepReset && hasBegun || step.Message != nil && step.Message.Name() == kind; hasBegun {
			tamper(r)
		}
	}
	return client
}

func TestAnotherClientMayKeepWhatRetailLosesInARace(t *testing.T) {
	const lockedChest = "CreateObject guid=chest behavior=Stuck item_capacity=9 cell=0xA9B40019 origin=84,8,94\n"
	const unlock = "PublicUpdatePropertyBool guid=chest key=3 value=false\n"
	keepsLevel := func(r *sim.Report) { r.Qualities[quality.Ints] = quality.Table{{Key: 25, Number: 7}} }
	keepsUnlocked := func(r *sim.Report) {
		if o := r.Object(simtest.Chest); o != nil {
			o.Openable = true
		}
	}
	for name, c := range map[string]struct {
		script, from string
		tamper       func(*sim.Report)
	}{
		"an update before the login":  {"PrivateUpdatePropertyInt key=25 value=7\n" + login, "PlayerCreate", keepsLevel},
		"an update before its object": {login + unlock + lockedChest, "PublicUpdatePropertyBool", keepsUnlocked},
		"a refresh after an update":   {login + lockedChest + unlock + lockedChest, "PublicUpdatePropertyBool", keepsUnlocked},
		"a mode that crossed a request": {login + "out ChangeCombatMode mode=Melee\nPrivateUpdatePropertyInt key=CombatMode value=Peace", "PrivateUpdatePropertyInt",
			func(r *sim.Report) { r.Qualities.SetNumber(quality.CombatMode, int64(wire.ModeMelee)) }},
	} {
		t.Run(name, func(t *testing.T) {
			findings := play(t, script(t, c.script), tamperedFrom(t, c.from, c.tamper)).Findings
			require.Len(t, findings, 1)
			assert.Equal(t, invariants.Info, findings[0].Level)
			assert.Equal(t, "differs-from-core/any/race", findings[0].Cause)
		})
	}
}

func TestAnotherClientNeedNotReportAllOfItsOwnState(t *testing.T) {
	log := script(t, login+`
		PrivateUpdatePropertyInt key=25 value=7
		PrivateUpdatePropertyInt key=5 value=9
		MagicUpdateEnchantment spell=32769 layer=1 duration=1 type=0x1000000
		out CastUntargetedSpell spell=1
		out CastUntargetedSpell spell=1
		UseDone
		wait 2s
		UseDone`)
	client, now := simtest.Foreign(newCore(t), 0), 0.0
	client.Greeting.Only = map[quality.Part][]uint32{quality.Ints: {25}}
	client.Tamper = func(step *sim.Step, r *sim.Report) {
		r.Qualities[quality.Ints].Delete(5)
		if now += step.Length.Seconds(); now > 2 {
			r.Qualities[quality.Enchantments] = nil // the cooldown is over
		}
		r.Qualities.SetSingle(quality.Busy, quality.Entry{Number: min(r.Qualities.Single(quality.Busy).Number, 1), Omits: quality.OmitsCount})
	}
	assert.Empty(t, play(t, log, client).Findings)

	client.Greeting.Only, now = nil, 0
	findings := play(t, log, client).Findings
	require.Len(t, findings, 1)
	assert.Equal(t, "quality-applied/PrivateUpdatePropertyInt/ints", findings[0].Cause)
}

func TestAMistakeInOwnStateHasOneRootThoughItsEventWaited(t *testing.T) {
	log := script(t, login+`
		MagicUpdateEnchantment spell=1 layer=1 duration=60 type=0x8000 seq=2
		MagicDispelEnchantment spell=1 layer=1 seq=4
		MagicUpdateEnchantment spell=2 layer=1 category=2 duration=60 type=0x8000 seq=5
		UseDone seq=3`)
	findings := play(t, log, simtest.Foreign(newCore(t, "dispel-ignored"), 0)).Findings
	require.Len(t, findings, 1)
	assert.Equal(t, "ignores/MagicDispelEnchantment", findings[0].Root)
}
