package host

import (
	"time"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay/live/lobby"
)

const (
	// barrierLimit is how long a message waits for the client to have handled the last.
	barrierLimit = 15 * time.Second
	// lobbyAnswerLimit is how long the first message waits for the answer to the lobby's interrogation.
	lobbyAnswerLimit = 2 * time.Second
	// Some clients send their answers only when a datagram comes. They are nudged soon, and then ever more rarely.
	firstNudge, rarestNudge = 20 * time.Millisecond, time.Second
)

// barrier follows the DDDInterrogations by which a session knows that the client has handled a message (LIVE-28).
type barrier struct {
	// asked and answered count them, and askedAt is when the last went out.
	asked, answered int
	askedAt         time.Duration
	nudgeAt         time.Duration
	// guarded is the session's count of messages sent when the last went out, and isAlone says that it follows just one.
	guarded int
	isAlone bool
	// wasOvertaken says that the last came while the client lacked a packet, so that its answer proves nothing.
	wasOvertaken bool
	// isAbandoned says that one went unanswered, and that the client is not to blame.
	isAbandoned bool
}

func (s *Session) hasBarriers() bool { return s.server.Barrier && !s.isAbandoned }

// setBarrier follows a message with an interrogation, if the client is known to answer those.
func (s *Session) setBarrier(now time.Duration) {
	if s.hasBarriers() && s.answered > 0 {
		s.isAlone, s.guarded = s.sent == s.guarded+1, s.sent
		s.interrogate(now)
	}
}

func (s *Session) interrogate(now time.Duration) {
	s.conn.Send(now, 0, lobby.Interrogation())
	s.flush(now)
	s.answered = min(s.answered, s.asked) // a client may have answered a repeated one twice
	s.asked, s.askedAt, s.nudgeAt = s.asked+1, now, now+firstNudge
	s.wasOvertaken = s.client.Packets().HasGap()
}

// isAtBarrier reports whether the next message must wait.
func (s *Session) isAtBarrier(now time.Duration) bool {
	switch waited := now - s.askedAt; {
	case !s.hasBarriers():
		return false
	case s.answered > 0:
		return s.answered < s.asked || s.wasOvertaken || s.guarded < s.sent
	case s.sent == 0:
		return waited < lobbyAnswerLimit
	default:
		// A client may keep its first answer until it has arrived in the world.
		return waited < barrierLimit && !s.feed.isPlayerStillToCome()
	}
}

// isLastInDoubt reports whether the client has handled each message but the last, and has not shown that it handled that.
func (s *Session) isLastInDoubt() bool { return s.hasBarriers() && s.isAlone && s.answered < s.asked }

// tendBarrier does what is due while messages wait.
func (s *Session) tendBarrier(now time.Duration) {
	hasGap := s.client.Packets().HasGap()
	switch waited := now - s.askedAt; {
	case !s.isAtBarrier(now):
	case s.answered > 0 && s.guarded < s.sent:
		s.setBarrier(now) // its first answer came late, and tells nothing of the messages since
	case waited >= barrierLimit && (s.isFreeToGo || hasGap):
		s.isAbandoned = true
		s.client.Notef("has not got past a barrier in %v, and is given no more", barrierLimit)
	case s.wasOvertaken && !hasGap && s.answered >= s.asked:
		s.interrogate(now)
	case waited >= barrierLimit:
		s.isDead = true
		s.blame(s.askedAt, rule.Cause{Rule: rule.ClientDead, Kind: "connection", Field: "barrier"},
			"the client answered a DDDInterrogation before, but not this one within %v; %s", barrierLimit, s.LastRecords())
	case now >= s.nudgeAt:
		s.nudgeAt = now + min(max(waited, firstNudge), rarestNudge)
		s.conn.SendTimeSync(now)
	}
}
