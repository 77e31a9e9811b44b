package bots_test

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/fuzz/bots/botstest"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/sim/wire"
)

func TestBotsSendOnlyToTheServerAndCloseTheirSockets(t *testing.T) {
	var server botstest.Server
	isServer := func(a netip.AddrPort) bool { return a == botstest.Address || a == network.Port(botstest.Address, true) }
	server.Network.Overhear = func(from, to netip.AddrPort, _ []byte) bool {
		require.True(t, isServer(from) || isServer(to), "%v sends to %v", from, to)
		return false
	}
	result, err := server.Play(bots.Config{Server: botstest.Address, Groups: 2, Episodes: 2})
	require.NoError(t, err)
	assert.Equal(t, 2, result.Episodes)
	assert.Equal(t, 2, server.Network.Sockets(), "only the server's are left")
}

// The network is simulated, so nothing would leave the process even if the refusal failed.
func TestAServerElsewhereIsSentNothingUnlessItIsTheUsersOwn(t *testing.T) {
	for _, isOwn := range []bool{false, true} {
		var server botstest.Server
		sent := 0
		server.Network.Overhear = func(_, _ netip.AddrPort, _ []byte) bool { sent++; return true }
		_, err := server.Play(bots.Config{Server: netip.MustParseAddrPort("192.0.2.1:9000"), IsOwn: isOwn, Episodes: 1})
		if isOwn {
			assert.ErrorContains(t, err, "no server answers")
			assert.Positive(t, sent)
		} else {
			assert.ErrorContains(t, err, "is not on loopback")
			assert.Zero(t, sent)
		}
	}
}

func TestASearchEndsWithOneFindingWhenTheServerStops(t *testing.T) {
	for name, stop := range map[string]func(*botstest.Server){"dies": (*botstest.Server).Die, "hangs": (*botstest.Server).Hang} {
		var server botstest.Server
		merges := 0
		server.Intercept = func(request *wire.Message) ([]*wire.Message, bool) {
			if _, isMerge := request.Body.(*wire.StackableMerge); isMerge {
				if merges++; merges == 10 {
					stop(&server)
				}
			}
			return nil, false
		}
		result, err := server.Play(bots.Config{Server: botstest.Address, Groups: 3, Episodes: 100, Seed: 1})
		require.NoError(t, err, name)
		require.Equal(t, []string{"server-alive"}, rulesOf(result), name)
		assert.Len(t, result.Findings[0].Suspects, 2, "each other group had an episode under way")
		assert.Less(t, result.Episodes, 100, name)
	}
}
