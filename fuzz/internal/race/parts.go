package race

import (
	"slices"
	"sort"
	"time"

	"github.com/acreplay/acreplay/fuzz/internal/order"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/replay/saved"
	"github.com/acreplay/acreplay/sim"
)

const (
	// A session that lasts longer and has more records than this is searched in parts (GAP-6).
	longestWhole     = 20 * time.Minute
	mostWholeRecords = 2000
	// partLength is the stretch whose races one part finds. It is played on for partTail, so
	// that a message can be as late as any, and its operation can still finish.
	partLength = 2 * time.Minute
	partTail   = longestDelay + gap.Operation

	longestDelay = order.MaxLossDelay
	forever      = 1 << 62
)

// Sessions cuts a log at each log-off, and a long session into parts that begin
// from saved states. It yields each that has a login, and holds no more than a few at once.
func Sessions(log *replay.Log, player sim.GUID, yield func(*Session) error) error {
	c := cutter{yield: yield}
	err := log.ScanSaving(player, func(r *replay.Record, before *saved.State) error {
		if before != nil {
			c.starts = append(c.starts, start{len(c.records), before})
		}
		switch {
		case r.Expected != nil:
			return nil
		case record.EndsSession(r):
			return c.endSession()
		}
		return c.add(r)
	})
	if err != nil {
		return err
	}
	return c.endSession()
}

// cutter holds the records of a session that some part has yet to play.
type cutter struct {
	yield   func(*Session) error
	records []replay.Record
	// state is that before records[0], or nil at the login, and starts holds the later ones.
	state  *saved.State
	starts []start
	// inParts says that the session has proved long, and the next part's stretch begins at owns.
	inParts bool
	owns    time.Duration
}

type start struct {
	index int
	state *saved.State
}

func (c *cutter) add(r *replay.Record) error {
	c.records = append(c.records, *r)
	if began := c.records[0].Time; !c.inParts && r.Time-began > longestWhole && len(c.records) > mostWholeRecords {
		c.inParts, c.owns = true, began
	}
	for c.inParts && r.Time > c.owns+partLength+partTail {
		if err := c.cutPart(c.owns + partLength); err != nil {
			return err
		}
	}
	return nil
}

// cutPart yields the part that owns the time up to until, and drops what no later one needs.
func (c *cutter) cutPart(until time.Duration) error {
	firstFrom := func(t time.Duration) int {
		return sort.Search(len(c.records), func(i int) bool { return c.records[i].Time >= t })
	}
	s := newSession(c.state.Resume(nil, c.records[:firstFrom(until+partTail)]))
	s.origin, s.isPart = c.state.Origin(), c.inParts
	s.owns, s.ownsUntil = c.owns-s.origin, until-s.origin
	if c.owns = until; firstFrom(until) < len(c.records) {
		c.owns = c.records[firstFrom(until)].Time // a pause needs no parts
	}
	dropped := 0
	for ; len(c.starts) > 0 && c.starts[0].state.Time <= c.owns-saved.Lead; c.starts = c.starts[1:] {
		c.state, dropped = c.starts[0].state, c.starts[0].index
	}
	c.records = slices.Delete(c.records, 0, dropped)
	for i := range c.starts {
		c.starts[i].index -= dropped
	}
	if s.player == 0 {
		return nil
	}
	return c.yield(s)
}

func (c *cutter) endSession() error {
	err := c.cutPart(forever)
	*c = cutter{yield: c.yield}
	return err
}

// isMovable reports whether a record can be of a pair that the session owns.
func (s *Session) isMovable(i int) bool {
	r := &s.records[i]
	return !r.Assumed && r.Time >= s.owns && r.Time <= s.ownsUntil+longestDelay
}

// End returns the log's time at the session's last record.
func (s *Session) End() time.Duration { return s.origin + s.records[len(s.records)-1].Time }
