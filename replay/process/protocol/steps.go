package protocol

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/go-faster/jx"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// AppendRun appends a run request and its line feed. With changes it allows
// states that hold changes only.
func AppendRun(b []byte, steps []sim.Step, changes bool) []byte {
	if b = append(b, `{"op":"run",`...); changes {
		b = append(b, `"changes":true,`...)
	}
	b = append(b, `"steps":[`...)
	// advance is the text of the last such step. Most frames are as long as the one before.
	var advance []byte
	var length time.Duration
	for i := range steps {
		if i > 0 {
			b = append(b, ',')
		}
		switch s, from := &steps[i], len(b); {
		case s.Kind != sim.StepAdvance:
			b = appendStep(b, s)
		case advance != nil && s.Length == length:
			b = append(b, advance...)
		default:
			b = appendStep(b, s)
			advance, length = b[from:], s.Length
		}
		b = append(b, '}')
	}
	return append(b, "]}\n"...)
}

// appendStep leaves the step open.
func appendStep(b []byte, s *sim.Step) []byte {
	switch s.Kind {
	case sim.StepReset:
		b, _ = s.Player.AppendText(append(b, `{"reset":true,"player":"`...)) // it never fails
		return append(b, '"')
	case sim.StepInput:
		input, err := json.Marshal(s.Input)
		if err != nil {
			return append(b, '{') // a number that JSON cannot spell makes an input that does nothing
		}
		return append(append(b, `{"input":`...), input...)
	case sim.StepOut:
		return appendMessage(append(b, `{"out":"`...), s.Message)
	case sim.StepIn:
		return appendMessage(append(b, `{"in":"`...), s.Message)
	case sim.StepAdvance:
		return appendSeconds(append(b, `{"advance":`...), s.Length)
	case sim.StepIdle:
		b = appendSeconds(append(b, `{"idle":`...), s.Length)
		return strconv.AppendInt(append(b, `,"frames":`...), s.Frames, 10)
	case sim.StepEndFrame:
		return append(b, `{"end_frame":true`...)
	case sim.StepState:
		return append(b, `{"state":true`...)
	}
	return append(b, '{')
}

// appendMessage encodes a message at the end of b, and then puts its hex digits and a quote in its place.
func appendMessage(b []byte, m *wire.Message) []byte {
	from := len(b)
	b = m.Append(b)
	to := len(b)
	b = hex.AppendEncode(b, b[from:to])
	return append(append(b[:from], b[to:]...), '"')
}

func appendSeconds(b []byte, d time.Duration) []byte {
	return strconv.AppendFloat(b, float64(d)/1e9, 'f', -1, 64)
}

// longest bounds a time in a request, in seconds: far beyond any log, and far from overflow.
const longest = 1e9

func readSeconds(d *jx.Decoder) (time.Duration, error) {
	seconds, err := d.Float64()
	return time.Duration(math.Round(max(-longest, min(seconds, longest)) * 1e9)), err
}

// Request is one line that a client reads.
type Request struct {
	Op      string
	Changes bool
	Steps   []sim.Step
	// Saved is what a restore request gives back.
	Saved []byte
	// Messages is what a parse request asks about.
	Messages [][]byte
}

// Parse reads a request into r, and reuses its buffers. Unknown keys and steps are ignored.
func (r *Request) Parse(line []byte) error {
	*r = Request{Steps: r.Steps[:0]}
	if !jx.Valid(line) {
		return errors.New("it is not valid JSON: write each request on one line")
	}
	return jx.DecodeBytes(line).ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "op":
			r.Op, err = d.Str()
		case "changes":
			r.Changes, err = d.Bool()
		case "saved":
			r.Saved, err = d.Base64()
		case "messages":
			err = d.Arr(func(d *jx.Decoder) error {
				text, err := d.StrBytes()
				if err != nil {
					return err
				}
				message, err := hex.AppendDecode(nil, text)
				r.Messages = append(r.Messages, message)
				return err
			})
		case "steps":
			err = d.Arr(func(d *jx.Decoder) error {
				r.Steps = append(r.Steps, sim.Step{})
				if err := d.ObjBytes(stepReader{&r.Steps[len(r.Steps)-1]}.key); err != nil {
					return fmt.Errorf("step %d: %w", len(r.Steps)-1, err)
				}
				return nil
			})
		default:
			err = d.Skip()
		}
		return err
	})
}

type stepReader struct{ *sim.Step }

func (s stepReader) key(d *jx.Decoder, key []byte) (err error) {
	switch string(key) {
	case "reset":
		return s.flag(d, sim.StepReset)
	case "end_frame":
		return s.flag(d, sim.StepEndFrame)
	case "state":
		return s.flag(d, sim.StepState)
	case "player":
		s.Player, err = readGUID(d)
	case "advance":
		err = s.time(d, sim.StepAdvance)
	case "idle":
		err = s.time(d, sim.StepIdle)
	case "frames":
		s.Frames, err = d.Int64()
	case "in":
		s.Kind = sim.StepIn
		s.Message, err = readMessage(d, wire.In)
	case "out":
		s.Kind = sim.StepOut
		s.Message, err = readMessage(d, wire.Out)
	case "input":
		s.Kind, s.Input = sim.StepInput, new(sim.Input)
		err = readPlain(d, s.Input)
	default:
		err = d.Skip()
	}
	return err
}

func (s stepReader) time(d *jx.Decoder, kind sim.StepKind) (err error) {
	s.Kind = kind
	if s.Length, err = readSeconds(d); err != nil || s.Length < 0 {
		return errors.New("a time is a number of seconds, 0 or more")
	}
	return nil
}

func (s stepReader) flag(d *jx.Decoder, kind sim.StepKind) error {
	set, err := d.Bool()
	if set {
		s.Kind = kind
	}
	return err
}

// readMessage takes any bytes: a message that will not decode does nothing.
func readMessage(d *jx.Decoder, dir wire.Direction) (sim.Message, error) {
	text, err := d.StrBytes()
	if err != nil {
		return nil, errors.New("a message is a string of hex digits")
	}
	data, err := hex.AppendDecode(nil, text)
	if err != nil {
		return nil, errors.New("a message is an even number of hex digits")
	}
	m, _ := wire.Decode(dir, data)
	return m, nil
}

// readPlain reads a value that is rare enough for encoding/json.
func readPlain(d *jx.Decoder, value any) error {
	raw, err := d.Raw()
	if err != nil {
		return err
	}
	if err := json.Unmarshal(raw, value); err != nil {
		return explain(err)
	}
	return nil
}
