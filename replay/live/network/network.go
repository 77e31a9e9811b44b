// Package network is all that the live commands know of sockets. A Machine is a pure function of the datagrams and
// times that it is given, so it runs as well on UDP as on the simulated network of the tests.
package network

import (
	"net/netip"
	"time"
)

// Socket names an open socket.
type Socket int

// Pair is two sockets on neighbouring ports, as a server has them (LIVE-1).
type Pair struct {
	Sockets [2]Socket
	// Address is that of the first.
	Address netip.AddrPort
}

// Port returns the address of the lower port of a pair, or of the second.
func Port(lower netip.AddrPort, isSecond bool) netip.AddrPort {
	if isSecond {
		return netip.AddrPortFrom(lower.Addr(), lower.Port()+1)
	}
	return lower
}

// Socket returns the pair's first socket, or its second.
func (p Pair) Socket(isSecond bool) Socket {
	if isSecond {
		return p.Sockets[1]
	}
	return p.Sockets[0]
}

// Peer is where a client listens. A router may give its traffic to each of a pair's ports another source port (LIVE-38).
type Peer struct {
	// Login sent the LoginRequest, and Response the ConnectResponse. Response is not valid until then.
	Login, Response netip.AddrPort
}

// Endpoint returns the one that can hear the lower port of a pair, or the second.
func (p Peer) Endpoint(isSecond bool) netip.AddrPort {
	if isSecond && p.Response.IsValid() {
		return p.Response
	}
	return p.Login
}

// Network is what a Machine may do. Only the machine calls it, once that runs.
type Network interface {
	// Listen opens a pair on a port, or for 0 on any that are free.
	Listen(port uint16) (Pair, error)
	// Open opens a socket from which to reach a host.
	Open(towards netip.Addr) (Socket, error)
	Close(Socket)
	// Send sends a datagram, or loses it as any network may. It keeps nothing.
	Send(from Socket, to netip.AddrPort, datagram []byte)
	// AddressFor returns the address at which a peer reaches the pairs.
	AddressFor(peer netip.Addr) netip.Addr
}

// Machine is a server, a proxy or a client. Its methods are called one at a time, with a time that never falls, and that is past 0 for any datagram.
type Machine interface {
	// Receive takes a datagram, which is valid during the call.
	Receive(now time.Duration, on Socket, from netip.AddrPort, datagram []byte)
	Tick(now time.Duration)
	IsDone() bool
	// Stop is the last call.
	Stop(now time.Duration)
}

// TickInterval is how often a Machine is told the time.
const TickInterval = 5 * time.Millisecond
