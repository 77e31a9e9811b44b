// Package udpclient is a small, correct client of the game's protocol, in which bugs can be planted. It logs in, enters the
// world with its first character, which it makes if there is none, and leaves all that follows to the core.
package udpclient

import (
	"bytes"
	"cmp"
	"fmt"
	"net/netip"
	"time"

	"github.com/acreplay/acreplay/replay/live/link"
	"github.com/acreplay/acreplay/replay/live/lobby"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	account, password = "test", "test"
	character         = "Tester"

	frame = 40 * time.Millisecond
	// portalTime is how long after it has all that it needs the client has arrived.
	portalTime = 200 * time.Millisecond
	// patience is how long it bears a server's silence.
	patience = 20 * time.Second
)

// Client is a network.Machine.
type Client struct {
	// Handled, if set, is called with each message that the client handles.
	Handled func(now time.Duration, m *wire.Message)
	// Err says why the client gave up, or is nil.
	Err error

	net     network.Network
	socket  network.Socket
	server  netip.AddrPort
	conn    *link.Conn
	bugs    Bugs
	core    *sim.Core
	entrant lobby.Entrant

	heardAt, frameAt time.Duration
	stay
}

// stay is what the client knows of one stay in the world.
type stay struct {
	player     wire.GUID
	lastAction uint32
	// hasBody and hasDescription say that the player's CreateObject and PlayerDescription have come.
	hasBody, hasDescription bool
	// arrivesAt is when to send LoginComplete, or 0.
	arrivesAt time.Duration
	// lastTeleport is the teleport stamp of the player's latest position, stale or not.
	lastTeleport wire.Stamp
}

// New returns a client of the server with this lower port.
func New(net network.Network, server netip.AddrPort, bugs Bugs) (*Client, error) {
	socket, err := net.Open(server.Addr())
	if err != nil {
		return nil, err
	}
	core, err := sim.New(sim.Config{})
	entrant := lobby.Entrant{Account: account, Name: character}
	return &Client{net: net, socket: socket, server: server, conn: link.Dial(account, password, bugs.link), bugs: bugs, core: core, entrant: entrant}, err
}

// Receive implements network.Machine.
func (c *Client) Receive(now time.Duration, _ network.Socket, from netip.AddrPort, datagram []byte) {
	if from != c.server && from != network.Port(c.server, true) {
		return
	}
	c.heardAt = now
	for _, whole := range c.conn.Receive(now, datagram) {
		m, _ := wire.Decode(wire.In, bytes.Clone(whole.Data)) // one that does not decode is a stub, which does nothing
		if c.Handled != nil {
			c.Handled(now, m)
		}
		c.handle(now, m)
	}
	c.flush()
}

func (c *Client) handle(now time.Duration, m *wire.Message) {
	wasComplete := c.hasBody && c.hasDescription
	if answer := c.entrant.Answer(m); answer != nil {
		c.send(now, wire.New(answer))
	}
	switch body := m.Body.(type) {
	case *wire.CharacterList:
		c.entrant.Account = cmp.Or(body.Account, account) // as the server spells it
		c.askToEnter(now)
	case *wire.CharacterError:
		c.takeRefusal(fmt.Sprintf("CharacterError %d", body.Error))
	case *wire.CharacterCreateResponse:
		if body.Result != wire.CharacterCreated {
			c.Err = fmt.Errorf("the account %q has no character, and the server refuses to make %q, with code %d", account, character, body.Result)
			return
		}
		c.askToEnter(now)
	case *wire.ServerReady:
		c.step(now, sim.Step{Kind: sim.StepReset, Player: c.player})
	case *wire.PlayerDescription:
		c.hasDescription = true
	case *wire.CreateObject:
		c.hasBody = c.hasBody || body.Object == c.player && !c.bugs.isSilentAtLogin
	case *wire.UpdatePosition:
		if body.Object == c.player {
			c.lastTeleport = body.TeleportStamp
		}
	case *wire.PlayerTeleport:
		if !c.bugs.isSilentAfterTeleport {
			c.arrivesAt = now + portalTime
		}
	}
	if !wasComplete && c.hasBody && c.hasDescription {
		c.arrivesAt = now + portalTime
	}
	if transport.Opcode(m.Bytes()) == lobby.OpInterrogation {
		c.answerInterrogation(now)
	}
	if m.Name() == "AccountBoot" {
		c.takeRefusal(m.Name())
	}
	c.step(now, sim.Step{Kind: sim.StepIn, Message: m})
}

func (c *Client) answerInterrogation(now time.Duration) {
	answer := lobby.Answer()
	if c.bugs.link.Has(link.NeverCuts) {
		const padded = 600 // or the bug would show only on a server that draws a long message
		answer = append(answer, make([]byte, padded-len(answer))...)
	}
	c.conn.Send(now, 0, answer)
}

// takeRefusal gives up if the server turns the client away before it is in the world.
func (c *Client) takeRefusal(how string) {
	switch {
	case c.hasDescription:
	case c.bugs.waitsAfterRefusal:
		c.bugs.waitsOnSilence = true
	default:
		c.Err = fmt.Errorf("the server refuses the login, with %s", how)
	}
}

func (c *Client) askToEnter(now time.Duration) {
	if c.entrant.Player != 0 {
		c.stay = stay{player: c.entrant.Player}
		c.send(now, wire.New(&wire.EnterWorldRequest{}))
	}
}

// step has the core take steps, and sends what it sends.
func (c *Client) step(now time.Duration, steps ...sim.Step) {
	err := c.core.Drive(steps, func(sent sim.Message) {
		m, _ := wire.Decode(wire.Out, bytes.Clone(sent.Bytes())) // the core's own are sound
		c.send(now, m)
	})
	if err != nil {
		c.Err = err
	}
}

func (c *Client) send(now time.Duration, m *wire.Message) {
	if _, isReport := m.Body.(*wire.AutonomousPosition); isReport && c.bugs.takesStaleStamps {
		m = m.Rewritten(func(m *wire.Message) { m.Body.(*wire.AutonomousPosition).Stamps.Teleport = c.lastTeleport })
	}
	if m.Wrapped {
		c.lastAction++
	}
	c.conn.Send(now, 0, m.Renumbered(c.lastAction).Bytes())
}

// Tick implements network.Machine.
func (c *Client) Tick(now time.Duration) {
	if c.heardAt == 0 {
		c.heardAt, c.frameAt = now, now
	}
	if now-c.frameAt >= frame {
		c.step(now, sim.Step{Kind: sim.StepEndFrame}, sim.Step{Kind: sim.StepAdvance, Length: now - c.frameAt})
		c.frameAt = now
	}
	if c.arrivesAt != 0 && now >= c.arrivesAt {
		c.arrivesAt = 0
		c.send(now, wire.NewAction(0, &wire.LoginComplete{}))
	}
	if now-c.heardAt > patience && !c.bugs.waitsOnSilence {
		c.Err = fmt.Errorf("nothing has come from %v for %v", c.server, patience)
	}
	c.conn.Tick(now)
	c.flush()
}

func (c *Client) flush() {
	for _, out := range c.conn.Drain() {
		c.net.Send(c.socket, network.Port(c.server, out.SecondPort), out.Data)
	}
}

// IsDone implements network.Machine.
func (c *Client) IsDone() bool { return c.Err != nil || c.conn.IsClosed() }

// Stop implements network.Machine.
func (c *Client) Stop(now time.Duration) {
	c.conn.Close(now)
	c.flush()
}
