package replay

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/acreplay/acreplay/replay/internal/textlog"
	"github.com/acreplay/acreplay/replay/record"
)

// journal is a log that is written as it happens. Until it is closed the file is a
// text log, whatever its name, since that is readable wherever a crash cuts it off.
type journal struct {
	path string
	file *os.File
	text *textlog.Writer
}

// Journal starts a log at a path, whose extension tells the format that Close gives it.
// If a file is there already, the error is fs.ErrExist.
func (tools) Journal(path string) (record.Journal, error) {
	if _, err := writerFor(path); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	j := &journal{path: path, file: file}
	if j.text, err = textlog.NewWriter(file, Header{Live: true}); err == nil {
		err = j.Flush()
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return j, nil
}

func (j *journal) Write(r *Record) error {
	if err := j.text.Write(r); err != nil {
		return fmt.Errorf("%s: %w", j.path, err)
	}
	return nil
}

func (j *journal) Flush() error { return j.text.Flush() }

func (j *journal) Close(h Header) (warnings []string, err error) {
	if err := errors.Join(j.Flush(), j.file.Close()); err != nil {
		return nil, err
	}
	log, err := Open(j.path, OpenOptions{})
	if err != nil {
		return nil, err
	}
	defer log.Close()
	log.Header = h
	log.Header.Live = true
	problems, err := log.Save(j.path)
	for _, p := range problems {
		if p.Lost && !slices.Contains(log.headerProblems(), p) {
			warnings = append(warnings, j.path+": "+p.Text)
		}
	}
	return warnings, err
}
