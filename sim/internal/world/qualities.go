package world

import (
	"github.com/acreplay/acreplay/sim/internal/bug"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/internal/own"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// quality gates an update or a remove about o, which is nil if unknown, and gives it to the description and the player's tables (QUA-1 to QUA-6).
func (w *World) quality(o *objects.Object, u *wire.QualityUpdate) trace.Verdict {
	if u.Private {
		o = w.player()
	}
	switch {
	case o == nil:
		return verdict(trace.Lost, "INV-10")
	case !w.Objects.AcceptProperty(o, objects.Property{Type: u.Type, Key: u.Key}, u.Stamp):
		return verdict(trace.Stale, "INV-10")
	}
	v := w.redescribe(o, u)
	if o.GUID != w.Objects.Player {
		return v
	}
	if u.Type == wire.QualityPosition && u.Form == wire.FormWhole && o.Parent == 0 && w.has(bug.PropertyMovesPlayer) {
		w.place(o, u.Position)
	}
	isStored := w.Own.Update(u)
	w.limitOwn()
	switch {
	case u.Type == wire.QualityInt && u.Form == wire.FormWhole && u.Key == wire.KeyCombatMode:
		w.Combat.SetMode(wire.CombatMode(u.Number))
		return verdict(trace.Applied, "CMB-5")
	case !isStored:
		return verdict(trace.Ignored, "QUA-5")
	case u.Type > wire.QualityPosition:
		return verdict(trace.Applied, "QUA-5")
	}
	return verdict(trace.Applied, "QUA-2")
}

// redescribe applies an accepted update to its object's description.
func (w *World) redescribe(o *objects.Object, u *wire.QualityUpdate) trace.Verdict {
	switch inv := &w.Inventory; {
	case u.Form != wire.FormWhole:
	case inv.SetDetail(o, u):
		return verdict(trace.Applied, "QUA-1")
	case u.Type == wire.QualityGUID && inv.SetGUID(o, u.Key, wire.GUID(u.Number)), u.Type == wire.QualityInt && inv.SetInt(o, u.Key, uint32(u.Number)):
		return verdict(trace.Applied, "INV-11")
	case u.Type == wire.QualityGUID || u.Type == wire.QualityInt:
		return verdict(trace.Ignored, "INV-11")
	}
	return verdict(trace.Ignored, "QUA-1")
}

// magic handles an event about the spellbook or the enchantments.
func (w *World) magic(body wire.Body) trace.Verdict {
	v, bugs := verdict(trace.Applied, "QUA-9"), w.Objects.Bugs
	switch m := body.(type) {
	case *wire.SpellbookChange:
		w.Own.Learn(uint32(m.Spell), !m.Forgets)
		v.Rule = "QUA-8"
	case *wire.EnchantmentUpdate:
		if !w.Own.Enchant(m.Enchantments, w.Objects.Now, bugs) {
			v.Outcome = trace.Ignored
		}
	case *wire.EnchantmentRemoval:
		w.Own.Remove(m, bugs)
	case *wire.EnchantmentPurge:
		w.Own.Purge(m.OnlyBad, bugs)
		v.Rule = "QUA-11"
	}
	w.limitOwn()
	return v
}

func (w *World) limitOwn() {
	if w.Own.IsTooLarge() {
		w.Objects.Exceeded("entries in one of the player's tables", own.MaxEntries)
	}
}

// sent follows an action that the client has sent, or that it observes.
func (w *World) sent(m *wire.Message) {
	switch m.Body.(type) {
	case *wire.Use, *wire.UseWithTarget, *wire.CastSpell, *wire.Buy, *wire.Sell:
		w.Own.AddBusy(1)
	}
	w.Inventory.Sent(m)
}

// leaveGround tells the server that the client has stopped looking into its ground container, unless that is next (QUA-14).
func (w *World) leaveGround(next wire.GUID) {
	if ground := w.Inventory.Ground(); ground != 0 && ground != next {
		w.Outbox.post(&wire.NoLongerViewingContents{Container: ground})
	}
}
