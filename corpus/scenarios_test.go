package corpus_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// caughtBy gives, for each bug, the rules of which one must catch it.
var caughtBy = map[string][]string{
	"stale-wielder": {"CHK-7"}, "optimistic-wield": {"CHK-11"}, "view-takes-ownership": {"CHK-11"},
	"stale-view-list": {"CHK-8"}, "sorted-equipment": {"CHK-9"}, "suppressed-notice": {"CHK-12"},
	"stub-object": {"CHK-13"}, "obeys-zeros": {"CHK-11"}, "drops-early-messages": {"REC-4", "CHK-17"},
	"unsequenced-events": {"CHK-15"}, "orphaned-child": {"CHK-6"}, "stamp-no-wrap": {"CHK-1"},
	"position-writes-velocity": {"SIM-5"}, "mouse-writes-heading": {"SIM-4"}, "turn-not-published": {"SIM-8", "SIM-9"},
	"mts-resets-baseline": {"SIM-8", "SIM-9"}, "render-origin-position": {"SIM-3"}, "sidestep-from-keys": {"SIM-16"},
	"attack-without-stop": {"SIM-12"}, "report-before-inbound": {"SIM-8"}, "echo-applied": {"SIM-6"},
	"ungated-actions": {"SIM-11"}, "local-swing": {"SIM-11"}, "optimistic-sale": {"CHK-24"}, "stuck-shop-request": {"CHK-25"},
	"dispel-ignored": {"CHK-28"}, "purge-clears-all": {"CHK-28"}, "property-moves-player": {"CHK-31"}, "no-property-stamps": {"CHK-27"},
	"first-cast-wins": {"CHK-29"}, "stays-locked": {"CHK-30"},
}

func newCore(t *testing.T, bugs ...string) *sim.Core {
	t.Helper()
	core, err := sim.New(sim.Config{Bugs: bugs})
	require.NoError(t, err)
	return core
}

// outcome is a replay's result, with the lines of what the client sent and the commands that it played.
type outcome struct {
	*replay.Result
	sent, played []string
}

func play(t *testing.T, name string, client sim.Client) (o outcome) {
	t.Helper()
	log, err := corpus.OpenScenario(name)
	require.NoError(t, err)
	o.Result, err = replay.Play(log, client, replay.Options{KeepState: true, Watch: func(_ time.Duration, _ *sim.Step, r *sim.Report) {
		for _, s := range r.Sent {
			o.sent = append(o.sent, s.Message.String())
		}
		for _, p := range r.Played {
			o.played = append(o.played, p.Command.String())
		}
	}})
	require.NoError(t, err)
	return o
}

// requests returns the lines that are no position reports, without their numbers.
func requests(lines []string) (kept []string) {
	for _, line := range lines {
		if request, _, _ := strings.Cut(line, " seq="); !strings.HasPrefix(line, "AutonomousPosition") {
			kept = append(kept, request)
		}
	}
	return kept
}

func assertCaught(t *testing.T, bug string, o outcome) {
	t.Helper()
	require.True(t, o.Failed(), "findings: %v", o.Findings)
	rules, worst := invariants.Rules(), o.Findings[0]
	at := slices.IndexFunc(rules, func(r invariants.Rule) bool { return r.Name == worst.Rule })
	require.GreaterOrEqual(t, at, 0, worst)
	assert.Contains(t, caughtBy[bug], rules[at].ID, worst)
	assert.Equal(t, invariants.ClientFault, worst.Fault, worst)
}

func clientScenarios() []corpus.Scenario {
	return slices.DeleteFunc(corpus.Scenarios(), func(s corpus.Scenario) bool { return s.Subject == "server" })
}

func TestEachScenarioPassesWithoutItsBugAndBreaksItsRuleWithIt(t *testing.T) {
	for _, s := range clientScenarios() {
		t.Run(s.Name, func(t *testing.T) {
			assert.Empty(t, play(t, s.Name, newCore(t)).Findings)
			assertCaught(t, s.Bug, play(t, s.Name, newCore(t, s.Bug)))
		})
	}
}

func TestEveryBugHasOneScenarioWithATitleAndASubject(t *testing.T) {
	var planted, shown []string
	for _, bug := range sim.Bugs() {
		planted = append(planted, bug.Name)
	}
	for _, s := range clientScenarios() {
		shown = append(shown, s.Bug)
		assert.NotEmpty(t, s.Title, s.Name)
		assert.Contains(t, []string{"attachment", "combat", "events", "inventory", "lifetime", "movement", "player", "stamps"}, s.Subject, s.Name)
	}
	assert.ElementsMatch(t, planted, shown)
}

// inputless is a core that takes no inputs.
type inputless struct{ *sim.Core }

func (c inputless) Hello() sim.Hello {
	hello := c.Core.Hello()
	hello.Inputs = nil
	return hello
}

func TestInventoryScenariosServeAClientWithoutInputs(t *testing.T) {
	for _, s := range corpus.Scenarios() {
		if s.Subject != "inventory" {
			continue
		}
		t.Run(s.Name, func(t *testing.T) {
			log, err := corpus.OpenScenario(s.Name)
			require.NoError(t, err)
			records, _, err := log.Records()
			require.NoError(t, err)
			var recorded []string
			for _, r := range records {
				if r.Kind == replay.RecordOut && slices.ContainsFunc(records, func(r replay.Record) bool { return r.Kind == replay.RecordInput }) {
					recorded = append(recorded, r.Message.String())
				}
			}
			with, without := play(t, s.Name, newCore(t)), play(t, s.Name, inputless{newCore(t)})
			assert.Equal(t, requests(recorded), requests(with.sent))
			assert.Empty(t, without.Findings)
			assert.Equal(t, with.Hash, without.Hash)
			assertCaught(t, s.Bug, play(t, s.Name, inputless{newCore(t, s.Bug)}))
		})
	}
}

func TestTheBowIsAskedForAgain(t *testing.T) {
	const wield, put = "GetAndWieldItem item=0x80000012 location=MissileWeapon", "PutItemInContainer item=0x80000012 container=0x80000010"
	assert.Equal(t, []string{wield, put, wield}, requests(play(t, "bow", newCore(t)).sent))
	assert.Equal(t, []string{wield, put}, requests(play(t, "bow", newCore(t, "stale-wielder")).sent))
}

func TestTheMouseTurnReachesTheServerAsATurn(t *testing.T) {
	sent := func(bugs ...string) string {
		return strings.Join(play(t, "bow-facing-away", newCore(t, bugs...)).sent, "\n")
	}
	assert.Regexp(t, `(?s)turn=TurnRight.*TargetedMissileAttack`, sent())
	assert.NotContains(t, sent("mouse-writes-heading"), "turn=TurnRight")
}

func TestTheLandblockJumpIs192Metres(t *testing.T) {
	clean, faulty := play(t, "landblock-jump", newCore(t)), play(t, "landblock-jump", newCore(t, "render-origin-position"))
	assert.Contains(t, clean.sent[0], "cell=0xA9B1")
	assert.Contains(t, clean.sent[len(clean.sent)-1], "AutonomousPosition cell=0xA9B20019 origin=84,22.56,94 ")
	assert.Contains(t, faulty.sent[len(faulty.sent)-1], "AutonomousPosition cell=0xA9B20019 origin=84,214.56,94 ")
	require.NotEmpty(t, faulty.Findings)
	assert.Regexp(t, `y = 214\.56\b.*y = 22\.56\b`, faulty.Findings[0].Message)
}

func TestTheSwingPlaysOnce(t *testing.T) {
	assert.Equal(t, []string{"AttackMed1"}, play(t, "double-swing", newCore(t)).played)
	assert.Equal(t, []string{"AttackMed1", "AttackMed1"}, play(t, "double-swing", newCore(t, "ungated-actions")).played)
}

func TestAnUnknownScenarioListsTheKnown(t *testing.T) {
	_, err := corpus.OpenScenario("../bow")
	assert.ErrorContains(t, err, `unknown scenario "../bow": want one of `)
	assert.ErrorContains(t, err, " bow, ")
}
