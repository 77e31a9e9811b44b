package present

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
)

// Finding is a finding with what the command line adds to it.
type Finding struct {
	invariants.Finding
	// Known says that the user listed its root or cause, so it fails nothing.
	Known bool
	// Strict says that even as a warning it fails the run.
	Strict bool
	// Reproduce is a command that gives the finding again, or empty.
	Reproduce string
}

// MarshalJSON adds "known" and "reproduce", where set, to the finding's own keys.
func (f Finding) MarshalJSON() ([]byte, error) {
	own, err := json.Marshal(f.Finding)
	if err != nil || !f.Known && f.Reproduce == "" {
		return own, err
	}
	added, err := json.Marshal(struct {
		Known     bool   `json:"known,omitempty"`
		Reproduce string `json:"reproduce,omitempty"`
	}{f.Known, f.Reproduce})
	if err != nil {
		return nil, err
	}
	return slices.Concat(own[:len(own)-1], []byte{','}, added[1:]), nil
}

// Findings is all that one run found.
type Findings []Finding

// Excuse returns why the finding fails nothing, whatever its level: "known", "old", or "" for no reason.
func (f Finding) Excuse() string {
	switch {
	case f.Known:
		return "known"
	case f.Old:
		return "old"
	}
	return ""
}

// excused puts the finding's excuse, if it has one, before a heading.
func (f Finding) excused(heading string) string { return strings.TrimSpace(f.Excuse() + " " + heading) }

// Fails reports whether the finding fails a run.
func (f Finding) Fails() bool {
	return f.Excuse() == "" && (f.Level == invariants.Error || f.Strict && f.Level == invariants.Warning)
}

// Failed reports whether any finding fails the run.
func (fs Findings) Failed() bool { return slices.ContainsFunc(fs, Finding.Fails) }

// ByRoot groups the findings that one mistake of the client explains, each group with its worst first (VRD-4).
func (fs Findings) ByRoot() []Findings {
	var groups []Findings
	for _, f := range fs {
		at := slices.IndexFunc(groups, func(group Findings) bool { return group[0].sharesRoot(f) })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], f)
	}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b Finding) int { return a.rank() - b.rank() })
	}
	return groups
}

// worstFirst is ByRoot in the order of printing, with known and old groups last.
func (fs Findings) worstFirst() []Findings {
	groups := fs.ByRoot()
	slices.SortStableFunc(groups, func(a, b Findings) int { return a[0].rank() - b[0].rank() })
	return groups
}

// Plain returns the findings without what the command line adds.
func (fs Findings) Plain() []invariants.Finding {
	plain := make([]invariants.Finding, len(fs))
	for i, f := range fs {
		plain[i] = f.Finding
	}
	return plain
}

// Name is what people are shown as the finding's name. JSON has its rule, its cause and its root.
func (f Finding) Name() string { return known.NameOf(f.Finding) }

// Names returns each name once.
func (fs Findings) Names() []string {
	var names []string
	for _, f := range fs {
		if !slices.Contains(names, f.Name()) {
			names = append(names, f.Name())
		}
	}
	return names
}

func (f Finding) sharesRoot(other Finding) bool {
	return f.Root == other.Root && f.Old == other.Old && f.isMistake() && other.isMistake()
}

func (f Finding) isMistake() bool {
	return f.Fault == invariants.ClientFault && f.Level != invariants.Info
}

// times returns how often the findings occurred in all.
func (fs Findings) times() (n int) {
	for _, f := range fs {
		n += f.Count
	}
	return n
}

// Verdict sums the findings up, each root as one: "ok", "ok: 1 known", "FAIL: 2 errors, 1 warning".
func (fs Findings) Verdict() string {
	levels, excused := map[invariants.Level]int{}, map[string]int{}
	for _, group := range fs.ByRoot() {
		if f := group[0]; f.Excuse() != "" {
			excused[f.Excuse()]++
		} else {
			levels[f.Level]++
		}
	}
	var parts []string
	add := func(n int, words string) {
		if n > 0 {
			parts = append(parts, words)
		}
	}
	add(levels[invariants.Error], words.Count(levels[invariants.Error], "error"))
	add(levels[invariants.Warning], words.Count(levels[invariants.Warning], "warning"))
	add(levels[invariants.Info], fmt.Sprintf("%d for information", levels[invariants.Info]))
	for _, excuse := range []string{"known", "old"} {
		add(excused[excuse], fmt.Sprintf("%d %s", excused[excuse], excuse))
	}
	switch {
	case fs.Failed():
		return "FAIL: " + strings.Join(parts, ", ")
	case len(parts) > 0:
		return "ok: " + strings.Join(parts, ", ")
	default:
		return "ok: no rule was broken"
	}
}

// Findings prints the verdict, and a paragraph for each root.
func (p *Printer) Findings(findings Findings) {
	p.verdictOn(findings, func() { p.paragraphs(findings) })
}

func (p *Printer) paragraphs(findings Findings) {
	for _, group := range findings.worstFirst() {
		p.Linef("")
		p.Finding(group[0], group[1:]...)
	}
}

// Finding prints one finding, with others of its root folded beneath it. An error or a warning that is not excused comes with the rule's meaning.
func (p *Printer) Finding(f Finding, folded ...Finding) {
	p.finding(f, indented(f.Message, "    "), folded...)
}

// finding is Finding with a text that is already indented.
func (p *Printer) finding(f Finding, text string, folded ...Finding) {
	head := f.excused(fmt.Sprintf("%s %s at %.2f s", f.Level, f.Name(), f.Time.Seconds()))
	if times := f.Count + Findings(folded).times(); times > 1 {
		head += fmt.Sprintf(", %d times", times)
	}
	p.Linef("%s (%s)", head, blame(f.Fault))
	p.Linef("  %s", text)
	if mistake := f.Mistake(); mistake != "" {
		p.Linef("  mistake:   %s", mistake)
	}
	if f.Fails() || f.Level == invariants.Warning && f.Excuse() == "" {
		p.rule(f.Rule)
	}
	// Each kind of message that cannot be parsed is a name of its own.
	if p.Verbose || f.Root == root.CannotParse {
		p.causes(f, folded)
	}
	if f.Log != "" {
		p.Linef("  case:      %s (%s)", f.Log, words.Count(f.Messages, "inbound message"))
	}
	if f.Reproduce != "" {
		p.Linef("  reproduce: %s", f.Reproduce)
	}
}

// causes prints the forms that one mistake has taken.
func (p *Printer) causes(f Finding, folded Findings) {
	if p.Verbose {
		p.Linef("  cause:     %s", f.Cause)
	}
	for _, other := range folded[:min(len(folded), listedMax)] {
		p.Linef("  also:      %s %s, %s", other.Level, other.Cause, words.Count(other.Count, "time"))
	}
	if more := len(folded) - listedMax; more > 0 {
		p.Linef("  also:      %s; --json lists all", words.Count(more, "more cause"))
	}
}

// Mistake says in a sentence what the client does wrong, if that is known.
func (f Finding) Mistake() string {
	if !f.isMistake() {
		return ""
	}
	return root.Meaning(f.Root)
}

// indented indents all lines of a text but the first.
func indented(text, indent string) string {
	lines := strings.Split(text, "\n")
	for i := 1; i < len(lines); i++ {
		lines[i] = indent + strings.TrimLeft(lines[i], " ")
	}
	return strings.Join(lines, "\n")
}

func (p *Printer) rule(name string) {
	if r := rule.Named(name); r.Meaning != "" {
		p.Linef("  expected:  %s", r.Meaning)
		p.Linef("  usually:   %s", r.Cause)
	}
}

func blame(fault invariants.Fault) string {
	if fault == invariants.NoFault || fault == "" {
		return "nobody's fault"
	}
	return "the " + string(fault) + "'s fault"
}

// meaningOf returns what follows a root's name to explain it, which may be nothing.
func meaningOf(name string) string {
	if meaning := root.Meaning(name); meaning != "" {
		return ": " + meaning
	}
	return ""
}
