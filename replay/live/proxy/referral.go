package proxy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/acreplay/acreplay/sim/wire/transport"
)

// maxRoutes bounds the pairs that are opened for referrals.
const maxRoutes = 64

// addressAt gives the offset of the address in each header that has one: a family, a big-endian port, and four bytes.
var addressAt = map[uint32]int{transport.FlagLogonServerAddr: 0, transport.FlagReferral: 8}

// redirect points the addresses in a packet at ports of our own, and reports whether it had any (LIVE-32).
func (x *Proxy) redirect(p *transport.Packet, peer netip.Addr) (isChanged bool) {
	for _, flag := range []uint32{transport.FlagLogonServerAddr, transport.FlagReferral} {
		header := bytes.Clone(p.Header(flag))
		if header == nil {
			continue
		}
		port, host := header[addressAt[flag]+2:][:2], header[addressAt[flag]+4:][:4]
		own, err := x.routeTo(netip.AddrPortFrom(netip.AddrFrom4([4]byte(host)), binary.BigEndian.Uint16(port)), peer)
		if err != nil {
			x.warn(fmt.Sprintf("a referral is passed on as it is, so a client that follows it leaves the proxy: %v", err))
			continue
		}
		binary.BigEndian.PutUint16(port, own.Port())
		copy(host, own.Addr().AsSlice())
		p.SetHeader(flag, header)
		isChanged = true
	}
	return isChanged
}

// routeTo returns the address at which a peer reaches one of the server's pairs through us.
func (x *Proxy) routeTo(server netip.AddrPort, peer netip.Addr) (netip.AddrPort, error) {
	host := x.net.AddressFor(peer)
	at := slices.IndexFunc(x.routes, func(r route) bool { return r.server == server })
	switch {
	case server.Addr() != x.Server.Addr():
		return netip.AddrPort{}, errors.New("it names another host than --server")
	case !host.Is4():
		return netip.AddrPort{}, errors.New("it has no room for the IPv6 address that the proxy listens on")
	case at < 0 && len(x.routes) == maxRoutes:
		return netip.AddrPort{}, fmt.Errorf("%d pairs of ports are open already", maxRoutes)
	case at < 0:
		pair, err := x.net.Listen(0)
		if err != nil {
			return netip.AddrPort{}, err
		}
		at, x.routes = len(x.routes), append(x.routes, route{pair, server})
	}
	return netip.AddrPortFrom(host, x.routes[at].pair.Address.Port()), nil
}
