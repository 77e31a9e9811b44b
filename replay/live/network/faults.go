package network

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"sort"
	"time"
)

// Faults holds the shares of datagrams that are lost, sent twice and delayed (LIVE-7).
type Faults struct {
	Loss, Repeat, Reorder float64
	Seed                  uint64
}

// Fate is what becomes of one datagram. The zero value delivers it at once.
type Fate struct {
	IsLost, IsRepeated bool
	Delay              time.Duration
}

// The delay of a reordered datagram.
const (
	shortestDelay = 20 * time.Millisecond
	longestDelay  = 250 * time.Millisecond
)

// Fate returns that of a piece of a message. It follows from the seed and these numbers alone, and so not from timing.
func (f Faults) Fate(message, piece int) Fate {
	if f.Loss+f.Repeat+f.Reorder == 0 {
		return Fate{}
	}
	const spread = 0x9E3779B97F4A7C15 // near seeds would give PCG like first numbers
	random := rand.New(rand.NewPCG((f.Seed+1)*spread, (uint64(message)<<16|uint64(piece))*spread))
	fate := Fate{IsLost: random.Float64() < f.Loss, IsRepeated: random.Float64() < f.Repeat}
	if random.Float64() < f.Reorder {
		fate.Delay = shortestDelay + time.Duration(random.Int64N(int64(longestDelay-shortestDelay)))
	}
	return fate
}

// maxDelayed bounds the datagrams that wait on one Line. More go out at once.
const maxDelayed = 1 << 12

// Line carries datagrams to one client, each as its fate says.
type Line struct {
	// Deliver hands one to the socket.
	Deliver func(now time.Duration, from Socket, datagram []byte)
	delayed []delayed
}

type delayed struct {
	due      time.Duration
	from     Socket
	datagram []byte
}

// Send keeps nothing of the datagram.
func (l *Line) Send(now time.Duration, from Socket, datagram []byte, fate Fate) {
	switch {
	case fate.IsLost:
		return
	case fate.Delay > 0 && len(l.delayed) < maxDelayed:
		at := sort.Search(len(l.delayed), func(i int) bool { return l.delayed[i].due > now+fate.Delay })
		l.delayed = slices.Insert(l.delayed, at, delayed{now + fate.Delay, from, bytes.Clone(datagram)})
	default:
		l.Deliver(now, from, datagram)
	}
	if fate.IsRepeated {
		l.Send(now, from, datagram, Fate{Delay: fate.Delay})
	}
}

// Tick delivers what is due.
func (l *Line) Tick(now time.Duration) {
	for ; len(l.delayed) > 0 && l.delayed[0].due <= now; l.delayed = l.delayed[1:] {
		l.Deliver(now, l.delayed[0].from, l.delayed[0].datagram)
	}
}
