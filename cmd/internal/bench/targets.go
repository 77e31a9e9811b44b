package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
)

// row is one or more lines of the table of targets, which can be measured alone.
type row struct {
	name    string
	measure func(*lab) ([]line, error)
}

var rows = []row{
	{"rust-client", rustClientRow},
	{"capture", captureRow}, {"crowded", crowdedRow}, {"shrunk", shrunkRow}, {"fuzzing", fuzzingRow}, {"gate", gateRow}, {"jobs", jobsRow}, {"resting", restingRow},
	{"diff", diffRow}, {"report", reportRow}, {"why", whyRow}, {"show", showRow}, {"first-second", firstSecondRow}, {"whole-states", wholeStatesRow},
	{"checkpoints", checkpointsRow}, {"length", lengthRow}, {"allocations", allocationsRow}, {"idle", idleRow},
	{"races", racesRow}, {"long-races", longRacesRow}, {"long-fuzz", longFuzzRow}, {"dupes", dupesRow}, {"proxy", proxyRow}, {"gigabyte", gigabyteRow},
}

// line is a measurement beside its baseline and its target.
type line struct {
	work, ours, baseline string
	// figure is what the target bounds: a ratio, unless unit is set.
	figure float64
	unit   string
	target target
}

type target struct {
	bound float64
	floor bool
}

func atLeast(bound float64) target { return target{bound, true} }
func atMost(bound float64) target  { return target{bound, false} }

func (l line) met() bool {
	return l.target.floor && l.figure >= l.target.bound || !l.target.floor && l.figure <= l.target.bound
}

func (l line) String() string {
	relation, verdict := "at most", "**missed**"
	if l.target.floor {
		relation = "at least"
	}
	if l.met() {
		verdict = "met"
	}
	return fmt.Sprintf("| %s | %s | %s | %.3g%s | %s %.3g%s | %s |",
		l.work, l.ours, l.baseline, l.figure, l.unit, relation, l.target.bound, l.unit, verdict)
}

// skipped says why a row cannot be measured on this machine.
type skipped string

func (s skipped) Error() string { return string(s) }

// targetsTable measures the rows named, or all the quick ones.
func targetsTable(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("targets", flag.ContinueOnError)
	repeats := flags.Int("repeats", 5, "take the median of `n` measurements")
	gigabyte := flags.Bool("gigabyte", false, "also import and replay a 1 GB capture, with 3 GB of temporary files")
	keep := flags.String("keep", "", "work in `dir`, and leave the programs and logs there")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *repeats < 1 {
		return fmt.Errorf("-repeats is %d: want at least 1", *repeats)
	}
	chosen, err := chooseRows(flags.Args(), *gigabyte)
	if err != nil {
		return err
	}
	dir := *keep
	if dir == "" {
		if dir, err = os.MkdirTemp("", "acreplay-bench"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }()
	}
	l, err := newLab(ctx, dir, *repeats)
	if err != nil {
		return err
	}
	return printRows(l, chosen)
}

func chooseRows(names []string, gigabyte bool) ([]row, error) {
	var all []string
	var chosen []row
	for _, r := range rows {
		all = append(all, r.name)
		if slow := r.name == "gigabyte"; slices.Contains(names, r.name) || slow && gigabyte || !slow && len(names) == 0 {
			chosen = append(chosen, r)
		}
	}
	for _, name := range names {
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("unknown row %q: want %s", name, strings.Join(all, ", "))
		}
	}
	return chosen, nil
}

func printRows(l *lab, chosen []row) error {
	fmt.Println("| Row | Work | Measured | Baseline | Figure | Target | Result |\n|---|---|--:|--:|--:|--:|---|")
	var faults []error
	for _, r := range chosen {
		lines, err := r.measure(l)
		if reason := skipped(""); errors.As(err, &reason) {
			fmt.Printf("| `%s` | | | | | | skipped: %s |\n", r.name, reason)
			continue
		}
		if l.ctx.Err() != nil {
			return l.ctx.Err()
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", r.name, err))
		}
		for _, measured := range lines {
			if fmt.Printf("| `%s` %v\n", r.name, measured); !measured.met() {
				faults = append(faults, fmt.Errorf("%s misses its target: %s", r.name, measured.work))
			}
		}
	}
	return errors.Join(faults...)
}
