// Package arrival tells how the order in which a log's messages arrived differs from that in which they were sent.
package arrival

import (
	"fmt"
	"sort"
	"time"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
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

// Order returns, by id, the places of the records that a replay meets and that pass a test. Only those overtake each other.
func Order(log *replay.Log, player sim.GUID, counts func(*replay.Record) bool) (map[uint32]Place, error) {
	var arrived []replay.Record
	var names []string
	if err := log.ScanJoined(player, func(r *replay.Record) error {
		if counts(r) {
			name := ""
			if r.Kind == replay.RecordIn {
				name = r.Message.Name()
			}
			arrived = append(arrived, replay.Record{ID: r.ID, Time: r.Time, Delay: r.Delay, Emission: r.Emission, Repeat: r.Repeat})
			names = append(names, name)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	places := make(map[uint32]Place, len(arrived))
	for i, r := range record.AsSent(log.Header, arrived) {
		places[r.ID] = Place{Sent: i + 1}
	}
	// leaders holds the arrivals that were sent later than all before them.
	var leaders []int
	for i, r := range arrived {
		place := places[r.ID]
		first := sort.Search(len(leaders), func(n int) bool { return places[arrived[leaders[n]].ID].Sent > place.Sent })
		switch place.Time = r.Time; {
		case names[i] == "" || place.Sent == 0:
		case first == len(leaders):
			leaders = append(leaders, i)
		default:
			at := leaders[first]
			place.Overtaker = &Overtaker{arrived[at].ID, names[at], r.Time - arrived[at].Time}
		}
		places[r.ID] = place
	}
	return places, nil
}
