package rule

// The rules that only bots can check, since they know what was there at the start and can look again at the end.
var (
	CensusTotal = define(Rule{"census-total", "BOT-1", ServerFault, Error, 0,
		"After a relog, each class of item adds up to what was stocked, plus what was bought, less what was sold, and no guid is in two places.",
		"An item is looked up before an animation and not again after it, or a move is saved late or not at all."})
	GroundSeen = define(Rule{"ground-seen", "BOT-2", ServerFault, Error, 0,
		"What a player was told lies on the ground is what its next login finds there.",
		"A change to a stack on the ground is sent to one player only, or not at all."})
	AttunedStays = define(Rule{"attuned-stays", "BOT-3", ServerFault, Error, 0,
		"An attuned item stays with its owner, in whole and in part.",
		"One of the many ways to move a stack lacks the check, or the check comes before an animation only."})
	InvalidRefused = define(Rule{"invalid-refused", "BOT-4", ServerFault, Error, 0,
		"A request that no server may grant changes nothing.",
		"The retail client never sends it, so the server does not check for it."})
	ServerAlive = define(Rule{"server-alive", "BOT-5", ServerFault, Error, 0,
		"The server goes on answering pings, and lets every player log out and in.",
		"An exception outside a message's handler ends the process, or a loop runs as often as a client asks."})
)
