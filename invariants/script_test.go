package invariants_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// The guids that scripts may name.
const (
	player sim.GUID = 0x50000001
	rival  sim.GUID = 0x50000002
	bow    sim.GUID = 0x80000001
	ring   sim.GUID = 0x80000002
	pack   sim.GUID = 0x80000003
	chest  sim.GUID = 0x80000004
)

// login leaves the player known and described, owning nothing.
const login = `
	PlayerCreate guid=player
	CreateObject guid=player behavior=Player cell=0xA9B4001F origin=84,7,94
	PlayerDescription
`

// script turns lines into a log. A line is an inbound message, or starts with
// "out", "input" or "wait". Each has a frame to itself, unless it starts with "+".
func script(t require.TestingT, text string) *replay.Log {
	var b strings.Builder
	fmt.Fprintf(&b, `{"acreplay": 1, "names": {"player": %d, "rival": %d, "bow": %d, "ring": %d, "pack": %d, "chest": %d}}`+"\n",
		player, rival, bow, ring, pack, chest)
	var now time.Duration
	for line := range strings.Lines(text) {
		line, sameFrame := strings.CutPrefix(strings.TrimSpace(line), "+")
		if line == "" {
			continue
		}
		word, rest, _ := strings.Cut(line, " ")
		if !sameFrame && word != "wait" {
			now += 80 * time.Millisecond
		}
		switch word {
		case "wait":
			length, err := time.ParseDuration(rest)
			require.NoError(t, err)
			now += length
		case "input":
			fmt.Fprintf(&b, `{"t": %.3f, "input": %s}`+"\n", now.Seconds(), rest)
		case "out":
			fmt.Fprintf(&b, `{"t": %.3f, "out": %q}`+"\n", now.Seconds(), rest)
		default:
			fmt.Fprintf(&b, `{"t": %.3f, "in": %q}`+"\n", now.Seconds(), line)
		}
	}
	log, err := replay.Parse("script", []byte(b.String()))
	require.NoError(t, err)
	return log
}

func newCore(t require.TestingT, bugs ...string) *sim.Core {
	core, err := sim.New(sim.Config{Bugs: bugs})
	require.NoError(t, err)
	return core
}

func play(t require.TestingT, log *replay.Log, client sim.Client) *replay.Result {
	result, err := replay.Play(log, client, replay.Options{KeepState: true})
	require.NoError(t, err)
	return result
}

// ruleID returns the id of the rule that a finding names.
func ruleID(t require.TestingT, f invariants.Finding) string {
	rules := invariants.Rules()
	at := slices.IndexFunc(rules, func(r invariants.Rule) bool { return r.Name == f.Rule })
	require.GreaterOrEqual(t, at, 0, "%q is not among the rules", f.Rule)
	return rules[at].ID
}

// wrapped is a core that reports its whole state, and may be made to misbehave.
type wrapped struct {
	core  *sim.Core
	hello sim.Hello
	// rewrite may change a step before the core takes it.
	rewrite func(*sim.Step)
	// tamper may change each report once the record numbered from has been met.
	tamper func(*sim.Report)
	from   uint32
	armed  bool
}

func wrap(core *sim.Core) *wrapped {
	w := &wrapped{core: core, hello: core.Hello()}
	w.hello.Idles = false
	return w
}

func (w *wrapped) Hello() sim.Hello { return w.hello }

func (w *wrapped) Run(steps []sim.Step, report func(*sim.Report)) error {
	for i, step := range steps {
		w.armed = step.Kind != sim.StepReset && (w.armed || step.ID >= w.from)
		if w.rewrite != nil {
			w.rewrite(&step)
		}
		err := w.core.Run([]sim.Step{step}, func(own *sim.Report) {
			whole := sim.Report{State: *w.core.State(), Step: i, Notices: own.Notices, Sent: own.Sent}
			if w.armed && w.tamper != nil {
				w.tamper(&whole)
			}
			report(&whole)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
