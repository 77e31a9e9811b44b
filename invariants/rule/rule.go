// Package rule is the table of everything that is checked, and the findings that tell of broken rules.
// Each variable here is the name of one rule, which is declared once, together with its row of the table.
package rule

import (
	"slices"
	"strings"

	"github.com/acreplay/acreplay/sim"
)

// Rule is one thing that is checked.
type Rule struct {
	// Name is what findings call it, and ID its line in the rule reference, or several joined by ", ".
	Name, ID string
	// Fault is who usually has to mend it, and Level how much it usually matters.
	Fault Fault
	Level Level
	// Needs is what a client must report for the whole rule to be checked.
	Needs sim.Fields
	// Meaning says what must hold, and Cause why it usually does not.
	Meaning, Cause string
}

var (
	table  []Rule
	byName = map[string]Rule{}
)

func define(r Rule) string {
	table, byName[r.Name] = append(table, r), r
	return r.Name
}

// All lists every rule that a finding can name.
func All() []Rule { return slices.Clone(table) }

// Named returns a rule by its name. A check that the table does not list gives errors of the client under test.
func Named(name string) Rule {
	if r, isListed := byName[name]; isListed {
		return r
	}
	return Rule{Name: name, Fault: ClientFault, Level: Error}
}

// IsOfFamily reports whether the rule's id has a prefix, such as "SND".
func (r Rule) IsOfFamily(prefix string) bool { return strings.HasPrefix(r.ID, prefix+"-") }

// Cause is what a finding's occurrences have in common. It holds no guid or time.
type Cause struct {
	Rule string
	// Kind is the kind of message or input that broke the rule, or Quiet.
	Kind  string
	Field string
}

// Quiet is the Kind of what is found once the network has gone quiet, and not at a step.
const Quiet = "quiet"

// String returns the cause as findings and lists of known causes have it.
func (c Cause) String() string {
	return c.Rule + "/" + c.Kind + "/" + strings.ReplaceAll(c.Field, " ", "-")
}

// Counts holds how often something happened, by a name such as that of a rule. Its zero value is ready for use.
type Counts map[string]int

// Add counts n more of a name.
func (c *Counts) Add(name string, n int) {
	if *c == nil {
		*c = Counts{}
	}
	(*c)[name] += n
}

// AddAll adds each of some other counts.
func (c *Counts) AddAll(more map[string]int) {
	for name, n := range more {
		c.Add(name, n)
	}
}
