package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// rustExample builds the Rust example, and returns its command.
func (l *lab) rustExample() (string, error) {
	if _, err := exec.LookPath("cargo"); err != nil {
		return "", skipped("needs `cargo`")
	}
	_, err := l.run("cargo", "build", "--release", "--locked", "--manifest-path", filepath.Join(l.root, "examples", "rust", "Cargo.toml"), "--target-dir", l.path("rust"))
	return quoted(l.path("rust/release/example-client")), err
}

// rustClientRow compares the CPU time of a search with that of the client which it drives.
func rustClientRow(l *lab) ([]line, error) {
	example, err := l.rustExample()
	if err != nil {
		return nil, err
	}
	ours, client, err := l.splitCPU(example, l.search()...)
	if err != nil {
		return nil, err
	}
	return []line{{"`fuzz` on the Rust example against that client's own CPU time", span(ours), span(client), ours / client, "", atMost(1)}}, nil
}

// gateRow gates a correct client. Its baseline has a bug that shows in most sessions, which makes that slow to judge.
func gateRow(l *lab) ([]line, error) {
	client := quoted(l.acreplay) + " client"
	plain := append(l.search(), "--client", client)
	gated, alone, err := l.compare(l.run, slices.Concat(plain, []string{"--baseline", client + " --bug unsequenced-events"}), plain)
	if err != nil {
		return nil, err
	}
	return []line{{"`fuzz --baseline` on a correct client against a plain search: CPU time", span(gated.cpu), span(alone.cpu), gated.cpu / alone.cpu, "", atMost(1.3)}}, nil
}

// quoted spells a path as one word of a command.
func quoted(path string) string { return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'" }

func (l *lab) search() []string {
	return []string{l.acreplay, "fuzz", "--jobs", "1", "--seed", "1", "--runs", "3000", "--out", l.path("findings")}
}

// splitCPU runs a command on a client, and returns the median CPU time of each.
func (l *lab) splitCPU(client string, command ...string) (ours, theirs float64, err error) {
	report := l.path("client-times")
	if _, err := l.weigh("true"); err != nil {
		return 0, 0, err
	}
	var own, other sample
	for range l.repeats {
		if err := os.WriteFile(report, nil, 0o600); err != nil {
			return 0, 0, err
		}
		both, err := l.run(slices.Concat(command, []string{"--client", "time -a -f '%U %S' -o " + quoted(report) + " " + client})...)
		if err != nil {
			return 0, 0, err
		}
		spent, err := sumOfNumbers(report)
		if err != nil {
			return 0, 0, err
		}
		own, other = append(own, both.cpu-spent), append(other, spent)
	}
	return own.median(), other.median(), nil
}

func sumOfNumbers(path string) (sum float64, err error) {
	text, err := os.ReadFile(path)
	for _, word := range strings.Fields(string(text)) {
		number, parseErr := strconv.ParseFloat(word, 64)
		sum, err = sum+number, cmp.Or(err, parseErr)
	}
	return sum, err
}
