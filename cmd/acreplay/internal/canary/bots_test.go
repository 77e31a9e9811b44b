package canary_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/fuzz/bots/botstest"
	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/sim/wire"
)

// botCanaries are for the rules that only bots can judge.
var botCanaries = []canary{
	{"census-total", fails, "overlapped", "one stack is merged into two", withServerBug("merge-race", `
		a merge ground.scarabs a.scarabs all
		a merge ground.scarabs a.scarabs2 all`)},
	{"census-total", fails, "overlapped", "one ring is picked up twice", withServerBug("double-pickup", `
		a put ground.ring a
		b put ground.ring b`)},
	{"ground-seen", fails, "ground", "a stack and its copy are dropped, and only one is picked up again", withServerBug("double-pickup", `
		a put ground.darts a
		b put ground.darts b
		wait
		b drop ground.darts
		wait
		a drop ground.darts
		wait
		a merge ground.darts a.darts all`).behind("census-total")},
	{"attuned-stays", fails, "attuned", "a part is dropped", withServerBug("attuned-splits", "a split-drop a.attuned half")},
	{"invalid-refused", fails, "closed-container", "a closed chest takes an item", withServerBug("closed-container", "a put a.sword chest")},
	{"invalid-refused", fails, "negative", "a split takes a negative amount", withServerBug("negative-amounts", "a split a.darts a -1")},
	{"server-alive", fails, "plain", "it dies", stoppedBySplit((*botstest.Server).Die)},
	{"server-alive", fails, "plain", "it hangs", stoppedBySplit((*botstest.Server).Hang)},
}

// behind is for a fault that breaks a graver rule too, which must be found first.
func (p pair) behind(graver string) pair {
	return pair{judge: func(t *testing.T, s side) verdict {
		v := p.judge(t, s)
		if s == withFault {
			require.NotEmpty(t, v.findings)
			require.Equal(t, graver, v.findings[0].Rule)
			v.findings = v.findings[1:]
		}
		return v
	}}
}

// withServerBug is one case of bots, on the model server with and without a planted bug.
func withServerBug(bug, requests string) pair {
	return playedByBots(requests, func(server *botstest.Server) { server.Bugs = []string{bug} })
}

// stoppedBySplit is a case with a sound split, on a server that stops at it and on one that does not.
func stoppedBySplit(stop func(*botstest.Server)) pair {
	return playedByBots("a split a.darts a half", func(server *botstest.Server) {
		server.Intercept = func(request *wire.Message) ([]*wire.Message, bool) {
			_, isSplit := request.Body.(*wire.StackableSplitToContainer)
			if isSplit {
				stop(server)
			}
			return nil, isSplit
		}
	})
}

func playedByBots(requests string, plant func(*botstest.Server)) pair {
	return pair{judge: func(t *testing.T, s side) verdict {
		played, err := script.ParseCase("acreplay-case 1\n" + requests)
		require.NoError(t, err)
		var server botstest.Server
		if s == withFault {
			plant(&server)
		}
		result, err := server.Play(bots.Config{Server: botstest.Address, Cases: []script.Case{played}})
		require.NoError(t, err)
		require.Equal(t, played.Requests(), result.Requests, "each request must be sent once")
		v := verdict{undecided: result.Uncounted}
		for _, found := range result.Findings {
			v.findings = append(append(v.findings, found.Finding), found.Others...)
		}
		if len(v.findings) == 0 {
			require.Equal(t, []int{0}, result.Passed, "the case must be played to its census")
		}
		return v
	}}
}
