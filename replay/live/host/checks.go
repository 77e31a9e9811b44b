package host

import (
	"fmt"
	"strings"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay/live/watch"
)

const (
	// A client is dead if unansweredMax numbered packets draw nothing for deadAfter (LIVE-25).
	unansweredMax = 3
	deadAfter     = 15 * time.Second
	// recentMax is how many of the last records a finding names.
	recentMax = 4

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
	// recent holds the last steps that were sent, and beforeSilence those at the client's last sign of life.
	recent, beforeSilence []*Step
}

func (l *liveness) hear(now time.Duration) {
	l.heardAt, l.unanswered, l.beforeSilence = now, 0, append(l.beforeSilence[:0], l.recent...)
}

func (l *liveness) noteDelivered(at time.Duration) {
	if l.unanswered++; l.unanswered == unansweredMax {
		l.owedAt = at
	}
}

func (l *liveness) noteSent(step *Step) {
	l.recent = append(l.recent[max(len(l.recent)+1-recentMax, 0):], step)
}

// LastRecords ends a sentence about a client's death with what it was last sent.
func (s *Session) LastRecords() string {
	spell := func(steps []*Step) string {
		names := make([]string, len(steps))
		for i, step := range steps {
			names[i] = fmt.Sprintf("%d %s", step.Record, step.Message.Name())
		}
		return strings.Join(names, ", ")
	}
	switch before, last := spell(s.beforeSilence), spell(s.recent); {
	case last == "":
		return "it was sent nothing but the lobby"
	case before == "" || before == last:
		return "the last records sent were " + last
	default:
		return fmt.Sprintf("it was last heard after the records %s, and the last sent were %s", before, last)
	}
}

// checkAlive gives up a client that has fallen silent. Once it has had the log, or a full visit, it is free to go.
func (s *Session) checkAlive(now time.Duration) {
	if s.stage < served && s.conn.IsOpen() && s.unanswered >= unansweredMax && now-s.owedAt >= deadAfter {
		s.isDead = true
		s.blame(s.heardAt, rule.Cause{Rule: rule.ClientDead, Kind: "connection", Field: "silent"},
			"%d numbered packets have drawn nothing for %v; %s", s.unanswered, deadAfter, s.LastRecords())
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

func (s *Session) missBarrier(now time.Duration) {
	if !s.isFreeToGo && !s.client.Packets().HasGap() {
		s.blame(now, rule.Cause{Rule: rule.ClientDead, Kind: "connection", Field: "barrier"},
			"the client answered a DDDInterrogation before, but not this one within %v; %s", barrierLimit, s.LastRecords())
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
