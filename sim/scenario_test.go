package sim_test

// The stories in testdata/*.txt are played against the core.
//
//	names bow pack rival=0x50000002   guids for the file; "player" is given
//	=== INV-2 A title                 starts a story, with a new core at time 0
//	login packs=pack                  the player's login, with these PlayerDescription fields
//	in WieldObject item=bow ...       a message from the server; "out" is one from the client
//	input {"kind": "use", "item": "bow"}
//	wait 25.04                        seconds, in frames of 0.04 and a shorter last one
//	----
//	bow wielder=player stack=1        what must hold now, up to the next empty line
//
// An expected line asserts only the fields that it names; see observe. Lines
// that start with # are comments. The flag -update rewrites the expected values,
// for review: they are right only if the rules say so.

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/trace"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/internal/world"
)

var updateStories = flag.Bool("update", false, "rewrite the expected values in testdata/*.txt")

const (
	storyFrame = 40 * time.Millisecond
	storyMark  = "=== "
)

func TestScenarios(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) { playStories(t, path) })
	}
}

func playStories(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	lines := strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")
	next := func(from int) int {
		for from < len(lines) && !strings.HasPrefix(lines[from], storyMark) {
			from++
		}
		return from
	}
	names, err := readNames(lines[:next(0)])
	require.NoError(t, err, path)
	for from := next(0); from < len(lines); from = next(from + 1) {
		t.Run(strings.TrimPrefix(lines[from], storyMark), func(t *testing.T) {
			core, err := sim.New(sim.Config{})
			require.NoError(t, err)
			s := story{core: core, inner: world.New(0), speller: wire.Speller{Names: names}}
			s.play(t, path, lines[:next(from+1)], from+1)
		})
	}
	if *updateStories {
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	}
}

// readNames gives the names without a value rising guids.
func readNames(lines []string) (map[string]sim.GUID, error) {
	names := map[string]sim.GUID{"player": 0x50000001}
	for _, line := range lines {
		words, ok := strings.CutPrefix(line, "names ")
		if !ok && line != "" && line[0] != '#' {
			return nil, fmt.Errorf("%q comes before the first story", line)
		} else if !ok {
			continue
		}
		for _, word := range strings.Fields(words) {
			name, value, _ := strings.Cut(word, "=")
			g, err := wire.ParseGUID(cmp.Or(value, strconv.Itoa(0x80000000+len(names))))
			if err != nil {
				return nil, err
			}
			names[name] = g
		}
	}
	return names, nil
}

type story struct {
	core *sim.Core
	// inner gets the same inbound messages and time, and answers the queries
	// that the core's state does not show.
	inner   *world.World
	speller wire.Speller
	// heard holds the sent, moves and notice lines since the last expectations.
	heard map[string][]string
}

// play runs lines[from:], and with -update rewrites them in place.
func (s *story) play(t *testing.T, path string, lines []string, from int) {
	s.heard = map[string][]string{}
	expecting, checked := false, false
	for i := from; i < len(lines); i++ {
		line, where := lines[i], fmt.Sprintf("%s:%d", path, i+1)
		switch {
		case strings.HasPrefix(line, "#"):
		case line == "----":
			expecting = true
		case line == "" && expecting:
			expecting = false
			clear(s.heard)
		case line == "":
		case expecting:
			got, err := s.observe(line)
			require.NoError(t, err, where)
			if checked = true; *updateStories {
				lines[i] = got
			} else if got != line {
				t.Errorf("%s:\n got %s\nwant %s", where, got, line)
			}
		default:
			require.NoError(t, s.command(line), where)
			checked = false
		}
	}
	assert.True(t, checked, "%s:%d: the story does not end with an expectation", path, from)
}

func (s *story) command(line string) error {
	verb, rest, _ := strings.Cut(line, " ")
	switch verb {
	case "login":
		return errors.Join(
			s.command("in PlayerCreate guid=player"),
			s.command("in CreateObject guid=player behavior=Player|Stuck cell=0xA9B40001 origin=10,10,0"),
			s.command("in PlayerDescription "+rest),
		)
	case "in":
		m, err := s.speller.Parse(wire.In, rest)
		if err != nil {
			return err
		}
		s.inner.Deliver(trace.Arrival{Message: m})
		return s.run(sim.Step{Kind: sim.StepIn, Message: m})
	case "out":
		m, err := s.speller.Parse(wire.Out, rest)
		if err != nil {
			return err
		}
		return s.run(sim.Step{Kind: sim.StepOut, Message: m})
	case "input":
		return s.input(rest)
	case "wait":
		length, err := time.ParseDuration(rest + "s")
		for ; length > 0 && err == nil; length -= storyFrame {
			frame := min(length, storyFrame)
			s.inner.Advance(frame)
			err = s.run(sim.Step{Kind: sim.StepAdvance, Length: frame}, sim.Step{Kind: sim.StepEndFrame})
		}
		return err
	}
	return fmt.Errorf("unknown command %q", verb)
}

func (s *story) input(text string) error {
	for name, g := range s.speller.Names {
		text = strings.ReplaceAll(text, `: "`+name+`"`, `: "`+g.String()+`"`)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	var input sim.Input
	if err := decoder.Decode(&input); err != nil {
		return err
	}
	if err := input.Validate(); err != nil {
		return err
	}
	return s.run(sim.Step{Kind: sim.StepInput, Input: &input})
}

var actionNumber = regexp.MustCompile(` seq=\d+$`)

func (s *story) run(steps ...sim.Step) error {
	return s.core.Run(append(steps, sim.Step{Kind: sim.StepState}), func(r *sim.Report) {
		for _, sent := range r.Sent {
			m, _ := wire.Decode(wire.Out, sent.Message.Bytes()) // a bad one prints as a stub
			kind := "sent"
			switch m.Body.(type) {
			case *wire.MoveToState, *wire.AutonomousPosition, *wire.Jump:
				kind = "moves"
			}
			s.heard[kind] = append(s.heard[kind], actionNumber.ReplaceAllString(m.Line(s.name), ""))
		}
		triple := func(t sim.Triple) string {
			return fmt.Sprintf("%s,%s,%s", s.name(t.Container), s.name(t.Wielder), t.Location)
		}
		for _, n := range r.Notices {
			line := fmt.Sprintf("%s from=%s to=%s slot=%d", s.name(n.Item), triple(n.From), triple(n.To), n.Slot)
			s.heard["notice"] = append(s.heard["notice"], line)
		}
	})
}

// observe returns an expected line with the core's values in place of its own:
//
//	NAME KEY=VALUE...       see objectFields; also "NAME known" and "NAME unknown"
//	list NAME items= packs= also "list NAME none", for a guid without lists
//	client KEY=VALUE...     see clientFields
//	equipment bow:Held,...  head first
//	request NAME
//	sent, moves, notice     all since the last expectations, joined by ";"
func (s *story) observe(line string) (string, error) {
	state, words := s.core.State(), strings.Fields(line)
	if len(words) < 2 {
		return "", fmt.Errorf("%q expects nothing", line)
	}
	switch words[0] {
	case "sent", "moves", "notice":
		return words[0] + " " + orNone(s.heard[words[0]], "; "), nil
	case "request":
		return "request " + s.name(state.Request.Item), nil
	case "equipment":
		var entries []string
		for _, p := range state.Equipment {
			entries = append(entries, fmt.Sprintf("%s:%s", s.name(p.Item), p.Location))
		}
		return "equipment " + orNone(entries, ","), nil
	case "client":
		return fillFields(words, 1, s.clientFields(state))
	}
	subject := words[0]
	if subject == "list" {
		subject = words[1]
	}
	g, ok := s.speller.Names[subject]
	if !ok {
		return "", fmt.Errorf("unknown name %q", subject)
	}
	if words[0] == "list" {
		i := slices.IndexFunc(state.Lists, func(l sim.Lists) bool { return l.Container == g })
		if i < 0 {
			return "list " + subject + " none", nil
		} else if !strings.Contains(line, "=") {
			words = []string{"list", subject, "items", "packs"}
		}
		return fillFields(words, 2, map[string]any{"items": s.names(state.Lists[i].Items), "packs": s.names(state.Lists[i].Packs)})
	}
	switch i := slices.IndexFunc(state.Objects, func(o sim.Object) bool { return o.GUID == g }); {
	case i < 0:
		return subject + " unknown", nil
	case words[1] == "known" || words[1] == "unknown":
		return subject + " known", nil
	default:
		return fillFields(words, 1, s.objectFields(&state.Objects[i]))
	}
}

// fillFields gives each of words[from:] the value of its key.
func fillFields(words []string, from int, fields map[string]any) (string, error) {
	for i := from; i < len(words); i++ {
		key, _, _ := strings.Cut(words[i], "=")
		value, ok := fields[key]
		if !ok {
			return "", fmt.Errorf("unknown field %q", key)
		}
		words[i] = fmt.Sprintf("%s=%v", key, value)
	}
	return strings.Join(words, " "), nil
}

func (s *story) clientFields(state *sim.State) map[string]any {
	return map[string]any{
		"player": s.name(state.Player), "objects": len(state.Objects),
		"held": state.HeldEvents, "placeholders": state.Placeholders,
		"default_mode": s.inner.Inventory.DefaultMode(), "ammunition": s.name(s.inner.Inventory.Ammunition()),
		"teleporting": s.inner.AwaitsTeleport(),
	}
}

func (s *story) objectFields(o *sim.Object) map[string]any {
	heading := math.Atan2(-float64(o.Rotation[3]), float64(o.Rotation[0])) * 360 / math.Pi
	fields := map[string]any{
		"container": s.name(o.Container), "wielder": s.name(o.Wielder), "location": o.Location, "stack": o.Stack,
		"parent": s.name(o.Parent), "children": s.names(slices.Sorted(slices.Values(o.Children))),
		"cell": "none", "origin": rounded(o.Origin[:]...), "heading": rounded(float32(math.Mod(heading+360, 360))),
		"velocity": rounded(o.Velocity[:]...), "state": fmt.Sprintf("0x%X", o.State),
		"appearance": appearanceNumber(o.Appearance), "expires": "never",
	}
	if o.Cell != 0 {
		fields["cell"] = o.Cell
	}
	if o.Deadline != 0 {
		fields["expires"] = o.Deadline.Seconds()
	}
	var stamps []string
	for channel, stamp := range o.Stamps {
		fields["stamp."+wire.Channel(channel).String()] = uint16(stamp)
		stamps = append(stamps, strconv.Itoa(int(stamp)))
	}
	fields["stamps"] = strings.Join(stamps, ",")
	if inner := s.inner.Objects.Known(o.GUID); inner != nil {
		fields["owned"], fields["use_result"] = s.inner.Inventory.Owned(inner), uint8(s.inner.Inventory.UseResult(inner))
	}
	return fields
}

// appearanceNumber finds the digit that a message gave as "appearance=".
func appearanceNumber(hash uint64) string {
	for digit := range 10 {
		m, err := new(wire.Speller).Parse(wire.In, fmt.Sprint("CreateObject appearance=", digit))
		if err == nil && m.Description().Appearance.Hash() == hash {
			return strconv.Itoa(digit)
		}
	}
	return "other"
}

// rounded prints numbers to three places, without trailing zeros.
func rounded(numbers ...float32) string {
	var texts []string
	for _, n := range numbers {
		texts = append(texts, fmt.Sprint(float64(int64(math.Round(float64(n)*1000)))/1000))
	}
	return strings.Join(texts, ",")
}

func (s *story) name(g sim.GUID) string {
	for name, named := range s.speller.Names {
		if named == g {
			return name
		}
	}
	if g == 0 {
		return "none"
	}
	return g.String()
}

func (s *story) names(guids []sim.GUID) string {
	var names []string
	for _, g := range guids {
		names = append(names, s.name(g))
	}
	return orNone(names, ",")
}

func orNone(items []string, separator string) string {
	return cmp.Or(strings.Join(items, separator), "none")
}
