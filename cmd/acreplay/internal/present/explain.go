package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/diff"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/why"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/sim"
)

// Life prints an object's life, an event a line.
func (p *Printer) Life(life *why.Life, index *names.Index, log string) {
	p.Linef("%s in %s\n", index.Label(life.GUID), log)
	var rows [][]string
	lines := why.Fold(life.Entries)
	for i := 0; i < len(lines); i++ {
		if period, times := repeats(lines, i); times > 0 {
			i += period*times - 1
			what := map[int]string{1: "the line above", 2: "the two lines above"}[period]
			rows = append(rows, []string{fmt.Sprintf("%8.2f s", lines[i].Time), "", "...", fmt.Sprintf("%s, %s by now", what, words.Count(times, "more time"))})
			continue
		}
		e := lines[i]
		if e.More > 0 {
			e.Record, e.What, e.Fields, e.Notes = 0, "...", "", []string{e.Summary()}
		}
		var words []string
		if e.Routine != "" {
			e.Fields = clip(e.Fields, lineWidth) // nobody asked for them
		}
		for _, c := range e.Changes {
			words = append(words, changeInWords(c))
		}
		if words = append(words, e.Notes...); e.Fields != "" {
			words = append(words, e.Fields)
		}
		record := ""
		if e.Record != 0 {
			record = fmt.Sprintf("#%d", e.Record)
		}
		text := index.Annotate(strings.Join(words, "; "))
		rows = append(rows, []string{fmt.Sprintf("%8.2f s", e.Time), record, e.What, indented(text, "            ")})
	}
	p.Table(rows)
	if len(rows) > 0 {
		p.Linef("")
	}
	if slices.ContainsFunc(lines, func(l why.Line) bool { return l.More > 0 }) {
		p.Linef("--from and --to unfold a stretch, and --json lists all.")
	}
	if life.Movements > 0 {
		p.Linef("%s only moved it. Add the word origin to the command to see them.", words.Count(life.Movements, "more message"))
	}
	if life.Mentions > 0 {
		p.Linef("It is named in %s. Add the word messages to the command to see them.", words.Count(life.Mentions, "more message"))
	}
	p.Linef("At the end it is %s.", life.End)
}

// repeats says how often the one or two entries before at come again from there on, changing nothing.
func repeats(entries []why.Line, at int) (period, times int) {
	for period = 1; period <= min(2, at); period++ {
		n := 0
		for ; at+n < len(entries); n++ {
			a, b := &entries[at+n-period], &entries[at+n]
			if a.What != b.What || a.Fields != b.Fields || len(a.Changes)+len(b.Changes)+a.More+b.More > 0 || !slices.Equal(a.Notes, b.Notes) {
				break
			}
		}
		// A single line says more than the line that would stand for it.
		if n >= 2 {
			return period, n / period
		}
	}
	return 0, 0
}

func changeInWords(c why.Change) string {
	switch {
	case c.Words != "":
		return c.Field + ": " + c.Words
	case c.Field != "known":
		return fmt.Sprintf("%s: %s -> %s", c.Field, c.From, c.To)
	case strings.HasPrefix(c.To, "unknown"):
		return "destroyed"
	}
	return "appears, " + c.To
}

// partingsMax bounds the later differences that get a line each.
const partingsMax = 40

// Partings prints where two replays differ, or that they do not: the first that is not known in full, and a line for each later one.
func (p *Printer) Partings(all []*diff.Parting, titles [2]string, label func(sim.GUID) string) {
	fresh := slices.DeleteFunc(slices.Clone(all), func(d *diff.Parting) bool { return d.Known })
	switch {
	case len(all) == 0:
		p.Linef("same: %s and %s agree at the end of every frame", titles[0], titles[1])
		return
	case len(fresh) == 0:
		p.Linef("ok: %s and %s have %s, and no other", titles[0], titles[1], words.Count(len(all), "known difference"))
		return
	}
	p.parting(fresh[0], titles, label)
	later := fresh[1:]
	if len(later) > 0 {
		p.Linef("\nThen they part on:")
	}
	for _, d := range later[:min(len(later), partingsMax)] {
		line := fmt.Sprintf("%8.2f s  %s of %s: %s against %s", d.Time, d.Field, label(d.GUID), d.A.Value, d.B.Value)
		p.Linef("%s  (%s)", clip(line, lineWidth), cmp.Or(d.Root, d.Cause))
	}
	if len(later) > partingsMax {
		p.Linef("  and %d more; --json lists all", len(later)-partingsMax)
	}
	if known := len(all) - len(fresh); known > 0 {
		p.Linef("\nPassed over: %s.", words.Count(known, "known difference"))
	}
}

func (p *Printer) parting(d *diff.Parting, titles [2]string, label func(sim.GUID) string) {
	p.Linef("They part in frame %d, at %.2f s, on the field %s of %s.", d.Frame, d.Time, d.Field, label(d.GUID))
	for i, side := range []diff.Side{d.A, d.B} {
		p.Linef("\n%s: %s", titles[i], side.Value)
		switch {
		case side.Record != 0:
			p.Linef("  after #%d %s", side.Record, side.Cause)
		case side.Cause != "":
			p.Linef("  after %s", side.Cause)
		default:
			p.Linef("  nothing was about it in this frame")
		}
	}
	if d.Root != "" {
		p.Linef("\nThe finding behind it is %s", d.Root+meaningOf(d.Root))
	}
	if d.More > 0 {
		p.Linef("\nThey also differ on %s in that frame.", words.Count(d.More, "other object"))
	}
}
