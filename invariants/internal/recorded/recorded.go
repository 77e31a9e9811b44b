// Package recorded holds the rules on a log's messages alone: on what its client
// sent, and on what the next login lists. They simulate
// nothing, so the verdict is the same whichever client replays the log:
//
//	var checks recorded.Checks
//	for _, b := range checks.Take(wire.Entry{Message: m, At: at}) { ... }
package recorded

import (
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/sim/wire"
)

// Checks follows one log. Its zero value is ready for use.
type Checks struct {
	Client Judge
	Logins Logins
}

// Reset prepares for another log.
func (c *Checks) Reset() {
	c.Client.Reset()
	c.Logins = Logins{}
}

// Take reads the log's next message. The log may lack messages, but must not have been reordered.
func (c *Checks) Take(e wire.Entry) []breach.Breach {
	c.Logins.take(e)
	return c.Client.Take(e)
}
