package capture

import (
	"cmp"
	"slices"
)

// Key is what the transport reveals of when a message was made. The zero Key
// means that nothing is known.
type Key struct {
	Stream    uint32 // one direction of one connection; from 1
	Packet    uint32 // the sequence of the packet that completed the message
	Fragment  uint32 // the sequence of its fragments
	Ephemeral bool   // Fragment names a channel and says nothing of order
}

// Arrival is what EmissionOrder needs to know of a message.
type Arrival struct {
	Key    Key
	Repeat bool
}

type emitted struct {
	arrival, place int
	rank           int64 // orders a stream: numbered messages are even, ephemeral ones odd
}

// EmissionOrder returns the order in which the senders made the messages, as
// indexes into arrivals, without the repeats. The message order[i] belongs at
// the time of arrivals[place[i]]; place never falls, and place[i] <= order[i].
// An arrival without a key keeps its own place.
func EmissionOrder(arrivals []Arrival) (order, place []int) {
	all := make([]emitted, 0, len(arrivals))
	for i, a := range arrivals {
		if !a.Repeat {
			all = append(all, emitted{arrival: i, place: i})
		}
	}
	// Sorting by packet undoes loss and retransmission.
	slices.SortFunc(all, func(x, y emitted) int {
		a, b := arrivals[x.arrival].Key, arrivals[y.arrival].Key
		return cmp.Or(cmp.Compare(a.Stream, b.Stream), cmp.Compare(a.Packet, b.Packet), cmp.Compare(x.arrival, y.arrival))
	})
	for rest := all; len(rest) > 0; {
		stream, n := arrivals[rest[0].arrival].Key.Stream, 1
		for n < len(rest) && arrivals[rest[n].arrival].Key.Stream == stream {
			n++
		}
		if stream != 0 {
			placeStream(rest[:n], arrivals)
		}
		rest = rest[n:]
	}
	slices.SortStableFunc(all, func(x, y emitted) int { return cmp.Compare(x.place, y.place) })

	order, place = make([]int, len(all)), make([]int, len(all))
	for i, e := range all {
		order[i], place[i] = e.arrival, e.place
	}
	return order, place
}

// placeStream takes one stream in packet order, sorts it as it was made, and
// moves each message up to the first arrival that it must precede.
func placeStream(stream []emitted, arrivals []Arrival) {
	highest := int64(-1)
	for i := range stream {
		if key := arrivals[stream[i].arrival].Key; key.Ephemeral {
			stream[i].rank = 2*highest + 1
		} else {
			stream[i].rank = 2 * int64(key.Fragment)
			highest = max(highest, int64(key.Fragment))
		}
	}
	slices.SortStableFunc(stream, func(x, y emitted) int { return cmp.Compare(x.rank, y.rank) })
	for i := len(stream) - 2; i >= 0; i-- {
		stream[i].place = min(stream[i].place, stream[i+1].place)
	}
}
