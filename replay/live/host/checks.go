package host

import (
	"fmt"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay/live/watch"
)

const (
	// A client is dead if unansweredMax numbered packets draw nothing for deadAfter (LIVE-25).
	unansweredMax = 3
	deadAfter     = 15 * time.Second
	// maxSuspects bounds the records that are remembered until the client acknowledges them.
	maxSuspects = 1 << 14

	// arrivalLimit is how long a client may take to send LoginComplete (LIVE-26).
	arrivalLimit = 30 * time.Second
)

// liveness follows whether a client still answers.
type liveness struct {
	heardAt time.Duration
	// unanswered counts the numbered packets since then, and owedAt is when there were enough.
	unanswered int
	owedAt     time.Duration
	isDead     bool
	// isFreeToGo says that it has been served, so that its silence is no fault.
	isFreeToGo bool
	// suspects holds the last step that the client has acknowledged, and then the first of those sent since. last is the latest of all.
	suspects []sentStep
	last     sentStep
}

// sentStep is a step, with the number of its last packet.
type sentStep struct {
	*Step
	sequence uint32
}

func (s sentStep) String() string { return fmt.Sprintf("%d (%s)", s.Record, s.Message.Name()) }

func (l *liveness) hear(now time.Duration) { l.heardAt, l.unanswered = now, 0 }

func (l *liveness) noteDelivered(at time.Duration) {
	if l.unanswered++; l.unanswered == unansweredMax {
		l.owedAt = at
	}
}

func (s *Session) noteSent(step *Step) {
	s.dropAcknowledged()
	if s.last = (sentStep{step, s.conn.LastSequence()}); len(s.suspects) < maxSuspects {
		s.suspects = append(s.suspects, s.last)
	}
}

// dropAcknowledged keeps the last of them, since a client may acknowledge a packet before it handles it.
func (s *Session) dropAcknowledged() {
	for len(s.suspects) > 1 && s.suspects[1].sequence <= s.conn.Acknowledged() {
		s.suspects = s.suspects[1:]
	}
}

// LastRecords ends a sentence about a client's death with the records that may have caused it.
func (s *Session) LastRecords() string {
	switch s.dropAcknowledged(); {
	case len(s.suspects) == 0:
		return "it was sent nothing but the lobby"
	case s.isLastInDoubt():
		return fmt.Sprintf("it stopped at record %v, and had handled all before that", s.last)
	case s.suspects[0] == s.last:
		return fmt.Sprintf("the last record sent was %v", s.last)
	case s.suspects[0].sequence > s.conn.Acknowledged():
		return fmt.Sprintf("it acknowledged none of the records from %v to %v", s.suspects[0], s.last)
	default:
		return fmt.Sprintf("the last record that it acknowledged was %v, and the last sent was %v", s.suspects[0], s.last)
	}
}

// checkAlive gives up a client that has fallen silent. Once it has had the log, or a full visit, it is free to go.
func (s *Session) checkAlive(now time.Duration) {
	if s.stage < served && !s.isDead && s.conn.IsOpen() && s.unanswered >= unansweredMax && now-s.owedAt >= deadAfter {
		s.isDead = true
		advice := ""
		if !s.server.Barrier && len(s.suspects) > 0 {
			advice = "; 'serve --barrier' finds the very record"
		}
		s.blame(s.heardAt, rule.Cause{Rule: rule.ClientDead, Kind: "connection", Field: "silent"},
			"%d numbered packets have drawn nothing for %v; %s%s", s.unanswered, deadAfter, s.LastRecords(), advice)
	}
}

// excuseSilence lets a client that is free to go do so without a word (LIVE-29). What it then leaves unanswered counts only if it is heard again.
func (s *Session) excuseSilence() {
	const rounding = time.Second // a finding may bear the time at which its frame ends
	if s.isFreeToGo {
		s.client.ExcuseAfter(s.heardAt + rounding)
	} else {
		s.client.ExcuseAfter(0)
	}
}

func (s *Session) blame(at time.Duration, cause rule.Cause, format string, args ...any) {
	s.client.Report(watch.Finding(at, invariants.Error, cause, format, args...))
}

// occasion is something that calls for a LoginComplete.
type occasion string

const (
	nothing     occasion = ""
	entering    occasion = "CharacterEnterWorld"
	teleporting occasion = "PlayerTeleport"
)

// arrival follows the LoginComplete that a client owes.
type arrival struct {
	awaited occasion
	// awaitedAt is when it became due, and owedSince when the client last lacked a packet, if that is later.
	awaitedAt, owedSince time.Duration
	// missed says that one never came, so that the log waits for no other.
	missed bool
}

// expectLoginComplete keeps the earlier occasion, if that is still open: one LoginComplete does for both.
func (a *arrival) expectLoginComplete(now time.Duration, o occasion) {
	if a.awaited == nothing {
		a.awaited, a.awaitedAt, a.owedSince = o, now, now
	}
}

func (a *arrival) mustWait(now time.Duration) bool {
	return a.awaited != nothing && !a.missed && now-a.awaitedAt < arrivalLimit
}

func (s *Session) takeLoginComplete(now time.Duration) {
	if s.awaited == entering && s.feed.isPlayerStillToCome() {
		s.client.Report(watch.Finding(now, invariants.Info, rule.Cause{Rule: rule.LoginComplete, Kind: string(entering), Field: "early"},
			"LoginComplete comes before the player's CreateObject; the retail client waits for that, and for its items"))
	}
	s.awaited = nothing
}

func (s *Session) checkLoginComplete(now time.Duration) {
	switch {
	case s.awaited == nothing:
	case s.client.Packets().HasGap():
		s.owedSince = now
	case s.isFreeToGo && s.heardAt-s.owedSince < arrivalLimit:
	case now-s.owedSince >= arrivalLimit:
		s.blame(s.awaitedAt, rule.Cause{Rule: rule.LoginComplete, Kind: string(s.awaited), Field: "missing"},
			"no LoginComplete came within %v of %s, so on ACE the player would stay hidden", arrivalLimit, s.awaited)
		s.awaited, s.missed = nothing, true
	}
}

// OwesLoginComplete reports whether the client still has time to send one.
func (s *Session) OwesLoginComplete() bool { return s.awaited != nothing }
