package replay

import (
	"time"

	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/saved"
	"github.com/acreplay/acreplay/sim"
)

const (
	// savingInterval is the least time between two saved states.
	savingInterval = 30 * time.Second
	// longestUnsettled is how much longer a state is put off while events are held or a request is unanswered.
	longestUnsettled = time.Minute
)

// ScanSaving yields the records that Joined returns, and plays them on the correct core. Now and
// then it gives, with a record, the state before it. Past the core's limits there are no more states.
func (l *Log) ScanSaving(player sim.GUID, yield func(r *Record, before *saved.State) error) error {
	repairs, err := l.repairs(player)
	if err != nil {
		return err
	}
	model := drive.CorrectCore()
	r := newRun(drive.Unwatched(model))
	r.begin(l, Options{}, span{unchecked: true, coarse: true}, repairs)
	if l.startsUnmarked() {
		r.cutter.Unmarked()
	}
	var notes saved.Notes
	due, tried := savingInterval, time.Duration(0)
	_, err = l.scanJoined(repairs, func(rec *Record) error {
		if rec.Unanswered {
			return nil
		}
		var state *saved.State
		if r.err == nil && r.takeResumable(rec) && r.cutter.End() >= max(due, tried+time.Second) {
			tried = r.cutter.End()
			r.flush()
			core := model.State()
			if isSettled := core.HeldEvents == 0 && !core.Request.Outstanding; r.err == nil && (isSettled || tried >= due+longestUnsettled) {
				state, due = notes.Save(core, tried), tried+savingInterval
			}
		}
		if rec.Kind == RecordIn {
			notes.Take(rec.Message)
		}
		return yield(rec, state)
	})
	return err
}

// Load reads a log into memory, with the problems that reading it met. The records are the copy's own, and must not be changed.
func (l *Log) Load() (*Log, []Record, error) {
	if l != nil && l.file == nil && l.base == nil {
		return l, l.records, nil
	}
	records, problems, err := l.Records()
	if err != nil {
		return nil, nil, err
	}
	return &Log{Name: l.Name, Header: l.Header, records: records, problems: problems, mending: &mending{}}, records, nil
}

// CheckLimits fails with sim.ErrLimit if the log has more objects than the core takes. It is for work that needs
// several copies of them, and would run out of memory first. Only a log with very many descriptions is played for it.
func (l *Log) CheckLimits(player sim.GUID) error {
	const fewestDescriptions = 100_000
	repairs, err := l.repairs(player)
	if err != nil || repairs.Descriptions < fewestDescriptions {
		return err
	}
	return newRun(drive.Unwatched(drive.CorrectCore())).play(l, Options{Player: player}, span{unchecked: true, coarse: true})
}
