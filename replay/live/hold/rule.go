// Package hold delays chosen messages of a server's on their way to a client, so that neither end sees a gap (LIVE-34).
package hold

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// The time for which a message is held at most, if its rule names none, and the most that a rule may name.
const (
	DefaultLimit = 5 * time.Second
	longestLimit = time.Minute
)

// Rule says which messages to hold, and for how long:
//
//	DeleteObject guid=0x80000012 until CreateObject guid=0x80000012 for 2s
type Rule struct {
	text string
	held pattern
	// until is nil if only the limit releases.
	until *pattern
	limit time.Duration
}

// pattern picks messages by name and by fields of their line.
type pattern struct {
	name string
	// subject is the guid that the message is about, whatever its key, or 0 for any.
	subject wire.GUID
	// fields holds values as a line prints them, which is "" for a default.
	fields map[string]string
	// nth picks one of the matching messages of a connection, from 1. 0 picks all.
	nth int
}

// String returns the rule as it was given.
func (r *Rule) String() string { return r.text }

// Parse reads a rule.
func Parse(text string) (*Rule, error) {
	r := &Rule{text: text, limit: DefaultLimit}
	rest, limit, hasLimit := cutLastWord(text, "for")
	held, until, hasUntil := cutLastWord(rest, "until")
	if !hasLimit && !hasUntil {
		return nil, errors.New(`want "MESSAGE until MESSAGE" or "MESSAGE for TIME", such as "DeleteObject guid=0x80000012 for 0.5s"`)
	}
	var err error
	if hasLimit {
		if r.limit, err = parseLimit(limit); err != nil {
			return nil, err
		}
	}
	if r.held, err = parsePattern(held); err != nil || !hasUntil {
		return r, err
	}
	r.until = new(pattern)
	*r.until, err = parsePattern(until)
	return r, err
}

// cutLastWord cuts text around a word that is outside quotes.
func cutLastWord(text, word string) (before, after string, found bool) {
	spaced := " " + text + " "
	for at := strings.LastIndex(spaced, " "+word+" "); at >= 0; at = strings.LastIndex(spaced[:at], " "+word+" ") {
		if strings.Count(spaced[:at], `"`)%2 == 0 {
			return strings.TrimSpace(spaced[:at]), strings.TrimSpace(spaced[at+len(word)+1:]), true
		}
	}
	return text, "", false
}

func parseLimit(text string) (time.Duration, error) {
	limit, err := time.ParseDuration(text)
	if err != nil {
		limit, err = time.ParseDuration(text + "s")
	}
	if err != nil || limit <= 0 || limit > longestLimit {
		return 0, fmt.Errorf(`"for" has %q: want a time such as 0.5s, of at most %v`, text, longestLimit)
	}
	return limit, nil
}

func parsePattern(text string) (pattern, error) {
	name, fields, err := wire.SplitLine(text)
	if err != nil {
		return pattern{}, err
	}
	var p pattern
	if guid, isGiven := fields["guid"]; isGiven {
		if p.subject, err = wire.ParseGUID(guid); err != nil {
			return pattern{}, fmt.Errorf("guid is %q: want one such as 0x80000012", guid)
		}
	}
	if nth, isGiven := fields["nth"]; isGiven {
		if p.nth, err = strconv.Atoi(nth); err != nil || p.nth < 1 {
			return pattern{}, fmt.Errorf("nth is %q: want a number from 1", nth)
		}
	}
	delete(fields, "guid")
	delete(fields, "nth")
	// Reading and printing the rest checks the keys, and spells the values as a message's line does.
	line := name
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		line += " " + key + "=" + strconv.Quote(fields[key])
	}
	sample, err := new(wire.Speller).Parse(wire.In, line)
	if err != nil {
		return pattern{}, err
	}
	_, printed, _ := wire.SplitLine(sample.String()) // a line that was printed always splits
	for key := range fields {
		fields[key] = printed[key]
	}
	p.name, p.fields = sample.Name(), fields
	return p, nil
}

// fits reports whether a message matches, apart from nth.
func (p *pattern) fits(m *wire.Message) bool {
	if m.Name() != p.name || p.subject != 0 && m.Subject != p.subject {
		return false
	}
	if len(p.fields) == 0 {
		return true
	}
	_, printed, _ := wire.SplitLine(m.String())
	for key, value := range p.fields {
		if printed[key] != value {
			return false
		}
	}
	return true
}
