// Package marker tests a client's parser on every kind of message that a server sends. It changes one field at a time
// from one marker to another, and looks for the same change in the parser's dump, which may be any text.
//
//	report, err := marker.Check(marker.Func(func(message []byte) (string, error) {
//		parsed, err := myclient.Parse(message)
//		return fmt.Sprintf("%+v", parsed), err
//	}), marker.Options{})
package marker

import (
	"errors"
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay/process/protocol"
	"github.com/acreplay/acreplay/sim/wire"
)

// Parser is a parser under test. A *drive.Failure says that it crashed or hung on one of the messages, and may be asked again.
type Parser interface {
	Parse(messages [][]byte) ([]protocol.Parsed, error)
}

// ErrUnknown is what a Func returns for a kind of message that the client does not know.
var ErrUnknown = errors.New("unknown kind of message")

// Func makes a Parser of a function that dumps one message. A panic counts as an error.
type Func func(message []byte) (dump string, err error)

// Parse is Parser's.
func (f Func) Parse(messages [][]byte) ([]protocol.Parsed, error) {
	answers := make([]protocol.Parsed, len(messages))
	for i, message := range messages {
		answers[i] = f.parse(slices.Clone(message))
	}
	return answers, nil
}

func (f Func) parse(message []byte) (answer protocol.Parsed) {
	defer func() {
		if caught := recover(); caught != nil {
			answer = protocol.Parsed{Outcome: protocol.Refused, Text: fmt.Sprint("it panicked: ", caught)}
		}
	}()
	switch dump, err := f(message); {
	case errors.Is(err, ErrUnknown):
		return protocol.Parsed{}
	case err != nil:
		return protocol.Parsed{Outcome: protocol.Refused, Text: err.Error()}
	default:
		return protocol.Parsed{Outcome: protocol.Dumped, Text: dump}
	}
}

// Options chooses the messages. Its zero value takes every kind.
type Options struct {
	// Seed decides the random shapes and the markers.
	Seed int64
	// Kinds names the kinds of message to take.
	Kinds []string
}

func (o Options) kinds() ([]*wire.Kind, error) {
	var chosen []*wire.Kind
	var names []string
	for _, kind := range wire.Kinds() {
		if kind.Dir() != wire.In || kind.IsEnvelope() {
			continue
		}
		names = append(names, kind.Name)
		if len(o.Kinds) == 0 || slices.Contains(o.Kinds, kind.Name) {
			chosen = append(chosen, kind)
		}
	}
	for _, name := range o.Kinds {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("no server sends a message named %q%s", name, words.Suggest(name, names))
		}
	}
	return chosen, nil
}

// Result says what became of one kind of message.
type Result string

// The results. Only Read is a pass (VRD-11).
const (
	// Read says that some field showed in the dump, and that none was wrong.
	Read Result = "read"
	// Misread says that the kind has a finding.
	Misread Result = "misread"
	// Unobserved says that the parser took it, but that no field showed. The kind may have none.
	Unobserved Result = "unobserved"
	// Unknown says that the client does not know the kind, or only keeps its bytes.
	Unknown Result = "unknown"
)

// KindReport is the outcome for one kind of message. Its fields are named by their paths, with * for the items of a list.
type KindReport struct {
	Name   string `json:"name"`
	Result Result `json:"result"`
	// Shown holds the fields whose markers showed, and Skipped those that change nothing in the dump.
	// Unverified holds those that do change it, but in a way that says nothing for or against the parser.
	Shown      []string `json:"shown,omitempty"`
	Skipped    []string `json:"skipped,omitempty"`
	Unverified []string `json:"unverified,omitempty"`
	// Findings holds the first fault of the layout, and any in how text or an enum is read.
	Findings []rule.Finding `json:"-"`
}

// Report is the outcome of a test.
type Report struct {
	Kinds []KindReport
	// Messages is how many the parser was given.
	Messages int
}

// Findings returns those of every kind. Those that one mistake explains have the same root.
func (r *Report) Findings() (all []rule.Finding) {
	for _, kind := range r.Kinds {
		all = append(all, kind.Findings...)
	}
	return all
}

// Named returns the names of the kinds that have a result.
func (r *Report) Named(result Result) (names []string) {
	for _, kind := range r.Kinds {
		if kind.Result == result {
			names = append(names, kind.Name)
		}
	}
	return names
}

// Check tests a parser. An error says that no verdict would be sound.
func Check(parser Parser, o Options) (*Report, error) {
	kinds, err := o.kinds()
	if err != nil {
		return nil, err
	}
	asker, report, roots := &asker{parser: parser}, new(Report), map[string]string{}
	for _, kind := range kinds {
		t := newTrial(asker)
		faults := t.run(samplesOf(kind, o.Seed))
		if asker.err != nil {
			return nil, fmt.Errorf("%s: %w", kind.Name, asker.err)
		}
		outcome := t.report(kind.Name)
		for _, f := range faults {
			outcome.Result, outcome.Findings = Misread, append(outcome.Findings, f.finding(kind.Name, roots))
		}
		report.Kinds = append(report.Kinds, outcome)
	}
	report.Messages = asker.asked
	return report, nil
}
