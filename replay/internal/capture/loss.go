package capture

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	// maxOpenHoles bounds the holes of a stream that a resend may still fill, and maxGaps the gaps that one client keeps apart.
	maxOpenHoles = 256
	maxGaps      = 10_000
	// edge is how near to a capture's start or end a message may lack a piece with nothing amiss.
	edge = 2 * time.Second
)

// hole is a run of packet numbers that have not come. They were due between two times of the file.
type hole struct {
	first, last uint32
	from, until time.Duration
	// cut says that they came, but not whole, and asked that their receiver asked for them.
	cut, asked bool
}

// numbering follows the packet numbers of one stream (GAP-1).
type numbering struct {
	started bool
	// highest is the last number known to be used, which was seen at highestAt.
	highest   uint32
	highestAt time.Duration
	holes     []hole
	// acknowledged is the highest number that the other end has acknowledged.
	acknowledged uint32
}

// reach notes that all numbers up to one are used, and opens a hole for those that have not come.
func (n *numbering) reach(number uint32, at time.Duration) {
	if number > n.highest {
		n.holes = append(n.holes, hole{first: n.highest + 1, last: number, from: n.highestAt, until: at})
		n.highest = number
	}
}

// take notes a packet that has used up its own number.
func (n *numbering) take(number uint32, at time.Duration) {
	if number > n.highest {
		n.reach(number-1, at)
		n.highest, n.highestAt = number, at
	} else if i := n.isolate(number); i >= 0 {
		n.holes = slices.Delete(n.holes, i, i+1)
	}
}

// isolate gives a missing number a hole of its own, and returns that hole's index, or -1.
func (n *numbering) isolate(number uint32) int {
	i := sort.Search(len(n.holes), func(i int) bool { return n.holes[i].last >= number })
	if i == len(n.holes) || n.holes[i].first > number {
		return -1
	}
	if after := n.holes[i]; after.last > number {
		after.first, n.holes[i].last = number+1, number
		n.holes = slices.Insert(n.holes, i+1, after)
	}
	if before := n.holes[i]; before.first < number {
		before.last, n.holes[i].first = number-1, number
		n.holes = slices.Insert(n.holes, i, before)
		i++
	}
	return i
}

// losses gathers what the capture lacks of one client's traffic. Times are the file's.
type losses struct {
	gaps []gap.Gap
	// born is when the client's first packet came, and now its latest. connected says that it has had a ConnectRequest.
	born, now time.Duration
	connected bool
	// whole counts the numbered packets that came whole, and places the holes and cuts among them.
	whole, cut, places int
	// lastOf holds the latest stream of each direction, inbound first.
	lastOf [2]*stream
	// acknowledges says that the client acknowledged packets of a server.
	acknowledges bool
	clock        clockWatch
}

// follow takes a packet of a stream. One that is cut has only its header.
func (l *losses) follow(s *stream, p *transport.Packet, isCut bool) {
	n, at := &s.numbering, l.now
	if p.Sequence < transport.FirstNumbered {
		return
	}
	// One with only an acknowledgement or a request repeats the last number used.
	numbered := p.Flags&(transport.FlagKeyed|transport.FlagFragments) != 0 || !s.outbound && p.IsNumberedByServer()
	if !n.started {
		n.started, n.highest, n.highestAt = true, p.Sequence, at
		if numbered {
			n.highest--
		}
		if l.sawConnectionBegin(p.Sequence) {
			n.highest = transport.FirstNumbered - 1
		}
	}
	switch {
	case isCut && numbered:
		n.reach(p.Sequence-1, at)
		n.highestAt = at
		n.reach(p.Sequence, at)
		if i := n.isolate(p.Sequence); i >= 0 {
			n.holes[i].cut = true
		}
	case numbered:
		l.whole++
		n.take(p.Sequence, at)
	case p.Sequence >= n.highest:
		n.reach(p.Sequence, at)
		n.highestAt = at
	}
	// Retail's servers do not resend a packet that held nothing lasting. The real client never had it, so the recording lacks nothing.
	for _, number := range p.Refused {
		if i := n.isolate(number); i >= 0 {
			n.holes = slices.Delete(n.holes, i, i+1)
		}
	}
	for len(n.holes) > maxOpenHoles {
		l.settle(s, n.holes[0])
		n.holes = n.holes[1:]
	}
}

// sawConnectionBegin reports whether a stream whose first number is so high began within the capture.
func (l *losses) sawConnectionBegin(number uint32) bool {
	const young, handshake = 1000, 10 * time.Second
	return number < young && (l.connected || l.now-l.born > handshake)
}

// hear takes what a packet says of the stream that goes the other way.
func (l *losses) hear(other *stream, p *transport.Packet) {
	if other == nil {
		return
	}
	n := &other.numbering
	n.acknowledged = max(n.acknowledged, p.Acknowledged)
	for _, number := range p.Requested {
		if i := n.isolate(number); i >= 0 {
			n.holes[i].asked = true
		}
	}
}

// settle takes a hole for final.
func (l *losses) settle(s *stream, h hole) {
	g := gap.Gap{Kind: gap.Packets, Out: s.outbound, From: h.from, Until: h.until, Count: int(min(h.last-h.first+1, math.MaxInt32))}
	if h.cut {
		g.Kind = gap.Cut
		l.cut++
	} else if h.asked && s.numbering.acknowledged < h.first {
		g.Unanswered = g.Count
	}
	l.places++
	l.add(g)
}

func (l *losses) add(g gap.Gap) {
	if l.gaps = append(l.gaps, g); len(l.gaps) > 2*maxGaps {
		l.gaps = gap.Compact(l.gaps, maxGaps)
	}
}

// end settles all that a stream still lacks.
func (l *losses) end(s *stream) {
	for _, h := range s.numbering.holes {
		l.settle(s, h)
	}
	for _, begun := range slices.Sorted(maps.Values(s.unfinished)) {
		if begun-l.born > edge && l.now-begun > edge {
			l.add(gap.Gap{Kind: gap.Pieces, Out: s.outbound, From: begun, Until: begun, Count: 1})
		}
	}
	l.clock.end(&s.clock)
	s.numbering.holes, s.unfinished = nil, nil
}

// since returns the gaps with their times counted from an origin.
func (l *losses) since(origin time.Duration) []gap.Gap {
	gaps := slices.Concat(l.gaps, l.clock.gaps)
	for i := range gaps {
		gaps[i].From, gaps[i].Until = max(gaps[i].From-origin, 0), max(gaps[i].Until-origin, 0)
	}
	slices.SortFunc(gaps, func(a, b gap.Gap) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Until, b.Until), cmp.Compare(a.Kind, b.Kind), cmp.Compare(direction(a.Out), direction(b.Out)), a.Count-b.Count)
	})
	return gap.Compact(gaps, maxGaps)
}

func direction(outbound bool) int {
	if outbound {
		return 1
	}
	return 0
}

// unfit says why too little of the client's traffic is whole to judge, and how to record it better, or returns "" (GAP-2).
func (l *losses) unfit(inbound int) string {
	const fewestPlaces = 10
	switch {
	case l.cut > 0 && l.cut*10 >= l.whole:
		return fmt.Sprintf("%d of its %d packets are cut short; %s", l.cut, l.cut+l.whole, gap.WholePackets)
	case l.places >= fewestPlaces && l.places*3 >= l.whole:
		return fmt.Sprintf("packets are missing in %d places among %d; record on the game's own machine, with a filter such as \"udp portrange 9000-9013\" and a larger buffer", l.places, l.whole)
	case inbound == 0 && l.acknowledges:
		return "it holds only what the client sent; record with a filter that takes both directions, such as \"udp portrange 9000-9013\""
	}
	return ""
}
