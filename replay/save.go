package replay

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/acreplay/acreplay/internal/atomicfile"
	"github.com/acreplay/acreplay/replay/internal/acr"
	"github.com/acreplay/acreplay/replay/internal/source"
	"github.com/acreplay/acreplay/replay/internal/textlog"
)

// recordWriter writes one format.
type recordWriter interface {
	Write(*Record) error
	Close() error
}

// Save writes the log in the format of the path's extension: .acr, .jsonl or
// .pcap. The file appears whole or not at all, so the path may be the log's own.
// Save makes no directories. The problems are those of reading the log and, for
// a pcap, which holds only messages, what was left out.
func (l *Log) Save(path string) ([]Problem, error) {
	if l == nil {
		return nil, errNilLog
	}
	start, err := writerFor(path)
	if err != nil {
		return nil, err
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return nil, err
	}
	defer file.Abort()
	out := bufio.NewWriter(file)
	w, err := start(out, l.Header)
	var problems []Problem
	if err == nil {
		problems, err = l.copyTo(w)
	} else {
		err = fmt.Errorf("%s: %w", l.Name, err)
	}
	// A failed write stays with the buffer, and names the file that it is about.
	if flushErr := out.Flush(); flushErr != nil {
		return problems, flushErr
	}
	if err != nil {
		return problems, err
	}
	if pcap, ok := w.(*pcapWriter); ok {
		problems = append(problems, pcap.leftOut()...)
	}
	if err := l.letGo(path); err != nil {
		return problems, fmt.Errorf("%s: %w", path, err)
	}
	return problems, file.Commit()
}

// letGo closes the file at path if the log has it open, since Windows replaces no open file. The log stays readable.
func (l *Log) letGo(path string) error {
	switch {
	case l.base != nil:
		return l.base.letGo(path)
	case l.file == nil || l.file.bytes == nil || runtime.GOOS != "windows":
		return nil
	}
	return source.LetGo(l.file.bytes, path)
}

// WriteText writes the log as a text log. It does not report the problems of
// reading, which Scan does.
func (l *Log) WriteText(w io.Writer) error {
	if l == nil {
		return errNilLog
	}
	text, err := textlog.NewWriter(w, l.Header)
	if err != nil {
		return fmt.Errorf("%s: %w", l.Name, err)
	}
	_, err = l.copyTo(text)
	return err
}

// CheckName fails if Save could not tell a format from the path.
func CheckName(path string) error {
	_, err := writerFor(path)
	return err
}

func writerFor(path string) (func(io.Writer, Header) (recordWriter, error), error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".acr":
		return func(w io.Writer, h Header) (recordWriter, error) { return acr.NewWriter(w, h) }, nil
	case ".jsonl":
		return func(w io.Writer, h Header) (recordWriter, error) { return textlog.NewWriter(w, h) }, nil
	case ".pcap":
		return newPcapWriter, nil
	}
	return nil, fmt.Errorf("%s: the name tells no format: end it in .acr, .jsonl or .pcap", path)
}

func (l *Log) copyTo(w recordWriter) ([]Problem, error) {
	named := func(err error) error {
		if err == nil {
			return nil
		}
		return fmt.Errorf("%s: %w", l.Name, err)
	}
	records, length := 0, time.Duration(0)
	problems, err := l.Scan(func(r *Record) error {
		records, length = records+1, r.Time
		return named(w.Write(r))
	})
	if binary, ok := w.(*acr.Writer); ok && err == nil {
		err = l.writeCheckpoints(binary, records, length)
	}
	if err != nil {
		return problems, err
	}
	return problems, named(w.Close())
}
