package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/track"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// A page's budget, which keeps it under 10 MB however long the log.
const (
	messageBytesMax = 5 << 20
	spansMax        = 12_000
	lanesMax        = 500
	pointsMax       = 25_000
	namesMax        = 8_000
	textMax         = 300
)

// view is one log as the page shows it.
type view struct {
	Title    string               `json:"title"`
	Summary  string               `json:"summary"`
	Duration float64              `json:"duration"`
	Findings []invariants.Finding `json:"findings"`
	Names    map[sim.GUID]string  `json:"names"`
	Messages []message            `json:"messages"`
	Lanes    []*lane              `json:"lanes"`
	// Predicted is where the client had the player, and Recorded where the log's own client said it was.
	Predicted []point `json:"predicted"`
	Recorded  []point `json:"recorded"`
	// LeftOut says what did not fit.
	LeftOut []string `json:"leftOut"`
}

// observer gathers a view from a replay's events and reports.
type observer struct {
	*view
	index    *names.Index
	state    *track.State
	messages messageList
	lanes    laneSet
	// predicted and recorded are the paths so far.
	predicted, recorded path
}

func observe(part Part, client sim.Client, player sim.GUID, shares int) (*view, error) {
	result, err := replay.Play(part.Log, client, replay.Options{Player: player})
	if err != nil {
		return nil, err
	}
	if part.Findings == nil {
		part.Findings = result.Findings
	}
	o := observer{state: track.New(client.Hello().Reports), view: &view{
		Title: part.Title, Duration: result.Duration.Seconds(), Findings: append([]invariants.Finding{}, part.Findings...),
		Summary: fmt.Sprintf("%d messages in, %d out, %.2f s, on %s", result.MessagesIn, result.MessagesOut, result.Duration.Seconds(), result.Client.Name),
		Names:   map[sim.GUID]string{}, LeftOut: []string{},
	}}
	if o.index, err = names.Read(part.Log); err != nil {
		return nil, err
	}
	if err := o.messages.plan(part.Log, player, o.Findings, messageBytesMax/shares); err != nil {
		return nil, err
	}
	o.lanes.start(o.Findings, lanesMax/shares+1, spansMax/shares+1)
	o.predicted.most, o.recorded.most = pointsMax/shares+2, pointsMax/shares+2
	if err := timeline.Play(part.Log, client, timeline.Options{Player: player, Reported: o.report}, o.event); err != nil {
		return nil, err
	}
	o.finish()
	return o.view, nil
}

func (o *observer) event(e *timeline.Event) error {
	if e.Message == nil {
		return nil
	}
	m := wire.Of(wire.In, e.Message)
	o.messages.note(e, m, o.state.Get(m.Subject).Stamps)
	if e.Kind != timeline.Out {
		return nil
	}
	switch sample := m.Body.(type) {
	case *wire.MoveToState:
		o.recorded.add(e.Time, sample.Position.Cell, sample.Position.Origin)
	case *wire.AutonomousPosition:
		o.recorded.add(e.Time, sample.Position.Cell, sample.Position.Origin)
	}
	o.predicted.lift()
	return nil
}

func (o *observer) report(now time.Duration, r *sim.Report) {
	o.Duration = max(o.Duration, now.Seconds())
	o.state.Apply(r, func(_, after *track.Object) {
		if after.GUID == o.state.Player {
			o.predicted.add(now, after.Cell, after.Origin)
		} else {
			o.lanes.note(now, after, o.state)
		}
	})
}

func (o *observer) finish() {
	o.Messages, o.Lanes = o.messages.kept, o.lanes.shown()
	o.Predicted, o.Recorded = append([]point{}, o.predicted.points...), append([]point{}, o.recorded.points...)
	for _, said := range []string{o.messages.leftOut(), o.lanes.leftOut(), o.predicted.leftOut("predicted"), o.recorded.leftOut("recorded")} {
		if said != "" {
			o.LeftOut = append(o.LeftOut, said)
		}
	}
	name := func(g sim.GUID) {
		if text := o.index.Name(g); text != "" && len(o.Names) < namesMax {
			o.Names[g] = shorten(text, textMax/3)
		}
	}
	for i := range o.Findings {
		o.Findings[i].Message = o.index.Annotate(o.Findings[i].Message)
	}
	for _, l := range o.Lanes {
		name(l.Item)
		for _, s := range l.Spans {
			name(s.Holder)
		}
	}
	for i := range o.Messages {
		name(o.Messages[i].Object)
	}
}

func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

// point is a time and a place, in metres from the map's corner. The fourth
// number is 1 where the line does not lead to it.
type point [4]float64

// path is a line of points, thinned by half whenever it gets too long.
type path struct {
	points []point
	most   int
	// gap is the least distance between two points, and lifted says that the next starts a new line.
	gap    float64
	lifted bool
	halved int
}

// jump is the distance beyond which two points are not joined, as across a teleport.
const jump = 60

func (p *path) lift() { p.lifted = true }

func (p *path) add(now time.Duration, cell sim.CellID, origin [3]float32) {
	x, y := 192*float64(cell>>24)+float64(origin[0]), 192*float64(cell>>16&0xFF)+float64(origin[1])
	if cell == 0 || !(math.Abs(x)+math.Abs(y) < 1e6) {
		return
	}
	next := point{seconds(now), math.Round(x*10) / 10, math.Round(y*10) / 10, 1}
	if n := len(p.points); n > 0 {
		apart := math.Hypot(x-p.points[n-1][1], y-p.points[n-1][2])
		if apart < max(p.gap, 0.25) {
			return
		}
		if apart < jump+p.gap && (!p.lifted || p.halved > 0) {
			next[3] = 0
		}
	}
	if p.points, p.lifted = append(p.points, next), false; len(p.points) > p.most {
		p.halve()
	}
}

func (p *path) halve() {
	kept := 0
	for i := 1; i < len(p.points); i += 2 {
		p.points[i][3] = max(p.points[i][3], p.points[i-1][3]*float64(min(1, p.halved)))
		p.points[kept], kept = p.points[i], kept+1
	}
	p.points, p.halved, p.gap = slices.Clip(p.points[:kept]), p.halved+1, 2*max(p.gap, 0.25)
}

func (p *path) leftOut(which string) string {
	if p.halved == 0 {
		return ""
	}
	return fmt.Sprintf("The %s path is thinned to points at least %g m apart.", which, p.gap)
}
