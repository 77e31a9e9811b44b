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

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/replay/record"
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
	Clients, Characters, Messages int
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
	// Warnings each start with a recording's name.
	Warnings []string
}

// Incident is one breach, with the two characters' sides of it. The earlier holder, or the giver, is first.
type Incident struct {
	invariants.Finding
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

	session *session
	// spansLogout says that it lasts until the character's next login.
	spansLogout bool
	// about holds the other objects whose messages tell the story.
	about []wire.GUID
}

// Mark points at a message.
type Mark struct {
	Name string
	// ID is its record's in its client's log.
	ID uint32
}

// world is all that the recordings say.
type world struct {
	Options
	Result
	recordings []*record.Recording
	sessions   []*session
}

// Check reads each recording once, and compares them.
func Check(recordings []*record.Recording, o Options) (*Result, error) {
	o.ReuseAfter = cmp.Or(o.ReuseAfter, holdings.ReuseAfter)
	w := &world{Options: o, recordings: recordings, Result: Result{Undecided: map[string]int{}, Names: map[wire.GUID]string{}}}
	for i := range recordings {
		if err := w.read(i); err != nil {
			return nil, err
		}
	}
	w.spanLogouts()
	clocks := w.clocks()
	for _, c := range clocks {
		w.checkOwners(c)
	}
	w.checkTransfers(clocks)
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
	return &w.Result, nil
}

func (w *world) read(index int) error {
	recording := w.recordings[index]
	followers := make([]*follower, len(recording.Clients))
	for i := range followers {
		if c := &recording.Clients[i]; c.Unfit == "" {
			followers[i] = newFollower(w, &client{Client: c, recording: index, index: i})
			w.Clients++
		}
	}
	warnings, err := recording.Scan(func(client int, r *record.Record) error {
		if f := followers[client]; f != nil {
			f.add(r)
		}
		return nil
	})
	for _, f := range followers {
		if f != nil {
			f.finish()
		}
	}
	if recording.Shrunk {
		warnings = append(warnings, "this log is cut down, so what it shows holds only if no message about the item was left out")
	}
	for _, warning := range warnings {
		w.Warnings = append(w.Warnings, recording.Name+": "+warning)
	}
	return err
}

// report adds an incident, at a time of one side's recording.
func (w *world) report(i Incident, cause rule.Cause, it item, at time.Duration, format string, args ...any) {
	i.Finding = invariants.Finding{
		Rule: cause.Rule, Level: invariants.Error, Time: at, GUID: it.guid, Message: fmt.Sprintf(format, args...),
		Cause: cause.String(), Root: cause.String(), Count: 1, Fault: invariants.ServerFault,
	}
	if it.name != "" {
		w.Names[it.guid] = it.name
	}
	w.Incidents = append(w.Incidents, i)
}

// place says where a side's message is, so that it can be found.
func (w *world) place(s Side) string {
	recording := w.recordings[s.Recording]
	where := recording.Name
	if len(recording.Clients) > 1 {
		where += fmt.Sprintf(", client %d", s.Client+1)
	}
	if s.Began.ID == 0 {
		return where
	}
	return fmt.Sprintf("%s at %.2f s, record %d of %s", s.Began.Name, s.From.Seconds(), s.Began.ID, where)
}

// Findings returns the incidents as findings: one for each cause, with its count.
func (r *Result) Findings() []invariants.Finding {
	var findings []invariants.Finding
	for _, i := range r.Incidents {
		findings = append(findings, i.Finding)
	}
	return invariants.Merge(nil, findings...)
}
