// Package known holds lists of findings that do not fail a run (VRD-6). A list has
// one entry a line, and # starts a comment or the entry's reason:
//
//	error ignores/PickupEvent               # any finding with this root
//	warning wrong-list-order                # its warnings, and no error
//	move-applied/PutObjInContainer/wielder  # a cause, at any level
package known

import (
	"cmp"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
)

// Entry is one root or cause that is put up with, and why.
type Entry struct {
	// Level is the worst that it excuses. With none it excuses all.
	Level  rule.Level
	Name   string
	Reason string
}

// EntryOf returns the entry that excuses a finding, and all others of its root that are no worse.
func EntryOf(f rule.Finding) Entry {
	if f.Root == root.CannotParse {
		return Entry{Level: f.Level, Name: f.Cause, Reason: root.Meaning(f.Root)} // another kind of message must still fail
	}
	return Entry{Level: f.Level, Name: f.Root, Reason: cmp.Or(root.Meaning(f.Root), f.Message)}
}

// NameOf returns the one name under which a finding is shown to people. An entry with that name excuses it.
func NameOf(f rule.Finding) string {
	if f.Level == rule.Info && f.Rule != rule.DamagedLog {
		return f.Cause // its root is only its rule
	}
	return cmp.Or(EntryOf(f).Name, f.Rule)
}

// Parse reads an entry without its reason.
func Parse(text string) Entry {
	switch words := strings.Fields(text); {
	case len(words) == 2 && (words[0] == string(rule.Error) || words[0] == string(rule.Warning)):
		return Entry{Level: rule.Level(words[0]), Name: words[1]}
	default:
		return Entry{Name: strings.TrimSpace(text)}
	}
}

// String returns what Parse reads.
func (e Entry) String() string { return strings.TrimSpace(string(e.Level) + " " + e.Name) }

// Excuses reports whether the entry stands for a finding.
func (e Entry) Excuses(f rule.Finding) bool {
	return (e.Name == f.Cause || root.Covers(e.Name, f.Root)) && (e.Level != rule.Warning || f.Level != rule.Error)
}

// covers reports whether e excuses all that other does.
func (e Entry) covers(other Entry) bool {
	return e.Excuses(rule.Finding{Root: other.Name, Level: cmp.Or(other.Level, rule.Error)})
}

// List holds entries in their file's order.
type List []Entry

// ParseAll returns the list of some entries, each spelled as Parse takes it.
func ParseAll(texts []string) List {
	list := make(List, len(texts))
	for i, text := range texts {
		list[i] = Parse(text)
	}
	return list
}

// Strings returns what ParseAll reads.
func (l List) Strings() []string {
	texts := make([]string, len(l))
	for i, e := range l {
		texts[i] = e.String()
	}
	return texts
}

// Names returns the root or cause of each entry.
func (l List) Names() []string {
	names := make([]string, len(l))
	for i, e := range l {
		names[i] = e.Name
	}
	return names
}

// Excuses reports whether some entry stands for a finding.
func (l List) Excuses(f rule.Finding) bool {
	return slices.ContainsFunc(l, func(e Entry) bool { return e.Excuses(f) })
}

// Stale returns the entries that excuse none of the findings.
func (l List) Stale(findings []rule.Finding) List {
	return slices.DeleteFunc(slices.Clone(l), func(e Entry) bool { return slices.ContainsFunc(findings, e.Excuses) })
}
