package probe_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform/probe/probetest"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/live/udpclient"
)

// conform runs checks, and returns the result of each that does not pass, and how long the slowest took. meddle may be nil.
func conform(t *testing.T, checks, bugs []string, meddle func(*probetest.Client)) (results map[string]string, longest time.Duration) {
	rows, longest := probetest.Run(t, checks, bugs, meddle)
	results = map[string]string{}
	for _, row := range rows {
		if result := strings.Join(causes(row.Findings), " "); result != "" {
			results[row.Name] = result
		} else if row.Skipped != "" {
			results[row.Name] = "skipped"
		}
	}
	return results, longest
}

func TestOurClientConformsWithinAMinute(t *testing.T) {
	results, longest := conform(t, nil, nil, nil)
	assert.Empty(t, results)
	assert.Less(t, longest, time.Minute)
}

func TestEachPlantedBugFailsItsChecks(t *testing.T) {
	const once = "handled-once/DDDInterrogation/"
	wanted := map[string]map[string]string{
		"never-asks":                       {"asks": "never-asks/packet/gap", "lost": once + "lost", "wrong-checksum": once + "checksum"},
		"acks-across-gap":                  {"acks": "acks-a-gap/packet/gap"},
		"handles-repeats":                  {"twice": once + "twice"},
		"never-resends":                    {"resends": "never-resends/packet/request"},
		"reads-one-fragment":               {"second-fragment": once + "second", "unaligned-fragment": once + "unaligned"},
		"aligns-fragments":                 {"unaligned-fragment": once + "unaligned"},
		"no-login-complete-after-teleport": {"teleport": "login-complete/PlayerTeleport/missing"},
		"no-login-complete-at-login":       {"login-complete": "login-complete/CharacterEnterWorld/missing"},
		"takes-stale-stamps":               {"stale-stamp": "sent-stamp-order/AutonomousPosition/stamps sent-stamp-stale/AutonomousPosition/stamps"},
		"ignores-checksums":                {"wrong-checksum": once + "checksum"},
		"never-retries":                    {"lost-connect-request": "handshake-retry/ConnectRequest/lost", "lost-connect-response": "handshake-retry/ConnectResponse/lost"},
		"skips-a-number":                   {"sequence": "packet-sequence/packet/skipped"},
		"wrong-id":                         {"address": "packet-address/packet/id packet-address/packet/disconnect"},
		"wrong-keys":                       {"checksums": "bad-packet/packet/key", "login": "bad-packet/packet/key"},
	}
	for _, bug := range udpclient.Names() {
		t.Run(bug, func(t *testing.T) {
			t.Parallel()
			results, longest := conform(t, nil, []string{bug}, nil)
			if bug == "wrong-keys" { // it gets no further than the lobby
				maps.DeleteFunc(results, func(name, _ string) bool { return name != "checksums" && name != "login" })
			}
			assert.Equal(t, wanted[bug], results)
			assert.Less(t, longest, 90*time.Second)
		})
	}
}

func TestAClientThatDiesPassesNothingThatItMissed(t *testing.T) { // LIVE-25
	for name, c := range map[string]struct {
		after             time.Duration
		exit, check, want string
	}{
		"it never starts":  {0, "", "login", "client-dead/connection/login"},
		"it exits at once": {0, "exit status 3", "login", "client-dead/connection/exit"},
		"it exits in play": {time.Second, "exit status 101", "alive", "client-dead/connection/exit"},
		"it falls silent":  {time.Second, "", "alive", "client-dead/connection/silent"},
	} {
		t.Run(name, func(t *testing.T) {
			results, longest := conform(t, nil, nil, func(client *probetest.Client) {
				client.World.Wait(c.after)
				client.Host.Kill()
				client.Exit = c.exit
			})
			assert.Equal(t, c.want, results[c.check])
			assert.Equal(t, c.check == "login", results["login"] != "")
			for _, check := range []string{"asks", "acks", "teleport", "stale-stamp", "keeps-objects"} {
				assert.NotEmpty(t, results[check], check)
			}
			assert.Less(t, longest, 90*time.Second)
		})
	}
}

func causes(findings []invariants.Finding) (all []string) {
	for _, f := range findings {
		all = append(all, f.Cause)
	}
	return all
}
