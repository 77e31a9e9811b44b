package replay

import "github.com/acreplay/acreplay/replay/record"

// Record is one entry of a log. Its Kind says which of these is set:
//
//	Message   sim.Message           for RecordIn and RecordOut
//	Input     *sim.Input            for RecordInput
//	Expected  *invariants.Expected  for RecordTruth and RecordExpect
//	Frames    int64                 for RecordFrame: the frames since the last mark; 0 means 1
//
// Time, a time.Duration, counts from the log's start and never falls. The other
// fields are optional, and are filled in by searches and by reading a capture:
//
//	ID        uint32         the record's place in the baseline, from 1
//	Delay     time.Duration  how much later it comes than in the baseline
//	Op        uint32         the server operation that the message is part of
//	Emission  struct         its Stream, Packet and Fragment in the transport
//	Repeat    bool           the server sent the message before
//	Assumed   bool           it stands in for a message that was not recorded
//	Unanswered  bool         it is a request whose answer was not recorded; set by ScanJoined
type Record = record.Record

// Header says how a log is to be played and judged. Every field is optional:
//
//	Title   string               what the log is about
//	Order   Order                the class of reordering that made it from its baseline
//	Shrunk  bool                 records were deleted, so it need not end tidily
//	Unredacted  bool             it holds whole messages that a replay does not need
//	Live    bool                 serve or proxy wrote it as the session happened
//	Player  sim.GUID             the player, if the messages do not tell
//	Gaps    a list               what a capture lacks; reading one fills it in
//	ServerClock  a list          the server's time at some of the log's; reading a capture fills it in
//	Conduct  a struct            the verdict on the client's packets; reading a capture fills it in
//	Names   map[string]sim.GUID  names that a text log may use for guids
type Header = record.Header

// Order is a class of reorderings. A log as it was recorded or written has none.
type Order = record.Order

// The classes, from the mildest.
const (
	// OrderWire is what ACE's sender does with no packet lost.
	OrderWire = record.OrderWire
	// OrderLoss delays any message, but delivers each once.
	OrderLoss = record.OrderLoss
	// OrderHostile also drops, repeats and forges messages.
	OrderHostile = record.OrderHostile
)

// RecordKind says what a Record holds. Later releases may add kinds.
type RecordKind = record.Kind

// The kinds of record.
const (
	// RecordIn is a message from the server.
	RecordIn = record.In
	// RecordOut is a message that the recorded client sent.
	RecordOut = record.Out
	// RecordInput is something that the player did.
	RecordInput = record.Input
	// RecordFrame marks the end of a frame.
	RecordFrame = record.Frame
	// RecordTruth is what the server holds of an object once all its messages have arrived.
	RecordTruth = record.Truth
	// RecordExpect is what the client should hold of an object at the end of the frame.
	RecordExpect = record.Expect
)
