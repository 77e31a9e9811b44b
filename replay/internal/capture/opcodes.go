package capture

import (
	"encoding/binary"

	"github.com/acreplay/acreplay/internal/wire"
)

const (
	opForceObjectDescSend = 0xF6EA
	opPlayerCreate        = 0xF746
	opGameEvent           = 0xF7B0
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

// opcode returns 0 for a message too short to have one.
func opcode(message []byte) uint32 {
	if len(message) < 4 {
		return 0
	}
	return binary.LittleEndian.Uint32(message)
}

// playerOf returns the player's guid if an inbound message names it, or 0.
func playerOf(message []byte) uint32 {
	if code := opcode(message); len(message) >= 8 && (code == opPlayerCreate || code == opGameEvent) {
		return binary.LittleEndian.Uint32(message[4:])
	}
	return 0
}

// queueOf returns the queue on which real senders put a message.
func queueOf(message []byte, outbound bool) uint16 {
	switch code := opcode(message); {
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
