package invariants

import (
	"github.com/acreplay/acreplay/internal/mirror"
	"github.com/acreplay/acreplay/invariants/internal/movement"
	"github.com/acreplay/acreplay/sim"
)

const pose = mirror.Pose

var movementRules = []Rule{
	{movement.ObjectClock, "SIM-1", sim.FieldClock,
		"Quanta last from 1/30 s to 0.2 s, at most ten a frame, and no time goes missing.",
		"Physics is stepped by the frame's own length, or a remainder is lost or counted twice.", ClientFault},
	{movement.ValidPosition, "SIM-2", pose,
		"A body in the world has a valid position, which outdoors lies in the cell that it names.",
		"The cell is not worked out again after a move, or a bad position is installed untested.", ClientFault},
	{movement.OnePositionFrame, "SIM-3", pose | sim.FieldSent,
		"The position that the client sends is exactly the one that the player has.",
		"It is rebuilt from a render origin, which puts it 192 m off beyond a landblock's edge.", ClientFault},
	{movement.OneHeading, "SIM-4", sim.FieldCell | sim.FieldRotation,
		"Only the movement system turns the player, and a force position keeps its heading.",
		"The mouse writes the yaw directly, so the server never hears of the turn.", ClientFault},
	{movement.OneVelocityWriter, "SIM-5", sim.FieldVelocity,
		"Only a description, a remote's VectorUpdate, time, and the player's jump or teleport write velocity.",
		"A position's velocity field is installed, or its absence is taken for zero.", ClientFault},
	{movement.EchoIgnored, "SIM-6", pose,
		"The server's echo of the player's own position or motion changes nothing, nor does a rejected message.",
		"The player's updates take the same path as those of other objects.", ClientFault},
	{movement.MotionAsSent, "SIM-7", sim.FieldMotion | sim.FieldControl | sim.FieldSent,
		"While the client has control, the player moves as its last MoveToState says.",
		"Taking control leaves a server's move running, or a change of motion is not sent.", ClientFault},
	{movement.PositionCadence, "SIM-8", pose | sim.FieldSent,
		"An AutonomousPosition goes out at the end of a frame, exactly when one is due, or on a force position.",
		"The test runs before inbound messages, or compares with the wrong baseline.", ClientFault},
	{movement.PosePublished, "SIM-9", pose | sim.FieldSent,
		"A second after its last report, the server knows where a resting player stands and faces.",
		"The test ignores orientation, or a MoveToState replaces its baseline.", ClientFault},
	{movement.MouseTurn, "SIM-10", sim.FieldSent,
		"Mouse look reports at most twice a second, and turns at a speed from 0.04 to 1.5 with the hold key Run.",
		"Every mouse sample is sent, or its speed is not capped.", ClientFault},
	{movement.FreshActions, "SIM-11", sim.FieldPlayed,
		"An action plays only if the server sent it with a fresh stamp, or the player made it as an emote.",
		"Action lists skip the stamp test, or the client picks a swing of its own.", ClientFault},
	{movement.AttackStops, "SIM-12", sim.FieldSent,
		"An attack begun under the client's control first stops the player and says so, and does not turn it.",
		"The request is sent with movement keys still acting, or the client turns to the target itself.", ClientFault},
	{movement.TurnEnds, "SIM-13", sim.FieldMotion | sim.FieldRotation,
		"An undisturbed turn that the server ordered ends at its heading, within the time of half a circle.",
		"The turn goes the long way round, misses its end at north, or is not snapped to its target.", ClientFault},
	{movement.BodyBounds, "SIM-14", sim.FieldVelocity,
		"No body is faster than 52 m/s, below its ground, or grounded above it.",
		"A velocity is stored without the cap, or a landing is missed.", ClientFault},
	{movement.OneJump, "SIM-15", sim.FieldSent,
		"Each accepted release of the jump key sends one Jump, and nothing else does.",
		"The jump is sent on the press, again in the air, or after its charge was dropped.", ClientFault},
	{movement.KeysAsHeld, "SIM-16", sim.FieldSent,
		"A MoveToState for a key or for mouse look has the axes of the keys that are held.",
		"The sidestep is rebuilt from its own keys alone, which loses the turn keys during mouse look.", ClientFault},
}
