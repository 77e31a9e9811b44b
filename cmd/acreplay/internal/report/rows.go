package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/arrival"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/stubs"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/why"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// neighbours is how many records on either side of a finding are shown before any other.
	neighbours = 40
	// rowBytes is about what a row takes in the page beside its text.
	rowBytes = 70
	// textMax is more than the line of any real message, and changedMax than the objects that most change.
	textMax    = 20_000
	changedMax = 200
)

// row is a record of the log, or something that the client did by itself. Its keys are short, since there are many.
type row struct {
	moment
	// ID is the record's, if it is one and that is not its Place.
	ID uint32 `json:"i,omitempty"`
	// Kind is "world", "ui", "event", "out", "input", "sent" or "timer".
	Kind   string   `json:"k"`
	Object sim.GUID `json:"-"`
	Text   string   `json:"-"`
	// Packed is Text as a wordList packs it.
	Packed string `json:"x"`
	// Full is a modelled message's line with every field, if that says more and fits the page. It is packed by a wordList.
	Full string `json:"f,omitempty"`
	// Marks says whether it is a stub, a repeat or assumed.
	Marks []string `json:"m,omitempty"`
	// Rank is an inbound message's place in the order of sending, from 1. Overtaken says what passed it, and By is that record.
	Rank      int    `json:"e,omitempty"`
	Overtaken string `json:"v,omitempty"`
	By        uint32 `json:"b,omitempty"`
	// Outcome is an index into the view's, or 0.
	Outcome int    `json:"o,omitempty"`
	Note    string `json:"n,omitempty"`
	// Changed holds the objects that it changed without naming them.
	Changed []sim.GUID `json:"c,omitempty"`
}

// textSize is about what a text takes in the page, where an escape has up to six bytes.
func textSize(text string) int {
	size := len(text)
	for _, b := range []byte(text) {
		switch b {
		case '<', '>', '&':
			size += 5
		case '"', '\\':
			size++
		}
	}
	return size
}

func (r *row) size() int { return rowBytes + textSize(r.Text) + len(r.Overtaken) }

// rowList holds the rows that fit the page.
type rowList struct {
	kept     []*row
	byRecord map[uint32]*row
	outcomes []string
	numbers  map[string]int
	// spare is the budget for what the replay adds to the records.
	spare int
	// routine and others count the records that were left out, and added the rows and notes.
	routine, others, added int
	// withoutFull counts the rows whose full line did not fit.
	withoutFull int
	words       wordList
	fullLines   wire.Repeats[string]
	stubs       stubs.Count
}

// plan picks the records: all if they fit; else those around findings, then those that are not routine, from the start on.
// It calls also with each record.
func (l *rowList) plan(log *replay.Log, player sim.GUID, findings []*finding, budget int, c *clock, also func(*replay.Record)) error {
	var arrivals arrival.Arrivals
	// spelled holds the first rows, as far as they fit the budget.
	var spelled []*row
	total := 0
	if err := log.ScanJoined(player, func(r *replay.Record) error {
		if also(r); r.Kind == replay.RecordIn {
			arrivals.Add(r)
		}
		if total <= budget && (r.Message != nil || r.Input != nil) {
			spelled = append(spelled, spell(r))
			total += spelled[len(spelled)-1].size()
		}
		return nil
	}); err != nil {
		return err
	}
	places := arrivals.Places(log.Header)
	l.byRecord, l.outcomes, l.numbers, l.spare = map[uint32]*row{}, []string{""}, map[string]int{}, budget/5
	fits, nearBudget, wanted := total <= budget, budget/5, wantedRecords(findings)
	fullBudget := budget - total // full lines get only what the records leave
	return log.ScanJoined(player, func(r *replay.Record) error {
		if r.Message == nil && r.Input == nil {
			return nil
		}
		l.stubs.Add(r.Message)
		at, from := c.add(r.ID, r.Time), &budget
		switch {
		case !fits && wanted[r.ID] && nearBudget > 0:
			from = &nearBudget
		case !fits && isRoutine(r):
			l.routine++
			return nil
		case !fits && budget <= 0:
			l.others++
			return nil
		}
		var kept *row
		if at.Place <= len(spelled) {
			kept = spelled[at.Place-1]
		} else {
			kept = spell(r)
		}
		if kept.moment, kept.Rank = at, places[r.ID].Sent; int(r.ID) != at.Place {
			kept.ID = r.ID
		}
		if by := places[r.ID].Overtaker; by != nil {
			kept.Overtaken, kept.By = by.String(), by.Record
		}
		l.addFull(kept, r, &fullBudget)
		l.kept, l.byRecord[r.ID] = append(l.kept, kept), kept
		*from -= kept.size()
		return nil
	})
}

// addFull gives a row the fields that its short line leaves out. Those of positions and motions are in that line already.
func (l *rowList) addFull(kept *row, r *replay.Record, budget *int) {
	if m := r.Message; m == nil || m.IsStub() || !m.Kind.HasShortLine() || m.Is(wire.Routine) && m.Is(wire.Sample|wire.WritesPlace|wire.WritesMotion) {
		return
	}
	if *budget <= 0 {
		l.withoutFull++
		return
	}
	before := l.words.size
	kept.Full = l.fullLines.Of(r.Message, func(m *wire.Message) string {
		if full := shorten(m.FieldsLine(), textMax); len(full) > len(kept.Text) {
			return l.words.pack(full)
		}
		return ""
	})
	if kept.Full != "" {
		*budget -= len(kept.Full) + len(`,"f":""`) + l.words.size - before
	}
}

// wantedRecords returns those of every occurrence, and the neighbours of each finding's first.
func wantedRecords(findings []*finding) map[uint32]bool {
	wanted := map[uint32]bool{}
	for _, f := range findings {
		first := f.Finding.Record
		for id := max(first, neighbours) - neighbours; first != 0 && id <= first+neighbours; id++ {
			wanted[id] = true
		}
		for _, o := range f.Occurrences {
			wanted[o.Record] = true
		}
	}
	return wanted
}

var kinds = map[wire.Class]string{wire.ClassUI: "ui", wire.ClassWorld: "world", wire.ClassEvent: "event", wire.ClassOut: "out"}

func spell(r *replay.Record) *row {
	spelled := &row{}
	if r.Input != nil {
		spelled.Kind, spelled.Object, spelled.Text = "input", r.Input.Item, r.Input.String()
	} else {
		m := r.Message
		spelled.Kind, spelled.Object, spelled.Text = kinds[m.Class], m.Subject, shorten(m.String(), textMax)
		if m.LacksPayload() {
			spelled.Marks = append(spelled.Marks, "stub")
		}
	}
	if r.Repeat {
		spelled.Marks = append(spelled.Marks, "repeat")
	}
	if r.Assumed {
		spelled.Marks = append(spelled.Marks, "assumed")
	}
	if r.Delay != 0 {
		spelled.Marks = append(spelled.Marks, fmt.Sprintf("delayed %.3f s", r.Delay.Seconds()))
	}
	return spelled
}

func isRoutine(r *replay.Record) bool {
	return r.Message == nil && r.Input.Kind.Moves() || r.Message != nil && r.Message.IsRoutine()
}

// spend reports whether there is room to add so many bytes.
func (l *rowList) spend(size int) bool {
	if l.spare -= size; l.spare < 0 {
		l.added++
	}
	return l.spare >= 0
}

func (l *rowList) addEvent(r *row) {
	if l.spend(r.size()) {
		l.kept = append(l.kept, r)
	}
}

func (l *rowList) addNote(id uint32, note string) {
	if r := l.byRecord[id]; r != nil && l.spend(textSize(note)) {
		r.Note = strings.TrimPrefix(r.Note+"; "+note, "; ")
	}
}

func (l *rowList) noteChanged(id uint32, g sim.GUID) {
	const guidBytes = 13
	if r := l.byRecord[id]; r != nil && len(r.Changed) < changedMax && !strings.Contains(r.Text, g.String()) && l.spend(guidBytes) {
		r.Changed = append(r.Changed, g)
	}
}

func (l *rowList) noteOutcome(id uint32, outcome why.Outcome) {
	r, text := l.byRecord[id], outcome.String()
	if r == nil || text == "" {
		return
	}
	if l.numbers[text] == 0 && l.spend(len(text)) {
		l.numbers[text], l.outcomes = len(l.outcomes), append(l.outcomes, text)
	}
	r.Outcome = l.numbers[text]
}

// inOrder returns the rows by their moments. A record comes before what it led to.
func (l *rowList) inOrder() []*row {
	slices.SortStableFunc(l.kept, func(a, b *row) int { return cmp.Or(a.Place-b.Place, cmp.Compare(a.Time, b.Time)) })
	return append([]*row{}, l.kept...)
}

func (l *rowList) leftOut() string {
	const advice = " 'acreplay shrink --from --to' cuts out a stretch to report on."
	text := ""
	if l.routine > 0 {
		text = fmt.Sprintf("%d routine messages (positions, motions, sounds) are left out, except around findings.", l.routine)
	}
	if l.others > 0 {
		text += fmt.Sprintf(" So are the last %d others.", l.others)
	}
	if l.added > 0 {
		text += fmt.Sprintf(" The last %d notes, timers and messages of the client's are left out.", l.added)
	}
	if l.withoutFull > 0 {
		text += fmt.Sprintf(" The last %d modelled messages have only their short lines; 'acreplay show --full' prints all their fields.", l.withoutFull)
	}
	if l.others+l.added > 0 {
		text += advice
	}
	return strings.TrimSpace(text)
}
