// Package gap says what a recording lacks (GAP-1), and so what cannot be decided from it (GAP-4).
package gap

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// Kind says what is missing.
type Kind string

// The kinds that only a capture's packets show. A log keeps them in its header.
const (
	// Packets are numbers that never come although later ones do.
	Packets Kind = "packets"
	// Cut are packets of which the recorder kept only the start.
	Cut Kind = "cut"
	// Pieces are messages that lack a piece.
	Pieces Kind = "pieces"
	// Clock is a step of the recorder's clock, and Untimed a stretch of packets with no times.
	Clock   Kind = "clock"
	Untimed Kind = "untimed"
)

// The kinds that the messages themselves show.
const (
	// Events are game events that never come although later ones do.
	Events Kind = "events"
	// Login is a session whose PlayerCreate is missing, though the log holds its start.
	Login Kind = "login"
	// LateStart is the time before a recording that begins in mid-play.
	LateStart Kind = "late start"
)

// Gap is one thing that is missing, somewhere between two times of its log.
type Gap struct {
	Kind Kind
	// Out says that the client sent it.
	Out         bool
	From, Until time.Duration
	// Count is the number of packets, messages or events. Unanswered is how many of those packets
	// their receiver asked for and never acknowledged, so that it too lacked them.
	Count, Unanswered int
	// Step is how far a clock jumped, and Number the first of the missing events.
	Step   time.Duration
	Number uint32
}

type gapJSON struct {
	Kind       Kind    `json:"kind"`
	Out        bool    `json:"out,omitempty"`
	From       float64 `json:"t"`
	Until      float64 `json:"until"`
	Count      int     `json:"count,omitempty"`
	Unanswered int     `json:"unanswered,omitempty"`
	Step       float64 `json:"step,omitempty"`
}

// MarshalJSON writes times as seconds.
func (g Gap) MarshalJSON() ([]byte, error) {
	seconds := func(d time.Duration) float64 { return float64(d) / 1e9 }
	return json.Marshal(gapJSON{g.Kind, g.Out, seconds(g.From), seconds(g.Until), g.Count, g.Unanswered, seconds(g.Step)})
}

// UnmarshalJSON reads what MarshalJSON writes. A gap with no "until" lies at its "t".
func (g *Gap) UnmarshalJSON(data []byte) error {
	const longest = 1e9
	var read gapJSON
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	switch {
	case !slices.Contains([]Kind{Packets, Cut, Pieces, Clock, Untimed}, read.Kind):
		return fmt.Errorf("a gap has the unknown kind %.40q: want packets, cut, pieces, clock or untimed", read.Kind)
	case read.From < 0 || max(read.From, read.Until, math.Abs(read.Step)) > longest || read.Count < 0:
		return errors.New("a gap has a time or a count that is out of range")
	}
	duration := func(seconds float64) time.Duration { return time.Duration(math.Round(seconds * 1e9)) }
	*g = Gap{
		Kind: read.Kind, Out: read.Out, From: duration(read.From), Until: duration(max(read.From, read.Until)),
		Count: max(read.Count, 1), Unanswered: read.Unanswered, Step: duration(read.Step),
	}
	return nil
}

// Compact sorts gaps by time, and joins neighbours of one kind and direction until there are at most so many.
func Compact(gaps []Gap, most int) []Gap {
	slices.SortStableFunc(gaps, func(a, b Gap) int { return cmp.Compare(a.From, b.From) })
	for within := time.Second; len(gaps) > most; within *= 2 {
		type lane struct {
			Kind
			out bool
		}
		last, kept := map[lane]int{}, gaps[:0]
		for _, g := range gaps {
			if at, ok := last[lane{g.Kind, g.Out}]; ok && g.From-kept[at].Until <= within {
				joined := &kept[at]
				joined.Until, joined.Count, joined.Unanswered = max(joined.Until, g.Until), joined.Count+g.Count, joined.Unanswered+g.Unanswered
				continue
			}
			last[lane{g.Kind, g.Out}], kept = len(kept), append(kept, g)
		}
		gaps = kept
	}
	return gaps
}
