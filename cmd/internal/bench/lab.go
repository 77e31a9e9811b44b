package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const module = "github.com/acreplay/acreplay"

// lab is where the rows build programs, keep logs and run processes.
type lab struct {
	ctx context.Context
	// root is the repository.
	root, dir, acreplay string
	repeats             int
	// made holds the logs and programs that are ready.
	made map[string]bool
}

func newLab(ctx context.Context, dir string, repeats int) (*lab, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	l := &lab{ctx: ctx, dir: dir, acreplay: filepath.Join(dir, "acreplay"), repeats: repeats, made: map[string]bool{}}
	listed, err := l.run("go", "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return nil, err
	}
	l.root = strings.TrimSpace(string(listed.output))
	_, err = l.run("go", "build", "-o", l.acreplay, module+"/cmd/acreplay")
	return l, err
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

// cost is what one process took and printed.
type cost struct {
	wall, cpu, megabytes float64
	output               []byte
}

// run runs a command, which must succeed.
func (l *lab) run(command ...string) (cost, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(l.ctx, command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	started := time.Now()
	if err := cmd.Run(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%.2000s%.2000s", strings.Join(command, " "), err, &stdout, &stderr)
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return cost{wall: time.Since(started).Seconds(), cpu: cpu.Seconds(), output: stdout.Bytes()}, nil
}

// weigh is run with the peak memory. That needs a small program in between,
// since Linux counts this process's own peak in that of its child.
func (l *lab) weigh(command ...string) (cost, error) {
	report := l.path("peak")
	timed := []string{"time", "-f", "%M", "-o", report}
	if _, err := l.run(append(timed, "true")...); err != nil {
		return cost{}, skipped("peak memory needs GNU time")
	}
	c, err := l.run(append(timed, command...)...)
	if err != nil {
		return c, err
	}
	text, err := os.ReadFile(report)
	if err != nil {
		return c, err
	}
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	c.megabytes = kibibytes * 1024 / 1e6
	return c, err
}

// compare runs two commands by turns, and returns the median cost of each with its last output.
func (l *lab) compare(run func(...string) (cost, error), ours, baseline []string) (a, b cost, err error) {
	var wall, cpu, megabytes [2]sample
	var medians [2]cost
	for range l.repeats {
		for side, command := range [][]string{ours, baseline} {
			c, err := run(command...)
			if err != nil {
				return a, b, err
			}
			wall[side], cpu[side], megabytes[side] = append(wall[side], c.wall), append(cpu[side], c.cpu), append(megabytes[side], c.megabytes)
			medians[side] = cost{wall[side].median(), cpu[side].median(), megabytes[side].median(), c.output}
		}
	}
	return medians[0], medians[1], nil
}

// span spells seconds with three digits, in the unit that suits them.
func span(seconds float64) string {
	for _, unit := range []string{"s", "ms", "µs"} {
		if seconds >= 0.9995 {
			return fmt.Sprintf("%.3g %s", seconds, unit)
		}
		seconds *= 1000
	}
	return fmt.Sprintf("%.3g ns", seconds)
}

func size(megabytes float64) string { return fmt.Sprintf("%.1f MB", megabytes) }

func thousands(count float64) string { return fmt.Sprintf("%.1fk", count/1000) }
