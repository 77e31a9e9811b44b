package wire

// form is how a kind of message normally travels.
type form uint8

const (
	formUI form = iota
	formWorld
	formEvent
	formRequest // outbound and bare
	formAction
)

// identity is what a Body says of its message.
type identity struct {
	form    form
	code    uint32
	subject GUID
}

func (*Stub) code(*coder) {}

func (m *Stub) identify() identity { return identity{formUI, 0, m.Object} }

func (m *PlayerCreate) identify() identity        { return identity{formWorld, 0xF746, m.Player} }
func (m *CreateObject) identify() identity        { return identity{formWorld, 0xF745, m.Object} }
func (m *UpdateObject) identify() identity        { return identity{formWorld, 0xF7DB, m.Object} }
func (m *ObjDescEvent) identify() identity        { return identity{formWorld, 0xF625, m.Object} }
func (m *DeleteObject) identify() identity        { return identity{formWorld, 0xF747, m.Object} }
func (m *ParentEvent) identify() identity         { return identity{formWorld, 0xF749, m.Child} }
func (m *PickupEvent) identify() identity         { return identity{formWorld, 0xF74A, m.Object} }
func (m *SetState) identify() identity            { return identity{formWorld, 0xF74B, m.Object} }
func (m *UpdatePosition) identify() identity      { return identity{formWorld, 0xF748, m.Object} }
func (m *UpdateMotion) identify() identity        { return identity{formWorld, 0xF74C, m.Object} }
func (m *PositionAndMovement) identify() identity { return identity{formWorld, 0xF619, m.Object} }
func (m *VectorUpdate) identify() identity        { return identity{formWorld, 0xF74E, m.Object} }
func (*PlayerTeleport) identify() identity        { return identity{formWorld, 0xF751, 0} }

func (m *InventoryRemoveObject) identify() identity { return identity{formUI, 0x0024, m.Item} }
func (m *SetStackSize) identify() identity          { return identity{formUI, 0x0197, m.Item} }

func (m *PropertyInt) identify() identity {
	if m.Private {
		return identity{formUI, 0x02CD, 0}
	}
	return identity{formUI, 0x02CE, m.Object}
}

func (m *PropertyGUID) identify() identity {
	if m.Private {
		return identity{formUI, 0x02D9, 0}
	}
	return identity{formUI, 0x02DA, m.Object}
}

func (*CharacterList) identify() identity  { return identity{formUI, 0xF658, 0} }
func (*CharacterError) identify() identity { return identity{formUI, 0xF659, 0} }
func (*ServerReady) identify() identity    { return identity{formUI, 0xF7DF, 0} }
func (*LogOff) identify() identity         { return identity{formUI, 0xF653, 0} }

func (*PlayerDescription) identify() identity           { return identity{formEvent, 0x0013, 0} }
func (m *PutObjInContainer) identify() identity         { return identity{formEvent, 0x0022, m.Item} }
func (m *WieldObject) identify() identity               { return identity{formEvent, 0x0023, m.Item} }
func (m *PutObjectIn3D) identify() identity             { return identity{formEvent, 0x019A, m.Item} }
func (m *ViewContents) identify() identity              { return identity{formEvent, 0x0196, m.Container} }
func (m *CloseGroundContainer) identify() identity      { return identity{formEvent, 0x0052, m.Container} }
func (m *InventoryServerSaveFailed) identify() identity { return identity{formEvent, 0x00A0, m.Item} }
func (*UseDone) identify() identity                     { return identity{formEvent, 0x01C7, 0} }
func (*AttackDone) identify() identity                  { return identity{formEvent, 0x01A7, 0} }
func (*CommenceAttack) identify() identity              { return identity{formEvent, 0x01B8, 0} }
func (*AttackerNotification) identify() identity        { return identity{formEvent, 0x01B1, 0} }
func (*DefenderNotification) identify() identity        { return identity{formEvent, 0x01B2, 0} }
func (*EvasionAttackerNotification) identify() identity { return identity{formEvent, 0x01B3, 0} }
func (*EvasionDefenderNotification) identify() identity { return identity{formEvent, 0x01B4, 0} }
func (*VictimNotification) identify() identity          { return identity{formEvent, 0x01AC, 0} }
func (*KillerNotification) identify() identity          { return identity{formEvent, 0x01AD, 0} }
func (m *UpdateHealth) identify() identity              { return identity{formEvent, 0x01C0, m.Object} }
func (*WeenieError) identify() identity                 { return identity{formEvent, 0x028A, 0} }
func (*WeenieErrorWithString) identify() identity       { return identity{formEvent, 0x028B, 0} }

func (*EnterWorldRequest) identify() identity     { return identity{formRequest, 0xF7C8, 0} }
func (m *EnterWorld) identify() identity          { return identity{formRequest, 0xF657, m.Player} }
func (m *LogOffRequest) identify() identity       { return identity{formRequest, 0xF653, m.Player} }
func (m *ForceObjectDescSend) identify() identity { return identity{formRequest, 0xF6EA, m.Object} }

func (*MoveToState) identify() identity                 { return identity{formAction, 0xF61C, 0} }
func (*AutonomousPosition) identify() identity          { return identity{formAction, 0xF753, 0} }
func (*Jump) identify() identity                        { return identity{formAction, 0xF61B, 0} }
func (m *GetAndWieldItem) identify() identity           { return identity{formAction, 0x001A, m.Item} }
func (m *StackableSplitToWield) identify() identity     { return identity{formAction, 0x019B, m.Item} }
func (m *PutItemInContainer) identify() identity        { return identity{formAction, 0x0019, m.Item} }
func (m *DropItem) identify() identity                  { return identity{formAction, 0x001B, m.Item} }
func (m *StackableMerge) identify() identity            { return identity{formAction, 0x0054, m.Item} }
func (m *StackableSplitToContainer) identify() identity { return identity{formAction, 0x0055, m.Item} }
func (m *StackableSplitTo3D) identify() identity        { return identity{formAction, 0x0056, m.Item} }
func (m *GiveObjectRequest) identify() identity         { return identity{formAction, 0x00CD, m.Item} }
func (m *Use) identify() identity                       { return identity{formAction, 0x0036, m.Item} }
func (m *UseWithTarget) identify() identity             { return identity{formAction, 0x0035, m.Item} }
func (m *NoLongerViewingContents) identify() identity {
	return identity{formAction, 0x0195, m.Container}
}

func (m *Attack) identify() identity {
	if m.Missile {
		return identity{formAction, 0x000A, m.Target}
	}
	return identity{formAction, 0x0008, m.Target}
}

func (*CancelAttack) identify() identity     { return identity{formAction, 0x01B7, 0} }
func (*ChangeCombatMode) identify() identity { return identity{formAction, 0x0053, 0} }
func (*LoginComplete) identify() identity    { return identity{formAction, 0x00A1, 0} }
