package main

import (
	"fmt"
	"math"
	"net/netip"
	"time"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/replay/live/udpclient"
	"github.com/acreplay/acreplay/sim/wire"
)

type udpClientCommand struct {
	*app
	port   int
	bugs   []string
	traced bool
}

func newUDPClient(a *app) *cobra.Command {
	c := &udpClientCommand{app: a}
	long := `Udp-client is a small, correct client for 'serve', 'proxy' and 'conform --udp'
on this machine. It logs in as "test", makes a character if the account has none,
enters the world, and plays the core until the server ends the connection.
--bug plants a fault in it:
`
	for _, bug := range udpclient.All {
		long += fmt.Sprintf("\n  %-33s %s", bug.Name, bug.Fault)
	}
	cmd := &cobra.Command{
		Use:   "udp-client",
		Short: "Run a small client that speaks the game's protocol over UDP",
		Long:  long,
		Example: `  acreplay udp-client --trace
  acreplay conform --udp "acreplay udp-client --port {port} --bug never-asks"`,
		Args: exactly(),
		RunE: c.run,
	}
	cmd.Flags().IntVar(&c.port, "port", usualPort, "the server's lower `port`, on loopback")
	cmd.Flags().StringSliceVar(&c.bugs, "bug", nil, "plant the bug `name` (repeatable)")
	cmd.Flags().BoolVar(&c.traced, "trace", false, "list each message as it is handled")
	a.addJSONFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("trace", "json")
	return cmd
}

func (c *udpClientCommand) run(cmd *cobra.Command, _ []string) error {
	if c.port < 1 || c.port >= math.MaxUint16 {
		return fmt.Errorf("--port is %d: want 1 to %d", c.port, math.MaxUint16-1)
	}
	bugs, err := udpclient.Plant(c.bugs...)
	if err != nil {
		return err
	}
	udp := network.NewUDP(network.Loopback)
	defer udp.CloseAll()
	client, err := udpclient.New(udp, netip.AddrPortFrom(network.Loopback, uint16(c.port)), bugs)
	if err != nil {
		return err
	}
	handled := 0
	client.Handled = func(now time.Duration, m *wire.Message) {
		if handled++; c.traced {
			kept, _ := wire.Import(wire.In, m.Bytes()) // it shows as a stub
			c.out.Linef("%9.3f  %v", now.Seconds(), kept)
			_ = c.out.Flush() // run reports the error
		}
	}
	udp.Run(interruptible(cmd.Context()), client)
	c.printResult(map[string]int{"messages_in": handled}, func() {
		c.out.Linef("handled %s", words.Count(handled, "message"))
	})
	return client.Err
}
