package host

import (
	"time"

	"github.com/acreplay/acreplay/replay/live/link"
	"github.com/acreplay/acreplay/replay/live/lobby"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// World logs an account in to a world that all the server's clients share.
type World func(account string, now time.Duration) Guest

// Guest is one client's side of a World. Times are on the world's clock, which runs at the server's Speed.
type Guest interface {
	// Receive takes the client's messages, in the order in which the client numbered them.
	Receive(m *wire.Message, now time.Duration)
	// TakeMessage returns the next message that is due by a time, or nil. Those of the lobby are among them.
	TakeMessage(by time.Duration) *wire.Message
	Close(now time.Duration)
}

const (
	// FullVisit is how long after it first enters a World a client has seen enough of it, on the world's clock.
	FullVisit = 20 * time.Second
	// FastestWorld bounds the Speed of a World, whose work has no end and grows with its speed.
	FastestWorld = 100
	// keptPerGuest is how many packets can be resent to a guest, of which there may be many, for days.
	keptPerGuest = 1 << 11
	// maxBacklog bounds the messages that wait for a client which asks for more than it can be sent.
	maxBacklog = 1 << 15
)

// visit is the feed of a client in a World. It goes on answering the client at every stage.
type visit struct {
	*Session
	guest  Guest
	sorter link.Sorter
	// backlog holds the world's messages that wait for room in a burst, or at a barrier. numbered counts all that it has held.
	backlog  []Step
	numbered uint32
	// undescribed is the player from its PlayerCreate until its CreateObject, and otherwise 0.
	undescribed wire.GUID
	// endsAt is when the visit is full.
	endsAt time.Duration
}

func (v *visit) worldTime(now time.Duration) time.Duration {
	return time.Duration(float64(now) * v.server.Speed)
}

func (v *visit) begin(now time.Duration) {
	v.conn.KeepOnly(keptPerGuest)
	v.stage, v.guest = choosing, v.server.World(v.account, v.worldTime(now))
}

func (v *visit) take(now time.Duration, whole transport.Message, _ *wire.Message) {
	v.sorter.Add(now, whole)
	v.deliver(now)
}

func (v *visit) deliver(now time.Duration) {
	v.sorter.Release(now, func(_ time.Duration, data []byte) {
		m, _ := wire.Decode(wire.Out, data) // the watch reports a flaw
		v.guest.Receive(m, v.worldTime(now))
	})
}

func (v *visit) advance(now time.Duration) {
	v.deliver(now)
	v.collect(now)
	if len(v.backlog) > maxBacklog {
		v.client.Notef("is sent away, since over %d messages wait for it", maxBacklog)
		v.stage = over
		return
	}
	for len(v.backlog) > 0 && !v.isAtBarrier(now) && v.forward(now, &v.backlog[0]) {
		v.backlog = v.backlog[1:]
	}
	if v.stage == playing && now >= v.endsAt {
		v.beginDraining(now)
	}
}

// collect moves all that the world has for the client to the backlog. The steps of the lobby get no number, so that no fault strikes them.
func (v *visit) collect(now time.Duration) {
	for m := v.guest.TakeMessage(v.worldTime(now)); m != nil; m = v.guest.TakeMessage(v.worldTime(now)) {
		if m.Kind.Is(wire.Lobby) || m.EndsSession() {
			v.backlog = append(v.backlog, Step{Message: m})
		} else if sent := asServed(m, false); sent != nil {
			v.numbered++
			v.backlog = append(v.backlog, Step{Message: sent, Record: v.numbered})
		}
	}
}

// forward sends a step, unless the burst has no room for it.
func (v *visit) forward(now time.Duration, step *Step) bool {
	if step.Record == 0 {
		v.conn.Send(now, 0, step.Message.Bytes())
	} else if !v.send(now, step) {
		return false
	}
	switch body := step.Message.Body.(type) {
	case *wire.CharacterList:
		v.conn.Send(now, 0, lobby.ServerName())
	case *wire.PlayerCreate:
		v.undescribed = body.Player
		v.enter(now)
	case *wire.CreateObject:
		if body.Object == v.undescribed {
			v.undescribed = 0
		}
	case *wire.LogOff:
		v.arrival, v.server.hasServed = arrival{}, true
	}
	return true
}

func (v *visit) enter(now time.Duration) {
	if v.stage == choosing {
		v.stage, v.endsAt = playing, now+time.Duration(float64(FullVisit)/v.server.Speed)
		v.client.Notef("enters the world")
	}
	v.EnteredAt = now
	v.expectLoginComplete(now, entering)
}

func (v *visit) isPlayerStillToCome() bool { return v.undescribed != 0 }

func (v *visit) end(now time.Duration) { v.guest.Close(v.worldTime(now)) }
