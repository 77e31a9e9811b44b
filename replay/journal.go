package replay

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/acreplay/acreplay/replay/internal/textlog"
)

// Journal is a log that is written as it happens. Until it is closed the file is a
// text log, whatever its name, since that is readable wherever a crash cuts it off.
type Journal struct {
	path string
	file *os.File
	text *textlog.Writer
}

// CreateJournal starts a log at a path, whose extension tells the format that Close gives it.
// If a file is there already, the error is fs.ErrExist.
func CreateJournal(path string) (*Journal, error) {
	if _, err := writerFor(path); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	j := &Journal{path: path, file: file}
	if j.text, err = textlog.NewWriter(file, Header{Live: true}); err == nil {
		err = j.Flush()
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return j, nil
}

// Write adds a record.
func (j *Journal) Write(r *Record) error {
	if err := j.text.Write(r); err != nil {
		return fmt.Errorf("%s: %w", j.path, err)
	}
	return nil
}

// Flush makes all records so far survive the end of the program.
func (j *Journal) Flush() error { return j.text.Flush() }

// Close gives the file its header and its format, and warns of what that format cannot hold.
func (j *Journal) Close(h Header) (warnings []string, err error) {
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
