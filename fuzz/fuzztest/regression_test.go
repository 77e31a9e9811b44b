package fuzztest_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz/fuzztest"
	"github.com/acreplay/acreplay/sim"
)

const regressions = "../../testdata/corpus"

func coreWith(bugs ...string) fuzztest.Suite {
	return fuzztest.Suite{NewClient: func() (sim.Client, error) { return sim.New(sim.Config{Bugs: bugs}) }}
}

func TestCorpus(t *testing.T)    { coreWith().Corpus(t, regressions) }
func TestScenarios(t *testing.T) { coreWith().Scenarios(t) }
func FuzzSessions(f *testing.F)  { coreWith().Fuzz(f) }

func TestSessions(t *testing.T) {
	seedRapid(t)
	rapid.Check(t, coreWith().Property)
}

func TestEachPlantedBugFailsItsCase(t *testing.T) {
	for _, bug := range sim.Bugs() {
		t.Run(bug.Name, func(t *testing.T) {
			paths, err := filepath.Glob(filepath.Join(regressions, bug.Name+"-*"))
			require.NoError(t, err)
			require.NotEmpty(t, paths, "no case is named after this bug")
			for _, path := range paths {
				c, err := corpus.Read(path)
				require.NoError(t, err)
				failures, err := coreWith(bug.Name).Check(c.Log)
				require.NoError(t, err)
				assert.NotEmpty(t, failures, path)
			}
		})
	}
}
