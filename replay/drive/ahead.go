package drive

import (
	"slices"

	"github.com/acreplay/acreplay/internal/jobs"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// A batch is worth another goroutine from so many steps or idle frames on, if a report of the last one had so many objects on average.
	aheadSteps   = 128
	aheadObjects = 2
	// A load is passed on once it has so many reports and objects together.
	loadSize = 512
)

// Ahead returns the core as a client that takes its next steps while its reports are judged. Nobody
// else may look at the core, or trace it, meanwhile. Any other client stays as it is.
func Ahead(client sim.Client) sim.Client {
	if core, ok := client.(*sim.Core); ok {
		return &ahead{Core: core}
	}
	return client
}

type ahead struct {
	*sim.Core
	// reports and objects count those of the last batch.
	reports, objects int
	loads            jobs.Loads[load]
}

func (a *ahead) Run(steps []sim.Step, report func(*sim.Report)) error {
	busy := a.objects >= aheadObjects*a.reports
	a.reports, a.objects = 0, 0
	counted := func(r *sim.Report) {
		a.reports, a.objects = a.reports+1, a.objects+len(r.Objects)
		report(r)
	}
	if !busy || !isLong(steps) {
		return a.Core.Run(steps, counted)
	}
	return jobs.Ahead(&a.loads, func(l *load, pass func() (*load, error)) error {
		return a.Core.Run(steps, func(r *sim.Report) {
			if l.add(r); len(l.reports)+len(l.objects) >= loadSize {
				l, _ = pass() // only a panic calls it off
			}
		})
	}, func(l *load) error {
		for i := range l.reports {
			counted(&l.reports[i])
		}
		l.reports, l.objects, l.ticks = l.reports[:0], l.objects[:0], l.ticks[:0]
		return nil
	})
}

func isLong(steps []sim.Step) bool {
	return len(steps) >= aheadSteps || slices.ContainsFunc(steps, func(s sim.Step) bool { return s.Frames >= aheadSteps })
}

// load holds copies of some reports, with buffers for what most of them have.
type load struct {
	reports []sim.Report
	objects []sim.Object
	ticks   []sim.Tick
}

func (l *load) add(from *sim.Report) {
	if l.reports == nil {
		l.reports, l.objects, l.ticks = make([]sim.Report, 0, loadSize), make([]sim.Object, 0, 2*loadSize), make([]sim.Tick, 0, 2*loadSize)
	}
	l.reports = append(l.reports, *from)
	r := &l.reports[len(l.reports)-1]
	for part := range (r.QualitiesChanged | sim.FieldSingles).QualityParts { // no other part counts
		r.Qualities[part] = slices.Clone(r.Qualities[part])
	}
	r.Objects, r.Ticks = keep(&l.objects, r.Objects), keep(&l.ticks, r.Ticks)
	for i := range r.Objects {
		if o := &r.Objects[i]; o.Children != nil {
			o.Children = slices.Clone(o.Children)
		}
	}
	r.Lists, r.Sent, r.Equipment = slices.Clone(r.Lists), slices.Clone(r.Sent), slices.Clone(r.Equipment)
	for i, lists := range r.Lists {
		r.Lists[i].Items, r.Lists[i].Packs = slices.Clone(lists.Items), slices.Clone(lists.Packs)
	}
	for i, sent := range r.Sent {
		r.Sent[i].Message, _ = wire.Decode(wire.Out, sent.Message.Bytes()) // it has just been encoded
	}
	r.Gone, r.ListsGone, r.Notices, r.Played = slices.Clone(r.Gone), slices.Clone(r.ListsGone), slices.Clone(r.Notices), slices.Clone(r.Played)
	x := &r.Exchange
	x.Wares, x.Offers[0], x.Offers[1] = slices.Clone(x.Wares), slices.Clone(x.Offers[0]), slices.Clone(x.Offers[1])
}

// keep appends values to a buffer, and returns them there.
func keep[T any](buffer *[]T, values []T) []T {
	*buffer = append(*buffer, values...)
	return slices.Clip((*buffer)[len(*buffer)-len(values):])
}
