package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/root"
)

const (
	// detailedMax is how many roots of a search get a paragraph each.
	detailedMax = 3
	// explainedMax is how many, of more than that, get their message and case. The rest get one line.
	explainedMax = 6
)

// compact prints many roots so that they fit a screen: the worst first, and known ones last.
func (p *Printer) compact(groups []Findings) {
	slices.SortStableFunc(groups, func(a, b Findings) int { return a[0].rank() - b[0].rank() })
	p.Linef("")
	for i, group := range groups {
		f, name := group[0], group[0].Cause
		if f.isMistake() {
			name = f.Root
		}
		head := fmt.Sprintf("%s %s, %s", f.Level, name, words.Count(group.times(), "time"))
		if f.Fault != invariants.ClientFault {
			head += " (" + blame(f.Fault) + ")"
		}
		switch {
		case f.Known:
			p.Linef("known %s", head)
		case f.Level == invariants.Info || i >= explainedMax:
			p.Linef("%s", clip(head+cmp.Or(group.meaning(), ": "+f.Message), lineWidth))
		default:
			p.Linef("%s", clip(head+group.meaning(), lineWidth))
			p.Linef("  %s", clip(f.Message, lineWidth-2))
			if f.Log != "" {
				p.Linef("  case: %s (%s)", f.Log, words.Count(f.Messages, "inbound message"))
			}
		}
	}
	if first := groups[0][0]; first.Reproduce != "" {
		p.Linef("\nEach case is named after its root, and --json lists all. Replaying one tells its whole story:")
		p.Linef("  %s", first.Reproduce)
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

// meaning explains the root of a group. For messages that cannot be read it names each kind.
func (fs Findings) meaning() string {
	if fs[0].Root != root.CannotParse {
		return meaningOf(fs[0].Root)
	}
	var causes []string
	for _, f := range fs {
		causes = append(causes, f.Cause)
	}
	return ": " + strings.Join(causes, ", ")
}
