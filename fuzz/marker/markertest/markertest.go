// Package markertest makes parsers with planted misreadings, for the tests of the marker test.
package markertest

import (
	"encoding/binary"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/marker"
	"github.com/acreplay/acreplay/replay/process/protocol"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/schema"
)

// Table reads every message rightly.
func Table(message []byte) (string, error) {
	dump, err := protocol.Dump(message)
	if errors.Is(err, wire.ErrNoPayload) {
		return "", marker.ErrUnknown
	}
	return dump, err
}

// TypeFromNumber reads a game event's type from the place of its number.
func TypeFromNumber(message []byte) (string, error) {
	const gameEvent = 0xF7B0
	if binary.LittleEndian.Uint32(message) == gameEvent {
		copy(message[12:16], message[8:12])
	}
	return Table(message)
}

// WithLayout returns a parser that reads any payload by these fields, in the language of the table. It leaves fillers out of its dumps.
func WithLayout(t *testing.T, fields string) marker.Func {
	types, err := schema.NewTypes("Character: guid:u32 name:private seconds:u32")
	require.NoError(t, err)
	layout, err := types.Layout(fields)
	require.NoError(t, err)
	return func(message []byte) (string, error) {
		m, _ := wire.Decode(wire.In, message) // only its envelope is needed
		read, _, err := layout.Decode(message, m.PayloadStart())
		if err != nil {
			return "", err
		}
		for _, v := range read.Leaves() {
			if v.Field.Role == schema.Filler {
				v.Number, v.Text = 0, ""
			}
		}
		return protocol.DumpFields(read), nil
	}
}
