package host

import (
	"time"

	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	// burstPackets is the most that go out at once, which any socket can hold (LIVE-8). Bursts are burstInterval apart.
	burstPackets  = 150
	burstInterval = 60 * time.Millisecond

	// After the log, a few numbered packets follow at paddingInterval, which show a client any loss at its end.
	paddingInterval = 300 * time.Millisecond
	paddingPackets  = 4
	// The client gets from shortLinger to drainLimit to have its say. It gets longLinger to acknowledge the end.
	shortLinger = 1500 * time.Millisecond
	longLinger  = 10 * time.Second
	drainLimit  = 45 * time.Second
)

// sending is how far a session has come with the messages of its feed.
type sending struct {
	// sent counts those messages, without the lobby's.
	sent int
	// burst counts the packets since burstAt.
	burst   int
	burstAt time.Duration

	// endedAt is when the last message went out, and lastSequence the number of its packet.
	endedAt      time.Duration
	lastSequence uint32
	padding      int
}

// send sends a step's message, unless the burst has no room for it.
func (s *Session) send(now time.Duration, step *Step) bool {
	if now >= s.burstAt+burstInterval {
		s.burst, s.burstAt = 0, now
	}
	message := step.Message.Bytes()
	packets := 1 + (len(message)-1)/transport.PieceBytes
	if s.burst > 0 && s.burst+packets > burstPackets {
		return false
	}
	s.burst += packets
	s.sent++
	s.conn.Send(now, int(step.Record), message)
	s.noteSent(step)
	s.setBarrier(now)
	if _, isTeleport := step.Message.Body.(*wire.PlayerTeleport); isTeleport {
		s.expectLoginComplete(now, teleporting)
	}
	return true
}

func (s *Session) beginDraining(now time.Duration) {
	s.stage, s.endedAt, s.lastSequence, s.padding = draining, now, s.conn.LastSequence(), 0
}

func (s *Session) drain(now time.Duration) {
	waited := now - s.endedAt
	if s.padding < paddingPackets && waited >= time.Duration(s.padding+1)*paddingInterval {
		s.padding++
		s.conn.SendTimeSync(now)
	}
	isWaiting := s.IsVerdictPending() || s.awaited != nothing || s.isAtBarrier(now)
	if s.HasSurvived(now) && !isWaiting || waited > drainLimit {
		s.stage, s.isFreeToGo = served, true
		if s.server.World == nil {
			s.client.Notef("has been sent the whole log")
		}
	}
}

// HasSurvived reports whether the client has shown life after the script's last message.
func (s *Session) HasSurvived(now time.Duration) bool {
	waited := now - s.endedAt
	hasAll := s.conn.Acknowledged() > s.lastSequence && waited >= shortLinger
	return s.stage >= draining && !s.isDead && s.heardAt > s.endedAt+paddingInterval && s.endedAt != 0 && (hasAll || waited >= longLinger)
}
