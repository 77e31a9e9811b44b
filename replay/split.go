package replay

import (
	"bytes"
	"fmt"

	"github.com/acreplay/acreplay/replay/internal/acr"
)

// Split returns a log for each client of a capture that was opened with AllClients, or else the log itself (LED-6). It reads a capture
// once however many clients it has, and keeps them in memory, compressed. errs has an error for each that cannot be judged.
func (l *Log) Split() (logs []*Log, errs []error) {
	if l.file == nil || l.file.capture == nil {
		return []*Log{l}, nil
	}
	parts := make([]part, len(l.file.clients))
	for i, c := range l.file.clients {
		p := &parts[i]
		p.scan.yield = func(r *Record) error { return p.writer.Write(r) }
		p.writer, p.err = acr.NewWriter(&p.data, Header{Unredacted: l.Header.Unredacted, Gaps: c.Gaps, ServerClock: c.Clock, Conduct: c.Conduct})
		if c.Unfit != "" {
			p.err = fmt.Errorf("too little of it is whole to judge: %s", c.Unfit)
		}
	}
	warnings, err := l.readEveryClient(func(client int, r *Record, flaw error) error {
		if p := &parts[client]; p.err == nil {
			r.ID = 0
			p.err = p.scan.take(r, flaw)
		}
		return nil
	})
	if err != nil {
		return nil, []error{err}
	}
	for i := range parts {
		name := fmt.Sprintf("%s, client %d", l.Name, i+1)
		if log, err := parts[i].finish(name, l.file.format, warnings); err != nil {
			errs = append(errs, err)
		} else {
			logs = append(logs, log)
		}
	}
	return logs, errs
}

// part is one client of a capture, as a binary log in memory.
type part struct {
	data   bytes.Buffer
	writer *acr.Writer
	scan   scan
	err    error
}

func (p *part) finish(name, format string, warnings []string) (*Log, error) {
	if p.err == nil {
		p.err = p.writer.Close()
	}
	if p.err != nil {
		return nil, fmt.Errorf("%s: %w", name, p.err)
	}
	log, err := Parse(name, p.data.Bytes())
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		p.scan.note(true, "%s", warning)
	}
	log.file.format, log.file.inherited = format, p.scan.finish()
	return log, nil
}
