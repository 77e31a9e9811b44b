package host

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// Script is what a server plays to each client: one part for each time that the log enters the world.
type Script []Part

// Part is one stay in the world.
type Part struct {
	Player wire.GUID
	Steps  []Step
}

// Step is a message to send, or without one a wait for the client's LoginComplete (LIVE-16).
type Step struct {
	// At counts from the part's first step.
	At      time.Duration
	Message *wire.Message
	// Record is its place in the log, or among a World's messages to one client, from 1.
	Record uint32
}

func (s Step) creates(object wire.GUID) bool {
	if s.Message == nil {
		return false
	}
	create, ok := s.Message.Body.(*wire.CreateObject)
	return ok && create.Object == object
}

// ScriptOptions says how to read a log.
type ScriptOptions struct {
	// Player is as in replay.Options.
	Player wire.GUID
	// Drag makes the client follow the recorded player's moves (LIVE-11).
	Drag bool
}

// NewScript returns the script of a log (LIVE-12 to LIVE-15).
func NewScript(log *replay.Log, o ScriptOptions) (Script, error) {
	script := Script{{}}
	err := log.ScanJoined(o.Player, func(r *replay.Record) error {
		m, part := r.Message, &script[len(script)-1]
		if m == nil {
			return nil
		}
		switch body := m.Body.(type) {
		case *wire.PlayerCreate:
			part.Player = body.Player
		case *wire.LoginComplete:
			part.Steps = append(part.Steps, Step{At: r.Time, Record: r.ID})
		}
		if sent := asServed(m, log.Header.Unredacted); sent != nil {
			part.Steps = append(part.Steps, Step{r.Time, sent, r.ID})
		}
		if record.EndsSession(r) {
			script = append(script, Part{})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if script = slices.DeleteFunc(script, func(p Part) bool { return p.Player == 0 }); len(script) == 0 {
		return nil, fmt.Errorf("%s: there is nothing to serve, since its player never enters the world", log.Name)
	}
	for _, part := range script {
		part.startAtZero()
		if o.Drag {
			part.drag()
		}
	}
	return script, nil
}

// ShortenPauses cuts each pause between two steps down to longest.
func (s Script) ShortenPauses(longest time.Duration) {
	for _, part := range s {
		var logged, shortened time.Duration
		for i, step := range part.Steps {
			logged, shortened = step.At, shortened+min(step.At-logged, longest)
			part.Steps[i].At = shortened
		}
	}
}

// asServed returns what goes out in place of a message of the log, or nil.
func asServed(m *wire.Message, keepsWhole bool) *wire.Message {
	if m.Dir != wire.In || m.Kind.Is(wire.Lobby) || transport.IsOutsideWorld(m.Bytes()) {
		return nil
	}
	if _, isDescription := m.Body.(*wire.PlayerDescription); isDescription && !m.IsRealistic() {
		return m.Rewritten(func(m *wire.Message) {
			options, usual := &m.Body.(*wire.PlayerDescription).Options, wire.NewPlayerDescription().Options
			options.Flags, options.SpellFilters = options.Flags|usual.Flags, usual.SpellFilters
		})
	}
	if keepsWhole && m.IsWhole() {
		return m
	}
	return m.ForOtherClient()
}

func (p Part) startAtZero() {
	first := p.Steps[0].At
	for i := range p.Steps {
		p.Steps[i].At -= first
	}
}

// drag makes each of the player's positions a forced one, and each of its motions the server's.
func (p Part) drag() {
	forced := wire.Stamp(0)
	for i, step := range p.Steps {
		if step.Message == nil || step.Message.Subject != p.Player {
			continue
		}
		switch step.Message.Body.(type) {
		case *wire.UpdatePosition:
			forced++
			p.Steps[i].Message = step.Message.Rewritten(func(m *wire.Message) { m.Body.(*wire.UpdatePosition).ForcePosition += forced })
		case *wire.UpdateMotion:
			p.Steps[i].Message = step.Message.Rewritten(func(m *wire.Message) { m.Body.(*wire.UpdateMotion).Autonomous = 0 })
		}
	}
}

// Messages counts what the script sends.
func (s Script) Messages() (count int) {
	for _, part := range s {
		for _, step := range part.Steps {
			if step.Message != nil {
				count++
			}
		}
	}
	return count
}
