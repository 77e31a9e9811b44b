package world

import (
	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/catalog"
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/internal/motion"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Played is an action or a planned forward command that a body played.
type Played struct {
	Object wire.GUID
	catalog.Plan
	Listed bool
	Stamp  uint16
}

// move applies a motion that passed its gates, and gives false for the player's own echo (MOT-13).
func (w *World) move(o *objects.Object, body *wire.MovementBody, autonomous bool) bool {
	isPlayer := o.GUID == w.Objects.Player
	if !isPlayer || w.Control.Observing {
		w.learnRunRate(o, body)
	}
	if isPlayer && autonomous && !w.has(bug.EchoApplied) {
		return false
	}
	s := &w.Objects.Write(o, trace.Motion).Motion
	s.Interrupt(body.Stance, w.Settings.Catalog)
	switch body.Type {
	case wire.Interpreted:
		w.replaceMotion(o, body)
	case wire.MoveToObject, wire.TurnToObject:
		w.startMoveTo(o, body, w.target(body.Target))
	case wire.MoveToPosition, wire.TurnToHeading:
		w.startMoveTo(o, body, motion.Target{})
	}
	if isPlayer {
		w.Control.DropCharge(w.avatar(o))
		if body.Type == wire.Interpreted {
			s.LongJump = body.Options&wire.OptionLongJump != 0
		}
		w.Control.LoseControl()
	}
	w.wake(o)
	return true
}

// learnRunRate takes the run rate of a remote body, or of an observed player, from the server's motion (MOT-6, OBS-6).
func (w *World) learnRunRate(o *objects.Object, body *wire.MovementBody) {
	switch {
	case body.Type == wire.MoveToObject || body.Type == wire.MoveToPosition:
		o.Motion.RunRate = geom.OrZero(body.RunRate)
	case body.Type == wire.Interpreted && body.State.Forward == wire.RunForward.Short():
		o.Motion.RunRate = geom.OrZero(body.State.ForwardSpeed)
	}
}

func (w *World) replaceMotion(o *objects.Object, body *wire.MovementBody) {
	s, state := &o.Motion, &body.State
	s.Replace(state, w.Settings.Catalog)
	// ACE sends swings as forward commands (CMB-8).
	if w.Settings.Catalog.Plan(state.Forward, 0).Kind != "" {
		w.play(o, wire.Action{Command: state.Forward, Speed: state.ForwardSpeed}, false)
	}
	for _, action := range state.Actions {
		fresh := s.AcceptAction(action, o.GUID == w.Objects.Player) || w.has(bug.UngatedActions)
		if fresh && !refusesActions(o) {
			w.play(o, action, true)
		}
	}
	if target := w.target(body.Target); target.Object != 0 && target.Object != o.GUID && o.Body.InWorld() {
		s.StickTo(target.Object, w.Objects.Now)
	}
	s.LongJump = body.Options&wire.OptionLongJump != 0
}

func (w *World) startMoveTo(o *objects.Object, body *wire.MovementBody, target motion.Target) {
	if target.Object == o.GUID || !o.Body.InWorld() {
		o.Motion.StopCompletely()
		return
	}
	o.Motion.StartMoveTo(body, w.mover(o), target)
}

// play reports an action, which in the core is over at once (MOT-14).
func (w *World) play(o *objects.Object, action wire.Action, listed bool) {
	c, speed := w.Settings.Catalog, geom.OrZero(action.Speed)
	plan := c.Plan(action.Command, speed)
	plan.Command, plan.Speed = c.Resolve(action.Command, catalog.ClassAction), speed
	w.Played = append(w.Played, Played{o.GUID, plan, listed, action.Stamp})
}

// refusesActions reports whether o is a creature in the air, which plays no actions (MOT-9).
func refusesActions(o *objects.Object) bool {
	return isCreature(o) && o.Body.Is(wire.StateGravity) && o.Body.InWorld() && !o.Body.Grounded
}

func isCreature(o *objects.Object) bool {
	return o.Item.Type&wire.TypeCreature != 0 || o.Item.Behavior&wire.BehaviorPlayer != 0
}

// sizeOf stands in for the sizes in the game's data files (POS-11).
func sizeOf(o *objects.Object) geom.Cylinder {
	if !isCreature(o) {
		return geom.Cylinder{}
	}
	return geom.Cylinder{Radius: float32(0.48 * o.Body.Scale), Height: float32(1.835 * o.Body.Scale)}
}

func (w *World) mover(o *objects.Object) motion.Mover {
	return motion.Mover{Body: &o.Body, Size: sizeOf(o), Now: w.Objects.Now}
}

// target returns g, or whatever carries it, as something to move to. One that is nowhere is unknown (MTO-2).
func (w *World) target(g wire.GUID) motion.Target {
	o := w.Objects.Carrier(g)
	if o == nil || !o.Body.InWorld() {
		return motion.Target{}
	}
	return motion.Target{Object: o.GUID, Position: o.Body.Position, Size: sizeOf(o)}
}
