package conduct

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/recent"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// Patience is how long a client has to ask for a packet, or to resend one.
const Patience = 5 * time.Second

// connection is what is known of one connection to one pair of ports.
type connection struct {
	vantage Vantage
	// server is where its first packet came from or went to, and isLowerPort says that this is the lower of the pair.
	server      netip.AddrPort
	isLowerPort bool
	// terms and the keys are set if the ConnectRequest was seen. isAnswered says that the ConnectResponse was too.
	terms           transport.Connection
	keysIn, keysOut *transport.Keys
	isAnswered      bool
	isOver          bool
	responses
	// farSearches counts the keys that were looked for in vain.
	farSearches int

	// steady is a clock for the limits that one packet could otherwise pass, after a step in the recorder's clock.
	now, steady time.Duration
	// heard counts the client's packets.
	heard int

	inbound transport.Numbers[undelivered]
	// delivered counts the server's numbered packets, and overAck is an acknowledgement beyond the last of them.
	delivered int
	overAck   moment

	outbound transport.Numbers[struct{}]
	// highestCame is the highest numbered packet of the client's, and contents what each of the latest held.
	highestCame uint32
	contents    recent.Map[uint32, content]
	requests    []request
	// supplied is the highest of them that the server has acknowledged.
	supplied uint32
	messages messages
	upkeep   upkeep
	// keyedRequests and plainRequests count the client's packets that ask for a resend, and keyedAt is the time of the last keyed one.
	keyedRequests, plainRequests int
	keyedAt                      time.Duration

	found []rule.Finding
	// ifWhole holds what stands only if the capture shows no loss of its own, which isLossy denies.
	ifWhole []rule.Finding
	isLossy bool
	// isDoubtful says that packets of the server look wrong too, so the fault may be the recording's.
	isDoubtful bool
	undecided  rule.Counts
}

// moment is a number that the client sent, and when.
type moment struct {
	number uint32
	at     time.Duration
}

func newConnection(v Vantage, first Datagram) *connection {
	const contentsKept = 1 << 10
	c := &connection{vantage: v, server: first.Server, isLowerPort: first.Outbound}
	c.contents.Limit, c.messages.digests.Limit = contentsKept, contentsKept
	return c
}

func (c *connection) pass(now time.Duration) {
	const longestStep = 2500 * time.Millisecond // a server acknowledges more often
	c.steady += min(max(now-c.now, 0), longestStep)
	c.now = now
}

func (c *connection) agree(terms transport.Connection) {
	// A capture may hold thousands of connections, and a late key is never blamed there.
	behind := 1 << 9
	if c.vantage != Capture {
		behind = 2 * transport.MaxHoles
	}
	c.terms, c.keysIn, c.keysOut = terms, transport.NewKeys(terms.SeedIn, behind), transport.NewKeys(terms.SeedOut, behind)
	c.inbound.Highest, c.outbound.Highest = transport.FirstNumbered-1, transport.FirstNumbered-1
	c.messages.hasBase, c.upkeep.serverHeardAt = true, c.steady
}

// isOtherPort reports whether a datagram is of the other port of this connection's pair.
func (c *connection) isOtherPort(d Datagram) bool {
	switch port, own := d.Server.Port(), c.server.Port(); {
	case d.Server.Addr() != c.server.Addr():
		return false
	case c.isLowerPort:
		return port == own+1
	case c.keysIn != nil:
		return port == own+1 || port == own-1
	default:
		return port == own-1
	}
}

func (c *connection) takeFromServer(d Datagram) {
	p := d.Packet
	if d.Rejected != nil || !c.isSound(d, c.keysIn) {
		c.isDoubtful = true
	}
	if d.Rejected != nil || c.isOver {
		return
	}
	c.noteOwed(p)
	c.followDelivery(p)
	for _, number := range p.Requested {
		c.noteRequest(number)
	}
	c.noteSupplied(p.Acknowledged)
	c.isOver = p.Flags&(transport.FlagDisconnect|transport.FlagNetErrorDisconnect) != 0
}

func (c *connection) takeFromClient(d Datagram) {
	p := d.Packet
	c.heard++
	if c.isOver {
		return
	}
	c.checkPacket(d)
	switch {
	case d.Rejected != nil:
	case p.Flags&transport.FlagConnectResponse != 0 && c.keysIn != nil && p.Cookie == c.terms.Cookie:
		c.takeResponse(d)
	case p.Flags&(transport.HandshakeFlags|transport.FlagCommand) == 0:
		c.checkAddress(d)
		_, isRepeat := c.contents.Get(p.Sequence)
		c.followSequence(p)
		if !isRepeat {
			c.checkFragments(p)
		}
		c.noteRequests(p)
		c.checkAcknowledgement(p.Acknowledged)
		c.checkUpkeep(p)
		c.isOver = p.Flags&transport.FlagDisconnect != 0
	}
}

func (c *connection) isWaiting() bool {
	return !c.isOver && (c.isMisdirected || c.isMessageMissing() || slices.ContainsFunc(c.requests, func(r request) bool { return !r.isJudged }) ||
		slices.ContainsFunc(c.inbound.Holes, func(h transport.Hole[undelivered]) bool { return !h.Note.isJudged || h.Note.isKeyedOnly }))
}

// finding returns an error of the client's, at the present time.
func (c *connection) finding(name, field, format string, args ...any) rule.Finding {
	return rule.NewFinding(rule.Cause{Rule: name, Kind: "packet", Field: field}, c.now, 0, fmt.Sprintf(format, args...))
}

func (c *connection) blame(f rule.Finding) { c.found = rule.Merge(c.found, f) }

// blameIfWhole is for what only several lost packets could explain.
func (c *connection) blameIfWhole(f rule.Finding) { c.ifWhole = rule.Merge(c.ifWhole, f) }

func (c *connection) leaveOpen(findings ...rule.Finding) {
	for _, f := range findings {
		c.undecided.Add(f.Rule, f.Count)
	}
}

// conclude settles what the connection has left open.
func (c *connection) conclude() {
	if c.vantage != Capture {
		c.checkAllKeyed()
		return
	}
	for _, hole := range c.inbound.Holes {
		c.giveUp(&hole.Note)
	}
	if c.isLossy || len(c.outbound.Holes) > 0 {
		c.leaveOpen(c.ifWhole...)
	} else {
		c.found = rule.Merge(c.found, c.ifWhole...)
	}
	if c.isDoubtful {
		c.leaveOpen(c.found...)
		c.found = nil
	}
}
