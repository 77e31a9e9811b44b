package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

const waitOver = "its wait is over"

// fieldsWritten holds the fields of a story that go with each thing that a message can write.
var fieldsWritten = map[wire.Traits]string{
	wire.WritesOwner: "known container wielder location items packs equipment", wire.WritesStack: "stack", wire.WritesRequest: "request",
	wire.WritesPlace: "cell origin rotation parent stamps", wire.WritesMotion: "origin rotation stamps",
	wire.WritesVelocity: "velocity stamps", wire.WritesState: "state stamps", wire.WritesAppearance: "stamps",
}

// writes returns the fields that a message can write.
func writes(m *wire.Message) (fields string) {
	switch body := m.Body.(type) {
	case *wire.PropertyGUID:
		return map[uint32]string{wire.KeyContainer: "container", wire.KeyWielder: "wielder"}[body.Key]
	case *wire.PropertyInt:
		return map[uint32]string{wire.KeyLocation: "location", wire.KeyStack: "stack"}[body.Key]
	case *wire.CreateObject, *wire.UpdateObject, *wire.DeleteObject:
		return strings.Join(track.Fields, " ")
	case *wire.InventoryServerSaveFailed:
		fields = fieldsWritten[wire.WritesOwner] + " " // it tells why they stay
	}
	for trait, written := range fieldsWritten {
		if m.Is(trait) {
			fields += written + " "
		}
	}
	return fields
}

// matters reports whether the fate of a message bears on the question.
func (t *Teller) matters(m *wire.Message) bool {
	return t.Field == "" || t.Field == Messages || slices.Contains(strings.Fields(writes(m)), t.Field)
}

// fateOf says why a message had no effect when it came, or "" if it had, or was never meant to.
func fateOf(e *timeline.Event, m *wire.Message, o track.Object) string {
	switch d := e.Decision; {
	case d.Outcome == trace.Applied && e.Kind == timeline.Released:
		return waitOver
	case d.Outcome == trace.Applied:
		if refusal, ok := m.Body.(*wire.InventoryServerSaveFailed); ok {
			return "the server refuses" + errorInWords(refusal.Error)
		}
		if note := tradeNote(m); note != "" {
			return note
		}
		if !o.Known && m.Class == wire.ClassEvent && m.Subject == o.GUID && d.Rule == "INV-3" {
			return "the item is not known yet, so only lists change (INV-3)"
		}
	case d.Outcome != trace.Ignored:
		return Fate(d.Verdict, m, o.Stamps).String()
	case d.Rule == "INV-12":
		return "ignored: the size is above the item's largest (INV-12)"
	case d.Rule == "INV-11" && contradicts(m, &o):
		return "ignored: only move events place an item that the player has or has asked for (INV-11)"
	}
	return ""
}

func errorInWords(code uint32) string {
	if code == 0 {
		return ""
	}
	return " with error " + wire.ErrorName(code)
}

func tradeNote(m *wire.Message) string {
	switch body := m.Body.(type) {
	case *wire.AddToTrade:
		if body.Side == wire.OwnSide {
			return "it is in the player's offer"
		}
		return "it is in the partner's offer"
	case *wire.RemoveFromTrade:
		return "it is taken out of the offer"
	case *wire.TradeFailure:
		return "the server refuses to trade it" + errorInWords(body.Error)
	}
	return ""
}

// contradicts reports whether a placement property has another value than the object.
func contradicts(m *wire.Message, o *track.Object) bool {
	switch p := m.Body.(type) {
	case *wire.PropertyGUID:
		return p.Key == wire.KeyContainer && p.Value != o.Container || p.Key == wire.KeyWielder && p.Value != o.Wielder
	case *wire.PropertyInt:
		return p.Key == wire.KeyLocation && wire.EquipMask(p.Value) != o.Location
	}
	return false
}

// Fate returns what became of a message, given its object's stamps before it came.
func Fate(v trace.Verdict, m *wire.Message, stamps [wire.Channels]sim.Stamp) Outcome {
	return Outcome{Word: v.Outcome.String(), Reason: reason(v, m, stamps)}
}

// waitsFor says, by rule, why a message is parked, held or lost.
var waitsFor = map[string]string{
	"OBJ-12": "its object is not known yet", "ATT-2": "its parent or child is not known yet", "OBJ-8": "its parent is not known yet",
	"OBJ-13": "it is for a later instance of its object", "OBJ-16": "the login has not come yet",
	"ORD-2": "it waits for an earlier game event, or for the player", "INV-10": "its object is not known",
}

// reason is the part of a fate that follows the outcome, or "".
func reason(v trace.Verdict, m *wire.Message, stamps [wire.Channels]sim.Stamp) string {
	why := waitsFor[v.Rule]
	switch v.Outcome {
	case trace.Applied:
		return ""
	case trace.Ignored:
		if v.Rule == "" {
			return ""
		}
		why = "it changes nothing that is tracked"
	case trace.Stale:
		why = stale(v.Rule, m, stamps)
	default:
	}
	return fmt.Sprintf("%s (%s)", cmp.Or(why, "the client cannot take it yet"), v.Rule)
}

// stale names the stamp by which a message was dropped.
func stale(rule string, m *wire.Message, stamps [wire.Channels]sim.Stamp) string {
	_, channel, stamp, _ := m.SoleStamp()
	switch body := m.Body.(type) {
	case *wire.UpdatePosition:
		if stamp = body.Stamp; int16(body.TeleportStamp-stamps[wire.ChannelTeleport]) < 0 {
			channel, stamp = wire.ChannelTeleport, body.TeleportStamp
		}
	case *wire.PositionAndMovement:
		stamp = body.Position.Stamp
	case *wire.ParentEvent:
		if stamp = body.Stamp; int16(stamp-stamps[channel]) > 0 {
			return "it is for an earlier instance of the parent"
		}
	case *wire.UpdateMotion:
		if channel, stamp = wire.ChannelMovement, body.Stamp; int16(stamp-stamps[channel]) > 0 {
			channel, stamp = wire.ChannelServerControl, body.ServerControl
		}
	case *wire.PlayerTeleport:
		return "its teleport stamp is older than the player's"
	}
	switch rule {
	case "OBJ-3", "OBJ-8":
		return fmt.Sprintf("its instance stamp is older than the object's %d", stamps[wire.ChannelInstance])
	case "SND-16":
		return "its position is not valid"
	case "ORD-2":
		return fmt.Sprintf("game event %d has come before", m.Sequence)
	case "INV-10":
		return "its property stamp is older than the last one"
	}
	return fmt.Sprintf("its %v stamp %d is not newer than the object's %d", channel, stamp, stamps[channel])
}

// target returns the object that a request is aimed at, besides its item.
func target(m *wire.Message) sim.GUID {
	switch r := m.Body.(type) {
	case *wire.StackableMerge:
		return r.Target
	case *wire.UseWithTarget:
		return r.Target
	}
	return 0
}

// request words what a client's message asks for.
func request(m *wire.Message, label func(sim.GUID) string) string {
	switch r := m.Body.(type) {
	case *wire.GetAndWieldItem:
		return fmt.Sprintf("wield it in %v", r.Location)
	case *wire.PutItemInContainer:
		return "move it to " + label(r.Container)
	case *wire.GiveObjectRequest:
		return fmt.Sprintf("give %d to %s", r.Amount, label(r.Target))
	case *wire.StackableMerge:
		return fmt.Sprintf("merge %d of %s into %s", r.Amount, label(r.Item), label(r.Target))
	case *wire.UseWithTarget:
		return fmt.Sprintf("use %s on %s", label(r.Item), label(r.Target))
	case *wire.Buy:
		return fmt.Sprintf("buy %s from %s", wares(r.Wares, label), label(r.Vendor))
	case *wire.Sell:
		return fmt.Sprintf("sell %s to %s", wares(r.Wares, label), label(r.Vendor))
	case *wire.OfferItem:
		return "offer it in trade"
	case *wire.CreateTinkeringTool:
		return "salvage with " + label(r.Tool)
	case *wire.DropItem:
		return "drop it"
	case *wire.Use:
		return "use it"
	case *wire.ForceObjectDescSend:
		return "describe it again"
	}
	return m.String()
}

func wares(all []wire.Ware, label func(sim.GUID) string) string {
	var labels []string
	for _, ware := range all {
		labels = append(labels, label(ware.Item))
	}
	return strings.Join(labels, ", ")
}
