// Package rule names the rules that findings cite, and spells their causes.
package rule

import (
	"slices"
	"strings"
)

// Cause is what a finding's occurrences have in common. It holds no guid or time.
type Cause struct {
	Rule string
	// Kind is the kind of message or input that broke the rule, or Quiet.
	Kind  string
	Field string
}

// Quiet is the Kind of what is found once the network has gone quiet, and not at a step.
const Quiet = "quiet"

// String returns the cause as findings and lists of known causes have it.
func (c Cause) String() string {
	return c.Rule + "/" + c.Kind + "/" + strings.ReplaceAll(c.Field, " ", "-")
}

// The rules on objects and inventory that hold after every step.
const (
	StampOrder           = "stamp-order"
	StampChannel         = "stamp-channel"
	DroppedMessage       = "dropped-message"
	OneWriter            = "one-writer"
	OneInstance          = "one-instance"
	OnePlace             = "one-place"
	MoveApplied          = "move-applied"
	OneList              = "one-list"
	EquipmentOrder       = "equipment-order"
	OneOwner             = "one-owner"
	ServerMovesItems     = "server-moves-items"
	MoveNotice           = "move-notice"
	NoStubs              = "no-stubs"
	OneRequest           = "one-request"
	EventOrder           = "event-order"
	Expiry               = "expiry"
	ExchangeMovesNothing = "exchange-moves-nothing"
	ShopRequest          = "shop-request"
	RequestOverlap       = "request-overlap"
)

// The rules that hold once the network is quiet, and those about a whole log.
const (
	MatchesServer    = "matches-server"
	ListsAgree       = "lists-agree"
	EquipmentAgrees  = "equipment-agrees"
	ItemsInPlace     = "items-in-place"
	NothingPending   = "nothing-pending"
	StackTotals      = "stack-totals"
	CombatReady      = "combat-ready"
	ExpectedState    = "expected-state"
	OrderIndependent = "order-independent"
	DiffersFromCore  = "differs-from-core"
	ListOrder        = "list-order"
	NextLogin        = "next-login"
	Race             = "race"
	DamagedLog       = "damaged-log"
	ClientFailed     = "client-failed"
	Unparsed         = "unparsed"
)

// The rules on what a server sends.
const (
	WieldLocation          = "wield-location"
	WielderWithoutLocation = "wielder-without-location"
	FreshPropertyStale     = "fresh-property-stale"
	RemovedThenRefused     = "removed-then-refused"
)

// The rules across the clients of one server.
const (
	HeldByTwo       = "held-by-two"
	UsedUpForAll    = "used-up-for-all"
	TransferArrives = "transfer-arrives"
)

// The rules on a client's packets, and on what a server sees of it.
const (
	BadPacket       = "bad-packet"
	PacketSequence  = "packet-sequence"
	PacketAddress   = "packet-address"
	NeverAsks       = "never-asks"
	AcksAGap        = "acks-a-gap"
	NeverResends    = "never-resends"
	HandshakeRetry  = "handshake-retry"
	ClientDead      = "client-dead"
	LoginComplete   = "login-complete"
	HandledOnce     = "handled-once"
	ObjectForgotten = "object-forgotten"
	// These two are also rules on recorded clients, which get longer to adopt a stamp.
	SentStampOrder = "sent-stamp-order"
	SentStampStale = "sent-stamp-stale"
)

// IsOfConnection reports whether a rule's findings rest on a connection's packets, which no log of messages can show again.
func IsOfConnection(name string) bool {
	return slices.Contains([]string{BadPacket, PacketSequence, PacketAddress, NeverAsks, AcksAGap, NeverResends, ClientDead, LoginComplete}, name)
}
