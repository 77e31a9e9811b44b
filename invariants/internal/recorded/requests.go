package recorded

import (
	"cmp"
	"fmt"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/sim/wire"
)

// RuledOut says why the descriptions of its objects show that a request cannot be granted,
// or returns "". facts returns nil for an object that has not been described.
func RuledOut(request wire.Body, facts func(wire.GUID) *permit.Facts) string {
	var why [2]string
	switch m := request.(type) {
	case *wire.StackableMerge:
		why = [...]string{ruledOutMerge(m, facts(m.Item), facts(m.Target)), ruledOutAmount(m.Amount, facts(m.Item))}
	case *wire.PutItemInContainer:
		why[0] = ruledOutContainer(m.Item, m.Container, facts(m.Container))
	case *wire.StackableSplitToContainer:
		why = [...]string{ruledOutContainer(m.Item, m.Container, facts(m.Container)), ruledOutAmount(m.Amount, facts(m.Item))}
	case *wire.StackableSplitTo3D:
		why[0] = ruledOutAmount(m.Amount, facts(m.Item))
	case *wire.GiveObjectRequest:
		why[0] = ruledOutAmount(m.Amount, facts(m.Item))
	case *wire.GetAndWieldItem:
		why[0] = ruledOutSlot(m.Location, facts(m.Item))
	case *wire.StackableSplitToWield:
		why = [...]string{ruledOutSlot(m.Location, facts(m.Item)), ruledOutAmount(m.Amount, facts(m.Item))}
	}
	return cmp.Or(why[:]...)
}

func ruledOutMerge(m *wire.StackableMerge, item, target *permit.Facts) string {
	switch {
	case m.Item == m.Target:
		return "merges a stack with itself"
	case item != nil && target != nil && item.Class != target.Class:
		return fmt.Sprintf("merges a stack of class %d into one of class %d", item.Class, target.Class)
	}
	return ""
}

func ruledOutAmount(amount int32, item *permit.Facts) string {
	switch {
	case amount <= 0:
		return "moves no items"
	case item != nil && item.MaxStack > 0 && uint32(amount) > item.MaxStack:
		return fmt.Sprintf("moves more than the %d that such a stack can hold", item.MaxStack)
	}
	return ""
}

func ruledOutContainer(item, container wire.GUID, facts *permit.Facts) string {
	switch {
	case item == container:
		return "puts an item into itself"
	case facts != nil && facts.Type != 0 && !facts.IsPack() && facts.Type&(wire.TypeContainer|wire.TypeCreature) == 0 &&
		facts.Behavior&(wire.BehaviorPlayer|wire.BehaviorCorpse) == 0:
		return fmt.Sprintf("puts an item into %v, which is no container", container)
	}
	return ""
}

func ruledOutSlot(location wire.EquipMask, item *permit.Facts) string {
	if item == nil || item.ValidLocations == 0 {
		return ""
	}
	valid := item.ValidLocations
	if valid&wire.MeleeWeapon != 0 {
		valid |= wire.Shield // the off hand
	}
	if location&valid == 0 {
		return fmt.Sprintf("wields at %v an item that goes only at %v", location, item.ValidLocations)
	}
	return ""
}

// followDescriptions keeps what the server has said of each object.
func (j *Judge) followDescriptions(e wire.Entry) {
	if d := e.Description(); d != nil && !e.Assumed {
		j.described.set(d.Object, permit.FactsOf(&d.Weenie))
	} else if _, isDelete := e.Body.(*wire.DeleteObject); isDelete {
		j.described.places.Delete(e.Subject)
	}
}

// checkRequest flags a request that the client's own descriptions rule out (OUT-22).
func (j *Judge) checkRequest(e wire.Entry) {
	if _, isSplit := e.Body.(*wire.StackableSplitToWield); !isSplit && !e.Is(wire.Request) {
		return
	}
	if e.Modelled {
		return // generated play asks for the impossible on purpose
	}
	j.Tested[possibleRequest]++
	if why := RuledOut(e.Body, j.described.get); why != "" {
		j.flag(possibleRequest, e, "%s", why)
		j.breaches[len(j.breaches)-1].GUID = e.Subject
	}
}

// crossing is how long a message of the server's may take to be handled, and so cross one of the client's.
const crossing = 150 * time.Millisecond

// swing is an attack that the server has yet to answer.
type swing struct {
	// known is the time from which the client must know of it.
	known moment
	// moved is the MoveToState that set the player moving during it, while a CancelAttack may still follow.
	moved wire.Entry
}

// followSwing flags a player who begins to turn or walk during an attack, and does not cancel it (OUT-23).
func (j *Judge) followSwing(e wire.Entry) {
	s := &j.swing
	if s.moved.Message != nil && e.At-s.moved.At > crossing {
		j.flag(attackCancelled, s.moved, "sets the player moving during an attack, with no CancelAttack; the server goes on attacking")
		*s = swing{}
	}
	switch m := e.Body.(type) {
	case *wire.Attack:
		s.known = moment{e.At, true}
	case *wire.CommenceAttack:
		if !s.known.happened && !j.cancel.since(e.At-afterEffect) {
			s.known = moment{e.At + crossing, true}
		}
	case *wire.CancelAttack:
		*s, j.cancel = swing{}, moment{e.At, true}
	case *wire.AttackDone, *wire.ChangeCombatMode:
		*s = swing{}
	case *wire.MoveToState:
		if s.known.happened && e.At >= s.known.at && moving(&m.State) && !j.past.keys.moving() && !j.past.cancelled {
			j.Tested[attackCancelled]++
			s.moved = e
		}
	}
}
