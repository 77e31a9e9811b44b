package root

import (
	"math/bits"
	"slices"
	"strings"
	"time"
)

// Guess is what the steps around a fault suggest of its root.
type Guess struct {
	// Root is the likeliest, on the face of it.
	Root string
	// Kind is the message that should have put the object right, if one is to blame.
	Kind string
	// Part is what is wrong with the object, as Wrong takes it, or "" if that is not told.
	Part string
	// Ignored names the kind of message, if the client changed nothing at all on it.
	Ignored string
	// Rivals holds the probes whose mistake could also lead here.
	Rivals Probes
}

// Sighting is a guess, and the time of the message or step that it is about.
type Sighting struct {
	Guess
	Time time.Duration
}

// Namer settles the guesses about one client. It plays each probe at most once, when first needed.
type Namer struct {
	// Play returns the client's faults on a probe.
	Play func(Script) []Sighting

	played Probes
	shown  [maxProbes][]string
}

// Name returns the root that a guess comes to.
func (n *Namer) Name(g Guess) string {
	name := n.name(g, everyProbe)
	if describing := Ignores("CreateObject"); (name == LacksPlayer || strings.HasPrefix(name, Loses(""))) && n.anyShows(ProbeOf("CreateObject"), describing) {
		return describing
	}
	if name == TakesAnyPosition && n.anyShows(ProbeOf(AppliesStale), AppliesStale) {
		return AppliesStale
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
	for rivals := g.Rivals & usable; rivals != 0; rivals &= rivals - 1 {
		shown := n.shows(bits.TrailingZeros64(uint64(rivals)))
		if at := slices.IndexFunc(shown, g.couldFollowFrom); at >= 0 {
			if n.anyShows(usable, g.Root) {
				break
			}
			return n.worstOfHandler(shown[at], usable)
		}
	}
	return n.worstOfHandler(g.Root, usable)
}

// worstOfHandler puts what a handler gets wrong down to its losing objects, if it does that too.
func (n *Namer) worstOfHandler(name string, usable Probes) string {
	if _, kind, isWrong := cutWrong(name); isWrong && n.anyShows(ProbeOf(kind)&usable, Destroys(kind)) {
		return Destroys(kind)
	}
	return name
}

// couldFollowFrom reports whether a mistake reaches as far as the fault that was guessed at.
func (g Guess) couldFollowFrom(mistake string) bool {
	part, _, isWrong := cutWrong(mistake)
	return mistake != WrongAttachment && (!isWrong || g.Part == "" || g.Part == part || !slices.Contains(isolatedParts, part))
}

// isolatedParts are those of an object on which no other part depends.
var isolatedParts = []string{"state", "stack", "appearance"}

func (n *Namer) anyShows(among Probes, root string) bool {
	for ; among != 0; among &= among - 1 {
		if slices.Contains(n.shows(bits.TrailingZeros64(uint64(among))), root) {
			return true
		}
	}
	return false
}

// shows returns the mistakes that the client makes on a probe, apart from those of earlier probes.
func (n *Namer) shows(index int) []string {
	if n.played&(1<<index) != 0 {
		return n.shown[index]
	}
	n.played |= 1 << index
	p := &probes[index]
	earlier := (Probes(1)<<index - 1) &^ ProbeOf(p.despite)
	var shown []string
	for _, s := range n.Play(p.script()) {
		switch {
		case s.Time < testBegins && !p.exact:
		case !p.isMistake && s.Ignored == p.name && s.Time < testBegins+testGap:
			shown = []string{Ignores(p.name)}
			n.shown[index] = shown
			return shown
		case !p.isMistake:
			shown = append(shown, s.Root)
		case (!p.exact || s.Root == p.name) && !n.explained(s.Guess, earlier):
			shown = []string{p.name}
		}
	}
	n.shown[index] = shown
	return shown
}

// explained reports whether some probes show the mistake behind a guess.
func (n *Namer) explained(g Guess, among Probes) bool { return n.anyShows(among, n.name(g, among)) }
