package wire

// PlayerCreate names the player.
type PlayerCreate struct{ Player GUID }

// CharacterList lists an account's characters.
type CharacterList struct {
	Status                    uint32
	Characters, Deleting      []Character
	Slots                     uint32
	Account                   string
	ChatEnabled, HasExpansion uint32
}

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

// ServerReady lets the client enter the world, and ends any session (OBJ-17).
type ServerReady struct{}

// LogOff ends a session (OBJ-17).
type LogOff struct{}

// EnterWorldRequest asks whether the server is ready. Retail's is empty; other clients may add their Player, which ACE ignores.
type EnterWorldRequest struct{ Player GUID }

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

// LogOffRequest asks to leave the world. A Player of 0 may be absent on the wire.
type LogOffRequest struct{ Player GUID }

func (m *LogOffRequest) subject() GUID { return m.Player }

func (m *LogOffRequest) code(c *coder) {
	if !c.reading() || c.left() > 0 {
		u32(c, &m.Player)
	}
}

func (m *LogOffRequest) spell(l *line) { l.guid("guid", &m.Player) }

// LoginComplete says that the client has arrived, after login or a teleport.
type LoginComplete struct{}
