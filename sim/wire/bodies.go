package wire

// makers has one entry for each kind that the table marks as a model.
var makers = append([]func() *Message{
	maker(PlayerCreate{}), maker(CreateObject{}), maker(UpdateObject{}), maker(ObjDescEvent{}), maker(DeleteObject{}), maker(ParentEvent{}),
	maker(PickupEvent{}), maker(SetState{}), maker(ForceObjectDescSend{}),

	maker(UpdatePosition{}), maker(PositionAndMovement{}), maker(VectorUpdate{}), maker(PlayerTeleport{}), maker(UpdateMotion{}),
	maker(MoveToState{}), maker(AutonomousPosition{}), maker(Jump{}),

	maker(SetStackSize{}), maker(PropertyInt{}), maker(PropertyInt{Private: true}), maker(PropertyGUID{}), maker(PropertyGUID{Private: true}),

	maker(InventoryRemoveObject{}), maker(PutObjInContainer{}), maker(WieldObject{}), maker(PutObjectIn3D{}), maker(ViewContents{}),
	maker(CloseGroundContainer{}), maker(InventoryServerSaveFailed{}), maker(UseDone{}), maker(WeenieError{}), maker(WeenieErrorWithString{}),

	maker(GetAndWieldItem{}), maker(StackableSplitToWield{}), maker(PutItemInContainer{}), maker(DropItem{}),
	maker(StackableMerge{}), maker(StackableSplitToContainer{}), maker(StackableSplitTo3D{}), maker(GiveObjectRequest{}),
	maker(Use{}), maker(UseWithTarget{}), maker(NoLongerViewingContents{}),

	maker(AttackDone{}), maker(CommenceAttack{}), maker(AttackerNotification{}), maker(DefenderNotification{}),
	maker(EvasionAttackerNotification{}), maker(EvasionDefenderNotification{}), maker(VictimNotification{}),
	maker(KillerNotification{}), maker(UpdateHealth{}), maker(Attack{}), maker(Attack{Missile: true}), maker(CancelAttack{}),
	maker(ChangeCombatMode{}),

	maker(PlayerDescription{}), maker(CharacterList{}), maker(CharacterError{}), maker(ServerReady{}), maker(LogOff{}),
	maker(EnterWorldRequest{}), maker(EnterWorld{}), maker(LogOffRequest{}), maker(LoginComplete{}),

	maker(CharacterCreate{}), maker(CharacterCreateResponse{}),
	maker(Talk{}), maker(ServerMessage{}), maker(RemoveChannel{}), maker(IdentifyObject{}), maker(QueryHealth{}), maker(PingRequest{}), maker(PingResponse{}),
	maker(VendorInfo{}), maker(Buy{}), maker(Sell{}),
	maker(OpenTradeNegotiations{}), maker(OfferItem{}), maker(AcceptOffer{}),
	maker(TradeCommand{CommandClose}), maker(TradeCommand{CommandDecline}), maker(TradeCommand{CommandReset}),
	maker(RegisterTrade{}), maker(CloseTrade{}), maker(AddToTrade{}), maker(RemoveFromTrade{}), maker(TradeFailure{}), maker(ClearTradeAcceptance{}),
	maker(TradeNotice{Code: NoticeOpen}), maker(TradeNotice{Code: NoticeAccept}), maker(TradeNotice{Code: NoticeDecline}), maker(TradeNotice{Code: NoticeReset}),
	maker(CreateTinkeringTool{}), maker(PlayerKilled{}),

	maker(SpellbookChange{}), maker(SpellbookChange{Forgets: true}), maker(EnchantmentUpdate{}), maker(EnchantmentUpdate{IsList: true}),
	maker(EnchantmentRemoval{}), maker(EnchantmentRemoval{IsList: true}), maker(EnchantmentRemoval{Dispels: true}), maker(EnchantmentRemoval{IsList: true, Dispels: true}),
	maker(EnchantmentPurge{}), maker(EnchantmentPurge{OnlyBad: true}), maker(CastSpell{}), maker(CastSpell{IsTargeted: true}),
}, qualityMakers()...)

// maker returns a function that makes a message holding a copy of blank, in one allocation.
func maker[T any](blank T) func() *Message {
	return func() *Message {
		both := &struct {
			message Message
			body    T
		}{body: blank}
		both.message.Body = &both.body
		return &both.message
	}
}

// A body has those of these methods that its row cannot stand for.
type (
	// handCoded walks the payload in wire order, reading or writing it.
	handCoded interface{ code(c *coder) }
	// handSpelled walks the fields of the text line, printing or parsing them.
	handSpelled interface{ spell(l *line) }
	hasSubject  interface{ subject() GUID }
	// variant is a struct that serves several kinds, and knows which it is.
	variant interface{ opcode() uint32 }
)

// Blanks returns an empty message of each modelled kind.
func Blanks() (blanks []*Message) {
	for _, blank := range makers {
		blanks = append(blanks, new(Build(blank().Body, 0, 0)))
	}
	return blanks
}

// Names returns the name of each modelled kind that goes in a direction and has some traits.
func Names(dir Direction, traits Traits) []string {
	var names []string
	for _, m := range Blanks() {
		if m.Dir == dir && m.Kind.Traits&traits == traits {
			names = append(names, m.Name())
		}
	}
	return names
}
