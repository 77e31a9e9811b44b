package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
)

// Coverage is what a verdict leaves out because of what the client offers.
type Coverage struct {
	// Skipped names the rules that were not checked, and Enable what hello must add for each.
	Skipped []string          `json:"skipped,omitempty"`
	Enable  map[string]string `json:"enable,omitempty"`
	Notes   []string          `json:"notes,omitempty"`
}

// Cover returns the coverage of a replay, or of a search, on a client.
func Cover(hello sim.Hello, searched bool) Coverage {
	c := Coverage{Enable: map[string]string{}}
	for _, rule := range invariants.Skipped(hello) {
		var wants []string
		if missing := rule.Needs &^ hello.Reports; missing != 0 {
			wants = append(wants, "reports "+missing.String())
		}
		switch {
		case rule.Needs.Has(sim.FieldSent) && len(hello.Inputs) == 0:
			wants = []string{"inputs, and reports sent"}
		case len(wants) == 0:
			wants = append(wants, "sequences_events")
		}
		c.Skipped, c.Enable[rule.Name] = append(c.Skipped, rule.Name), strings.Join(wants, "")
	}
	if searched && hello.Unsequenced {
		c.Notes = append(c.Notes, "Game events were delivered in number order, since the client has no sequencer.")
	}
	if hello.OrdersPackets {
		c.Notes = append(c.Notes, "The client sorts packets, so captures came in packet order, and no packet was lost unless --order said so.")
	}
	return c
}

// Coverage prints the skipped rules, by what would enable them.
func (p *Printer) Coverage(c Coverage) {
	const named = 2
	var groups []string
	for i, rule := range c.Skipped {
		sharing := slices.DeleteFunc(slices.Clone(c.Skipped), func(other string) bool { return c.Enable[other] != c.Enable[rule] })
		if c.Skipped[i] != sharing[0] {
			continue
		}
		rules := strings.Join(sharing, ", ")
		if len(sharing) > named {
			rules = fmt.Sprintf("%s and %d more", sharing[0], len(sharing)-1)
		}
		groups = append(groups, fmt.Sprintf("%s (%s)", rules, c.Enable[rule]))
	}
	if len(groups) > 0 {
		for _, line := range Wrap("Skipped, with what hello would have to offer: "+strings.Join(groups, "; ")+".", lineWidth) {
			p.Linef("%s", line)
		}
	}
	for _, note := range c.Notes {
		p.Linef("%s", note)
	}
}

// lineWidth is where prose is wrapped.
const lineWidth = 120
