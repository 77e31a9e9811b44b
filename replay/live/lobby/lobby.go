// Package lobby makes the messages that come before the world and that no log holds (LIVE-3), and takes a client through them.
package lobby

import (
	"encoding/binary"

	"github.com/acreplay/acreplay/sim/wire"
)

// The opcodes of the exchange about data files, and of the server's name.
const (
	OpInterrogation = 0xF7E5
	OpAnswer        = 0xF7E6
	opEnd           = 0xF7EA
	opServerName    = 0xF7E1
)

func words(values ...uint32) (message []byte) {
	for _, v := range values {
		message = binary.LittleEndian.AppendUint32(message, v)
	}
	return message
}

// Interrogation returns a DDDInterrogation, which asks for the versions of a client's data files. Every client answers it.
func Interrogation() []byte { return words(OpInterrogation, 1, 1, 1, 2, 0, 1) }

// Answer returns that of a client with no data files.
func Answer() []byte { return words(OpAnswer, 1, 0, 0, 0) }

// End returns the DDDEnd that says that nothing needs updating.
func End() []byte { return words(opEnd) }

// ServerName returns one whose length is a multiple of 4.
func ServerName() []byte {
	const name, players, limit, padding = "acreplay", 1, 100, "\x00\x00"
	return append(binary.LittleEndian.AppendUint16(words(opServerName, players, limit), uint16(len(name))), name+padding...)
}

// CharacterList returns a list of one character, "Tester".
func CharacterList(player wire.GUID, account string) []byte {
	return wire.New(&wire.CharacterList{Characters: []wire.Character{{Player: player, Name: "Tester"}}, Slots: 11, Account: account, HasExpansion: 1}).Bytes()
}
