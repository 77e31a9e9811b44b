package invariants

import (
	"slices"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
)

// Package rule defines these, and describes their fields.
type (
	// Finding is a broken rule, with all its occurrences that have one cause.
	Finding = rule.Finding
	// Rule is one thing that is checked.
	Rule = rule.Rule
	// Level says how much a finding matters.
	Level = rule.Level
	// Fault says who must mend a finding.
	Fault = rule.Fault
)

// The levels. Only an error fails a run.
const (
	Error   = rule.Error
	Warning = rule.Warning
	Info    = rule.Info
)

// Who is at fault: the client under test, the client whose messages a log holds, the server, or nobody.
const (
	ClientFault   = rule.ClientFault
	RecordedFault = rule.RecordedFault
	ServerFault   = rule.ServerFault
	NoFault       = rule.NoFault
)

// Rules lists every rule that a finding can name.
func Rules() []Rule { return rule.All() }

// Skipped lists the rules that cannot be checked, in whole or in part, on a client with this hello.
func Skipped(hello sim.Hello) []Rule {
	return slices.DeleteFunc(Rules(), func(r Rule) bool {
		lacksInputs := r.Needs.Has(sim.FieldSent) && len(hello.Inputs) == 0
		return hello.Reports.Has(r.Needs) && !lacksInputs && (!hello.Unsequenced || r.Name != rule.EventOrder)
	})
}
