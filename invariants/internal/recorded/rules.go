package recorded

import (
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/rule"
)

// lookBack is how long before a breach a lost command of the server's may still explain it.
const lookBack = 30 * time.Second

// checks gives each rule's name, the field of its findings, and what it needs of a recording. One that needs
// nothing goes by the message itself, or by the messages that the client sent, whose holes show in their numbers.
var checks = [Rules + 1]struct {
	name, field string
	restsOn     gap.Sense
}{
	validPosition:       {rule.SentPositionValid, "position", 0},
	positionInCell:      {rule.SentPositionInCell, "origin", 0},
	positionLeap:        {rule.SentPositionLeaps, "origin", gap.Timing},
	runSpeed:            {rule.SentRunSpeed, "origin", gap.Inbound | gap.Timing},
	placementTaken:      {rule.SentPlacementTaken, "origin", gap.Inbound | gap.Timing},
	ownStamps:           {rule.SentStampOrder, "stamps", 0},
	reportOnGround:      {rule.SentInTheAir, "contact", 0},
	idleHeartbeat:       {rule.SentHeartbeat, "position", 0},
	stalePose:           {rule.StopNotPublished, "position", gap.Inbound | gap.Timing},
	unpublishedMovement: {rule.MovementNotPublished, "position", gap.Inbound | gap.Timing},
	turnSpeed:           {rule.SentTurnSpeed, "rotation", gap.Inbound | gap.Timing},
	validKeys:           {rule.SentKeysValid, "state", 0},
	retailKeys:          {rule.SentKeysRaw, "state", 0},
	validPower:          {rule.SentPowerValid, "power", 0},
	jumpVelocity:        {rule.SentJumpVelocity, "velocity", gap.Inbound},
	attackStop:          {rule.SentAttackUnstopped, "state", gap.Inbound | gap.Timing},
	actionStamp:         {rule.SentActionStamp, "actions", 0},
	staleStamp:          {rule.SentStampStale, "stamps", gap.Timing},
	reportCadence:       {rule.SentCadence, "time", gap.Inbound | gap.Timing},
	cellReported:        {rule.CellNotPublished, "cell", gap.Timing},
	possibleRequest:     {rule.SentRuledOut, "request", gap.Inbound},
	attackCancelled:     {rule.SentAttackUncancelled, "state", gap.Inbound | gap.Timing},
}
