package replay

import (
	"bytes"
	"time"

	"github.com/acreplay/acreplay/replay/internal/acr"
	"github.com/acreplay/acreplay/sim"
)

// CoreRevision is for the tests outside the package, which can import the scenarios and the generator.
const CoreRevision = coreRevision

// Resumes reports whether a core gets to a time from a checkpoint.
func Resumes(l *Log, core *sim.Core, at time.Duration) bool { return newRun(core).resume(l, at) }

// WithOneCheckpoint rewrites a binary log with only its last checkpoint, marked as from a revision.
func WithOneCheckpoint(l *Log, revision int) ([]byte, error) {
	codec, err := checkpointCodec()
	if err != nil {
		return nil, err
	}
	var c checkpoint
	if err := codec.Decode(acr.FindCheckpoint(l.file.seekable, l.file.seekable.Size(), 1<<62), &c); err != nil {
		return nil, err
	}
	c.revision = revision
	var file bytes.Buffer
	w, err := acr.NewWriter(&file, l.Header)
	if err == nil {
		_, err = l.Scan(w.Write)
	}
	if err == nil {
		err = w.Checkpoint(c.end, codec.Append(nil, &c))
	}
	if err == nil {
		err = w.Close()
	}
	return file.Bytes(), err
}
