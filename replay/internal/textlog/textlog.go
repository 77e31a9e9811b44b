// Package textlog reads and writes the text log: a header line, then one JSON
// object for each record.
//
//	{"acreplay": 1, "names": {"bow": "0x80000012"}}
//	{"t": 0.1, "in": "46f7000001000050"}
//	{"t": 0.6, "input": {"kind": "use", "item": "bow"}}
//
// It also defines what the binary log shares with it: the limits, and the JSON
// of the header and of every record that is not a message.
package textlog

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/acreplay/acreplay/replay/record"
)

// The limits of a log in either format.
const (
	// MaxTime bounds a record's time and the size of its delay.
	MaxTime = 365 * 24 * time.Hour
	// MaxMessage bounds a message, in bytes.
	MaxMessage = 1 << 20
	// MaxJSON bounds the JSON of the header or of a record's payload, in bytes.
	MaxJSON = 3 << 20
)

const (
	version   = 1
	maxLine   = 4 << 20
	maxFrames = 1 << 40
)

// Yield takes one record, which is valid during the call. If its message did
// not decode cleanly, flaw says why.
type Yield func(r *record.Record, flaw error) error

// Check reports what would keep a record out of a log whose time has reached before.
func Check(r *record.Record, before time.Duration) error {
	if err := checkTime(r.Time, before); err != nil {
		return err
	}
	switch {
	case r.Delay > MaxTime || r.Delay < -MaxTime:
		return fmt.Errorf(`"delay" %w`, errOverAYear)
	case IsMessage(r.Kind) && r.Message == nil:
		return errors.New("an in or out record has no message")
	}
	return nil
}

// IsMessage reports whether records of a kind hold wire bytes rather than JSON.
func IsMessage(k record.Kind) bool { return k == record.In || k == record.Out }

// CheckMessage reports a message that is too long for a log.
func CheckMessage(data []byte) error {
	if len(data) > MaxMessage {
		return fmt.Errorf("a message of %d bytes exceeds the limit of %d", len(data), MaxMessage)
	}
	return nil
}

func checkTime(t, before time.Duration) error {
	switch {
	case t < 0:
		return fmt.Errorf("time %s s is negative", Seconds(t))
	case t > MaxTime:
		return fmt.Errorf("time %w", errOverAYear)
	case t < before:
		return fmt.Errorf("time falls from %s s to %s s", Seconds(before), Seconds(t))
	}
	return nil
}

// MarshalHeader returns a header's JSON, without the version.
func MarshalHeader(h record.Header) ([]byte, error) {
	if err := checkHeader(h); err != nil {
		return nil, err
	}
	data, err := marshal(h)
	if err != nil {
		return nil, fmt.Errorf("header: %w", err)
	}
	return data, nil
}

// UnmarshalHeader reads a header's JSON, ignoring keys that it does not know.
func UnmarshalHeader(data []byte) (record.Header, error) {
	var h record.Header
	if err := json.Unmarshal(data, &h); err != nil {
		return h, fmt.Errorf("header: %w", plainJSONError(err))
	}
	return h, checkHeader(h)
}

func checkHeader(h record.Header) error {
	switch h.Order {
	case "", record.OrderWire, record.OrderLoss, record.OrderHostile:
		return nil
	}
	return fmt.Errorf("header: unknown order %.40q: want wire, loss or hostile", h.Order)
}
