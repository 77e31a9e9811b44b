package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

const sharedRuns = 30

// countsOf searches a faulty client, and counts each cause of its cases. Unless shared, one session is played at a time.
func countsOf(t *testing.T, fault string, shared bool) map[string]int {
	argv, err := splitCommand(faulty(t, fault), "windows") // which leaves a path's backslashes alone
	require.NoError(t, err)
	result, err := fuzz.Search(t.Context(), fuzz.Config{Seed: 1, Runs: sharedRuns, NewClient: func() (sim.Client, error) {
		client, err := replay.StartClient(argv, replay.ClientOptions{})
		if shared {
			return client, err
		}
		return struct{ replay.Process }{client}, err
	}})
	require.NoError(t, err)
	require.EqualValues(t, sharedRuns, result.Runs)
	counts := map[string]int{}
	for _, c := range result.Cases {
		counts[c.Finding.Cause] += c.Finding.Count
	}
	return counts
}

func TestAClientThatCannotTakeAQueuedRequestIsGivenNone(t *testing.T) {
	for _, fault := range []string{"over-reads", "lockstep"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			assert.Empty(t, countsOf(t, fault, true))
		})
	}
}

func TestAFailureIsChargedToItsOwnSessionAlone(t *testing.T) {
	for _, fault := range []string{"crash", "error"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			inTurn := countsOf(t, fault, false)
			require.NotEmpty(t, inTurn)
			assert.Less(t, inTurn["client-failed/WieldObject/"+fault], sharedRuns, "some sessions wield nothing")
			assert.Equal(t, inTurn, countsOf(t, fault, true))
		})
	}
}
