package join

import (
	"math"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// outline is what a quick look at one session shows: enough to tell whether it needs mending.
type outline struct {
	// first and last number its records within the log, from 1. The message that ends a session is its last.
	first, last int
	// began is the time of the record before it, or 0, and ended that of its last.
	began, ended time.Duration
	// announced says that it follows a ServerReady, and unannounced that the end of the session before it is missing.
	announced, unannounced bool

	// captured says that its records come from packets.
	captured bool
	// fromStreamStart says that they hold the server's first message, so that none came before the capture.
	fromStreamStart bool
	login           wire.GUID
	// loginAssumed says that the log itself holds an assumed login.
	loginAssumed bool
	playing      bool
	playingSince time.Duration
	playerEvents
}

// outlines cuts a log into sessions.
type outlines struct {
	all     []outline
	records int
	dark    *gap.Dark
}

func (o *outlines) add(r *record.Record) {
	m := r.Message
	switch last := len(o.all) - 1; {
	case last < 0:
		o.all = append(o.all, outline{first: 1})
	case r.Kind == record.In && !r.Repeat && o.all[last].isRestartedBy(r, m, o.dark):
		o.all = append(o.all, outline{first: o.records + 1, began: r.Time, unannounced: true})
	}
	o.records++
	s := &o.all[len(o.all)-1]
	s.last, s.ended, s.captured = o.records, r.Time, s.captured || r.Emission.Stream != 0
	if showsPlay(r) && !s.playing {
		s.playing, s.playingSince = true, r.Time
	}
	if r.Kind != record.In {
		return
	}
	s.fromStreamStart = s.fromStreamStart || r.Emission.Stream != 0 && !r.Emission.Ephemeral && r.Emission.Fragment <= 1
	switch body := m.Body.(type) {
	case *wire.PlayerCreate:
		if s.login == 0 {
			s.login, s.loginAssumed = body.Player, r.Assumed
		}
	case *wire.LogOff, *wire.ServerReady:
		_, announces := body.(*wire.ServerReady)
		o.all = append(o.all, outline{first: o.records + 1, last: o.records, began: r.Time, ended: r.Time, announced: announces})
	}
	s.noteEvent(m, r.Time)
}

// isRestartedBy reports whether a message begins a new login, long into the session and just after a gap that may hide its end.
func (s *outline) isRestartedBy(r *record.Record, m *wire.Message, dark *gap.Dark) bool {
	_, isLogin := m.Body.(*wire.PlayerCreate)
	_, isDescription := m.Body.(*wire.PlayerDescription)
	return (isLogin || isDescription && m.Sequence == 1) && s.playing && r.Time-s.playingSince > gap.Operation &&
		dark.Hides(gap.Inbound, r.Time-gap.Operation, r.Time)
}

// showsPlay reports whether only a character in the world could account for a record.
func showsPlay(r *record.Record) bool {
	switch m := r.Message; r.Kind {
	case record.In:
		return m.Class != wire.ClassUI || m.Code < lobbyOpcodeFirst
	case record.Out:
		return m.Wrapped
	default:
		return r.Kind == record.Input
	}
}

// isLate reports whether the log begins in the middle of this session's play (JOIN-1).
func (s *outline) isLate() bool { return s.first == 1 && s.playing && s.login == 0 }

// lacksLogin reports whether the session began within the log, and was played with no PlayerCreate.
// A few stray messages may follow a log-off, and a log may end before a login does.
func (s *outline) lacksLogin(dark *gap.Dark) bool {
	if s.first == 1 || !s.playing || s.login != 0 {
		return false
	}
	return s.ended-s.playingSince >= gap.Operation || (s.announced || s.unannounced) && dark.Hides(gap.Inbound, s.began, s.ended)
}

// missingEvents returns the holes in the session's event numbers that the real client did not wait on (GAP-1).
func (s *outline) missingEvents(dark *gap.Dark) []gap.Gap {
	var gaps []gap.Gap
	runs := s.events.ranked()
	for i, after := range runs {
		g := gap.Gap{Kind: gap.Events, Number: 1, From: s.playingSince, Until: after.firstAt}
		switch {
		case i > 0:
			g.Number, g.From = runs[i-1].last+1, runs[i-1].lastAt
		case s.isLate():
			continue
		}
		if after.first <= g.Number {
			continue
		}
		g.From, g.Until, g.Count = min(g.From, g.Until), max(g.From, g.Until), int(min(after.first-g.Number, math.MaxInt32))
		// A login's first events come before its PlayerCreate, and out of number. A capture may begin between them.
		duringLogin := !s.fromStreamStart && !s.isLate() && g.From-s.playingSince < time.Second
		beforeCapture := s.first == 1 && s.captured && (i == 0 || duringLogin)
		if beforeCapture || s.ended-after.firstAt >= gap.Operation || dark.Hides(gap.Inbound, g.From-gap.Operation, g.Until+gap.Operation) {
			gaps = append(gaps, g)
		}
	}
	return gaps
}
