package bots_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim/wire"
)

func run(t *testing.T, config bots.Config) *bots.Result {
	result, err := bots.Run(t.Context(), config)
	require.NoError(t, err)
	return result
}

// caseOf takes steps that are parted by ";", whose requests are parted by ",".
func caseOf(t *testing.T, steps string) script.Case {
	c, err := script.ParseCase("acreplay-case 1\n" + strings.NewReplacer(";", "\nwait\n", ",", "\n").Replace(steps))
	require.NoError(t, err)
	return c
}

func rulesOf(result *bots.Result) (rules []string) {
	for _, found := range result.Findings {
		rules = append(rules, found.Rule)
	}
	return rules
}

func TestTheCorrectServerGivesNoFinding(t *testing.T) {
	t.Parallel()
	result := run(t, bots.Config{Episodes: 250, Seed: 1})
	assert.Empty(t, rulesOf(result))
	assert.Empty(t, result.Uncounted)
	assert.Equal(t, 250, result.Episodes)
	assert.GreaterOrEqual(t, result.Requests, 10*result.Episodes)
}

// triggers holds, for each planted bug, what set it off in ACE and the rule that this breaks.
var triggers = map[string]struct{ rule, steps string }{
	"order-unanswered":    {"request-answered", "a drop a.coins; a buy vendor.arrows 100"},
	"late-save":           {"census-total", "a put a.ring a; a give a.pack b 1; b relog"},
	"pack-saved-late":     {"census-total", "a put a.sword a.pack2; a drop a.pack2; b put a.pack2 b; a relog"},
	"trade-lacks-item":    {"trade-delivered", "a trade; a offer a.ring; b accept; a drop a.pack; a accept"},
	"offered-item-moves":  {"trade-delivered", "a trade; a offer a.sword; a sell a.sword; b accept; a accept"},
	"gift-hides-rest":     {"next-login", "a give a.darts b half"},
	"wielded-gift-unseen": {"next-login", "a wield a.sword; a give a.sword b 1"},
	"merged-stack-stays":  {"census-total", "a use chest; a put a.darts chest; a merge a.darts a.darts2 all"},
	"stale-coin-total":    {"coin-total", "a buy vendor.darts 1"},
	"attuned-splits":      {"attuned-stays", "a split-drop a.attuned 1"},
	"splits-whole":        {"invalid-refused", "a split a.darts a all"},
	"negative-amounts":    {"invalid-refused", "a merge a.darts a.darts2 -1"},
	"merge-race":          {"census-total", "a merge ground.darts a.darts all, b merge ground.darts b.darts all"},
	"double-pickup":       {"census-total", "a put ground.ring a, b put ground.ring b"},
	"merges-unlike":       {"invalid-refused", "a merge a.darts a.scarabs all"},
	"foreign-move":        {"invalid-refused", "a use chest; a put ground.ring chest"},
	"closed-container":    {"invalid-refused", "a put a.sword chest"},
	"sale-overpaid":       {"price-paid", "a sell a.darts"},
}

func TestEachBugBreaksItsRuleAndTheCorrectServerPassesItsCase(t *testing.T) {
	t.Parallel()
	require.ElementsMatch(t, world.BugNames(), slices.Collect(maps.Keys(triggers)))
	for bug, trigger := range triggers {
		cases := []script.Case{caseOf(t, trigger.steps)}
		assert.Equal(t, []string{trigger.rule}, rulesOf(run(t, bots.Config{Cases: cases, Bugs: []string{bug}})), bug)
		assert.Equal(t, []int{0}, run(t, bots.Config{Cases: cases}).Passed, bug)
	}
}

// Only the bugs that a few episodes meet are searched for here. 'make bots' searches for all, from many seeds.
func TestASearchShrinksABugToACaseThatFailsOnlyWithIt(t *testing.T) {
	t.Parallel()
	for _, bug := range []string{"gift-hides-rest", "stale-coin-total", "attuned-splits", "negative-amounts", "merge-race", "closed-container"} {
		ctx, stop := context.WithCancel(t.Context())
		result, err := bots.Run(ctx, bots.Config{Episodes: 1000, Seed: 1, Bugs: []string{bug}, Found: func(*bots.Finding) { stop() }})
		stop()
		require.NoError(t, err)
		require.NotEmpty(t, result.Findings, bug)
		found := result.Findings[0]
		assert.Equal(t, triggers[bug].rule, found.Rule, bug)
		assert.True(t, found.IsShrunk && found.IsRepeatable, bug)
		assert.LessOrEqual(t, found.Case.Requests(), 3, bug)

		cases := []script.Case{found.Case}
		again := run(t, bots.Config{Cases: cases, Bugs: []string{bug}})
		require.Len(t, again.Findings, 1, bug)
		assert.Equal(t, found.Cause, again.Findings[0].Cause, "a list of known findings must also excuse the case")
		assert.Equal(t, []int{0}, run(t, bots.Config{Cases: cases}).Passed, bug)
	}
}

func TestTheSameSeedGivesTheSameFindings(t *testing.T) {
	t.Parallel()
	story := func(seed uint64) (lines []string) {
		result := run(t, bots.Config{Episodes: 12, Seed: seed, Bugs: []string{"sale-overpaid", "gift-hides-rest"}})
		require.NotEmpty(t, result.Findings)
		for _, found := range result.Findings {
			lines = append(lines, found.Case.Text(fmt.Sprint(found.Finding, found.Count, found.Others)))
		}
		return append(lines, fmt.Sprint(result.Episodes, result.Requests))
	}
	first := story(1)
	assert.Equal(t, first, story(1))
	assert.NotEqual(t, first, story(2))
}

func TestAFindingThatIsKnownOrFoundIsSteeredRound(t *testing.T) {
	t.Parallel()
	isSale := func(r replay.Record) bool {
		_, is := r.Message.Body.(*wire.Sell)
		return is
	}
	episodesWithASale := func(config bots.Config) (count int, result *bots.Result) {
		config.Episodes, config.Seed = 50, 1
		config.Played = func(recordings [2]*replay.Log) {
			a, _, _ := recordings[0].Records() // a log in memory cannot fail
			b, _, _ := recordings[1].Records()
			if slices.ContainsFunc(slices.Concat(a, b), isSale) {
				count++
			}
		}
		result = run(t, config)
		return count, result
	}
	usual, _ := episodesWithASale(bots.Config{})
	require.Greater(t, usual, 15)

	steered, result := episodesWithASale(bots.Config{Bugs: []string{"sale-overpaid"}})
	require.Equal(t, []string{"price-paid"}, rulesOf(result), "one fault is one finding")
	assert.Less(t, steered, usual/2)

	steered, _ = episodesWithASale(bots.Config{Known: []string{result.Findings[0].Cause}})
	assert.Less(t, steered, usual/2)
}
