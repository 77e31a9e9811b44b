// Package dupes checks the single-owner rules across the clients of one server (WLD-1 to WLD-7).
//
// It follows each client's messages once and keeps only who held what when, what was used up, and what
// was given and gained. The rules then compare those, for each set of logs whose clocks can be aligned.
package dupes

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// Options says what the user knows of the recordings.
type Options struct {
	// SameClock says that their own times share an origin.
	SameClock bool
	// ReuseAfter is how soon the server gives a destroyed item's guid to a new one. 0 means ACE's six hours.
	ReuseAfter time.Duration
}

// Result is what the recordings show together.
type Result struct {
	// Incidents holds each breach, in the order of the recordings and then of time.
	Incidents []Incident
	// Clients counts those that were judged, and Characters those who played on them.
	Clients, Characters int
	// Holdings counts the stretches in which a character held an item, and Transfers the gifts and traded items that were decided.
	Holdings, Transfers int
	// Clocks names each way in which times were aligned.
	Clocks []string
	// Compared says that two characters' times could be aligned. Unaligned names the recordings that cannot be compared with some other.
	Compared  bool
	Unaligned []string
	// Undecided counts, by rule, what a gap, a clock or an absent log leaves open.
	Undecided map[string]int
	// Names holds those of the characters, and of the incidents' items.
	Names map[wire.GUID]string
}

// Incident is one breach, with the two characters' sides of it. The earlier holder, or the giver, is first.
type Incident struct {
	rule.Finding
	Sides [2]Side
	// Overlap is how long both held the item, or how long one held it after it was used up.
	Overlap time.Duration
	// OnServerClock says that TimeSync headers aligned the two sides.
	OnServerClock bool
}

// Side is what one character's log shows of an incident. Times are the recording's.
type Side struct {
	Player wire.GUID
	// Recording and Client are indexes.
	Recording, Client int
	From, Until       time.Duration
	// Began is the message that began the holding, used the item up or gave it. It is zero for a receiver who got nothing.
	Began Mark

	// SpansLogout says that it lasts until the character's next login.
	SpansLogout bool
	// About holds the other objects whose messages tell the story.
	About []wire.GUID

	session *session
}

// Session returns the ids of the first and the last message of the side's stay in the world.
func (s *Side) Session() (first, last uint32) { return s.session.first, s.session.last }

// ServerTime turns a time of the side's recording into the server's, and reports whether it can.
func (s *Side) ServerTime(t time.Duration) (time.Duration, bool) { return serverTime(s.session, t) }

// Mark points at a message.
type Mark struct {
	Name string
	// ID is its record's in its client's log.
	ID uint32
}

// World is all that some clients' messages say.
type World struct {
	Options
	Result
	sources  []*Source
	sessions []*session
}

// NewWorld returns one with no client.
func NewWorld(o Options) *World {
	o.ReuseAfter = cmp.Or(o.ReuseAfter, holdings.ReuseAfter)
	return &World{Options: o, Result: Result{Undecided: map[string]int{}, Names: map[wire.GUID]string{}}}
}

// Add makes a client known, and returns what its messages are to be given to.
func (w *World) Add(s Source) *Follower {
	w.sources = append(w.sources, &s)
	w.Clients++
	return &Follower{world: w, client: &s}
}

// Finish compares the clients, whose sessions must all have ended.
func (w *World) Finish() *Result {
	w.spanLogouts()
	clocks := w.clocks()
	for _, c := range clocks {
		w.checkOwners(c)
	}
	w.checkTransfers(clocks)
	w.checkTakings(clocks)
	w.countUnaligned(clocks)
	slices.SortStableFunc(w.Incidents, func(a, b Incident) int {
		return cmp.Or(a.Sides[1].Recording-b.Sides[1].Recording, cmp.Compare(a.Time, b.Time), cmp.Compare(a.GUID, b.GUID))
	})
	characters := map[wire.GUID]bool{}
	for _, s := range w.sessions {
		characters[s.player] = true
		w.Holdings += len(s.holdings)
	}
	w.Characters = len(characters)
	return &w.Result
}

// report adds an incident, at a time of one side's recording.
func (w *World) report(i Incident, cause rule.Cause, it item, at time.Duration, format string, args ...any) {
	i.Finding = rule.NewFinding(cause, at, it.guid, fmt.Sprintf(format, args...))
	if it.name != "" {
		w.Names[it.guid] = it.name
	}
	w.Incidents = append(w.Incidents, i)
}

// place says where a side's message is, so that it can be found.
func (w *World) place(s Side) string {
	where := s.session.Place()
	if s.Began.ID == 0 {
		return where
	}
	return fmt.Sprintf("%s at %.2f s, record %d of %s", s.Began.Name, s.From.Seconds(), s.Began.ID, where)
}

// Findings returns the incidents as findings: one for each cause, with its count.
func (r *Result) Findings() []rule.Finding {
	var findings []rule.Finding
	for _, i := range r.Incidents {
		findings = append(findings, i.Finding)
	}
	return rule.Merge(nil, findings...)
}
