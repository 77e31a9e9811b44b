package catalog_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/sim/internal/catalog"
	"github.com/acreplay/acreplay/sim/wire"
)

func eachCatalog(t *testing.T, test func(t *testing.T, c catalog.Catalog, rows []wire.CommandRow)) {
	for _, name := range []string{"ace", "final_client", "client_2013"} {
		c, err := catalog.Parse(name)
		require.NoError(t, err)
		var rows []wire.CommandRow
		for _, row := range wire.CommandRows() {
			if row.Present[c] {
				rows = append(rows, row)
			}
		}
		t.Run(name, func(t *testing.T) { test(t, c, rows) })
	}
}

func TestCAT1EveryWordResolvesToItsCommand(t *testing.T) {
	eachCatalog(t, func(t *testing.T, c catalog.Catalog, rows []wire.CommandRow) {
		for _, row := range rows {
			if value := row.Values[c]; value.Short() != 0 {
				assert.Equal(t, value, c.Resolve(value.Short(), 0), row.Name)
				assert.Equal(t, row.Name, c.Name(value))
			}
		}
		assert.Zero(t, c.Resolve(0, catalog.ClassAction))
		assert.Equal(t, wire.Command(0x1000FFFF), c.Resolve(0xFFFF, catalog.ClassAction))
		assert.Zero(t, c.Plan(0xFFFF, 1))
	})
}

func TestCAT2Sizes(t *testing.T) {
	eachCatalog(t, func(t *testing.T, c catalog.Catalog, rows []wire.CommandRow) {
		assert.Len(t, rows, []int{409, 412, 408}[c])
	})
	_, err := catalog.Parse("retail")
	assert.EqualError(t, err, `unknown catalog "retail": want ace, final_client or client_2013`)
}

func TestCAT3TheFinalClientShiftedThreePlaces(t *testing.T) {
	final, old := catalog.Catalog(wire.CatalogFinalClient), catalog.Catalog(wire.CatalogClient2013)
	name := func(c catalog.Catalog, word wire.ShortCommand) string { return c.Name(c.Resolve(word, 0)) }
	for word := wire.ShortCommand(1); word <= 0x197; word++ {
		shifted := word
		if word >= 0x10F {
			shifted += 3
		}
		require.NotEmpty(t, name(old, word))
		assert.Equal(t, name(old, word), name(final, shifted))
		switch {
		case shifted >= 0x115 && shifted <= 0x117:
			assert.Empty(t, name(catalog.ACE, shifted))
		case shifted < 0x10F || shifted > 0x117:
			assert.Equal(t, name(final, shifted), name(catalog.ACE, shifted))
		}
		if word >= 0x110 && word <= 0x114 {
			assert.Equal(t, name(old, word), name(catalog.ACE, word))
		}
	}
	assert.NotEmpty(t, name(final, 0x19B))
}

func TestCAT4Routes(t *testing.T) {
	for _, row := range wire.CommandRows() {
		for c, value := range row.Values {
			if row.Present[c] && value.Short() != 0 {
				assert.Equal(t, row.Route, catalog.Route(value), "%s in catalog %d", row.Name, c)
			}
		}
	}
	assert.Equal(t, "None", catalog.Route(0))
}

func TestCAT5EveryCommandIsPlannedByItsName(t *testing.T) {
	kinds := map[string]*regexp.Regexp{
		"CombatStance":   regexp.MustCompile(`^(Magic|(Hand|Sword|Bow|SwordShield|Crossbow|Sling|TwoHanded(Sword|Staff)|DualWield|Thrown(Weapon|Shield)|Atlatl)Combat)$`),
		"MeleeSwing":     regexp.MustCompile(`^(OffhandKick|(Offhand)?(Double|Triple)?(Thrust|Slash|Backhand|PunchFast|PunchSlow)(High|Med|Low))$`),
		"MissileAttack":  regexp.MustCompile(`^(Shoot|MissileAttack\d|Reload)$`),
		"CreatureAttack": regexp.MustCompile(`^Attack(High|Med|Low)[1-6]$`),
		"SpellCast":      regexp.MustCompile(`^(CastSpell|UseMagicStaff|UseMagicWand)$`),
		"HitReaction":    regexp.MustCompile(`^(Twitch[1-4]|Stagger.*|FallDown|Sanctuary)$`),
		"Death":          regexp.MustCompile(`^Dead$`),
	}
	eachCatalog(t, func(t *testing.T, c catalog.Catalog, rows []wire.CommandRow) {
		counts := map[string]int{}
		for _, row := range rows {
			var want catalog.Plan
			for kind, names := range kinds {
				if names.MatchString(row.Name) {
					want = catalog.Plan{Kind: kind, Route: row.Route, Command: row.Values[c], Speed: 1.5}
				}
			}
			assert.Equal(t, want, c.Plan(row.Values[c].Short(), 1.5), row.Name)
			counts[want.Kind]++
		}
		assert.Equal(t, 13, counts["CombatStance"])
		assert.Equal(t, 52, counts["MeleeSwing"])
	})
}

func TestCMB3MissileStylesGoByName(t *testing.T) {
	old := catalog.Catalog(wire.CatalogClient2013)
	assert.True(t, catalog.ACE.Shoots(0x8000013B))
	assert.False(t, catalog.ACE.Shoots(0x80000138))
	assert.True(t, old.Shoots(0x80000138))
	assert.False(t, old.Shoots(0x8000013B))
}

func TestMOT11CommandsThatForbidAJump(t *testing.T) {
	for command, want := range map[wire.Command]bool{
		0x40000015: false, 0x40000016: true, 0x40000018: true, 0x40000019: false, 0x4000001D: false, 0x4000001E: true,
		0x40000039: true, 0x4000003A: false, 0x1000006F: true, 0x1000012B: true, 0x10000057: true, 0x1000019B: true,
	} {
		assert.Equal(t, want, catalog.ACE.ForbidsJump(command), "%v", command)
	}
}
