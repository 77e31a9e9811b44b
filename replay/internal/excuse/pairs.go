package excuse

import "github.com/acreplay/acreplay/sim/wire"

// kind sorts messages as ORD-6 does.
type kind uint8

const (
	other kind = iota
	stamped
	creation
	deletion
	// placing is a move event or a list of contents.
	placing
	stack
	property
)

func kindOf(m *wire.Message) kind {
	if m.Is(wire.Stamped) {
		return stamped
	}
	switch m.Body.(type) {
	case *wire.CreateObject:
		return creation
	case *wire.DeleteObject:
		return deletion
	case *wire.PutObjInContainer, *wire.WieldObject, *wire.PutObjectIn3D, *wire.ViewContents, *wire.PlayerDescription:
		return placing
	case *wire.SetStackSize:
		return stack
	case *wire.PropertyInt, *wire.PropertyGUID:
		return property
	}
	return other
}

// harmless reports whether g ends the same when second, which was sent after
// first, is handled before it.
func (x *Excuses) harmless(first, second *message, g wire.GUID) bool {
	if _, wields := second.Body.(*wire.WieldObject); wields && first.unslots {
		return false
	}
	if first.Class == wire.ClassEvent && second.Class == wire.ClassEvent && first.Recipient == second.Recipient && second.Sequence < first.Sequence {
		return true // their numbers tell that second was in fact sent first
	}
	a, b := kindOf(first.Message), kindOf(second.Message)
	if op := x.emitted[first.ID].Op; op != 0 && op == x.emitted[second.ID].Op && x.baseline == nil {
		return (a != creation || b != deletion) && (a != deletion || b != creation)
	}
	return a == stamped && b == deletion || absorbs(first.Message, second.Message, g) || absorbs(second.Message, first.Message, g)
}

// absorbs reports whether m's own stamp makes its order with n harmless.
func absorbs(m, n *wire.Message, g wire.GUID) bool {
	with := kindOf(n)
	switch kindOf(m) {
	case stamped:
		return with == stamped || with == creation && n.Subject == g || with == placing || with == stack || with == property
	case stack:
		update, isInt := n.Body.(*wire.PropertyInt)
		return with == stack || n.Class == wire.ClassEvent || with == property && (!isInt || update.Key != wire.KeyStack)
	default:
		return false
	}
}

// relists reports whether m can change a list.
func relists(m *wire.Message) bool {
	switch body := m.Body.(type) {
	case *wire.UpdateObject, *wire.InventoryRemoveObject:
		return true
	case *wire.PropertyGUID:
		return body.Key == wire.KeyContainer || body.Key == wire.KeyWielder
	}
	k := kindOf(m)
	return k == creation || k == deletion || k == placing
}
