package transport

import (
	"encoding/binary"

	"github.com/acreplay/acreplay/internal/wire"
)

const (
	opForceObjectDescSend = 0xF6EA
	opGameAction          = 0xF7B1
	opTurbineChat         = 0xF7DE
	opFirstDDD            = 0xF7E2
	opLastDDD             = 0xF7EB
)

const (
	queueControl  = 2
	queueWeenie   = 3
	queueLogin    = 4
	queueDatabase = 5
	queueUI       = 9
	queueSmartBox = 10
)

// The id words of numbered fragments, as real senders make them.
const (
	idInbound  = 0x80000000
	idOutbound = 0x03000000
	idLogin    = 0x23000000
)

// Opcode returns 0 for a message too short to have one.
func Opcode(message []byte) uint32 {
	if len(message) < 4 {
		return 0
	}
	return binary.LittleEndian.Uint32(message)
}

// Label returns a fragment without data, with the id and the queue that real senders give a message of this sequence.
func Label(message []byte, outbound bool, sequence uint32) Fragment {
	f := Fragment{Sequence: sequence, Queue: queueOf(Opcode(message), outbound)}
	switch {
	case !outbound:
		f.ID = idInbound
	case f.Queue == queueLogin || f.Queue == queueDatabase:
		f.ID = idLogin | sequence&0xFFFF
	default:
		f.ID = idOutbound | sequence&0xFFFF
	}
	return f
}

// IsOutsideWorld reports whether an inbound message is about the data files, or is of the global chat.
func IsOutsideWorld(message []byte) bool {
	queue := queueOf(Opcode(message), false)
	return queue == queueDatabase || queue == queueLogin
}

func queueOf(code uint32, outbound bool) uint16 {
	switch {
	case code >= opFirstDDD && code <= opLastDDD:
		return queueDatabase
	case outbound && code == opGameAction:
		return queueWeenie
	case outbound && code == opForceObjectDescSend:
		return queueControl
	case outbound || code == opTurbineChat:
		return queueLogin
	case wire.OnWorldQueue(code):
		return queueSmartBox
	}
	return queueUI
}
