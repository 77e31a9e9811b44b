package gap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/internal/words"
)

// Problem tells a reader of something that a log lacks, or of a part of its file that could not be read.
type Problem struct {
	Time time.Duration
	Text string
	// Lost says that records are or may be missing, or that times are wrong.
	Lost bool
}

// Summarise returns one problem for each kind that is among the gaps (GAP-2). A late start is no damage.
func Summarise(gaps []Gap) []Problem {
	var all []Problem
	for _, kind := range []Kind{Packets, Cut, Pieces, Events, Login, Clock, Untimed} {
		own := slices.DeleteFunc(slices.Clone(gaps), func(g Gap) bool { return g.Kind != kind })
		if len(own) > 0 {
			slices.SortStableFunc(own, func(a, b Gap) int { return cmp.Compare(a.From, b.From) })
			all = append(all, Problem{Time: own[0].Until, Text: describe(own), Lost: kind != Untimed})
		}
	}
	return all
}

// describe words some gaps of one kind.
func describe(gaps []Gap) string {
	first := gaps[0]
	switch first.Kind {
	case Packets:
		return "packets are missing: " + byDirection(gaps) + "; " + whoLost(gaps)
	case Cut:
		return "packets are cut short: " + byDirection(gaps) + "; " + WholePackets
	case Pieces:
		return "messages lack a piece: " + byDirection(gaps)
	case Events:
		return fmt.Sprintf("game events are missing: %d, the first being number %d, %s; the replay steps over them", total(gaps), first.Number, times(gaps))
	case Login:
		return fmt.Sprintf("PlayerCreate is missing from %s, %s; a login is assumed", words.Count(len(gaps), "session"), times(gaps))
	case Clock:
		return fmt.Sprintf("the recorder's clock steps %s, first by %+.2f s at %.2f s", words.Count(total(gaps), "time"), first.Step.Seconds(), first.From.Seconds())
	default:
		return fmt.Sprintf("the file gives no time for %s, so nothing that hangs on time is judged there", words.Count(total(gaps), "packet"))
	}
}

// WholePackets says how to keep a recorder from cutting packets.
const WholePackets = `to record whole packets, give pktmon "--pkt-size 0" or tcpdump "-s 0", or turn off Wireshark's snapshot length`

func total(gaps []Gap) (n int) {
	for _, g := range gaps {
		n += g.Count
	}
	return n
}

func byDirection(gaps []Gap) string {
	var parts []string
	for i, sender := range []string{"server", "client"} {
		own := slices.DeleteFunc(slices.Clone(gaps), func(g Gap) bool { return g.Out != (i == 1) })
		if len(own) > 0 {
			parts = append(parts, fmt.Sprintf("%d from the %s, %s", total(own), sender, times(own)))
		}
	}
	return strings.Join(parts, "; and ")
}

func whoLost(gaps []Gap) string {
	unanswered := 0
	for _, g := range gaps {
		unanswered += g.Unanswered
	}
	if unanswered == 0 {
		return "none was asked for in vain, so it is likely that the recorder missed them"
	}
	return fmt.Sprintf("%d of them went unanswered when asked for, and the recorder missed any others", unanswered)
}

// times lists when the first few gaps came to light.
func times(gaps []Gap) string {
	const listed = 3
	var seconds []string
	for _, g := range gaps[:min(len(gaps), listed)] {
		seconds = append(seconds, fmt.Sprintf("%.2f s", g.Until.Seconds()))
	}
	if len(gaps) > listed {
		return fmt.Sprintf("at %s and %d more times", strings.Join(seconds, ", "), len(gaps)-listed)
	}
	return "at " + strings.Join(seconds, ", ")
}
