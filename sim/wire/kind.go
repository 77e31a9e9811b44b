package wire

import "github.com/acreplay/acreplay/sim/wire/schema"

// Kind is a row of the table in kinds.txt: all that is known of a message from its code alone.
type Kind struct {
	Name     string
	Traits   Traits
	Audience Audience
	// Queue is the one that real senders put it on.
	Queue uint16

	form form
	code uint32
	// fields is nil for a code that only has a name.
	fields func() (*schema.Layout, error)
	// blank is nil unless the kind is modelled, and layout unless the row also codes that struct.
	blank  func() *Message
	layout *layout
}

// Traits is a set of facts about a kind.
type Traits uint32

// The traits.
const (
	// Kept, Account and Defaults are as kinds.txt says.
	Kept Traits = 1 << iota
	Account
	Defaults
	// Routine is the steady traffic that makes up most of a log, and that moves no item and makes or destroys no object.
	Routine
	// Effect is a sound or a script. Its stub keeps a guid, since it waits for its object like any world message.
	Effect
	// Lobby comes before the world, so that a server makes it afresh (LIVE-12). Ends makes a client forget everything (OBJ-17).
	Lobby
	Ends
	// Stamped is dropped unless its stamp is newer than its object's.
	Stamped
	// Move is a move event, which gives an item another owner.
	Move
	// Request makes a request outstanding on an item (INV-13), and Order one on a vendor (EXC-7).
	Request
	Order
	// Steers is what movement and combat inputs make a client send, and Cast begins a spell.
	Steers
	Cast
	// Sample tells the server how the player moves: a MoveToState, an AutonomousPosition or a Jump.
	Sample
	// MovesItems is any other action after which the server may take or give items. Notice is the line of text with which a server announces a gift.
	MovesItems
	Notice
	// Exchange is about a vendor, a trade, a salvage or a death, and Trade about a trade.
	Exchange
	Trade

	// The traits from here on say what a message writes. WritesKnown makes or destroys an object, and so may change all of it.
	WritesKnown
	// WritesOwner changes an item's container, wielder and location, and the lists.
	WritesOwner
	WritesLocation
	WritesStack
	WritesRequest
	WritesPlace
	WritesMotion
	WritesVelocity
	WritesState
	WritesAppearance
)

var traitsByWord = map[string]Traits{
	"keep": Kept, "account": Account, "defaults": Defaults, "routine": Routine, "effect": Effect, "lobby": Lobby, "ends": Ends,
	"stamped": Stamped, "move": Move, "request": Request, "order": Order,
	"steers": Steers, "sample": Sample, "cast": Cast, "exchange": Exchange, "trade": Trade,
	"moves-items": MovesItems, "notice": Notice,
	"writes=known": WritesKnown, "writes=owner": WritesOwner, "writes=stack": WritesStack, "writes=request": WritesRequest, "writes=place": WritesPlace,
	"writes=motion": WritesMotion, "writes=velocity": WritesVelocity, "writes=state": WritesState, "writes=appearance": WritesAppearance,
}

// Is reports whether the kind has any of the traits.
func (k *Kind) Is(traits Traits) bool { return k.Traits&traits != 0 }

// Is reports whether m is modelled, has its payload, and is of a kind with any of the traits.
func (m *Message) Is(traits Traits) bool { return m.Kind.Is(traits) && !m.IsStub() }

// Audience says which adapters are given a kind. One that was written before a kind was modelled must not meet it.
type Audience uint8

// The audiences.
const (
	NoAdapter Audience = iota
	EveryAdapter
	ShoppingAdapters
	TradingAdapters
	// ExchangingAdapters know of shops or of trade.
	ExchangingAdapters
	// QualityAdapters report some of the player's own state.
	QualityAdapters
)

var audiencesByWord = map[string]Audience{
	"adapters": EveryAdapter, "adapters=shop": ShoppingAdapters, "adapters=trade": TradingAdapters, "adapters=exchange": ExchangingAdapters,
	"adapters=qualities": QualityAdapters,
}

// form is how a kind normally travels. A Kind that only names a code which has come some other way has none.
type form uint8

const (
	noForm form = iota
	formUI
	formWorld
	formEvent
	formPlain
	formAction
)

// The queues of the transport.
const (
	QueueWeenie   = 3
	QueueLogin    = 4
	QueueDatabase = 5
	QueueUI       = 9
	QueueWorld    = 10
)

var forms = map[string]Kind{
	"ui": {form: formUI, Queue: QueueUI}, "world": {form: formWorld, Queue: QueueWorld}, "event": {form: formEvent, Queue: QueueUI},
	"plain": {form: formPlain, Queue: QueueLogin}, "action": {form: formAction, Queue: QueueWeenie},
}

func (f form) direction() Direction {
	if f == formPlain || f == formAction {
		return Out
	}
	return In
}

func (f form) wrapped() bool { return f == formEvent || f == formAction }

// QueueOf returns the queue on which a real sender puts a message that begins with an opcode.
func QueueOf(dir Direction, opcode uint32) uint16 {
	switch k := kinds().find(dir, false, opcode); {
	case dir == Out && opcode == opAction:
		return QueueWeenie
	case k.form != noForm:
		return k.Queue
	case dir == Out:
		return QueueLogin
	}
	return QueueUI
}
