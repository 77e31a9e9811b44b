package lobby

import "github.com/acreplay/acreplay/sim/wire"

// Entrant is a client's side of the lobby. It picks the account's first character, and makes one if there is none.
type Entrant struct {
	// Account is in lower case, as ACE stores it. Name is that of the character to make.
	Account, Name string
	// Player is its character, or 0 while it has none.
	Player wire.GUID
	// hasAsked says that it has asked for a new character, which it does only once.
	hasAsked bool
}

// Answer takes a message of the server's, and returns what to send back, or nil. When to ask to enter the world is up to the caller.
func (e *Entrant) Answer(m *wire.Message) wire.Body {
	switch body := m.Body.(type) {
	case *wire.CharacterList:
		if len(body.Characters) > 0 {
			e.Player = body.Characters[0].Player
		} else if !e.hasAsked {
			e.hasAsked = true
			return wire.NewCharacterCreate(e.Account, e.Name)
		}
	case *wire.CharacterCreateResponse:
		e.Player = body.Character.Player
	case *wire.ServerReady:
		return &wire.EnterWorld{Player: e.Player, Account: e.Account}
	}
	return nil
}
