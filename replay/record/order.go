package record

import (
	"cmp"
	"slices"
)

// emitted is one arrival, with the arrival at whose time it belongs.
type emitted struct {
	arrival, place int
	rank           int64 // orders a stream: numbered messages are even, ephemeral ones odd
}

// Baseline returns records, which must have ids, in the order and at the times they had before their delays.
func Baseline(records []Record) []Record {
	baseline := slices.Clone(records)
	for i := range baseline {
		baseline[i].Time = max(baseline[i].Time-baseline[i].Delay, 0)
	}
	slices.SortStableFunc(baseline, func(a, b Record) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.ID, b.ID))
	})
	return baseline
}

// AsSent returns a log's records in the order in which they were sent: its
// baseline if it was reordered, and else its emission order.
func AsSent(h Header, records []Record) []Record {
	if h.Order != "" {
		return Baseline(records)
	}
	return EmissionOrder(records)
}

// EmissionOrder returns a capture's records in the order in which their senders
// made them, as far as it tells, without the repeats. Each has the time of the
// earliest record that it or a later one overtook.
func EmissionOrder(arrivals []Record) []Record { return appendEmissionOrder(nil, arrivals) }

func appendEmissionOrder(ordered, arrivals []Record) []Record {
	all := make([]emitted, 0, len(arrivals))
	var streams []uint32
	for i := range arrivals {
		if at, found := slices.BinarySearch(streams, arrivals[i].Emission.Stream); !found {
			streams = slices.Insert(streams, at, arrivals[i].Emission.Stream)
		}
		if !arrivals[i].Repeat {
			all = append(all, emitted{arrival: i, place: i})
		}
	}
	all = sortedByKey(all, len(streams), func(e *emitted) int {
		at, _ := slices.BinarySearch(streams, arrivals[e.arrival].Emission.Stream)
		return at
	})
	for rest := all; len(rest) > 0; {
		stream, n := arrivals[rest[0].arrival].Emission.Stream, 1
		for n < len(rest) && arrivals[rest[n].arrival].Emission.Stream == stream {
			n++
		}
		// Sorting by packet undoes loss and retransmission.
		slices.SortStableFunc(rest[:n], func(x, y emitted) int {
			return cmp.Compare(arrivals[x.arrival].Emission.Packet, arrivals[y.arrival].Emission.Packet)
		})
		if stream != 0 {
			placeStream(rest[:n], arrivals)
		}
		rest = rest[n:]
	}
	ordered = slices.Grow(ordered, len(all))
	for _, e := range sortedByKey(all, len(arrivals), func(e *emitted) int { return e.place }) {
		ordered = append(ordered, arrivals[e.arrival])
		last := &ordered[len(ordered)-1]
		last.Time, last.Delay = arrivals[e.place].Time, 0
	}
	return ordered
}

// sortedByKey is a stable counting sort, for keys from 0 up to a bound.
func sortedByKey(all []emitted, bound int, key func(*emitted) int) []emitted {
	next := make([]int, bound+1)
	for i := range all {
		next[key(&all[i])+1]++
	}
	for k := range bound {
		next[k+1] += next[k]
	}
	sorted := make([]emitted, len(all))
	for i := range all {
		k := key(&all[i])
		sorted[next[k]] = all[i]
		next[k]++
	}
	return sorted
}

// placeStream takes one stream in packet order, sorts it as it was made, and
// moves each message up to the first arrival that it must precede.
func placeStream(stream []emitted, arrivals []Record) {
	highest := int64(-1)
	for i := range stream {
		if key := arrivals[stream[i].arrival].Emission; key.Ephemeral {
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

// InPacketOrder returns a capture as a transport that sorts packets would
// deliver it: each inbound message waits for those of earlier packets.
func InPacketOrder(records []Record) []Record {
	var inbound []int
	due := make([]int, len(records))
	for i := range records {
		due[i] = i
		if records[i].Kind == In && records[i].Emission.Stream != 0 {
			inbound = append(inbound, i)
		}
	}
	slices.SortStableFunc(inbound, func(a, b int) int {
		x, y := records[a].Emission, records[b].Emission
		return cmp.Or(cmp.Compare(x.Stream, y.Stream), cmp.Compare(x.Packet, y.Packet))
	})
	for n := 1; n < len(inbound); n++ {
		if at, before := inbound[n], inbound[n-1]; records[at].Emission.Stream == records[before].Emission.Stream {
			due[at] = max(at, due[before])
		}
	}
	order := make([]int, len(records))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(due[a], due[b]), cmp.Compare(records[a].Emission.Packet, records[b].Emission.Packet))
	})
	sorted := make([]Record, len(records))
	for i, at := range order {
		sorted[i] = records[at]
		sorted[i].Time = records[due[at]].Time
	}
	return sorted
}
