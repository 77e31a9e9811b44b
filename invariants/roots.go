package invariants

import (
	"cmp"
	"slices"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
)

// likeliestRoot returns the mistake that a broken rule suggests by itself. Rules that
// say the same of a client's state and of what it sends have the same root.
func likeliestRoot(b *breach.Breach) root.Guess {
	switch b.Rule {
	case rule.PositionCadence, rule.PosePublished, rule.StopNotPublished, rule.MovementNotPublished, rule.CellNotPublished:
		return reportingRoot(b)
	case rule.EchoIgnored:
		if b.Kind != "UpdateMotion" && slices.Contains([]string{"cell", "origin", "rotation"}, b.Field) {
			return root.Guess{Root: root.TakesAnyPosition}
		}
		return root.Guess{Root: root.AppliesEcho}
	case rule.FreshActions:
		if b.Field == "played" {
			return root.Guess{Root: root.PlaysOwnActions}
		}
		return root.Guess{Root: root.ReplaysActions}
	case rule.OnePositionFrame, rule.SentPositionInCell, rule.SentPositionLeaps, rule.SentPlacementTaken, rule.SentRunSpeed:
		return root.Guess{Root: rule.OnePositionFrame}
	case rule.ExpectedState:
		return root.Guess{Root: b.String()}
	case rule.SentTurnSpeed:
		return root.Guess{Root: rule.OneHeading}
	}
	if b.Kind == rule.Quiet {
		return root.Guess{Root: b.Rule + "/" + b.Field}
	}
	return root.Guess{Root: b.Rule}
}

// isAboutReporting reports whether a breach is only in what the client told the server, or when.
func isAboutReporting(b *breach.Breach) bool {
	return b.Rule == rule.PositionCadence || b.Rule == rule.PosePublished || rule.Named(b.Rule).IsOfFamily("OUT")
}

func reportingRoot(b *breach.Breach) root.Guess {
	guess := root.Guess{Root: root.MovesUnreported}
	switch b.Field {
	case "early":
		return root.Guess{Root: root.ReportsEarly}
	case "rotation":
		guess.Root = root.TurnUnreported
	case "undue", "airborne":
		guess.Root = root.ReportsUndue
	}
	guess.Rivals = root.ProbeOf(root.ReportsEarly) | root.ProbeOf(root.MovesUnreported) | root.ProbeOf(root.TurnUnreported)
	return guess
}

// Findings returns what was found since Reset, the worst first. name settles each guess at a root; nil takes the likeliest.
func (j *Judge) Findings(name func(root.Guess) string) []Finding {
	var findings []Finding
	for _, counted := range j.breaches() {
		f := namedFinding(counted, name)
		if !counted.Later || !slices.ContainsFunc(findings, func(first Finding) bool { return first.Root == f.Root && first.Level != Warning }) {
			findings = append(findings, f)
		}
	}
	return rule.Merge(nil, findings...)
}

// Occurrences returns a finding for each time that something was found, and for each object that
// went wrong in the wake of another, in the order of time. Each has the message of its cause's first.
func (j *Judge) Occurrences(name func(root.Guess) string) []Finding {
	all := j.breaches()
	if j.twin != nil {
		all.Add(j.twin.Followers()...)
	}
	var each []Finding
	for _, counted := range all {
		each = append(each, counted.Occurrences(namedFinding(counted, name))...)
	}
	slices.SortStableFunc(each, func(a, b Finding) int { return cmp.Compare(a.Time, b.Time) })
	return each
}

func namedFinding(counted breach.Counted, name func(root.Guess) string) Finding {
	f := counted.Finding()
	switch {
	case counted.Guess.Root == "":
	case name != nil:
		f.Root = name(counted.Guess)
	default:
		f.Root = counted.Guess.Root
	}
	// What follows from a message that was not read is no finding of its own.
	if kind, unread := root.CutUnparsed(f.Root); unread {
		f.Rule, f.Cause, f.Root = rule.Unparsed, unparsedCause(kind).String(), root.CannotParse
	}
	return f
}

// Sightings returns the guess at each of the client's faults since Reset, which must have asked to explain them.
func (j *Judge) Sightings() []root.Sighting {
	found := slices.Clone(j.found)
	found.Add(j.twin.Faults()...)
	var sightings []root.Sighting
	for _, b := range found {
		switch {
		case b.Guess.Root == "" || b.Rule == rule.SentAsDue: // which no probe is about
		case b.Rule == rule.ListOrder || b.Kind != rule.Quiet || b.Record != 0:
			sightings = append(sightings, root.Sighting{Guess: b.Guess, Time: b.Time})
		}
	}
	return sightings
}

// breaches returns all that was found, with those that came later on an object last.
func (j *Judge) breaches() breach.Collector {
	found := slices.Clone(j.found)
	if j.judgedByTwin() {
		found.Add(j.twin.Faults()...)
	}
	first := slices.DeleteFunc(slices.Clone(found), func(b breach.Counted) bool { return b.Later })
	return append(first, slices.DeleteFunc(found, func(b breach.Counted) bool { return !b.Later })...)
}
