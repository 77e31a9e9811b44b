package replay

import (
	"fmt"
	"io"
	"strings"

	"github.com/acreplay/acreplay/internal/jobs"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/internal/capture"
	"github.com/acreplay/acreplay/replay/internal/capture/container"
	"github.com/acreplay/acreplay/replay/internal/source"
	"github.com/acreplay/acreplay/replay/internal/textlog"
	"github.com/acreplay/acreplay/sim/wire"
)

// captureReader reads one client's messages from a capture.
type captureReader struct {
	format  container.Format
	options capture.Options
	// guessed says that the ports came from the traffic, not from the user.
	guessed bool
	// piecesTold counts the unfinished messages that are among the gaps.
	piecesTold int
	// take makes a message of the bytes that may be kept.
	take func(wire.Direction, []byte) (*wire.Message, error)
}

// A capture of one client is decoded only once, and kept, if it has no more than so many messages and bytes in them.
const (
	maxKeptMessages = 30_000
	maxKeptBytes    = 4 << 20
)

// imported is a message of a capture, with the flaw in it, if any.
type imported struct {
	Record
	flaw error
}

// openCapture settles the ports, the client and the gaps, in a pass over the whole file.
func (l *Log) openCapture(format container.Format, o OpenOptions) error {
	f := l.file
	c := &captureReader{format: format, options: capture.Options{Ports: append([]uint16(nil), o.Ports...)}}
	c.take = wire.Import
	if o.AllMessages {
		c.take = wire.ImportWhole
	}
	view, kept, err := c.survey(f.source, !o.Unkept)
	if err == nil && len(view.Clients) == 0 && view.Certain && len(view.SuggestedPorts) > 0 && len(o.Ports) == 0 {
		c.options.Ports, c.guessed = view.SuggestedPorts, true
		view, kept, err = c.survey(f.source, !o.Unkept)
	}
	switch clients := len(view.Clients); {
	case err != nil:
		return err
	case clients == 0:
		return c.noTraffic(view)
	case o.CaptureClient == 0 && clients > 1 && o.AllClients:
		f.format, f.capture, f.clients = format.String(), c, view.Clients
		return nil
	case o.CaptureClient == 0 && clients > 1:
		return fmt.Errorf("the capture holds %d clients; choose one with --capture-client N:%s", clients, listClients(view.Clients))
	case o.CaptureClient < 0 || o.CaptureClient > clients:
		return fmt.Errorf("there is no client %d; --capture-client takes one of these:%s", o.CaptureClient, listClients(view.Clients))
	}
	chosen := view.Clients[max(o.CaptureClient, 1)-1]
	if chosen.Unfit != "" {
		return fmt.Errorf("too little of this capture is whole to judge: %s", chosen.Unfit)
	}
	c.options.Client = chosen.Number
	l.Header.Gaps, l.Header.ServerClock, l.Header.Conduct = chosen.Gaps, chosen.Clock, chosen.Conduct
	for _, g := range chosen.Gaps {
		if g.Kind == gap.Pieces {
			c.piecesTold += g.Count
		}
	}
	f.format, f.read = format.String(), c.read
	if kept != nil && len(view.Clients) == 1 {
		f.recall = func(s *scan) error {
			return c.scan(s, func(yield func(*imported) error) (capture.Summary, error) {
				for _, chunk := range kept {
					for i := range chunk {
						if err := yield(&chunk[i]); err != nil {
							return capture.Summary{}, err
						}
					}
				}
				return view, nil
			})
		}
	}
	return nil
}

// survey also returns the first client's messages, if they are wanted and few, and the file is undamaged.
func (c *captureReader) survey(s source.Source, keep bool) (view capture.Summary, kept [][]imported, err error) {
	const chunkMessages = 512 // one long slice would be copied as it grows
	in, err := s.Open()
	if err != nil {
		return view, nil, err
	}
	err = jobs.AheadEach(func(yield func(capture.Message) error) (err error) {
		messages, size := 0, 0
		view, err = capture.Survey(in, c.format, c.options.Ports, func(m capture.Message) bool {
			messages, size = messages+1, size+len(m.Data)
			keep = keep && messages <= maxKeptMessages && size <= maxKeptBytes && yield(m) == nil
			return keep
		})
		return err
	}, func(m *capture.Message) error {
		if len(kept) == 0 || len(kept[len(kept)-1]) == chunkMessages {
			kept = append(kept, make([]imported, 0, chunkMessages))
		}
		kept[len(kept)-1] = append(kept[len(kept)-1], c.imported(*m))
		return nil
	})
	if in.Damage != nil {
		view.Warnings = append([]string{in.Damage.Error()}, view.Warnings...)
	}
	if !keep || in.Damage != nil {
		kept = nil
	}
	return view, kept, err
}

func (c *captureReader) noTraffic(view capture.Summary) error {
	var why string
	switch {
	case view.Frames == 0:
		why = "it holds no packets"
	case view.Datagrams == 0:
		why = fmt.Sprintf("it holds %s, but no UDP", words.Count(view.Frames, "packet"))
	case len(view.SuggestedPorts) > 0:
		why = "some packets look like the game's on another port; try " + portFlags(view.SuggestedPorts)
	case view.Cut > 0:
		why = fmt.Sprintf("no message is whole, since the recorder cut %s short; %s", words.Count(view.Cut, "packet"), gap.WholePackets)
	case view.Packets > 0:
		why = fmt.Sprintf("it holds %s on the game's ports, but no whole message", words.Count(view.Packets, "packet"))
	case len(c.options.Ports) > 0:
		why = fmt.Sprintf("it holds %s, but none for %s", words.Count(view.Datagrams, "UDP datagram"), portFlags(c.options.Ports))
	default:
		why = fmt.Sprintf("it holds %s, but none on the usual ports; name the server's with --port", words.Count(view.Datagrams, "UDP datagram"))
	}
	if len(view.Warnings) > 0 {
		why += " (" + view.Warnings[0] + ")"
	}
	return fmt.Errorf("no game traffic in this %v file: %s", c.format, why)
}

func portFlags(ports []uint16) string {
	flags := make([]string, len(ports))
	for i, port := range ports {
		flags[i] = fmt.Sprintf("--port %d", port)
	}
	return strings.Join(flags, " ")
}

func listClients(clients []capture.Client) string {
	lines := make([]string, len(clients))
	for i, c := range clients {
		lines[i] = fmt.Sprintf("%d: %d messages in and %d out, from %.1f s to %.1f s", c.Number, c.In, c.Out, c.First.Seconds(), c.Last.Seconds())
		if c.Player != 0 {
			lines[i] += fmt.Sprintf(", player %v", wire.GUID(c.Player))
		}
		if c.Port != 0 {
			lines[i] += fmt.Sprintf(", port %d", c.Port)
		}
		if c.Session != 0 {
			lines[i] += fmt.Sprintf(", session %d", c.Session)
		}
	}
	return "\n  " + words.Some(lines, "\n  ")
}

// read decodes the capture on another core while its records are played.
func (c *captureReader) read(in io.Reader, s *scan) error {
	return c.scan(s, func(take func(*imported) error) (summary capture.Summary, err error) {
		err = jobs.AheadEach(func(yield func(imported) error) (err error) {
			summary, err = capture.Read(in, c.format, c.options, func(_ int, m capture.Message) error { return yield(c.imported(m)) })
			return err
		}, take)
		return summary, err
	})
}

// scan hands on the messages that read yields, and notes what is amiss.
func (c *captureReader) scan(s *scan, read func(yield func(*imported) error) (capture.Summary, error)) error {
	if c.guessed {
		s.note(false, "the server is not on a usual port; the capture is read as with %s", portFlags(c.options.Ports))
	}
	summary, err := read(func(m *imported) error {
		if err := textlog.Check(&m.Record, s.time); err != nil {
			return fmt.Errorf("record %d: %w", s.records+1, err)
		}
		return s.take(&m.Record, m.flaw)
	})
	if err != nil {
		return err
	}
	for _, warning := range summary.Warnings {
		s.note(true, "%s", warning)
	}
	if atEdges := summary.Clients[c.options.Client-1].Unfinished - c.piecesTold; atEdges > 0 {
		s.note(false, "%s left unfinished, as is usual at the edges of a capture", words.Count(atEdges, "message"))
	}
	return nil
}

func (c *captureReader) imported(m capture.Message) (made imported) {
	made.flaw = c.fill(&made.Record, m)
	return made
}

// fill makes a record of a message, and returns the flaw in it, if any.
func (c *captureReader) fill(r *Record, m capture.Message) (flaw error) {
	*r = Record{Time: m.Time, Kind: RecordIn, Repeat: m.Repeat, Emission: m.Key}
	dir := wire.In
	if m.Outbound {
		r.Kind, dir = RecordOut, wire.Out
	}
	r.Message, flaw = c.take(dir, m.Data)
	return flaw
}
