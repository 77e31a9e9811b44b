package canary_test

import (
	"math"
	"slices"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	player = simtest.Player
	rival  = simtest.Rival
	bow    = simtest.Bow
	ring   = simtest.Ring
	pack   = simtest.Pack
	chest  = simtest.Chest
	coins  = simtest.Coins

	leftFinger sim.EquipMask = 0x40000
)

// edit changes one object, while it is known.
func edit(g sim.GUID, change func(*sim.Object)) func(*sim.Report) {
	return func(r *sim.Report) {
		if o := r.Object(g); o != nil {
			change(o)
		}
	}
}

func both(a, b func(*sim.Report)) func(*sim.Report) {
	return func(r *sim.Report) { a(r); b(r) }
}

func stamp(g sim.GUID, channel wire.Channel, to sim.Stamp) func(*sim.Report) {
	return edit(g, func(o *sim.Object) { o.Stamps[channel] = to })
}

func lose(g sim.GUID) func(*sim.Report) {
	return func(r *sim.Report) {
		r.Objects = slices.DeleteFunc(r.Objects, func(o sim.Object) bool { return o.GUID == g })
	}
}

func list(container sim.GUID, items ...sim.GUID) func(*sim.Report) {
	return func(r *sim.Report) {
		r.Lists = slices.DeleteFunc(r.Lists, func(l sim.Lists) bool { return l.Container == container })
		r.Lists = append(r.Lists, sim.Lists{Container: container, Items: items})
	}
}

func equip(items ...sim.GUID) func(*sim.Report) {
	return func(r *sim.Report) {
		r.Equipment = nil
		for _, g := range items {
			r.Equipment = append(r.Equipment, sim.Placement{Item: g, Location: leftFinger})
		}
	}
}

func request(g sim.GUID) func(*sim.Report) {
	return func(r *sim.Report) { r.Request = sim.Request{Outstanding: g != 0, Item: g} }
}

func notices(change func([]sim.Notice) []sim.Notice) func(*sim.Report) {
	return func(r *sim.Report) {
		if len(r.Notices) > 0 {
			r.Notices = change(r.Notices)
		}
	}
}

func parent(g, to sim.GUID) func(*sim.Report) {
	return edit(g, func(o *sim.Object) { o.Parent = to })
}

func children(g sim.GUID, to ...sim.GUID) func(*sim.Report) {
	return edit(g, func(o *sim.Object) { o.Children = to })
}

// after changes the object g in the report of each step of a kind.
func after(kind sim.StepKind, g sim.GUID, change func(*sim.Object)) simtest.Tampering {
	return func(step *sim.Step, r *sim.Report) {
		if step.Kind == kind {
			change(r.Object(g))
		}
	}
}

func everyTick(change func(*sim.Tick)) simtest.Tampering {
	return func(_ *sim.Step, r *sim.Report) {
		for i := range r.Ticks {
			change(&r.Ticks[i])
		}
	}
}

// alsoSend adds a message about the player to the report of each step of a kind.
func alsoSend(kind sim.StepKind, build func(wire.Position) wire.Body) simtest.Tampering {
	return func(step *sim.Step, r *sim.Report) {
		if o := r.Object(player); step.Kind == kind {
			body := build(wire.Position{Cell: o.Cell, Origin: o.Origin, Rotation: o.Rotation})
			r.Sent = append(slices.Clone(r.Sent), sim.Sent{Step: r.Step - 1, Message: wire.New(body)})
		}
	}
}

func positionReport(p wire.Position) wire.Body { return &wire.AutonomousPosition{Position: p} }

func jumpReport(p wire.Position) wire.Body { return &wire.Jump{Position: p} }

func alsoPlay(p sim.Played) simtest.Tampering {
	return func(step *sim.Step, r *sim.Report) {
		if step.Kind == sim.StepIn {
			r.Played = append(r.Played, p)
		}
	}
}

func putInWorld(o *sim.Object) {
	o.Cell, o.Origin, o.Rotation = 0xA9B4001F, [3]float32{84, 150, 94}, [4]float32{1}
}

func faceEast(o *sim.Object) { o.Rotation = [4]float32{math.Sqrt2 / 2, 0, 0, -math.Sqrt2 / 2} }

// neverEndingTurn keeps the rival in its turn node once it has turned.
func neverEndingTurn(step *sim.Step, r *sim.Report) {
	o := r.Object(rival)
	if o.Motion.Node != sim.NoNode || o.Rotation[0] == 1 {
		return
	}
	o.Motion.Node, o.Motion.Heading, o.Motion.Turn = sim.TurnNode, 45, sim.Axis{Command: wire.TurnRight, Speed: 1}
	if step.Kind == sim.StepAdvance && len(r.Ticks) == 1 {
		r.Ticks = append(r.Ticks, r.Ticks[0])
		r.Ticks[1].Object = rival
	}
}

// keepForEver goes on reporting an object as it last was.
func keepForEver(g sim.GUID) func(*sim.Report) {
	var last sim.Object
	return func(r *sim.Report) {
		if o := r.Object(g); o != nil {
			last = *o
		} else {
			r.Objects = append(r.Objects, last)
		}
	}
}
