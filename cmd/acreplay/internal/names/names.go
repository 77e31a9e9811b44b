// Package names knows what a log calls its objects, so that people need not speak in guids.
package names

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// listedMax bounds the candidates that an error lists.
const listedMax = 15

// Index holds the names of one log's objects. A nil Index knows none.
type Index struct {
	log     *replay.Log
	player  sim.GUID
	objects []object
	byGUID  map[sim.GUID]int
}

type object struct {
	guid sim.GUID
	name string
	// seen is when it was first described, and owned says that the player had it at some time.
	seen  time.Duration
	owned bool
}

// Read learns the names in a log.
func Read(log *replay.Log) (*Index, error) {
	x := &Index{log: log, player: log.Header.Player, byGUID: map[sim.GUID]int{}}
	_, err := log.Scan(func(r *replay.Record) error {
		if r.Kind == replay.RecordIn {
			x.learn(wire.Of(wire.In, r.Message), r.Time)
		}
		return nil
	})
	for name, g := range log.Header.Names {
		// Of several, the same one must win every time.
		if o := x.entry(g, 0); o.name == "" || log.Header.Names[o.name] == g && name < o.name {
			o.name = name
		}
	}
	return x, err
}

func (x *Index) learn(m *wire.Message, at time.Duration) {
	switch body := m.Body.(type) {
	case *wire.PlayerCreate:
		x.player = cmp.Or(x.player, body.Player)
	case *wire.WieldObject:
		x.entry(m.Subject, at).owned = true
	case *wire.PutObjInContainer:
		o := x.entry(m.Subject, at)
		o.owned = o.owned || body.Container == x.player
	}
	x.player = cmp.Or(x.player, m.Recipient)
	if d := m.Description(); d != nil {
		o := x.entry(d.Object, at)
		o.name = cmp.Or(d.Weenie.Name, o.name)
		o.owned = o.owned || x.player != 0 && (d.Weenie.Container == x.player || d.Weenie.Wielder == x.player)
	}
}

func (x *Index) entry(g sim.GUID, at time.Duration) *object {
	if _, ok := x.byGUID[g]; !ok {
		x.byGUID[g], x.objects = len(x.objects), append(x.objects, object{guid: g, seen: at})
	}
	return &x.objects[x.byGUID[g]]
}

// Name returns an object's name as the log has it, or "".
func (x *Index) Name(g sim.GUID) string {
	if x == nil {
		return ""
	}
	if at, ok := x.byGUID[g]; ok {
		return x.objects[at].name
	}
	return ""
}

// Label returns a guid with its name, which is quoted so that no name can act on a terminal.
func (x *Index) Label(g sim.GUID) string {
	switch name := x.Name(g); {
	case g == 0:
		return "none"
	case name != "":
		return g.String() + " " + strconv.Quote(name)
	}
	return g.String()
}

// Short is Label, except that the player is just that.
func (x *Index) Short(g sim.GUID) string {
	if x != nil && g != 0 && g == x.player {
		return "the player"
	}
	return x.Label(g)
}

var guidInText = regexp.MustCompile(`\b0x[0-9A-F]{8}\b( name=| ")?`)

// Annotate gives each object its name where a text first mentions it.
func (x *Index) Annotate(text string) string {
	var named []sim.GUID
	return guidInText.ReplaceAllStringFunc(text, func(word string) string {
		const digits = len("0x00000000")
		g, _ := wire.ParseGUID(word[:digits]) // the pattern lets only guids through
		if x.Name(g) == "" || slices.Contains(named, g) {
			return word
		}
		if named = append(named, g); len(word) > digits {
			return word // its name follows already
		}
		return x.Label(g)
	})
}

// Find returns the object that a user means by a guid, by "player", by a name
// from the log's header, or by a part of its name in any case.
func (x *Index) Find(text string) (sim.GUID, error) {
	if g, ok := x.log.Header.Names[text]; ok {
		return g, nil
	}
	if g, err := wire.ParseGUID(text); err == nil && g != 0 {
		return g, nil
	}
	part := strings.ToLower(strings.TrimSpace(text))
	if part == "player" && x.player != 0 {
		return x.player, nil
	}
	matches := x.matching(func(name string) bool { return name == part })
	if len(matches) == 0 {
		matches = x.matching(func(name string) bool { return strings.Contains(name, part) })
	}
	switch len(matches) {
	case 0:
		return 0, fmt.Errorf("%s: no object's name has %q in it; 'acreplay show --kind CreateObject' lists the objects, and a guid such as 0x80000012 will do too", x.log.Name, text)
	case 1:
		return matches[0].guid, nil
	}
	return 0, fmt.Errorf("%s: %d objects match %q; give a guid, or more of the name:%s", x.log.Name, len(matches), text, x.list(matches))
}

func (x *Index) matching(match func(lowerName string) bool) []object {
	var matches []object
	for _, o := range x.objects {
		if o.name != "" && match(strings.ToLower(o.name)) {
			matches = append(matches, o)
		}
	}
	return matches
}

// list spells candidates, the player's own first.
func (x *Index) list(matches []object) string {
	rank := map[bool]int{true: 0, false: 1}
	slices.SortFunc(matches, func(a, b object) int {
		return cmp.Or(rank[a.owned]-rank[b.owned], cmp.Compare(a.seen, b.seen), cmp.Compare(a.guid, b.guid))
	})
	var text strings.Builder
	for _, o := range matches[:min(len(matches), listedMax)] {
		fmt.Fprintf(&text, "\n  %s, first seen at %.2f s%s", x.Label(o.guid), o.seen.Seconds(), map[bool]string{true: ", the player's"}[o.owned])
	}
	if len(matches) > listedMax {
		fmt.Fprintf(&text, "\n  and %d more", len(matches)-listedMax)
	}
	return text.String()
}
