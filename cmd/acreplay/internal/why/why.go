// Package why tells one object's life: each change with the message that wrote
// it, and each message that should have mattered and did not.
package why

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/track"
	"github.com/acreplay/acreplay/internal/trace"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// Question says what to tell of.
type Question struct {
	Object sim.GUID
	// Field is one of track.Fields. Without one, all but movement is told.
	Field string
	// Label spells a guid.
	Label    func(sim.GUID) string
	Player   sim.GUID
	Findings []invariants.Finding
}

// Life is the answer.
type Life struct {
	GUID    sim.GUID `json:"guid"`
	Name    string   `json:"name,omitempty"`
	Entries []Entry  `json:"events"`
	// Movements counts the messages left out because they only moved it.
	Movements int `json:"movements"`
	// End says where it is after the last record.
	End string `json:"end"`
}

// Entry is one thing that happened to the object.
type Entry struct {
	Time   float64 `json:"t"`
	Record uint32  `json:"record,omitempty"`
	// What is the name of a message, an input's kind, "timer", "time" or "finding".
	What string `json:"what"`
	// Message is the whole of it, on one line.
	Message string   `json:"message,omitempty"`
	Changes []Change `json:"changes,omitempty"`
	// Notes say what else there is to know: that it was dropped, parked or overtaken, and why.
	Notes []string `json:"notes,omitempty"`

	// about is the subject of a message that does not name the object.
	about sim.GUID
}

// Change is one field's.
type Change struct {
	Field string `json:"field"`
	From  string `json:"from"`
	To    string `json:"to"`
}

// Tell replays a log and answers a question.
func Tell(log *replay.Log, client sim.Client, q Question) (*Life, error) {
	overtaken, err := overtakings(log, q)
	if err != nil {
		return nil, err
	}
	t := &teller{Question: q, life: Life{GUID: q.Object, Entries: []Entry{}}, state: track.New(client.Hello().Reports), overtaken: overtaken}
	if err := timeline.Play(log, client, timeline.Options{Player: q.Player, Findings: q.Findings, Reported: t.report}, t.event); err != nil {
		return nil, err
	}
	t.flush()
	t.life.End = t.end()
	return &t.life, nil
}

// end says where the object is or, if it is gone, where it was last.
func (t *teller) end() string {
	o := t.state.Get(t.Object)
	holder := cmp.Or(o.Container, o.Wielder)
	switch {
	case !o.Known && t.lastPlace != "":
		return fmt.Sprintf("gone. Until %.2f s it was %s", t.leftAt.Seconds(), t.lastPlace)
	case holder != 0 && holder != t.state.Player && !t.state.Get(holder).Known:
		return fmt.Sprintf("out of sight: it was last %s, and the client does not know that holder now", o.Whereabouts(t.Label))
	}
	return o.Whereabouts(t.Label)
}

func isPlaced(o *track.Object) bool {
	return o.Known && (o.Container != 0 || o.Wielder != 0 || o.Cell != 0)
}

type teller struct {
	Question
	life      Life
	state     *track.State
	overtaken map[uint32]string
	// pending holds the entries of the step under way; cause is that step's own.
	pending []Entry
	cause   Entry
	// writer is the index in pending, plus 1, of the entry that takes the step's changes.
	writer int
	// created says that the writer made the object, so that a message which waited for it does not take its place.
	created bool
	// lastPlace is where the object was when it last ceased to be anywhere, at leftAt.
	lastPlace string
	leftAt    time.Duration
}

func (t *teller) event(e *timeline.Event) error {
	entry := Entry{Time: e.Time.Seconds(), Record: e.Record}
	concerned := e.Object == t.Object
	switch {
	case e.Finding != nil:
		if concerned {
			t.flush()
			entry.What, entry.Notes = "finding", []string{fmt.Sprintf("%s %s: %s", e.Finding.Level, e.Finding.Rule, e.Finding.Message)}
			t.life.Entries = append(t.life.Entries, entry)
		}
		return nil
	case e.Input != nil:
		entry.What, entry.Message, entry.Notes = string(e.Input.Kind), e.Input.String(), []string{"the player's input"}
	case e.Kind == timeline.Expired:
		entry.What = "timer"
	case e.Message != nil:
		if concerned = t.describe(&entry, e); !concerned && e.Object != t.Object {
			entry.about = e.Object
		}
	default:
		return nil
	}
	if e.Kind == timeline.In || e.Kind == timeline.Out || e.Kind == timeline.Input {
		t.cause = Entry{Time: entry.Time, Record: entry.Record, What: entry.What, Message: entry.Message, about: entry.about}
	}
	wrote := e.Decision != nil && slices.ContainsFunc(e.Decision.Writes, func(w trace.Write) bool { return w.Object == t.Object && w.Part != trace.Contents })
	if concerned || wrote {
		if t.pending = append(t.pending, entry); !t.created && (wrote || e.Decision == nil && e.Kind == timeline.In) {
			t.writer = len(t.pending)
			t.created = wrote && slices.Contains(e.Decision.Writes, trace.Write{Object: t.Object, Part: trace.Created})
		}
	}
	return nil
}

// describe fills in a message's entry, and reports whether it names the object.
func (t *teller) describe(entry *Entry, e *timeline.Event) bool {
	m := wire.Of(wire.In, e.Message)
	entry.What, entry.Message = m.Name(), m.String()
	if _, isStub := m.Body.(*wire.Stub); isStub || !slices.Contains(m.AppendNamed(nil), t.Object) && target(m) != t.Object {
		return false
	}
	switch {
	case e.Kind == timeline.Out || e.Kind == timeline.Sent:
		entry.Notes = append(entry.Notes, "the client asks: "+request(m, t.Label))
	case e.Decision != nil && t.matters(m):
		if fate := fateOf(e, m, t.state.Get(t.Object)); fate != "" {
			entry.Notes = append(entry.Notes, fate)
		}
	}
	if by := t.overtaken[e.Record]; by != "" && e.Kind == timeline.In && t.matters(m) {
		entry.Notes = append(entry.Notes, "overtaken by "+by)
	}
	return true
}

func (t *teller) report(now time.Duration, r *sim.Report) {
	t.state.Apply(r, func(before, after *track.Object) {
		if after.GUID != t.Object {
			return
		}
		if isPlaced(before) && !isPlaced(after) {
			t.lastPlace, t.leftAt = before.Whereabouts(t.Label), now
		}
		changes, notes := t.compare(before, after)
		if len(changes)+len(notes) == 0 {
			return
		}
		if t.writer == 0 {
			if t.cause.What == "" {
				t.cause = Entry{Time: now.Seconds(), What: "time"}
			}
			t.pending = append(t.pending, t.cause)
			t.writer = len(t.pending)
		}
		entry := &t.pending[t.writer-1]
		entry.Changes, entry.Notes = changes, append(entry.Notes, notes...)
		if entry.about != 0 && t.Field == "" {
			entry.Notes = append(entry.Notes, "the message is about "+t.Label(entry.about))
		}
	})
	t.flush()
}

// compare returns the changes that the question is about, and what to say of the object's timer.
func (t *teller) compare(before, after *track.Object) (changes []Change, notes []string) {
	if before.Known != after.Known {
		return []Change{{"known", before.Whereabouts(t.Label), after.Whereabouts(t.Label)}}, nil
	}
	for _, field := range track.Fields {
		usual := slices.Contains([]string{"container", "wielder", "location", "stack", "parent", "state"}, field) ||
			field == "cell" && (before.Cell == 0) != (after.Cell == 0)
		if (field == t.Field || t.Field == "" && usual) && track.Differs(before, after, field, 0) {
			changes = append(changes, Change{field, before.Text(field, t.Label), after.Text(field, t.Label)})
		}
	}
	switch {
	case t.Field != "" && t.Field != "known":
	case after.Deadline != 0 && before.Deadline == 0:
		notes = append(notes, "it will expire in 25 s")
	case after.Deadline == 0 && before.Deadline != 0:
		notes = append(notes, "it will not expire after all")
	}
	return changes, notes
}

// flush keeps those of the step's entries that have anything to say.
func (t *teller) flush() {
	for _, entry := range t.pending {
		switch last := len(t.life.Entries) - 1; {
		case entry.What == "time" && last >= 0 && t.life.Entries[last].What == "time" && sameFields(t.life.Entries[last].Changes, entry.Changes):
			// A body in motion changes in every frame, which is told as one stretch.
			for i := range entry.Changes {
				t.life.Entries[last].Changes[i].To = entry.Changes[i].To
			}
		case last >= 0 && t.life.Entries[last].Record == entry.Record && len(entry.Changes) == 0 && slices.Equal(entry.Notes, []string{waitOver}):
			// Nothing came between, so one line tells of the wait and of its end.
			t.life.Entries[last].Notes = append(t.life.Entries[last].Notes, fmt.Sprintf("applied at %.2f s", entry.Time))
		case len(entry.Changes)+len(entry.Notes) > 0:
			t.life.Entries = append(t.life.Entries, entry)
		case isMovement(entry.What) && t.Field == "":
			t.life.Movements++
		case isMovement(entry.What) && slices.Contains([]string{"cell", "origin", "rotation"}, t.Field):
			entry.Notes = []string{"no change at once; it steers the frames that follow"}
			t.life.Entries = append(t.life.Entries, entry)
		}
	}
	t.pending, t.cause, t.writer, t.created = t.pending[:0], Entry{}, 0, false
}

func sameFields(a, b []Change) bool {
	return slices.EqualFunc(a, b, func(x, y Change) bool { return x.Field == y.Field })
}

func isMovement(name string) bool {
	return slices.Contains([]string{"UpdatePosition", "UpdateMotion", "PositionAndMovement", "VectorUpdate"}, name)
}
