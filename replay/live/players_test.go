package live_test

import (
	"net/netip"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/replay/live/proxy"
	"github.com/acreplay/acreplay/replay/live/udpclient"
	"github.com/acreplay/acreplay/replay/live/watch"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// router gives a client's traffic to the second port another source port, and lets in only what answers each.
type router struct {
	network.Network
	network.Machine
	lower   netip.AddrPort
	sockets [2]network.Socket
}

func (r *router) Open(towards netip.Addr) (socket network.Socket, err error) {
	for i := range r.sockets {
		if r.sockets[i], err = r.Network.Open(towards); err != nil {
			return 0, err
		}
	}
	return r.sockets[0], nil
}

func (r *router) socketFor(port netip.AddrPort) network.Socket {
	return r.sockets[port.Port()-r.lower.Port()]
}

func (r *router) Send(_ network.Socket, to netip.AddrPort, datagram []byte) {
	r.Network.Send(r.socketFor(to), to, datagram)
}

func (r *router) Receive(now time.Duration, on network.Socket, from netip.AddrPort, datagram []byte) {
	if on == r.socketFor(from) {
		r.Machine.Receive(now, on, from, datagram)
	}
}

func TestAPlayerWithTwoSourcePortsIsServed(t *testing.T) { // LIVE-38
	for _, isProxied := range []bool{false, true} {
		r, script := &rig{t: t}, scriptOf(t, scenario(t, "bow"))
		e, server := r.serve(host.Config{Script: script, Once: true}, "")
		if isProxied {
			e, _ = r.proxy(e, network.Faults{})
		}
		host := r.Host()
		behind := &router{Network: host, lower: e.pair.Address}
		client, err := udpclient.New(behind, e.pair.Address, udpclient.Bugs{})
		require.NoError(t, err)
		behind.Machine = client
		host.Start(behind)
		r.untilDone(server)
		assert.Equal(t, script.Messages(), server.Sent, "proxied: %v", isProxied)
		assert.Equal(t, 1, e.finish(t).Clients)
	}
}

func TestAProxyRecordsNoPing(t *testing.T) { // LIVE-37
	r, path := &rig{t: t}, filepath.Join(t.TempDir(), "session.acr")
	upstream := r.listen(watch.Config{})
	e := r.listen(watch.Config{Vantage: conduct.Proxy, Record: path})
	e.host.Start(proxy.New(e.host, e.pair, e.watch, proxy.Config{Server: upstream.pair.Address}))
	r.Overhear = func(from, to netip.AddrPort, _ []byte) bool {
		if to == upstream.pair.Address {
			request := transport.Packet{Flags: transport.FlagConnectRequest, Connection: transport.Connection{Cookie: 1}}
			refusal := transport.Fragment{Count: 1, Data: wire.New(&wire.CharacterError{}).Bytes()}
			upstream.host.Send(upstream.pair.Sockets[0], from, request.Append(nil, 0))
			upstream.host.Send(upstream.pair.Sockets[0], from, keyedPacket(2, 0, transport.NewKeyStream(0).Next(), refusal))
		}
		return false
	}
	launcher := r.Host()
	socket, err := launcher.Open(network.Loopback)
	require.NoError(t, err)
	launcher.Send(socket, e.pair.Address, login("acservertracker"))
	r.Wait(time.Minute)
	assert.Zero(t, e.finish(t).Clients)
	assert.NoFileExists(t, path)
}

func TestTwoRunsOnOnePathKeepBothRecordings(t *testing.T) {
	r, path, script := &rig{t: t}, filepath.Join(t.TempDir(), "session.acr"), scriptOf(t, scenario(t, "bow"))
	first, server := r.serve(host.Config{Script: script, Once: true}, path)
	second, _ := r.serve(host.Config{Script: script, Once: true}, path)
	r.join(first)
	r.join(second)
	r.untilDone(server)
	recordings := slices.Concat(first.finish(t).Recordings, second.finish(t).Recordings)
	require.Equal(t, []string{path, watch.Numbered(path, 2)}, recordings)
	for _, recording := range recordings {
		records, problems, err := open(t, recording).Records()
		require.NoError(t, err)
		assert.Empty(t, problems)
		assert.Greater(t, len(records), script.Messages())
	}
}
