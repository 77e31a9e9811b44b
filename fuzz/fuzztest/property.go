package fuzztest

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/fuzz/internal/order"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// fuzzSeeds is the number of sessions that Fuzz starts from.
const fuzzSeeds = 64

// Property is a property for rapid.Check: the client breaks no rule in a
// generated session. A failure prints the case, shrunk to a few messages, as a
// text log. rapid's own flags set the number of sessions and the seed.
func (s Suite) Property(t *rapid.T) {
	t.Helper()
	s.session(t, tapes.Draw(t, "session"))
}

// Fuzz is the body of a fuzz target, which fails as Property does. Plain go
// test runs its seeds; go test -fuzz searches on, guided by code coverage. Give
// it -fuzzminimizetime 0, or it spends its time minimising inputs that pass.
func (s Suite) Fuzz(f *testing.F) {
	f.Helper()
	for seed := range byte(fuzzSeeds) {
		// The zeros change nothing, and give mutations a place to start.
		f.Add(append([]byte{seed}, make([]byte, 255)...))
	}
	f.Fuzz(func(t *testing.T, data []byte) { s.session(t, data) })
}

// reporter is what testing and rapid have in common.
type reporter interface {
	Helper()
	Logf(format string, args ...any)
	Fatalf(format string, args ...any)
}

func (s Suite) session(t reporter, data []byte) {
	t.Helper()
	if _, err := order.Classes(s.Orders, sim.Hello{}); err != nil {
		t.Fatalf("%v", err)
	}
	var log *replay.Log
	var failures []invariants.Finding
	err := s.withClient(func(client sim.Client, gate *fuzz.Gate) error {
		log = FromBytes(data, gate.Narrow(client).Hello(), s.Orders...).Log
		result, err := gate.Play(log, client, replay.Options{})
		if err == nil {
			failures = s.failures(result)
		}
		return err
	})
	if err != nil {
		t.Fatalf("%v", err)
	}
	if len(failures) > 0 {
		t.Logf("%v", shrunkCase{s, log, failures[0]})
		t.Fatalf("the client breaks the rule %s (cause: %s)", failures[0].Rule, failures[0].Cause)
	}
}

// shrunkCase shrinks only when it is printed, since rapid tries many failing
// sessions and prints the last.
type shrunkCase struct {
	suite   Suite
	log     *replay.Log
	finding invariants.Finding
}

func (c shrunkCase) String() string {
	var text strings.Builder
	err := c.suite.withClient(func(client sim.Client, gate *fuzz.Gate) error {
		shrunk, err := fuzz.Shrink(context.Background(), c.log, client, fuzz.ShrinkOptions{Cause: c.finding.Cause, Gate: gate})
		if err != nil {
			return err
		}
		fmt.Fprintf(&text, "%s\nshrunk from %d inbound messages to %d:\n\n", describe(shrunk.Finding), shrunk.Before, shrunk.Finding.Messages)
		return shrunk.Log.WriteText(&text)
	})
	if err != nil {
		return fmt.Sprintf("%s\nthe session could not be shrunk: %v", describe(c.finding), err)
	}
	return text.String() + "\nTo reproduce it, save those lines as a .jsonl file in the directory that Suite.Corpus runs.\n" +
		"'acreplay replay FILE --trace' shows what a correct client makes of them."
}
