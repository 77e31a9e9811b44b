// Package canary_test proves that every rule can fail. Each has a canary: a log or a client with one fault, on which
// that very rule fires, and a healthy twin on which it is decided and silent.
//
// A new rule needs a row in one of the tables. pairs_test.go has the ways to make its two sides.
package canary_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
)

var canaries = slices.Concat(objectCanaries, ownCanaries, quietCanaries, movementCanaries, recordedCanaries, serverCanaries, serverQualityCanaries,
	liveCanaries, botCanaries, parserCanaries)

// canary is one fault, with the finding that it must give first.
type canary struct {
	rule  string
	level invariants.Level
	// field is the last part of the finding's cause, which tells the clauses of a rule apart.
	field string
	story string
	pair  pair
}

const (
	fails   = invariants.Error
	warns   = invariants.Warning
	informs = invariants.Info
)

// countedRules are those whose twins must show that an exchange was put to the test.
var countedRules = []string{"wares-delivered", "price-paid", "trade-delivered", "trade-agreed", "stack-conserved", "transfer-arrives"}

func TestEveryRuleHasACanaryAndEveryCanaryARule(t *testing.T) {
	var listed, tried []string
	for _, rule := range invariants.Rules() {
		listed = append(listed, rule.Name)
	}
	for _, c := range canaries {
		tried = append(tried, c.rule)
	}
	slices.Sort(tried)
	assert.ElementsMatch(t, listed, slices.Compact(tried), "list A holds the rules, and list B those that have a canary")
}

func TestEachFaultTripsItsRuleAndItsTwinDoesNot(t *testing.T) {
	for _, c := range canaries {
		t.Run(c.rule+"/"+c.story, func(t *testing.T) {
			t.Parallel()
			findings := c.pair.judge(t, withFault).findings
			require.NotEmpty(t, findings, "the fault is not found")
			first := findings[0]
			assert.Equal(t, c.rule, first.Rule, findings)
			assert.Equal(t, c.level, first.Level, first)
			if c.level == fails {
				assert.Equal(t, partyAtFault(t, c.rule), first.Fault, first)
			}
			assert.True(t, strings.HasSuffix(first.Cause, "/"+c.field), "the cause is %s, want the field %s", first.Cause, c.field)
			c.assertDecidedAndSilent(t, c.pair.judge(t, healthy))
		})
	}
}

// Somebody else's client has slack, and is also compared with the core. Neither may hide a fault.
func TestEachFaultIsAlsoFoundInAnotherClient(t *testing.T) {
	for _, c := range canaries {
		if c.pair.judgeForeign == nil {
			continue
		}
		t.Run(c.rule+"/"+c.story, func(t *testing.T) {
			t.Parallel()
			want := c.rule
			if c.pair.isDifference {
				want = "differs-from-core"
			}
			findings := c.pair.judgeForeign(t, withFault, c.pair.needsExact).findings
			assert.True(t, slices.ContainsFunc(findings, func(f invariants.Finding) bool {
				return f.Rule == want && f.Level != informs
			}), "found only %v", findings)
			c.assertDecidedAndSilent(t, c.pair.judgeForeign(t, healthy, c.pair.needsExact))
		})
	}
}

func partyAtFault(t *testing.T, name string) invariants.Fault {
	rules := invariants.Rules()
	at := slices.IndexFunc(rules, func(r invariants.Rule) bool { return r.Name == name })
	require.GreaterOrEqual(t, at, 0, "%s is not among the rules", name)
	if strings.HasPrefix(rules[at].ID, "LIVE-") {
		return invariants.ClientFault // over UDP it is the client under test, and no recorded one
	}
	return rules[at].Fault
}

func (c canary) assertDecidedAndSilent(t *testing.T, twin verdict) {
	t.Helper()
	assert.Empty(t, twin.findings, "the twin must be healthy")
	assert.Empty(t, twin.undecided, "the twin must leave nothing undecided")
	assert.False(t, slices.ContainsFunc(twin.skipped, func(r invariants.Rule) bool { return r.Name == c.rule }), "the twin's hello skips the rule")
	if slices.Contains(countedRules, c.rule) {
		assert.Positive(t, twin.exchanges, "the twin must have an exchange that was judged")
	}
}
