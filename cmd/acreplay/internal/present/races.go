package present

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// How much of a long list or line the text shows. JSON has it all.
const (
	boundsShown = 5
	pairsShown  = 5
	lineShown   = 100
	remoteShown = 8
)

// remoteSeconds is the delay from which a race that needs a lost packet is told in one line.
const remoteSeconds = 1

// Races is the verdict of an exhaustive search.
type Races struct {
	Complete bool    `json:"complete"`
	Windows  int     `json:"windows"`
	Searched int     `json:"searched"`
	Runs     int64   `json:"runs"`
	Seconds  float64 `json:"seconds"`
	// Delay is the longest that was tried, in seconds.
	Delay  float64     `json:"max_loss_delay"`
	Bounds []RaceBound `json:"bounds"`
	// Undecided counts the pairs that a gap in the recording could explain.
	Undecided int `json:"undecided,omitempty"`
	// Findings begins with one for each of Races.
	Findings Findings `json:"findings"`
	Races    []Race   `json:"races"`
	// Partial says that this is a merge which lacks shards.
	Partial bool `json:"-"`
	// Shard is "I/N" if only that share of the windows was searched.
	Shard string `json:"shard,omitempty"`
	// Annotate gives the objects in the text their names.
	Annotate func(string) string `json:"-"`
	// HoldFor returns the rule that swaps two records. It must be set before a pair is put into words.
	HoldFor func([2]replay.Record) string `json:"-"`
}

// RaceBound is a place where orders were left out.
type RaceBound struct {
	Limit    string   `json:"limit"`
	GUID     sim.GUID `json:"guid"`
	Seconds  float64  `json:"t"`
	Messages int      `json:"messages,omitempty"`
}

// Race is all the pairs with one cause and level, and the two logs of the first.
type Race struct {
	Cause string     `json:"cause"`
	Logs  [2]string  `json:"logs"`
	Pairs []RacePair `json:"pairs"`
	// Hold is that of the first pair.
	Hold string `json:"hold,omitempty"`
}

// RacePair is two messages whose order matters.
type RacePair struct {
	GUID     sim.GUID   `json:"guid"`
	Plain    bool       `json:"plain"`
	Seconds  [2]float64 `json:"t"`
	Messages [2]string  `json:"messages"`
	Outcomes [2]string  `json:"outcomes"`
	// Hold is the rule with which a proxy swaps them.
	Hold string `json:"hold,omitempty"`
}

// NewRaces returns the verdict on a result, without its races.
func NewRaces(r *fuzz.RacesResult, elapsed, delay time.Duration) *Races {
	s := &Races{
		Complete: r.Complete(), Windows: r.Windows, Searched: r.Searched, Runs: r.Runs, Undecided: r.Undecided,
		Seconds: elapsed.Seconds(), Delay: delay.Seconds(), Bounds: []RaceBound{}, Races: []Race{},
		Annotate: func(text string) string { return text },
	}
	for _, b := range r.Bounds {
		s.Bounds = append(s.Bounds, RaceBound{b.Limit, b.GUID, b.Time.Seconds(), b.Messages})
	}
	return s
}

// Add appends a race, with the paths of its two logs, and returns it.
func (s *Races) Add(r *fuzz.Race, paths [2]string) Race {
	added := Race{Cause: r.Finding.Cause, Logs: paths, Hold: s.HoldFor(r.Pairs[0].Records)}
	for _, p := range r.Pairs {
		added.Pairs = append(added.Pairs, s.Pair(p))
	}
	s.Races = append(s.Races, added)
	return added
}

// Pair puts a pair into words.
func (s *Races) Pair(p fuzz.RacePair) RacePair {
	a, b := &p.Records[0], &p.Records[1]
	return RacePair{p.GUID, p.Plain, [2]float64{a.Time.Seconds(), b.Time.Seconds()}, p.Lines, p.Outcomes, s.HoldFor(p.Records)}
}

// Races prints the verdict, how far the search came, and the races: those that fail the run first, and the remote ones in brief.
func (p *Printer) Races(s *Races) {
	p.verdictOn(s.Findings, func() {
		p.racesBounds(s, boundsShown)
		p.racesSearched(s)
		p.raceList(s)
	})
}

func (p *Printer) raceList(s *Races) {
	var failing, others, remote []int
	for i, f := range s.Findings {
		switch {
		case f.Fails():
			failing = append(failing, i)
		case i < len(s.Races) && f.Fault == invariants.ServerFault && s.Races[i].isRemote():
			remote = append(remote, i)
		default:
			others = append(others, i)
		}
	}
	for _, i := range append(failing, others...) {
		f := s.Findings[i]
		p.Linef("")
		f.Log, f.Message = "", s.Annotate(f.Message)
		if p.Finding(f); i < len(s.Races) {
			p.race(&s.Races[i], s.Annotate)
		}
	}
	p.remoteRaces(s, remote)
}

// isRemote reports whether every pair needs a lost packet that takes long to come again.
func (r *Race) isRemote() bool {
	return !slices.ContainsFunc(r.Pairs, func(p RacePair) bool { return p.Plain || p.delay() < remoteSeconds })
}

func (p RacePair) delay() float64 { return p.Seconds[1] - p.Seconds[0] }

// remoteRaces gives a line to each of some races, those that need the least delay first.
func (p *Printer) remoteRaces(s *Races, indexes []int) {
	if len(indexes) == 0 {
		return
	}
	soonest := func(i int) RacePair {
		return slices.MinFunc(s.Races[i].Pairs, func(a, b RacePair) int { return cmp.Compare(a.delay(), b.delay()) })
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(soonest(a).delay(), soonest(b).delay()) })
	p.Linef("")
	p.Linef("info: %s only if a packet is lost and comes %d s late or more; --json has the pairs, logs and holds", words.Count(len(indexes), "race"), remoteSeconds)
	for _, i := range indexes[:min(len(indexes), remoteShown)] {
		r, pair := &s.Races[i], soonest(i)
		p.Linef("  %4.1f s late: %s, %s, as for %s at %.2f s", pair.delay(), r.Cause, words.Count(len(r.Pairs), "time"), s.Annotate(pair.GUID.String()), pair.Seconds[0])
	}
	if more := len(indexes) - remoteShown; more > 0 {
		p.Linef("  and %d more", more)
	}
}

// RacesExtent prints just how far the search came.
func (p *Printer) RacesExtent(s *Races) {
	p.racesSearched(s)
	p.racesBounds(s, 20*boundsShown)
}

func (p *Printer) racesSearched(s *Races) {
	if p.Verbose {
		p.Linef("searched %s in %s, %.1f s", words.Count(s.Searched, "window"), words.Count(s.Runs, "run"), s.Seconds)
	}
	if s.Undecided > 0 {
		p.Linef("Undecided, since a message that the recording lacks could mend them: %s.", words.Count(s.Undecided, "pair"))
	}
}

func (p *Printer) racesBounds(s *Races, shown int) {
	for _, b := range s.Bounds[:min(len(s.Bounds), shown)] {
		if object := s.Annotate(b.GUID.String()); b.Limit == "window" {
			p.Linef("bound reached: --window, by %d messages about %s from %.2f s", b.Messages, object, b.Seconds)
		} else {
			p.Linef("bound reached: --max-states, for %s from %.2f s", object, b.Seconds)
		}
	}
	switch {
	case s.Complete && s.Shard != "":
		p.Linef("complete for shard %s: every order of its windows with delays of up to %g s", s.Shard, s.Delay)
	case s.Complete:
		p.Linef("complete: every order with delays of up to %g s", s.Delay)
	case s.Partial:
		p.Linef("incomplete: the windows of some shards are missing")
	case s.Searched < s.Windows:
		p.Linef("interrupted after %d of %s", s.Searched, words.Count(s.Windows, "window"))
	case len(s.Bounds) > shown:
		p.Linef("bound reached: in %s more, which --json lists", words.Count(len(s.Bounds)-shown, "place"))
	case len(s.Bounds) == 0:
		p.Linef("stopped short: the client failed")
	}
}

func (p *Printer) race(r *Race, named func(string) string) {
	first := &r.Pairs[0]
	for i, label := range []string{"first: ", "second:"} {
		line := []rune(named(first.Messages[i]))
		if len(line) > lineShown {
			line = append(line[:lineShown], []rune(" ...")...)
		}
		p.Linef("  %s    %.3f s %s", label, first.Seconds[i], string(line))
	}
	others := ""
	for i, pair := range r.Pairs[1:] {
		if i == pairsShown {
			others += ", ..."
			break
		}
		others += fmt.Sprintf(", %v at %.2f s", pair.GUID, pair.Seconds[0])
	}
	if others != "" {
		p.Linef("  also:     %s", named(others[1:]))
	}
	p.Linef("  as logged: %s", r.Logs[0])
	p.Linef("  swapped:   %s", r.Logs[1])
	if r.Logs[0] != "" && r.Logs[1] != "" {
		p.Linef("  compare:   %s", Command("acreplay", "diff", r.Logs[0], r.Logs[1]))
	}
	if r.Hold != "" {
		p.Linef("  force it:  %s", r.ProxyCommand())
	}
}

// ProxyCommand returns the command that forces the race on a live client, or "".
func (r *Race) ProxyCommand() string {
	if r.Hold == "" {
		return ""
	}
	return fmt.Sprintf("acreplay proxy --server HOST:PORT --hold %q", r.Hold)
}
