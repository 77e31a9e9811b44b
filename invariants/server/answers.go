package server

import (
	"time"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/invariants/server/ledger"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// tooBusy is the error with which a server refuses a player who is in the middle of something.
	tooBusy = 0x1D
	// A player who is refused so often in a row, over so long, is busy for good.
	busyRefusals, longestBusy = 3, time.Minute
)

// answers holds what the rules on refusals and on the combat mode need. The ledger checks that each request has an answer.
type answers struct {
	// takenOff is the last wielded item that a property has taken off the player, and when.
	takenOff entry
	// busy is the last error that said "too busy". firstBusy is the first of the refusals for that since anything succeeded.
	busy, firstBusy entry
	busyCount       int
	// mode is the combat mode that was last stated or asked for, or 0. modeAnsweredAt is when the server last spoke of it.
	mode           wire.CombatMode
	modeAnsweredAt time.Duration
}

// hearAnswer follows an inbound message before the ledger takes it.
func (c *Client) hearAnswer(e entry) {
	isSuccess := e.Is(wire.Move | wire.WritesStack)
	switch m := e.Body.(type) {
	case *wire.PropertyGUID:
		isInEscrow := c.Trade.Accepted == [2]bool{true, true} && c.Trade.IsOffering(m.Object)
		if m.Key == wire.KeyWielder && m.Value == 0 && c.Holds(m.Object) && c.Item(m.Object).Location != 0 && !isInEscrow {
			c.takenOff = e
		}
	case *wire.PropertyInt:
		if m.Private && m.Key == wire.KeyCombatMode {
			c.mode, c.modeAnsweredAt = wire.CombatMode(m.Value), e.At
		}
	case *wire.WeenieError:
		c.modeAnsweredAt = e.At
		if m.Error == tooBusy {
			c.busy = e
		}
	case *wire.UseDone:
		if m.Error == tooBusy {
			c.busy = e
		}
		isSuccess = !c.isBusy()
	case *wire.PlayerTeleport, *wire.AttackDone:
		isSuccess = true
	}
	if isSuccess {
		c.busyCount = 0
	}
}

func (c *Client) isBusy() bool { return c.busy.Message != nil && c.now-c.busy.At <= holdings.SameTick }

func (c *Client) hearRefusal(r *ledger.Request, refusal entry) {
	if c.takenOff.Message != nil && c.takenOff.Subject == r.Subject && c.takenOff.At >= r.At {
		c.expectStillWielded(r, refusal)
	}
	if !c.isBusy() {
		return
	}
	if c.busyCount++; c.busyCount == 1 {
		c.firstBusy = refusal
	}
	if first := c.firstBusy; c.busyCount >= busyRefusals && c.now-first.At > longestBusy {
		c.report(asWarning(c.fault(rule.RequestAnswered, first, first.Subject, "busy",
			"the server refuses %d requests in a row as too busy, over %.0f s, so the player may be busy for good", c.busyCount, (c.now - first.At).Seconds())))
		c.busyCount = 0
	}
}

// expectStillWielded wants a move event for an item that was taken off for a request which is then refused (SND-20).
func (c *Client) expectStillWielded(r *ledger.Request, refusal entry) {
	modelled, takenOffAt := c.modelled, c.takenOff.At
	c.expect(rule.RefusalMoves, settling, func() *breach.Breach {
		if it := c.Item(r.Subject); c.thing(r.Subject).movedAt >= takenOffAt && (it == nil || !it.Gone || c.askedAt > r.At || r.IsContested()) {
			return nil
		}
		b := since(r.At, c.fault(rule.RefusalMoves, refusal, r.Subject, "wielder", "the server takes %v off the player and then refuses %v, with no word of where the item is now", r.Subject, r.Entry))
		if modelled {
			b.Level = rule.Info
		}
		return b
	})
}

// expectMode wants a stance, a mode or an error in answer to a request for another combat mode (SND-13).
func (c *Client) expectMode(e entry) {
	change, isChange := e.Body.(*wire.ChangeCombatMode)
	if !isChange {
		return
	}
	was := c.mode
	if was == 0 && c.hasLogin {
		was = wire.ModePeace
	}
	c.mode = change.Mode
	if was == 0 || was == change.Mode {
		return
	}
	c.expect(rule.RequestAnswered, ledger.AnswerTime, func() *breach.Breach {
		if c.modeAnsweredAt >= e.At {
			return nil
		}
		return asWarning(c.fault(rule.RequestAnswered, e, c.Player, "mode", "%v gets no answer, so the client's stance stays as it was", e))
	}).lapses = true
}
