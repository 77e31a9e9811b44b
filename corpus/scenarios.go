// Package corpus holds the built-in scenarios: short text logs, each of which
// tells the story of a bug that a real client had.
//
//	log, err := corpus.OpenScenario("bow")
//	if err != nil { ... }
//	result, err := replay.Play(log, client, replay.Options{})
package corpus

import (
	"embed"
	"fmt"
	"strings"

	"github.com/acreplay/acreplay/replay"
)

//go:embed scenarios/*.jsonl
var files embed.FS

// Scenario describes a built-in log.
type Scenario struct {
	// Name is what OpenScenario takes.
	Name string `json:"name"`
	// Title says what happens, as the log's header does.
	Title string `json:"title"`
	// Bug names the planted bug that fails the scenario. The correct core passes it.
	Bug string `json:"bug"`
}

// Scenarios lists the built-in scenarios.
func Scenarios() []Scenario {
	return []Scenario{
		{"bow", "A bow is wielded, put back in a pack, and wielded again", "stale-wielder"},
	}
}

// OpenScenario returns the log of a built-in scenario, named "scenario:" and
// then name. It needs no closing. An unknown name is an error that lists the
// known ones.
func OpenScenario(name string) (*replay.Log, error) {
	var names []string
	for _, s := range Scenarios() {
		if s.Name == name {
			data, err := files.ReadFile("scenarios/" + name + ".jsonl")
			if err != nil {
				return nil, err
			}
			return replay.Parse("scenario:"+name, data)
		}
		names = append(names, s.Name)
	}
	return nil, fmt.Errorf("unknown scenario %q: want one of %s", name, strings.Join(names, ", "))
}
