package record

import (
	"math"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// longestOvertaking is how long an Emitter waits for a message that was made earlier.
const longestOvertaking = 20 * time.Second

// Emitter puts a stream of records into emission order, without the repeats, and holds only the latest. The zero value is ready.
type Emitter struct {
	// made is a buffer for those that are waiting, in order.
	waiting, made []Record
	// In a log that is no capture, only the numbers of game events show what was overtaken. held is all
	// from the first event that came early, and lastEvent the number up to which none is missing.
	held      []Record
	lastEvent uint32
}

// Add takes the next record to arrive, and yields those that no later one can precede.
func (e *Emitter) Add(r *Record, yield func(*Record)) {
	switch {
	case r.Repeat:
	case EndsSession(r):
		e.Flush(yield)
		e.lastEvent = 0
		yield(r)
	case r.Emission.Stream == 0:
		e.addUnnumbered(r, yield)
	case len(e.held) > 0:
		e.Flush(yield)
		e.waiting = append(e.waiting, *r)
	case len(e.waiting) > 0 && r.Time-e.waiting[0].Time > 2*longestOvertaking:
		e.waiting = append(e.waiting, *r)
		e.release(r.Time-longestOvertaking, yield)
	default:
		e.waiting = append(e.waiting, *r)
	}
}

// Pass says that time has come to now with no more records, and yields those that have waited long enough.
func (e *Emitter) Pass(now time.Duration, yield func(*Record)) {
	if len(e.waiting) > 0 && now-e.waiting[0].Time > longestOvertaking+time.Second {
		e.release(now-longestOvertaking, yield)
	}
}

// Flush yields all that waits.
func (e *Emitter) Flush(yield func(*Record)) {
	if len(e.waiting) > 0 {
		e.release(math.MaxInt64, yield)
	}
	e.releaseHeld(yield, true)
}

// maxHeld bounds the records that wait for a game event.
const maxHeld = 2000

// eventNumber returns that of a game event, and 0 for any other record.
func eventNumber(r *Record) uint32 {
	if r.Kind == In && r.Message.Class == wire.ClassEvent {
		return r.Message.Sequence
	}
	return 0
}

func (e *Emitter) addUnnumbered(r *Record, yield func(*Record)) {
	if len(e.waiting) > 0 || len(e.held) >= maxHeld || len(e.held) > 0 && r.Time-e.held[0].Time > longestOvertaking {
		e.Flush(yield)
	}
	number := eventNumber(r)
	if len(e.held) == 0 && number <= e.lastEvent+1 {
		e.lastEvent = max(e.lastEvent, number)
		yield(r)
		return
	}
	overtaker := slices.IndexFunc(e.held, func(held Record) bool { return number > e.lastEvent && eventNumber(&held) > number })
	if overtaker < 0 {
		e.held = append(e.held, *r)
		return
	}
	e.held = slices.Insert(e.held, overtaker, *r)
	e.held[overtaker].Time = e.held[overtaker+1].Time
	e.releaseHeld(yield, false)
}

// releaseHeld yields what no longer waits for an event, or else all.
func (e *Emitter) releaseHeld(yield func(*Record), all bool) {
	for ; len(e.held) > 0 && (all || eventNumber(&e.held[0]) <= e.lastEvent+1); e.held = e.held[1:] {
		e.lastEvent = max(e.lastEvent, eventNumber(&e.held[0]))
		yield(&e.held[0])
	}
}

func (e *Emitter) release(before time.Duration, yield func(*Record)) {
	e.made = appendEmissionOrder(e.made[:0], e.waiting)
	made := e.made
	for ; len(made) > 0 && made[0].Time < before; made = made[1:] {
		yield(&made[0])
	}
	e.waiting = append(e.waiting[:0], made...)
}
