// Package watch records and judges the clients of a server or a proxy, each from the datagrams on its own side (LIVE-35).
package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/record"
)

// Config says how to watch.
type Config struct {
	Vantage conduct.Vantage
	// Untimed turns off the rules that measure time in the client's messages (LIVE-16).
	Untimed bool
	// Record, unless empty, is the file for the first client. Later ones get a number before its extension. No file is ever replaced.
	Record string
	// Found, if set, is called when a cause first shows. Clients count from 1, in the order of their first messages.
	Found func(client int, f invariants.Finding)
	// Note, if set, is called with each line of progress.
	Note func(line string)
}

// Watch follows any number of clients. It is not safe for concurrent use.
type Watch struct {
	Config
	result Result
	// told holds the causes that Found has been called for.
	told map[string]bool
	// namesTried counts the names of recordings that are used up.
	namesTried int

	// closing waits for the recordings that are being given their format, and guards the result's Errors and Warnings.
	closing struct {
		sync.WaitGroup
		sync.Mutex
	}
}

// Result is the verdict on all the clients that have gone.
type Result struct {
	Clients                     int
	MessagesIn, MessagesOut     int
	Findings                    []invariants.Finding
	Undecided, Lacking, Decided rule.Counts
	Recordings                  []string
	// Errors holds what could not be recorded or judged, and Warnings what a recording lacks.
	Errors   []error
	Warnings []string
}

// New returns a watch with no clients yet.
func New(c Config) *Watch {
	return &Watch{Config: c, told: map[string]bool{}, result: Result{Undecided: rule.Counts{}}}
}

// Open starts on a client that has just asked to log in.
func (w *Watch) Open(now time.Duration) *Client {
	c := &Client{watch: w}
	c.follower = replay.Follow(now, w.Vantage, w.Untimed, c.keep)
	return c
}

// Finish returns the verdict, once every client is closed.
func (w *Watch) Finish() Result {
	w.closing.Wait()
	return w.result
}

// Notef reports progress.
func (w *Watch) Notef(format string, args ...any) {
	if w.Note != nil {
		w.Note(fmt.Sprintf(format, args...))
	}
}

// NoteIgnored tells of the first datagram that is neither a client's nor a login.
func (w *Watch) NoteIgnored(why error) {
	w.Notef("a datagram from no client is ignored, as later ones will be: it logs nobody in, because %v", why)
}

// enrol gives a client its number and its recording, which may be nil.
func (w *Watch) enrol() (int, *replay.Journal) {
	w.result.Clients++
	number := w.result.Clients
	var path string
	var journal *replay.Journal
	switch {
	case w.Record == "":
	case number <= MaxRecordings:
		path, journal = w.openJournal()
	case number == MaxRecordings+1:
		w.fail(fmt.Errorf("only the first %d clients are recorded", MaxRecordings))
	}
	if journal == nil {
		w.Notef("client %d has logged in", number)
		return number, nil
	}
	w.result.Recordings = append(w.result.Recordings, path)
	w.Notef("client %d has logged in, and is recorded in %s", number, path)
	return number, journal
}

// openJournal starts a recording under the first name that is free, since another run may share the path.
func (w *Watch) openJournal() (string, *replay.Journal) {
	for {
		w.namesTried++
		path := Numbered(w.Record, w.namesTried)
		journal, err := replay.CreateJournal(path)
		if !errors.Is(err, fs.ErrExist) {
			w.fail(err)
			return path, journal
		}
	}
}

// closeJournal works apart, since a long recording takes seconds.
func (w *Watch) closeJournal(j *replay.Journal, h record.Header) {
	w.closing.Go(func() {
		warnings, err := j.Close(h)
		w.fail(err)
		w.closing.Lock()
		defer w.closing.Unlock()
		w.result.Warnings = append(w.result.Warnings, warnings...)
	})
}

func (w *Watch) fail(err error) {
	const maxErrors = 20
	w.closing.Lock()
	defer w.closing.Unlock()
	if err != nil && len(w.result.Errors) < maxErrors {
		w.result.Errors = append(w.result.Errors, err)
	}
}

// ofLiveClient leaves out what is not to be judged, and speaks of the recorded client as the client.
func (w *Watch) ofLiveClient(findings []invariants.Finding) []invariants.Finding {
	// A log that is played back answers nothing, so it is no server to judge.
	findings = slices.DeleteFunc(findings, func(f invariants.Finding) bool {
		return w.Vantage == conduct.Server && f.Fault != invariants.RecordedFault && f.Rule != rule.DamagedLog
	})
	for i := range findings {
		if findings[i].Fault == invariants.RecordedFault {
			findings[i].Fault = invariants.ClientFault
		}
	}
	return findings
}

func (w *Watch) tell(client int, findings []invariants.Finding) {
	for _, f := range findings {
		if key := string(f.Level) + " " + f.Cause; !w.told[key] && w.Found != nil {
			w.told[key] = true
			w.Found(client, f)
		}
	}
}

// MaxRecordings bounds the files of one series.
const MaxRecordings = 1000

// Numbered returns the name of the nth recording of a series, from 1.
func Numbered(first string, n int) string {
	if n == 1 {
		return first
	}
	extension := filepath.Ext(first)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(first, extension), n, extension)
}
