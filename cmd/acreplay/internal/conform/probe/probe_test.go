package probe_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	conformance "github.com/acreplay/acreplay/cmd/acreplay/internal/conform"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform/probe/probetest"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/live/udpclient"
	"github.com/acreplay/acreplay/sim/wire"
)

// conform runs checks, and returns the result of each that does not pass, and how long the slowest took. meddle may be nil.
// Each check that finds something is run again, as its printed command would run it.
func conform(t *testing.T, checks, bugs []string, meddle func(*probetest.Client)) (results map[string]string, longest time.Duration) {
	rows, longest := probetest.Run(t, checks, bugs, meddle)
	for _, row := range rows {
		if len(row.Findings) > 0 {
			again, _ := probetest.Run(t, append([]string{row.Name}, row.Traps...), bugs, meddle)
			at := slices.IndexFunc(again, func(other conformance.Check) bool { return other.Name == row.Name })
			assert.Subset(t, causes(again[at].Findings), causes(row.Findings), "the command that is printed for %s must fail again", row.Name)
		}
	}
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
		"never-asks":                       {"asks": "never-asks/packet/gap", "unkeyed-requests": "never-asks/packet/gap", "lost": once + "lost", "wrong-checksum": once + "checksum"},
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
		"counts-repeated-login":            {"sequence": "packet-sequence/packet/skipped"},
		"messages-from-zero":               {"message-numbers": "message-sequence/packet/zero"},
		"skips-a-message-number":           {"message-numbers": "message-sequence/packet/skipped"},
		"responds-to-lower-port":           {"response-port": "response-port/packet/lower"},
		"keys-requests":                    {"unkeyed-requests": "keyed-request/packet/gap"},
		"wrong-version":                    {"version": "client-version/LoginRequest/version"},
		"oversized-fragments":              {"fragment-size": "fragment-size/packet/size"},
		"refuses-resends":                  {"resends": "refuses-resend/packet/request"},
		"never-acks":                       {"acks": "never-acks/packet/silent"},
		"misreads-headers":                 {"optional-headers": "misreads-headers/packet/fragments"},
		"silent-when-idle":                 {"idle": "idle-silence/CharacterEnterWorld/lost"},
		"waits-after-refusal":              {"refused-login": "waits-for-ever/connection/refusal"},
		"waits-on-silence":                 {"silent-server": "waits-for-ever/connection/silence"},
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
			for _, check := range []string{"asks", "acks", "teleport", "stale-stamp", "keeps-objects", "unkeyed-requests", "optional-headers", "silent-server"} {
				assert.NotEmpty(t, results[check], check)
			}
			assert.Less(t, longest, 90*time.Second)
		})
	}
}

func TestDoingLessTurnsNoFailureIntoASkip(t *testing.T) { // VRD-11
	results, _ := conform(t, nil, []string{"never-acks", "silent-when-idle", "never-asks"}, nil)
	assert.Equal(t, "never-acks/packet/silent", results["acks"])
	assert.Equal(t, "never-asks/packet/gap", results["unkeyed-requests"])

	ignoreInterrogations := func(c *probetest.Client) {
		c.Handled = func(_ time.Duration, m *wire.Message) {
			if m.Name() == "DDDInterrogation" {
				*m = *wire.New(&wire.UpdateHealth{})
			}
		}
	}
	const unanswered = "handled-once/DDDInterrogation/plain"
	results, _ = conform(t, []string{"plain", "twice", "optional-headers"}, []string{"handles-repeats", "misreads-headers"}, ignoreInterrogations)
	assert.Equal(t, map[string]string{"plain": unanswered, "twice": "skipped", "optional-headers": "misreads-headers/packet/fragments"}, results)
	results, _ = conform(t, []string{"login", "twice"}, []string{"handles-repeats"}, ignoreInterrogations)
	assert.Equal(t, map[string]string{"twice": unanswered}, results)
}

func TestFragmentSizePassesOnlyOnALongMessage(t *testing.T) { // VRD-11
	results, _ := conform(t, []string{"fragment-size"}, nil, func(c *probetest.Client) {
		c.Handled = func(_ time.Duration, m *wire.Message) {
			if list, ok := m.Body.(*wire.CharacterList); ok {
				list.Account = "test"
			}
		}
	})
	assert.Equal(t, map[string]string{"fragment-size": "skipped"}, results)
}

func causes(findings []invariants.Finding) (all []string) {
	for _, f := range findings {
		all = append(all, f.Cause)
	}
	return all
}
