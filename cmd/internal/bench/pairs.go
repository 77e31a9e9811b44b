package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
)

// trulyHidden lists, for a bug in the baseline, the bugs that no log shows without it. docs/power.md names them too.
var trulyHidden = map[string][]string{
	"suppressed-notice": {"stub-object"}, "stub-object": {"suppressed-notice"}, "local-swing": {"attack-without-stop"},
}

// cancelled lists, for a bug, those that it cancels in some log. To mend it alone makes the client wrong where it was right, so the gate fails that.
var cancelled = map[string][]string{"suppressed-notice": {"unsequenced-events"}, "mts-resets-baseline": {"report-before-inbound", "turn-not-published"}}

// pairing is the settings of the searches for pairs of bugs.
type pairing struct {
	ctx context.Context
	// runs bounds a search that must fail, and quietRuns one that must pass.
	runs, quietRuns int
	seeds           uint64
	adapter         bool
}

// pairsTable puts each planted bug A in a baseline, and gates clients with it, with none, and with each other bug B.
func pairsTable(ctx context.Context, args []string) error {
	p := pairing{ctx: ctx}
	flags := flag.NewFlagSet("pairs", flag.ContinueOnError)
	flags.IntVar(&p.runs, "runs", 5000, "search for a new bug in up to `n` runs")
	flags.IntVar(&p.quietRuns, "quiet-runs", 100, "give `n` runs to each search that must pass")
	flags.Uint64Var(&p.seeds, "seeds", 5, "search the unchanged and the correct client from the seeds 1 to `n`")
	flags.BoolVar(&p.adapter, "adapter", false, "judge the cores as 'acreplay client' is judged, and count new warnings too")
	if err := flags.Parse(args); err != nil {
		return err
	}
	var bugs []string
	for _, bug := range sim.Bugs() {
		bugs = append(bugs, bug.Name)
	}
	olds := flags.Args()
	if len(olds) == 0 {
		olds = bugs
	}
	fmt.Println("| A, in the baseline | Runs to fail A and B | B that A hides | False alarms |\n|---|--:|---|---|")
	var faults []error
	for _, a := range olds {
		r, err := p.measure(a, slices.DeleteFunc(slices.Clone(bugs), func(b string) bool { return b == a }))
		if err != nil {
			return fmt.Errorf("%s: %w", a, err)
		}
		fmt.Printf("| `%s` | %s | %s | %s |\n", a, r.runs.cell("%g"), strings.Join(r.hidden, ", "), strings.Join(r.alarms, "; "))
		if unlisted := slices.DeleteFunc(r.hidden, func(b string) bool { return slices.Contains(trulyHidden[a], b) }); len(unlisted) > 0 {
			faults = append(faults, fmt.Errorf("%s hides %s", a, strings.Join(unlisted, ", ")))
		}
		if len(r.alarms) > 0 {
			faults = append(faults, fmt.Errorf("with %s in the baseline, a client that has no new bug fails", a))
		}
	}
	return errors.Join(faults...)
}

// pairsRow is what became of one bug in the baseline.
type pairsRow struct {
	runs           sample
	hidden, alarms []string
}

func (p pairing) measure(a string, others []string) (r pairsRow, err error) {
	var errs []error
	mustPass := func(seed uint64, baseline, client []string) {
		c, err := p.firstNew(seed, p.quietRuns, baseline, client)
		if errs = append(errs, err); c != nil {
			r.alarms = append(r.alarms, fmt.Sprintf("%v after %v, seed %d: %s", client, baseline, seed, c.Finding.Cause))
		}
	}
	for seed := uint64(1); seed <= p.seeds; seed++ {
		mustPass(seed, []string{a}, []string{a})
		mustPass(seed, []string{a}, nil)
	}
	for i, b := range others {
		seed := uint64(i + 1)
		if !slices.Contains(cancelled[a], b) {
			mustPass(seed, []string{a, b}, []string{b})
		}
		c, err := p.firstNew(seed, p.runs, []string{a}, []string{a, b})
		if errs = append(errs, err); c == nil {
			r.hidden = append(r.hidden, b)
			r.runs = append(r.runs, float64(p.runs))
		} else {
			r.runs = append(r.runs, float64(c.Run+1))
		}
	}
	return r, errors.Join(errors.Join(errs...), p.ctx.Err())
}

// firstNew searches up to the first case of a new fault, and returns that or nil.
func (p pairing) firstNew(seed uint64, runs int, baseline, client []string) (first *fuzz.Case, err error) {
	ctx, cancel := context.WithCancel(p.ctx)
	defer cancel()
	_, err = fuzz.Search(ctx, fuzz.Config{
		NewClient: p.clientWith(client), NewBaseline: p.clientWith(baseline), Seed: seed, Runs: runs, Jobs: runtime.GOMAXPROCS(0),
		Found: func(c *fuzz.Case) {
			if first == nil && (p.adapter || c.Finding.Level == invariants.Error) {
				first = c
				cancel()
			}
		},
	})
	return first, err
}

func (p pairing) clientWith(bugs []string) func() (sim.Client, error) {
	return func() (sim.Client, error) {
		core, err := coreWith(bugs...)()
		if err != nil || !p.adapter {
			return core, err
		}
		return exactAdapter{core}, nil
	}
}

// exactAdapter is a core that passes for another client, without the cost of a process.
type exactAdapter struct{ sim.Client }

func (a exactAdapter) Hello() sim.Hello {
	hello := a.Client.Hello()
	hello.Reference, hello.Exact = false, true
	return hello
}
