package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/gains"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/why"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// A page's budget, which keeps it under 10 MB however long the log.
const (
	rowBytesMax = 5 << 20
	spansMax    = 12_000
	lanesMax    = 500
	pointsMax   = 16_000
	namesMax    = 8_000
	gapsMax     = 500
	nameMax     = 100
)

// view is one log as the page shows it.
type view struct {
	Title    string              `json:"title"`
	Summary  string              `json:"summary"`
	Duration float64             `json:"duration"`
	Findings []*finding          `json:"findings"`
	Names    map[sim.GUID]string `json:"names"`
	Rows     []*row              `json:"rows"`
	// Outcomes holds the texts to which rows refer.
	Outcomes []string `json:"outcomes"`
	// Words holds those of the rows' lines.
	Words []string `json:"words"`
	Lanes []*lane  `json:"lanes"`
	// Paths holds where the client had the player, where it said that it was, and where the log's own client said so.
	Paths map[string][]point `json:"paths"`
	// Lacks says what the recording lacks, and Gaps from when to when.
	Lacks []string     `json:"lacks"`
	Gaps  [][2]float64 `json:"gaps"`
	// Stubs says what the messages without fields mean.
	Stubs []string `json:"stubs"`
	// LeftOut says what did not fit.
	LeftOut []string `json:"leftOut"`
}

// observer gathers a view from a replay's events and reports.
type observer struct {
	*view
	clock
	index    *names.Index
	state    *track.State
	outcomes *why.OutcomeReader
	rows     rowList
	lanes    laneSet
	witness  *witness

	predicted, sent, recorded path
}

func observe(part Part, client sim.Client, player sim.GUID, shares int) (*view, error) {
	index, err := names.Survey(part.Log, player, nil)
	if err != nil {
		return nil, err
	}
	result, err := replay.Play(part.Log, client, replay.Options{Player: player, KeepOccurrences: true})
	if err != nil {
		return nil, err
	}
	o := observer{index: index, state: track.New(client.Hello().Reports), outcomes: why.NewOutcomeReader(client), view: &view{
		Title: part.Title, Duration: seconds(result.Duration), Findings: findingsOf(part, result, shares), Names: map[sim.GUID]string{}, LeftOut: []string{},
		Summary: fmt.Sprintf("%d messages from the server and %d from the client, in %.2f s, played on %s", result.MessagesIn, result.MessagesOut, result.Duration.Seconds(), result.Client.Name),
	}}
	journey := why.NewTeller(why.Question{Object: cmp.Or(index.Player(), player), Label: sim.GUID.String, Player: player}, part.Log, client)
	deals := gains.NewLister()
	if err := o.rows.plan(part.Log, player, o.Findings, rowBytesMax/shares, &o.clock, func(r *replay.Record) {
		journey.Foresee(r)
		deals.Add(r)
	}); err != nil {
		return nil, err
	}
	o.lanes.start(o.Findings, o.index, lanesMax/shares+1, spansMax/shares+1)
	for _, p := range o.paths() {
		p.most = pointsMax/shares + 2
	}
	o.witness = newWitness(o.Findings, o.state)
	o.state.Follows = o.follows
	if err := o.play(part.Log, client, player, journey); err != nil {
		return nil, err
	}
	o.addStories(journey.Life(), deals.Deals())
	if err := cmp.Or(o.addEvidence(part, client, player, result.Duration), o.addGaps(part.Log, player)); err != nil {
		return nil, err
	}
	o.finish()
	return o.view, nil
}

// play gives the log's timeline to the observer, and to the teller of the player's journey.
func (o *observer) play(log *replay.Log, client sim.Client, player sim.GUID, journey *why.Teller) error {
	reported := func(now time.Duration, r *sim.Report) {
		o.report(now, r)
		journey.Report(now, r)
	}
	return timeline.Play(log, client, timeline.Options{Player: player, EveryState: true, Reported: reported}, func(e *timeline.Event) error {
		o.event(e)
		return journey.Event(e)
	})
}

// follows reports whether a change of an object can show on the page. In a crowd, nearly all are strangers who walk.
func (o *observer) follows(g sim.GUID) bool {
	if g == o.state.Player || o.outcomes.AwaitsChange() || o.witness.examines(g) || !o.state.HasOnlyMoved(g) {
		return true
	}
	moved := o.state.Mirror.Get(g)
	return moved.Container != 0 || moved.Wielder != 0
}

func (o *observer) paths() map[string]*path {
	return map[string]*path{"predicted": &o.predicted, "sent": &o.sent, "recorded": &o.recorded}
}

func (o *observer) event(e *timeline.Event) {
	o.follow(e)
	o.outcomes.Event(e, o.state)
	o.witness.event(e)
	switch e.Kind {
	case timeline.Released:
		fate := why.Fate(e.Decision.Verdict, e.Message, o.state.Get(e.Object).Stamps)
		o.rows.addNote(e.Record, fmt.Sprintf("its wait is over at %.2f s: %s", e.Time.Seconds(), fate))
	case timeline.Expired:
		o.rows.addEvent(&row{moment: o.at(e.Time), Kind: "timer", Object: e.Object, Text: "the timer of " + e.Object.String() + " runs out"})
	case timeline.Sent:
		m := e.Message
		o.rows.addEvent(&row{moment: o.at(e.Time), Kind: "sent", Object: m.Subject, Text: m.String()})
		o.sent.addSample(o.at(e.Time), m)
	case timeline.Out:
		o.recorded.addSample(o.at(e.Time), e.Message)
		o.predicted.lifted = true
	default:
	}
}

func (o *observer) report(now time.Duration, r *sim.Report) {
	at := o.at(now)
	o.Duration = max(o.Duration, at.Time)
	o.witness.apply(now, r, func(before, after *track.Object) {
		o.outcomes.Changed(before, after)
		if after.GUID == o.state.Player {
			o.predicted.add(at, after.Cell, after.Origin)
		} else {
			o.lanes.note(at, after, o.state)
		}
		if o.stepRecord != 0 && isMoreThanMoved(before, after) {
			o.rows.noteChanged(o.stepRecord, after.GUID)
		}
	})
	o.rows.noteOutcome(o.stepRecord, o.outcomes.Take())
	o.stepRecord = 0
}

// isMoreThanMoved reports whether a change is one that 'why' tells of.
func isMoreThanMoved(before, after *track.Object) bool {
	return before.Known != after.Known || before.Triple() != after.Triple() || before.Stack != after.Stack || before.Parent != after.Parent ||
		before.State != after.State || before.Deadline != after.Deadline || (before.Cell == 0) != (after.Cell == 0)
}

// addStories notes on the rows what 'why' says of the player's journey, and what 'gains' lists.
func (o *observer) addStories(life *why.Life, deals []*gains.Deal) {
	for _, e := range life.Entries {
		if e.Topic != "" {
			o.rows.addNote(e.Record, strings.ReplaceAll(strings.Join(e.Notes, "; "), "\n", " "))
		}
	}
	for _, d := range deals {
		o.rows.addNote(d.Record, d.Words(sim.GUID.String))
	}
}

func (o *observer) addGaps(log *replay.Log, player sim.GUID) error {
	problems, dark, err := log.Lacks(player)
	o.Lacks, o.Gaps = []string{}, [][2]float64{}
	for _, p := range problems {
		o.Lacks = append(o.Lacks, p.Text)
	}
	for from, until := range dark.Stretches(gap.Inbound | gap.Outbound | gap.Timing) {
		if len(o.Gaps) == gapsMax {
			o.LeftOut = append(o.LeftOut, fmt.Sprintf("Only %d of the recording's gaps are drawn.", gapsMax))
			break
		}
		o.Gaps = append(o.Gaps, [2]float64{seconds(from), seconds(until)})
	}
	return err
}

func (o *observer) finish() {
	o.Rows, o.Outcomes, o.Lanes, o.Paths = o.rows.inOrder(), o.rows.outcomes, o.lanes.shown(), map[string][]point{}
	said := []string{o.rows.leftOut(), o.lanes.leftOut()}
	for _, which := range slices.Sorted(maps.Keys(o.paths())) {
		p := o.paths()[which]
		o.Paths[which], said = append([]point{}, p.points...), append(said, p.leftOut(which))
	}
	o.LeftOut = append(o.LeftOut, slices.DeleteFunc(said, func(text string) bool { return text == "" })...)
	o.Stubs = slices.DeleteFunc([]string{o.rows.stubs.Lost(), o.rows.stubs.Withheld()}, func(text string) bool { return text == "" })

	for _, f := range o.Findings {
		f.Finding.Message = o.index.Annotate(f.Finding.Message)
		for _, occurrence := range f.Occurrences {
			o.name(occurrence.Object)
			o.nameAllIn(fmt.Sprint(occurrence.Evidence))
		}
	}
	for _, l := range o.Lanes {
		o.name(l.Item)
		for _, s := range l.Spans {
			o.name(s.Holder)
		}
	}
	for _, r := range o.Rows {
		r.Packed = o.rows.words.pack(r.Text)
		o.name(r.Object)
		o.nameAllIn(r.Note)
		for _, g := range r.Changed {
			o.name(g)
		}
	}
	o.Words = o.rows.words.words
	o.nameAllIn(strings.Join(o.Words, " "))
}

func (o *observer) nameAllIn(text string) {
	for g := range names.GUIDsIn(text) {
		o.name(g)
	}
}

func (o *observer) name(g sim.GUID) {
	if text := o.index.Name(g); text != "" && len(o.Names) < namesMax {
		o.Names[g] = shorten(text, nameMax)
	}
}

func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

func seconds(d time.Duration) float64 {
	return float64(d.Round(time.Millisecond).Milliseconds()) / 1000
}
