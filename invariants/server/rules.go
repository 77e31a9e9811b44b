package server

import (
	"slices"

	"github.com/acreplay/acreplay/invariants/internal/breach"
)

// The names of the rules.
const (
	RequestAnswered = "request-answered"
	WaresDelivered  = "wares-delivered"
	PricePaid       = "price-paid"
	TradeDelivered  = "trade-delivered"
	TradeAgreed     = "trade-agreed"
	StackConserved  = "stack-conserved"
	StaysUsedUp     = "stays-used-up"
	CoinTotal       = "coin-total"
	SlotShared      = "slot-shared"
	ItemPlaced      = "item-placed"
	PositionSound   = "position-sound"
	TeleportEnds    = "teleport-ends"
	LaunchDirection = "launch-direction"
	ClientCanKeep   = "client-can-keep"
	RefusalMoves    = "refusal-moves"
	NeedlessRequest = "sent-needlessly"
)

// Rule is one of them, with the level that it has unless its test says otherwise.
type Rule struct {
	Name, ID       string
	level          breach.Level
	Fault          breach.Party
	Meaning, Cause string
}

// Rules holds them all.
var Rules = []Rule{
	{RequestAnswered, "SND-5, SND-13", breach.Error, breach.Server,
		"A purchase, a sale or an inventory request gets its answer or a refusal, and a use its UseDone.",
		"A check that fails returns early, with no InventoryServerSaveFailed. The client's inventory then stays locked."},
	{WaresDelivered, "SND-6", breach.Error, breach.Server,
		"A purchase brings the amount that was ordered, and a refused one brings nothing.",
		"The wares are made before the payment or the room in the pack is checked."},
	{PricePaid, "SND-7", breach.Error, breach.Server,
		"Coins change by the vendor's prices, and only what a sale names goes to the vendor.",
		"A stack's value is multiplied by its size again, or the coins are taken before a check that fails."},
	{TradeDelivered, "SND-8", breach.Error, breach.Server,
		"When a trade completes, the player loses all of its own offer and gains all of the partner's.",
		"Nothing checks again that the items are still there and that they fit."},
	{TradeAgreed, "SND-9", breach.Error, breach.Server,
		"A trade completes only after both players have accepted the final offers.",
		"Adding an item does not clear the acceptance."},
	{StackConserved, "SND-10", breach.Error, breach.Server,
		"A split or a merge keeps the total, and giving part of a stack takes just that part.",
		"The amount is not checked against the stack, or one of the two stacks is not adjusted."},
	{StaysUsedUp, "SND-11", breach.Error, breach.Server,
		"An item that a merge or a salvage used up is never the player's again.",
		"It is taken from the player but not destroyed, or is saved after it was."},
	{CoinTotal, "SND-12", breach.Warning, breach.Server,
		"The coin total that the server states is that of the coins that the player holds.",
		"It is updated when coins move, but not when a pack with coins does."},
	{SlotShared, "SND-14", breach.Error, breach.Server,
		"No wield gives the player two items that rule each other out, and no hand holds two items.",
		"The check for a collision lacks a case, or a timer acts on an item that has since been put away."},
	{ItemPlaced, "SND-15", breach.Error, breach.Server,
		"A dropped item gets a position, an item in the player's pack gets a description, and none changes hands without a move event.",
		"The item's position stamp starts again, or it is added to its new place without being taken from the old."},
	{PositionSound, "SND-16", breach.Warning, breach.Server,
		"The server's positions are valid, and it describes only what is near the player.",
		"A destination in the world's data has a rotation that is not of length 1, or an object is described before it has moved."},
	{TeleportEnds, "SND-17", breach.Warning, breach.Nobody,
		"Within a minute of a teleport the player is no longer hidden.",
		"The client never sent LoginComplete, or the server did not act on it."},
	{LaunchDirection, "SND-18", breach.Warning, breach.Server,
		"The echo of a jump points the way of the jump, and the player's projectile leaves forwards.",
		"A velocity is turned by the heading twice, or a repeated attack does not turn the player first."},
	{ClientCanKeep, "SND-19", breach.Warning, breach.Server,
		"Once all is quiet, a correct client has all that the server says that the player holds.",
		"A DeleteObject for an item that was never described waits in the client, and destroys the item when it comes."},
	{RefusalMoves, "SND-20", breach.Error, breach.Server,
		"A request that the server refuses leaves a wielded item wielded.",
		"The item is taken off before the room in the pack is checked."},
	{NeedlessRequest, "OUT-21", breach.Warning, breach.RecordedClient,
		"A recorded client asks for no object that has expired, and does not cancel the server's walk with a MoveToState that changes nothing.",
		"Objects out of view are never forgotten, or MoveToState is sent on a timer."},
}

func ruleNamed(name string) *Rule {
	return &Rules[slices.IndexFunc(Rules, func(r Rule) bool { return r.Name == name })]
}
