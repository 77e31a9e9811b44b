package bots_test

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/replay/live/network/networktest"
	"github.com/acreplay/acreplay/replay/live/watch"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// playOverLossyNetwork has bots play a world as serve hosts it, while 2% of all datagrams are lost each way.
func playOverLossyNetwork(t *testing.T, w *world.World, config bots.Config) *bots.Result {
	random := rand.New(rand.NewPCG(config.Seed, 0))
	return playOverNetwork(t, w, config, func([]byte) bool { return random.Float64() < 0.02 })
}

func playOverNetwork(t *testing.T, w *world.World, config bots.Config, loses func(datagram []byte) bool) *bots.Result {
	lost := 0
	net := &networktest.World{Overhear: func(_, _ netip.AddrPort, datagram []byte) bool {
		isLost := loses(datagram)
		if isLost {
			lost++
		}
		return isLost
	}}
	serverHost, botsHost := net.Host(), net.Host()
	pair, err := serverHost.Listen(0)
	require.NoError(t, err)
	connect := func(account string, now time.Duration) host.Guest { return w.Connect(account, now) }
	serverHost.Start(host.New(serverHost, pair, watch.New(watch.Config{Vantage: conduct.Server}), host.Config{World: connect, Speed: 1}))
	config.Server = pair.Address
	client := bots.NewClient(botsHost, config)
	botsHost.Start(client)
	require.True(t, net.Run(time.Hour, client.IsDone))
	botsHost.Stop()
	result, err := client.Result()
	require.NoError(t, err)
	require.Positive(t, lost)
	return result
}

func TestLostPacketsBlameNoCorrectServer(t *testing.T) {
	for name, w := range map[string]*world.World{
		"a town":                        world.NewTown(1, 0),
		"a world with no character yet": world.New(rand.New(rand.NewPCG(1, 0)), world.Config{}),
	} {
		result := playOverLossyNetwork(t, w, bots.Config{Seed: 1, Groups: 4, Episodes: 20})
		assert.Empty(t, result.Findings, name)
		assert.Empty(t, result.Uncounted, name)
		assert.Equal(t, 4, result.Groups, name)
		assert.Equal(t, 20, result.Episodes, name)
	}
}

func TestLostPacketsHideNoPlantedBug(t *testing.T) {
	bugs, err := world.Plant("splits-whole")
	require.NoError(t, err)
	result := playOverLossyNetwork(t, world.NewTown(1, bugs), bots.Config{Seed: 1, Groups: 4, Episodes: 20})
	require.Len(t, result.Findings, 1)
	assert.Equal(t, rule.InvalidRefused, result.Findings[0].Rule)
	assert.Contains(t, result.Findings[0].Cause, "whole-stack")
	assert.True(t, result.Findings[0].IsShrunk)
}

func TestACommandIsNotTakenForIgnoredWhenItAndItsEffectAreBothLost(t *testing.T) {
	toLose := []string{"@create", "Ring", "Ring"} // each of the two bots is told of the ring
	result := playOverNetwork(t, world.New(rand.New(rand.NewPCG(1, 0)), world.Config{}), bots.Config{Groups: 1, Episodes: 1}, func(datagram []byte) bool {
		isLost := len(toLose) > 0 && bytes.Contains(datagram, []byte(toLose[0]))
		if isLost {
			toLose = toLose[1:]
		}
		// A bare acknowledgement might show the loss in time, by luck.
		var p transport.Packet
		return isLost || p.Parse(datagram) == nil && p.Flags == transport.FlagAcknowledge
	})
	assert.Equal(t, 1, result.Episodes)
}
