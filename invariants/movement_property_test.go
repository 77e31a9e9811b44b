package invariants_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
)

// melee holds what each <blank> of a line may become. <next> is a number that only grows.
var melee = map[string][]string{
	"who":  {"player", "player", "rival", "bow"},
	"bool": {"true", "false"},
	"down": {"true", "true", "false"},
	"key": {"forward", "backward", "turn_left", "turn_right", "sidestep_left", "sidestep_right",
		"forward", "turn_left", "run", "stop", "crouch", "sit"},
	"dx": {"0", "1", "-3", "30", "-30", "400"},
	"setting": {`"run_skill": 800`, `"run_skill": 105, "strength": 10, "burden": 2075`, `"burden": 40000`, `"burden": 0, "strength": 100`,
		`"exhausted": <bool>`, `"run_by_default": <bool>`, `"auto_repeat": <bool>`, `"attack_power": 0`, `"attack_power": 0.9`, `"augmentations": 7`},
	"mode":    {"melee", "melee", "missile", "peace"},
	"heading": {"0", "0.005", "45", "179.99", "180", "270", "359.999", "360"},
	"speed":   {"1", "1", "1.5", "0.3", "8"},
	"spot": {"cell=0xA9B4001F origin=84,150,94", "cell=0xA9B4001F origin=87,152,95", "cell=0xA9B40020 origin=84,191.9,94",
		"cell=0xA9B50019 origin=84,0.1,90", "cell=0xA9B40105 origin=-3,200,94"},
	"pose":    {"<spot> heading=<heading>"},
	"command": {"Ready", "Ready", "RunForward", "WalkForward", "WalkBackwards", "SlashHigh", "Sitting", "AimLevel", "Dead"},
	"action":  {"Wave:<stamp>", "SlashHigh:<stamp>:1:<bool>"},
	"stamp":   {"0", "1", "2", "3", "16383", "16385", "32767"},
	"flags":   {"0x1EE0F", "0x1EE0F", "0x41EFF0", "0x1EE4F", "0x1EF8F", "0xEE0F"},
	"stance":  {"NonCombat", "NonCombat", "BowCombat", "DualWieldCombat"},
	"state":   {"Gravity"},
	"vector":  {"0,0,0", "0,3,5", "60,0,0", "0.1,0,0"},
	"motion": {
		"forward=<command> forward_speed=<speed>", "turn=TurnRight turn_speed=<speed> sidestep=SideStepLeft",
		"actions=<action>,<action>", "forward=<command> sticky=<who> long_jump=<bool> actions=<action>",
		"motion=TurnToHeading speed=<speed> move_flags=<flags> <to>heading=<heading>",
		"motion=TurnToObject target=<who> speed=<speed> move_flags=<flags>",
		"motion=MoveToObject target=<who> speed=<speed> move_flags=<flags> <to>cell=0xA9B4001F <to>origin=80,148,94",
		"motion=MoveToPosition speed=<speed> move_flags=<flags> <to>heading=<heading> <to>cell=0xA9B4001F <to>origin=85,151,94",
	},
	"length": {"0", "1ns", "5ms", "16666667ns", "33333333ns", "40ms", "40ms", "100ms", "250ms", "500ms", "1s", "2s", "2100ms"},
	"frames": {"1", "2", "7", "30"},
}

// hostileMelee holds further choices, which no server would make.
var hostileMelee = map[string][]string{
	"speed":  {"0", "-1", "NaN", "+Inf", "1e30"},
	"vector": {"NaN,0,0", "0,+Inf,0", "1e38,1e38,-1e38"},
	"state":  {"0", "0x1", "0x440", "0x4400", "0x1000400"},
	"pose": {"cell=0xA9B4001F origin=NaN,0,0", "cell=0xA9B40041 origin=1,1,1", "cell=0xA9B4001F origin=-500,1e4,1e30", "cell=0xFEFE0040 origin=191.9,191.9,0",
		"cell=0x00000001 origin=-1,0,0", "cell=0xA9B4FFFF origin=1,1,1", "<spot> rotation=2,0,0,0", "<spot> rotation=0.5,0.5,0.5,0.5", "<spot> rotation=0.7071,0.7071,0,0"},
	"command": {"0x7777", "Fallen"},
}

var meleeLines = []string{
	`input {"kind": "key", "key": "<key>", "down": <down>}`, `input {"kind": "key", "key": "<key>", "down": <bool>}`,
	`input {"kind": "key", "key": "<key>", "down": <bool>}`, `input {"kind": "autorun"}`,
	`input {"kind": "jump", "down": <bool>}`, "input {\"kind\": \"jump\", \"down\": true}\nframes 2 40ms\ninput {\"kind\": \"jump\"}",
	`input {"kind": "mouse_look", "down": <down>}`, `input {"kind": "mouse", "dx": <dx>, "dy": <dx>}`,
	strings.Repeat("input {\"kind\": \"mouse\", \"dx\": 30}\nframes 1 40ms\n", 6) + `input {"kind": "mouse", "dx": <dx>}`,
	`input {"kind": "emote", "command": "Wave"}`, `input {"kind": "combat_mode", "mode": "<mode>"}`,
	`input {"kind": "attack", "down": <bool>, "target": "<who>"}`,
	"input {\"kind\": \"attack\", \"down\": true, \"target\": \"rival\"}\nframes 1 <length>\ninput {\"kind\": \"attack\"}",
	`input {"kind": "settings", "settings": {<setting>}}`,
	"AttackDone error=0", "AttackDone error=0x36", "CommenceAttack",
	"UpdateMotion guid=<who> stance=<stance> <motion> stamp=<next>", "UpdateMotion guid=<who> <motion> stamp=<next> autonomous=<bool>",
	"UpdatePosition guid=<who> <pose> stamp=<next> teleport=<teleport> grounded=<down> velocity=<vector>",
	"UpdatePosition guid=<who> <pose> stamp=<next> teleport=<newTeleport>",
	"UpdatePosition guid=player <pose> stamp=<next> teleport=<teleport> force_position=<next>",
	"VectorUpdate guid=<who> velocity=<vector> omega=<vector> stamp=<next>",
	"frames <frames> <length>", "frames <frames> <length>", "frames <frames> 40ms", "frames 1 <length>", "frames 1 <length>",
}

var hostileMeleeLines = []string{
	"UpdateObject guid=<who> type=Creature state=<state> <pose> <motion> velocity=<vector> autonomous=<bool>",
	"CreateObject guid=<who> type=Creature state=<state> <pose> <motion> stamps=position:<next>,movement:<next>,teleport:<teleport>",
	"PositionAndMovement guid=<who> <pose> <motion> stamp=<next> movement_stamp=<next> teleport=<teleport> autonomous=<bool>",
	"UpdateMotion guid=<who> <motion> stamp=<stamp>", "SetState guid=<who> state=<state> stamp=<next>",
	"DeleteObject guid=<who>", "PickupEvent guid=<who> stamp=<next>", "ParentEvent parent=<who> child=<who> location=LeftHand stamp=<next>",
	"out MoveToState forward=WalkForward actions=<action> <pose> teleport=<teleport>", "out Jump velocity=<vector> <pose>",
	"CharacterLogOff\nPlayerCreate guid=player",
}

// brawl writes a text log of random inputs, messages and frames.
type brawl struct {
	t    *rapid.T
	text strings.Builder
	now  time.Duration
	// next and teleport are the highest stamps so far.
	next, teleport int
	// open says that the frame under way has records.
	open bool
}

// meleeLine makes one line, with its blanks filled but for the stamps that only grow.
func meleeLine(hostile bool) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		pick := func(choices, more []string) string {
			if hostile {
				choices = slices.Concat(choices, more)
			}
			// Rapid favours small numbers; scrambling evens that out.
			return choices[rapid.Uint32().Draw(t, "choice")*2654435761>>8%uint32(len(choices))]
		}
		line, to := pick(meleeLines, hostileMeleeLines), ""
		if strings.Contains(line, "<pose>") {
			to = "to_"
		}
		for before := ""; before != line; {
			before = line
			line = blank.ReplaceAllStringFunc(strings.ReplaceAll(line, "<to>", to), func(name string) string {
				if key := strings.Trim(name, "<>"); melee[key] != nil {
					return pick(melee[key], hostileMelee[key])
				}
				return name
			})
		}
		return line
	})
}

// number fills in the stamps that only grow.
func (b *brawl) number(line string) string {
	return blank.ReplaceAllStringFunc(line, func(name string) string {
		switch name {
		case "<next>":
			b.next++
			return strconv.Itoa(b.next)
		case "<newTeleport>":
			b.teleport++
		}
		return strconv.Itoa(b.teleport)
	})
}

func (b *brawl) write(lines string) {
	for line := range strings.Lines(lines) {
		line = strings.TrimSpace(line)
		switch word, rest, _ := strings.Cut(line, " "); word {
		case "":
		case "frames":
			count, length, _ := strings.Cut(rest, " ")
			frames, _ := strconv.Atoi(count)
			each, err := time.ParseDuration(length)
			require.NoError(b.t, err)
			b.now += time.Duration(frames) * each
			b.record("frame", count)
		case "input":
			b.record(word, rest)
		case "out":
			b.record(word, strconv.Quote(rest))
		default:
			b.record("in", strconv.Quote(line))
		}
	}
}

func (b *brawl) record(kind, value string) {
	// An input is the first of its frame, so one that follows a message starts the next.
	if kind == "input" && b.open {
		b.write("frames 1 40ms")
	}
	b.open = kind == "in" || kind == "out"
	fmt.Fprintf(&b.text, `{"t": %.9f, %q: %s}`+"\n", b.now.Seconds(), kind, value)
}

func drawBrawl(t *rapid.T) (*replay.Log, string) {
	b, lines := &brawl{t: t}, meleeLine(rapid.Bool().Draw(t, "hostile"))
	fmt.Fprintf(&b.text, `{"acreplay": 1, "order": "hostile", "names": {"player": %d, "rival": %d, "bow": %d}}`+"\n", player, rival, bow)
	b.write(arena + "frames 1 40ms\n" + simtest.MeleeMode)
	// Several short runs shrink as well as one, and make a longer log.
	for range 12 {
		for _, line := range rapid.SliceOf(lines).Draw(t, "lines") {
			b.write(b.number(line))
		}
	}
	b.write("frames 40 40ms")
	log, err := replay.Parse("brawl", []byte(b.text.String()))
	require.NoError(t, err)
	return log, b.text.String()
}

// movementErrors leaves out the findings on the log's own outbound messages.
func movementErrors(result *replay.Result) (lines []string) {
	for _, f := range result.Findings {
		if f.Level == invariants.Error && f.Fault != invariants.RecordedFault {
			lines = append(lines, f.String())
		}
	}
	return lines
}

func TestTheCorePassesAnyMovement(t *testing.T) {
	core := replay.NewPlayer(newCore(t))
	rapid.Check(t, func(t *rapid.T) {
		log, text := drawBrawl(t)
		result, err := core.Play(log, replay.Options{})
		require.NoError(t, err)
		require.Empty(t, movementErrors(result), text)
	})
}

func TestAnotherCorrectClientPassesAnyMovement(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hidden := rapid.SampledFrom([]sim.Fields{0, dagger, sim.FieldMotion, sim.FieldControl, sim.FieldSent}).Draw(t, "hidden")
		log, text := drawBrawl(t)
		require.Empty(t, movementErrors(play(t, log, simtest.Foreign(newCore(t), hidden))), text)
	})
}

// stepRecorder keeps the steps that its core is given.
type stepRecorder struct {
	*sim.Core
	steps []sim.Step
}

func (r *stepRecorder) Run(steps []sim.Step, report func(*sim.Report)) error {
	r.steps = append(r.steps, steps...)
	return r.Core.Run(steps, report)
}

func stepsOf(t require.TestingT, log *replay.Log) []sim.Step {
	recorder := &stepRecorder{Core: newCore(t)}
	play(t, log, recorder)
	return recorder.steps
}

func TestTheCorePassesAnyMovementWhenAskedForFewerStates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log, text := drawBrawl(t)
		every := rapid.IntRange(2, 9).Draw(t, "every")
		var steps []sim.Step
		for i, step := range stepsOf(t, log) {
			// The steps alternate with states, of which runs are kept and runs left out.
			if step.Kind != sim.StepState || i < 2 || i/2%(3*every) >= every || steps[len(steps)-1].Kind == sim.StepIdle {
				steps = append(steps, step)
			}
		}
		core := newCore(t)
		driver, judge := drive.New(core), invariants.NewJudge(core.Hello())
		judge.Reset(invariants.Options{Hostile: true})
		require.NoError(t, driver.Run(steps, judge))
		for _, f := range judge.Findings(nil) {
			require.NotContains(t, ruleID(t, f), "SIM-", "%v\n%s", f, text)
		}
	})
}

func TestCheckingMovementAllocatesNothing(t *testing.T) {
	core := newCore(t)
	driver, judge := drive.New(core), invariants.NewJudge(core.Hello())
	steps := stepsOf(t, script(t, arena+simtest.Tap("forward")+simtest.LookOn+simtest.MouseSweep+simtest.JumpDown+simtest.JumpUp+"UpdateMotion guid=rival motion=TurnToHeading heading=45 stamp=1\n"+later+"UpdateMotion guid=rival actions=Wave:1 stamp=2"))
	allocations := testing.AllocsPerRun(5, func() {
		judge.Reset(invariants.Options{})
		require.NoError(t, driver.Run(steps, judge))
	})
	assert.Empty(t, judge.Findings(nil))
	assert.Zero(t, allocations)
}

// BenchmarkIdleFrames is the cost of the core and all checks for a frame in which nothing moves.
func BenchmarkIdleFrames(b *testing.B) {
	core := newCore(b)
	driver, judge := drive.New(core), invariants.NewJudge(core.Hello())
	require.NoError(b, driver.Run(stepsOf(b, script(b, arena)), judge))
	frame := []sim.Step{
		{Kind: sim.StepAdvance, Length: 40 * time.Millisecond}, {Kind: sim.StepState}, {Kind: sim.StepEndFrame}, {Kind: sim.StepState},
	}
	b.ReportAllocs()
	for b.Loop() {
		_ = driver.Run(frame, judge)
	}
}
