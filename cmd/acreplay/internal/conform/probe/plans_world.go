package probe

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	player  wire.GUID = 0x50000001
	chest   wire.GUID = 0x80000010
	unknown wire.GUID = 0x80000011

	// chestRecord is the place of the chest's CreateObject in a script.
	chestRecord = 4
	// awaitArrival is the line of a step that waits for LoginComplete.
	awaitArrival = ""

	describePlayer = `CreateObject guid=player name=Tester class=1 type=Creature behavior=Player cell=0xA9B40019 origin=84,7,94 state=Gravity stamps=instance:1`
	describeChest  = `CreateObject guid=chest name=Chest class=143 cell=0xA9B40019 origin=86,9,94 stamps=state:5,instance:1`
)

// line is a step of a script: a time in seconds, and a message as a text log spells it.
type line struct {
	at   float64
	text string
}

var loginLines = []line{{0, "PlayerDescription"}, {0, "PlayerCreate guid=player"}, {0, describePlayer}}

func newSpeller() *wire.Speller {
	return &wire.Speller{Names: map[string]wire.GUID{"player": player, "chest": chest, "unknown": unknown}, AsACE: true}
}

func mustParse(text string) *wire.Message {
	m, err := newSpeller().Parse(wire.In, text)
	if err != nil {
		panic(err) // the line is our own
	}
	return m
}

func scriptOf(lines ...[]line) func() (host.Script, error) {
	return func() (host.Script, error) {
		part, speller := host.Part{Player: player}, newSpeller()
		for i, l := range slices.Concat(lines...) {
			step := host.Step{At: time.Duration(l.at * float64(time.Second)), Record: uint32(i + 1)}
			if l.text != awaitArrival {
				var err error
				if step.Message, err = speller.Parse(wire.In, l.text); err != nil {
					return nil, err
				}
			}
			part.Steps = append(part.Steps, step)
		}
		return host.Script{part}, nil
	}
}

var (
	login         = scriptOf(loginLines)
	loginAndChest = scriptOf(loginLines, []line{{1, describeChest}})
)

// generated plays some seconds of ordinary play, and wants a sign of life after them (LIVE-25).
var generated = &plan{inWorld: true, script: func() (host.Script, error) { return Generate(1) }, set: func(t *Trial, _ *host.Hooks) func(time.Duration) bool {
	return func(now time.Duration) bool { return t.session.HasSurvived(now) }
}}

// portal describes the player a moment late, and then teleports it (LIVE-26).
var portal = &plan{
	inWorld: true,
	script: scriptOf(loginLines[:2], []line{
		{1, describePlayer},
		{1, awaitArrival},
		{2, "PlayerTeleport stamp=1"},
		{2, "SetState guid=player state=Gravity|Hidden instance=1 stamp=1"},
		{2.1, "UpdatePosition guid=player cell=0xA9B40021 origin=100,20,94 instance=1 stamp=1 teleport=1"},
		{2.1, awaitArrival},
		{2.2, "SetState guid=player state=Gravity instance=1 stamp=2"},
	}),
	set: func(t *Trial, _ *host.Hooks) func(time.Duration) bool {
		return func(now time.Duration) bool { return t.session.HasSurvived(now) && !t.session.OwesLoginComplete() }
	},
}

// staleStamp gives the player teleport stamp 3 and then 2, and has it report: by an order to move, and by a forced position (LIVE-27).
var staleStamp = &plan{
	inWorld: true,
	script: scriptOf(loginLines, []line{
		{1, "UpdatePosition guid=player cell=0xA9B40019 origin=85,7,94 instance=1 stamp=2 teleport=3"},
		{1.1, "UpdatePosition guid=player cell=0xA9B40019 origin=84,7,94 instance=1 stamp=1 teleport=2"},
		{2.6, "UpdateMotion guid=player motion=MoveToPosition cell=0xA9B40019 origin=90,12,94 instance=1 stamp=1 server_control=1"},
		{5.5, "UpdatePosition guid=player cell=0xA9B40019 origin=90,12,94 instance=1 stamp=3 teleport=3 force_position=1"},
	}),
	set: func(t *Trial, _ *host.Hooks) func(time.Duration) bool {
		const judgedFrom = 2200 * time.Millisecond
		hasReported := false
		t.heard = func(now time.Duration, m *wire.Message) {
			switch m.Body.(type) {
			case *wire.AutonomousPosition, *wire.MoveToState, *wire.Jump:
				hasReported = hasReported || t.session.EnteredAt != 0 && now-t.session.EnteredAt > judgedFrom
			}
		}
		return func(now time.Duration) bool {
			isOver := t.session.HasSurvived(now)
			if isOver && !hasReported {
				t.unjudged["stale-stamp"] = "it reported no position, when told to move or when forced to one, so its stamps were not seen"
			}
			return isOver
		}
	},
}

// objects names a known and an unknown object in messages that change nothing. A client like retail asks for what it lacks after 20 s (OBJ-12).
var objects = &plan{
	inWorld: true,
	script:  scriptOf(loginLines, []line{{0, describeChest}, {1, "SetState guid=chest instance=1 stamp=1"}, {1.5, "SetState guid=unknown instance=1 stamp=1"}}),
	set: func(t *Trial, _ *host.Hooks) func(time.Duration) bool {
		const waited = 24 * time.Second
		hasAsked := false
		t.heard = func(now time.Duration, m *wire.Message) {
			if request, ok := m.Body.(*wire.ForceObjectDescSend); ok && request.Object == chest {
				t.blame(now, rule.ObjectForgotten, m.Name(), "known", "it asks for the description of %v, which it was given and which is still there", chest)
			} else if ok && request.Object == unknown {
				hasAsked = true
			}
		}
		return func(now time.Duration) bool {
			isOver := t.session.EnteredAt != 0 && (now-t.session.EnteredAt > waited || t.session.IsServed() && t.program.Exited() != "")
			if isOver && !hasAsked {
				t.unjudged["keeps-objects"] = "it does not ask for an object that it never had, so its silence about the others proves nothing"
			}
			return isOver || hasAsked
		}
	},
}

// Generate returns a script of the model server's play, in which the client need do nothing.
func Generate(seed uint64) (host.Script, error) {
	script, err := host.NewScript(fuzz.Session(rand.NewPCG(seed, 0), sim.Hello{}, ""), host.ScriptOptions{})
	script.ShortenPauses(500 * time.Millisecond)
	return script, err
}
