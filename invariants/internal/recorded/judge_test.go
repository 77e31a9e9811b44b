package recorded_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/recorded"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

// A script is messages parted by ";", each behind its time in seconds. These
// words stand for the start of a line. The player is indoors, where no cell
// bounds the origin, and its instance is 0.
var shorthand = map[string]string{
	"MTS": "out MoveToState", "AP": "out AutonomousPosition", "Jump": "out Jump",
	"Attack": "out TargetedMeleeAttack target=0x80000001", "Cancel": "out CancelAttack", "Other": "out LoginComplete",
	"Login": "in PlayerCreate guid=player", "Create": "in CreateObject guid=player", "Update": "in UpdateObject guid=player",
	"Position": "in UpdatePosition guid=player", "Motion": "in UpdateMotion guid=player",
}

const (
	indoors = "cell=0xA9B40100"
	login   = "0 Login; 0 Create origin=0,0,0;"
	running = " forward=WalkForward"
)

func parse(t *testing.T, script string) (entries []wire.Entry) {
	t.Helper()
	speller := wire.Speller{Names: map[string]wire.GUID{"player": 0x50000001}}
	for i, line := range strings.Split(strings.TrimSuffix(script, ";"), ";") {
		words := strings.Fields(line)
		at, err := time.ParseDuration(words[0] + "s")
		require.NoError(t, err)
		if slices.Contains([]string{"MTS", "AP", "Jump", "Create", "Update", "Position"}, words[1]) && !strings.Contains(line, "cell=") && !strings.Contains(line, "form=") {
			words = append(words, indoors)
		}
		if long, ok := shorthand[words[1]]; ok {
			words[1] = long
		}
		side, text, _ := strings.Cut(strings.Join(words[1:], " "), " ")
		m, err := speller.Parse(map[string]wire.Direction{"in": wire.In, "out": wire.Out}[side], text)
		require.NoError(t, err, line)
		entries = append(entries, wire.Entry{Message: m, At: at, ID: uint32(i + 1)})
	}
	return entries
}

func judge(entries []wire.Entry) (breaches []breach.Breach) {
	j := recorded.Judge{Real: true}
	for _, e := range entries {
		breaches = append(breaches, j.Take(e)...)
	}
	return breaches
}

// broken returns the numbers of the rules that a script breaks.
func broken(t *testing.T, script string) (rules []int) {
	t.Helper()
	for _, b := range judge(parse(t, script)) {
		rules = append(rules, numberOf(b))
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// series returns n lines a period apart, from 1 s on, with their index for "#".
func series(n int, period float64, line string) (script string) {
	for i := range n {
		script += fmt.Sprintf("%.2f %s;", 1+float64(i)*period, strings.ReplaceAll(line, "#", fmt.Sprint(i)))
	}
	return script
}

func TestOnlyAcceptedMessagesMoveTheServersStamps(t *testing.T) {
	const samples = "1 MTS; 7 MTS"
	for name, c := range map[string]struct {
		before string
		stale  bool
	}{
		"a teleport":              {login + "0 Position stamp=1 teleport=1;", true},
		"an old position stamp":   {login + "0 Position stamp=0 teleport=1;", false},
		"another instance":        {login + "0 Position stamp=1 teleport=1 instance=1;", false},
		"another object":          {login + "0 in UpdatePosition guid=0x80000001 stamp=1 teleport=1;", false},
		"a forced position":       {login + "0 Position stamp=0 force_position=1;", true},
		"a pickup came first":     {login + "0 in PickupEvent guid=player stamp=2; 0 Position stamp=1 teleport=1;", false},
		"PlayerTeleport":          {login + "0 in PlayerTeleport stamp=1;", false},
		"a motion":                {login + "0 Motion stamp=1 server_control=1;", true},
		"an old movement stamp":   {login + "0 Motion stamp=0 server_control=1;", false},
		"both in one":             {login + "0 in PositionAndMovement guid=player movement_stamp=1 server_control=1;", true},
		"a refresh":               {login + "0 Create stamps=position:1,teleport:1;", true},
		"a stale refresh":         {login + "0 Create stamps=teleport:1;", false},
		"an update":               {login + "0 Update stamps=teleport:1;", true},
		"parked":                  {"0 Login; 0 Position stamp=1 teleport=1; 0 Create;", true},
		"held before the login":   {"0 Position stamp=1 teleport=1; 0 Create; 0 Login;", true},
		"parked beyond its life":  {"-26 Login; -26 Position stamp=1 teleport=1; 0 Create;", false},
		"parked to its last":      {"-25 Login; -25 Position stamp=1 teleport=1; 0 Create;", true},
		"never described":         {"0 Login; 0 Position stamp=1 teleport=1;", false},
		"before a logout":         {login + "0 Position stamp=1 teleport=1; 0 in CharacterLogOff;" + login, false},
		"before another player":   {login + "0 Position stamp=1 teleport=1; 0 in PlayerCreate guid=0x50000002;", false},
		"before a repeated login": {login + "0 Position stamp=1 teleport=1; 0 Login;", true},
	} {
		assert.Equal(t, c.stale, slices.Contains(broken(t, c.before+samples), 18), name)
	}
}

func TestAnAssumedDescriptionTellsNothing(t *testing.T) {
	entries := parse(t, "0 Login; 0 Create origin=500,0,0 stamps=teleport:3; 1 MTS; 7 MTS; 8 MTS teleport=3")
	require.Len(t, judge(entries), 2, "a stale stamp, and a placement that was not taken")
	entries[1].Assumed = true
	assert.Empty(t, judge(entries))
}

func TestEarlierSamplesAreForgotten(t *testing.T) {
	const leap = "1.1 MTS origin=192,0,0"
	for name, c := range map[string]struct {
		rest string
		want []int
	}{
		"not at the next number":  {leap + " seq=6", []int{3}},
		"not at the same number":  {leap + " seq=5", []int{3}},
		"at a gap":                {leap + " seq=7", nil},
		"at a gap before":         {"1 Other seq=7;" + leap, nil},
		"at a lost payload":       {"1 out MoveToState stub=true;" + leap, nil},
		"at an invalid sample":    {"1 MTS cell=0;" + leap, []int{1}},
		"at a new description":    {"1 Update origin=192,0,0;" + leap, nil},
		"not at a refresh":        {"1 Create;" + leap, []int{3}},
		"at a jump with no pose":  {"1 Jump form=Short extent=1 velocity=0,0,3;" + leap, nil},
		"at a late sample":        {"1 AP grounded=false seq=4;" + leap + " seq=5", nil},
		"which is still examined": {"1 MTS cell=0xA9B40001 origin=192,0,0 forward=RunForward seq=4", []int{2, 13}},
	} {
		assert.Equal(t, c.want, broken(t, login+"1 MTS seq=5;"+c.rest), name)
	}
}

func TestNumbersThatAreNotFinite(t *testing.T) {
	at := wire.Position{Cell: 0xA9B40100, Rotation: wire.Quat{1}}
	for _, bad := range []float32{float32(math.NaN()), float32(math.Inf(1))} {
		keys := wire.IdleRaw()
		keys.Forward = wire.RawAxis{Command: wire.WalkForward, Speed: bad}
		for _, c := range []struct {
			body wire.Body
			want int
		}{
			{&wire.AutonomousPosition{Position: wire.Position{Cell: at.Cell, Origin: wire.Vec3{2: bad}, Rotation: at.Rotation}}, 1},
			{&wire.AutonomousPosition{Position: wire.Position{Cell: at.Cell, Rotation: wire.Quat{bad}}}, 1},
			{&wire.Jump{Position: at, Velocity: wire.Vec3{bad, 0, 3}}, 1},
			{&wire.MoveToState{Position: at, State: keys}, 12},
			{&wire.Attack{Height: 1, Power: bad}, 14},
		} {
			breaches := judge([]wire.Entry{{Message: wire.NewAction(1, c.body)}})
			require.Len(t, breaches, 1, "%+v", c.body)
			assert.Equal(t, c.want, numberOf(breaches[0]), breaches[0].Text)
		}
	}
}

func TestABreachNamesTheMessageAtFault(t *testing.T) {
	for _, c := range []struct {
		script string
		record uint32
		text   string
	}{
		{"1 AP cell=0xA9B4001F origin=276,150,94 teleport=1", 3,
			"AutonomousPosition (action 1, 1.00 s) has x = 276.00, but its cell 0xA9B4001F spans 72 to 96"},
		{"1 AP; 2 MTS heading=90; 5 Attack", 4,
			"MoveToState (action 2, 2.00 s) came to rest at 0xA9B40100 (0.00, 0.00, 0.00) facing 90.0°, but no AutonomousPosition had said so " +
				"by the time of TargetedMeleeAttack (action 3, 5.00 s); the last was AutonomousPosition (action 1, 1.00 s) with 0xA9B40100 (0.00, 0.00, 0.00) facing 0.0°"},
		{"1 MTS teleport=4; 4 Position stamp=1", 3,
			"MoveToState (action 1, 1.00 s) has teleport stamp 4, which the server never sent: UpdatePosition (4.00 s) still has 0"},
	} {
		breaches := judge(parse(t, login+c.script))
		require.Len(t, breaches, 1, c.script)
		assert.Equal(t, c.record, breaches[0].Record)
		assert.Equal(t, c.text, breaches[0].Text)
	}
}

// numberOf returns the n of the rule OUT-n that was broken.
func numberOf(b breach.Breach) int {
	n, _ := strconv.Atoi(strings.TrimPrefix(rule.Named(b.Rule).ID, "OUT-"))
	return n
}
