package world

import (
	"github.com/acreplay/acreplay/sim/internal/geom"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/wire"
)

// inView reports whether a cell is in the player's landblock or one beside it (OBJ-15).
func (w *World) inView(cell wire.CellID) bool {
	if w.session.viewCentre == 0 {
		return true
	}
	x, y := geom.Landblock(cell)
	centreX, centreY := geom.Landblock(w.session.viewCentre)
	return max(x-centreX, centreX-x, y-centreY, centreY-y) <= 1
}

// placed updates the timers after the server gave o a position (OBJ-14).
func (w *World) placed(o *objects.Object) {
	w.moved(o)
	if !o.OutOfView {
		w.setInView(o, true)
	}
}

// moved updates the timers of all that o's change of cell takes into or out of view.
func (w *World) moved(o *objects.Object) {
	cell := o.Body.Position.Cell
	if o.GUID != w.Objects.Player {
		w.review(o)
	} else if w.session.viewCentre == 0 || cell>>16 != w.session.viewCentre>>16 {
		w.session.viewCentre = cell
		w.Objects.Sweep(len(w.Objects.Entries()))
		for _, other := range w.Objects.Entries() {
			if other.Body.InWorld() {
				w.review(other)
			}
		}
	}
}

func (w *World) review(o *objects.Object) {
	if inView := w.inView(o.Body.Position.Cell); inView == o.OutOfView {
		w.setInView(o, inView)
	}
}

// setInView cancels or starts the timers of o and its known children.
func (w *World) setInView(o *objects.Object, inView bool) {
	o.OutOfView = !inView
	w.setTimer(o, !inView)
	for _, g := range o.Children {
		if child := w.Objects.Known(g); child != nil {
			w.setTimer(child, !inView)
		}
	}
}

func (w *World) setTimer(o *objects.Object, running bool) {
	if running {
		w.Objects.StartTimer(o.GUID)
	} else {
		w.Objects.CancelTimer(o)
	}
}
