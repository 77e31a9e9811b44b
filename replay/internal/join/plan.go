package join

import (
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// playerState is the physics state word of a visible player (JOIN-2).
const playerState = 0x00400408

// Plan says how to play a log. Renumber follows the log's progress, so each
// playing needs a fresh Plan or a copy of an unused one. The zero value plays
// a log as it is.
type Plan struct {
	// Player is the first to play, assumed or named by the log's own
	// PlayerCreate; 0 if nobody enters the world.
	Player wire.GUID
	// Prelude holds the assumed messages, which go before the log's own, at
	// time 0. It is empty if the log needs none.
	Prelude []record.Record
	// Guessed says that nothing named the player, so an unused guid was taken.
	// Messages about the real one will not be recognised, which deserves a warning.
	Guessed bool

	events        numbers // of the first session's events for Player; nil after its end
	preludeEvents uint32
	inserts       []insert
	// unanswered holds the numbers of the requests whose answers may lie in a gap.
	unanswered map[int]bool
}

// Plan returns the plan for the records added so far. The player is the one
// whom the game events address. Without any, it is the argument; if that is 0,
// the guid that the client's own requests give away, or else an unused one.
func (s *Survey) Plan(player wire.GUID) Plan {
	if !s.playing {
		return Plan{Player: s.login}
	}
	p := Plan{events: s.events.ranked()}
	switch {
	case s.recipient != 0:
		p.Player = s.recipient
	case player != 0:
		p.Player = player
	case s.implied != 0:
		p.Player = s.implied
	default:
		p.Player, p.Guessed = s.unusedGUID(), true
	}
	p.assumeLogin(s.describePlayer(p.Player), s.assumedItems(p.Player))
	return p
}

// unusedGUID counts down because servers hand out guids from the bottom.
func (s *Survey) unusedGUID() wire.GUID {
	g := wire.LastPlayer
	for s.objects[g] != nil {
		g--
	}
	return g
}

func (s *Survey) describePlayer(player wire.GUID) wire.Description {
	shown := s.self
	if o := s.objects[player]; o != nil {
		shown.merge(&o.physics)
	}
	weenie := wire.WeenieDesc{Behavior: wire.BehaviorPlayer}
	return wire.Description{
		Object:  player,
		Physics: wire.PhysicsDesc{Setup: weenie.StockSetup(), State: playerState, Position: shown.pose.value, Stamps: shown.stampsBefore()},
		Weenie:  weenie,
	}
}

func (s *Survey) assumedItems(player wire.GUID) []*object {
	var items []*object
	for _, o := range s.mentioned {
		if o.guid != player && o.whereabouts() != notAssumed {
			items = append(items, o)
		}
	}
	return items
}

// assumeLogin writes the prelude (JOIN-2).
func (p *Plan) assumeLogin(player wire.Description, items []*object) {
	possessions := wire.NewPlayerDescription()
	for _, o := range items {
		switch o.whereabouts() {
		case sidePack, inMainPack:
			possessions.Inventory = append(possessions.Inventory, o.content())
		case wielded:
			possessions.Equipment = append(possessions.Equipment, wire.Placement{Item: o.guid, Location: o.wieldedAt})
		case notAssumed, unowned:
		}
	}
	p.assume(wire.New(&wire.PlayerCreate{Player: p.Player}))
	p.assume(wire.New(&wire.CreateObject{Description: player}))
	p.assumeEvent(possessions)
	for _, o := range items {
		p.assume(wire.New(&wire.CreateObject{Description: o.describe(p.Player)}))
	}
	for _, o := range items {
		if o.whereabouts() == sidePack {
			p.assumeEvent(&wire.ViewContents{Container: o.guid})
		}
	}
}

func (p *Plan) assume(m *wire.Message) {
	p.Prelude = append(p.Prelude, record.Record{Kind: record.In, Message: m, Assumed: true})
}

func (p *Plan) assumeEvent(body wire.Body) {
	p.preludeEvents++
	p.assume(wire.NewEvent(p.Player, p.preludeEvents, body))
}

// Renumber returns the message to deliver in place of m. It must see every
// inbound message of the log, in order, and none of the prelude.
//
// The first session's events for the player get the numbers that follow the
// prelude's, by the rank of their own (JOIN-5). So an event that came early
// still does, a repeat stays a repeat, and none waits for one that the log
// lacks. Any other message is returned as it is.
func (p *Plan) Renumber(m *wire.Message) *wire.Message {
	if m.EndsSession() {
		p.events = nil
	}
	if m.Class != wire.ClassEvent || m.Recipient != p.Player {
		return m
	}
	rank, surveyed := p.events.rank(m.Sequence)
	if !surveyed {
		return m
	}
	return m.Renumbered(p.preludeEvents + 1 + rank)
}
