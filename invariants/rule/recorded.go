package rule

// The rules on what a recorded client sent. An error cannot come from a correct
// client; a warning departs from retail, or may have a cause that no log shows.
var (
	SentPositionValid = define(Rule{"sent-position-valid", "OUT-1", RecordedFault, Error, 0,
		"A sent position has a real cell, finite numbers and a unit rotation.",
		"It is sent before the player is placed, or the rotation is never normalised."})
	SentPositionInCell = define(Rule{"sent-position-in-cell", "OUT-2", RecordedFault, Error, 0,
		"A sent outdoor position lies in the cell that it names.",
		"The origin is taken from the renderer's frame, not the landblock's."})
	SentPositionLeaps = define(Rule{"sent-position-leaps", "OUT-3", RecordedFault, Error, 0,
		"Short of a teleport, sent positions are no farther apart than a body can travel.",
		"The position is rebuilt from a world or render origin, and is a landblock off."})
	SentRunSpeed = define(Rule{"sent-run-speed", "OUT-4", RecordedFault, Warning, 0,
		"On the ground the player moves no faster than its run rate allows.",
		"The run rate is applied twice, or the network bunched the messages."})
	SentPlacementTaken = define(Rule{"sent-placement-taken", "OUT-5", RecordedFault, Warning, 0,
		"The first position sent with a teleport's stamps is near where the server put the player.",
		"The stamp is stored before, or without, the move."})
	SentStampOrder = define(Rule{"sent-stamp-order", "OUT-6", RecordedFault, Error, 0,
		"A sent stamp never goes back, and never runs ahead of the server's.",
		"The client counts a stamp up itself, swaps two, or stores a stale one."})
	SentInTheAir = define(Rule{"sent-in-the-air", "OUT-7", RecordedFault, Warning, 0,
		"An AutonomousPosition is sent only from the ground.",
		"The timer for positions ignores ground contact."})
	SentHeartbeat = define(Rule{"sent-heartbeat", "OUT-8", RecordedFault, Warning, 0,
		"A player at rest sends no AutonomousPosition.",
		"Positions go out on a timer, whether or not anything changed."})
	StopNotPublished = define(Rule{"stop-not-published", "OUT-9", RecordedFault, Warning, 0,
		"After a stop, an AutonomousPosition publishes the new position and heading.",
		"The test for a change ignores the heading, a MoveToState resets its baseline, or the client froze."})
	MovementNotPublished = define(Rule{"movement-not-published", "OUT-10", RecordedFault, Warning, 0,
		"The player does not move or turn for seconds without saying so.",
		"A turn changes the heading on screen only, or the client froze."})
	SentTurnSpeed = define(Rule{"sent-turn-speed", "OUT-11", RecordedFault, Warning, 0,
		"The player turns no faster than the mouse can turn it.",
		"The mouse or a plug-in writes the heading directly, or the network bunched the messages."})
	SentKeysValid = define(Rule{"sent-keys-valid", "OUT-12", RecordedFault, Error, 0,
		"A MoveToState has real hold keys, finite speeds, and each axis's own commands.",
		"Its fields are packed in the wrong order, or a command is cut to 16 bits."})
	SentKeysRaw = define(Rule{"sent-keys-raw", "OUT-13", RecordedFault, Warning, 0,
		"A MoveToState tells the keys: a run is WalkForward with Run held, and a turn's speed is positive and at most 1.5.",
		"The interpreted state is sent in place of the raw one."})
	SentPowerValid = define(Rule{"sent-power-valid", "OUT-14", RecordedFault, Error, 0,
		"A jump's extent and an attack's power lie between 0 and 1, and an attack's height is 1, 2 or 3.",
		"The power bar is not clamped, or heights count from 0."})
	SentJumpVelocity = define(Rule{"sent-jump-velocity", "OUT-15", RecordedFault, Warning, 0,
		"A jump's velocity is one that a player can reach, in the body's own axes.",
		"The velocity is sent in world axes."})
	SentAttackUnstopped = define(Rule{"sent-attack-unstopped", "OUT-16", RecordedFault, Warning, 0,
		"A moving player stops, and says so, before it begins an attack.",
		"The attack key skips the full stop, or a plug-in sent the request."})
	SentActionStamp = define(Rule{"sent-action-stamp", "OUT-17", RecordedFault, Warning, 0,
		"Each new action has a newer stamp than the last, and the autonomous bit.",
		"The counter restarts, or the bit is left out when the stamp is packed."})
	SentStampStale = define(Rule{"sent-stamp-stale", "OUT-18", RecordedFault, Error, 0,
		"A client sends the server's latest stamps within seconds.",
		"The stamps are constants, or are copied once at login."})
	SentCadence = define(Rule{"sent-cadence", "OUT-19", RecordedFault, Warning, 0,
		"Within one cell a moving player sends its position about once a second.",
		"The period is wrong, or the network bunched the messages."})
	CellNotPublished = define(Rule{"cell-not-published", "OUT-20", RecordedFault, Warning, 0,
		"A change of cell is sent at once.",
		"Only the timer sends an AutonomousPosition."})
	NeedlessRequest = define(Rule{"sent-needlessly", "OUT-21", RecordedFault, Warning, 0,
		"A recorded client asks for no object that has expired, and does not cancel the server's walk with a MoveToState that changes nothing.",
		"Objects out of view are never forgotten, or MoveToState is sent on a timer."})
	SentRuledOut = define(Rule{"sent-ruled-out", "OUT-22", RecordedFault, Warning, 0,
		"A recorded client asks for nothing that the descriptions it was given rule out, such as a merge of two classes.",
		"Stacks are matched by type or name, or a slot, container or amount is not checked before the request."})
	SentAttackUncancelled = define(Rule{"sent-attack-uncancelled", "OUT-23", RecordedFault, Warning, 0,
		"A player who begins to turn or walk during an attack sends CancelAttack.",
		"Only the forward keys end an attack, or none does."})
)
