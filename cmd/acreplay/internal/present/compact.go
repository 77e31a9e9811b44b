package present

import (
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
)

const (
	// detailedMax is how many findings of a search get a paragraph each.
	detailedMax = 3
	// explainedMax is how many, of more than that, get their message and case. The rest get one line.
	explainedMax = 6
)

// compact prints many findings so that they fit a screen: the worst first, and known ones last.
func (p *Printer) compact(findings Findings) {
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.rank() - b.rank() })
	p.Linef("")
	for i, f := range findings {
		head := fmt.Sprintf("%s %s, %s", f.Level, f.Cause, words.Count(f.Count, "time"))
		if f.Fault != invariants.ClientFault {
			head += " (" + blame(f.Fault) + ")"
		}
		switch {
		case f.Known:
			p.Linef("known %s", head)
		case f.Level == invariants.Info || i >= explainedMax:
			p.Linef("%s", clip(head+": "+f.Message, lineWidth))
		default:
			p.Linef("%s", head)
			p.Linef("  %s", clip(f.Message, lineWidth-2))
			if f.Log != "" {
				p.Linef("  case: %s (%s)", f.Log, words.Count(f.Messages, "inbound message"))
			}
		}
	}
	if findings[0].Reproduce != "" {
		p.Linef("\nReplaying a case tells the whole story, and --json lists every case. To reproduce the first:")
		p.Linef("  %s", findings[0].Reproduce)
	}
}

func (f Finding) rank() int {
	levels := []invariants.Level{invariants.Error, invariants.Warning, invariants.Info}
	if f.Known {
		return len(levels)
	}
	return slices.Index(levels, f.Level)
}

// clip cuts text to a number of characters.
func clip(text string, width int) string {
	const more = "..."
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-len(more)]) + more
	}
	return text
}
