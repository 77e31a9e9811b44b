package present

import (
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/reference"
	"github.com/acreplay/acreplay/invariants"
)

// Rules prints a line for each rule.
func (p *Printer) Rules(rules []invariants.Rule) {
	rows := [][]string{{"RULE", "ID", "WHAT MUST HOLD"}}
	for _, r := range rules {
		rows = append(rows, []string{r.Name, r.ID, r.Meaning})
	}
	p.Table(rows)
	p.Linef("\n'acreplay rules NAME' adds the usual cause, and whose fault it is.")
}

// Rule explains one rule.
func (p *Printer) Rule(r invariants.Rule) {
	p.Linef("%s (%s)", r.Name, r.ID)
	p.Linef("  meaning:     %s", r.Meaning)
	p.Linef("  usual cause: %s", r.Cause)
	p.Linef("  fault:       usually %s, but each finding says whose it is", blame(r.Fault))
	if r.Needs != 0 {
		p.Linef("  needs:       an adapter whose hello has these under \"reports\": %v", r.Needs)
	}
}

// RulesJSON prints rules as one JSON object.
func (p *Printer) RulesJSON(rules []invariants.Rule) {
	objects := make([]map[string]string, len(rules))
	for i, r := range rules {
		objects[i] = map[string]string{
			"name": r.Name, "id": r.ID, "meaning": r.Meaning, "cause": r.Cause, "fault": string(r.Fault), "needs": r.Needs.String(),
		}
	}
	p.JSON(map[string]any{"rules": objects})
}

// Reference prints rules of the reference, each as a paragraph.
func (p *Printer) Reference(entries []reference.Entry) {
	const width = 100
	for _, e := range entries {
		p.Linef("%s (%s)\n  %s", e.ID, e.Subject, strings.Join(Wrap(e.Text, width), "\n  "))
	}
}
