package invariants_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
)

// settled ends a script well after its last message of any consequence.
const settled = "\nwait 3s\nUseDone"

func TestImpossibleEquipmentIsTheServersFault(t *testing.T) {
	wielded := func(guid, slot, more string) string {
		hand := map[string]string{"bow": "LeftHand", "ring": "RightHand"}[guid]
		return "CreateObject guid=" + guid + " wielder=player parent=player:" + hand + " location=" + slot + " valid_locations=" + slot + " " + more + "\n"
	}
	for _, c := range []struct{ name, script, field string }{
		{"no location", "CreateObject guid=bow wielder=player", "no-location"},
		{"not a valid location", packedRing + "WieldObject item=ring location=Neck", "valid-locations"},
		{"one finger", wielded("bow", "LeftFinger", "") + wielded("ring", "LeftFinger", ""), "overlap"},
		{"two fingers", wielded("bow", "RightFinger", "") + wielded("ring", "LeftFinger", ""), ""},
		{"one layer of clothes", wielded("bow", "ChestWear", "priority=8") + wielded("ring", "ChestArmor", "priority=8"), "overlap"},
		{"two layers of clothes", wielded("bow", "ChestWear", "priority=8") + wielded("ring", "ChestWear", "priority=1024"), ""},
		{"sword and wand", wielded("bow", "MeleeWeapon", "") + wielded("ring", "Held", ""), "overlap"},
		{"sword and shield", wielded("bow", "MeleeWeapon", "") + wielded("ring", "Shield", ""), ""},
		{"two-hander and shield", wielded("bow", "TwoHanded", "") + wielded("ring", "Shield", ""), "overlap"},
		{"launcher and shield", wielded("ring", "Shield", "") + wielded("bow", "MissileWeapon", "ammo_type=1"), "overlap"},
		{"the wrong ammunition", wielded("bow", "MissileWeapon", "ammo_type=1") + wielded("ring", "Ammunition", "ammo_type=2"), "overlap"},
		{"the right ammunition", wielded("bow", "MissileWeapon", "ammo_type=1") + wielded("ring", "Ammunition", "ammo_type=1"), ""},
		{"a sword in the off hand", wielded("bow", "MeleeWeapon", "") + "WieldObject item=bow location=Shield", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			findings := play(t, script(t, login+c.script+settled), newCore(t)).Findings
			if c.field == "" {
				assert.Empty(t, findings)
				return
			}
			// These two show in the message itself as well.
			if rule := map[string]string{"no-location": "wielder-without-location", "valid-locations": "wield-location"}[c.field]; rule != "" {
				require.NotEmpty(t, findings)
				assert.Equal(t, rule, findings[0].Rule)
				findings = findings[1:]
			}
			require.Len(t, findings, 1)
			assert.Equal(t, "equipment-agrees/quiet/"+c.field, findings[0].Cause)
			assert.Equal(t, invariants.Error, findings[0].Level)
			assert.Equal(t, invariants.ServerFault, findings[0].Fault)
		})
	}
}

func TestHowMuchAnUntidyEndMatters(t *testing.T) {
	const dangling = "PutObjInContainer item=ring container=player"
	for _, c := range []struct {
		name, script string
		header       replay.Header
		want         invariants.Level
	}{
		{"named over 2 s ago", dangling + "\nwait 2s\nUseDone", replay.Header{}, invariants.Error},
		{"named within 2 s", dangling + "\nwait 1.8s\nUseDone", replay.Header{}, invariants.Warning},
		{"an unanswered request", ringAsked + settled, replay.Header{}, invariants.Warning},
		{"events are held", dangling + settled + " seq=9", replay.Header{}, invariants.Warning},
		{"an earlier session", dangling + settled + "\nCharacterLogOff" + login, replay.Header{}, invariants.Error},
		{"a shrunk log", dangling + settled, replay.Header{Shrunk: true}, invariants.Info},
		{"a reordered log", dangling + settled, replay.Header{Order: replay.OrderLoss}, invariants.Info},
	} {
		t.Run(c.name, func(t *testing.T) {
			log := script(t, login+c.script)
			log.Header = c.header
			findings := play(t, log, newCore(t)).Findings
			require.NotEmpty(t, findings)
			for _, f := range findings {
				assert.Equal(t, c.want, f.Level, f)
			}
		})
	}
}

func TestARecordedSecondRequestWarnsAndReplacesTheFirst(t *testing.T) {
	result := play(t, script(t, login+ringAsked+"out PutItemInContainer item=bow container=player\nPutObjectIn3D item=bow"), newCore(t))
	require.Len(t, result.Findings, 1)
	f := result.Findings[0]
	assert.Equal(t, "REC-1", ruleID(t, f))
	assert.Equal(t, invariants.Warning, f.Level)
	assert.Equal(t, invariants.RecordedFault, f.Fault)
	assert.False(t, result.State.Request.Outstanding)
}
