package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Coverage is what a verdict leaves out because of what the client offers (VRD-9).
type Coverage struct {
	// Skipped names the rules that were not checked, and Enable what hello must add for each.
	Skipped []string          `json:"skipped,omitempty"`
	Enable  map[string]string `json:"enable,omitempty"`
	// Reports names all that hello's reports would have to add for those rules.
	Reports []string `json:"missing_reports,omitempty"`
	// NotTried holds the kinds of play and of order that a search left out, each with the key of hello that would allow it.
	NotTried []Untried `json:"not_tried,omitempty"`
	Notes    []string  `json:"notes,omitempty"`
}

// Untried is something that a search could not ask of a client.
type Untried struct {
	What string `json:"what"`
	Key  string `json:"key"`
}

// Cover returns the coverage of a replay, or of a search, on a client.
func Cover(hello sim.Hello, searched bool) Coverage {
	c := Coverage{Enable: map[string]string{}}
	var lacking sim.Fields
	for _, rule := range invariants.Skipped(hello) {
		missing, wants := rule.Needs&^hello.Reports, "sequences_events"
		switch {
		case rule.Needs.Has(sim.FieldSent) && len(hello.Inputs) == 0:
			wants = "inputs, and reports sent"
		case missing != 0:
			wants = "reports " + missing.String()
		}
		c.Skipped, c.Enable[rule.Name], lacking = append(c.Skipped, rule.Name), wants, lacking|missing
	}
	if lacking != 0 {
		c.Reports = strings.Split(lacking.String(), ", ")
	}
	if searched {
		c.NotTried = untried(hello)
	}
	if searched && hello.Unsequenced {
		c.Notes = append(c.Notes, unsequencedNote)
	}
	if hello.OrdersPackets {
		c.Notes = append(c.Notes, "The client sorts packets, so captures came in packet order, and no packet was lost unless --order said so.")
	}
	return c
}

const unsequencedNote = "Game events were delivered in number order, since the client has no sequencer."

func untried(hello sim.Hello) []Untried {
	var all []Untried
	var inputs []string
	for _, kind := range sim.InputKinds() {
		if !slices.Contains(hello.Inputs, kind) {
			inputs = append(inputs, string(kind))
		}
	}
	switch {
	case len(hello.Inputs) == 0:
		all = append(all, Untried{"the player's own moves and attacks", "inputs"})
	case len(inputs) > 0:
		all = append(all, Untried{"the inputs " + Some(inputs), "inputs"})
	}
	if hello.Outs != nil {
		requests := slices.DeleteFunc(wire.Names(wire.Out, wire.Request), func(name string) bool { return slices.Contains(hello.Outs, name) })
		switch {
		case len(hello.Outs) == 0:
			all = append(all, Untried{"waiting on a request", "outs"})
		case len(requests) > 0:
			all = append(all, Untried{"the requests " + Some(requests), "outs"})
		}
	}
	if !drive.Knows(&hello, wire.ShoppingAdapters) || !drive.Knows(&hello, wire.TradingAdapters) {
		all = append(all, Untried{"vendors and trade", "outs"})
	}
	if hello.Unsequenced {
		all = append(all, Untried{"game events out of number order", "sequences_events"})
	}
	return all
}

// Coverage says in a line or two what was left out, and which key of hello would bring it in.
func (p *Printer) Coverage(c Coverage) {
	if len(c.Skipped) > 0 {
		p.skipped(c)
	}
	var parts []string
	for _, u := range c.NotTried {
		parts = append(parts, fmt.Sprintf("%s (needs %q in hello)", u.What, u.Key))
	}
	if len(parts) > 0 {
		p.Linef("Not tried: %s.", strings.Join(parts, "; "))
	}
	for _, note := range c.Notes {
		if note != unsequencedNote { // the line above has said so
			p.Linef("%s", note)
		}
	}
}

func (p *Printer) skipped(c Coverage) {
	line := "Skipped " + words.Count(len(c.Skipped), "rule")
	switch {
	case p.Verbose:
		p.Linef("%s. Each needs this in the client's hello:", line)
		for _, name := range c.Skipped {
			p.Linef("  %s: %s", name, c.Enable[name])
		}
	case len(c.Reports) > 0:
		p.Linef(`%s, because "reports" in the client's hello lacks %s. --verbose lists them.`, line, Some(c.Reports))
	default:
		p.Linef("%s, for which the client's hello offers too little. --verbose lists them.", line)
	}
}

// lineWidth is where prose is wrapped.
const lineWidth = 120
