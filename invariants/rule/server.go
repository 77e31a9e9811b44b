package rule

// The rules on what a server says to one client.
var (
	WieldLocation = define(Rule{"wield-location", "SND-1", ServerFault, Error, 0,
		"The server has the player wield an item in one of its valid locations only.",
		"It takes the location of a wield request on trust."})
	WielderWithoutLocation = define(Rule{"wielder-without-location", "SND-2", ServerFault, Error, 0,
		"An item that the player wields has a location.",
		"The item was saved with its wielder but without its location."})
	FreshPropertyStale = define(Rule{"fresh-property-stale", "SND-3", ServerFault, Error, 0,
		"An update of a property, an attribute, a vital or a skill that nothing delayed has a stamp that the client accepts.",
		"One 8-bit counter serves a whole kind of message, and not one property, or it starts again while the client knows the object."})
	RemovedThenRefused = define(Rule{"removed-then-refused", "SND-4", ServerFault, Error, 0,
		"A merge that the server refuses leaves the stack with the player.",
		"The server removes the source before it knows that the merge will work."})
	RequestAnswered = define(Rule{"request-answered", "SND-5, SND-13", ServerFault, Error, 0,
		"A purchase, a sale, an inventory request or a change of combat mode gets its answer or a refusal, and a use, a cast or an order its UseDone.",
		"A check that fails returns early, with no InventoryServerSaveFailed. The client's inventory then stays locked."})
	WaresDelivered = define(Rule{"wares-delivered", "SND-6", ServerFault, Error, 0,
		"A purchase brings what was paid for and no more than was ordered, and a refused one brings nothing.",
		"The wares are made before the payment or the room in the pack is checked."})
	PricePaid = define(Rule{"price-paid", "SND-7", ServerFault, Error, 0,
		"Coins change by the vendor's prices, and only what a sale names goes to the vendor.",
		"A stack's value is multiplied by its size again, or the coins are taken before a check that fails."})
	TradeDelivered = define(Rule{"trade-delivered", "SND-8", ServerFault, Error, 0,
		"When a trade completes, the player loses all of its own offer and gains all of the partner's.",
		"Nothing checks again that the items are still there and that they fit."})
	TradeAgreed = define(Rule{"trade-agreed", "SND-9", ServerFault, Error, 0,
		"A trade completes only after both players have accepted the final offers.",
		"Adding an item does not clear the acceptance."})
	StackConserved = define(Rule{"stack-conserved", "SND-10", ServerFault, Error, 0,
		"A move, a split or a merge keeps the total of each class, and a gift takes just its amount, however the requests overlap.",
		"The amount is not checked against the stack, one of two stacks is not adjusted, or a stack is not looked up again after an animation."})
	StaysUsedUp = define(Rule{"stays-used-up", "SND-11", ServerFault, Error, 0,
		"An item that a merge or a salvage used up is never the player's again.",
		"It is taken from the player but not destroyed, or is saved after it was."})
	CoinTotal = define(Rule{"coin-total", "SND-12", ServerFault, Warning, 0,
		"The coin total that the server states is that of the coins that the player holds.",
		"It is updated when coins move, but not when a pack with coins does."})
	SlotShared = define(Rule{"slot-shared", "SND-14", ServerFault, Error, 0,
		"No wield gives the player two items that rule each other out, and no hand holds two items.",
		"The check for a collision lacks a case, or a timer acts on an item that has since been put away."})
	ItemPlaced = define(Rule{"item-placed", "SND-15", ServerFault, Error, 0,
		"A dropped item gets a position, an item that the player has or is given gets a description, and none changes hands without a move event.",
		"The item's position stamp starts again, or it is added to its new place without being taken from the old."})
	PositionSound = define(Rule{"position-sound", "SND-16", ServerFault, Warning, 0,
		"The server's positions are valid, and it describes only what is near the player.",
		"A destination in the world's data has a rotation that is not of length 1, or an object is described before it has moved."})
	TeleportEnds = define(Rule{"teleport-ends", "SND-17", NoFault, Warning, 0,
		"Within a minute of a teleport the player is no longer hidden.",
		"The client never sent LoginComplete, or the server did not act on it."})
	LaunchDirection = define(Rule{"launch-direction", "SND-18", ServerFault, Warning, 0,
		"The echo of a jump points the way of the jump, and the player's projectile leaves forwards.",
		"A velocity is turned by the heading twice, or a repeated attack does not turn the player first."})
	ClientCanKeep = define(Rule{"client-can-keep", "SND-19", ServerFault, Warning, 0,
		"Once every message has arrived, a correct client has all that the server says that the player holds.",
		"A DeleteObject for an item that was never described waits in the client, and destroys the item when it comes."})
	RefusalMoves = define(Rule{"refusal-moves", "SND-20", ServerFault, Error, 0,
		"A request that the server refuses leaves a wielded item wielded.",
		"The item is taken off before the room in the pack is checked."})
	DoneAwaited = define(Rule{"done-awaited", "SND-21", ServerFault, Error, 0,
		"Each UseDone answers a use, a cast, a purchase or a sale.",
		"Both a check that fails and its caller send one, or a handler for another request borrows the code of a use."})
	AttackEnded = define(Rule{"attack-ended", "SND-22", ServerFault, Error, 0,
		"An AttackDone comes between any two CommenceAttacks.",
		"A repeated attack begins its next swing without ending the last."})
	EnchantmentSound = define(Rule{"enchantment-sound", "SND-23", ServerFault, Error, 0,
		"An enchantment is multiplicative, additive or a cooldown, and vitae is removed under the layer that it has.",
		"A spell's data lacks the flag, or vitae is sent with one layer and stored with another."})
	EntryDescribed = define(Rule{"entry-described", "SND-24", ServerFault, Error, 0,
		"A skill, an attribute or a vital is described whole before a message changes a part of it.",
		"PlayerDescription leaves out untrained skills, and training one sends only its new class."})
	EnchantmentExpires = define(Rule{"enchantment-expires", "SND-25", ServerFault, Warning, 0,
		"A timed enchantment is removed within 30 s of its end.",
		"The server drops it from its own list without a message, or removes another layer."})
	UpdateTakesEffect = define(Rule{"update-takes-effect", "SND-26", ServerFault, Warning, 0,
		"The value of an update that a client cannot take comes again in a description.",
		"A property is sent during the login before the player's CreateObject, or an object is renamed by a string update alone."})
)

// The rules across the clients of one server.
var (
	HeldByTwo = define(Rule{"held-by-two", "WLD-3", ServerFault, Error, 0,
		"No two characters hold one item at once, beyond the moment in which it changes hands. 'dupes' checks it.",
		"A move is saved late or not at all, or two requests for one item both pass the check. With two classes, a guid was given out twice."})
	UsedUpForAll = define(Rule{"used-up-for-all", "WLD-4", ServerFault, Error, 0,
		"Once a merge or a salvage has used an item up, nobody holds it or uses it up again. 'dupes' checks it.",
		"The item is looked up before the player walks to it, and not again on arrival."})
	TransferArrives = define(Rule{"transfer-arrives", "WLD-5", ServerFault, Error, 0,
		"What one player gives or trades to another arrives, whole and no larger. 'dupes' checks it.",
		"The item is taken from the giver before the receiver's room is checked."})
)
