// Package recorded judges what a recorded client sent (OUT-1 to OUT-20). It
// reads a log's messages in order and simulates nothing, so its verdict is the
// same whichever client replays the log:
//
//	var judge recorded.Judge
//	for _, breach := range judge.Take(recorded.Entry{Message: m, At: at}) { ... }
package recorded

import (
	"fmt"
	"time"

	"github.com/acreplay/acreplay/internal/wire"
)

// Rule is the n of OUT-n.
type Rule uint8

const (
	validPosition Rule = iota + 1
	positionInCell
	positionLeap
	runSpeed
	placementTaken
	ownStamps
	reportOnGround
	idleHeartbeat
	stalePose
	unpublishedMovement
	turnSpeed
	validKeys
	retailKeys
	validPower
	jumpVelocity
	attackStop
	actionStamp
	staleStamp
	reportCadence
	cellReported

	// Rules is how many there are.
	Rules = iota
)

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

// Breach is one broken rule.
type Breach struct {
	Rule Rule
	// By is the message at fault, with whose name Text begins.
	By   Entry
	Text string
}

// Judge follows one log. Its zero value is ready for use.
type Judge struct {
	// Tested counts, by Rule, the occasions on which each was put to the test.
	Tested [Rules + 1]int
	// Gap says that the last message taken followed a hole in the action numbers.
	Gap bool

	server server
	past   past
	// action is the number of the last game action, and attack the last attack request.
	action   uint32
	numbered bool
	attack   moment
	breaches []Breach
}

// moment is the last time that something happened, if it has.
type moment struct {
	at       time.Duration
	happened bool
}

func (m moment) since(at time.Duration) bool { return m.happened && m.at >= at }

// Reset prepares for another log.
func (j *Judge) Reset() {
	j.Tested, j.Gap = [Rules + 1]int{}, false
	j.endSession()
}

func (j *Judge) endSession() {
	j.server = server{waiting: j.server.waiting[:0]}
	j.past, j.numbered, j.attack = past{}, false, moment{}
}

// Take reads the log's next message. It returns the breaches that this brought
// to light, which are valid until the next call.
func (j *Judge) Take(e Entry) []Breach {
	j.breaches, j.Gap = j.breaches[:0], false
	if e.Dir == wire.Out {
		j.outbound(e)
	} else {
		j.inbound(e)
	}
	return j.breaches
}

func (j *Judge) outbound(e Entry) {
	late := false
	if e.Wrapped {
		ahead := int32(e.Sequence - j.action)
		if j.Gap = j.numbered && ahead != 0 && ahead != 1; j.Gap {
			// What is missing may have been a CancelAttack.
			j.past, late = past{cancelled: true}, ahead < 0
		}
		j.action, j.numbered = e.Sequence, true
		j.checkPublished(e)
	}
	switch body := e.Body.(type) {
	case *wire.MoveToState:
		j.checkKeys(e, &body.State)
	case *wire.Jump:
		j.checkJump(e, body)
	case *wire.Attack:
		j.checkAttack(e, body)
	case *wire.CancelAttack:
		j.past.cancelled = true
	case *wire.Stub:
		// A sample whose payload is lost leaves a hole like any other.
		if name := e.Name(); name == "MoveToState" || name == "AutonomousPosition" || name == "Jump" {
			j.past, j.Gap = past{cancelled: true}, true
		}
	}
	if s, ok := SampleOf(e); ok {
		j.takeSample(&s, late)
	}
}

func (j *Judge) flag(rule Rule, by Entry, format string, args ...any) {
	j.breaches = append(j.breaches, Breach{rule, by, by.String() + " " + fmt.Sprintf(format, args...)})
}

// Player returns the player of the session under way, or 0.
func (j *Judge) Player() wire.GUID { return j.server.player }
