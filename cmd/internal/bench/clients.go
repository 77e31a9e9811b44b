package main

import (
	"os/exec"
	"path/filepath"
	"slices"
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

func plainClientRow(l *lab) ([]line, error) {
	return l.againstClientAlone("`fuzz --jobs 1` on `client --plain`", 2, quoted(l.acreplay)+" client --plain", l.search()...)
}

func rustClientRow(l *lab) ([]line, error) {
	example, err := l.rustExample()
	if err != nil {
		return nil, err
	}
	return l.againstClientAlone("`fuzz --jobs 1` on the Rust example", 4, example, l.search()...)
}

func rustReplayRow(l *lab) ([]line, error) {
	capture, err := academy()
	if err != nil {
		return nil, err
	}
	example, err := l.rustExample()
	if err != nil {
		return nil, err
	}
	return l.againstClientAlone("`replay retail-academy.pcap` on the Rust example", 3.5, example, l.acreplay, "replay", capture)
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

// againstClientAlone times a command on a client, against that client answering the same requests from a file.
func (l *lab) againstClientAlone(work string, bound float64, client string, command ...string) ([]line, error) {
	requests := quoted(l.path("requests"))
	with := func(client string) []string { return slices.Concat(command, []string{"--client", client}) }
	if _, err := l.run(with("sh -c " + quoted("tee "+requests+" | "+client))...); err != nil {
		return nil, err
	}
	ours, alone, err := l.compare(l.run, with(client), []string{"sh", "-c", client + " < " + requests + " > /dev/null"})
	if err != nil {
		return nil, err
	}
	return []line{{work + " against the client alone: time", span(ours.wall), span(alone.wall), ours.wall / alone.wall, "", atMost(bound)}}, nil
}
