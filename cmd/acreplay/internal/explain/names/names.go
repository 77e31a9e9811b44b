// Package names knows what a log calls its objects, so that people need not speak in guids.
package names

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unique"

	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// listedMax bounds the candidates that an error lists.
const listedMax = 15

// Index holds the names of one log's objects. A nil Index knows none.
type Index struct {
	log     *replay.Log
	player  sim.GUID
	objects []object
	byGUID  map[sim.GUID]int32
	// aliases holds the header's names, which serve where the messages give none.
	aliases map[sim.GUID]string
	// wares holds the names in vendors' lists, of things that need never exist.
	wares    map[sim.GUID]string
	logins   int
	problems []replay.Problem
}

// object is packed tight, since a long capture has a million.
type object struct {
	name unique.Handle[string]
	// seen is when it was first described.
	seen time.Duration
	guid sim.GUID
	// owned says that the player had it at some time.
	owned, described bool
}

var unnamed = unique.Make("")

// New returns an index that has only the names in a log's header, and learns the others from Watch.
func New(log *replay.Log) *Index {
	x := &Index{log: log, player: log.Header.Player, byGUID: map[sim.GUID]int32{}, aliases: map[sim.GUID]string{}, wares: map[sim.GUID]string{}}
	for name, g := range log.Header.Names {
		// Of several, the same one must win every time.
		if other, taken := x.aliases[g]; !taken || name < other {
			x.aliases[g] = name
		}
	}
	return x
}

// Read learns the names in a log. With an error it returns those that came before it.
func Read(log *replay.Log) (x *Index, err error) {
	x = New(log)
	x.problems, err = log.Scan(func(r *replay.Record) error {
		x.take(r)
		return nil
	})
	return x, err
}

// Survey is Read for a log that will be played later, and saves that a pass. Unless also is nil, it is called with each record.
func Survey(log *replay.Log, player sim.GUID, also func(*replay.Record)) (x *Index, err error) {
	x = New(log)
	x.problems, err = log.Survey(player, func(r *replay.Record) {
		if x.take(r); also != nil {
			also(r)
		}
	})
	return x, err
}

func (x *Index) take(r *replay.Record) {
	if r.Kind == replay.RecordIn {
		x.learn(r.Message, r.Time)
	}
}

// Watch suits replay.Options, so that a replay learns the names without reading the log again.
func (x *Index) Watch(now time.Duration, step *sim.Step, _ *sim.Report) {
	if step.Kind == sim.StepIn {
		x.learn(step.Message, now)
	}
}

// Problems returns the damage that Read met.
func (x *Index) Problems() []replay.Problem { return x.problems }

// Census is what a log holds.
type Census struct {
	// Objects counts those that were described, and Items those that the player had at some time.
	Sessions, Objects, Items int
}

// Census counts what the index has met.
func (x *Index) Census() Census {
	c := Census{Sessions: x.logins}
	for _, o := range x.objects {
		if o.described {
			c.Objects++
		}
		if o.owned {
			c.Items++
		}
	}
	return c
}

func (x *Index) learn(m *wire.Message, at time.Duration) {
	switch body := m.Body.(type) {
	case *wire.PlayerCreate:
		x.player = cmp.Or(x.player, body.Player)
		x.logins++
	case *wire.VendorInfo:
		for _, ware := range body.Wares {
			x.wares[ware.Item] = ware.Weenie.Name
		}
	case *wire.WieldObject:
		x.entry(m.Subject, at).owned = true
	case *wire.PutObjInContainer:
		o := x.entry(m.Subject, at)
		o.owned = o.owned || x.isPlayers(body.Container)
	}
	x.player = cmp.Or(x.player, m.Recipient)
	if d := m.Description(); d != nil {
		o := x.entry(d.Object, at)
		o.name, o.described = unique.Make(cmp.Or(d.Weenie.Name, o.name.Value())), true
		o.owned = o.owned || x.isPlayers(d.Weenie.Container) || x.isPlayers(d.Weenie.Wielder)
	}
}

// isPlayers reports whether g is the player, or a pack that the player has had.
func (x *Index) isPlayers(g sim.GUID) bool {
	at, met := x.byGUID[g]
	return g != 0 && (g == x.player || met && x.objects[at].owned)
}

func (x *Index) entry(g sim.GUID, at time.Duration) *object {
	if _, ok := x.byGUID[g]; !ok {
		x.byGUID[g], x.objects = int32(len(x.objects)), append(x.objects, object{name: unnamed, guid: g, seen: at})
	}
	return &x.objects[x.byGUID[g]]
}

// Name returns an object's name as the log has it, or "".
func (x *Index) Name(g sim.GUID) string {
	if x == nil {
		return ""
	}
	if at, ok := x.byGUID[g]; ok && x.objects[at].name != unnamed {
		return x.objects[at].name.Value()
	}
	return cmp.Or(x.wares[g], x.aliases[g])
}

// WasOwned reports whether the player had an item at some time.
func (x *Index) WasOwned(g sim.GUID) bool { return g != x.player && x.isPlayers(g) }

// Player returns the first that the log names, or 0.
func (x *Index) Player() sim.GUID { return x.player }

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

// Find returns the object that a user means by a guid, by "player", by a name
// from the log's header, or by a part of its name in any case.
func (x *Index) Find(text string) (sim.GUID, error) {
	return x.find(text, func(sim.GUID) bool { return true })
}

// FindCharacter is Find among the characters of players.
func (x *Index) FindCharacter(text string) (sim.GUID, error) { return x.find(text, holdings.IsPlayer) }

func (x *Index) find(text string, isCandidate func(sim.GUID) bool) (sim.GUID, error) {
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
	matches := x.matching(isCandidate, func(name string) bool { return name == part })
	if len(matches) == 0 {
		matches = x.matching(isCandidate, func(name string) bool { return strings.Contains(name, part) })
	}
	switch len(matches) {
	case 0:
		hasAWord := func(name string) bool {
			return slices.ContainsFunc(strings.Fields(part), func(word string) bool { return slices.Contains(strings.Fields(name), word) })
		}
		if near := x.matching(isCandidate, hasAWord); len(near) > 0 {
			return 0, fmt.Errorf("%s: no object's name has %q in it, but these have one of its words:%s", x.log.Name, text, x.list(near))
		}
		return 0, fmt.Errorf("%s: no object's name has %q in it; 'acreplay show LOG --kind CreateObject' lists the objects, and a guid such as 0x80000012 will do too", x.log.Name, text)
	case 1:
		return matches[0].guid, nil
	}
	return 0, fmt.Errorf("%s: %d objects match %q; give a guid, or more of the name:%s", x.log.Name, len(matches), text, x.list(matches))
}

func (x *Index) matching(isCandidate func(sim.GUID) bool, match func(lowerName string) bool) []object {
	var matches []object
	for _, o := range x.objects {
		if name := x.Name(o.guid); name != "" && isCandidate(o.guid) && match(strings.ToLower(name)) {
			matches = append(matches, o)
		}
	}
	return matches
}

// list spells candidates, the player's own first.
func (x *Index) list(matches []object) string {
	slices.SortFunc(matches, func(a, b object) int { return cmp.Or(cmp.Compare(a.seen, b.seen), cmp.Compare(a.guid, b.guid)) })
	var own, others []string
	for _, o := range matches {
		line := fmt.Sprintf("\n  %s, first seen at %.2f s", x.Label(o.guid), o.seen.Seconds())
		if o.owned {
			own = append(own, line+", the player's")
		} else {
			others = append(others, line)
		}
	}
	lines := slices.Concat(own, others)
	if len(lines) > listedMax {
		lines = append(lines[:listedMax], fmt.Sprintf("\n  and %d more", len(lines)-listedMax))
	}
	return strings.Join(lines, "")
}
