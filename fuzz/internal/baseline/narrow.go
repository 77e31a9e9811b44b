package baseline

import (
	"reflect"
	"slices"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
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

// narrowedProgram still takes turns with the others on its program.
type narrowedProgram struct {
	narrowed
	drive.Shared
}

// BothShow reports whether a client's fault on a log rests only on values that the baseline gives too.
// A hello does not tell that, since any field of a state may be null. The client must be narrowed.
func (b *Baseline) BothShow(log *replay.Log, player sim.GUID, client sim.Client, f invariants.Finding) (bool, error) {
	state, err := b.stateAt(log, player, f.Time)
	if err != nil {
		return false, err
	}
	reports := b.Common.Reports
	if state.Missing&reports == 0 && !slices.ContainsFunc(state.Objects, func(o sim.Object) bool { return o.Missing&reports != 0 }) {
		return true, nil
	}
	result, err := replay.NewPlayer(masked{client, state}).PlayForOccurrences(log, player)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(Faults(result), func(again invariants.Finding) bool { return again.GUID == f.GUID && again.Level == f.Level }), nil
}

// masked is a client that has no value wherever another's state has none.
type masked struct {
	sim.Client
	other *sim.State
}

func (m masked) Run(steps []sim.Step, report func(*sim.Report)) error {
	return m.Client.Run(steps, func(r *sim.Report) {
		shown := *r
		shown.Missing |= m.other.Missing
		shown.Objects = slices.Clone(r.Objects)
		for i, own := range shown.Objects {
			if o := m.other.Object(own.GUID); o != nil {
				shown.Objects[i].Missing |= o.Missing
			}
		}
		report(&shown)
	})
}
