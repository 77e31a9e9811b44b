package fuzztest_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/fuzz/fuzztest"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// failVariable lets the tests that must fail run, in a process of their own.
const failVariable = "FUZZTEST_FAIL"

// seedRapid fixes rapid's seed, unless the command line gave one.
func seedRapid(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
}

func faulty(t testing.TB) fuzztest.Suite {
	if os.Getenv(failVariable) == "" {
		t.Skip("fails on purpose; another test runs it")
	}
	return coreWith("optimistic-wield")
}

func TestFaultyCorpus(t *testing.T)    { faulty(t).Corpus(t, regressions) }
func TestFaultyEmpty(t *testing.T)     { faulty(t).Corpus(t, t.TempDir()) }
func TestFaultyScenarios(t *testing.T) { faulty(t).Scenarios(t) }
func TestFaultyProperty(t *testing.T)  { rapid.Check(t, faulty(t).Property) }
func FuzzFaulty(f *testing.F)          { faulty(f).Fuzz(f) }

// failing runs a test that must fail, and returns what it printed.
func failing(t *testing.T, name string) string {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+name+"$", "-rapid.seed=1", "-rapid.nofailfile", "-rapid.shrinktime=200ms")
	cmd.Env = append(os.Environ(), failVariable+"=1")
	out, err := cmd.CombinedOutput()
	require.Error(t, err, "%s", out)
	return string(out)
}

func TestAFaultyClientFailsTheSubtests(t *testing.T) {
	assert.Contains(t, failing(t, "TestFaultyCorpus"), "--- FAIL: TestFaultyCorpus/optimistic-wield-")
	assert.Contains(t, failing(t, "TestFaultyScenarios"), "--- FAIL: TestFaultyScenarios/refused-wield")
	assert.Contains(t, failing(t, "TestFaultyEmpty"), "has no cases")
	assert.Contains(t, failing(t, "FuzzFaulty"), "shrunk from")
}

func TestAFailedPropertyPrintsACaseThatReproduces(t *testing.T) {
	out := failing(t, "TestFaultyProperty")
	assert.Contains(t, out, "-rapid.seed=")
	assert.NotContains(t, out, "flaky")
	lines := regexp.MustCompile(`(?m)^\s*\{".*$`).FindAllString(out, -1)
	log, err := replay.Parse("pasted", []byte(strings.Join(lines, "\n")))
	require.NoError(t, err, out)

	suite := coreWith("optimistic-wield")
	failures, err := suite.Check(log)
	require.NoError(t, err)
	require.NotEmpty(t, failures)
	assert.Contains(t, out, "cause: "+failures[0].Cause)
	for _, f := range failures {
		suite.Known = append(suite.Known, f.Cause)
	}
	for _, passing := range []fuzztest.Suite{coreWith(), suite} {
		failures, err = passing.Check(log)
		require.NoError(t, err)
		assert.Empty(t, failures)
	}
}

func textOf(t require.TestingT, s fuzztest.Session) string {
	var text strings.Builder
	require.NoError(t, s.Log.WriteText(&text))
	return text.String()
}

func TestASessionIsMadeAgainFromItsBytes(t *testing.T) {
	seedRapid(t)
	hello, distinct := sim.Hello{OrdersPackets: true}, map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		s := fuzztest.Sessions(hello).Draw(t, "session")
		require.Equal(t, replay.OrderWire, s.Log.Header.Order)
		require.Equal(t, textOf(t, s), textOf(t, fuzztest.FromBytes(s.Bytes, hello)))
		require.Less(t, len(fmt.Sprintf("%#v", s)), 300)
		distinct[textOf(t, s)] = true
	})
	assert.Greater(t, len(distinct), 1)
}

func TestOnlyBytesThatAreNotZeroChangeASession(t *testing.T) {
	of := func(data string) string { return textOf(t, fuzztest.FromBytes([]byte(data), sim.Hello{})) }
	assert.Equal(t, of("the seed"), of("the seed\x00\x00"))
	assert.NotEqual(t, of("the seed"), of("the seed\x00\x01\x01\x01"))
	assert.NotEqual(t, of(""), of("\x00"))
}

type closingClient struct {
	sim.Client
	closed *int
}

func (c closingClient) Close() error { *c.closed++; return nil }

func TestAClientIsClosed(t *testing.T) {
	closed, log := 0, fuzztest.FromBytes(nil, sim.Hello{}).Log
	_, err := fuzztest.Suite{NewClient: func() (sim.Client, error) {
		core, err := sim.New(sim.Config{})
		return closingClient{core, &closed}, err
	}}.Check(log)
	require.NoError(t, err)
	assert.Equal(t, 1, closed)

	_, err = fuzztest.Suite{}.Check(log)
	assert.EqualError(t, err, "a suite needs NewClient")
}
