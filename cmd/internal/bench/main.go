// Command bench makes the project's long measurements, and fails if one misses its bound.
//
//	go run ./cmd/internal/bench targets [-repeats 5] [-gigabyte] [-keep DIR] [ROW...]
//	go run ./cmd/internal/bench bugs [-seeds 20] [-cases DIR] [BUG...]
//	go run ./cmd/internal/bench pairs [-runs 5000] [-quiet-runs 100] [-seeds 5] [-adapter] [BUG...]
//	go run ./cmd/internal/bench soak [-runs 1000000] [-seed 1] [-cases DIR] [CLASS...]
//	go run ./cmd/internal/bench bots [-episodes 100000] [-seeds 20] [-cases DIR] [BUG...]
//	go run ./cmd/internal/bench protocol [-runs 200] [-seeds 3]
package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/sim"
)

// table measures what its arguments ask for, and prints it as Markdown.
type table func(ctx context.Context, args []string) error

var tables = map[string]table{
	"targets": targetsTable, "bugs": bugsTable, "pairs": pairsTable, "soak": soakTable, "bots": botsTable, "protocol": protocolTable, "client": serveClient,
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 || tables[args[0]] == nil {
		return fmt.Errorf("name a table: %s", strings.Join(slices.Sorted(maps.Keys(tables)), ", "))
	}
	return tables[args[0]](ctx, args[1:])
}

func coreWith(bugs ...string) func() (sim.Client, error) {
	return func() (sim.Client, error) { return sim.New(sim.Config{Bugs: bugs}) }
}

// save writes a case into dir, unless that is "".
func save(dir, name string, c *fuzz.Case) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	_, err := c.Log.Save(filepath.Join(dir, name+".jsonl"))
	return err
}

// sample is one quantity, measured several times.
type sample []float64

func (s sample) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// cell gives the median and the worst.
func (s sample) cell(format string) string {
	return fmt.Sprintf(format+" / "+format, s.median(), slices.Max(s))
}
