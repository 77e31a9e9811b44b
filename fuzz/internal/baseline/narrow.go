package baseline

import (
	"reflect"
	"slices"

	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// common returns the client's hello, less all that the baseline does not offer.
func common(client, baseline sim.Hello) sim.Hello {
	both := client
	both.Reports &= baseline.Reports
	both.Unordered |= baseline.Unordered
	both.Inputs = inBoth(client.Inputs, baseline.Inputs)
	if client.Outs != nil || baseline.Outs != nil {
		both.Outs = inBoth(outsOf(client), outsOf(baseline))
	}
	both.Unsequenced = client.Unsequenced || baseline.Unsequenced
	both.OrdersPackets = client.OrdersPackets || baseline.OrdersPackets
	both.Idles = client.Idles && baseline.Idles
	both.ChangesOnly = client.ChangesOnly && baseline.ChangesOnly
	both.Reference = client.Reference && baseline.Reference
	if !both.Reference {
		both.Exact = (client.Exact || client.Reference) && (baseline.Exact || baseline.Reference)
	}
	return both
}

func inBoth[T comparable](a, b []T) []T {
	return slices.DeleteFunc(slices.Clone(a), func(item T) bool { return !slices.Contains(b, item) })
}

// outsOf spells out the actions that a client honours.
func outsOf(hello sim.Hello) []string {
	if hello.Outs != nil {
		return hello.Outs
	}
	var names []string
	for _, m := range wire.Blanks() {
		if m.Dir == wire.Out && drive.TakesOut(&hello, m) {
			names = append(names, m.Name())
		}
	}
	return names
}

// OffersMore reports whether a client with this hello could be judged on more than what is Common.
func (b *Baseline) OffersMore(hello sim.Hello) bool {
	both := b.Common
	return hello.Reports != both.Reports || hello.Unordered != both.Unordered || len(hello.Inputs) > len(both.Inputs) ||
		len(outsOf(hello)) > len(outsOf(both)) || hello.Unsequenced != both.Unsequenced || hello.OrdersPackets != both.OrdersPackets ||
		hello.Exact && !both.Exact
}

// Narrow returns a client as one that offers only what is Common. Both are then given the same steps, and held to the same rules.
func (b *Baseline) Narrow(client sim.Client) sim.Client {
	own, hello := client.Hello(), b.Common
	hello.Name = own.Name
	if reflect.DeepEqual(own, hello) {
		return client
	}
	if shared, ok := client.(drive.Shared); ok {
		return narrowedProgram{narrowed{client, hello}, shared}
	}
	return narrowed{client, hello}
}

type narrowed struct {
	sim.Client
	hello sim.Hello
}

func (n narrowed) Hello() sim.Hello { return n.hello }

func (n narrowed) Run(steps []sim.Step, report func(*sim.Report)) error {
	var objects []sim.Object
	return n.Client.Run(steps, func(r *sim.Report) {
		shown := *r
		objects = append(objects[:0], r.Objects...)
		shown.Objects = objects
		mirror.KeepOnly(n.hello.Reports, &shown)
		report(&shown)
	})
}

// narrowedProgram still takes turns with the others on its program.
type narrowedProgram struct {
	narrowed
	drive.Shared
}
