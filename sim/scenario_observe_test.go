package sim_test

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

// observe returns an expected line with the core's values in place of its own:
//
//	NAME KEY=VALUE...       see objectFields; also "NAME known" and "NAME unknown"
//	list NAME items= packs= also "list NAME none", for a guid without lists
//	client KEY=VALUE...     see clientFields
//	equipment bow:Held,...  head first
//	request NAME
//	own PART JSON           a part of the player's own state
//	sent, moves, notice     all since the last expectations, joined by ";"
//	order MTS AP ...        the names of all messages sent in that time
//	played, quanta          see hearMovement
//	mts, ap, jump KEY=...   the last such message in that time; see hearMessage
//	bytes HEX...            the last message of any kind, with spaces anywhere
func (s *story) observe(line string) (string, error) {
	state, words := s.core.State(), strings.Fields(line)
	if len(words) < 2 {
		return "", fmt.Errorf("%q expects nothing", line)
	}
	switch words[0] {
	case "sent", "moves", "notice":
		return words[0] + " " + orNone(s.heard[words[0]], "; "), nil
	case "order", "played", "quanta":
		return words[0] + " " + orNone(s.heard[words[0]], " "), nil
	case "mts", "ap", "jump":
		if s.samples[words[0]] == nil {
			return words[0] + " none", nil
		}
		return fillFields(words, 1, s.samples[words[0]])
	case "bytes":
		if got := hex.EncodeToString(s.lastSent); got != strings.Join(words[1:], "") {
			return "bytes " + got, nil
		}
		return line, nil
	case "own":
		part, isPart := quality.ParsePart(words[1])
		if !isPart {
			return "", fmt.Errorf("unknown part %q", words[1])
		}
		return string(state.Qualities.AppendJSON([]byte("own "+words[1]+" "), part)), nil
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
	return s.observeObject(state, words)
}

func (s *story) observeObject(state *sim.State, words []string) (string, error) {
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
		} else if !strings.Contains(words[len(words)-1], "=") {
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
		return fillFields(words, 1, s.objectFields(state, &state.Objects[i]))
	}
}

// fillFields gives each of words[from:] the value of its key.
func fillFields(words []string, from int, fields map[string]any) (string, error) {
	for i := from; i < len(words); i++ {
		key, want, loose := strings.Cut(words[i], "~")
		key, _, _ = strings.Cut(key, "=")
		value, ok := fields[key]
		if !ok {
			return "", fmt.Errorf("unknown field %q", key)
		}
		if got := fmt.Sprint(value); !loose {
			words[i] = key + "=" + got
		} else if !near(got, want) {
			words[i] = key + "~" + got
		}
	}
	return strings.Join(words, " "), nil
}

// tolerance covers rounding to three places and the float32 error of a few seconds' quanta.
const tolerance = 0.002

// near compares two lists of numbers.
func near(got, want string) bool {
	return slices.EqualFunc(strings.Split(got, ","), strings.Split(want, ","), func(a, b string) bool {
		x, errX := strconv.ParseFloat(a, 64)
		y, errY := strconv.ParseFloat(b, 64)
		return errX == nil && errY == nil && math.Abs(x-y) <= tolerance
	})
}

func (s *story) clientFields(state *sim.State) map[string]any {
	return map[string]any{
		"player": s.name(state.Player), "objects": len(state.Objects), "ground": s.name(sim.GUID(state.Qualities.Single(quality.Ground).Number)),
		"held": state.HeldEvents, "placeholders": state.Placeholders,
		"default_mode": s.inner.Inventory.DefaultMode(), "ammunition": s.name(s.inner.Inventory.Ammunition()),
		"teleporting": s.inner.AwaitsTeleport(), "server_control": state.ServerControl, "render_origin": state.RenderOrigin,
	}
}

func (s *story) objectFields(state *sim.State, o *sim.Object) map[string]any {
	fields := map[string]any{
		"container": s.name(o.Container), "wielder": s.name(o.Wielder), "location": o.Location, "stack": o.Stack,
		"parent": s.name(o.Parent), "children": s.names(slices.Sorted(slices.Values(o.Children))),
		"cell": "none", "origin": rounded(o.Origin[:]...), "heading": headingOf(o.Rotation),
		"velocity": rounded(o.Velocity[:]...), "state": fmt.Sprintf("0x%X", o.State),
		"appearance": appearanceNumber(o.Appearance), "expires": "never",
		"openable": o.Openable, "icon": sim.GUID(o.Icon), "structure": o.Structure,
	}
	if o.Cell != 0 {
		fields["cell"] = o.Cell
	}
	if o.Deadline != 0 {
		fields["expires"] = o.Deadline.Seconds()
	}
	maps.Copy(fields, motionFields(state, o))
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
