package conduct

import (
	"net/netip"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/record"
)

// Follower judges one live client by its packets and by its messages. Package replay makes one.
type Follower interface {
	// Take reads a datagram that was delivered, and keeps nothing of it.
	Take(now time.Duration, server netip.AddrPort, outbound bool, datagram []byte)
	// Tick lets time pass, and judges what has waited.
	Tick(now time.Duration)
	// End judges the session's end, and returns the header for its log.
	End() (record.Header, error)
	Packets() *Client
	Verdict() Verdict
}

// Verdict is what a Follower has found so far.
type Verdict struct {
	// Origin is the time of the first message, from which those of the findings count.
	Origin                  time.Duration
	MessagesIn, MessagesOut int
	Findings                []invariants.Finding
	Undecided               map[string]int
}
