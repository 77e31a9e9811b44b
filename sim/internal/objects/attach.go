package objects

import (
	"slices"

	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Attach takes child from wherever it is and hangs it on parent (ATT-1). An
// unknown child becomes a placeholder (ATT-3). It refuses a cycle, and gives false.
func (t *Table) Attach(child wire.GUID, parent *Object) bool {
	for depth, above := 0, parent; above != nil; depth, above = depth+1, t.Known(above.Parent) {
		if depth == maxDepth {
			t.Exceeded("levels of attachment", maxDepth)
		}
		if above.GUID == child || depth == maxDepth {
			return false
		}
	}
	if len(parent.Children) == maxChildren {
		t.Exceeded("children of one object", maxChildren)
	}
	o := t.await(child)
	t.LeaveWorld(o)
	o.Parent = parent.GUID
	t.Write(parent, trace.Place)
	parent.Children = append(parent.Children, child)
	return true
}

// Carrier returns the known object at the top of g's chain of parents, or nil.
func (t *Table) Carrier(g wire.GUID) *Object {
	o := t.Known(g)
	for depth := 0; o != nil && o.Parent != 0 && depth < maxDepth; depth++ {
		o = t.Known(o.Parent)
	}
	return o
}

// LeaveWorld makes o placeless and cancels its timer.
func (t *Table) LeaveWorld(o *Object) {
	t.Detach(o)
	t.CancelTimer(o)
	t.Write(o, trace.Place).Body.Position, o.OutOfView = wire.Position{}, false
}

// Detach takes o from its parent, if it has one.
func (t *Table) Detach(o *Object) {
	if o.Parent == 0 {
		return
	}
	if parent := t.Known(o.Parent); parent != nil {
		if i := slices.Index(parent.Children, o.GUID); i >= 0 {
			parent.Children = slices.Delete(t.Write(parent, trace.Place).Children, i, i+1)
		}
	}
	t.Write(o, trace.Place).Parent = 0
}

func (t *Table) releaseChildren(parent *Object) {
	if t.Bugs.Has(bug.OrphanedChild) {
		return
	}
	for _, g := range parent.Children {
		child := t.Write(t.Entry(g), trace.Place)
		child.Parent = 0
		switch {
		case child.Known:
			t.CancelTimer(child)
		case len(child.parked) == 0:
			// The attachment was all that this placeholder stood for.
			t.Forget(child)
		}
	}
	parent.Children = parent.Children[:0]
}
