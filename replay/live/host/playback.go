package host

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/replay/live/lobby"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// maxReplies bounds those to the requests of the lobby, for each stay there.
const maxReplies = 20

// playback is the feed of a client that is played a Script. It answers the lobby's requests, and no others.
type playback struct {
	*Session
	// part and step are its place in the script.
	part, step int
	// zero is the time at which the part would have begun, had it never waited.
	zero time.Duration
	// replies counts those of this stay in the lobby, and logOffs the times that the client asked to leave the world.
	replies, logOffs int
}

func (p *playback) begin(now time.Duration) { p.offerCharacter(now) }

func (p *playback) offerCharacter(now time.Duration) {
	p.stage, p.isFreeToGo, p.replies, p.arrival = choosing, false, 0, arrival{}
	p.conn.Send(now, 0, lobby.CharacterList(p.server.Script[p.part].Player, p.account))
	p.conn.Send(now, 0, lobby.ServerName())
}

func (p *playback) take(now time.Duration, _ transport.Message, m *wire.Message) {
	switch name := m.Name(); {
	case name == "CharacterEnterWorldRequest" && p.stage == choosing && p.replies < maxReplies:
		p.replies++
		p.conn.Send(now, 0, wire.New(&wire.ServerReady{}).Bytes())
	case name == "CharacterEnterWorld" && p.stage == choosing:
		p.enter(now)
	case name == "CharacterLogOff" && p.stage != choosing && p.logOffs < maxReplies:
		p.logOffs++
		p.server.hasServed = true
		p.conn.Send(now, 0, wire.New(&wire.LogOff{}).Bytes())
		p.offerCharacter(now)
	}
}

func (p *playback) enter(now time.Duration) {
	p.stage, p.EnteredAt, p.step, p.zero = playing, now, 0, now
	p.client.Notef("enters the world")
	p.expectLoginComplete(now, entering)
}

// advance sends the steps that are due.
func (p *playback) advance(now time.Duration) {
	if p.stage != playing {
		return
	}
	steps := p.server.Script[p.part].Steps
	for ; p.step < len(steps); p.step++ {
		step := &steps[p.step]
		due := time.Duration(float64(step.At) / p.server.Speed)
		if now < p.zero+due {
			break
		}
		if step.Message == nil && p.mustWait(now) || p.isAtBarrier(now) {
			p.zero = now - due
			break
		}
		if step.Message != nil && !p.send(now, step) {
			break
		}
	}
	if p.step == len(steps) && !p.isAtBarrier(now) {
		p.endPart(now)
	}
}

func (p *playback) endPart(now time.Duration) {
	if p.part+1 == len(p.server.Script) {
		p.beginDraining(now)
		if p.hasLoggedOff() {
			p.arrival = arrival{}
		}
		return
	}
	if !p.hasLoggedOff() {
		p.conn.Send(now, 0, wire.New(&wire.LogOff{}).Bytes())
	}
	p.part++
	p.offerCharacter(now)
}

func (p *playback) hasLoggedOff() bool {
	steps := p.server.Script[p.part].Steps
	last := steps[len(steps)-1].Message
	return last != nil && last.EndsSession()
}

func (p *playback) isPlayerStillToCome() bool {
	part := p.server.Script[p.part]
	return slices.IndexFunc(part.Steps, func(step Step) bool { return step.creates(part.Player) }) >= p.step
}

func (p *playback) end(time.Duration) {}
