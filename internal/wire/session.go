package wire

// PlayerCreate names the player.
type PlayerCreate struct{ Player GUID }

func (m *PlayerCreate) identify() identity { return identity{formWorld, 0xF746, m.Player} }
func (m *PlayerCreate) code(c *coder)      { u32(c, &m.Player) }
func (m *PlayerCreate) spell(l *line)      { l.guid("guid", &m.Player) }

// CharacterList lists an account's characters.
type CharacterList struct {
	Status                    uint32
	Characters, Deleting      []Character
	Slots                     uint32
	Account                   string
	ChatEnabled, HasExpansion uint32
}

func (*CharacterList) identify() identity { return identity{formUI, 0xF658, 0} }

func (m *CharacterList) code(c *coder) {
	u32(c, &m.Status)
	list(c, &m.Characters, 12, (*Character).walk)
	list(c, &m.Deleting, 12, (*Character).walk)
	u32(c, &m.Slots)
	text(c, &m.Account)
	u32(c, &m.ChatEnabled)
	u32(c, &m.HasExpansion)
}

// spell leaves out the account and the characters' names, which are private.
func (m *CharacterList) spell(l *line) {
	listField(l, "characters", &m.Characters, asTuple(func(t *tuple, c *Character) { part(t, &c.Player, 0, asGUID) }))
	number(l, "slots", &m.Slots)
}

// Character is one entry of a CharacterList.
type Character struct {
	Player            GUID
	Name              string
	SecondsToDeletion uint32
}

func (m *Character) walk(c *coder) {
	u32(c, &m.Player)
	text(c, &m.Name)
	u32(c, &m.SecondsToDeletion)
}

// CharacterError refuses a request at character selection.
type CharacterError struct{ Error uint32 }

func (*CharacterError) identify() identity { return identity{formUI, 0xF659, 0} }
func (m *CharacterError) code(c *coder)    { u32(c, &m.Error) }
func (m *CharacterError) spell(l *line)    { number(l, "error", &m.Error) }

// ServerReady lets the client enter the world, and ends any session (OBJ-17).
type ServerReady struct{}

func (*ServerReady) identify() identity { return identity{formUI, 0xF7DF, 0} }
func (*ServerReady) code(*coder)        {}
func (*ServerReady) spell(*line)        {}

// LogOff ends a session (OBJ-17).
type LogOff struct{}

func (*LogOff) identify() identity { return identity{formUI, 0xF653, 0} }
func (*LogOff) code(*coder)        {}
func (*LogOff) spell(*line)        {}

// EnterWorldRequest asks whether the server is ready. Retail's is empty; other clients may add their Player, which ACE ignores.
type EnterWorldRequest struct{ Player GUID }

func (*EnterWorldRequest) identify() identity { return identity{formRequest, 0xF7C8, 0} }

func (m *EnterWorldRequest) code(c *coder) {
	if c.reading() && c.left() >= 4 || m.Player != 0 {
		u32(c, &m.Player)
	}
}

func (m *EnterWorldRequest) spell(l *line) { l.guid("guid", &m.Player) }

// EnterWorld picks the character to play.
type EnterWorld struct {
	Player  GUID
	Account string
}

func (m *EnterWorld) identify() identity { return identity{formRequest, 0xF657, m.Player} }

func (m *EnterWorld) code(c *coder) {
	u32(c, &m.Player)
	text(c, &m.Account)
}

func (m *EnterWorld) spell(l *line) {
	l.guid("guid", &m.Player)
	unprinted(l, "account", &m.Account, asText)
}

// LogOffRequest asks to leave the world. A Player of 0 may be absent on the wire.
type LogOffRequest struct{ Player GUID }

func (m *LogOffRequest) identify() identity { return identity{formRequest, 0xF653, m.Player} }

func (m *LogOffRequest) code(c *coder) {
	if !c.reading() || c.left() > 0 {
		u32(c, &m.Player)
	}
}

func (m *LogOffRequest) spell(l *line) { l.guid("guid", &m.Player) }

// LoginComplete says that the client has arrived, after login or a teleport.
type LoginComplete struct{}

func (*LoginComplete) identify() identity { return identity{formAction, 0x00A1, 0} }
func (*LoginComplete) code(*coder)        {}
func (*LoginComplete) spell(*line)        {}
