package rule

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim"
)

// Level says how much a finding matters.
type Level string

// Only an error fails a run.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Info    Level = "info"
)

// Compare is negative if l matters more than other, and positive if it matters less.
func (l Level) Compare(other Level) int {
	order := []Level{Error, Warning, Info}
	return slices.Index(order, l) - slices.Index(order, other)
}

// Fault says who must mend a finding.
type Fault string

// The parties.
const (
	// ClientFault is the client under test.
	ClientFault Fault = "client"
	// RecordedFault is the client whose messages a log holds.
	RecordedFault Fault = "recorded client"
	// ServerFault is the server: a correct client fares no better.
	ServerFault Fault = "server"
	// NoFault is nobody: the log is damaged or incomplete, or the difference is harmless.
	NoFault Fault = "none"
)

// Finding is a broken rule, with all its occurrences that have one cause.
type Finding struct {
	// Rule is a name from the table.
	Rule  string `json:"rule"`
	Level Level  `json:"level"`
	// Time, GUID, Message and Record tell of the first occurrence.
	Time    time.Duration `json:"-"`
	GUID    sim.GUID      `json:"guid"`
	Message string        `json:"message"`
	// Cause is the rule, the kind of message and the field. It is the same on
	// every seed and survives shrinking.
	Cause string `json:"cause"`
	// Root names the mistake behind it, such as "ignores/PickupEvent". One mistake may have many causes. Its
	// root is the same on every seed, and stays when other mistakes are mended. Unless the
	// client under test is at fault, the root is the cause or the rule.
	Root  string `json:"root"`
	Count int    `json:"count"`
	Fault Fault  `json:"fault"`
	// Old is set by a comparison with a baseline, on an error or a warning that the change was not shown to bring. It fails nothing.
	Old bool `json:"old,omitempty"`
	// Record is the id of the log's record that broke the rule, or 0.
	Record uint32 `json:"record,omitempty"`
	// Quiet says that it was found once the network had gone quiet, and not at a step.
	Quiet bool `json:"-"`
	// Tally is set if the finding is a count of items that does not add up.
	Tally *Tally `json:"-"`
	// Log and Messages are set by a search: the path of the shrunk case, and
	// the number of inbound messages in it.
	Log      string `json:"log,omitempty"`
	Messages int    `json:"messages,omitempty"`
	// Run is set by a search for a finding with no case: the number of the run or
	// window that it tells of, or -1 for what came before any.
	Run int64 `json:"-"`
}

// NewFinding returns one occurrence of a cause, with the level and the fault that its rule usually has.
func NewFinding(c Cause, at time.Duration, g sim.GUID, message string) Finding {
	r := Named(c.Rule)
	return Finding{
		Rule: c.Rule, Level: r.Level, Time: at, GUID: g, Message: message,
		Cause: c.String(), Root: c.String(), Count: 1, Fault: r.Fault, Quiet: c.Kind == Quiet,
	}
}

// String returns the finding as one line.
func (f Finding) String() string {
	return fmt.Sprintf("%s %s at %.2f s: %s", f.Level, f.Rule, f.Time.Seconds(), f.Message)
}

type plainFinding Finding

type findingJSON struct {
	plainFinding
	Seconds float64 `json:"t"`
}

// MarshalJSON writes Time as "t", in seconds.
func (f Finding) MarshalJSON() ([]byte, error) {
	return json.Marshal(findingJSON{plainFinding(f), float64(f.Time) / 1e9})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (f *Finding) UnmarshalJSON(data []byte) error {
	var read findingJSON
	err := json.Unmarshal(data, &read)
	*f = Finding(read.plainFinding)
	f.Time, f.Root = time.Duration(read.Seconds*1e9+0.5), cmp.Or(f.Root, f.Cause)
	return err
}

// Merge adds the findings of more to findings: one for each cause and root, told by
// its worst occurrence; the worst first, and otherwise in the order given.
func Merge(findings []Finding, more ...Finding) []Finding {
	for _, f := range more {
		switch i := slices.IndexFunc(findings, f.sameCause); {
		case i < 0:
			findings = append(findings, f)
		case f.Level == Error && findings[i].Level == Warning:
			f.Count += findings[i].Count
			findings[i] = f
		default:
			findings[i].Count += f.Count
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Level.Compare(b.Level) })
	return findings
}

// sameCause reports whether two findings are shown as one. Information never hides in an error.
func (f Finding) sameCause(other Finding) bool {
	return f.Cause == other.Cause && f.Root == other.Root && f.Old == other.Old && (f.Level == Info) == (other.Level == Info)
}
