package capture

import (
	"maps"
	"net/netip"
	"slices"

	"github.com/acreplay/acreplay/replay/internal/capture/container"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// The range of ports that servers use unless they are told otherwise.
const (
	firstServerPort = 9000
	lastServerPort  = 10013
)

// aclogClient is the address that aclog invents for the client.
var aclogClient = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), 12345)

// route says between whom a datagram went, and which way.
type route struct {
	client   clientKey
	server   netip.AddrPort
	outbound bool
	// numbered says that the client is known by a session number alone.
	numbered bool
}

// clientKey is zero in the formats that hold one client.
type clientKey struct {
	endpoint netip.AddrPort
	session  uint16
}

// findRoute reports false for a datagram that has no direction.
func findRoute(r *container.Record, ports []uint16) (route, bool) {
	var toServer, fromServer bool
	switch {
	case r.Direction != container.Unstated:
		return route{clientKey{session: r.Session}, r.Server, r.Direction == container.Out, r.Numbered}, true
	case len(ports) > 0:
		toServer, fromServer = inPairs(ports, r.Destination.Port()), inPairs(ports, r.Source.Port())
	case r.Source == aclogClient || r.Destination == aclogClient:
		toServer, fromServer = r.Source == aclogClient, r.Destination == aclogClient
	default:
		toServer, fromServer = isUsualPort(r.Destination.Port()), isUsualPort(r.Source.Port())
	}
	if toServer {
		return route{clientKey{endpoint: r.Source}, r.Destination, true, false}, !fromServer
	}
	return route{clientKey{endpoint: r.Destination}, r.Source, false, false}, fromServer
}

func isUsualPort(port uint16) bool { return port >= firstServerPort && port <= lastServerPort }

func inPairs(lowerPorts []uint16, port uint16) bool {
	return slices.Contains(lowerPorts, port) || port > 0 && slices.Contains(lowerPorts, port-1)
}

// portClues records, by port, the roles that the content of packets implies.
type portClues map[uint16]role

type role uint8

const (
	receivesAsServer role = 1 << iota // a login or a game action
	sendsHandshake
	sendsEvents
	actsAsClient
)

// add looks at a datagram without a direction, which parsed as p.
func (clues portClues) add(r *container.Record, p *transport.Packet) {
	if p.Length != len(r.Payload) {
		return // other protocols parse by chance, but hardly with the exact length
	}
	source, destination := r.Source.Port(), r.Destination.Port()
	mark := func(server uint16, as role, client uint16) {
		clues[server] |= as
		clues[client] |= actsAsClient
	}
	if p.Flags == transport.FlagLoginRequest && p.Sequence == 0 {
		mark(destination, receivesAsServer, source)
	}
	if p.Flags&transport.FlagConnectRequest != 0 {
		mark(source, sendsHandshake, destination)
	}
	for _, f := range p.Fragments {
		switch code := transport.Opcode(f.Data); {
		case f.Index == 0 && code == opGameAction:
			mark(destination, receivesAsServer, source)
		case f.Index == 0 && code == opGameEvent:
			mark(source, sendsEvents, destination)
		}
	}
}

// suggest returns the lower port of each server's pair. Clients send to the
// lower port; servers send from either, so their traffic alone gives a guess.
func (clues portClues) suggest() (ports []uint16, certain bool) {
	seen := slices.Sorted(maps.Keys(clues))
	lower := make(map[uint16]bool)
	covered := func(port uint16) bool { return lower[port] || port > 0 && lower[port-1] }
	for _, port := range seen {
		if clues[port]&receivesAsServer != 0 {
			lower[port] = true
		}
	}
	certain = len(lower) > 0
	for _, port := range seen {
		switch {
		case covered(port):
		case clues[port]&sendsHandshake != 0:
			lower[port], certain = true, false
		case clues[port]&sendsEvents != 0:
			lower[max(port, 1)-1], certain = true, false
		}
	}
	for _, port := range seen {
		if clues[port]&actsAsClient != 0 && covered(port) {
			certain = false
		}
	}
	return slices.Sorted(maps.Keys(lower)), certain
}
