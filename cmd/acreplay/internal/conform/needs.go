package conform

import (
	"slices"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// trial is a scenario and the planted bug that fails it. What it needs of a
// client is found by experiment: on the core, cut down to that client's hello.
type trial struct {
	log *replay.Log
	bug string
	// lacksPlayer says that the core is to leave the player out of its objects.
	lacksPlayer bool
}

// cutDown is the core, offering no more than some other client does.
type cutDown struct {
	sim.Client
	hello       sim.Hello
	lacksPlayer bool
}

func (c cutDown) Hello() sim.Hello { return c.hello }

func (c cutDown) Run(steps []sim.Step, report func(*sim.Report)) error {
	return c.Client.Run(steps, func(r *sim.Report) {
		shown := *r
		if c.lacksPlayer {
			shown.Objects = slices.DeleteFunc(slices.Clone(r.Objects), func(o sim.Object) bool { return o.GUID == r.Player })
		}
		report(&shown)
	})
}

// fails reports whether the scenario finds fault with a core that has this hello and these bugs.
func (t trial) fails(hello sim.Hello, bugs ...string) bool {
	if hello.Unsequenced {
		bugs = append(bugs, "unsequenced-events")
	}
	core, err := sim.New(sim.Config{Bugs: bugs})
	if err != nil {
		return true
	}
	result, err := replay.Play(t.log, cutDown{core, hello, t.lacksPlayer}, replay.Options{})
	return err != nil || slices.ContainsFunc(faults(result), func(f invariants.Finding) bool { return f.Root != root.LacksPlayer })
}

// fair reports whether a correct client with this hello passes.
func (t trial) fair(hello sim.Hello) bool { return !t.fails(hello) }

// tells reports whether the scenario tells a correct client with this hello from one with its bug.
func (t trial) tells(hello sim.Hello) bool { return t.fair(hello) && t.fails(hello, t.bug) }

// offer is something that a hello could add: a name under one of its keys.
type offer struct {
	key, name string
	add       func(*sim.Hello)
}

// lacking lists what a hello does not offer, the hardest to offer first.
func lacking(hello sim.Hello) []offer {
	var offers []offer
	for _, kind := range sim.InputKinds() {
		if !slices.Contains(hello.Inputs, kind) {
			offers = append(offers, offer{"inputs", string(kind), func(h *sim.Hello) { h.Inputs = append(slices.Clip(h.Inputs), kind) }})
		}
	}
	for _, name := range slices.Backward(strings.Split((^sim.Fields(0)).String(), ", ")) {
		field := sim.ParseField(name)
		if !hello.Reports.Has(field) {
			offers = append(offers, offer{"reports", name, func(h *sim.Hello) { h.Reports |= field }})
		}
		if hello.Unordered.Has(field) {
			offers = append(offers, offer{"ordered", name, func(h *sim.Hello) { h.Unordered &^= field }})
		}
	}
	if all := wire.Names(wire.Out, 0); len(hello.Outs) < len(all) {
		name := "for the requests of this scenario"
		if hello.Outs == nil {
			name = "for vendors and trade" // the default lacks only those and salvage
		}
		offers = append(offers, offer{"outs", name, func(h *sim.Hello) { h.Outs = all }})
	}
	if hello.Unsequenced {
		offers = append(offers, offer{"sequences_events", "true", func(h *sim.Hello) { h.Unsequenced = false }})
	}
	return offers
}

// needs names additions to a hello with which the scenario tells, none of which can be left out.
func (t trial) needs(hello sim.Hello) string {
	needed := lacking(hello)
	for i := 0; i < len(needed); {
		rest, better := slices.Delete(slices.Clone(needed), i, i+1), hello
		for _, o := range rest {
			o.add(&better)
		}
		if t.tells(better) {
			needed = rest
		} else {
			i++
		}
	}
	var text strings.Builder
	for i, o := range needed {
		switch {
		case i == 0:
			text.WriteString(strconv.Quote(o.key) + ": ")
		case o.key != needed[i-1].key:
			text.WriteString("; " + strconv.Quote(o.key) + ": ")
		default:
			text.WriteString(", ")
		}
		text.WriteString(o.name)
	}
	return text.String()
}
