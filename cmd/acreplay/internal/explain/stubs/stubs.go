// Package stubs counts the messages that a log holds without their payloads, and says what that means.
package stubs

import (
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/sim/wire"
)

// Count tells the stubs of a log apart by their reason.
type Count struct {
	// lost counts those of kinds that a log would keep today, and withheld all others.
	lost, withheld int
}

// Add counts a message, if it is a stub.
func (c *Count) Add(m *wire.Message) {
	switch {
	case m == nil || !m.LacksPayload():
	case m.Kind.Is(wire.Effect): // its stub keeps the guid, which is all that counts
	case m.Kind.Is(wire.Kept):
		c.lost++
	default:
		c.withheld++
	}
}

// Lost says what the stubs of kinds that a log would keep mean, or returns "" if there are none.
func (c *Count) Lost() string {
	if c.lost == 0 {
		return ""
	}
	return "The log lacks the fields of " + words.Count(c.lost, "message") + " marked as a stub: an older release stored it without them, or it was cut or " +
		"written so. No search finds what a stub held, and no rule judges it. If you have the capture, convert that again."
}

// Withheld says what the other stubs mean, or returns "" if there are none.
func (c *Count) Withheld() string {
	if c.withheld == 0 {
		return ""
	}
	return "Only the kind is kept of " + words.Count(c.withheld, "message") + ", such as those of the login, of data files and of unknown kinds. Each is marked as a stub."
}
