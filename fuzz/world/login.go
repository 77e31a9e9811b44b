package world

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// logoutTime is how long after it asks to leave a player is back in the lobby, as on ACE.
	logoutTime    = 6 * time.Second
	maxCharacters = 11
)

// character is a player and all that it has, as they are while it is logged out.
type character struct {
	name   string
	player *thing
	own    []*thing
}

// Connect logs a client in, and shows it the lobby. An account's characters last as long as its connection. In a town it has one from the start.
func (w *World) Connect(account string, now time.Duration) *Session {
	s := &Session{World: w, account: account}
	if w.begin(now); w.Pace != 0 {
		s.characters = append(s.characters, s.makeTester())
	}
	s.listCharacters()
	return s
}

// Close ends the connection. The player leaves the world a little later.
func (s *Session) Close(now time.Duration) {
	s.begin(now)
	s.logOff()
}

func (s *Session) listCharacters() {
	list := &wire.CharacterList{Slots: maxCharacters, Account: s.account, HasExpansion: 1}
	for _, c := range s.characters {
		list.Characters = append(list.Characters, wire.Character{Player: c.player.guid, Name: c.name})
	}
	s.send(list)
}

func (s *Session) receiveInLobby(m *wire.Message) {
	const notOwned, noSlot = 0x0F, 5
	switch r := m.Body.(type) {
	case *wire.CharacterCreate:
		if len(s.characters) == maxCharacters {
			s.send(&wire.CharacterCreateResponse{Result: noSlot})
			return
		}
		c := s.makeCharacter(r.Name, func() {})
		s.characters = append(s.characters, c)
		s.send(&wire.CharacterCreateResponse{Result: wire.CharacterCreated, Character: wire.Character{Player: c.player.guid, Name: c.name}})
	case *wire.EnterWorldRequest:
		s.send(&wire.ServerReady{})
	case *wire.EnterWorld:
		if at := slices.IndexFunc(s.characters, func(c *character) bool { return c.player.guid == r.Player }); at >= 0 {
			s.enter(s.characters[at])
		} else {
			s.send(&wire.CharacterError{Error: notOwned})
		}
	}
}

// makeCharacter returns a new one, which has all that equip gives the session's player.
func (s *Session) makeCharacter(name string, equip func()) *character {
	s.place = &place{}
	s.player = s.make(&adventurer)
	s.player.position, s.player.isPlayed = s.start, true
	s.player.stamps[wire.ChannelInstance]-- // each login is the next instance
	equip()
	c := &character{name, s.player, s.things}
	s.stay = stay{}
	return c
}

// makeAdventurer returns a character with a few items of any kind.
func (s *Session) makeAdventurer() *character { return s.makeCharacter("Adventurer", s.equipAtRandom) }

func (s *Session) equipAtRandom() {
	p := s.player
	for range 1 + s.rng.IntN(5) {
		t := s.makeItem()
		if location := s.slotFor(t); location != 0 && s.fits(t, location) == 0 && s.oneIn(2) {
			t.wieldBy(p, location)
		} else {
			t.moveTo(p, 0)
		}
	}
	if s.Cramped {
		p.room = len(p.items) + 1
	}
}

// spellBook is long enough that no packet holds it.
var spellBook = func() wire.Table[float32] {
	book := wire.Table[float32]{Buckets: 64}
	for spell := range uint32(40) {
		book.Entries = append(book.Entries, wire.TableEntry[float32]{Key: 1 + spell, Value: 2})
	}
	return book
}()

// enter logs a character in. It stays hidden until it has arrived.
func (s *Session) enter(c *character) {
	p := c.player
	s.stay = stay{character: c, player: p, mode: wire.ModePeace}
	p.state = creatureState | wire.StateHidden
	p.bump(wire.ChannelInstance)
	s.join(c.own)
	s.load()

	description := wire.NewPlayerDescription()
	description.Inventory = entries(p)
	if s.Learned {
		description.Qualities.Spells = spellBook
	}
	for _, t := range s.things {
		if t.wielder == p {
			description.Equipment = append(description.Equipment, wire.Placement{Item: t.guid, Location: t.location, Priority: t.Priority})
		}
	}
	var early []wire.QualityUpdate
	if s.Qualities {
		early = s.fillSheet(description)
	}
	s.sendEvent(description)
	for _, update := range early {
		s.sayQuality(p, update)
	}
	s.sendStubEvent(codeTitle)
	s.sendStubEvent(codeFriends)
	s.send(&wire.PlayerCreate{Player: p.guid})
	s.create(p)
	for _, t := range p.contents() {
		s.create(t)
		s.show(t)
	}
	for _, t := range s.things {
		if t.wielder == p {
			s.create(t)
		}
	}
	s.meet()
}

// logOff begins a logout. The player's requests are still carried out until it is over.
func (s *Session) logOff() {
	if s.player == nil || s.isLeaving {
		return
	}
	s.isLeaving = true
	s.closeTrade()
	s.after(logoutTime, func() {
		s.save()
		s.character.own = s.leave()
		s.stay = stay{}
		s.after(tick, func() {
			s.send(&wire.LogOff{})
			s.listCharacters()
		})
	})
}

// save writes down where each of the player's items is. A correct server also saves an item whenever it is moved.
func (s *Session) save() {
	for _, holder := range append([]*thing{s.player}, s.player.packs...) {
		holder.saved = append(slices.DeleteFunc(holder.saved, func(t *thing) bool { return t.savedIn != holder || t.container == holder }), holder.items...)
		for _, t := range holder.items {
			t.savedIn = holder
		}
	}
}

// load gives the player a copy of each item that was last saved as its own, though it has gone elsewhere since.
func (s *Session) load() {
	for _, holder := range append([]*thing{s.player}, s.player.packs...) {
		for _, t := range holder.saved {
			if t.savedIn == holder && !t.root().gone && !s.owned(t) {
				twin := t.ghost()
				twin.moveTo(holder, 0)
				s.things = append(s.things, twin)
			}
		}
		holder.saved = nil
	}
}
