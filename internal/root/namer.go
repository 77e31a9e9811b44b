package root

import (
	"math/bits"
	"slices"
	"time"
)

// Guess is what the steps around a fault suggest of its root.
type Guess struct {
	// Root is the likeliest, on the face of it.
	Root string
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
	// Play returns the client's faults on a text log.
	Play func(log []byte) []Sighting

	played Probes
	shown  [maxProbes][]string
}

// Name returns the root that a guess comes to.
func (n *Namer) Name(g Guess) string {
	name := n.name(g, everyProbe)
	if slices.Contains(goingByProperties, name) && !slices.ContainsFunc(goingByProperties, func(r string) bool { return !n.anyShows(everyProbe, r) }) {
		return IgnoresMoves
	}
	return name
}

// name settles a guess with the help of some of the probes. A rival is preferred only
// if the client makes the rival's mistake, and no probe shows it making the guessed one.
func (n *Namer) name(g Guess, usable Probes) string {
	if g.Ignored != "" && n.anyShows(ProbeOf(g.Ignored)&usable, Ignores(g.Ignored)) {
		return Ignores(g.Ignored)
	}
	for rivals := g.Rivals & usable; rivals != 0; rivals &= rivals - 1 {
		if shown := n.shows(bits.TrailingZeros64(uint64(rivals))); len(shown) > 0 {
			if n.anyShows(usable, g.Root) {
				break
			}
			return shown[0]
		}
	}
	return g.Root
}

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
	p, earlier := &probes[index], Probes(1)<<index-1
	var shown []string
	for _, s := range n.Play(p.log()) {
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
