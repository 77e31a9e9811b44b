package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"sync"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/replay/live/hold"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/replay/live/proxy"
	"github.com/acreplay/acreplay/replay/live/watch"
)

const (
	// proxyPort leaves the usual ports to a server on the same machine.
	proxyPort = 9100
	// backlog is how many datagrams may wait to be judged before forwarding waits too.
	backlog = 1 << 14
)

type proxyCommand struct {
	liveFlags
	server string
	holds  []string
}

func newProxy(a *app) *cobra.Command {
	c := &proxyCommand{liveFlags: liveFlags{app: a}}
	cmd := &cobra.Command{
		Use:   "proxy --server HOST:PORT",
		Short: "Stand between clients and their server: record, check, and force a race",
		Long: `Proxy forwards each client's traffic to one server, records it with no sniffer,
and judges the client and the server as they play. Point the client at the
proxy's port. Neither the account nor any chat is recorded.

--hold delays a message of the server's until another has passed, or for a time,
and neither end sees a gap. 'races' prints the rule for each race that it finds:

  MESSAGE [until MESSAGE] [for TIME]

A MESSAGE is a name as 'show' prints it, with any of its fields. guid= is the
object that it is about, and nth= picks one of the messages that match. With
"until", the time is the limit: 5s unless it is given.`,
		Example: `  acreplay proxy --server 127.0.0.1:9000 --record session.acr
  acreplay proxy --server 127.0.0.1:9000 --hold "DeleteObject until CreateObject"
  acreplay proxy --server 127.0.0.1:9000 --hold "UpdatePosition guid=0x50000001 for 0.5s"`,
		Args: exactly(),
		RunE: c.run,
	}
	cmd.Flags().StringVar(&c.server, "server", "", "forward to this `host:port`, the lower of the server's two")
	cmd.Flags().StringArrayVar(&c.holds, "hold", nil, "hold the messages that this `rule` picks (repeatable)")
	c.register(cmd, proxyPort)
	return cmd
}

func (c *proxyCommand) run(cmd *cobra.Command, _ []string) error {
	config, err := c.config(cmd)
	if err != nil {
		return err
	}
	udp, pair, err := c.open()
	if err != nil {
		return err
	}
	defer udp.CloseAll()
	if isOwn(pair, config.Server) {
		return fmt.Errorf("--server %s is the proxy's own address; give the proxy another --port", c.server)
	}
	w := c.newWatch(watch.Config{Vantage: conduct.Proxy})
	ctx := interruptible(cmd.Context())
	c.announce(pair, "for the server "+c.server)
	x := forward(ctx, udp, pair, w, config)

	summary := present.Live{Ignored: x.Ignored, Held: map[string]int{}}
	for _, rule := range config.Holds {
		if summary.Held[rule.String()] = x.Held[rule]; x.Held[rule] == 0 {
			c.omit(fmt.Errorf("no message matched --hold %q, so its race was not forced", rule))
		}
	}
	if len(x.Held) > 0 {
		summary.Notes = append(summary.Notes, "The client's side is judged, so a finding against the server may be what --hold has forced.")
	}
	c.conclude("proxy", w.Finish(), summary)
	return nil
}

// forward runs a proxy until ctx ends. The watch works beside it, so that no datagram waits for a rule or a disk.
func forward(ctx context.Context, udp *network.UDP, pair network.Pair, w *watch.Watch, config proxy.Config) *proxy.Proxy {
	queue := make(chan func(), backlog)
	var watching sync.WaitGroup
	watching.Go(func() {
		for work := range queue {
			work()
		}
	})
	config.Later = func(work func()) { queue <- work }
	x := proxy.New(udp, pair, w, config)
	udp.Run(ctx, x)
	close(queue)
	watching.Wait()
	return x
}

func (c *proxyCommand) config(cmd *cobra.Command) (proxy.Config, error) {
	config := proxy.Config{Faults: c.faults}
	if c.server == "" {
		return config, usageError(cmd, errors.New("--server is missing"))
	}
	for _, text := range c.holds {
		rule, err := hold.Parse(text)
		if err != nil {
			return config, fmt.Errorf("--hold %q: %w", text, err)
		}
		config.Holds = append(config.Holds, rule)
	}
	address, err := net.ResolveUDPAddr("udp", c.server)
	if err != nil {
		return config, fmt.Errorf("--server %s: %w; want a host and a port, such as 127.0.0.1:9000", c.server, err)
	}
	config.Server = netip.AddrPortFrom(address.AddrPort().Addr().Unmap(), uint16(address.Port))
	if host := config.Server.Addr(); !host.IsValid() || host.IsUnspecified() || address.Port == 0 || address.Port == math.MaxUint16 {
		return config, fmt.Errorf("--server is %s: want a host and the lower of its two ports, such as 127.0.0.1:9000", c.server)
	}
	return config, nil
}

// isOwn reports whether datagrams for a server would come back to a pair.
func isOwn(pair network.Pair, server netip.AddrPort) bool {
	own := pair.Address
	apart := int(own.Port()) - int(server.Port())
	return apart >= -1 && apart <= 1 && (own.Addr() == server.Addr() || own.Addr().IsUnspecified() && server.Addr().IsLoopback())
}
