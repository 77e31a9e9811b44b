// Package fuzztest tests a client from go test: against saved cases, the
// built-in scenarios, and sessions that rapid or Go's fuzzer generates.
//
//	var suite = fuzztest.Suite{NewClient: newMyClient}
//
//	func TestScenarios(t *testing.T) { suite.Scenarios(t) }
//	func TestCorpus(t *testing.T)    { suite.Corpus(t, "testdata/corpus") }
//	func TestSessions(t *testing.T)  { rapid.Check(t, suite.Property) }
//	func FuzzSessions(f *testing.F)  { suite.Fuzz(f) }
package fuzztest

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

// Suite says which client to test, and how.
type Suite struct {
	// NewClient makes a client for each log. One that is an io.Closer is closed afterwards.
	NewClient func() (sim.Client, error)
	// NewBaseline, if set, makes the client as it was before a change. Only new errors then fail a test: see fuzz.Gate.
	NewBaseline func() (sim.Client, error)
	// Known lists what fails no test: causes, or entries such as "error ROOT" as in a file of known findings.
	Known []string
	// Orders are the classes of generated sessions, as in Sessions.
	Orders []replay.Order
}

// Corpus runs each case below dir as a subtest, named after its file. A corpus
// that is missing or empty fails the test.
func (s Suite) Corpus(t *testing.T, dir string) {
	t.Helper()
	paths, err := corpus.Dir(dir).Paths()
	if err != nil {
		t.Fatal(err)
	}
	if len(paths) == 0 {
		t.Fatalf("corpus %q has no cases", dir)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".jsonl"), func(t *testing.T) {
			c, err := corpus.Read(path)
			if err != nil {
				t.Fatal(err)
			}
			s.require(t, c.Log)
		})
	}
}

// Scenarios runs each built-in scenario as a subtest of the same name. Some
// tell of a faulty server, so errors that the correct core meets too fail nothing.
func (s Suite) Scenarios(t *testing.T) {
	t.Helper()
	for _, scenario := range corpus.Scenarios() {
		t.Run(scenario.Name, func(t *testing.T) {
			log, err := corpus.OpenScenario(scenario.Name)
			if err != nil {
				t.Fatal(err)
			}
			unavoidable, err := Suite{NewClient: newCore}.Check(log)
			if err != nil {
				t.Fatal(err)
			}
			excusing := s
			excusing.Known = slices.Clone(s.Known)
			for _, f := range unavoidable {
				excusing.Known = append(excusing.Known, f.Cause)
			}
			excusing.require(t, log)
		})
	}
}

func newCore() (sim.Client, error) { return sim.New(sim.Config{}) }

// Check replays one log, and returns the errors found that are neither Known nor old. Its
// own error means that the log could not be played.
func (s Suite) Check(log *replay.Log) ([]invariants.Finding, error) {
	result, err := s.playNew(log)
	if err != nil {
		return nil, err
	}
	return s.failures(result), nil
}

func (s Suite) require(t *testing.T, log *replay.Log) {
	result, err := s.playNew(log)
	if err != nil {
		t.Fatal(err)
	}
	var skipped []string
	for _, rule := range result.Skipped {
		skipped = append(skipped, rule.Name)
	}
	if len(skipped) > 0 {
		t.Logf("the client reports too little for these rules: %s", strings.Join(skipped, ", "))
	}
	for _, f := range s.failures(result) {
		t.Errorf("%s: %s", log.Name, describe(f))
	}
}

func (s Suite) playNew(log *replay.Log) (result *replay.Result, err error) {
	err = s.withClient(func(client sim.Client, gate *fuzz.Gate) error {
		result, err = gate.Play(log, client, replay.Options{})
		return err
	})
	return result, err
}

func (s Suite) withClient(use func(sim.Client, *fuzz.Gate) error) error {
	if s.NewClient == nil {
		return errors.New("a suite needs NewClient")
	}
	clients, err := drive.Start(1, s.NewClient)
	if err != nil {
		return err
	}
	defer drive.Close(clients...)
	gate, err := fuzz.NewGate(clients[0].Hello(), s.NewBaseline, 1)
	if err != nil {
		return err
	}
	defer gate.Close()
	return use(clients[0], gate)
}

func (s Suite) failures(result *replay.Result) []invariants.Finding {
	return slices.DeleteFunc(result.Findings, func(f invariants.Finding) bool {
		return f.Level != invariants.Error || f.Old || known.ParseAll(s.Known).Excuses(f)
	})
}

func describe(f invariants.Finding) string {
	return fmt.Sprintf("%v\nroot: %s\ncause: %s", f, f.Root, f.Cause)
}
