package why

import (
	"slices"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/sim/wire"
)

// Messages is the field that asks for every message that has the object in any of its fields.
const Messages = "messages"

// noteMention prepares the entry of a message that has the object in some field, for the case that there is nothing else to say of it.
// Unless every message is asked for, only those get a line that are neither steady traffic nor about where something else is.
func (t *Teller) noteMention(entry *Entry, e *timeline.Event, m *wire.Message) {
	if e.Kind == timeline.Released || t.Field != "" && t.Field != Messages || !m.Mentions(t.Object) {
		return
	}
	entry.isMention = true
	isNews := !t.isPlayer() && !m.Kind.Is(wire.Routine|wire.Effect) && m.Writes()&placing == 0
	if t.Field == Messages || isNews {
		entry.fields = withoutName(m, m.FullLine(nil))
	}
}

// placing is what the messages write whose effects are told as changes.
const placing = wire.WritesKnown | wire.WritesOwner | wire.WritesLocation | wire.WritesStack | wire.WritesRequest | wire.WritesPlace |
	wire.WritesMotion | wire.WritesVelocity | wire.WritesState | wire.WritesAppearance

// withoutName returns a message's line without its name and its number.
func withoutName(m *wire.Message, line string) string {
	line = strings.TrimPrefix(line, m.Name())
	if at := strings.LastIndex(line, " seq="); at >= 0 && m.Wrapped {
		line = line[:at]
	}
	return strings.TrimSpace(line)
}

// withFields gives an entry its message's fields, if they are wanted.
func (t *Teller) withFields(entry Entry) Entry {
	if entry.fields != "" && (t.Field == Messages || len(entry.Changes)+len(entry.Notes) == 0) {
		if entry.Fields = entry.fields; t.Field == "" {
			entry.Routine = mentioned
		}
	}
	return entry
}

// asksForChanges reports whether the question is about the object's fields, and not about one topic.
func (t *Teller) asksForChanges() bool {
	return !slices.Contains(Topics, t.Field) && t.Field != Messages && t.Own == nil
}
