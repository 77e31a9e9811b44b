package root

import (
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
)

// Guess is what the steps around a fault suggest of its root.
type Guess struct {
	// Root is the likeliest, on the face of it.
	Root string
	// Seen takes its place unless a probe shows it. It is "" if Root says no more than was seen.
	Seen string
	// Kind is the message that should have put the object right, if one is to blame.
	Kind string
	// Part is what is wrong with the object, as Wrong takes it, or "" if that is not told.
	Part string
	// Ignored names the kind of message, if the client changed nothing at all on it.
	Ignored string
	// LostOn names the kind of message on which the client lost the object while the core kept it, if it did.
	LostOn string
	// CaughtUp says that it then put the object right with no further message.
	CaughtUp bool
	// Chances holds the probes whose mistake would show at this very step, and Rivals
	// those whose mistake at an earlier step could lead here.
	Chances, Rivals Probes
}

// Sighting is a guess, and the time of the message or step that it is about.
type Sighting struct {
	Guess
	Time time.Duration
}

// Namer settles the guesses about one client. It tries each probe at most once, when first needed.
type Namer struct {
	// Play returns the client's faults on a probe.
	Play func(Script) []Sighting
	// State returns the client's state once a probe has settled, or nil if the client fails.
	State func(Script) *sim.State

	played Probes
	shown  [maxProbes][]string
}

// Name returns the root that a guess comes to.
func (n *Namer) Name(g Guess) string {
	name := n.name(g, everyProbe)
	if describing := Ignores("CreateObject"); (name == LacksPlayer || name == LacksObject || strings.HasPrefix(name, Loses(""))) && n.anyShows(ProbeOf("CreateObject"), describing) {
		return describing
	}
	// Such a client has yet to learn who the player is, too, when it is asked.
	if strings.HasPrefix(name, Delays("")) || name == LacksPlayer || name == Ignores("PlayerCreate") {
		if !slices.ContainsFunc(delayedKinds, func(kind string) bool { return !n.anyShows(ProbeOf(kind), Delays(kind)) }) {
			return DelaysAll
		}
	}
	if slices.Contains(goingByProperties, name) && !slices.ContainsFunc(goingByProperties, func(r string) bool { return !n.anyShows(everyProbe, r) }) {
		return IgnoresMoves
	}
	return name
}

// name settles a guess with the help of some of the probes. A rival is preferred only
// if the client makes the rival's mistake, and no probe shows it making the guessed one.
func (n *Namer) name(g Guess, usable Probes) string {
	for _, kind := range [...]string{g.Ignored, g.Kind} {
		if n.anyShows(ProbeOf(kind)&usable, Ignores(kind)) {
			return Ignores(kind)
		}
	}
	if mistake := n.firstMistake(g, g.Chances&usable); mistake != "" {
		return mistake
	}
	if n.anyShows(ProbeOf(g.Kind)&usable, Delays(g.Kind)) {
		return Delays(g.Kind)
	}
	switch rival := n.firstMistake(g, g.Rivals&usable); {
	case rival == "" && g.Seen == "", n.anyShows(usable, g.Root):
		return g.Root
	case rival != "" && !n.anyShows(ProbeOf(g.Kind)&usable, g.Seen):
		return rival
	}
	return g.Seen
}

// firstMistake returns the first mistake that some probes show and that could lead to the fault guessed at, or "".
func (n *Namer) firstMistake(g Guess, among Probes) string {
	for ; among != 0; among &= among - 1 {
		shown := n.shows(bits.TrailingZeros64(uint64(among)))
		if at := slices.IndexFunc(shown, g.couldFollowFrom); at >= 0 {
			return shown[at]
		}
	}
	return ""
}

// harms holds the parts of an object that a mistake harms, if it does not harm all that its message writes.
var harms = map[string]string{
	WrongAttachment: "attachment", WrongNotices: "notices", WrongRequest: "request", ObeysProperties: "owner",
	LeavesEntries: "lists", OmitsEntries: "lists", ListOrder: "lists", WrongEquipment: "equipment", EquipmentOrder: "equipment",
}

// dependents holds the parts that can go wrong later because another part is wrong.
var dependents = map[string][]string{
	"owner":     {"known", "lists", "equipment", "request"},
	"lists":     {"known", "owner"},
	"equipment": {"owner"},
	"request":   {"owner"},
	"place":     {"known", "motion", "velocity"},
	"motion":    {"place", "velocity"},
	"velocity":  {"place"},
	"known":     {"owner", "lists", "equipment", "request"},
}

// couldFollowFrom reports whether a mistake reaches as far as the fault that was guessed at.
func (g Guess) couldFollowFrom(mistake string) bool {
	harmed := harms[mistake]
	switch part, kind, isWrong := cutWrong(mistake); {
	case isWrong:
		harmed = part
	case mistake == Destroys(kind):
		return kind == g.LostOn
	case mistake == Misses(kind):
		return false // that it misses some of a kind does not show that it missed this one
	case mistake == Loses(kind):
		harmed = "known"
	}
	return harmed == "" || harmed == g.Part || slices.Contains(dependents[harmed], g.Part)
}

func (n *Namer) anyShows(among Probes, root string) bool {
	for ; among != 0; among &= among - 1 {
		index := bits.TrailingZeros64(uint64(among))
		if p := &probes[index]; (!p.isMistake || p.name == root) && slices.Contains(n.shows(index), root) {
			return true
		}
	}
	return false
}

// shows returns the mistakes that the client makes on a probe, apart from those of earlier probes.
func (n *Namer) shows(index int) []string {
	if n.played&(1<<index) == 0 {
		n.played |= 1 << index
		switch p := &probes[index]; {
		case !p.isMistake:
			n.shown[index] = n.mistakesOnKind(p)
		case n.confirms(index):
			n.shown[index] = []string{p.name}
		}
	}
	return n.shown[index]
}

// mistakesOnKind returns what the client does wrong with a kind of message that comes in order and fresh.
func (n *Namer) mistakesOnKind(p *probe) (shown []string) {
	script, unheeded := p.script(p.test), false
	for _, s := range n.Play(script) {
		switch {
		case s.Time < testBegins, s.isAboutMovement():
		case s.Ignored != p.name:
			shown = append(shown, s.Root)
		case s.CaughtUp:
			return []string{Delays(p.name)}
		default:
			shown, unheeded = append(shown, s.unheededRoot()), true
		}
	}
	if !unheeded {
		return shown
	}
	// It ignores the kind only if it ends just as it would without any of the messages.
	without := p.script(nil)
	without.Settled = script.Settled
	if alike, told := n.endAlike(script, without, 0); alike && told {
		return []string{Ignores(p.name)}
	}
	return shown
}

// isAboutMovement reports whether a guess comes of a rule of movement, and so tells nothing of a message's handler.
func (g Guess) isAboutMovement() bool {
	_, _, isWrong := cutWrong(g.Root)
	return g.Part == "place" && g.Kind == "" && g.Ignored == "" && !isWrong
}

// unheededRoot returns what a probe shows by a message on which the client changed nothing. It wrote no wrong value there.
func (g Guess) unheededRoot() string {
	if _, _, isWrong := cutWrong(g.Root); isWrong {
		return Misses(g.Ignored)
	}
	return g.Root
}

// confirms reports whether the client makes the mistake that a probe is named for.
func (n *Namer) confirms(index int) bool {
	p := &probes[index]
	if p.control != nil {
		var except sim.Fields
		if p.otherStamps {
			except = sim.FieldStamps
		}
		alike, told := n.endAlike(p.script(p.test), p.script(p.control), except)
		return told && !alike
	}
	earlier := (Probes(1)<<index - 1) &^ ProbeOf(p.despite)
	return slices.ContainsFunc(n.Play(p.script(p.test)), func(s Sighting) bool {
		return s.Root == p.name && !n.anyShows(earlier, n.name(s.Guess, earlier))
	})
}

// endAlike reports whether the client ends two scripts in one state, apart from some fields. told is false if it fails on either.
func (n *Namer) endAlike(first, second Script, except sim.Fields) (alike, told bool) {
	a, b := n.State(first), n.State(second)
	if a == nil || b == nil {
		return false, false
	}
	return mirror.Alike(a, b, except), true
}
