package why

import (
	"fmt"
	"maps"
	"slices"
)

// roomyLines is how many lines a life may take before its routine entries are folded.
const roomyLines = 48

// screenLines is how many it may take before the messages that merely name the object are.
const screenLines = 18

// Line is an entry that may stand for more of its routine.
type Line struct {
	Entry
	// More counts those, of which the last was at Until.
	More  int
	Until float64
}

// Fold returns the entries as lines. Between any two that are not routine, those of one routine are folded over
// ever longer spans of time, until they fit a screen or two or no more can be.
func Fold(entries []Entry) []Line {
	lines := fold(entries, 0)
	for span := 1.0; len(lines) > roomyLines && span < 2*entries[len(entries)-1].Time; span *= 2 {
		lines = fold(entries, span)
	}
	return lines
}

func fold(entries []Entry, span float64) (lines []Line) {
	open, isCrowded := map[string]int{}, len(entries) > screenLines
	for _, e := range entries {
		at, isOpen := open[e.Routine]
		switch {
		case e.Routine == "":
			maps.DeleteFunc(open, func(routine string, _ int) bool { return routine != vitals }) // those would fill every gap
		case isOpen && (e.Time-lines[at].Time < span || e.Routine == mentioned && isCrowded):
			lines[at].add(e)
			continue
		default:
			open[e.Routine] = len(lines)
		}
		e.Changes = slices.Clone(e.Changes)
		lines = append(lines, Line{Entry: e})
	}
	return lines
}

func (l *Line) add(e Entry) {
	l.More, l.Until = l.More+1, e.Time
	for _, change := range e.Changes {
		if at := slices.IndexFunc(l.Changes, func(c Change) bool { return c.Field == change.Field }); at >= 0 {
			l.Changes[at].add(change)
		} else {
			l.Changes = append(l.Changes, change)
		}
	}
}

func (c *Change) add(later Change) {
	c.To, c.Words = later.To, ""
	if c.lowest != nil && later.lowest != nil {
		if c.lowest = new(min(*c.lowest, *later.lowest)); *c.lowest < *later.lowest {
			c.Words = fmt.Sprintf("%s -> %s, and at its lowest %d", c.From, c.To, *c.lowest)
		}
	}
}

// Summary says what a folded line stands for.
func (l *Line) Summary() string {
	what := map[string]string{
		Control: "changes of control between the server and the client", late: "messages that are dropped as stale, or overtaken",
		moving: "moves", refused: "errors from the server", mentioned: "messages that name it and move nothing",
		vitals: "changes of vitals", ownVitals: "updates", attributes: "changes of attributes",
	}[l.Routine]
	return fmt.Sprintf("%d %s, until %.2f s", l.More+1, what, l.Until)
}
