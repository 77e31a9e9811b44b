package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/acreplay/acreplay/sim"
)

const (
	// attemptMax cuts off an attempt, which then counts as having taken just this long.
	attemptMax = 3 * time.Second
	// shrunkSeedsMax bounds the repeats for each bug.
	shrunkSeedsMax = 3
)

// contender is one way to a shrunk case: some commands, run one after another.
type contender struct {
	commands [][]string
	// medians holds the seconds for each bug, and messages the size of each case.
	medians, messages sample
	cutOff            int
}

func shrunkRow(l *lab) ([]line, error) {
	const rivals = module + "/cmd/internal/bench/rivals"
	plain, covered := l.path("rivals.test"), l.path("rivals-covered.test")
	for _, build := range [][]string{{"go", "test", "-c", "-o", plain, rivals}, {"go", "test", "-c", "-fuzz=FuzzFind", "-o", covered, rivals}} {
		if _, err := l.run(build...); err != nil {
			return nil, err
		}
	}
	fuzzer := func(binary, name, minimise string) []string {
		return []string{binary, "-test.run=^$", "-test.fuzz=" + name, "-test.fuzzcachedir=cache", "-test.parallel=1", "-test.fuzzminimizetime=" + minimise}
	}
	ours := &contender{commands: [][]string{{plain, "-test.run=TestSearch"}}}
	rapid := &contender{commands: [][]string{{plain, "-test.run=TestRapid", "-rapid.checks=1000000", "-rapid.nofailfile"}}}
	native := &contender{commands: [][]string{fuzzer(covered, "FuzzFind", "0"), fuzzer(plain, "FuzzMinimise", "1m")}}
	for _, bug := range sim.Bugs() {
		if err := l.contest(bug.Name, ours, rapid, native); err != nil {
			return nil, err
		}
	}
	if ours.cutOff > 0 {
		return nil, fmt.Errorf("%d of our own searches took more than %v", ours.cutOff, attemptMax)
	}
	against := func(name string, rival *contender) line {
		return line{"From start to a shrunk case against " + name + ": speed-up", ours.String(), rival.String(), rival.mean() / ours.mean(), "", atLeast(10)}
	}
	return []line{against("rapid", rapid), against("`go test -fuzz`", native)}, nil
}

// contest has the contenders take turns at one bug.
func (l *lab) contest(bug string, contenders ...*contender) error {
	seconds := make([]sample, len(contenders))
	for seed := 1; seed <= min(l.repeats, shrunkSeedsMax); seed++ {
		for i, c := range contenders {
			spent, err := l.attempt(c, bug, seed)
			if err != nil {
				return fmt.Errorf("%s, seed %d: %w", bug, seed, err)
			}
			seconds[i] = append(seconds[i], spent.Seconds())
		}
	}
	for i, c := range contenders {
		c.medians = append(c.medians, seconds[i].median())
	}
	return nil
}

func (l *lab) attempt(c *contender, bug string, seed int) (time.Duration, error) {
	dir, err := os.MkdirTemp(l.dir, "attempt")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithTimeout(l.ctx, attemptMax)
	defer cancel()
	var output []byte
	started := time.Now()
	for _, command := range c.commands {
		cmd := exec.CommandContext(ctx, command[0], append(command[1:], fmt.Sprint("-rapid.seed=", seed<<32))...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "BENCH_BUG="+bug, fmt.Sprint("BENCH_SEED=", seed))
		// An interrupt lets Go's fuzzer end its worker.
		cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 2*time.Second
		output, _ = cmd.CombinedOutput() // a test that finds the bug fails, so the file tells how it went
	}
	spent := time.Since(started)
	if ctx.Err() != nil {
		c.cutOff++
		return attemptMax, l.ctx.Err()
	}
	text, err := os.ReadFile(filepath.Join(dir, "messages"))
	if err != nil {
		return 0, fmt.Errorf("%s gave no case: %.2000s", c.commands[0][1:], output)
	}
	messages, err := strconv.ParseFloat(string(text), 64)
	c.messages = append(c.messages, messages)
	return spent, err
}

// mean is the geometric mean over the bugs.
func (c *contender) mean() float64 {
	sum := 0.0
	for _, seconds := range c.medians {
		sum += math.Log(seconds)
	}
	return math.Exp(sum / float64(len(c.medians)))
}

func (c *contender) String() string {
	text := span(c.mean())
	if len(c.messages) > 0 {
		text += fmt.Sprintf(", %g messages", c.messages.median())
	}
	if c.cutOff > 0 {
		text += fmt.Sprintf(", %d cut off", c.cutOff)
	}
	return text
}
