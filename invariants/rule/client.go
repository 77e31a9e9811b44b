package rule

import (
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/quality"
)

// The rules on objects and inventory that hold after every step.
var (
	StampOrder = define(Rule{"stamp-order", "CHK-1", ClientFault, Error, sim.FieldStamps,
		"A stamp only ever changes to a newer one.",
		"Stamps are compared with a plain > or >=, which fails where they wrap."})
	StampChannel = define(Rule{"stamp-channel", "CHK-2", ClientFault, Error, sim.FieldStamps,
		"A message changes only the stamps of its own channels.",
		"PlayerTeleport stores its stamp, or two channels share a counter."})
	DroppedMessage = define(Rule{"dropped-message", "CHK-3", ClientFault, Error, 0,
		"A message whose stamp is not newer changes nothing.",
		"The message is applied before, or without, its stamp test."})
	OneWriter = define(Rule{"one-writer", "CHK-4", ClientFault, Error, sim.FieldVelocity | sim.FieldState,
		"Velocity, state word and appearance each have one kind of message that writes them.",
		"A handler installs a field that it should decode and discard."})
	OneInstance = define(Rule{"one-instance", "CHK-5", ClientFault, Error, 0,
		"A message for another instance of an object leaves this one alone.",
		"A late DeleteObject from an object's last life kills the present one."})
	OnePlace = define(Rule{"one-place", "CHK-6", ClientFault, Error, sim.FieldParent | sim.FieldCell,
		"An object is in the world, attached to a known parent, or nowhere, and the links agree.",
		"Destroying or moving a parent or child mends only one end of the link."})
	MoveApplied = define(Rule{"move-applied", "CHK-7", ClientFault, Error, mirror.Triple,
		"After PutObjInContainer, WieldObject or PutObjectIn3D, an item has the container, wielder and location that the message gave.",
		"The three fields are updated separately, and one is forgotten."})
	OneList = define(Rule{"one-list", "CHK-8", ClientFault, Error, sim.FieldLists,
		"After a move an item is listed at most once, by its new container.",
		"A viewed list is not told when an item leaves it."})
	EquipmentOrder = define(Rule{"equipment-order", "CHK-9", ClientFault, Error, sim.FieldEquipment,
		"A wielded item goes to the head of the equipment, and an unwielded one leaves it.",
		"Equipment is kept by guid or slot, or an entry outlives its item."})
	OneOwner = define(Rule{"one-owner", "CHK-10", ClientFault, Error, sim.FieldContainer | sim.FieldWielder,
		"No item is both wielded by the player and in a container.",
		"Container and wielder have separate writers."})
	ServerMovesItems = define(Rule{"server-moves-items", "CHK-11", ClientFault, Error, mirror.Triple,
		"Only a move event or a description changes who has an item that the player owns.",
		"The client acts on its own request, on ViewContents, or on the zeros that ACE sends with a wield."})
	MoveNotice = define(Rule{"move-notice", "CHK-12", ClientFault, Error, sim.FieldNotices,
		"Each move event gives exactly one notice, with the item's true old owner.",
		"Notices for unknown items are held back, or the old owner is read after the change."})
	NoStubs = define(Rule{"no-stubs", "CHK-13", ClientFault, Error, 0,
		"Only a description makes an object known.",
		"A move event or a list entry makes an empty object to hang on to."})
	OneRequest = define(Rule{"one-request", "CHK-14", ClientFault, Error, sim.FieldRequest,
		"One inventory request is outstanding at most, and only its answer or a refusal clears it.",
		"A second request is let through, or any move clears the first."})
	EventOrder = define(Rule{"event-order", "CHK-15", ClientFault, Error, 0,
		"Game events take effect in number order, each once.",
		"Events are handled as they arrive."})
	Expiry = define(Rule{"expiry", "CHK-16", ClientFault, Error, sim.FieldDeadline,
		"No object outlives its deadline, and DeleteObject never destroys the player.",
		"A timer is lost, or the player is deleted like any object."})
	ExchangeMovesNothing = define(Rule{"exchange-moves-nothing", "CHK-24", ClientFault, Error, mirror.Triple,
		"No message of a vendor or a trade changes an item that the player owns.",
		"An item leaves the pack as soon as it is offered or sold, or a ware overwrites it."})
	ShopRequest = define(Rule{"shop-request", "CHK-25", ClientFault, Error, sim.FieldRequest,
		"A request to buy or sell is cleared by that vendor's list or by a refusal, and by nothing else.",
		"Only a move event clears requests, so the inventory stays locked after shopping."})
	RequestOverlap = define(Rule{"request-overlap", "REC-1", RecordedFault, Error, sim.FieldRequest,
		"A recorded client sends no inventory request while one is unanswered.",
		"The capture lacks the answer, or that client is laxer than retail."})
)

// The rules on the player's own state, which hold after every step.
var (
	QualityApplied = define(Rule{"quality-applied", "CHK-26", ClientFault, Error, sim.FieldOf(quality.Spells) - sim.FieldOf(quality.Ints),
		"The player's properties, attributes, vitals and skills are what its description and the accepted updates since have made them.",
		"A form of update has no handler, two types share a table or a counter, or a login keeps the last one's entries."})
	QualityStamps = define(Rule{"quality-stamps", "CHK-27", ClientFault, Error, sim.FieldOf(quality.Spells) - sim.FieldOf(quality.Ints),
		"An update whose stamp is older than its key's last changes nothing.",
		"The stamp is read and thrown away, so that a late update brings back an old value."})
	MagicApplied = define(Rule{"magic-applied", "CHK-28", ClientFault, Error, sim.FieldOf(quality.Ground) - sim.FieldOf(quality.Spells),
		"The spellbook, the enchantments with their ends, and vitae follow the server's magic events.",
		"Dispels have no handler, a purge spares nothing, or an enchantment is known by its spell without its layer."})
	StrongestInForce = define(Rule{"strongest-in-force", "CHK-29", ClientFault, Error, sim.FieldOf(quality.Enchantments),
		"In each category the enchantment with the highest power is in force, and among equals the one that started last.",
		"Only powers are compared, or the layer is taken for a rank."})
	DescriptionUpdated = define(Rule{"description-updated", "CHK-30", ClientFault, Error, sim.FieldDetails,
		"Whether an object can be opened, its icon and its structure follow its descriptions and its property updates.",
		"An update is stored in a table, and the description that the game reads stays as it was."})
	PropertyMovesNothing = define(Rule{"property-moves-nothing", "CHK-31", ClientFault, Error, mirror.Pose | sim.FieldOf(quality.Positions),
		"A position property moves no object.",
		"It shares a handler with UpdatePosition, so that a death takes the player to its corpse."})
	GroundContainer = define(Rule{"ground-container", "CHK-32", ClientFault, Error, sim.FieldOf(quality.Ground),
		"The ground container is the last one that the player used and could open, until a Close or a vendor ends that.",
		"Every ViewContents opens a window, or a locked chest takes the place of the open one."})
	CombatModeFollows = define(Rule{"combat-mode", "CHK-33", ClientFault, Error, sim.FieldOf(quality.CombatMode),
		"The combat mode is the last that the client asked for or that the server set.",
		"The client waits for an echo that retail's servers do not send, or ignores the server's own changes."})
	BusyCount = define(Rule{"busy-count", "CHK-34", ClientFault, Error, sim.FieldOf(quality.Busy),
		"Each use, cast, purchase or sale keeps the player busy until its UseDone.",
		"Busy is a flag that the first answer clears, or a UseDone with an error is not counted."})
)

// The rules that hold once the network is quiet, and those about a whole log.
var (
	MatchesServer = define(Rule{"matches-server", "CHK-17", ClientFault, Error, 0,
		"Once every message has arrived, the client has what the server has.",
		"A message that came early was thrown away, or a stale one was applied."})
	ListsAgree = define(Rule{"lists-agree", "CHK-18", ClientFault, Error, sim.FieldLists | sim.FieldContainer,
		"Once every message has arrived, lists hold exactly the known items of their containers.",
		"An item's description or move was lost, or packs are listed among items."})
	EquipmentAgrees = define(Rule{"equipment-agrees", "CHK-19", ClientFault, Error, sim.FieldEquipment | sim.FieldWielder | sim.FieldLocation,
		"Once every message has arrived, the equipment is exactly what the player wields, and every item fits its slot.",
		"An entry is stale, or the server accepted a wield that it should refuse."})
	ItemsInPlace = define(Rule{"items-in-place", "CHK-20", ClientFault, Error, mirror.Triple | sim.FieldParent | sim.FieldCell,
		"Once every message has arrived, hand items hang on the player and packed items are nowhere.",
		"A ParentEvent or PickupEvent that came before its object was thrown away."})
	NothingPending = define(Rule{"nothing-pending", "CHK-21", ClientFault, Error, sim.FieldRequest,
		"Once every message has arrived, no request, game event or message is still waiting.",
		"A refusal that names another guid does not clear the request, or the log lacks a message."})
	StackTotals = define(Rule{"stack-totals", "CHK-22", ClientFault, Error, mirror.Triple | sim.FieldStack,
		"Once every message has arrived, the player has as many of each kind of item as the server says.",
		"A split or merge is applied both when it is asked for and when it is answered."})
	CombatReady = define(Rule{"combat-ready", "CHK-23", ClientFault, Error, sim.FieldSent,
		"Once every message has arrived, combat mode and ammunition follow from the equipment, and a double click wields a weapon.",
		"The equipment is stale, or an unwielded weapon has kept its wielder."})
	ExpectedState = define(Rule{"expected-state", "LOG-3", ClientFault, Error, 0,
		"An object is as the log's expect record says.",
		"A bug that was once fixed is back, or the expectation is out of date."})
	OrderIndependent = define(Rule{"order-independent", "REC-4", ClientFault, Error, 0,
		"A legal reordering ends in the same state as the log's own order.",
		"Messages that come before their object are thrown away."})
	DiffersFromCore = define(Rule{"differs-from-core", "LOG-4", ClientFault, Error, 0,
		"The client has the same state as the core, which models the retail client. 'acreplay why' on the case tells what each message does.",
		"A message is ignored, or applied though it is early or stale."})
	ListOrder = define(Rule{"list-order", "LOG-5", ClientFault, Error, sim.FieldLists,
		"Lists and equipment end up in the order that the server's messages give them.",
		"An item is appended where its slot was named, or the order is that of a hash table."})
	NextLogin = define(Rule{"next-login", "LOG-6", ClientFault, Error, mirror.Triple,
		"A character's next login lists what it had at the end of its last session, both by the server's word and in the client.",
		"The server saved a move late or never told of it, the client lost a message, or the character was played elsewhere in between."})
	Race = define(Rule{"race", "ORD-6", ServerFault, Info, 0,
		"Under this order even the retail client ends in another state.",
		"The server sends two messages whose order matters and that nothing keeps in order."})
	DamagedLog = define(Rule{"damaged-log", "LOG-1", NoFault, Error, 0,
		"Every record of a log can be read and decoded.",
		"The recorder was killed, the file was cut, or a message has a layout of its own."})
	ClientFailed = define(Rule{"client-failed", "LOG-2", ClientFault, Error, 0,
		"A client answers every step.",
		"It panicked, exited, hung or answered with an error."})
	Unparsed = define(Rule{"unparsed", "LOG-7", ClientFault, Error, 0,
		"A client can read every message that a server writes.",
		"Its parser has a field in the wrong place or of the wrong size, or lacks a branch of the layout."})
	FieldMisread = define(Rule{"field-misread", "PAR-1", ClientFault, Error, 0,
		"Each field that a parser keeps is read from its own bytes, whole and as its own type, in every shape of its message.",
		"A field has the wrong size or place, a gate or a list is overlooked, or text is taken for UTF-8."})
	EnvelopeMisread = define(Rule{"envelope-misread", "PAR-2", ClientFault, Error, 0,
		"How a game event is parsed depends on neither its recipient nor its number.",
		"The event's type is read from the place of its number."})
	SentAsDue = define(Rule{"sent-as-due", "VRD-12", ClientFault, Error, sim.FieldSent,
		"For each input that it takes, another client sends what the core sends: no message is missing, extra or wrong.",
		"An input is not wired up, two fields are swapped, or a request does not wait for the last one's answer."})
)

// The rules on the client's clock and movement.
var (
	ObjectClock = define(Rule{"object-clock", "SIM-1", ClientFault, Error, sim.FieldClock,
		"Quanta last from 1/30 s to 0.2 s, at most ten a frame, and no time goes missing.",
		"Physics is stepped by the frame's own length, or a remainder is lost or counted twice."})
	ValidPosition = define(Rule{"valid-position", "SIM-2", ClientFault, Error, mirror.Pose,
		"A body in the world has a valid position, which outdoors lies in the cell that it names.",
		"The cell is not worked out again after a move, or a bad position is installed untested."})
	OnePositionFrame = define(Rule{"one-position-frame", "SIM-3", ClientFault, Error, mirror.Pose | sim.FieldSent,
		"The position that the client sends is exactly the one that the player has.",
		"It is rebuilt from a render origin, which puts it 192 m off beyond a landblock's edge."})
	OneHeading = define(Rule{"one-heading", "SIM-4", ClientFault, Error, sim.FieldCell | sim.FieldRotation,
		"Only the movement system turns the player, and a force position keeps its heading.",
		"The mouse writes the yaw directly, so the server never hears of the turn."})
	OneVelocityWriter = define(Rule{"one-velocity-writer", "SIM-5", ClientFault, Error, sim.FieldVelocity,
		"Only a description, a remote's VectorUpdate, time, and the player's jump or teleport write velocity.",
		"A position's velocity field is installed, or its absence is taken for zero."})
	EchoIgnored = define(Rule{"echo-ignored", "SIM-6", ClientFault, Error, mirror.Pose,
		"The server's echo of the player's own position or motion changes nothing, nor does a rejected message.",
		"The player's updates take the same path as those of other objects."})
	MotionAsSent = define(Rule{"motion-as-sent", "SIM-7", ClientFault, Error, sim.FieldMotion | sim.FieldControl | sim.FieldSent,
		"While the client has control, the player moves as its last MoveToState says.",
		"Taking control leaves a server's move running, or a change of motion is not sent."})
	PositionCadence = define(Rule{"position-cadence", "SIM-8", ClientFault, Error, mirror.Pose | sim.FieldSent,
		"An AutonomousPosition goes out at the end of a frame, exactly when one is due, or on a force position.",
		"The test runs before inbound messages, or compares with the wrong baseline."})
	PosePublished = define(Rule{"pose-published", "SIM-9", ClientFault, Error, mirror.Pose | sim.FieldSent,
		"A second after its last position, the server knows where a resting player stands and faces.",
		"The test ignores orientation, or a MoveToState replaces its baseline."})
	MouseTurn = define(Rule{"mouse-turn", "SIM-10", ClientFault, Error, sim.FieldSent,
		"Mouse look sends a MoveToState at most twice a second, and turns at a speed from 0.04 to 1.5 with the hold key Run.",
		"Every mouse sample is sent, or its speed is not capped."})
	FreshActions = define(Rule{"fresh-actions", "SIM-11", ClientFault, Error, sim.FieldPlayed,
		"An action plays only if the server sent it with a fresh stamp, or the player made it as an emote.",
		"Action lists skip the stamp test, or the client picks a swing of its own."})
	AttackStops = define(Rule{"attack-stops", "SIM-12", ClientFault, Error, sim.FieldSent,
		"An attack begun under the client's control first stops the player and says so, and does not turn it.",
		"The request is sent with movement keys still acting, or the client turns to the target itself."})
	TurnEnds = define(Rule{"turn-ends", "SIM-13", ClientFault, Error, sim.FieldMotion | sim.FieldRotation,
		"An undisturbed turn that the server ordered ends at its heading, within the time of half a circle.",
		"The turn goes the long way round, misses its end at north, or is not snapped to its target."})
	BodyBounds = define(Rule{"body-bounds", "SIM-14", ClientFault, Error, sim.FieldVelocity,
		"No body is faster than 52 m/s, below its ground, or grounded above it.",
		"A velocity is stored without the cap, or a landing is missed."})
	OneJump = define(Rule{"one-jump", "SIM-15", ClientFault, Error, sim.FieldSent,
		"Each accepted release of the jump key sends one Jump, and nothing else does.",
		"The jump is sent on the press, again in the air, or after its charge was dropped."})
	KeysAsHeld = define(Rule{"keys-as-held", "SIM-16", ClientFault, Error, sim.FieldSent,
		"A MoveToState for a key or for mouse look has the axes of the keys that are held.",
		"The sidestep is rebuilt from its own keys alone, which loses the turn keys during mouse look."})
)
