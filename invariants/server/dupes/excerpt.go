package dupes

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// maxExcerpt bounds the messages of one side, beyond its login. The latest are kept.
const maxExcerpt = 100

// Excerpt is the few messages that show one side of an incident. Its times are the recording's.
type Excerpt struct {
	Header  record.Header
	Records []record.Record
}

// excerpter picks the messages of one side.
type excerpter struct {
	*Side
	incident     *Incident
	login, story []record.Record
	ended        bool
}

// Excerpts reads the recordings again, for both sides of each incident.
func Excerpts(recordings []*record.Recording, incidents []Incident) ([][2]Excerpt, error) {
	pickers := make([][2]*excerpter, len(incidents))
	byClient := make([]map[int][]*excerpter, len(recordings))
	for i := range incidents {
		for n := range pickers[i] {
			side := &incidents[i].Sides[n]
			pickers[i][n] = &excerpter{Side: side, incident: &incidents[i]}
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
		if _, err := recordings[index].Scan(func(client int, r *record.Record) error {
			for _, x := range wanted[client] {
				x.take(r)
			}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	excerpts := make([][2]Excerpt, len(incidents))
	for i, pair := range pickers {
		excerpts[i] = [2]Excerpt{pair[0].excerpt(), pair[1].excerpt()}
	}
	return excerpts, nil
}

func (x *excerpter) take(r *record.Record) {
	if x.ended || r.ID < x.session.first || r.Kind != record.In && r.Kind != record.Out || r.Repeat || r.Assumed {
		return
	}
	m, kept := record.Message(r), record.Record{ID: r.ID, Kind: r.Kind, Time: x.session.Start + r.Time, Message: r.Message, Emission: r.Emission}
	_, isLogin := m.Body.(*wire.PlayerCreate)
	_, isDescription := m.Body.(*wire.PlayerDescription)
	isFirstOfPlayer := m.Description() != nil && holdings.IsPlayer(m.Subject) && x.isParty(m.Subject) &&
		!slices.ContainsFunc(x.login, func(r record.Record) bool {
			return record.Message(&r).Description() != nil && record.Message(&r).Subject == m.Subject
		})
	// The first message from the end on shows that the session lasted so long.
	x.ended = r.Kind == record.In && kept.Time > x.Until || m.EndsSession()
	switch {
	case m.EndsSession() && kept.Time < x.Until && x.spansLogout:
		// Alone, its log would show no holding while the character is offline. A message that says nothing stands for that time.
		x.story = append(x.story, record.Record{ID: r.ID, Kind: record.In, Time: x.Until, Message: wire.NewEvent(x.Player, 0, &wire.UpdateHealth{})})
	case (isLogin || isDescription || isFirstOfPlayer) && len(x.login) < maxExcerpt:
		x.login = append(x.login, kept)
	case x.ended || x.tellsOf(m) || r.ID == x.session.last:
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
	return slices.Contains(x.about, m.Subject) && m.Subject != 0 || slices.Contains(m.AppendNamed(nil), x.incident.GUID) && !x.isParty(x.incident.GUID)
}

func (x *excerpter) excerpt() Excerpt {
	records := slices.Concat(x.login, x.story)
	slices.SortStableFunc(records, func(a, b record.Record) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.ID, b.ID)) })
	records = record.EmissionOrder(records)
	events := uint32(0)
	for i := range records {
		r := &records[i]
		if m := record.Message(r); r.Kind == record.In && m.Class == wire.ClassEvent {
			events++
			r.Message = m.Renumbered(events)
		}
		r.ID, r.Emission = 0, record.Emission{}
	}
	h := record.Header{Title: "one player's side of " + x.incident.Cause, Shrunk: true, Player: x.Player}
	if x.spansLogout {
		h.Title += "; the last message is made up, and stands for the next login, at which the player still has the item"
	}
	if x.incident.OnServerClock {
		for _, r := range records {
			server, known := serverTime(x.session, r.Time)
			if last := len(h.ServerClock) - 1; known && (last < 0 || r.Time-h.ServerClock[last].At > time.Minute) {
				h.ServerClock = append(h.ServerClock, record.ClockReading{At: r.Time, Offset: r.Time - server})
			}
		}
	}
	return Excerpt{h, records}
}
