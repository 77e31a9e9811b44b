package invariants_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// arena leaves the player and a rival standing, with the player's position reported.
const arena = `
	PlayerCreate guid=player
	CreateObject guid=player type=Creature behavior=Player state=Gravity cell=0xA9B4001F origin=84,150,94
	PlayerDescription
	CreateObject guid=rival type=Creature state=Gravity cell=0xA9B4001F origin=90,150,94
`

// Lines for scripts.
const (
	lookOn     = `input {"kind": "mouse_look", "down": true}` + "\n"
	jumpDown   = `input {"kind": "jump", "down": true}` + "\n"
	jumpUp     = `input {"kind": "jump"}` + "\n"
	meleeMode  = `input {"kind": "combat_mode", "mode": "melee"}` + "\n"
	attackDown = `input {"kind": "attack", "down": true, "target": "rival"}` + "\n"
	attackUp   = `input {"kind": "attack"}` + "\n"
	later      = "wait 3s\nUseDone\n"
)

var mouseSweep = strings.Repeat(`input {"kind": "mouse", "dx": 30}`+"\n", 20)

func press(key string) string { return `input {"kind": "key", "down": true, "key": "` + key + "\"}\n" }

func letGo(key string) string { return `input {"kind": "key", "key": "` + key + "\"}\n" }

func tap(key string) string { return press(key) + "wait 400ms\n" + letGo(key) }

var movementBugs = []struct {
	bug, script string
	rules       []string
	message     string
}{
	{"position-writes-velocity", "UpdatePosition guid=rival cell=0xA9B4001F origin=91,150,94 velocity=3,0,0 stamp=1",
		[]string{"SIM-5"}, `from \[0 0 0\] to \[3 0 0\]`},
	{"mouse-writes-heading", lookOn + mouseSweep, []string{"SIM-4"}, `heading went from 0.000° to \d`},
	{"turn-not-published", tap("turn_right") + later, []string{"SIM-8", "SIM-9"}, `change of rotation`},
	{"mts-resets-baseline", tap("forward") + later, []string{"SIM-8", "SIM-9"}, `change of origin`},
	{"render-origin-position", `
		UpdatePosition guid=player cell=0xA9B50019 origin=84,22.56,94 stamp=1 teleport=1
		CreateObject guid=player type=Creature behavior=Player state=Gravity cell=0xA9B50019 origin=84,22.56,94 stamps=position:1,teleport:1
		` + press("turn_left"), []string{"SIM-3"}, `sent y = 214.56 in cell 0xA9B5\w{4}, but the player is at y = 22.56`},
	{"sidestep-from-keys", lookOn + press("turn_left"), []string{"SIM-16"}, `is idle, but the held keys give SideStepLeft`},
	{"attack-without-stop", meleeMode + press("forward") + attackDown + attackUp + later, []string{"SIM-12"}, `no MoveToState with idle axes`},
	{"report-before-inbound", press("forward") + later, []string{"SIM-8"}, `AutonomousPosition`},
	{"echo-applied", press("forward") + "UpdateMotion guid=player forward=RunForward autonomous=true stamp=1",
		[]string{"SIM-6"}, `from the client to the server`},
	{"ungated-actions", "UpdateMotion guid=rival actions=Wave:1 stamp=1\nUpdateMotion guid=rival actions=Wave:1 stamp=2",
		[]string{"SIM-11"}, `Wave with stamp 1, which is not newer than its stored 1`},
	{"local-swing", meleeMode + attackDown + attackUp + later, []string{"SIM-11"}, `which the server did not send`},
}

func TestMovementBugsAreCaughtByTheirRules(t *testing.T) {
	for _, c := range movementBugs {
		t.Run(c.bug, func(t *testing.T) {
			log := script(t, arena+c.script)
			for _, correct := range []sim.Client{newCore(t), meddle(newCore(t)), foreign(newCore(t), 0), foreign(newCore(t), dagger)} {
				require.Empty(t, play(t, log, correct).Findings)
			}
			for _, client := range []sim.Client{newCore(t, c.bug), meddle(newCore(t, c.bug)), foreign(newCore(t, c.bug), 0)} {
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
			findings := faultsOf(play(t, script(t, arena+c.script), foreign(newCore(t, c.bug), dagger)))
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

// meddler is a core that gives whole states, and lets a test change each step and report.
type meddler struct {
	core  *sim.Core
	hello sim.Hello
	// rewrite gives the steps that the core takes in place of one.
	rewrite func(sim.Step) []sim.Step
	// tamper sees each report with the step before it, once the arena is set.
	tamper func(*sim.Step, *sim.Report)
	last   sim.Step
	now    time.Duration
}

// arenaSet is a time between the arena's last message and the line that follows it.
const arenaSet = 360 * time.Millisecond

func meddle(core *sim.Core) *meddler {
	m := &meddler{core: core, hello: core.Hello()}
	m.hello.Idles = false
	return m
}

// foreign is a core that passes for another client: it hides its clock, and these fields too.
func foreign(core *sim.Core, hidden sim.Fields) *meddler {
	m := meddle(core)
	m.hello.Reference = false
	m.hello.Reports &^= sim.FieldClock | hidden
	return m
}

func (m *meddler) Hello() sim.Hello { return m.hello }

func (m *meddler) Run(steps []sim.Step, report func(*sim.Report)) error {
	for i, step := range steps {
		own := []sim.Step{step}
		if step.Kind == sim.StepReset {
			m.now = 0
		}
		if step.Kind != sim.StepState {
			m.last, m.now = step, m.now+step.Length
			if m.rewrite != nil {
				own = m.rewrite(step)
			}
		}
		if err := m.core.Run(own, func(r *sim.Report) { report(m.whole(r, i)) }); err != nil {
			return err
		}
	}
	return nil
}

func (m *meddler) whole(r *sim.Report, step int) *sim.Report {
	whole := &sim.Report{State: *m.core.State(), Step: step, Notices: r.Notices, Sent: r.Sent, Ticks: r.Ticks, Played: r.Played}
	for i := range whole.Sent {
		whole.Sent[i].Step = step - 1
	}
	if m.tamper != nil && m.now >= arenaSet {
		m.tamper(&m.last, whole)
	}
	reports := m.hello.Reports
	for i := range whole.Objects {
		hide(reports, sim.FieldMotion, &whole.Objects[i].Motion)
	}
	hide(reports, sim.FieldControl, &whole.ServerControl)
	hide(reports, sim.FieldClock, &whole.Ticks)
	hide(reports, sim.FieldPlayed, &whole.Played)
	return whole
}

// faultsOf leaves out the information that another client gets, such as where it comes to rest.
func faultsOf(result *replay.Result) []invariants.Finding {
	return slices.DeleteFunc(result.Findings, func(f invariants.Finding) bool { return f.Level == invariants.Info })
}
