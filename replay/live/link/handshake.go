package link

import (
	"bytes"
	"encoding/binary"
	"errors"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	handshakeRetry = time.Second
	// keysBehind is how many packets late one may come, and still have its key found.
	keysBehind = 2 * transport.MaxHoles
)

// Why a datagram is no login. They hold nothing of its content.
var (
	errNotLogin = errors.New("it has no LoginRequest header")
	errChecksum = errors.New("its checksum is wrong")
	errNoName   = errors.New("its LoginRequest ends before the account's name")
)

// ReadLogin returns the account of a well-formed LoginRequest, given the datagram that p was parsed from.
func ReadLogin(p *transport.Packet, datagram []byte) (account string, err error) {
	switch {
	case p.Flags&transport.FlagLoginRequest == 0 || p.Overrun:
		return "", errNotLogin
	case p.Key(datagram) != 0:
		return "", errChecksum
	}
	login, err := wire.DecodeLogin(p.Header(transport.FlagLoginRequest))
	if err != nil {
		return "", errNoName
	}
	return login.Account, nil
}

// Accept returns a server's end, which answers the LoginRequests that it is given with these terms.
func Accept(terms transport.Connection) *Conn {
	c := newConn(false, serverPace)
	c.agree(terms)
	return c
}

// Dial returns a client's end, which logs in at its first Tick.
func Dial(account, password string, bugs Bugs) *Conn {
	c := newConn(true, clientPace)
	c.bugs, c.nextMessage, c.kept.Limit = bugs, 1, keptByClient
	c.login = wire.EncodeLogin(account, password)
	if bugs.Has(WrongVersion) {
		c.login = bytes.Replace(c.login, []byte("1802"), []byte("1801"), 1)
	}
	if bugs.Has(CountsMessagesFromZero) {
		c.nextMessage = 0
	}
	return c
}

func (c *Conn) agree(terms transport.Connection) {
	own, other := terms.SeedIn, terms.SeedOut
	if c.isClient {
		own, other = other, own
	}
	c.terms, c.state, c.lastSequence = terms, connecting, transport.FirstNumbered-1
	c.keysOut, c.keysIn = transport.NewKeyStream(own), transport.NewKeys(other, keysBehind)
	if c.bugs.Has(SkipsANumber) || c.bugs.Has(CountsLogins) && c.logins > 1 {
		c.lastSequence++
	}
}

func (c *Conn) repeatHandshake(now time.Duration) {
	if now < c.handshakeAt {
		return
	}
	c.handshakeAt = now + handshakeRetry
	if c.bugs.Has(NeverRetries) {
		c.handshakeAt = 1<<63 - 1
	}
	p := transport.Packet{Flags: transport.FlagConnectResponse, Cookie: c.terms.Cookie}
	if c.state == loggingIn {
		p = transport.Packet{}
		p.SetHeader(transport.FlagLoginRequest, c.login)
		c.logins++
	}
	c.emit(now, &p, 0)
}

// takeHandshake never answers once the connection is open, since a client might then restart its keys (LIVE-2).
func (c *Conn) takeHandshake(now time.Duration, p *transport.Packet) {
	switch {
	case c.isClient && c.state == loggingIn && p.Flags&transport.FlagConnectRequest != 0:
		c.agree(p.Connection)
		c.handshakeAt = now
		c.repeatHandshake(now)
	case c.isClient || c.state != connecting:
	case p.Flags&transport.FlagLoginRequest != 0:
		c.emit(now, &transport.Packet{Flags: transport.FlagConnectRequest, Connection: c.terms, TimeSync: gameTime(now)}, 0)
	case p.Flags&transport.FlagConnectResponse != 0 && p.Cookie == c.terms.Cookie:
		c.begin(now)
		c.SendTimeSync(now)
	}
}

func (c *Conn) begin(now time.Duration) {
	c.state, c.acknowledgeAt, c.timeSyncAt = open, now+c.pace.acknowledge, now+c.pace.timeSync
}

// gameTime returns the seconds on a server's clock, which has run for some years.
func gameTime(now time.Duration) float64 { return 300e6 + now.Seconds() }

// echo answers an EchoRequest: the client's own time, and a holding time of 0.
func (c *Conn) echo(now time.Duration, request []byte) {
	const leastApart = 100 * time.Millisecond
	if now < c.echoAt {
		return
	}
	c.echoAt = now + leastApart
	var answer keptPacket
	answer.SetHeader(transport.FlagEchoResponse, binary.LittleEndian.AppendUint32(append([]byte(nil), request...), 0))
	c.sendNumbered(now, answer)
}
