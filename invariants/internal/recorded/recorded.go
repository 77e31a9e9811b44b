// Package recorded holds the rules on a log's messages alone: on what its client
// sent, on what its server did, and on what the next login lists. They simulate
// nothing, so the verdict is the same whichever client replays the log:
//
//	var checks recorded.Checks
//	for _, b := range checks.Take(recorded.Entry{Message: m, At: at}) { ... }
package recorded

import (
	"fmt"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

// Checks follows one log. Its zero value is ready for use.
type Checks struct {
	Client Judge
	Logins Logins
	sender sender
}

// Reset prepares for another log.
func (c *Checks) Reset() {
	c.Client.Reset()
	c.Logins, c.sender = Logins{}, sender{}
}

// Take reads the log's next message. The log may lack messages, but must not have been reordered.
func (c *Checks) Take(e Entry) []breach.Breach {
	c.Logins.take(e)
	return append(c.sender.take(e), c.Client.Take(e)...)
}

// Entry is a message with its place in the log.
type Entry struct {
	*wire.Message
	At time.Duration
	ID uint32
	// Assumed says that the message may stand in for a login that was not recorded.
	Assumed bool
}

// String names the message so that it can be found in a capture.
func (e Entry) String() string {
	if e.Dir == wire.Out && e.Wrapped {
		return fmt.Sprintf("%s (action %d, %.2f s)", e.Name(), e.Sequence, e.At.Seconds())
	}
	return fmt.Sprintf("%s (%.2f s)", e.Name(), e.At.Seconds())
}

// breach returns an error of the server's that the message shows.
func (e Entry) breach(name string, g wire.GUID, field, text string) breach.Breach {
	return breach.Breach{Cause: rule.Cause{Rule: name, Kind: e.Name(), Field: field}, Fault: breach.Server, GUID: g, Time: e.At, Record: e.ID, Text: text}
}
