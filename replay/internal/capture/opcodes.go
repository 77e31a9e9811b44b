package capture

import (
	"encoding/binary"

	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	opCharacterError = 0xF659
	opPlayerCreate   = 0xF746
	opGameEvent      = 0xF7B0
	opGameAction     = 0xF7B1
)

// playerOf returns the player's guid if an inbound message names it, or 0.
func playerOf(message []byte) uint32 {
	if code := transport.Opcode(message); len(message) >= 8 && (code == opPlayerCreate || code == opGameEvent) {
		return binary.LittleEndian.Uint32(message[4:])
	}
	return 0
}
