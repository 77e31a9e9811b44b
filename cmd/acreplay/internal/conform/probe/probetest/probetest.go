// Package probetest runs the checks of 'conform --udp' against our own client, on a simulated network.
package probetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform/probe"
	"github.com/acreplay/acreplay/replay/live/network/networktest"
	"github.com/acreplay/acreplay/replay/live/udpclient"
)

// Client is the client of one trial, in a world of its own.
type Client struct {
	*udpclient.Client
	World networktest.World
	Host  *networktest.Host
	// Exit says how its program ended, once it has.
	Exit string
}

// Exited implements probe.Program.
func (c *Client) Exited() string { return c.Exit }

// Interrupt implements probe.Program.
func (c *Client) Interrupt() { c.Host.Stop() }

// Run runs the named checks, or all, on clients with planted bugs. It returns their results, and how long the slowest
// trial took. meddle, if set, is called as each trial begins.
func Run(t testing.TB, checks, bugs []string, meddle func(*Client)) (results []conform.Check, longest time.Duration) {
	suite, err := probe.Select(checks)
	require.NoError(t, err)
	planted, err := udpclient.Plant(bugs...)
	require.NoError(t, err)
	trials := suite.Trials()
	for _, trial := range trials {
		client := &Client{}
		server := client.World.Host()
		pair, err := server.Listen(0)
		require.NoError(t, err)
		client.Host = client.World.Host()
		client.Client, err = udpclient.New(client.Host, pair.Address, planted)
		require.NoError(t, err)
		client.Host.Start(client.Client)
		require.NoError(t, trial.Begin(server, pair, client))
		server.Start(trial)
		if meddle != nil {
			meddle(client)
		}
		require.True(t, client.World.Run(time.Hour, trial.IsDone))
		longest = max(longest, client.World.Now)
	}
	return suite.Report(trials), longest
}
