package replay

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// maxExcerpt bounds the messages of one side, beyond its login. The latest are kept.
const maxExcerpt = 100

// excerpter picks the messages of one side.
type excerpter struct {
	*dupes.Side
	// start is when the side's client began in its recording.
	start        time.Duration
	incident     *dupes.Incident
	login, story []Record
	ended        bool
}

// Excerpts reads the logs again, for the few messages that show each side of each incident. They keep their recording's times.
func (c *Comparison) Excerpts(incidents []dupes.Incident) ([][2]*Log, error) {
	pickers := make([][2]*excerpter, len(incidents))
	byClient := make([]map[int][]*excerpter, len(c.recordings))
	for i := range incidents {
		for n := range pickers[i] {
			side := &incidents[i].Sides[n]
			pickers[i][n] = &excerpter{Side: side, start: c.recordings[side.Recording].clients[side.Client].Start, incident: &incidents[i]}
			if byClient[side.Recording] == nil {
				byClient[side.Recording] = map[int][]*excerpter{}
			}
			byClient[side.Recording][side.Client] = append(byClient[side.Recording][side.Client], pickers[i][n])
		}
	}
	for index, wanted := range byClient {
		if wanted == nil {
			continue
		}
		if _, err := c.recordings[index].scan(func(client int, r *Record) error {
			for _, x := range wanted[client] {
				x.take(r)
			}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	excerpts := make([][2]*Log, len(incidents))
	for i, pair := range pickers {
		excerpts[i] = [2]*Log{pair[0].excerpt(), pair[1].excerpt()}
	}
	return excerpts, nil
}

func (x *excerpter) take(r *Record) {
	first, last := x.Session()
	if x.ended || r.ID < first || r.Kind != record.In && r.Kind != record.Out || r.Repeat || r.Assumed {
		return
	}
	m, kept := r.Message, Record{ID: r.ID, Kind: r.Kind, Time: x.start + r.Time, Message: r.Message, Emission: r.Emission}
	_, isLogin := m.Body.(*wire.PlayerCreate)
	_, isDescription := m.Body.(*wire.PlayerDescription)
	isFirstOfPlayer := m.Description() != nil && holdings.IsPlayer(m.Subject) && x.isParty(m.Subject) &&
		!slices.ContainsFunc(x.login, func(r Record) bool {
			return r.Message.Description() != nil && r.Message.Subject == m.Subject
		})
	// The first message from the end on shows that the session lasted so long.
	x.ended = r.Kind == record.In && kept.Time > x.Until || m.EndsSession()
	switch {
	case m.EndsSession() && kept.Time < x.Until && x.SpansLogout:
		// Alone, its log would show no holding while the character is offline. A message that says nothing stands for that time.
		x.story = append(x.story, Record{ID: r.ID, Kind: record.In, Time: x.Until, Message: wire.NewEvent(x.Player, 0, &wire.UpdateHealth{})})
	case (isLogin || isDescription || isFirstOfPlayer) && len(x.login) < maxExcerpt:
		x.login = append(x.login, kept)
	case x.ended || x.tellsOf(m) || r.ID == last:
		x.story = append(x.story[max(len(x.story)-maxExcerpt+1, 0):], kept)
	}
}

func (x *excerpter) isParty(g wire.GUID) bool {
	return g == x.incident.Sides[0].Player || g == x.incident.Sides[1].Player
}

func (x *excerpter) tellsOf(m *wire.Message) bool {
	if x.incident.Rule == rule.TransferArrives && (m.Kind.Is(wire.Trade) || m.Completes()) {
		return true
	}
	if m.IsRoutine() {
		return false
	}
	return slices.Contains(x.About, m.Subject) && m.Subject != 0 || slices.Contains(m.AppendNamed(nil), x.incident.GUID) && !x.isParty(x.incident.GUID)
}

func (x *excerpter) excerpt() *Log {
	records := slices.Concat(x.login, x.story)
	slices.SortStableFunc(records, func(a, b Record) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.ID, b.ID)) })
	records = record.EmissionOrder(records)
	events := uint32(0)
	for i := range records {
		r := &records[i]
		if m := r.Message; r.Kind == record.In && m.Class == wire.ClassEvent {
			events++
			r.Message = m.Renumbered(events)
		}
		r.ID, r.Emission = 0, record.Emission{}
	}
	h := Header{Title: "one player's side of " + x.incident.Cause, Shrunk: true, Player: x.Player}
	if x.SpansLogout {
		h.Title += "; the last message is made up, and stands for the next login, at which the player still has the item"
	}
	if x.incident.OnServerClock {
		for _, r := range records {
			server, known := x.ServerTime(r.Time)
			if last := len(h.ServerClock) - 1; known && (last < 0 || r.Time-h.ServerClock[last].At > time.Minute) {
				h.ServerClock = append(h.ServerClock, dupes.ClockReading{At: r.Time, Offset: r.Time - server})
			}
		}
	}
	return NewLog("excerpt", h, records)
}
