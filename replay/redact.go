package replay

import (
	"slices"

	"github.com/acreplay/acreplay/replay/internal/redact"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Redaction says what to take out of a log. Chat, account names and all other
// private fields always go, unless Whole is set.
type Redaction struct {
	// Names replaces the names of players, and of what is named after them.
	Names bool
	// GUIDs replaces the players' guids, which identify characters on their server.
	GUIDs bool
	// Whole keeps the messages of a log that was opened with AllMessages.
	Whole bool
}

// Redacted returns a view of the log that gives the same findings and less
// away. It reads from l, which must stay open.
func (l *Log) Redacted(r Redaction) (*Log, error) {
	if l == nil {
		return nil, errNilLog
	}
	var names redact.Names
	if r.Names {
		if err := l.learn(&names, nil); err != nil {
			return nil, err
		}
	}
	r.Whole = r.Whole && l.Header.Unredacted && !r.GUIDs
	view := &Log{Name: l.Name, base: l}
	if l.mending != nil {
		view.mending = &mending{}
	}
	view.Header = (&redactor{Redaction: r, names: &names}).header(l.Header)
	view.edit = func() func(*Record) {
		// Each scan numbers the players anew, and so in the same way.
		pass := &redactor{Redaction: r, names: &names}
		pass.header(l.Header)
		return pass.record
	}
	return view, nil
}

// learn scans the log for names and, unless texts is nil, for private text.
func (l *Log) learn(names *redact.Names, texts *redact.Texts) error {
	_, err := l.Scan(func(rec *Record) error {
		if rec.Message == nil {
			return nil
		}
		if d := rec.Message.Description(); d != nil {
			names.Learn(d)
		}
		if texts != nil {
			texts.Learn(rec.Message)
		}
		return nil
	})
	return err
}

// TextRedactor returns a function that takes the names of the log's players, and any private text that it holds, out of what is said about it.
func (l *Log) TextRedactor() func(string) string {
	var names redact.Names
	var texts redact.Texts
	_ = l.learn(&names, &texts) // nothing is said of what lies beyond an error
	withoutTexts := texts.Redactor()
	return func(text string) string { return names.InOutput(withoutTexts(text)) }
}

// redactor is one pass over a log.
type redactor struct {
	Redaction
	names *redact.Names
	guids redact.GUIDs
}

func (r *redactor) header(h Header) Header {
	h.Unredacted, h.Live, h.Title = r.Whole, false, r.names.Replace(h.Title)
	if r.GUIDs {
		h.Player, h.ServerClock = r.guids.Of(h.Player), nil // the server's clock tells when it was recorded
		h.Title = r.guids.Replace(h.Title)
	}
	names := h.Names
	if r.Names || r.GUIDs {
		h.Names = nil
		for name, g := range names {
			if isPlayer := g.IsPlayer(); isPlayer && (r.GUIDs || name != "player") || !isPlayer && r.names.Mentioned(name) {
				continue
			}
			if h.Names == nil {
				h.Names = map[string]sim.GUID{}
			}
			h.Names[name] = g
		}
	}
	return h
}

func (r *redactor) record(rec *Record) {
	if rec.Message != nil {
		rec.Message = r.message(rec.Message)
	}
	switch {
	case !r.GUIDs:
	case rec.Input != nil:
		rec.Input = new(*rec.Input)
		for _, g := range []*sim.GUID{&rec.Input.Item, &rec.Input.Container, &rec.Input.Target} {
			*g = r.guids.Of(*g)
		}
	case rec.Expected != nil:
		e := *rec.Expected
		e.Items, e.Packs, e.Object.Children = slices.Clone(e.Items), slices.Clone(e.Packs), nil
		r.guids.Within(&e)
		rec.Expected = &e
	case rec.Emission.Ephemeral:
		// Such a fragment's number names a channel, which may be an object.
		rec.Emission.Fragment = uint32(r.guids.Of(sim.GUID(rec.Emission.Fragment)))
	}
}

func (r *redactor) message(m *wire.Message) *wire.Message {
	// What will not decode becomes a stub; the scan has reported it.
	if r.Whole {
		m, _ = wire.ImportWhole(m.Dir, m.Bytes())
	} else {
		m, _ = wire.Import(m.Dir, m.Bytes())
	}
	if r.Names {
		m = r.names.Apply(m)
	}
	if r.GUIDs {
		m = r.guids.Apply(m)
	}
	return m
}
