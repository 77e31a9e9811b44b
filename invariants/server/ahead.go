package server

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// maxWaiting bounds the messages that wait for a description.
const maxWaiting = 10_000

// waiting puts the description of an item before the move event that brings it, which is the order in which a server
// makes the two. They travel on different queues, so the move event often comes first, and says neither class nor size.
type waiting struct {
	// entries begins with such a move event. searched counts those after it that are not its description.
	entries  []entry
	searched int
}

// take reads the client's next message.
func (c *Client) take(e entry) {
	if len(c.ahead.entries) == 0 && !c.needsDescription(e) {
		c.handle(e)
		return
	}
	c.ahead.entries = append(c.ahead.entries, e)
	c.release(e.At)
}

// release handles the messages that need wait no longer at some time.
func (c *Client) release(now time.Duration) {
	w := &c.ahead
	for ; len(w.entries) > 0; w.entries, w.searched = w.entries[1:], 0 {
		head := w.entries[0]
		if c.needsDescription(head) {
			at, isOver := w.search(head)
			if at < 0 && !isOver && now <= head.At+settling && len(w.entries) < maxWaiting {
				return
			}
			if at >= 0 {
				description := w.entries[at]
				description.At, w.entries = head.At, slices.Delete(w.entries, at, at+1)
				c.handle(description)
			}
		}
		c.handle(head)
	}
}

// search returns the place of the head's description, or -1. isOver says that none can come any more.
func (w *waiting) search(head entry) (at int, isOver bool) {
	for ; w.searched+1 < len(w.entries); w.searched++ {
		e := w.entries[w.searched+1]
		if e.At > head.At+settling || e.EndsSession() {
			return -1, true
		}
		if d := e.Description(); d != nil && d.Object == head.Subject && !e.Assumed && (d.Weenie.Container != 0 || d.Weenie.Wielder != 0) {
			return w.searched + 1, true
		}
	}
	return -1, false
}

// needsDescription reports whether a message brings the player an item that it did not ask to have moved.
func (c *Client) needsDescription(e entry) bool {
	switch m := e.Body.(type) {
	case *wire.PutObjInContainer:
		if m.Container != cmp.Or(c.Player, e.Recipient) && !c.Holds(m.Container) {
			return false
		}
	case *wire.WieldObject:
	default:
		return false
	}
	return !e.Assumed && !c.Holds(e.Subject) && !c.IsBeingMoved(e.Subject)
}
