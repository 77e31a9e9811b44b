// Package arrival tells how the order in which a log's messages arrived differs from that in which they were sent.
package arrival

import (
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/record"
)

// Place is where a record stands in both orders.
type Place struct {
	// Sent is its place in the order of sending, from 1. A repeat has none.
	Sent int
	Time time.Duration
	// Overtaker is nil unless an inbound message that was sent later came before it.
	Overtaker *Overtaker
}

// Overtaker is the first message to pass another.
type Overtaker struct {
	Record uint32
	Name   string
	// Lead is how long before the other it came.
	Lead time.Duration
}

// String words it for a note on the message that it passed.
func (o *Overtaker) String() string {
	if o.Lead < time.Millisecond {
		return fmt.Sprintf("overtaken by %s #%d", o.Name, o.Record)
	}
	return fmt.Sprintf("overtaken by %s #%d, by %.3f s", o.Name, o.Record, o.Lead.Seconds())
}

// Arrivals gathers records in the order in which a replay meets them. Only those that it is given overtake each other.
type Arrivals struct {
	records []replay.Record
	// names holds that of each inbound message, and "" for any other record.
	names []string
}

// Add takes the next record.
func (a *Arrivals) Add(r *replay.Record) {
	name := ""
	if r.Kind == replay.RecordIn {
		name = r.Message.Name()
	}
	if len(a.records) == cap(a.records) {
		a.records = slices.Grow(a.records, len(a.records)) // append alone would copy them five times over
	}
	a.records = append(a.records, replay.Record{ID: r.ID, Time: r.Time, Delay: r.Delay, Emission: r.Emission, Repeat: r.Repeat})
	a.names = append(a.names, name)
}

// Places returns that of each record by its id, given the header of their log.
func (a *Arrivals) Places(h replay.Header) map[uint32]Place {
	places := make(map[uint32]Place, len(a.records))
	for i, r := range record.AsSent(h, a.records) {
		places[r.ID] = Place{Sent: i + 1}
	}
	// leaders holds the arrivals that were sent later than all before them.
	type leader struct{ index, sent int }
	var leaders []leader
	for i := range a.records {
		r := &a.records[i]
		place := places[r.ID]
		first := sort.Search(len(leaders), func(n int) bool { return leaders[n].sent > place.Sent })
		switch place.Time = r.Time; {
		case a.names[i] == "" || place.Sent == 0:
		case first == len(leaders):
			leaders = append(leaders, leader{i, place.Sent})
		default:
			at := leaders[first].index
			place.Overtaker = &Overtaker{a.records[at].ID, a.names[at], r.Time - a.records[at].Time}
		}
		places[r.ID] = place
	}
	return places
}
