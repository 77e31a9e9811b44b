// Package simtest is for tests of the rules. It turns short scripts into logs, and wraps
// the core so that it makes one mistake.
package simtest

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/acreplay/acreplay/sim"
)

// The guids that tests need as values. A script may use these names, and the others of the table below.
const (
	Player sim.GUID = 0x50000001
	Rival  sim.GUID = 0x50000002
	Bow    sim.GUID = 0x80000001
	Ring   sim.GUID = 0x80000002
	Pack   sim.GUID = 0x80000003
	Chest  sim.GUID = 0x80000004
	Coins  sim.GUID = 0x80000005
)

var names = map[string]sim.GUID{
	"player": Player, "rival": Rival, "bow": Bow, "ring": Ring, "pack": Pack, "chest": Chest, "coins": Coins,
	"vendor": 0x80000006, "arrows": 0x80000007, "more": 0x80000008, "ware": 0x80000009, "sword": 0x8000000A,
}

// Login leaves the player known and described, owning nothing.
const Login = `
	PlayerCreate guid=player
	CreateObject guid=player behavior=Player cell=0xA9B40019 origin=84,7,94
	PlayerDescription
`

// Arena leaves the player and a rival standing, with the player's position reported.
const Arena = `
	PlayerCreate guid=player
	CreateObject guid=player type=Creature behavior=Player state=Gravity cell=0xA9B4001F origin=84,150,94
	PlayerDescription
	CreateObject guid=rival type=Creature state=Gravity cell=0xA9B4001F origin=90,150,94
`

// ArenaSet is a time between the arena's last message and the line that follows it.
const ArenaSet = 360 * time.Millisecond

// Lines for scripts.
const (
	LookOn     = `input {"kind": "mouse_look", "down": true}` + "\n"
	JumpDown   = `input {"kind": "jump", "down": true}` + "\n"
	JumpUp     = `input {"kind": "jump"}` + "\n"
	MeleeMode  = `input {"kind": "combat_mode", "mode": "melee"}` + "\n"
	AttackDown = `input {"kind": "attack", "down": true, "target": "rival"}` + "\n"
)

// MouseSweep is the lines that move the mouse to the right for long enough to turn.
var MouseSweep = strings.Repeat(`input {"kind": "mouse", "dx": 30}`+"\n", 20)

// Press returns the line that presses a key.
func Press(key string) string { return `input {"kind": "key", "down": true, "key": "` + key + "\"}\n" }

// Tap returns the lines that press a key, and release it 0.4 s later.
func Tap(key string) string {
	return Press(key) + "wait 400ms\n" + `input {"kind": "key", "key": "` + key + "\"}\n"
}

// lineTime is the time from one line to the next, which is two frames.
const lineTime = 80 * time.Millisecond

// Text turns a script into a text log. Each line has a frame to itself, unless it starts with "+", and is one of:
//
//	MESSAGE                 from the server, spelled as in docs/reference/notation.md
//	late DURATION MESSAGE   the same, delayed by so long, which makes the log a reordered one
//	out MESSAGE             from the recorded client
//	input JSON, truth JSON, expect JSON
//	wait DURATION
func Text(script string) ([]byte, error) {
	header := map[string]any{"acreplay": 1, "names": names}
	var records strings.Builder
	var now time.Duration
	for line := range strings.Lines(script) {
		line, sameFrame := strings.CutPrefix(strings.TrimSpace(line), "+")
		if line == "" {
			continue
		}
		word, rest, _ := strings.Cut(line, " ")
		var length time.Duration
		if word == "wait" || word == "late" {
			var number string
			var err error
			number, rest, _ = strings.Cut(rest, " ")
			if length, err = time.ParseDuration(number); err != nil {
				return nil, fmt.Errorf("%s: %w", line, err)
			}
		}
		if word == "wait" {
			now += length
			continue
		}
		if !sameFrame {
			now += lineTime
		}
		record := fmt.Sprintf(`"in": %q`, line)
		switch word {
		case "input", "truth", "expect":
			record = fmt.Sprintf(`%q: %s`, word, rest)
		case "out":
			record = fmt.Sprintf(`"out": %q`, rest)
		case "late":
			header["order"] = "loss"
			record = fmt.Sprintf(`"in": %q, "delay": %.3f`, rest, length.Seconds())
		}
		fmt.Fprintf(&records, "\n"+`{"t": %.3f, %s}`, now.Seconds(), record)
	}
	text, err := json.Marshal(header)
	return append(text, records.String()+"\n"...), err
}
