package world

import (
	"math"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/clock"
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/internal/physics"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// activeRange is how far from the player a body still moves, in metres (CLK-4).
const activeRange = 96

// latest is where time stops, well before any deadline could overflow.
const latest = objects.Never / 2

// Tick is what one frame did with one clock.
type Tick struct {
	Object             wire.GUID
	Carried, Remainder float64
	clock.Quanta
}

// Advance lets time pass: the only way in which it does (CLK-6).
func (w *World) Advance(length time.Duration) {
	t := &w.Objects
	began := t.Now
	t.Now += min(max(length, 0), latest-t.Now)
	if player := w.player(); player != nil {
		if w.Control.Looking() && !w.Control.Observing {
			w.Control.SampleMouse(w.avatar(player), began)
		}
		if w.Combat.Ticking() {
			w.Combat.Tick(w.fighter(w.avatar(player)))
		}
		if steps(player) {
			w.tick(player, length)
		} else if player.Body.InWorld() {
			player.Dormant = true
		}
	}
	if len(w.awake) > 0 {
		w.stepOthers(length)
	}
	if t.NextDeadline() < t.Now {
		w.runTimers()
	}
	if w.has(bug.ReportBeforeInbound) {
		w.reportPosition()
	}
}

// EndFrame reports the position, now that inbound messages have had their say (CLK-5).
func (w *World) EndFrame() {
	if !w.has(bug.ReportBeforeInbound) {
		w.reportPosition()
	}
}

func (w *World) reportPosition() {
	now := w.Objects.Now
	if player := w.player(); player != nil && now > w.Control.ReportAfter(&player.Body, w.Objects.Bugs, now) {
		w.Control.Report(w.avatar(player))
	}
}

func (w *World) runTimers() {
	t := &w.Objects
	for o := t.NextExpired(); o != nil; o = t.NextExpired() {
		entry := trace.Entry{Verdict: verdict(trace.Expired, "OBJ-14"), Time: t.Now, Object: o.GUID, Known: o.Known}
		t.Trace.Begin()
		w.destroy(o)
		t.Trace.Add(entry)
	}
	for g := t.NextOverdue(); g != 0; g = t.NextOverdue() {
		send(&w.Outbox, &w.Outbox.forces, wire.ForceObjectDescSend{Object: g})
	}
}

// wake has frames look at o again, if it has anything to do. The player needs no waking.
func (w *World) wake(o *objects.Object) {
	if o.Awake || o.GUID == w.Objects.Player || asleep(o) {
		return
	}
	at, _ := slices.BinarySearch(w.awake, o.GUID)
	o.Awake, o.Clock, w.awake = true, clock.Clock{}, slices.Insert(w.awake, at, o.GUID)
	if len(w.awake) > maxAwake {
		w.Objects.Exceeded("moving objects", maxAwake)
	}
}

// asleep reports whether frames need not look at o. One that follows another stays awake, to learn of its loss.
func asleep(o *objects.Object) bool {
	return !o.Body.InWorld() || o.Motion.MoveTo.Target.Object == 0 && o.Motion.Stick.Target == 0 &&
		(o.Body.Is(wire.StateStatic) || o.Motion.AtRest(&o.Body))
}

func steps(o *objects.Object) bool {
	return o.Body.InWorld() && !o.Body.Is(wire.StateFrozen|wire.StateStatic)
}

// active is the activity gate for an object that is awake (CLK-4).
func active(o, player *objects.Object) bool {
	if player != nil && player.Body.InWorld() {
		return steps(o) && geom.Within(&player.Body.Position, &o.Body.Position, activeRange)
	}
	return steps(o) && !o.Dormant
}

// distanceToPlayer is beyond any range if the player is not in the world.
func (w *World) distanceToPlayer(o *objects.Object) float32 {
	if player := w.player(); player != nil && player.Body.InWorld() {
		return geom.Distance(player.Body.Position, o.Body.Position)
	}
	return math.MaxFloat32
}

// stepOthers runs the awake objects' quanta in guid order, and lets those at rest sleep.
func (w *World) stepOthers(length time.Duration) {
	kept, player := w.awake[:0], w.player()
	for _, g := range w.awake {
		o := w.Objects.Known(g)
		if !asleep(o) {
			if active(o, player) {
				w.tick(o, length)
			} else {
				o.Dormant = true
			}
		}
		if o.Awake = !asleep(o); o.Awake {
			kept = append(kept, g)
		} else {
			o.Dormant = false
		}
	}
	w.awake = kept
}

// tick gives an active object its frame. One that was inactive only starts its clock.
func (w *World) tick(o *objects.Object, length time.Duration) {
	if o.Dormant {
		o.Dormant, o.Clock = false, clock.Clock{}
		return
	}
	carried := o.Clock.Remainder
	quanta := o.Clock.Advance(length)
	if !w.Unwatched {
		w.Ticks = append(w.Ticks, Tick{o.GUID, carried, o.Clock.Remainder, quanta})
	}
	for i := 0; i < quanta.Count() && !o.Motion.AtRest(&o.Body); i++ {
		w.quantum(o, quanta.At(i))
	}
}

// quantum moves one body for q seconds: by its animation, path or stick, and then by physics (PHY-4).
func (w *World) quantum(o *objects.Object, q float32) {
	s, body, self := &w.Objects.Write(o, trace.Place).Motion, &o.Body, w.mover(o)
	cell := body.Position.Cell
	var offset physics.Offset
	s.RootOffset(body, &offset, q)
	if s.Path.Active() && body.Grounded {
		s.FollowPath(body, &offset, q)
	}
	if s.Stick.Target != 0 {
		offset = s.StickOffset(self, w.target(s.Stick.Target), q)
	}
	body.Step(&offset, q)
	if target := s.MoveTo.Target.Object; target != 0 {
		s.MoveTo.Track(w.target(target).Position, self.Now)
	}
	if s.MoveTo.Active() && body.Grounded {
		s.StepMoveTo(self)
	}
	if to, snaps := s.Path.Snap(); snaps {
		body.Place(to)
	}
	if self.Now > s.Stick.Until {
		s.Stick.Target = 0
	}
	if body.Position.Cell>>16 != cell>>16 {
		w.moved(o)
	}
}

// quietUntil returns a time up to which empty frames change nothing but the player's clock.
func (w *World) quietUntil() time.Duration {
	until := w.Objects.NextDeadline()
	if player := w.player(); player != nil {
		busy := w.Control.Looking() && !w.Control.Observing || w.Combat.Ticking()
		if busy || player.Body.InWorld() && player.Dormant == steps(player) || steps(player) && !player.Motion.AtRest(&player.Body) {
			return -1
		}
		until = min(until, w.Control.ReportAfter(&player.Body, w.Objects.Bugs, w.Objects.Now))
	}
	for _, g := range w.awake {
		if o := w.Objects.Known(g); !o.Dormant || asleep(o) || active(o, w.player()) {
			return -1
		}
	}
	return until
}

// Moving returns how many objects besides the player each frame looks at.
func (w *World) Moving() int { return len(w.awake) }

// QuietFrames returns how many of the next empty frames, up to limit, can be skipped.
func (w *World) QuietFrames(length time.Duration, limit int64) int64 {
	switch until := w.quietUntil(); {
	case until < w.Objects.Now:
		return 0
	case length <= 0 || until >= latest:
		return limit
	default:
		return min(limit, int64((until-w.Objects.Now)/length))
	}
}

// Skip stands for as many empty frames as QuietFrames allows, or fewer.
func (w *World) Skip(length time.Duration, frames int64) {
	switch t := &w.Objects; {
	case length <= 0:
	case frames > int64((latest-t.Now)/length):
		t.Now = latest
	default:
		t.Now += time.Duration(frames) * length
	}
	if player := w.player(); player != nil && steps(player) {
		player.Clock.Skip(length, frames)
	}
}
