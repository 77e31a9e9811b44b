package wire

import "slices"

// makers has one entry for each modelled code, by subject.
var makers = append([]func() *Message{
	maker(PlayerCreate{}),
	maker(CreateObject{}), maker(UpdateObject{}), maker(ObjDescEvent{}), maker(DeleteObject{}), maker(ParentEvent{}),
	maker(PickupEvent{}), maker(SetState{}), maker(ForceObjectDescSend{}),
	maker(UpdatePosition{}), maker(PositionAndMovement{}), maker(VectorUpdate{}), maker(PlayerTeleport{}),
	maker(UpdateMotion{}),
	maker(MoveToState{}), maker(AutonomousPosition{}), maker(Jump{}),
	maker(SetStackSize{}), maker(PropertyInt{}), maker(PropertyInt{Private: true}), maker(PropertyGUID{}),
	maker(PropertyGUID{Private: true}),
	maker(InventoryRemoveObject{}), maker(PutObjInContainer{}), maker(WieldObject{}), maker(PutObjectIn3D{}), maker(ViewContents{}),
	maker(CloseGroundContainer{}), maker(InventoryServerSaveFailed{}), maker(UseDone{}), maker(WeenieError{}),
	maker(WeenieErrorWithString{}),
	maker(GetAndWieldItem{}), maker(StackableSplitToWield{}), maker(PutItemInContainer{}), maker(DropItem{}),
	maker(StackableMerge{}), maker(StackableSplitToContainer{}), maker(StackableSplitTo3D{}), maker(GiveObjectRequest{}),
	maker(Use{}), maker(UseWithTarget{}), maker(NoLongerViewingContents{}),
	maker(AttackDone{}), maker(CommenceAttack{}), maker(AttackerNotification{}), maker(DefenderNotification{}),
	maker(EvasionAttackerNotification{}), maker(EvasionDefenderNotification{}), maker(VictimNotification{}),
	maker(KillerNotification{}), maker(UpdateHealth{}), maker(Attack{}), maker(Attack{Missile: true}), maker(CancelAttack{}),
	maker(ChangeCombatMode{}),
	maker(PlayerDescription{}),
	maker(CharacterList{}), maker(CharacterError{}), maker(ServerReady{}), maker(LogOff{}),
	maker(EnterWorldRequest{}), maker(EnterWorld{}), maker(LogOffRequest{}), maker(LoginComplete{}),
}, slices.Concat(exchangeMakers[:]...)...)

// maker returns a function that makes a message holding a copy of blank, in one allocation.
func maker[T any, P interface {
	*T
	Body
}](blank T) func() *Message {
	return func() *Message {
		both := &struct {
			message Message
			body    T
		}{body: blank}
		both.message.Body = P(&both.body)
		return &both.message
	}
}

// modelKey packs a code with what stands before it.
func modelKey(dir Direction, wrapped bool, code uint32) uint64 {
	key := uint64(dir)<<33 | uint64(code)
	if wrapped {
		key |= 1 << 32
	}
	return key
}

// models finds the maker for a modelKey.
var models = func() map[uint64]func() *Message {
	byKey := make(map[uint64]func() *Message)
	for _, blank := range makers {
		id := blank().Body.identify()
		byKey[modelKey(id.form.direction(), id.form.wrapped(), id.code)] = blank
		// The client has one dispatcher for the UI queue, whatever the envelope.
		if id.form == formUI || id.form == formEvent {
			byKey[modelKey(In, !id.form.wrapped(), id.code)] = blank
		}
	}
	return byKey
}()

func (f form) direction() Direction {
	if f == formRequest || f == formAction {
		return Out
	}
	return In
}

func (f form) wrapped() bool { return f == formEvent || f == formAction }

// RequestNames returns the name of each action that makes a request outstanding.
func RequestNames() []string {
	var names []string
	for _, blank := range makers {
		if m := Build(blank().Body, 0, 0); m.IsRequest() {
			names = append(names, m.Name())
		}
	}
	return names
}

// Blanks returns an empty message of each modelled kind.
func Blanks() (blanks []*Message) {
	for _, blank := range makers {
		blanks = append(blanks, new(Build(blank().Body, 0, 0)))
	}
	return blanks
}
