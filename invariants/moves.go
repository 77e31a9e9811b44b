package invariants

import (
	"slices"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants/internal/ledger"
	"github.com/acreplay/acreplay/sim"
)

// checkMoves judges what must hold right after the step's moves.
func (c *checker) checkMoves(r *sim.Report) {
	step, m := &c.ledger.Step, &c.mirror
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
	if !c.options.Hostile {
		for _, o := range m.Changed {
			if o.Known && (!o.WasKnown || o.Diff&triple != 0) {
				c.checkOneOwner(&o.Now)
			}
		}
	}
	if len(step.Moves)+len(r.Notices) > 0 && m.Parts.Has(sim.FieldNotices) {
		c.checkNotices(r.Notices)
	}
}

// checkMoved is CHK-7 and CHK-9.
func (c *checker) checkMoved(o *sim.Object, move *ledger.Move) {
	m, g, to := &c.mirror, o.GUID, move.To
	_, isWield := move.Body.(*wire.WieldObject)
	switch {
	case m.Shows(o, sim.FieldContainer) && o.Container != to.Container:
		c.flag("move-applied", g, "container", "%v has the container %v, not %v", g, o.Container, to.Container)
	case m.Shows(o, sim.FieldWielder) && isWield && o.Wielder != m.Player:
		c.flag("move-applied", g, "wielder", "%v has the wielder %v, not the player %v", g, o.Wielder, m.Player)
	case m.Shows(o, sim.FieldWielder) && !isWield && o.Wielder == m.Player:
		c.flag("move-applied", g, "wielder", "%v still has the player %v as its wielder", g, m.Player)
	case m.Shows(o, sim.FieldLocation) && o.Location != to.Location:
		c.flag("move-applied", g, "location", "%v has the location %v, not %v", g, o.Location, to.Location)
	}
	if !c.ledger.Described || !m.Parts.Has(sim.FieldEquipment) {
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
		c.flag("equipment-order", g, "equipment", "%v is in the equipment %d times, not once", g, entries)
	case c.ledger.Step.Head == g && !c.hello.Unordered.Has(sim.FieldEquipment) && m.Equipment[0].Item != g:
		c.flag("equipment-order", g, "head", "the equipment starts with %v, not with %v", m.Equipment[0].Item, g)
	case !isWield && move.First && before != nil && before.Wielder == m.Player && entries > 0:
		c.flag("equipment-order", g, "equipment", "%v is still in the equipment", g)
	}
}

// checkListed is CHK-8, for an item that went to container, or to none.
func (c *checker) checkListed(g, container sim.GUID) {
	m := &c.mirror
	n := m.Listings(g)
	if n == 0 || n == 1 && container != 0 && m.Listed(g, container) || !m.Parts.Has(sim.FieldLists) {
		return
	}
	for l := range m.AllLists {
		if l.Container != container && m.Listed(g, l.Container) {
			c.flag("one-list", g, "lists", "%v is still listed in %v", g, l.Container)
		}
	}
	c.flag("one-list", g, "lists", "%v is listed %d times in %v", g, n, container)
}

// checkOneOwner is CHK-10.
func (c *checker) checkOneOwner(o *sim.Object) {
	m := &c.mirror
	if o.Wielder != m.Player || o.Container == 0 || !m.Shows(o, sim.FieldContainer|sim.FieldWielder) {
		return
	}
	if own := c.ledger.Object(o.GUID); own != nil && !own.ByProperty && !own.Inconsistent {
		c.flag("one-owner", o.GUID, "container", "%v is both wielded by the player and in %v", o.GUID, o.Container)
	}
}

// checkNotices is CHK-12.
func (c *checker) checkNotices(notices []sim.Notice) {
	for i := range c.ledger.Step.Moves {
		move := &c.ledger.Step.Moves[i]
		g := move.Subject
		if len(notices) == 0 || notices[0].Item != g {
			c.flag("move-notice", g, "notices", "no notice was given for %v", g)
			continue
		}
		notice := notices[0]
		notices = notices[1:]
		var from sim.Triple
		if before := c.mirror.Before(g); before != nil {
			from = before.Triple()
		}
		switch {
		case notice.To != move.To || notice.Slot != move.Slot:
			c.flag("move-notice", g, "to", "the notice for %v says it went to %v slot %d, not %v slot %d", g, notice.To, notice.Slot, move.To, move.Slot)
		case move.First && notice.From != from && c.mirror.Reports.Has(triple):
			c.flag("move-notice", g, "from", "the notice for %v says it came from %v, not %v", g, notice.From, from)
		}
	}
	for _, notice := range notices {
		c.flag("move-notice", notice.Item, "notices", "a notice was given for %v, with no move event", notice.Item)
	}
}

// checkRequest is CHK-14 and REC-1.
func (c *checker) checkRequest(r *sim.Report) {
	m, step := &c.mirror, &c.ledger.Step
	before, g := m.RequestBefore, m.RequestBefore.Item
	if !before.Outstanding && (!m.Request.Outstanding || c.acted != nil) {
		return
	}
	if c.acted != nil && c.acted.Kind == sim.StepOut {
		if sent := wire.Of(wire.Out, c.acted.Message); isRequest(sent) {
			c.warnOverlap(sent, g)
			return
		}
	}
	e := step.Effect(g)
	mayClear := step.Failed || e != nil && e.Answers || m.Get(g) == nil && (step.Advanced || m.Before(g) != nil)
	switch {
	case mayClear && (!m.Request.Outstanding || c.acted != nil):
	case c.acted != nil && slices.ContainsFunc(r.Sent, isRefusable):
		c.flag("one-request", g, "sent", "a request was sent while the one for %v was unanswered", g)
	case m.Request.Outstanding && m.Request != before:
		c.flag("one-request", m.Request.Item, "request", "a request for %v became outstanding", m.Request.Item)
	case !m.Request.Outstanding:
		c.flag("one-request", g, "request", "the request for %v was cleared with no answer", g)
	}
}

func (c *checker) warnOverlap(sent *wire.Message, outstanding sim.GUID) {
	if c.options.Recorded {
		c.add(Finding{
			Rule: "request-overlap", Level: Warning, GUID: sent.Subject, Fault: RecordedFault, Record: c.acted.ID,
			Cause:   cause("request-overlap", sent.Name(), "request"),
			Message: sent.String() + " was sent while the request for " + outstanding.String() + " was unanswered",
		})
	}
}

// isRequest reports whether sending m makes a request outstanding (INV-13).
func isRequest(m *wire.Message) bool {
	switch m.Body.(type) {
	case *wire.PutItemInContainer, *wire.DropItem, *wire.GetAndWieldItem, *wire.StackableSplitToContainer,
		*wire.StackableSplitTo3D, *wire.StackableMerge, *wire.GiveObjectRequest:
		return true
	}
	return false
}

// isRefusable reports whether a client must hold a message back while a request is outstanding.
func isRefusable(sent sim.Sent) bool {
	m := wire.Of(wire.Out, sent.Message)
	switch m.Body.(type) {
	case *wire.StackableSplitToWield, *wire.Use, *wire.UseWithTarget:
		return true
	}
	return isRequest(m)
}
