package world

import (
	"github.com/acreplay/acreplay/sim/internal/inventory"
	"github.com/acreplay/acreplay/sim/internal/objects"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// handleUI handles a game event or bare UI message about o, which is nil if unknown.
func (w *World) handleUI(msg *wire.Message, o *objects.Object) trace.Verdict {
	inv, rule := &w.Inventory, "INV-3"
	switch m := msg.Body.(type) {
	case *wire.PutObjInContainer:
		inv.MoveEvent(m.Item, inventory.Triple{Container: m.Container}, m.Slot, m.Type != 0)
	case *wire.WieldObject:
		inv.MoveEvent(m.Item, inventory.Triple{Wielder: w.Objects.Player, Location: m.Location}, 0, false)
	case *wire.PutObjectIn3D:
		inv.MoveEvent(m.Item, inventory.Triple{}, 0, false)
	case *wire.InventoryRemoveObject:
		inv.Remove(m.Item)
		rule = "INV-4"
	case *wire.PlayerDescription:
		w.Own.Describe(m, w.Objects.Now, w.Objects.Bugs)
		w.limitOwn()
		if w.Objects.Player == 0 {
			return verdict(trace.Lost, "INV-6")
		}
		inv.DescribePlayer(m)
		rule = "INV-6"
	case *wire.ViewContents:
		inv.View(m)
		rule = "INV-7"
	case *wire.CloseGroundContainer:
		inv.Close(m.Container)
		rule = "INV-8"
	case *wire.InventoryServerSaveFailed:
		inv.Refused()
		rule = "INV-14"
	case *wire.VendorInfo:
		w.leaveGround(0)
		inv.OpenShop(m)
		rule = "EXC-6"
	case *wire.RegisterTrade, *wire.AddToTrade, *wire.RemoveFromTrade, *wire.TradeFailure, *wire.TradeNotice, *wire.ClearTradeAcceptance, *wire.CloseTrade:
		inv.Trade(m)
		rule = "EXC-8"
	case *wire.CommenceAttack:
		w.Combat.Commence()
		rule = "CMB-5"
	case *wire.AttackDone:
		if player := w.player(); player != nil {
			w.Combat.Done(w.fighter(w.avatar(player)), m.Error)
		}
		rule = "CMB-5"
	case *wire.LogOff, *wire.ServerReady:
		w.endSession()
		rule = "OBJ-17"
	case *wire.PropertyInt, *wire.PropertyGUID, *wire.QualityUpdate:
		update, _ := msg.Quality()
		return w.quality(o, &update)
	case *wire.SpellbookChange, *wire.EnchantmentUpdate, *wire.EnchantmentRemoval, *wire.EnchantmentPurge:
		return w.magic(m)
	case *wire.UseDone:
		w.Own.AddBusy(-1)
		rule = "QUA-16"
	case *wire.SetStackSize:
		return w.stack(o, m)
	default:
		if msg.IsVendorInfo() {
			inv.OpenShop(nil)
		}
		return verdict(trace.Ignored, "")
	}
	return verdict(trace.Applied, rule)
}

func (w *World) stack(o *objects.Object, m *wire.SetStackSize) trace.Verdict {
	switch {
	case o == nil:
		return verdict(trace.Lost, "INV-10")
	case !w.Objects.AcceptProperty(o, objects.Property{Key: wire.KeyStack}, m.Stamp):
		return verdict(trace.Stale, "INV-10")
	case w.Inventory.SetStack(o, m.Size, m.Value):
		return verdict(trace.Applied, "INV-12")
	}
	return verdict(trace.Ignored, "INV-12")
}
