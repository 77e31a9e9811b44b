package recorded

import (
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
)

// The names of the rules that have a like among the rules of movement.
const (
	PositionInCell       = "sent-position-in-cell"
	PositionLeaps        = "sent-position-leaps"
	RunSpeed             = "sent-run-speed"
	PlacementTaken       = "sent-placement-taken"
	StopNotPublished     = "stop-not-published"
	MovementNotPublished = "movement-not-published"
	CellNotPublished     = "cell-not-published"
	TurnSpeed            = "sent-turn-speed"
	AttackUnstopped      = "sent-attack-unstopped"
)

// OutRules holds OUT-1 to OUT-20, in order. An error cannot come from a correct
// client; a warning departs from retail, or may have a cause that no log shows.
var OutRules = [Rules]struct {
	Name           string
	level          breach.Level
	field          string
	Meaning, Cause string
}{
	{"sent-position-valid", breach.Error, "position",
		"A sent position has a real cell, finite numbers and a unit rotation.",
		"It is sent before the player is placed, or the rotation is never normalised."},
	{PositionInCell, breach.Error, "origin",
		"A sent outdoor position lies in the cell that it names.",
		"The origin is taken from the renderer's frame, not the landblock's."},
	{PositionLeaps, breach.Error, "origin",
		"Short of a teleport, sent positions are no farther apart than a body can travel.",
		"The position is rebuilt from a world or render origin, and is a landblock off."},
	{RunSpeed, breach.Warning, "origin",
		"On the ground the player moves no faster than its run rate allows.",
		"The run rate is applied twice, or the network bunched the messages."},
	{PlacementTaken, breach.Warning, "origin",
		"The first position sent with a teleport's stamps is near where the server put the player.",
		"The stamp is stored before, or without, the move."},
	{rule.SentStampOrder, breach.Error, "stamps",
		"A sent stamp never goes back, and never runs ahead of the server's.",
		"The client counts a stamp up itself, swaps two, or stores a stale one."},
	{"sent-in-the-air", breach.Warning, "contact",
		"An AutonomousPosition is sent only from the ground.",
		"The report's timer ignores ground contact."},
	{"sent-heartbeat", breach.Warning, "position",
		"A player at rest sends no AutonomousPosition.",
		"Reports go out on a timer, whether or not anything changed."},
	{StopNotPublished, breach.Warning, "position",
		"After a stop, an AutonomousPosition publishes the new position and heading.",
		"The test for a change ignores the heading, a MoveToState resets its baseline, or the client froze."},
	{MovementNotPublished, breach.Warning, "position",
		"The player does not move or turn for seconds without saying so.",
		"A turn changes the heading on screen only, or the client froze."},
	{TurnSpeed, breach.Warning, "rotation",
		"The player turns no faster than the mouse can turn it.",
		"The mouse or a plug-in writes the heading directly, or the network bunched the messages."},
	{"sent-keys-valid", breach.Error, "state",
		"A MoveToState has real hold keys, finite speeds, and each axis's own commands.",
		"Its fields are packed in the wrong order, or a command is cut to 16 bits."},
	{"sent-keys-raw", breach.Warning, "state",
		"A MoveToState tells the keys: a run is WalkForward with Run held, and a turn's speed is positive and at most 1.5.",
		"The interpreted state is sent in place of the raw one."},
	{"sent-power-valid", breach.Error, "power",
		"A jump's extent and an attack's power lie between 0 and 1, and an attack's height is 1, 2 or 3.",
		"The power bar is not clamped, or heights count from 0."},
	{"sent-jump-velocity", breach.Warning, "velocity",
		"A jump's velocity is one that a player can reach, in the body's own axes.",
		"The velocity is sent in world axes."},
	{AttackUnstopped, breach.Warning, "state",
		"A moving player stops, and says so, before it begins an attack.",
		"The attack key skips the full stop, or a plug-in sent the request."},
	{"sent-action-stamp", breach.Warning, "actions",
		"Each new action has a newer stamp than the last, and the autonomous bit.",
		"The counter restarts, or the bit is left out when the stamp is packed."},
	{rule.SentStampStale, breach.Error, "stamps",
		"A client sends the server's latest stamps within seconds.",
		"The stamps are constants, or are copied once at login."},
	{"sent-cadence", breach.Warning, "time",
		"Within one cell a moving player reports about once a second.",
		"The period is wrong, or the network bunched the messages."},
	{CellNotPublished, breach.Warning, "cell",
		"A change of cell is reported at once.",
		"Only the timer sends an AutonomousPosition."},
}

// lookBack is how long before a breach a lost command of the server's may still explain it.
const lookBack = 30 * time.Second

// restsOn says what each rule needs of a recording. The others need only the message itself, or the
// messages that the client sent, whose holes show in their numbers.
var restsOn = [Rules + 1]gap.Sense{
	positionLeap: gap.Timing, cellReported: gap.Timing,
	runSpeed: gap.Inbound | gap.Timing, turnSpeed: gap.Inbound | gap.Timing, placementTaken: gap.Inbound | gap.Timing,
	stalePose: gap.Inbound | gap.Timing, unpublishedMovement: gap.Inbound | gap.Timing, reportCadence: gap.Inbound | gap.Timing,
	attackStop: gap.Inbound | gap.Timing, jumpVelocity: gap.Inbound, staleStamp: gap.Timing,
}
