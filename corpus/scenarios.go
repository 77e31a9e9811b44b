package corpus

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/replay"
)

// A scenario is one file, whose header line holds all that Scenario says of it.
//
//go:embed scenarios/*.jsonl
var files embed.FS

// Scenario describes a built-in log.
type Scenario struct {
	// Name is what OpenScenario takes.
	Name string `json:"name"`
	// Title says what happens.
	Title string `json:"title"`
	// Subject is the part of a client that it tests: attachment, combat, events,
	// inventory, lifetime, movement, player or stamps.
	Subject string `json:"subject"`
	// Bug names the planted bug that fails the scenario. The correct core passes it.
	// It is empty for the subject "server", whose scenarios show a server's bug or its repair.
	Bug string `json:"bug"`
}

// Scenarios lists the built-in scenarios, by subject and then by name.
func Scenarios() []Scenario { return slices.Clone(index()) }

var index = sync.OnceValue(func() []Scenario {
	entries, _ := files.ReadDir("scenarios") // the files are part of the program, so they can be read
	scenarios := make([]Scenario, len(entries))
	for i, entry := range entries {
		text, _ := files.ReadFile("scenarios/" + entry.Name())
		header, _, _ := bytes.Cut(text, []byte("\n"))
		if err := json.Unmarshal(header, &scenarios[i]); err != nil {
			panic(fmt.Errorf("header of %s: %w", entry.Name(), err))
		}
		scenarios[i].Name = strings.TrimSuffix(entry.Name(), ".jsonl")
	}
	slices.SortFunc(scenarios, func(a, b Scenario) int {
		return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Name, b.Name))
	})
	return scenarios
})

// ScenarioText returns a built-in scenario as it is written, notes included.
// An unknown name is an error that lists the known ones.
func ScenarioText(name string) ([]byte, error) {
	var names []string
	for _, s := range index() {
		if s.Name == name {
			return files.ReadFile("scenarios/" + name + ".jsonl")
		}
		names = append(names, s.Name)
	}
	slices.Sort(names)
	return nil, words.Unknown("scenario", name, names)
}

// OpenScenario returns the log of a built-in scenario, named "scenario:" and
// then name. It needs no closing. The errors are those of ScenarioText.
func OpenScenario(name string) (*replay.Log, error) {
	text, err := ScenarioText(name)
	if err != nil {
		return nil, err
	}
	return replay.Parse("scenario:"+name, text)
}
