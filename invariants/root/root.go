// Package root names the mistakes behind findings (VRD-4).
//
// One step seldom tells which mistake it shows. A client that did nothing with an early
// SetState may drop early messages, or may ignore every SetState. So the judge only
// makes a Guess, and a Namer settles it by playing the client a few small probes.
// The name then depends on the client alone, and not on what a session happened to hold.
package root

import (
	"slices"
	"strings"
)

// The mistakes that show on many kinds of message.
const (
	AppliesStale     = "applies-stale-messages"
	DropsEarly       = "drops-early-messages"
	EventsOutOfOrder = "handles-events-out-of-order"
	NoWrap           = "stamps-do-not-wrap"
	MakesStubs       = "makes-stub-objects"
	LacksPlayer      = "lacks-the-player"
	ObeysProperties  = "obeys-placement-properties"
	MovesOnRequest   = "moves-items-on-request"
	LeavesEntries    = "leaves-list-entries"
	OmitsEntries     = "omits-list-entries"
	WrongEquipment   = "wrong-equipment"
	WrongRequest     = "wrong-request"
	WrongNotices     = "wrong-move-notices"
	EquipmentOrder   = "wrong-equipment-order"
	ListOrder        = "wrong-list-order"
	IgnoresRepeats   = "ignores-later-descriptions"
	WrongAttachment  = "wrong-attachment"
	AppliesEcho      = "applies-its-own-echo"
	ReplaysActions   = "replays-actions"
	PlaysOwnActions  = "plays-its-own-actions"
	MisplacesPlayer  = "misplaces-the-player"
	// TakesAnyPosition is put down to AppliesStale in a client that makes both, since only a stamp tells which positions move the player.
	TakesAnyPosition = "moves-the-player-on-any-position"
	// CannotParse is the root of all messages that a client cannot read. Each kind has its own cause.
	CannotParse = "cannot-parse"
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

// Ignores is the root of doing nothing with a kind of message.
func Ignores(kind string) string { return "ignores/" + kind }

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

var goingByProperties = []string{
	Ignores("PutObjInContainer"), Ignores("WieldObject"), Ignores("PutObjectIn3D"), Ignores("InventoryRemoveObject"), ObeysProperties,
}

// Covers reports whether a finding with the root found is one of those that listed stands for.
func Covers(listed, found string) bool {
	_, kind, isWrong := cutWrong(found)
	return listed == found || isWrong && listed == Destroys(kind) || listed == AppliesStale && found == TakesAnyPosition ||
		listed == IgnoresMoves && slices.Contains(goingByProperties, found)
}

var meanings = map[string]string{
	AppliesStale:     "it applies a message whose stamp or instance is not newer",
	DropsEarly:       "it does not keep a message for an object that is yet to be described",
	EventsOutOfOrder: "it handles a game event before its turn",
	NoWrap:           "it compares stamps wrongly where they pass 65535",
	MakesStubs:       "it makes an object known with no description",
	LacksPlayer:      `the player is not among its "objects"`,
	ObeysProperties:  "it lets a property update move an item that the player owns or has asked for",
	MovesOnRequest:   "it moves an item before the server has answered",
	LeavesEntries:    "it leaves an item in a list that the item has left",
	OmitsEntries:     "it leaves an item out of its container's list",
	WrongEquipment:   "its equipment is not what the player wields",
	WrongRequest:     "it keeps or clears the outstanding request at the wrong time",
	WrongNotices:     "its move notices are not one true notice for each move event",
	EquipmentOrder:   "its equipment is in another order",
	ListOrder:        "its lists are in another order",
	IgnoresRepeats:   "it ignores a CreateObject for an object that it knows already",
	WrongAttachment:  "an attached object keeps a cell, or stays attached when it should let go",
	MisplacesPlayer:  "the player is farther from where the server put it than it could have gone",
	AppliesEcho:      "it lets the server's echo of the player's own movement change the player",
	TakesAnyPosition: "it moves the player to a position that is no teleport and not forced",
	CannotParse:      "it cannot read a message as a server writes it",
	ReplaysActions:   "it plays a listed action whose stamp is not newer",
	PlaysOwnActions:  "it plays an action that the server did not send",
	ReportsUndue:     "it reports its position when nothing calls for that",
	IgnoresMoves:     "it takes owners from property updates, not move events",
	ReportsEarly:     "it reports its position before the frame's messages",
	TurnUnreported:   "it does not report a change of heading",
	MovesUnreported:  "it does not report a change of position",
}

// Meaning says a root in words, or returns "" for one that is a rule's name or a cause.
func Meaning(root string) string {
	switch part, object, isWrong := cutWrong(root); {
	case meanings[root] != "":
		return meanings[root]
	case root == Ignores(object):
		return "it does nothing with " + object
	case root == Destroys(object):
		return "it loses an object on " + object + ", which destroys nothing"
	case root == Loses(object):
		return "it lacks objects that are " + strings.ReplaceAll(object, "-", " ")
	case isWrong:
		return "it gets an object's " + part + " wrong on " + strings.ReplaceAll(object, "-", " ")
	}
	return ""
}
