package replay

import (
	"cmp"
	"slices"
	"sync"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/internal/join"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
)

// mending holds the last survey of a file, which takes a whole pass.
type mending struct {
	sync.Mutex
	player  sim.GUID
	repairs *join.Repairs
}

func (m *mending) isDone() bool {
	m.Lock()
	defer m.Unlock()
	return m.repairs != nil
}

// repairs returns how to play the log in spite of what it lacks. With an error it plays the log as it is.
func (l *Log) repairs(player sim.GUID) (*join.Repairs, error) {
	return l.repairsBy(player, func(yield func(*Record) error) error {
		_, err := l.Scan(yield)
		return err
	})
}

// repairsBy is repairs, with the way to make each pass that it needs.
func (l *Log) repairsBy(player sim.GUID, scan join.Scan) (*join.Repairs, error) {
	if l == nil {
		return nil, errNilLog
	}
	player = cmp.Or(player, l.Header.Player)
	// The caller of NewLog may change its records between two replays.
	kept := l.mending
	if kept == nil {
		kept = &mending{}
	}
	kept.Lock()
	defer kept.Unlock()
	if kept.repairs != nil && kept.player == player {
		return kept.repairs, nil
	}
	repairs, err := join.Mend(scan, l.Header, player)
	if err == nil {
		kept.player, kept.repairs = player, repairs
	}
	return repairs, err
}

// Survey is Scan for a log that will be played later. It shares its pass with the search for what the log lacks, which
// must come before any replay. read must not use the log. player is as in Options.
func (l *Log) Survey(player sim.GUID, read func(*Record)) (problems []Problem, err error) {
	isRead := false
	scan := func(yield func(*Record) error) (stopped error) {
		if isRead {
			_, stopped = l.Scan(yield)
			return stopped
		}
		isRead = true
		problems, err = l.Scan(func(r *Record) error {
			if read(r); stopped == nil {
				stopped = yield(r)
			}
			return nil
		})
		return cmp.Or(stopped, err)
	}
	// An error of a later pass comes again in the replay.
	if _, _ = l.repairsBy(player, scan); !isRead {
		_ = scan(func(*Record) error { return nil })
	}
	return problems, err
}

// scanJoined is Scan with the repairs made, and with the gaps that only they reveal among the problems.
func (l *Log) scanJoined(r *join.Repairs, yield func(*Record) error) ([]Problem, error) {
	problems, err := l.Scan(r.Apply(yield))
	return slices.Concat(problems, gap.Summarise(r.Gaps)), err
}

// ScanJoined is Scan for the records as a replay meets them: each with its ID, among the messages
// that are assumed in place of a login or a description that was not recorded, and with game events
// renumbered past those that were not. player is as in Options.
func (l *Log) ScanJoined(player sim.GUID, yield func(*Record) error) error {
	r, err := l.repairs(player)
	if err == nil {
		_, err = l.scanJoined(r, yield)
	}
	return err
}

// Joined returns the records that ScanJoined yields, but for the requests that are Unanswered.
func (l *Log) Joined(player sim.GUID) ([]Record, error) {
	if l == nil {
		return nil, errNilLog
	}
	records := make([]Record, 0, len(l.records))
	err := l.ScanJoined(player, func(r *Record) error {
		if !r.Unanswered {
			records = append(records, *r)
		}
		return nil
	})
	return records, err
}

// Lacks returns what is missing from a log, and the stretches of it that this leaves in the dark.
func (l *Log) Lacks(player sim.GUID) ([]Problem, *gap.Dark, error) {
	r, err := l.repairs(player)
	if err != nil {
		return nil, nil, err
	}
	return slices.Concat(l.headerProblems(), gap.Summarise(r.Gaps)), r.Dark, nil
}

func (l *Log) headerProblems() []Problem {
	if !record.IsAsRecorded(l.Header) {
		return nil
	}
	return gap.Summarise(l.Header.Gaps)
}
