package invariants

import (
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/invariants/internal/movement"
	"github.com/acreplay/acreplay/invariants/internal/recorded"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
)

// Rule is one thing that is checked.
type Rule struct {
	// Name is what findings call it, and ID its line in the rule reference, or several joined by ", ".
	Name, ID string
	// Needs is what a client must report for the whole rule to be checked.
	Needs sim.Fields
	// Meaning says what must hold, and Cause why it usually does not.
	Meaning, Cause string
	// Fault is who usually has to mend it.
	Fault Fault
}

// Rules lists every rule that a finding can name.
func Rules() []Rule {
	return slices.Concat(objectRules, quietRules, movementRules, recordedRules, senderRules, servedRules, worldRules, liveRules)
}

// Skipped lists the rules that cannot be checked, in whole or in part, on a client with this hello.
func Skipped(hello sim.Hello) []Rule {
	return slices.DeleteFunc(Rules(), func(r Rule) bool {
		lacksInputs := r.Needs.Has(sim.FieldSent) && len(hello.Inputs) == 0
		return hello.Reports.Has(r.Needs) && !lacksInputs && (!hello.Unsequenced || r.Name != rule.EventOrder)
	})
}

const triple = mirror.Triple

var objectRules = []Rule{
	{rule.StampOrder, "CHK-1", sim.FieldStamps,
		"A stamp only ever changes to a newer one.",
		"Stamps are compared with a plain > or >=, which fails where they wrap.", ClientFault},
	{rule.StampChannel, "CHK-2", sim.FieldStamps,
		"A message changes only the stamps of its own channels.",
		"PlayerTeleport stores its stamp, or two channels share a counter.", ClientFault},
	{rule.DroppedMessage, "CHK-3", 0,
		"A message whose stamp is not newer changes nothing.",
		"The message is applied before, or without, its stamp test.", ClientFault},
	{rule.OneWriter, "CHK-4", sim.FieldVelocity | sim.FieldState,
		"Velocity, state word and appearance each have one kind of message that writes them.",
		"A handler installs a field that it should decode and discard.", ClientFault},
	{rule.OneInstance, "CHK-5", 0,
		"A message for another instance of an object leaves this one alone.",
		"A late DeleteObject from an object's last life kills the present one.", ClientFault},
	{rule.OnePlace, "CHK-6", sim.FieldParent | sim.FieldCell,
		"An object is in the world, attached to a known parent, or nowhere, and the links agree.",
		"Destroying or moving a parent or child mends only one end of the link.", ClientFault},
	{rule.MoveApplied, "CHK-7", triple,
		"After a move event an item's container, wielder and location are the event's.",
		"The three fields are updated apart, and one is forgotten.", ClientFault},
	{rule.OneList, "CHK-8", sim.FieldLists,
		"After a move an item is listed at most once, by its new container.",
		"A viewed list is not told when an item leaves it.", ClientFault},
	{rule.EquipmentOrder, "CHK-9", sim.FieldEquipment,
		"A wielded item goes to the head of the equipment, and an unwielded one leaves it.",
		"Equipment is kept by guid or slot, or an entry outlives its item.", ClientFault},
	{rule.OneOwner, "CHK-10", sim.FieldContainer | sim.FieldWielder,
		"No item is both wielded by the player and in a container.",
		"Container and wielder have separate writers.", ClientFault},
	{rule.ServerMovesItems, "CHK-11", triple,
		"Only a move event or a description changes who has an item that the player owns.",
		"The client acts on its own request, on ViewContents, or on the zeros that ACE sends with a wield.", ClientFault},
	{rule.MoveNotice, "CHK-12", sim.FieldNotices,
		"Each move event gives exactly one notice, with the item's true old owner.",
		"Notices for unknown items are held back, or the old owner is read after the change.", ClientFault},
	{rule.NoStubs, "CHK-13", 0,
		"Only a description makes an object known.",
		"A move event or a list entry makes an empty object to hang on to.", ClientFault},
	{rule.OneRequest, "CHK-14", sim.FieldRequest,
		"One inventory request is outstanding at most, and only its answer or a refusal clears it.",
		"A second request is let through, or any move clears the first.", ClientFault},
	{rule.EventOrder, "CHK-15", 0,
		"Game events take effect in number order, each once.",
		"Events are handled as they arrive.", ClientFault},
	{rule.Expiry, "CHK-16", sim.FieldDeadline,
		"No object outlives its deadline, and DeleteObject never destroys the player.",
		"A timer is lost, or the player is deleted like any object.", ClientFault},
	{rule.ExchangeMovesNothing, "CHK-24", triple,
		"No message of a vendor or a trade changes an item that the player owns.",
		"An item leaves the pack as soon as it is offered or sold, or a ware overwrites it.", ClientFault},
	{rule.ShopRequest, "CHK-25", sim.FieldRequest,
		"A request to buy or sell is cleared by that vendor's list or by a refusal, and by nothing else.",
		"Only a move event clears requests, so the inventory stays locked after shopping.", ClientFault},
	{rule.RequestOverlap, "REC-1", sim.FieldRequest,
		"A recorded client sends no inventory request while one is unanswered.",
		"The capture lacks the answer, or that client is laxer than retail.", RecordedFault},
}

var quietRules = []Rule{
	{rule.MatchesServer, "CHK-17", 0,
		"Once all is quiet, the client has what the server has.",
		"A message that came early was thrown away, or a stale one was applied.", ClientFault},
	{rule.ListsAgree, "CHK-18", sim.FieldLists | sim.FieldContainer,
		"Once all is quiet, lists hold exactly the known items of their containers.",
		"An item's description or move was lost, or packs are listed among items.", ClientFault},
	{rule.EquipmentAgrees, "CHK-19", sim.FieldEquipment | sim.FieldWielder | sim.FieldLocation,
		"Once all is quiet, the equipment is exactly what the player wields, and every item fits its slot.",
		"An entry is stale, or the server accepted a wield that it should refuse.", ClientFault},
	{rule.ItemsInPlace, "CHK-20", triple | sim.FieldParent | sim.FieldCell,
		"Once all is quiet, hand items hang on the player and packed items are nowhere.",
		"A ParentEvent or PickupEvent that came before its object was thrown away.", ClientFault},
	{rule.NothingPending, "CHK-21", sim.FieldRequest,
		"Once all is quiet, no request, game event or message is still waiting.",
		"A refusal that names another guid does not clear the request, or the log lacks a message.", ClientFault},
	{rule.StackTotals, "CHK-22", triple | sim.FieldStack,
		"Once all is quiet, the player has as many of each kind of item as the server says.",
		"A split or merge is applied both when it is asked for and when it is answered.", ClientFault},
	{rule.CombatReady, "CHK-23", sim.FieldSent,
		"Once all is quiet, combat mode and ammunition follow from the equipment, and a double click wields a weapon.",
		"The equipment is stale, or an unwielded weapon has kept its wielder.", ClientFault},
	{rule.ExpectedState, "LOG-3", 0,
		"An object is as the log's expect record says.",
		"A bug that was once mended is back, or the expectation is out of date.", ClientFault},
	{rule.OrderIndependent, "REC-4", 0,
		"A legal reordering ends in the same state as the log's own order.",
		"Messages that come before their object are thrown away.", ClientFault},
	{rule.DiffersFromCore, "LOG-4", 0,
		"On a legal log another client holds what the core holds, give or take what retail leaves open.",
		"A message is ignored, or applied though it is early or stale.", ClientFault},
	{rule.ListOrder, "LOG-5", sim.FieldLists,
		"Lists and equipment end up in the order that the server's messages give them.",
		"An item is appended where its slot was named, or the order is that of a hash table.", ClientFault},
	{rule.NextLogin, "LOG-6", triple,
		"A character's next login lists the inventory with which the client ended its last session.",
		"A message was lost or overtaken, or the character was played elsewhere in between.", ClientFault},
	{rule.Race, "ORD-6", 0,
		"Under this order even the retail client ends in another state.",
		"The server sends two messages whose order matters and that nothing keeps in order.", ServerFault},
	{rule.DamagedLog, "LOG-1", 0,
		"Every record of a log can be read and decoded.",
		"The recorder was killed, the file was cut, or a message has a layout of its own.", NoFault},
	{rule.ClientFailed, "LOG-2", 0,
		"A client answers every step.",
		"It panicked, exited, hung or answered with an error.", ClientFault},
	{rule.Unparsed, "LOG-7", 0,
		"A client can read every message that a server writes.",
		"Its parser has a field in the wrong place or of the wrong size, or lacks a branch of the layout.", ClientFault},
}

var recordedRules = func() []Rule {
	rules := make([]Rule, len(recorded.OutRules))
	for i, r := range recorded.OutRules {
		rules[i] = Rule{Name: r.Name, ID: fmt.Sprintf("OUT-%d", i+1), Meaning: r.Meaning, Cause: r.Cause, Fault: RecordedFault}
	}
	return rules
}()

var servedRules = func() (rules []Rule) {
	for _, r := range server.Rules {
		rules = append(rules, Rule{Name: r.Name, ID: r.ID, Meaning: r.Meaning, Cause: r.Cause, Fault: faultOf(r.Fault)})
	}
	return rules
}()

var worldRules = []Rule{
	{rule.HeldByTwo, "WLD-3", 0,
		"No two characters hold one item at once, beyond the moment in which it changes hands. 'dupes' checks it.",
		"A move is saved late or not at all, or two requests for one item both pass the check. With two classes, a guid was given out twice.", ServerFault},
	{rule.UsedUpForAll, "WLD-4", 0,
		"Once a merge or a salvage has used an item up, nobody holds it or uses it up again. 'dupes' checks it.",
		"The item is looked up before the player walks to it, and not again on arrival.", ServerFault},
	{rule.TransferArrives, "WLD-5", 0,
		"What one player gives or trades to another arrives, whole and no larger. 'dupes' checks it.",
		"The item is taken from the giver before the receiver's room is checked.", ServerFault},
}

var liveRules = []Rule{
	{rule.BadPacket, "LIVE-18", 0,
		"Each of a client's packets parses, and has the right checksum and an unused key.",
		"Optional headers are out of flag order, fragments are padded, or a key is used twice.", RecordedFault},
	{rule.PacketSequence, "LIVE-19", 0,
		"A client numbers its packets from 2, skips no number, and uses none twice.",
		"A repeated LoginRequest or a bare acknowledgement uses up a number.", RecordedFault},
	{rule.PacketAddress, "LIVE-20", 0,
		"After the handshake a client's packets bear its id, and go to the lower port.",
		"One kind of packet is built without the id, or replies go wherever the last datagram came from.", RecordedFault},
	{rule.NeverAsks, "LIVE-21", 0,
		"A client asks for a missing packet within 5 s.",
		"It keeps only the highest number that it has seen, so it notices no gap.", RecordedFault},
	{rule.AcksAGap, "LIVE-22", 0,
		"A client acknowledges only as far as it has every packet.",
		"It acknowledges the latest packet, or the highest.", RecordedFault},
	{rule.NeverResends, "LIVE-23", 0,
		"A client resends a packet, or refuses to, within 5 s of a request.",
		"Sent packets are not kept, or the RequestRetransmit header is skipped.", RecordedFault},
	{rule.HandshakeRetry, "LIVE-24", 0,
		"A client tries again within 5 s if a packet of the handshake is lost. 'conform --udp' checks it.",
		"LoginRequest and ConnectResponse are sent once, with no timer.", ClientFault},
	{rule.ClientDead, "LIVE-25", 0,
		"A client logs in, enters the world, and goes on answering. 'serve' and 'conform --udp' check it.",
		"A message that it cannot parse ends its network task, perhaps without ending the process.", ClientFault},
	{rule.LoginComplete, "LIVE-26", 0,
		"A client sends LoginComplete within 30 s of entering the world, and of each teleport. 'serve' and 'conform --udp' check it.",
		"It is sent at login only, which on ACE leaves the player hidden after a portal.", ClientFault},
	{rule.HandledOnce, "LIVE-28", 0,
		"A client handles each message exactly once, however the packets bring it. 'conform --udp' checks it.",
		"Repeats are not dropped, only a packet's first fragment is read, or fragments are taken to be aligned.", ClientFault},
	{rule.ObjectForgotten, "LIVE-28", 0,
		"A client does not ask for the description of an object that it was given. 'conform --udp' checks it.",
		"The CreateObject was dropped, or the object expired while it was in view.", ClientFault},
}

var senderRules = []Rule{
	{rule.WieldLocation, "SND-1", 0,
		"The server has the player wield an item in one of its valid locations only.",
		"It takes the location of a wield request on trust.", ServerFault},
	{rule.WielderWithoutLocation, "SND-2", 0,
		"An item that the player wields has a location.",
		"The item was saved with its wielder but without its location.", ServerFault},
	{rule.FreshPropertyStale, "SND-3", 0,
		"A property update that nothing delayed has a stamp that the client accepts.",
		"One 8-bit counter serves a whole kind of message, and not one property.", ServerFault},
	{rule.RemovedThenRefused, "SND-4", 0,
		"A merge that the server refuses leaves the stack with the player.",
		"The server removes the source before it knows that the merge will work.", ServerFault},
}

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
