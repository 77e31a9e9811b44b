package hold

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/recent"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// maxHeld bounds the messages of one connection that are held at once. More pass.
const maxHeld = 256

// Editor applies rules to one connection, from its ConnectRequest on. It is pure, like the connection's ends.
type Editor struct {
	// Tell is called with each message that is released, and why.
	Tell func(rule *Rule, what string)

	rules []*Rule
	// seen counts the messages that each pattern has fitted.
	seen      map[*pattern]int
	assembler *transport.Assembler
	stream    transport.Stream
	held      []heldMessage
	// cuts holds the fragments that were cut from each packet, so that its resends lack them too.
	cuts recent.Map[uint32, []int]
	renumbering
}

// heldMessage is the fragment that would complete a message.
type heldMessage struct {
	rule     *Rule
	name     string
	fragment transport.Fragment
	since    time.Duration
	// overtaker is the name of the message that it waited for, once that has passed.
	overtaker string
}

// NewEditor returns the editor of a connection with these terms.
func NewEditor(rules []*Rule, terms transport.Connection) *Editor {
	e := &Editor{rules: rules, seen: map[*pattern]int{}, assembler: transport.NewAssembler()}
	e.stream, e.cuts.Limit = e.assembler.Open(false), maxInsertions
	e.keys = transport.NewKeys(terms.SeedIn, transport.MaxHoles)
	return e
}

// FromServer edits a packet on its way to the client, and returns its new key. It reports whether anything changed.
func (e *Editor) FromServer(now time.Duration, p *transport.Packet, key uint32) (newKey uint32, isChanged bool) {
	if len(p.Fragments) > 0 {
		isChanged = e.cut(now, p)
	}
	newKey, isRenumbered := e.raise(p, key)
	return newKey, isChanged || isRenumbered
}

// cut takes the fragments out of a packet that complete messages to be held.
func (e *Editor) cut(now time.Duration, p *transport.Packet) bool {
	outcome := e.assembler.Take(e.stream, p)
	places, _ := e.cuts.Get(p.Sequence)
	for _, whole := range outcome.Messages {
		m, _ := wire.Decode(wire.In, whole.Data) // one that does not decode still has a name
		if rule := e.match(m); rule != nil && len(e.held) < maxHeld {
			at := lastPiece(p.Fragments, whole)
			f := p.Fragments[at]
			f.Data = bytes.Clone(f.Data)
			e.held, places = append(e.held, heldMessage{rule: rule, name: describe(m), fragment: f, since: now}), append(places, at)
			e.cuts.Set(p.Sequence, places)
		}
	}
	if len(places) == 0 {
		return false
	}
	kept := p.Fragments[:0]
	for i, f := range p.Fragments {
		if !slices.Contains(places, i) {
			kept = append(kept, f)
		}
	}
	if p.Fragments = kept; len(kept) == 0 {
		// A Flow header keeps it a keyed packet that takes its number.
		p.Flags = p.Flags&^transport.FlagFragments | transport.FlagFlow
	}
	return true
}

func lastPiece(fragments []transport.Fragment, of transport.Message) int {
	at := len(fragments) - 1
	for fragments[at].Sequence != of.Sequence || fragments[at].ID != of.ID {
		at--
	}
	return at
}

// describe names a message without its text, which may be private.
func describe(m *wire.Message) string {
	if m.Subject == 0 {
		return m.Name()
	}
	return m.Name() + " of " + m.Subject.String()
}

// match frees what has waited for a message, and returns the first rule that holds it, or nil.
func (e *Editor) match(m *wire.Message) (holding *Rule) {
	for _, rule := range e.rules {
		frees := rule.until != nil && e.picks(rule.until, m)
		freed := false
		for i := range e.held {
			if h := &e.held[i]; frees && h.rule == rule && h.overtaker == "" {
				h.overtaker, freed = describe(m), true
			}
		}
		if e.picks(&rule.held, m) && !freed && holding == nil {
			holding = rule
		}
	}
	return holding
}

func (e *Editor) picks(p *pattern, m *wire.Message) bool {
	if !p.fits(m) {
		return false
	}
	e.seen[p]++
	return p.nth == 0 || p.nth == e.seen[p]
}

// Release returns a new packet for each message that is free to go. They must follow all that was edited so far.
func (e *Editor) Release(now time.Duration) (datagrams [][]byte) {
	e.held = slices.DeleteFunc(e.held, func(h heldMessage) bool {
		what := fmt.Sprintf("%s, %.3f s late", h.name, (now - h.since).Seconds())
		switch {
		case h.overtaker != "":
			what = h.name + ", now that " + h.overtaker + " has overtaken it"
		case now-h.since < h.rule.limit:
			return false
		case h.rule.until != nil:
			what += ", since no " + h.rule.until.name + " came to overtake it"
		}
		datagrams = append(datagrams, e.insert(h.fragment))
		e.Tell(h.rule, what)
		return true
	})
	return datagrams
}
