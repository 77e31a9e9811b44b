// Package why tells one object's life: each change with the message that wrote
// it, and each message that should have mattered and did not.
package why

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/arrival"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/gains"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Question says what to tell of.
type Question struct {
	Object sim.GUID
	// Field is one of track.Fields or of Topics, or Messages. Without one, all but movement is told.
	Field string
	// Own is set if Field names a part of the player's own state.
	Own *Own
	// Label spells a guid.
	Label  func(sim.GUID) string
	Player sim.GUID
}

// Life is the answer.
type Life struct {
	GUID    sim.GUID `json:"guid"`
	Name    string   `json:"name,omitempty"`
	Entries []Entry  `json:"events"`
	// Movements counts the messages left out because they only moved it.
	Movements int `json:"movements"`
	// Mentions counts the other messages that have it in some field, and that were left out.
	Mentions int `json:"mentions"`
	// End says where it is after the last record.
	End string `json:"end"`

	// movedAt holds the time of each of the Movements, and mentionedAt that of the Mentions.
	movedAt, mentionedAt []float64
}

// Keep leaves only what happened at the times that pass a test.
func (l *Life) Keep(holds func(seconds float64) bool) {
	l.Entries = slices.DeleteFunc(l.Entries, func(e Entry) bool { return !holds(e.Time) })
	l.movedAt = slices.DeleteFunc(l.movedAt, func(at float64) bool { return !holds(at) })
	l.mentionedAt = slices.DeleteFunc(l.mentionedAt, func(at float64) bool { return !holds(at) })
	l.Movements, l.Mentions = len(l.movedAt), len(l.mentionedAt)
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
	// Fields holds all those of the message, if there is nothing else to say of it or every message was asked for.
	Fields string `json:"fields,omitempty"`
	// Notes say what else there is to know: that it was dropped, parked or overtaken, and why.
	Notes []string `json:"notes,omitempty"`

	// Topic is one of Topics, or empty.
	Topic string `json:"topic,omitempty"`
	// Routine, unless empty, is shared by the entries that may be folded into one.
	Routine string `json:"-"`

	// message is spelled only if the entry is kept, which few are.
	message *wire.Message
	// about is the subject of a message that does not name the object.
	about sim.GUID
	// isMention says that the message has the object in some field, and fields is what Fields may become.
	isMention bool
	fields    string
}

// The routines, beside Control.
const (
	late       = "late"
	moving     = "moving"
	refused    = "refused"
	mentioned  = "mentioned"
	vitals     = "vitals"
	attributes = "attributes"
	// ownVitals is for the changes of vitals when those are what is asked for.
	ownVitals = "own vitals"
)

// Change is one field's.
type Change struct {
	Field string `json:"field"`
	From  string `json:"from"`
	To    string `json:"to"`
	// Words, unless empty, names just the part that changed.
	Words string `json:"words,omitempty"`

	// lowest is set for a vital, and is the least that it came to.
	lowest *int64
}

// isTimed picks the records whose own times and order matter.
func (t *Teller) isTimed(r *replay.Record) bool {
	m := r.Message
	if m == nil || m.IsStub() {
		return false
	}
	if t.Own != nil {
		return t.Own.isSubjectOf(m, t.Object)
	}
	switch m.Body.(type) {
	case *wire.PlayerTeleport, *wire.LoginComplete:
		return holdings.IsPlayer(t.Object)
	}
	return m.Dir == wire.In && m.Subject == t.Object
}

// arrivalOf returns the time of an arriving record, which lies within the frame of its event.
func (t *Teller) arrivalOf(e *timeline.Event) time.Duration {
	if place, isTimed := t.arrivals[e.Record]; isTimed && e.Kind != timeline.Released {
		return place.Time
	}
	return e.Time
}

// addDeals tells where an item was bought, sold or traded.
func (t *Teller) addDeals(deals []*gains.Deal) {
	for _, d := range deals {
		isAbout := d.With == t.Object || slices.ContainsFunc(d.Items, func(p *gains.Part) bool { return p.GUID == t.Object })
		if isAbout && slices.Contains([]gains.Kind{gains.Bought, gains.Sold, gains.Traded}, d.Kind) {
			const frame = 0.04 // the messages of the deal are told at the end of theirs
			at := sort.Search(len(t.life.Entries), func(i int) bool { return t.life.Entries[i].Time > d.Time+frame })
			entry := Entry{Time: d.Time, Record: d.Record, What: string(d.Kind), Notes: []string{d.Words(t.Label)}}
			if at > 0 {
				entry.Time = max(entry.Time, t.life.Entries[at-1].Time)
			}
			t.life.Entries = slices.Insert(t.life.Entries, at, entry)
		}
	}
}

// end says where the object is or, if it is gone, where it was last.
func (t *Teller) end() string {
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

// Teller answers a question from a timeline.
type Teller struct {
	Question
	life   Life
	state  *track.State
	header replay.Header
	// timed holds the records whose own times and order matter, and arrivals their places, from the first event on.
	timed    arrival.Arrivals
	arrivals map[uint32]arrival.Place
	journey  journey
	// lastOwn is the player's own state as it was last told.
	lastOwn quality.Set
	// ownWriter is the entry of the step's last message that may have changed that, if it has a What.
	ownWriter Entry
	// stepAt is when the message of the step under way arrived.
	stepAt time.Duration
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

// Event takes the next event.
func (t *Teller) Event(e *timeline.Event) error {
	if t.arrivals == nil {
		t.arrivals = t.timed.Places(t.header)
	}
	entry := Entry{Time: e.Time.Seconds(), Record: e.Record}
	if holdings.IsPlayer(t.Object) && e.Finding == nil {
		entry.Time = t.arrivalOf(e).Seconds()
	}
	concerned := e.Object == t.Object
	switch {
	case e.Finding != nil:
		if concerned && !slices.Contains(Topics, t.Field) {
			t.flush()
			entry.What, entry.Notes = "finding", []string{fmt.Sprintf("%s %s: %s", e.Finding.Level, known.NameOf(*e.Finding), e.Finding.Message)}
			t.life.Entries = append(t.life.Entries, entry)
		}
		return nil
	case e.Input != nil && t.Own != nil:
		entry.What, entry.Message, concerned = string(e.Input.Kind), e.Input.String(), false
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
		t.stepAt = t.arrivalOf(e)
		t.cause = Entry{Time: entry.Time, Record: entry.Record, What: entry.What, Message: entry.Message, message: entry.message, about: entry.about}
	}
	isApplied := e.Decision == nil || e.Decision.Outcome == trace.Applied
	if isApplied && e.Message != nil && writesOwn(e.Message) {
		t.ownWriter = entry
	}
	wrote := t.Own == nil && e.Decision != nil && slices.ContainsFunc(e.Decision.Writes, func(w trace.Write) bool { return w.Object == t.Object && w.Part != trace.Contents })
	if entry.isMention && !concerned && !wrote {
		t.pending = append(t.pending, entry)
		if t.writer == 0 && e.Kind == timeline.In && !t.created {
			t.writer = len(t.pending)
		}
	}
	if concerned || wrote {
		if t.pending = append(t.pending, entry); !t.created && (wrote || e.Decision == nil && e.Kind == timeline.In) {
			t.writer = len(t.pending)
			t.created = wrote && slices.Contains(e.Decision.Writes, trace.Write{Object: t.Object, Part: trace.Created})
		}
	}
	return nil
}

// describe fills in a message's entry, and reports whether it names the object.
func (t *Teller) describe(entry *Entry, e *timeline.Event) bool {
	m := e.Message
	entry.What, entry.message = m.Name(), m
	if t.Own != nil {
		return t.followOwn(entry, e, m)
	}
	t.noteMention(entry, e, m)
	if t.followJourney(entry, e, m) {
		return true
	}
	if m.IsStub() || !slices.Contains(m.AppendNamed(nil), t.Object) && target(m) != t.Object {
		return false
	}
	switch {
	case slices.Contains(Topics, t.Field), t.Field == Messages && m.Dir == wire.Out:
	case e.Kind == timeline.Out || e.Kind == timeline.Sent:
		entry.Notes = append(entry.Notes, "the client asks: "+request(m, t.Label))
	case e.Decision != nil && t.matters(m):
		if fate := fateOf(e, m, t.state.Get(t.Object)); fate != "" {
			entry.Notes = append(entry.Notes, fate)
		}
	}
	if by := t.arrivals[e.Record].Overtaker; by != nil && e.Kind == timeline.In && t.matters(m) {
		entry.Notes = append(entry.Notes, by.String())
	}
	if isMovement(entry.What) && len(entry.Notes) > 0 && t.state.Get(t.Object).Known {
		entry.Routine = late
	}
	return true
}

// Report takes the report that ends a step.
func (t *Teller) Report(now time.Duration, r *sim.Report) {
	t.state.Apply(r, func(before, after *track.Object) {
		if isPlaced(before) && !isPlaced(after) {
			t.lastPlace, t.leftAt = before.Whereabouts(t.Label), now
		}
		changes, notes := t.compare(before, after)
		if len(changes)+len(notes) > 0 {
			t.noteChanges(t.writing(now), changes, notes)
		}
		journey := t.journeyNotes(before, after)
		for _, topic := range Topics {
			if note := journey[topic]; note != "" && t.isAskedAbout(topic) {
				entry := t.writing(now)
				entry.Routine = ""
				t.tell(entry, topic, cmp.Or(t.stepAt, now), note)
			}
		}
	})
	t.noteOwn(now)
	t.noteControl(now, r)
	t.flush()
}

// writing returns the entry that takes the changes of the step under way.
func (t *Teller) writing(now time.Duration) *Entry {
	if t.writer == 0 {
		if t.cause.What == "" {
			t.cause = Entry{Time: now.Seconds(), What: "time"}
		}
		t.pending = append(t.pending, t.cause)
		t.writer = len(t.pending)
	}
	return &t.pending[t.writer-1]
}

func (t *Teller) noteChanges(entry *Entry, changes []Change, notes []string) {
	entry.Changes, entry.Notes, entry.Routine = changes, append(entry.Notes, notes...), ""
	if isOfMovement(t.Field) && len(changes) > 0 && changes[0].Field != "known" {
		entry.Routine = moving
	}
	if entry.about != 0 && t.Field == "" {
		entry.Notes = append(entry.Notes, "the message is about "+t.Label(entry.about))
	}
}

func isOfMovement(field string) bool {
	return slices.Contains([]string{"cell", "origin", "rotation", "velocity", "stamps"}, field)
}

// compare returns the changes that the question is about, and what to say of the object's timer.
func (t *Teller) compare(before, after *track.Object) (changes []Change, notes []string) {
	if !t.asksForChanges() {
		return nil, nil
	}
	if before.Known != after.Known {
		return []Change{{Field: "known", From: before.Whereabouts(t.Label), To: after.Whereabouts(t.Label)}}, nil
	}
	for i := range (track.Differing(before, after, 0) & toldFields).Indexes {
		field := track.AllFields[i]
		usual := slices.Contains([]string{"container", "wielder", "location", "stack", "parent", "state"}, field) ||
			field == "cell" && (before.Cell == 0) != (after.Cell == 0)
		if field == t.Field || t.Field == "" && usual {
			changes = append(changes, Change{Field: field, From: before.Text(field, t.Label), To: after.Text(field, t.Label), Words: track.Changed(before, after, field)})
		}
	}
	switch {
	case t.Field != "" && t.Field != "known":
	case after.Deadline != 0 && before.Deadline == 0:
		notes = append(notes, "the client will forget it in 25 s")
	case after.Deadline == 0 && before.Deadline != 0:
		notes = append(notes, "it will not expire after all")
	}
	return changes, notes
}

// flush keeps those of the step's entries that have anything to say.
func (t *Teller) flush() {
	for _, entry := range t.pending {
		entry = t.withFields(entry)
		switch last := len(t.life.Entries) - 1; {
		case entry.What == "time" && entry.Routine == moving && last >= 0 && t.life.Entries[last].What == "time" && sameFields(t.life.Entries[last].Changes, entry.Changes):
			// A body in motion changes in every frame, which is told as one stretch.
			for i := range entry.Changes {
				t.life.Entries[last].Changes[i].To, t.life.Entries[last].Changes[i].Words = entry.Changes[i].To, ""
			}
		case last >= 0 && t.life.Entries[last].Record == entry.Record && len(entry.Changes) == 0 && slices.Equal(entry.Notes, []string{waitOver}):
			// Nothing came between, so one line tells of the wait and of its end.
			t.life.Entries[last].Notes = append(t.life.Entries[last].Notes, fmt.Sprintf("applied at %.2f s", entry.Time))
		case len(entry.Changes)+len(entry.Notes)+len(entry.Fields) > 0:
			t.keep(entry)
		case isMovement(entry.What) && t.Field == "":
			t.life.Movements, t.life.movedAt = t.life.Movements+1, append(t.life.movedAt, entry.Time)
		case isMovement(entry.What) && slices.Contains([]string{"cell", "origin", "rotation"}, t.Field):
			entry.Notes, entry.Routine = []string{"no change at once; it steers the frames that follow"}, moving
			t.keep(entry)
		case entry.isMention:
			t.life.Mentions, t.life.mentionedAt = t.life.Mentions+1, append(t.life.mentionedAt, entry.Time)
		}
	}
	t.pending, t.cause, t.stepAt = t.pending[:0], Entry{}, 0
	t.writer, t.created, t.ownWriter = 0, false, Entry{}
}

func (t *Teller) keep(entry Entry) {
	if entry.message != nil {
		entry.Message, entry.message = entry.message.String(), nil
	}
	t.life.Entries = append(t.life.Entries, entry)
}

func sameFields(a, b []Change) bool {
	return slices.EqualFunc(a, b, func(x, y Change) bool { return x.Field == y.Field })
}

func isMovement(name string) bool {
	return slices.Contains([]string{"UpdatePosition", "UpdateMotion", "PositionAndMovement", "VectorUpdate"}, name)
}
