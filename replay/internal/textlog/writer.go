package textlog

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
)

// maxText bounds the bytes of a message's "text", which is only for people.
const maxText = 1000

// Writer writes a text log.
type Writer struct {
	out     *bufio.Writer
	line    []byte
	time    time.Duration
	records int
}

// NewWriter starts a log with its header line.
func NewWriter(dst io.Writer, h record.Header) (*Writer, error) {
	header, err := MarshalHeader(h)
	if err != nil {
		return nil, err
	}
	line := fmt.Appendf(nil, `{"acreplay":%d`, version)
	if string(header) != "{}" {
		line = append(line, ',')
	}
	line = append(append(line, header[1:]...), '\n')
	w := &Writer{out: bufio.NewWriterSize(dst, 32<<10)}
	_, err = w.out.Write(line)
	return w, err
}

// Write adds a record. It refuses one that could not be read back.
func (w *Writer) Write(r *record.Record) error {
	w.records++
	if err := w.spell(r); err != nil {
		return fmt.Errorf("record %d: %w", w.records, err)
	}
	w.time = r.Time
	_, err := w.out.Write(w.line)
	return err
}

// Flush writes what is buffered.
func (w *Writer) Flush() error { return w.out.Flush() }

// Close is Flush. It does not close the destination.
func (w *Writer) Close() error { return w.Flush() }

func (w *Writer) spell(r *record.Record) error {
	if err := Check(r, w.time); err != nil {
		return err
	}
	b := appendSeconds(append(w.line[:0], `{"t":`...), r.Time)
	b, err := appendContent(b, r)
	if err != nil {
		return err
	}
	w.line = append(appendAttributes(b, r), "}\n"...)
	return nil
}

func appendContent(b []byte, r *record.Record) ([]byte, error) {
	switch r.Kind {
	case record.In:
		return appendMessage(b, "in", r.Message)
	case record.Out:
		return appendMessage(b, "out", r.Message)
	default:
		p, err := payloadOfKind(r.Kind)
		if err != nil {
			return nil, err
		}
		value, err := p.write(r)
		return append(appendKey(b, p.key), value...), err
	}
}

// appendMessage puts the text first, where long hex does not push it out of sight.
func appendMessage(b []byte, key string, m sim.Message) ([]byte, error) {
	data := m.Bytes()
	if err := CheckMessage(data); err != nil {
		return nil, err
	}
	b = appendText(appendKey(b, "text"), m.String())
	b = hex.AppendEncode(append(appendKey(b, key), '"'), data)
	return append(b, '"'), nil
}

func appendText(b []byte, text string) []byte {
	b = append(b, '"')
	for i, c := range text {
		switch {
		case i >= maxText:
			return append(b, `..."`...)
		case c == '"' || c == '\\':
			b = append(b, '\\', byte(c))
		case c < ' ' || c == '\u0085' || c == '\u2028' || c == '\u2029': // some tools break lines at these
			b = fmt.Appendf(b, `\u%04x`, c)
		default:
			b = append(b, string(c)...)
		}
	}
	return append(b, '"')
}

func appendAttributes(b []byte, r *record.Record) []byte {
	if r.ID != 0 {
		b = appendNumber(b, "id", r.ID)
	}
	if r.Delay != 0 {
		b = appendSeconds(appendKey(b, "delay"), r.Delay)
	}
	if r.Op != 0 {
		b = appendNumber(b, "op", r.Op)
	}
	if e := r.Emission; e != (record.Emission{}) {
		b = strconv.AppendUint(append(b, `,"emission":{"stream":`...), uint64(e.Stream), 10)
		b = appendNumber(b, "packet", e.Packet)
		b = appendNumber(b, "fragment", e.Fragment)
		b = append(appendFlag(b, "ephemeral", e.Ephemeral), '}')
	}
	b = appendFlag(b, "repeat", r.Repeat)
	return appendFlag(b, "assumed", r.Assumed)
}

func appendKey(b []byte, key string) []byte {
	return append(append(append(b, `,"`...), key...), `":`...)
}

func appendNumber(b []byte, key string, n uint32) []byte {
	return strconv.AppendUint(appendKey(b, key), uint64(n), 10)
}

func appendFlag(b []byte, key string, set bool) []byte {
	if !set {
		return b
	}
	return append(appendKey(b, key), "true"...)
}
