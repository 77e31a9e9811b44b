package canary_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform/probe/probetest"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
)

// pair plays either side of a canary.
type pair struct {
	judge func(*testing.T, side) verdict
	// judgeForeign is set if the fault is a client's. It plays the same on one that passes for somebody else's, with or without "exact" in its hello.
	judgeForeign func(t *testing.T, s side, exact bool) verdict
	// needsExact says that another client has slack here, unless it asks for none.
	needsExact bool
	// isDifference says that in another client the fault is told where it begins, as differs-from-core.
	isDifference bool
}

func (p pair) exactOnly() pair {
	p.needsExact = true
	return p
}

func (p pair) toldAsDifference() pair {
	p.isDifference = true
	return p
}

// foreignOnly is for the rules that compare a client with the core, and so never judge the core itself.
func (p pair) foreignOnly() pair {
	return pair{judge: func(t *testing.T, s side) verdict { return p.judgeForeign(t, s, false) }}
}

type side int

const (
	withFault side = iota
	healthy
)

// verdict is what the results of replay, dupes and conform have in common.
type verdict struct {
	findings  []invariants.Finding
	skipped   []invariants.Rule
	undecided map[string]int
	// exchanges counts the purchases, sales, trades, transfers and divisions of a stack that were judged.
	exchanges int
}

// afterLastRequest is how long a log goes on, so that no rule is cut short by its end.
const afterLastRequest = 35 * time.Second

// marked is a pair of logs from one script, which follows a login. Only the faulty log has the lines that start
// with "bad", and only the twin those with "good". There must be some of those, so that the twin does the right
// thing where the other does the wrong one, and is not silent because it does nothing.
func marked(script string) pair {
	return pair{judge: func(t *testing.T, s side) verdict {
		require.Contains(t, script, "good ")
		return replayed(t, markedLog(t, simtest.Login+script, s), newCore(t))
	}}
}

func markedLog(t *testing.T, script string, s side) *replay.Log {
	kept, dropped := "bad ", "good "
	if s == healthy {
		kept, dropped = dropped, kept
	}
	var lines strings.Builder
	for line := range strings.Lines(script) {
		if line = strings.TrimLeft(line, " \t"); !strings.HasPrefix(line, dropped) {
			lines.WriteString(strings.TrimPrefix(line, kept))
		}
	}
	return logOf(t, lines.String()+"\nwait "+afterLastRequest.String()+"\nUpdateHealth guid=player fraction=1")
}

// reported is a log of testdata/cases/faulty, and its repaired twin.
func reported(name string) pair {
	return pair{judge: func(t *testing.T, s side) verdict {
		path := "faulty/" + name + ".jsonl"
		if s == healthy {
			path = "healthy/" + name + "-repaired.jsonl"
		}
		log, err := replay.Open(filepath.Join("../../../../testdata/cases", path), replay.OpenOptions{})
		require.NoError(t, err)
		defer log.Close()
		records := recordsOf(t, log)
		end := records[len(records)-1].Time
		require.False(t, slices.ContainsFunc(records, func(r replay.Record) bool {
			return r.Kind == replay.RecordOut && end-r.Time < afterLastRequest
		}), "the log must go on for %v after its last request", afterLastRequest)
		return replayed(t, log, newCore(t))
	}}
}

// twoPlayers is two marked scripts on one clock, for dupes. They follow the logins of the player and of the rival.
func twoPlayers(players, rivals string) pair {
	return pair{judge: func(t *testing.T, s side) verdict {
		require.Contains(t, players+rivals, "good ")
		var logs []*replay.Log
		for _, script := range []string{simtest.Login + players, strings.ReplaceAll(simtest.Login, "=player", "=rival") + rivals} {
			logs = append(logs, markedLog(t, script, s))
		}
		result, err := replay.Compare(logs, dupes.Options{SameClock: true})
		require.NoError(t, err)
		require.True(t, result.Compared)
		return verdict{findings: result.Findings(), undecided: result.Undecided, exchanges: result.Transfers}
	}}
}

// clients is one script, on a core with a fault and on one without.
func clients(script string, plant func(*testing.T, *simtest.Client)) pair {
	play := func(t *testing.T, s side, client *simtest.Client) verdict {
		if s == withFault {
			plant(t, client)
		}
		return replayed(t, logOf(t, script), client)
	}
	return pair{
		judge: func(t *testing.T, s side) verdict { return play(t, s, simtest.Wrap(newCore(t))) },
		judgeForeign: func(t *testing.T, s side, exact bool) verdict {
			client := simtest.Wrap(newCore(t))
			client.Greeting.Reference, client.Greeting.Exact = false, exact
			return play(t, s, client)
		},
	}
}

// planted is a script that follows a login, on a core with one of the planted bugs.
func planted(bug, script string) pair {
	return clients(simtest.Login+script, func(t *testing.T, c *simtest.Client) { c.Core = newCore(t, bug) })
}

// fromLastLine is a script that follows a login, on a core whose reports are changed from the script's last line on.
func fromLastLine(script string, tamper func(*sim.Report)) pair {
	return beforeTail(script, "", tamper)
}

// beforeTail is fromLastLine for a fault that shows only after some more lines.
func beforeTail(script, tail string, tamper func(*sim.Report)) pair {
	return clients(simtest.Login+script+"\n"+tail, func(t *testing.T, c *simtest.Client) {
		c.FromRecord = uint32(len(recordsOf(t, logOf(t, simtest.Login+script))))
		c.Tamper = func(_ *sim.Step, r *sim.Report) { tamper(r) }
	})
}

// inArena is a script for a player and a rival who stand in the world, on a core whose reports are changed throughout it.
func inArena(script string, tamper simtest.Tampering) pair {
	return clients(simtest.Arena+script, func(_ *testing.T, c *simtest.Client) { c.FromTime, c.Tamper = simtest.ArenaSet, tamper })
}

// overUDP is one check of 'conform --udp', on our own client with and without a planted bug.
func overUDP(check, bug string) pair { return conformed(check, []string{bug}, nil) }

// meddledOverUDP is overUDP for a fault that is not among the planted bugs.
func meddledOverUDP(check string, meddle func(*probetest.Client)) pair {
	return conformed(check, nil, meddle)
}

func conformed(check string, bugs []string, meddle func(*probetest.Client)) pair {
	return pair{judge: func(t *testing.T, s side) verdict {
		bugs, meddle := bugs, meddle
		if s == healthy {
			bugs, meddle = nil, nil
		}
		results, _ := probetest.Run(t, []string{check}, bugs, meddle)
		require.Len(t, results, 1)
		require.Empty(t, results[0].Skipped)
		return verdict{findings: results[0].Findings}
	}}
}

func replayed(t *testing.T, log *replay.Log, client sim.Client) verdict {
	result, err := replay.Play(log, client, replay.Options{})
	require.NoError(t, err)
	require.Zero(t, result.Assumed, "the log must have a login, and describe all that it names")
	v := verdict{findings: result.Findings, skipped: result.Skipped, undecided: result.Undecided}
	for _, count := range result.Decided {
		v.exchanges += count
	}
	return v
}

func logOf(t *testing.T, script string) *replay.Log {
	text, err := simtest.Text(script)
	require.NoError(t, err)
	log, err := replay.Parse("script", text)
	require.NoError(t, err)
	return log
}

func recordsOf(t *testing.T, log *replay.Log) []replay.Record {
	records, _, err := log.Records()
	require.NoError(t, err)
	return records
}

func newCore(t *testing.T, bugs ...string) *sim.Core {
	core, err := sim.New(sim.Config{Bugs: bugs})
	require.NoError(t, err)
	return core
}
