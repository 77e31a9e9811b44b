package marker

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/schema"
)

// trial is the test of one kind of message.
type trial struct {
	*asker
	// sound holds the examinations that found no fault.
	sound []*examination
	// hasShown holds the fields whose markers showed in any of those.
	hasShown map[fieldKey]bool
	isKnown  bool
}

// fieldKey tells a field from one of the same name in another arm of a switch.
// It also tells the entries of a table apart, since a parser may keep only the keys that it knows.
type fieldKey struct {
	field *schema.Field
	path  string
}

func (l *leaf) key() fieldKey {
	if l.isKey() || strings.Contains(l.general, "*.value") {
		return fieldKey{l.Field, l.path}
	}
	return fieldKey{l.Field, l.general}
}

func newTrial(a *asker) *trial { return &trial{asker: a, hasShown: map[fieldKey]bool{}} }

func (t *trial) run(samples []*sample) []*fault {
	if f := t.checkEnvelope(samples[0]); f != nil {
		return []*fault{f}
	}
	t.isKnown = slices.ContainsFunc(samples, func(s *sample) bool { return !t.ask(s.message)[0].isUnknown() })
	if !t.isKnown {
		return nil
	}
	layout := t.checkLayout(samples)
	if layout == nil && !slices.ContainsFunc(t.sound, func(e *examination) bool { return !e.isRaw && len(e.leaves) > 0 }) {
		t.isKnown = !slices.ContainsFunc(t.sound, func(e *examination) bool { return e.isRaw })
		return nil
	}
	return slices.DeleteFunc([]*fault{layout, t.checkEncoding(), t.checkEnums()}, func(f *fault) bool { return f == nil })
}

// checkLayout examines the samples up to the first that goes wrong.
func (t *trial) checkLayout(samples []*sample) *fault {
	for _, s := range samples {
		e := t.examine(s)
		if t.faultOf(e) != nil {
			return t.simplest(e)
		}
		t.sound = append(t.sound, e)
		for i := range e.leaves {
			if e.sights[i] == shown && !e.isRaw {
				t.hasShown[e.leaves[i].key()] = true
			}
		}
	}
	for _, e := range t.sound { // a field that only a later sample showed
		if t.faultOf(e) != nil {
			return t.simplest(e)
		}
	}
	return nil
}

// faultOf returns the first fault of an examination, which may be a field that other shapes show and this one does not.
func (t *trial) faultOf(e *examination) *fault {
	for i := range e.leaves {
		l := &e.leaves[i]
		if e.fault != nil && e.fault.leaf == l {
			break
		}
		if e.sights[i] == skipped && t.hasShown[l.key()] {
			f := e.misread(lost, "it changes nothing in the dump, though it does in other messages of this kind")
			f.leaf = l
			return f
		}
	}
	return e.fault
}

// simplest turns off gates and empties lists while something still goes wrong, and returns what does then.
func (t *trial) simplest(e *examination) *fault {
	tried := map[simplification]bool{}
	for t.err == nil {
		all := e.simplifications()
		at := slices.IndexFunc(all, func(c simplification) bool { return !tried[c] })
		if at < 0 {
			break
		}
		tried[all[at]] = true
		if s := e.simplified(all[at]); !slices.Equal(s.message, e.message) {
			if simpler := t.examine(s); t.faultOf(simpler) != nil {
				e = simpler
			}
		}
	}
	f := t.faultOf(e)
	if f.leaf == nil {
		f = t.named(e, f)
	}
	f.parts = e.optionalParts()
	return f
}

// named appends zeros to a message that was turned down. A parser that reads too far then gets to its end, and the markers tell where it went wrong.
func (t *trial) named(e *examination, refusal *fault) *fault {
	r := e.recipe
	r.zeros = 64
	padded := t.examine(r.make())
	f := t.faultOf(padded)
	switch {
	case f == nil:
		refusal.detail += "; it takes the message with zeros after it, so it reads past the end"
	case f.leaf != nil:
		f.message, f.unpadded = e.message, refusal.detail
		return f
	}
	return refusal
}

// eachField calls try for each field once, in the smallest sound sample that it accepts, until it returns a fault.
func (t *trial) eachField(accepts func(*leaf, sight) bool, try func(*examination, *leaf) *fault) *fault {
	done := map[string]bool{}
	for _, e := range t.sound {
		for i := range e.leaves {
			l := &e.leaves[i]
			if done[l.general] || !accepts(l, e.sights[i]) {
				continue
			}
			done[l.general] = true
			if f := try(e, l); f != nil {
				f.leaf = l
				return f
			}
		}
	}
	return nil
}

// checkEncoding puts letters from beyond ASCII into each text that shows.
func (t *trial) checkEncoding() *fault {
	isText := func(l *leaf, s sight) bool {
		return s == shown && l.Field.Type.IsText() && l.Field.Type != schema.Bytes
	}
	return t.eachField(isText, func(e *examination, l *leaf) *fault {
		text := l.Text[:1] + "é" + l.Text[2:3] + "ü" + l.Text[4:]
		message := e.with(l, schema.Value{Text: text})
		after := t.ask(message)[0]
		dump, encoding := unescaped(after.Text), "Windows-1252"
		if after.isDump() && strings.Contains(strings.ToLower(dump), strings.ToLower(text)) {
			return nil
		}
		if l.Field.Type == schema.WideText {
			encoding = "UTF-16"
		}
		outcome := after.String()
		if entered := changeBetween(e.base.Text, dump).entered; after.isDump() && len(entered) > 0 {
			outcome = "the dump has " + excerpt(entered[0].text)
		}
		return &fault{how: wrongEncoding, detail: fmt.Sprintf("it is %s in %s, but %s", excerpt(text), encoding, outcome), message: message}
	})
}

// checkEnums tries every value that real servers have put into each field.
func (t *trial) checkEnums() *fault {
	isEnum := func(l *leaf, _ sight) bool { return l.values != nil }
	return t.eachField(isEnum, func(e *examination, l *leaf) *fault {
		values := slices.DeleteFunc(slices.Clone(l.values.recorded), func(n uint64) bool {
			return l.isKey() && slices.ContainsFunc(e.leaves, func(other leaf) bool { return other.general == l.general && other.Number == n })
		})
		messages := make([][]byte, len(values))
		for i, n := range values {
			messages[i] = e.with(l, schema.Value{Number: n})
		}
		for i, after := range t.ask(messages...) {
			if !after.isDump() && !after.isUnknown() {
				f := refusal(messages[i], after)
				value := wire.SpellValue(&schema.Value{Field: l.Field, Number: values[i]})
				f.detail = fmt.Sprintf("servers send the value %s (%d), but %s", value, values[i], f.detail)
				return f
			}
		}
		return nil
	})
}

// checkEnvelope gives a game event recipients and numbers that look like the codes of kinds. Only they may change in the dump.
func (t *trial) checkEnvelope(s *sample) *fault {
	const eventStart, codeOffset = 16, 12
	if s.start != eventStart {
		return nil
	}
	const playerDescription, wieldObject, useDone, gameEvent = 0x13, 0x23, 0x1C7, 0xF7B0
	// The first two are the codes of no kind. They tell what any change of the field does to the dump.
	values := []uint32{eventNumber, eventNumber + 1, binary.LittleEndian.Uint32(s.message[codeOffset:]), playerDescription, wieldObject, useDone, gameEvent}
	for _, field := range []struct {
		name   string
		offset int
	}{{"number", 8}, {"recipient", 4}} {
		messages := make([][]byte, len(values))
		for i, value := range values {
			messages[i] = slices.Clone(s.message)
			binary.LittleEndian.PutUint32(messages[i][field.offset:], value)
		}
		answers := t.ask(messages...)
		changesMore := func(i int) bool {
			c, was, is := changeBetween(answers[0].Text, answers[i].Text), integer(uint64(values[0]), 4), integer(uint64(values[i]), 4)
			return len(slices.DeleteFunc(c.left, was))+len(slices.DeleteFunc(c.entered, is)) > 0
		}
		for i, a := range answers {
			if a.Outcome != answers[0].Outcome || a.isDump() && changesMore(i) && !changesMore(1) {
				detail := fmt.Sprintf("the answer depends on the event's %s, at byte %d. If that is 0x%X, %v; if it is 0x%X, %v",
					field.name, field.offset, values[i], a, values[0], answers[0])
				return &fault{how: wrongEnvelope, detail: detail, message: messages[i]}
			}
		}
	}
	return nil
}

// report sums up the sound samples.
func (t *trial) report(name string) KindReport {
	r := KindReport{Name: name, Result: Unknown}
	if !t.isKnown {
		return r
	}
	var order []string
	best := map[string]sight{}
	for _, e := range t.sound {
		for i, l := range e.leaves {
			if _, isListed := best[l.general]; !isListed {
				order = append(order, l.general)
			}
			best[l.general] = max(best[l.general], e.sights[i])
		}
	}
	for _, path := range order {
		switch best[path] {
		case shown:
			r.Shown = append(r.Shown, path)
		case unverified:
			r.Unverified = append(r.Unverified, path)
		case skipped:
			r.Skipped = append(r.Skipped, path)
		}
	}
	if r.Result = Read; len(r.Shown) == 0 {
		r.Result = Unobserved
	}
	return r
}
