package recorded

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// aheadGrace lets the server repeat a stamp whose first bearer the capture missed.
	aheadGrace = 2 * time.Second
	// behindGrace is how long a client may take to adopt a stamp.
	behindGrace = 5 * time.Second
	// deliveredGrace is the same for a stamp that the client is known to have had.
	deliveredGrace = time.Second
)

// sentChannels are the stamps of a sample, the instance first.
var sentChannels = [...]wire.Channel{wire.ChannelInstance, wire.ChannelServerControl, wire.ChannelTeleport, wire.ChannelForcePosition}

func sent(s wire.PlayerStamps) [len(sentChannels)]wire.Stamp {
	return [...]wire.Stamp{s.Instance, s.ServerControl, s.Teleport, s.ForcePosition}
}

// suspect is the first sample whose stamp differed from the server's, with the
// newer of the two values, which the other side has yet to reach.
type suspect struct {
	wire.Entry
	stamp wire.Stamp
}

// checkStamps flags a sample whose stamps are stale, go back, or run ahead of the server's (OUT-6, OUT-18).
func (j *Judge) checkStamps(s *Sample) {
	own, last := sent(s.Stamps), &j.past.last
	if last.exists() {
		j.Tested[ownStamps]++
	}
	if last.exists() && last.Stamps.Instance == s.Stamps.Instance {
		for i, before := range sent(last.Stamps) {
			if permit.Newer(before, own[i]) {
				j.flag(ownStamps, s.Entry, "has %v stamp %d, older than the %d of %v", sentChannels[i], own[i], before, last.Entry)
			}
		}
	}
	j.Tested[staleStamp]++
	for i, channel := range sentChannels {
		if j.server.heard[channel] {
			j.compareStamp(s, i, own[i])
		}
		if s.Stamps.Instance != j.server.stamps[wire.ChannelInstance] {
			break // the other stamps are those of another life
		}
	}
}

func (j *Judge) compareStamp(s *Sample, i int, own wire.Stamp) {
	ahead, behind, told := &j.past.ahead[i], &j.past.behind[i], j.server.stamps[sentChannels[i]]
	toldAt := j.server.toldAt[sentChannels[i]]
	switch {
	case s.At-j.WaitedUntil <= deliveredGrace && j.WaitedUntil != 0:
		*behind = suspect{}
	case j.Delivered && own != told && s.At-toldAt > deliveredGrace:
		j.flag(staleStamp, s.Entry, "has %v stamp %d, though the client was given %d at %.2f s", sentChannels[i], own, told, toldAt.Seconds())
	case behind.Message == nil:
	case !permit.Newer(behind.stamp, own):
		*behind = suspect{}
	case s.At-behind.At > behindGrace:
		j.flag(staleStamp, s.Entry, "still has %v stamp %d, though the server had sent %d before %v", sentChannels[i], own, behind.stamp, behind.Entry)
	}
	if behind.Message == nil && permit.Newer(told, own) {
		*behind = suspect{s.Entry, told}
	}
	if ahead.Message == nil && permit.Newer(own, told) {
		*ahead = suspect{s.Entry, own}
	}
}

// hear notes that an accepted message bore the instance stamp and these, which
// may show that a sample's stamp was the client's own invention (OUT-6).
func (j *Judge) hear(e wire.Entry, channels ...wire.Channel) {
	for i, channel := range sentChannels {
		if channel != wire.ChannelInstance && !slices.Contains(channels, channel) {
			continue
		}
		if !j.server.heard[channel] || j.server.told[channel] != j.server.stamps[channel] {
			j.server.told[channel], j.server.toldAt[channel] = j.server.stamps[channel], e.At
		}
		j.server.heard[channel] = true
		switch ahead, told := &j.past.ahead[i], j.server.stamps[channel]; {
		case ahead.Message == nil:
		case !permit.Newer(ahead.stamp, told):
			*ahead = suspect{}
		case e.At-ahead.At > aheadGrace:
			j.flag(ownStamps, ahead.Entry, "has %v stamp %d, which the server never sent: %v still has %d", channel, ahead.stamp, e, told)
			j.breaches[len(j.breaches)-1].Rests(gap.Inbound|gap.Timing, lookBack)
			*ahead = suspect{}
		}
	}
}
