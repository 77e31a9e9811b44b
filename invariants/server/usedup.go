package server

import (
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// uses holds what merges and salvages have used up. It outlasts a session, since an item that is saved too late comes back at a login.
type uses struct {
	usedUp map[wire.GUID]usedUp
	// heardAt is the time of the server's last message, and restartAt the last time when it may have just restarted.
	heardAt, restartAt time.Duration
}

type usedUp struct {
	holdings.Facts
	at time.Duration
}

func (u *uses) noteHeard(now time.Duration) {
	if now-u.heardAt >= holdings.QuickestRestart {
		u.restartAt = now
	}
	u.heardAt = now
}

// checkUsedUp flags an item that the player holds again after it was used up (SND-11).
func (c *Client) checkUsedUp(e entry, changes []holdings.Change) {
	for _, change := range changes {
		was, isUsedUp := c.usedUp[change.GUID]
		switch {
		case change.Kind == holdings.UsedUp && change.Described:
			if c.usedUp == nil {
				c.usedUp = map[wire.GUID]usedUp{}
			}
			c.usedUp[change.GUID] = usedUp{change.Facts, e.At}
		case change.Kind == holdings.Gained && isUsedUp:
			delete(c.usedUp, change.GUID)
			if !c.login.isOver && c.login.isListed {
				c.login.usedUp = append(c.login.usedUp, change.GUID)
			}
			// A server that has restarted gives guids out again at once (EXC-10).
			mayBeReused := was.at < c.began && was.at < c.restartAt
			// Its description may follow, and show that it is another item; or a DeleteObject that was overtaken.
			c.expect(rule.StaysUsedUp, settling, func() *breach.Breach {
				if !holdings.IsSameItem(was.Facts, change.Facts) || e.At-was.at >= holdings.ReuseAfter || change.Gone && c.askedAt < e.At {
					return nil
				}
				if mayBeReused {
					return c.cannotDecide(rule.StaysUsedUp, gap.Uptime)
				}
				return since(was.at-gap.Operation, c.fault(rule.StaysUsedUp, e, change.GUID, "known", "%v was used up at %.2f s, but %v gives it to the player again", change.GUID, was.at.Seconds(), e))
			})
		}
	}
}
