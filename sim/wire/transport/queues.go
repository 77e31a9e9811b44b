package transport

import (
	"encoding/binary"

	"github.com/acreplay/acreplay/sim/wire"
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
	dir := wire.In
	if outbound {
		dir = wire.Out
	}
	f := Fragment{Sequence: sequence, Queue: wire.QueueOf(dir, Opcode(message))}
	switch {
	case !outbound:
		f.ID = idInbound
	case f.Queue == wire.QueueLogin || f.Queue == wire.QueueDatabase:
		f.ID = idLogin | sequence&0xFFFF
	default:
		f.ID = idOutbound | sequence&0xFFFF
	}
	return f
}

// IsOutsideWorld reports whether an inbound message is about the data files, or is of the global chat.
func IsOutsideWorld(message []byte) bool {
	queue := wire.QueueOf(wire.In, Opcode(message))
	return queue == wire.QueueDatabase || queue == wire.QueueLogin
}
