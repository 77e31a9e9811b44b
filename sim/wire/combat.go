package wire

// Attack is a TargetedMeleeAttack, or with Missile a TargetedMissileAttack.
type Attack struct {
	Missile bool
	Target  GUID
	Height  uint32
	Power   float32
}

func (m *Attack) opcode() uint32 {
	const melee, missile = 0x0008, 0x000A
	if m.Missile {
		return missile
	}
	return melee
}

// CancelAttack stops an attack from repeating.
type CancelAttack struct{}

// ChangeCombatMode asks for another combat mode.
type ChangeCombatMode struct{ Mode CombatMode }

// AttackDone ends an attack.
type AttackDone struct{ Error uint32 }

// CommenceAttack announces a repeated attack.
type CommenceAttack struct{}

// AttackerNotification tells of a hit by the player.
type AttackerNotification struct {
	Name             string
	DamageType       uint32
	Fraction         float64
	Damage, Critical uint32
	Conditions       uint64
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

// EvasionDefenderNotification tells of an attack that the player evaded.
type EvasionDefenderNotification struct{ Name string }

// VictimNotification tells of the player's death.
type VictimNotification struct{ Text string }

// KillerNotification tells of a kill by the player.
type KillerNotification struct{ Text string }

// UpdateHealth gives a creature's health.
type UpdateHealth struct {
	Object   GUID
	Fraction float32
}
