package why

import (
	"cmp"
	"slices"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/gains"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// Tell replays a log and answers a question.
func Tell(log *replay.Log, client sim.Client, q Question) (*Life, error) {
	t, deals := NewTeller(q, log, client), gains.NewLister()
	wantsDeals := q.Field == "" && !holdings.IsPlayer(q.Object)
	if err := log.ScanJoined(q.Player, func(r *replay.Record) error {
		if t.Foresee(r); wantsDeals {
			deals.Add(r)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	if err := t.play(log, client); err != nil {
		return nil, err
	}
	life := t.Life()
	t.addDeals(deals.Deals())
	return life, nil
}

// play follows the object, with its findings. Those are known only once a replay is over, but most objects have none.
func (t *Teller) play(log *replay.Log, client sim.Client) error {
	options := timeline.Options{Player: t.Player, Reported: t.Report}
	if replay.ReportsEveryStep(client.Hello()) {
		judged := options
		judged.Judged = func(result *replay.Result) { options.Findings = result.Findings }
		err := timeline.Play(log, client, judged, t.Event)
		if err != nil || !slices.ContainsFunc(options.Findings, func(f invariants.Finding) bool { return f.GUID == t.Object }) {
			return err
		}
		t.restart(client)
	} else {
		result, err := replay.Play(log, client, replay.Options{Player: t.Player})
		if err != nil {
			return err
		}
		options.Findings = result.Findings
	}
	return timeline.Play(log, client, options, t.Event)
}

// NewTeller returns a teller for a caller who scans and plays the log itself. It must be given each
// record with Foresee, and then the timeline with Event and Report.
func NewTeller(q Question, log *replay.Log, client sim.Client) *Teller {
	t := &Teller{Question: q, header: log.Header}
	t.restart(client)
	return t
}

// restart forgets a replay, but not the records.
func (t *Teller) restart(client sim.Client) {
	*t = Teller{Question: t.Question, header: t.header, timed: t.timed}
	t.life = Life{GUID: t.Object, Entries: []Entry{}}
	t.journey.portals = map[sim.GUID]place{}
	t.state = track.New(client.Hello().Reports)
	t.state.Follows = func(g sim.GUID) bool { return g == t.Object }
}

// Foresee takes the next record of Log.ScanJoined.
func (t *Teller) Foresee(r *replay.Record) {
	if t.isTimed(r) {
		t.timed.Add(r)
	}
}

// Life ends the replay, and returns the answer.
func (t *Teller) Life() *Life {
	t.flush()
	t.endJourney()
	t.life.End = cmp.Or(t.ownEnd(), t.end())
	return &t.life
}
