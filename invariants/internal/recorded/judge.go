package recorded

import (
	"fmt"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/sim/wire"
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
	_ // the judge of the server has OUT-21
	possibleRequest
	attackCancelled

	// Rules is how many there are.
	Rules = iota
)

// Judge follows what the recorded client sent (OUT-1 to OUT-23). Its zero value is ready for use.
type Judge struct {
	// Tested counts, by Rule, the occasions on which each was put to the test.
	Tested [Rules + 1]int
	// Gap says that the last message taken followed a hole in the action numbers.
	Gap bool
	// Delivered says that the client is known to have had each inbound message at its time. A capture cannot tell that.
	Delivered bool
	// Real says that the messages are all that a client sent, in their own order.
	Real bool
	// WaitedUntil is when the client last lacked a packet, for which it may have held back later ones (LIVE-27).
	WaitedUntil time.Duration

	server server
	past   past
	// action is the number of the last game action, and attack the last attack request.
	action   uint32
	numbered bool
	attack   moment
	// cancel is the last CancelAttack.
	cancel    moment
	swing     swing
	described descriptions
	breaches  []breach.Breach
}

// moment is the last time that something happened, if it has.
type moment struct {
	at       time.Duration
	happened bool
}

func (m moment) since(at time.Duration) bool { return m.happened && m.at >= at }

// Reset prepares for another log.
func (j *Judge) Reset() {
	j.Tested, j.Gap, j.WaitedUntil = [Rules + 1]int{}, false, 0
	j.endSession()
}

func (j *Judge) endSession() {
	j.server = server{waiting: j.server.waiting[:0]}
	j.past, j.numbered, j.attack = past{}, false, moment{}
	j.cancel, j.swing = moment{}, swing{}
	j.described.clear()
}

// Interrupt forgets what the client has sent, since something else has spoken for it.
func (j *Judge) Interrupt() { j.past = past{cancelled: true} }

// Take reads the log's next message. It returns the breaches that this brought
// to light, which are valid until the next call.
func (j *Judge) Take(e wire.Entry) []breach.Breach {
	j.breaches, j.Gap = j.breaches[:0], false
	if e.Dir == wire.Out {
		j.outbound(e)
	} else {
		if j.Real {
			j.followDescriptions(e)
			j.followSwing(e)
		}
		j.inbound(e)
	}
	return j.breaches
}

func (j *Judge) outbound(e wire.Entry) {
	late := false
	if e.Wrapped {
		ahead := int32(e.Sequence - j.action)
		if j.Gap = j.numbered && ahead != 0 && ahead != 1; j.Gap {
			// What is missing may have been a CancelAttack.
			j.past, late = past{cancelled: true}, ahead < 0
			j.swing = swing{}
		}
		j.action, j.numbered = e.Sequence, true
		j.checkPublished(e)
	}
	if j.Real {
		j.checkRequest(e)
		j.followSwing(e)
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

func (j *Judge) flag(number Rule, by wire.Entry, format string, args ...any) {
	check := &checks[number]
	b := breach.At(by, check.name, j.server.player, check.field, "%v %s", by, fmt.Sprintf(format, args...))
	b.Rests(check.restsOn, lookBack)
	j.breaches = append(j.breaches, *b)
}
