package wire

// Attack is a TargetedMeleeAttack, or with Missile a TargetedMissileAttack.
type Attack struct {
	Missile bool
	Target  GUID
	Height  uint32
	Power   float32
}

func (m *Attack) identify() identity {
	if m.Missile {
		return identity{formAction, 0x000A, m.Target}
	}
	return identity{formAction, 0x0008, m.Target}
}

func (m *Attack) code(c *coder) {
	u32(c, &m.Target)
	u32(c, &m.Height)
	f32(c, &m.Power)
}

func (m *Attack) spell(l *line) {
	const medium = 2
	l.guid("target", &m.Target)
	fieldOr(l, "height", &m.Height, medium, asEnum[uint32](heightNames))
	l.float("power", &m.Power, 0)
}

// CancelAttack stops an attack from repeating.
type CancelAttack struct{}

func (*CancelAttack) identify() identity { return identity{formAction, 0x01B7, 0} }
func (*CancelAttack) code(*coder)        {}
func (*CancelAttack) spell(*line)        {}

// ChangeCombatMode asks for another combat mode.
type ChangeCombatMode struct{ Mode CombatMode }

func (*ChangeCombatMode) identify() identity { return identity{formAction, 0x0053, 0} }
func (m *ChangeCombatMode) code(c *coder)    { u32(c, &m.Mode) }
func (m *ChangeCombatMode) spell(l *line)    { always(l, "mode", &m.Mode, asMode) }

// AttackDone ends an attack.
type AttackDone struct{ Error uint32 }

func (*AttackDone) identify() identity { return identity{formEvent, 0x01A7, 0} }
func (m *AttackDone) code(c *coder)    { u32(c, &m.Error) }
func (m *AttackDone) spell(l *line)    { l.errorCode(&m.Error) }

// CommenceAttack announces a repeated attack.
type CommenceAttack struct{}

func (*CommenceAttack) identify() identity { return identity{formEvent, 0x01B8, 0} }
func (*CommenceAttack) code(*coder)        {}
func (*CommenceAttack) spell(*line)        {}

// AttackerNotification tells of a hit by the player.
type AttackerNotification struct {
	Name             string
	DamageType       uint32
	Fraction         float64
	Damage, Critical uint32
	Conditions       uint64
}

func (*AttackerNotification) identify() identity { return identity{formEvent, 0x01B1, 0} }

func (m *AttackerNotification) code(c *coder) {
	text(c, &m.Name)
	u32(c, &m.DamageType)
	f64(c, &m.Fraction)
	u32(c, &m.Damage)
	u32(c, &m.Critical)
	u64(c, &m.Conditions)
}

func (m *AttackerNotification) spell(l *line) {
	field(l, "name", &m.Name, asText)
	number(l, "damage", &m.Damage)
	field(l, "fraction", &m.Fraction, asDouble)
	field(l, "damage_type", &m.DamageType, asHex[uint32]())
	number(l, "critical", &m.Critical)
	number(l, "conditions", &m.Conditions)
}

// DefenderNotification tells of a hit on the player.
type DefenderNotification struct {
	Name                       string
	DamageType                 uint32
	Fraction                   float64
	Damage, BodyPart, Critical uint32
	Conditions                 uint64
}

func (*DefenderNotification) identify() identity { return identity{formEvent, 0x01B2, 0} }

func (m *DefenderNotification) code(c *coder) {
	text(c, &m.Name)
	u32(c, &m.DamageType)
	f64(c, &m.Fraction)
	u32(c, &m.Damage)
	u32(c, &m.BodyPart)
	u32(c, &m.Critical)
	u64(c, &m.Conditions)
}

func (m *DefenderNotification) spell(l *line) {
	field(l, "name", &m.Name, asText)
	number(l, "damage", &m.Damage)
	field(l, "fraction", &m.Fraction, asDouble)
	field(l, "damage_type", &m.DamageType, asHex[uint32]())
	number(l, "body_part", &m.BodyPart)
	number(l, "critical", &m.Critical)
	number(l, "conditions", &m.Conditions)
}

// EvasionAttackerNotification tells of a miss by the player.
type EvasionAttackerNotification struct{ Name string }

func (*EvasionAttackerNotification) identify() identity { return identity{formEvent, 0x01B3, 0} }
func (m *EvasionAttackerNotification) code(c *coder)    { text(c, &m.Name) }
func (m *EvasionAttackerNotification) spell(l *line)    { field(l, "name", &m.Name, asText) }

// EvasionDefenderNotification tells of an attack that the player evaded.
type EvasionDefenderNotification struct{ Name string }

func (*EvasionDefenderNotification) identify() identity { return identity{formEvent, 0x01B4, 0} }
func (m *EvasionDefenderNotification) code(c *coder)    { text(c, &m.Name) }
func (m *EvasionDefenderNotification) spell(l *line)    { field(l, "name", &m.Name, asText) }

// VictimNotification tells of the player's death.
type VictimNotification struct{ Text string }

func (*VictimNotification) identify() identity { return identity{formEvent, 0x01AC, 0} }
func (m *VictimNotification) code(c *coder)    { text(c, &m.Text) }
func (m *VictimNotification) spell(l *line)    { field(l, "text", &m.Text, asText) }

// KillerNotification tells of a kill by the player.
type KillerNotification struct{ Text string }

func (*KillerNotification) identify() identity { return identity{formEvent, 0x01AD, 0} }
func (m *KillerNotification) code(c *coder)    { text(c, &m.Text) }
func (m *KillerNotification) spell(l *line)    { field(l, "text", &m.Text, asText) }

// UpdateHealth gives a creature's health.
type UpdateHealth struct {
	Object   GUID
	Fraction float32
}

func (m *UpdateHealth) identify() identity { return identity{formEvent, 0x01C0, m.Object} }

func (m *UpdateHealth) code(c *coder) {
	u32(c, &m.Object)
	f32(c, &m.Fraction)
}

func (m *UpdateHealth) spell(l *line) {
	l.guid("guid", &m.Object)
	l.float("fraction", &m.Fraction, 0)
}
