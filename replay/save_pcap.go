package replay

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/replay/internal/capture"
	"github.com/acreplay/acreplay/replay/internal/textlog"
)

// pcapWriter writes a log's messages, and counts what a pcap has no place for.
type pcapWriter struct {
	out     *capture.Writer
	records int
	time    time.Duration

	header, attributes               bool
	inputs, frames, others, verdicts int
}

func newPcapWriter(w io.Writer, h Header) (recordWriter, error) {
	out := capture.NewWriter(w)
	h.Gaps = out.Keep(h.Gaps)
	out.Clock, h.ServerClock = h.ServerClock, nil
	out.IsLive, h.Live = h.Live, false
	verdicts := len(h.Conduct.Findings)
	h.Conduct = conduct.Verdict{Untimed: h.Conduct.Untimed} // what is undecided follows from the gaps
	header, err := textlog.MarshalHeader(h)
	return &pcapWriter{out: out, header: string(header) != "{}", verdicts: verdicts}, err
}

func (w *pcapWriter) Write(r *Record) error {
	w.records++
	if err := w.write(r); err != nil {
		return fmt.Errorf("record %d: %w", w.records, err)
	}
	return nil
}

func (w *pcapWriter) write(r *Record) error {
	if err := textlog.Check(r, w.time); err != nil {
		return err
	}
	w.time = r.Time
	switch r.Kind {
	case RecordIn, RecordOut:
		w.attributes = w.attributes || r.ID != 0 || r.Op != 0 || r.Delay != 0 || r.Assumed
		return w.out.Write(capture.Message{
			Time: r.Time, Outbound: r.Kind == RecordOut, Data: r.Message.Bytes(),
			Key: r.Emission, Repeat: r.Repeat,
		})
	case RecordInput:
		w.inputs++
	case RecordFrame:
		w.frames++
	default:
		w.others++
	}
	return nil
}

func (w *pcapWriter) Close() error { return w.out.Close() }

func (w *pcapWriter) leftOut() []Problem {
	var parts []string
	addIf := func(there bool, part string) {
		if there {
			parts = append(parts, part)
		}
	}
	addIf(w.header, "the header")
	addIf(w.verdicts > 0, words.Count(w.verdicts, "finding")+" on the packets that it was made from")
	addIf(w.inputs > 0, words.Count(w.inputs, "input"))
	addIf(w.frames > 0, words.Count(w.frames, "frame mark"))
	addIf(w.others > 0, words.Count(w.others, "other record"))
	addIf(w.attributes, "the messages' id, delay, op and assumed marks")
	if len(parts) == 0 {
		return nil
	}
	return []Problem{{
		Text: "a pcap holds only messages; left out: " + strings.Join(parts, ", "),
		Lost: w.inputs+w.frames+w.others+w.verdicts > 0,
	}}
}
