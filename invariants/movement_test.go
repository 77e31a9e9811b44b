package invariants_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
)

// Lines for scripts.
const (
	attackUp = `input {"kind": "attack"}` + "\n"
	later    = "wait 3s\nUseDone\n"
)

var movementBugs = []struct {
	bug, script string
	rules       []string
	message     string
}{
	{"position-writes-velocity", "UpdatePosition guid=rival cell=0xA9B4001F origin=91,150,94 velocity=3,0,0 stamp=1",
		[]string{"SIM-5"}, `from \[0 0 0\] to \[3 0 0\]`},
	{"mouse-writes-heading", simtest.LookOn + simtest.MouseSweep, []string{"SIM-4"}, `heading went from 0.000° to \d`},
	{"turn-not-published", simtest.Tap("turn_right") + later, []string{"SIM-8", "SIM-9"}, `change of rotation`},
	{"mts-resets-baseline", simtest.Tap("forward") + later, []string{"SIM-8", "SIM-9"}, `change of origin`},
	{"render-origin-position", `
		UpdatePosition guid=player cell=0xA9B50019 origin=84,22.56,94 stamp=1 teleport=1
		CreateObject guid=player type=Creature behavior=Player state=Gravity cell=0xA9B50019 origin=84,22.56,94 stamps=position:1,teleport:1
		` + simtest.Press("turn_left"), []string{"SIM-3"}, `sent y = 214.56 in cell 0xA9B5\w{4}, but the player is at y = 22.56`},
	{"sidestep-from-keys", simtest.LookOn + simtest.Press("turn_left"), []string{"SIM-16"}, `is idle, but the held keys give SideStepLeft`},
	{"attack-without-stop", simtest.MeleeMode + simtest.Press("forward") + simtest.AttackDown + attackUp + later, []string{"SIM-12"}, `no MoveToState with idle axes`},
	{"report-before-inbound", simtest.Press("forward") + later, []string{"SIM-8"}, `AutonomousPosition`},
	{"echo-applied", simtest.Press("forward") + "UpdateMotion guid=player forward=RunForward autonomous=true stamp=1",
		[]string{"SIM-6"}, `from the client to the server`},
	{"ungated-actions", "UpdateMotion guid=rival actions=Wave:1 stamp=1\nUpdateMotion guid=rival actions=Wave:1 stamp=2",
		[]string{"SIM-11"}, `Wave with stamp 1, which is not newer than its stored 1`},
	{"local-swing", simtest.MeleeMode + simtest.AttackDown + attackUp + later, []string{"SIM-11"}, `which the server did not send`},
}

func TestMovementBugsAreCaughtByTheirRules(t *testing.T) {
	for _, c := range movementBugs {
		t.Run(c.bug, func(t *testing.T) {
			log := script(t, arena+c.script)
			for _, correct := range []sim.Client{newCore(t), simtest.Wrap(newCore(t)), simtest.Foreign(newCore(t), 0), simtest.Foreign(newCore(t), dagger)} {
				require.Empty(t, play(t, log, correct).Findings)
			}
			for _, client := range []sim.Client{newCore(t, c.bug), simtest.Wrap(newCore(t, c.bug)), simtest.Foreign(newCore(t, c.bug), 0)} {
				findings := faultsOf(play(t, log, client))
				require.Len(t, findings, 1)
				assert.Contains(t, c.rules, ruleID(t, findings[0]), findings[0])
				assert.Regexp(t, c.message, findings[0].Message)
			}
		})
	}
}

func TestMovementBugsThatShowInAPlainState(t *testing.T) {
	for _, c := range movementBugs {
		if slices.Contains([]string{"echo-applied", "ungated-actions", "local-swing"}, c.bug) {
			continue
		}
		t.Run(c.bug, func(t *testing.T) {
			findings := faultsOf(play(t, script(t, arena+c.script), simtest.Foreign(newCore(t, c.bug), dagger)))
			require.Len(t, findings, 1)
			assert.Contains(t, c.rules, ruleID(t, findings[0]), findings[0])
		})
	}
}

func TestEveryMovementRuleIsListedInOrder(t *testing.T) {
	var got, want []string
	for _, rule := range invariants.Rules() {
		if strings.HasPrefix(rule.ID, "SIM-") {
			got, want = append(got, rule.ID), append(want, fmt.Sprint("SIM-", len(want)+1))
		}
	}
	assert.Len(t, got, 16)
	assert.Equal(t, want, got)
}

func TestAnObservedPlayerIsJudgedByTheRulesOfBodiesAlone(t *testing.T) {
	const recording = arena + `
		out MoveToState hold=Run forward=WalkForward cell=0xA9B4001F origin=84,150,94 heading=90
		wait 3s
		out Jump extent=1 velocity=0,4,5 cell=0xA9B4001F origin=90,150,94
		wait 3s
		UpdatePosition guid=rival cell=0xA9B4001F origin=91,150,94 velocity=3,0,0 stamp=1`
	rulesBroken := func(bug string) (ids []string) {
		for _, f := range play(t, script(t, recording), newCore(t, bug)).Findings {
			if id := ruleID(t, f); strings.HasPrefix(id, "SIM-") {
				ids = append(ids, id)
			}
		}
		return ids
	}
	assert.Empty(t, rulesBroken("turn-not-published"))
	assert.Equal(t, []string{"SIM-5"}, rulesBroken("position-writes-velocity"))
}

// dagger is what a client need not report for the plain rules.
const dagger = sim.FieldMotion | sim.FieldControl | sim.FieldPlayed

// faultsOf leaves out the information that another client gets, such as where it comes to rest.
func faultsOf(result *replay.Result) []invariants.Finding {
	return slices.DeleteFunc(result.Findings, func(f invariants.Finding) bool { return f.Level == invariants.Info })
}
