package textlog

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
)

// payload is a kind of record that is not a message. Both formats store it as
// the same JSON, so a new kind needs only an entry in payloads.
type payload struct {
	kind  record.Kind
	key   string
	write func(r *record.Record) ([]byte, error)
	read  func(r *record.Record, value []byte, names map[string]sim.GUID) error
}

var payloads = []payload{
	{record.Input, "input", writeInput, readInput},
	{record.Frame, "frame", writeFrame, readFrame},
	{record.Truth, "truth", writeExpected, readExpected},
	{record.Expect, "expect", writeExpected, readExpected},
}

func payloadOfKind(kind record.Kind) (*payload, error) {
	for i := range payloads {
		if payloads[i].kind == kind {
			return &payloads[i], nil
		}
	}
	return nil, fmt.Errorf("unknown kind of record %d", kind)
}

func payloadOfKey(key []byte) *payload {
	for i := range payloads {
		if payloads[i].key == string(key) {
			return &payloads[i]
		}
	}
	return nil
}

// MarshalPayload returns the JSON of a record that is not a message.
func MarshalPayload(r *record.Record) ([]byte, error) {
	p, err := payloadOfKind(r.Kind)
	if err != nil {
		return nil, err
	}
	return p.write(r)
}

// UnmarshalPayload fills in a record, whose Kind is set, from MarshalPayload's JSON.
func UnmarshalPayload(r *record.Record, value []byte) error {
	p, err := payloadOfKind(r.Kind)
	if err != nil {
		return fmt.Errorf("%w: a newer acreplay may read it", err)
	}
	return p.read(r, value, nil)
}

var errFrames = errors.New(`"frame" is neither true nor a count from 1 to ` + strconv.FormatInt(maxFrames, 10))

func writeFrame(r *record.Record) ([]byte, error) {
	switch {
	case r.Frames == 0:
		return []byte("true"), nil
	case r.Frames < 0 || r.Frames > maxFrames:
		return nil, errFrames
	}
	return strconv.AppendInt(nil, r.Frames, 10), nil
}

func readFrame(r *record.Record, value []byte, _ map[string]sim.GUID) error {
	if string(value) == "true" {
		return nil
	}
	n, err := parseWhole(value, 1, maxFrames)
	if err != nil {
		return errFrames
	}
	r.Frames = int64(n)
	return nil
}
