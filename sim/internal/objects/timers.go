package objects

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	expiryDelay = 25 * time.Second // OBJ-14
	askDelay    = 20 * time.Second // OBJ-12
)

// Never is the deadline of nothing.
const Never = time.Duration(math.MaxInt64)

// StartTimer has g expire 25 s from now (OBJ-14). The player never expires.
func (t *Table) StartTimer(g wire.GUID) {
	if g == 0 || g == t.Player && t.Known(g) != nil {
		return
	}
	o := t.entry(g)
	if o.Deadline == t.Now+expiryDelay {
		return
	}
	if o.Deadline == 0 && o.askAt != 0 {
		t.awaiting++
	}
	t.Write(o, trace.Timer).Deadline = t.Now + expiryDelay
	t.expiries.push(timer{o.Deadline, g})
}

// CancelTimer stops o's timer, if it runs.
func (t *Table) CancelTimer(o *Object) {
	if o.Deadline == 0 {
		return
	}
	if o.askAt != 0 {
		t.awaiting--
	}
	t.Write(o, trace.Timer).Deadline = 0
}

// Park keeps a message until the unknown guid g is described (OBJ-12).
func (t *Table) Park(g wire.GUID, a trace.Arrival) {
	if t.parked++; t.parked > maxParked {
		t.Exceeded("parked messages", maxParked)
	}
	o := t.await(g)
	o.parked = append(o.parked, a)
	t.StartTimer(g)
}

// Unpark appends o's parked messages to dst, oldest first, and forgets them.
func (t *Table) Unpark(o *Object, dst []trace.Arrival) []trace.Arrival {
	dst = append(dst, o.parked...)
	t.parked -= len(o.parked)
	o.parked = o.parked[:0]
	return dst
}

// TimedPlaceholders returns the number of placeholders whose timer runs.
func (t *Table) TimedPlaceholders() int { return t.awaiting }

// NextExpired returns an entry whose deadline has passed, or nil. The caller
// must forget it before the next call.
func (t *Table) NextExpired() *Object {
	for t.expiries.due(t.Now) {
		e := t.expiries.pop()
		if o := t.Entry(e.guid); o != nil && o.Deadline == e.at {
			return o
		}
	}
	return nil
}

// NextOverdue returns a placeholder that should ask for its description, or 0.
func (t *Table) NextOverdue() wire.GUID {
	for t.asks.due(t.Now) {
		e := t.asks.pop()
		if o := t.Entry(e.guid); o != nil && o.askAt == e.at {
			t.askLater(o)
			return o.GUID
		}
	}
	return 0
}

// NextDeadline returns a time up to which no timer fires.
func (t *Table) NextDeadline() time.Duration { return min(t.expiries.next(), t.asks.next()) }

// await returns g's entry, which is a placeholder unless g is known.
func (t *Table) await(g wire.GUID) *Object {
	o := t.entry(g)
	if !o.Known && o.askAt == 0 {
		if o.Deadline != 0 {
			t.awaiting++
		}
		t.askLater(o)
	}
	return o
}

func (t *Table) askLater(o *Object) {
	o.askAt = t.Now + askDelay
	t.asks.push(timer{o.askAt, o.GUID})
}

type timer struct {
	at   time.Duration
	guid wire.GUID
}

// timerQueue is a FIFO: all its timers have one delay, so they come due in the
// order they were started. A cancelled one stays, and is skipped when it does.
type timerQueue struct {
	timers []timer
	// head is the first timer not yet popped; those from head to sorted are in guid order.
	head, sorted int
}

func (q *timerQueue) clear() { *q = timerQueue{timers: q.timers[:0]} }

func (q *timerQueue) push(e timer) {
	if q.head > len(q.timers)/2 {
		q.timers = slices.Delete(q.timers, 0, q.head)
		q.head, q.sorted = 0, q.sorted-q.head
	}
	q.timers = append(q.timers, e)
}

func (q *timerQueue) next() time.Duration {
	if q.head == len(q.timers) {
		return Never
	}
	return q.timers[q.head].at
}

func (q *timerQueue) due(now time.Duration) bool { return q.next() < now }

// pop returns the first timer; among equal deadlines, the lowest guid's.
func (q *timerQueue) pop() timer {
	if q.head == q.sorted {
		for q.sorted < len(q.timers) && q.timers[q.sorted].at == q.timers[q.head].at {
			q.sorted++
		}
		slices.SortFunc(q.timers[q.head:q.sorted], func(a, b timer) int { return cmp.Compare(a.guid, b.guid) })
	}
	q.head++
	return q.timers[q.head-1]
}
