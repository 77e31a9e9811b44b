// Package join lets any client play a log that begins in the middle of play, or that has
// gaps. It makes up what the log lacks, as ordinary messages, from what the log shows
// later (JOIN-1 to JOIN-5, GAP-3, GAP-5):
//
//	repairs, err := join.Mend(scan, header, 0)
//	if err != nil { ... }
//	err = scan(repairs.Apply(deliver))
package join

import (
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// lobbyOpcodeFirst lies below every opcode used at character selection, so a
// lower one shows a character in play.
const lobbyOpcodeFirst = 0xF000

// Survey gathers what a log's first session shows. It keeps a few facts per
// guid and no message. The zero value is ready to use.
type Survey struct {
	login   wire.GUID // from the log's own PlayerCreate
	implied wire.GUID // from the client's own messages
	playing bool      // a character was in the world in the first session
	ended   bool      // the first session is over
	done    bool

	records int // how many were added; dates each sighting
	objects map[wire.GUID]*object
	// mentioned holds the candidates of JOIN-3, in order of first mention.
	mentioned []*object
	// self holds what messages show of the player without naming it.
	self physics
	playerEvents

	// whole, if set, is the session of a recording that is surveyed to its end, with or without its login.
	whole *outline
	dark  *gap.Dark
	// needing holds the objects that have a need, and ownedEarly what the player was given before being described.
	needing    []*object
	ownedEarly []*wire.Description
	loggedIn   moment
	// listedEarly says that the login has its PlayerDescription.
	listedEarly bool
	lastPose    wire.Position
	request     request
	unanswered  map[int]bool
}

// Add takes the log's next record. It returns false once no later record can
// change the plan: at a PlayerCreate, or at the end of a first session that
// needs a prelude. A log that opens at character selection is followed to its
// login, only to learn who the player is.
func (s *Survey) Add(r *record.Record) (more bool) {
	if s.done {
		return false
	}
	s.records++
	m := r.Message
	switch {
	case r.Kind == record.In && m != nil:
		s.inbound(r, m)
	case s.ended:
	case r.Kind == record.Out && m != nil:
		s.outbound(r, m)
	case r.Kind == record.Input && r.Input != nil:
		s.playing = true
		if r.Input.Kind == sim.InputPut || r.Input.Kind == sim.InputSplit {
			s.target(r, r.Input.Container)
		}
	}
	return !s.done
}

func (s *Survey) inbound(r *record.Record, m *wire.Message) {
	if s.whole != nil {
		s.noteNeeds(r, m)
	}
	if login, ok := m.Body.(*wire.PlayerCreate); ok && s.whole == nil {
		s.login, s.done = login.Player, true
		s.playing = false
		return
	}
	if s.ended {
		return
	}
	if m.EndsSession() {
		s.ended, s.done = true, s.playing
		return
	}
	s.playing = s.playing || showsPlay(r)
	s.noteEvent(m, r.Time)
	s.object(m.Subject)
	s.noteInventory(r, m)
	s.notePhysics(m)
}

func (s *Survey) outbound(r *record.Record, m *wire.Message) {
	s.playing = s.playing || showsPlay(r)
	if s.whole != nil {
		s.noteSent(r, m)
	}
	s.object(m.Subject)
	switch b := m.Body.(type) {
	case *wire.PutItemInContainer:
		s.target(r, b.Container)
	case *wire.StackableSplitToContainer:
		s.target(r, b.Container)
	case *wire.LogOffRequest:
		s.imply(b.Player)
	case *wire.EnterWorld:
		s.imply(b.Player)
	case *wire.MoveToState:
		s.self.reported(s.records, b.Position, b.Stamps)
	case *wire.AutonomousPosition:
		s.self.reported(s.records, b.Position, b.Stamps)
	case *wire.Jump:
		s.self.reported(s.records, b.Position, b.Stamps)
	}
}

// imply notes a guid that the client used as only its own character's can be.
func (s *Survey) imply(g wire.GUID) {
	if s.implied == 0 && g.IsPlayer() {
		s.implied = g
	}
}

// object returns the facts about g, which from now on counts as in use.
func (s *Survey) object(g wire.GUID) *object {
	o := s.objects[g]
	if o == nil {
		if s.objects == nil {
			s.objects = make(map[wire.GUID]*object)
		}
		o = &object{guid: g}
		s.objects[g] = o
	}
	return o
}
