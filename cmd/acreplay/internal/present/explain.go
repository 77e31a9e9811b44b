package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/diff"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/why"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/sim"
)

// Life prints an object's life, an event a line.
func (p *Printer) Life(life *why.Life, index *names.Index, log string) {
	p.Linef("%s in %s\n", index.Label(life.GUID), log)
	var rows [][]string
	for i := 0; i < len(life.Entries); i++ {
		if period, times := repeats(life.Entries, i); times > 0 {
			i += period*times - 1
			what := map[int]string{1: "the line above", 2: "the two lines above"}[period]
			rows = append(rows, []string{fmt.Sprintf("%8.2f s", life.Entries[i].Time), "", "...", fmt.Sprintf("%s, %s by now", what, words.Count(times, "more time"))})
			continue
		}
		e := life.Entries[i]
		var words []string
		for _, c := range e.Changes {
			words = append(words, changeInWords(c))
		}
		record := ""
		if e.Record != 0 {
			record = fmt.Sprintf("#%d", e.Record)
		}
		text := index.Annotate(strings.Join(append(words, e.Notes...), "; "))
		rows = append(rows, []string{fmt.Sprintf("%8.2f s", e.Time), record, e.What, indented(text, "            ")})
	}
	p.Table(rows)
	if len(rows) > 0 {
		p.Linef("")
	}
	if life.Movements > 0 {
		p.Linef("%s only moved it; the field origin shows them.", words.Count(life.Movements, "more message"))
	}
	p.Linef("At the end it is %s.", life.End)
}

// repeats says how often the one or two entries before at come again from there on, changing nothing.
func repeats(entries []why.Entry, at int) (period, times int) {
	for period = 1; period <= min(2, at); period++ {
		n := 0
		for ; at+n < len(entries); n++ {
			a, b := &entries[at+n-period], &entries[at+n]
			if a.What != b.What || len(a.Changes)+len(b.Changes) > 0 || !slices.Equal(a.Notes, b.Notes) {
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
	case c.Field != "known":
		return fmt.Sprintf("%s: %s -> %s", c.Field, c.From, c.To)
	case strings.HasPrefix(c.To, "unknown"):
		return "destroyed"
	}
	return "appears, " + c.To
}

// Parting prints where two replays first differ, or that they do not.
func (p *Printer) Parting(d *diff.Parting, titles [2]string, label func(sim.GUID) string) {
	if d == nil {
		p.Linef("same: %s and %s agree at the end of every frame", titles[0], titles[1])
		return
	}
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
	if d.More > 0 {
		p.Linef("\nThey also differ on %s in that frame.", words.Count(d.More, "other object"))
	}
}
