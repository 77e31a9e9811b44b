package present

import (
	"strings"

	"github.com/acreplay/acreplay/fuzz/marker"
	"github.com/acreplay/acreplay/internal/words"
)

// Unjudged says why a kind of message with this result has no verdict, or returns "".
func Unjudged(result marker.Result) string {
	switch result {
	case marker.Unknown:
		return "the client does not know it, or only keeps its bytes"
	case marker.Unobserved:
		return "it has no field, or none shows in the dump"
	default:
		return ""
	}
}

// Parser prints the outcome of a marker test: the verdict, the counts, the notes, and each mistake with the kinds that share it.
func (p *Printer) Parser(client string, report *marker.Report, findings Findings, inFull bool) {
	count := func(result marker.Result) int { return len(report.Named(result)) }
	p.verdictOn(findings, func() {
		p.Linef("of %s, %d read, %d misread, %d unobserved, %d unknown (client %q, %s)", words.Count(len(report.Kinds), "kind"),
			count(marker.Read), count(marker.Misread), count(marker.Unobserved), count(marker.Unknown), client, words.Count(report.Messages, "message"))
		p.parserNotes(report, inFull || p.Verbose)
		for _, group := range findings.ByRoot() {
			p.misreading(group)
		}
	})
}

func (p *Printer) parserNotes(report *marker.Report, inFull bool) {
	some := Some
	if inFull {
		some = func(names []string) string { return strings.Join(names, ", ") }
	}
	for _, kind := range report.Kinds {
		if (kind.Result == marker.Read || inFull) && len(kind.Skipped) > 0 {
			p.Linef("note: %s skips %s", kind.Name, some(kind.Skipped))
		}
		if len(kind.Unverified) > 0 {
			p.Linef("note: %s has in a form that cannot be checked: %s", kind.Name, some(kind.Unverified))
		}
	}
	for _, result := range []marker.Result{marker.Unobserved, marker.Unknown} {
		if names := report.Named(result); len(names) > 0 {
			p.Linef("%s (%s): %s", result, Unjudged(result), some(names))
		}
	}
}

func (p *Printer) misreading(group Findings) {
	f := group[0]
	p.Linef("\n%s %s\n  %s", f.excused(string(f.Level)), f.Name(), indented(f.Message, "  "))
	var others []string
	for _, other := range group[1:] {
		others = append(others, other.Cause)
	}
	if len(others) > 0 {
		p.Linef("  also:      %s", Some(others))
	}
	p.Linef("  reproduce: %s", f.Reproduce)
}
