package fuzztest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz/fuzztest"
)

// changed is a suite whose baseline has the first bug, and whose client has all of them.
func changed(bugs ...string) fuzztest.Suite {
	suite := coreWith(bugs...)
	suite.NewBaseline = coreWith(bugs[0]).NewClient
	return suite
}

func TestAnUnchangedClientPassesItsBaseline(t *testing.T) { changed("stale-view-list").Scenarios(t) }

func FuzzFaultySinceItsBaseline(f *testing.F) {
	faulty(f)
	changed("stale-view-list", "optimistic-wield").Fuzz(f)
}

func TestOnlyANewErrorFailsASuiteWithABaseline(t *testing.T) {
	suite := changed("stale-view-list", "optimistic-wield")
	for scenario, isNew := range map[string]bool{"looted-chest": false, "refused-wield": true} {
		log, err := corpus.OpenScenario(scenario)
		require.NoError(t, err)
		failures, err := suite.Check(log)
		require.NoError(t, err)
		assert.Equal(t, isNew, len(failures) > 0, scenario)
	}
	printed := failing(t, "FuzzFaultySinceItsBaseline")
	assert.Contains(t, printed, "shrunk from")
	assert.NotContains(t, printed, "could not be shrunk")
	assert.NotContains(t, printed, "the rule one-list")
}
