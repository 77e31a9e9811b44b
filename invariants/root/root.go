// Package root names the mistakes behind findings (VRD-4).
//
// One step seldom tells which mistake it shows. A client that did nothing with an early
// SetState may drop early messages, or may ignore every SetState. So the judge only
// makes a Guess, and a Namer settles it by playing the client a few small probes.
// The name then depends on the client alone, and not on what a session happened to hold.
//
// A root's sentence must be true of its finding (VRD-14). So a mistake is named only if a probe
// confirms it and it can reach what went wrong. Any other finding is named by what was seen.
package root

import (
	"maps"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/sim"
)

// The mistakes that show on many kinds of message.
const (
	AppliesStale     = "applies-stale-messages"
	DropsEarly       = "drops-early-messages"
	EventsOutOfOrder = "handles-events-out-of-order"
	NoWrap           = "stamps-do-not-wrap"
	MakesStubs       = "makes-stub-objects"
	LacksPlayer      = "lacks-the-player"
	LacksObject      = "lacks-an-object"
	ObeysProperties  = "obeys-placement-properties"
	MovesOnRequest   = "moves-items-on-request"
	LeavesEntries    = "leaves-list-entries"
	OmitsEntries     = "omits-list-entries"
	WrongEquipment   = "wrong-equipment"
	WrongRequest     = "wrong-request"
	WrongNotices     = "wrong-move-notices"
	EquipmentOrder   = "wrong-equipment-order"
	ListOrder        = "wrong-list-order"
	WrongPlayer      = "wrong-player"
	IgnoresRepeats   = "ignores-later-descriptions"
	WrongAttachment  = "wrong-attachment"
	AppliesEcho      = "applies-its-own-echo"
	ReplaysActions   = "replays-actions"
	PlaysOwnActions  = "plays-its-own-actions"
	MisplacesPlayer  = "misplaces-the-player"
	TakesAnyPosition = "moves-the-player-on-any-position"
	// CannotParse is the root of all messages that a client cannot read. Each kind has its own cause.
	CannotParse = "cannot-parse"
	// DelaysAll stands for the delay of any kind of message, in a client that delays both of delayedKinds.
	DelaysAll = "delays-messages"
	// IgnoresMoves stands for all of the mistakes in goingByProperties, in a client that makes them all.
	IgnoresMoves = "goes-by-properties-not-moves"
)

// The mistakes in reporting the player's position, which break the same few rules.
const (
	ReportsEarly    = "reports-before-inbound"
	TurnUnreported  = "leaves-turns-unreported"
	MovesUnreported = "leaves-moves-unreported"
	ReportsUndue    = "reports-when-not-due"
)

// The mistakes in the player's own state that show on many kinds of message.
const (
	AppliesStaleProperties = "applies-stale-properties"
	WrongInForce           = "wrong-enchantment-in-force"
	WrongEnchantmentEnd    = "wrong-enchantment-end"
	MovesOnProperty        = "moves-on-position-properties"
)

// Ignores is the root of doing nothing with a kind of message.
func Ignores(kind string) string { return "ignores/" + kind }

// Misses is the root of doing nothing with one message of a kind that is not simply ignored.
func Misses(kind string) string { return "misses/" + kind }

// Delays is the root of doing what a kind of message calls for only at a later step.
func Delays(kind string) string { return "delays/" + kind }

// Unparsed is the guess that a fault comes of not being able to read a kind of message.
func Unparsed(kind string) string { return CannotParse + "/" + kind }

// CutUnparsed reverses Unparsed.
func CutUnparsed(guess string) (kind string, ok bool) { return strings.CutPrefix(guess, Unparsed("")) }

// Destroys is the root of losing an object to a kind of message that should leave it known.
func Destroys(kind string) string { return "destroys-on/" + kind }

// Loses is the root of lacking the objects that are in some kind of place, such as "wielded".
func Loses(place string) string { return "loses/" + place }

// Wrong is the root of getting a part of an object wrong on a kind of message.
func Wrong(part, kind string) string { return "wrong-" + part + "/" + kind }

// cutWrong reverses Wrong.
func cutWrong(root string) (part, kind string, ok bool) {
	verb, kind, _ := strings.Cut(root, "/")
	part, ok = strings.CutPrefix(verb, "wrong-")
	return part, kind, ok && kind != ""
}

var delayedKinds = []string{"CreateObject", "DeleteObject"}

var goingByProperties = []string{
	Ignores("PutObjInContainer"), Ignores("WieldObject"), Ignores("PutObjectIn3D"), Ignores("InventoryRemoveObject"), ObeysProperties,
}

// Covers reports whether a finding with the root found is one of those that listed stands for.
// That includes the findings to which an earlier release gave the root listed.
func Covers(listed, found string) bool {
	_, kind, isWrong := cutWrong(found)
	_, listedKind, listedWrong := cutWrong(listed)
	return listed == found || isWrong && listed == Destroys(kind) || listed == AppliesStale && found == TakesAnyPosition ||
		(listedWrong || listed == Ignores(listedKind)) && (found == Misses(listedKind) || found == Delays(listedKind)) ||
		listed == IgnoresMoves && slices.Contains(goingByProperties, found)
}

var meanings = map[string]string{
	AppliesStale:     "The client applies a message whose stamp or instance is not newer.",
	DropsEarly:       "The client does not keep a message for an object that is yet to be described.",
	EventsOutOfOrder: "The client handles a game event before its turn.",
	NoWrap:           "The client compares stamps wrongly where they pass 65535.",
	MakesStubs:       "The client makes an object known with no description.",
	LacksPlayer:      `The player is missing from the client's "objects".`,
	LacksObject:      "The client lacks an object that the core has.",
	ObeysProperties:  "The client lets a property update move an item that the player owns or has asked for.",
	MovesOnRequest:   "The client moves an item before the server has answered.",
	LeavesEntries:    "The client lists an item where the core does not, or twice.",
	OmitsEntries:     "The client leaves an item out of its container's list.",
	WrongEquipment:   "The client's equipment is not what the player wields.",
	WrongPlayer:      `The client's "player" is not the one that PlayerCreate named.`,
	WrongRequest:     "The client keeps or clears the outstanding request at the wrong time.",
	WrongNotices:     "The client's move notices are not one true notice for each move event.",
	EquipmentOrder:   "The client's equipment is in another order.",
	ListOrder:        "The client's lists are in another order.",
	IgnoresRepeats:   "The client ignores a CreateObject for an object that it knows already.",
	WrongAttachment:  "An object is attached when it should not be, or keeps a cell while attached.",
	MisplacesPlayer:  "The player is farther from where the server put it than it could have gone.",
	AppliesEcho:      "The client lets the server's echo of the player's own movement change the player.",
	TakesAnyPosition: "The client moves the player to a position that is no teleport and not forced.",
	CannotParse:      "The client cannot read a message as a server writes it.",
	ReplaysActions:   "The client plays a listed action whose stamp is not newer.",
	PlaysOwnActions:  "The client plays an action that the server did not send.",
	ReportsUndue:     "The client sends its position when nothing calls for that.",
	DelaysAll:        "The client applies messages later than they come.",
	IgnoresMoves:     "The client takes owners from property updates, not move events.",
	ReportsEarly:     "The client sends its position before the frame's messages.",
	TurnUnreported:   "The client does not tell the server of a change of heading.",
	MovesUnreported:  "The client does not tell the server of a change of position.",

	AppliesStaleProperties: "The client applies a property update whose stamp is older.",
	WrongInForce:           "The client picks another enchantment of a category than the strongest and latest.",
	WrongEnchantmentEnd:    "The client has an enchantment end at another time than its start plus its duration.",
	MovesOnProperty:        "The client takes a position property for the object's own place.",
}

// Named lists the roots that name no kind of message.
func Named() []string { return slices.Sorted(maps.Keys(meanings)) }

// Meaning says a root in words, or returns "" for one that is a rule's name or a cause.
func Meaning(root string) string {
	switch part, object, isWrong := cutWrong(root); {
	case meanings[root] != "":
		return meanings[root]
	case root == Ignores(object):
		return "The client does nothing with " + object + "."
	case root == Misses(object):
		return "The client ignores some " + object + " that the core applies."
	case root == Delays(object):
		return "The client applies " + object + " later than it comes."
	case root == Destroys(object):
		return "On " + occasion(object) + " the client loses an object that the core keeps."
	case root == Loses(object):
		return "The client lacks objects that are " + strings.ReplaceAll(object, "-", " ") + "."
	case isWrong && part == "known":
		return "After " + occasion(object) + " the client has an object that the core does not."
	case isWrong && sim.ParseField(part)&sim.FieldQualities != 0:
		return "The client gets the player's " + part + " wrong on " + occasion(object) + "."
	case isWrong:
		return "The client gets an object's " + part + " wrong on " + occasion(object) + "."
	}
	return ""
}

// occasion words the kind of a step.
func occasion(kind string) string {
	if kind == "advance" {
		return "a step with no message"
	}
	return strings.ReplaceAll(kind, "-", " ")
}
