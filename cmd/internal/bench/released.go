package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// releasedCommit is the first release, which is the baseline for other people's clients.
const releasedCommit = "06fb1dd"

// clientRuns is the length of a search that another client plays.
const clientRuns = "3000"

// release builds the first release from the repository's history, unless that is done, and returns its program.
func (l *lab) release() (string, error) {
	source, program := l.path("released"), l.path("released-acreplay")
	if l.made[program] {
		return program, nil
	}
	if _, err := l.run("git", "cat-file", "-e", releasedCommit+"^{commit}"); err != nil {
		return "", skipped("needs a clone with the commit " + releasedCommit)
	}
	if err := os.MkdirAll(source, 0o750); err != nil {
		return "", err
	}
	for _, command := range [][]string{
		{"git", "-C", l.root, "archive", "-o", source + ".tar", releasedCommit},
		{"tar", "-xf", source + ".tar", "-C", source},
		{"go", "build", "-C", source, "-o", program, "./cmd/acreplay"},
	} {
		if _, err := l.run(command...); err != nil {
			return "", err
		}
	}
	l.made[program] = true
	return program, nil
}

// rustExamples builds the Rust example as it is and as it was released, and returns them with the released acreplay.
func (l *lab) rustExamples() (example, releasedExample, released string, err error) {
	if _, err := exec.LookPath("cargo"); err != nil {
		return "", "", "", skipped("needs `cargo`")
	}
	build := func(root, target string) (string, error) {
		_, err := l.run("cargo", "build", "--release", "--locked", "--manifest-path", filepath.Join(root, "examples", "rust", "Cargo.toml"), "--target-dir", target)
		return filepath.Join(target, "release", "example-client"), err
	}
	if released, err = l.release(); err == nil {
		example, err = build(l.root, l.path("rust"))
	}
	if err == nil {
		releasedExample, err = build(l.path("released"), l.path("released-rust"))
	}
	return example, releasedExample, released, err
}

func plainClientRow(l *lab) ([]line, error) {
	released, err := l.release()
	if err != nil {
		return nil, err
	}
	client := quoted(released) + " client --plain"
	return l.searchRates("`fuzz --jobs 1` on the released `client --plain`", 3, l.search(l.acreplay, client), l.search(released, client))
}

func rustClientRow(l *lab) ([]line, error) {
	example, releasedExample, released, err := l.rustExamples()
	if err != nil {
		return nil, err
	}
	return l.searchRates("`fuzz --jobs 1` on the Rust example", 6, l.search(l.acreplay, quoted(example)), l.search(released, quoted(releasedExample)))
}

func rustReplayRow(l *lab) ([]line, error) {
	capture, err := academy()
	if err != nil {
		return nil, err
	}
	example, releasedExample, released, err := l.rustExamples()
	if err != nil {
		return nil, err
	}
	ours, theirs, err := l.compare(l.run, []string{l.acreplay, "replay", capture, "--client", quoted(example)}, []string{released, "replay", capture, "--client", quoted(releasedExample)})
	if err != nil {
		return nil, err
	}
	return []line{{"`replay retail-academy.pcap` on the Rust example against the release: speed-up", span(ours.wall), span(theirs.wall), theirs.wall / ours.wall, "", atLeast(5)}}, nil
}

// quoted spells a path as one word of a --client command.
func quoted(path string) string { return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'" }

func (l *lab) search(program, client string) []string {
	return []string{program, "fuzz", "--jobs", "1", "--seed", "1", "--runs", clientRuns, "--out", l.path("findings"), "--client", client}
}

var messageCount = regexp.MustCompile(`sessions, (\d+) messages`)

// searchRates compares the messages that two searches play in a second.
func (l *lab) searchRates(work string, bound float64, ours, released []string) ([]line, error) {
	a, b, err := l.compare(l.run, ours, released)
	if err != nil {
		return nil, err
	}
	var rates [2]float64
	for side, c := range []cost{a, b} {
		count := messageCount.FindSubmatch(c.output)
		if count == nil {
			return nil, fmt.Errorf("the search does not say how many messages it played: %.500s", c.output)
		}
		messages, _ := strconv.ParseFloat(string(count[1]), 64) // it is digits
		rates[side] = messages / c.wall
	}
	return []line{{work + " against the release: messages a second", thousands(rates[0]), thousands(rates[1]), rates[0] / rates[1], "", atLeast(bound)}}, nil
}
