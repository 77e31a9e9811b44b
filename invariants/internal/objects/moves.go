package objects

import (
	"slices"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// checkMoves judges what must hold right after the step's moves.
func (c *Rules) checkMoves() {
	step, m := &c.Permits.Step, c.Mirror
	guids, effects := step.Effects()
	for i, e := range effects {
		g := guids[i]
		if e.Doubtful {
			continue
		}
		o := m.Get(g)
		if e.Event != 0 && o != nil {
			c.checkMoved(o, &step.Moves[e.Event-1])
		}
		// A description that the client has not taken yet moves nothing.
		if e.Moved && (o != nil || !e.Described) {
			c.checkListed(g, e.To)
		}
	}
	if !c.Hostile {
		for _, o := range m.Changed {
			if o.Known && (!o.WasKnown || o.Diff&mirror.Triple != 0) {
				c.checkOneOwner(&o.Now)
			}
		}
	}
	if len(step.Moves)+len(c.Report.Notices) > 0 && m.Parts.Has(sim.FieldNotices) {
		c.checkNotices(c.Report.Notices)
	}
}

// checkMoved flags an item whose owner, or whose place in the equipment, is not what its move event says (CHK-7, CHK-9).
func (c *Rules) checkMoved(o *sim.Object, move *permit.Move) {
	m, g, to := c.Mirror, o.GUID, move.To
	_, isWield := move.Body.(*wire.WieldObject)
	switch {
	case m.Shows(o, sim.FieldContainer) && o.Container != to.Container:
		c.Flag(rule.MoveApplied, g, "container", "%v has the container %v, not %v", g, o.Container, to.Container)
	case m.Shows(o, sim.FieldWielder) && isWield && o.Wielder != m.Player:
		c.Flag(rule.MoveApplied, g, "wielder", "%v has the wielder %v, not the player %v", g, o.Wielder, m.Player)
	case m.Shows(o, sim.FieldWielder) && !isWield && o.Wielder == m.Player:
		c.Flag(rule.MoveApplied, g, "wielder", "%v still has the player %v as its wielder", g, m.Player)
	case m.Shows(o, sim.FieldLocation) && o.Location != to.Location:
		c.Flag(rule.MoveApplied, g, "location", "%v has the location %v, not %v", g, o.Location, to.Location)
	}
	if !c.Permits.Described || !m.Parts.Has(sim.FieldEquipment) {
		return
	}
	entries := 0
	for _, p := range m.Equipment {
		if p.Item == g {
			entries++
		}
	}
	before := m.Before(g)
	switch {
	case to.Location != 0 && entries != 1:
		c.Flag(rule.EquipmentOrder, g, "equipment", "%v is in the equipment %d times, not once", g, entries)
	case c.Permits.Step.Head == g && !c.Hello.Unordered.Has(sim.FieldEquipment) && m.Equipment[0].Item != g:
		c.Flag(rule.EquipmentOrder, g, "head", "the equipment starts with %v, not with %v", m.Equipment[0].Item, g)
	case !isWield && move.First && before != nil && before.Wielder == m.Player && entries > 0:
		c.Flag(rule.EquipmentOrder, g, "equipment", "%v is still in the equipment", g)
	}
}

// checkListed flags an item that went to container, or to none, and is listed elsewhere or twice (CHK-8).
func (c *Rules) checkListed(g, container sim.GUID) {
	m := c.Mirror
	n := m.Listings(g)
	if n == 0 || n == 1 && container != 0 && m.Listed(g, container) || !m.Parts.Has(sim.FieldLists) {
		return
	}
	for l := range m.AllLists {
		if l.Container != container && m.Listed(g, l.Container) {
			c.Flag(rule.OneList, g, "lists", "%v is still listed in %v", g, l.Container)
		}
	}
	c.Flag(rule.OneList, g, "lists", "%v is listed %d times in %v", g, n, container)
}

// checkOneOwner flags an item that is both wielded and in a container (CHK-10).
func (c *Rules) checkOneOwner(o *sim.Object) {
	m := c.Mirror
	if o.Wielder != m.Player || o.Container == 0 || !m.Shows(o, sim.FieldContainer|sim.FieldWielder) {
		return
	}
	if own := c.Permits.Object(o.GUID); own != nil && !own.ByProperty && !own.Inconsistent {
		c.Flag(rule.OneOwner, o.GUID, "container", "%v is both wielded by the player and in %v", o.GUID, o.Container)
	}
}

// checkNotices flags a move event without its one true notice, and a notice without its event (CHK-12).
func (c *Rules) checkNotices(notices []sim.Notice) {
	for i := range c.Permits.Step.Moves {
		move := &c.Permits.Step.Moves[i]
		g := move.Subject
		if len(notices) == 0 || notices[0].Item != g {
			c.Flag(rule.MoveNotice, g, "notices", "no notice was given for %v", g)
			continue
		}
		notice := notices[0]
		notices = notices[1:]
		var from sim.Triple
		if before := c.Mirror.Before(g); before != nil {
			from = before.Triple()
		}
		switch {
		case notice.To != move.To || notice.Slot != move.Slot:
			c.Flag(rule.MoveNotice, g, "to", "the notice for %v says it went to %v slot %d, not %v slot %d", g, notice.To, notice.Slot, move.To, move.Slot)
		case move.First && notice.From != from && c.Mirror.Reports.Has(mirror.Triple):
			c.Flag(rule.MoveNotice, g, "from", "the notice for %v says it came from %v, not %v", g, notice.From, from)
		}
	}
	for _, notice := range notices {
		c.Flag(rule.MoveNotice, notice.Item, "notices", "a notice was given for %v, with no move event", notice.Item)
	}
}

// checkRequest flags a request that is made while one is outstanding, or cleared without its answer (CHK-14, REC-1).
func (c *Rules) checkRequest() {
	m, step := c.Mirror, &c.Permits.Step
	before, g := m.RequestBefore, m.RequestBefore.Item
	if !before.Outstanding && (!m.Request.Outstanding || c.Acted != nil) {
		return
	}
	if c.checkShopRequest() {
		return
	}
	if sent := c.Sent(); sent != nil && sent.Is(wire.Request) {
		if c.Recorded {
			b := c.Flag(rule.RequestOverlap, sent.Subject, "request", "%v was sent while the request for %v was unanswered", sent, g)
			b.Level, b.Fault = rule.Warning, rule.RecordedFault
			b.Kind, b.Record, b.Time = sent.Name(), c.Acted.ID, c.Now()
			// Whether an answer counts depends on who had the item, and so on all that was ever said of it.
			b.Needs, b.Since = gap.Inbound|gap.Past, min(c.requestedAt, c.FirstNamed(g))
			if c.Permits.Held() > 0 {
				b.Since = 0 // the answer may wait behind anything that was ever missed
			}
		}
		return
	}
	e := step.Effect(g)
	mayClear := step.Failed || e != nil && e.Answers || m.Get(g) == nil && (step.Advanced || m.Before(g) != nil)
	switch {
	case mayClear && (!m.Request.Outstanding || c.Acted != nil):
	case c.Acted != nil && slices.ContainsFunc(c.Report.Sent, isRefusable):
		c.Flag(rule.OneRequest, g, "sent", "a request was sent while the one for %v was unanswered", g)
	case m.Request.Outstanding && m.Request != before:
		c.Flag(rule.OneRequest, m.Request.Item, "request", "a request for %v became outstanding", m.Request.Item)
	case !m.Request.Outstanding && g == c.vendor:
		c.Flag(rule.ShopRequest, g, "cleared", "the request to the vendor %v was cleared with no answer", g)
	case !m.Request.Outstanding:
		c.Flag(rule.OneRequest, g, "request", "the request for %v was cleared with no answer", g)
	}
}

// isRefusable reports whether a client must hold a message back while a request is outstanding.
func isRefusable(sent sim.Sent) bool {
	m := sent.Message
	switch m.Body.(type) {
	case *wire.StackableSplitToWield, *wire.Use, *wire.UseWithTarget:
		return true
	}
	return m.Is(wire.Request)
}
