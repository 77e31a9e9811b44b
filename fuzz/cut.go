package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/internal/shrink"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
)

// CutOptions says what a cut keeps: the life of Object, or a stretch of time, or that life within the stretch.
type CutOptions struct {
	Object sim.GUID
	// To is the log's end if 0.
	From, To time.Duration
	// Player is as in replay.Options.
	Player sim.GUID
}

// Cut returns the part of a log that the options ask for, with just what else
// it takes to replay to the same state: of the object at each of its changes,
// or else of everything at both ends of the stretch. Times stay as they are.
func Cut(ctx context.Context, log *replay.Log, client sim.Client, o CutOptions) (*replay.Log, error) {
	records, err := log.Joined(o.Player)
	if err = cmp.Or(err, drive.Check(client)); err != nil {
		return nil, err
	}
	if n := len(records); n > 0 && (o.To == 0 || o.To > records[n-1].Time) {
		o.To = records[n-1].Time
	}
	// The mark after the end says how long the last frames are.
	nextMark := slices.IndexFunc(records, func(r replay.Record) bool { return r.Kind == replay.RecordFrame && r.Time > o.To })
	var marks []replay.Record
	if nextMark >= 0 {
		marks = append(marks, records[nextMark])
	}
	records = append(slices.DeleteFunc(records, func(r replay.Record) bool { return r.Time > o.To || r.Expected != nil }), marks...)
	pinned := func(r *replay.Record) bool {
		return r.Kind == replay.RecordFrame || r.Time >= o.From && (o.Object == 0 || shrink.Names(r, o.Object) || r.Message != nil && r.Message.Mentions(o.Object))
	}
	if !slices.ContainsFunc(records, func(r replay.Record) bool { return r.Kind != replay.RecordFrame && pinned(&r) }) {
		return nil, fmt.Errorf("%s has no record to keep from %v to %v", log.Name, o.From, o.To)
	}
	c := cutting{CutOptions: o, client: client, player: replay.NewPlayer(client), header: log.Header}
	c.header = record.Derived(c.header)
	c.header.Shrunk, c.header.Order = true, ""
	for i := range records {
		records[i].Delay = 0
	}
	whole := replay.NewLog(log.Name, c.header, records)
	first, err := replay.StateAt(whole, client, o.From, replay.Options{})
	if err != nil {
		return nil, err
	}
	same, err := c.sameAs(whole)
	if err != nil {
		return nil, err
	}
	needed := func(g sim.GUID) bool { return o.Object == 0 && first.Object(g) != nil }
	return c.log(shrink.Prune(ctx, records, pinned, needed, func(candidate []replay.Record) bool {
		return same(c.log(candidate))
	})), nil
}

type cutting struct {
	CutOptions
	client sim.Client
	player *replay.Player
	header replay.Header
}

// log makes a log of the records, with their events numbered anew.
func (c *cutting) log(records []replay.Record) *replay.Log {
	records = slices.Clone(records)
	shrink.Renumber(records)
	return replay.NewLog("cut", c.header, records)
}

// measure returns, as text, something that a cut must keep the same.
type measure func(*replay.Log) (string, error)

// sameAs returns a test for the measures of whole, which stops at the first that differs.
func (c *cutting) sameAs(whole *replay.Log) (func(*replay.Log) bool, error) {
	measures := []measure{c.life}
	if c.Object == 0 {
		measures = []measure{c.stateAt(c.From), c.stateAt(c.To)}
	}
	want := make([]string, len(measures))
	for i, of := range measures {
		var err error
		if want[i], err = of(whole); err != nil {
			return nil, err
		}
	}
	return func(log *replay.Log) bool {
		for i, of := range measures {
			if got, err := of(log); err != nil || got != want[i] {
				return false
			}
		}
		return true
	}, nil
}

func (c *cutting) stateAt(at time.Duration) measure {
	return func(log *replay.Log) (string, error) {
		state, err := replay.StateAt(log, c.client, at, replay.Options{})
		if err != nil {
			return "", err
		}
		spelled, err := state.MarshalJSON()
		return string(spelled), err
	}
}

// life returns each state of the object in turn, where it stands after the last
// message about it, whether any rule was broken, and whether game events still wait.
func (c *cutting) life(log *replay.Log) (string, error) {
	var states []string
	var last string
	result, err := c.player.Play(log, replay.Options{Watch: func(now time.Duration, step *sim.Step, r *sim.Report) {
		at := slices.IndexFunc(r.Objects, func(o sim.Object) bool { return o.GUID == c.Object })
		if at < 0 || step.Kind != sim.StepIn {
			return
		}
		o := &r.Objects[at]
		state := fmt.Sprint(o.Triple(), o.Stack, o.Parent, o.Cell != 0, o.State, o.Stamps)
		if state != last && now >= c.From {
			states = append(states, state)
		}
		last = state
	}})
	if err != nil {
		return "", err
	}
	end, err := replay.StateAt(log, c.client, c.To, replay.Options{})
	if err != nil {
		return "", err
	}
	final := "unknown"
	if o := end.Object(c.Object); o != nil {
		final = fmt.Sprint(o.Triple(), o.Stack, o.Parent, o.Cell, o.Origin, o.Rotation, o.Velocity, o.State, o.Stamps, o.Openable, o.Icon, o.Structure)
	}
	return fmt.Sprint(states, final, listings(end, c.Object), result.Failed(), end.HeldEvents > 0), nil
}

// listings returns the containers that list g, and the player if its equipment does.
func listings(state *sim.State, g sim.GUID) []sim.GUID {
	var in []sim.GUID
	for _, l := range state.Lists {
		if slices.Contains(l.Items, g) || slices.Contains(l.Packs, g) {
			in = append(in, l.Container)
		}
	}
	if slices.ContainsFunc(state.Equipment, func(p sim.Placement) bool { return p.Item == g }) {
		in = append(in, state.Player)
	}
	return in
}
