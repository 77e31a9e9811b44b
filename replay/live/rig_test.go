// Package live_test runs the server, the proxy and the client together, on a simulated network.
package live_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/live/hold"
	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/replay/live/network/networktest"
	"github.com/acreplay/acreplay/replay/live/proxy"
	"github.com/acreplay/acreplay/replay/live/udpclient"
	"github.com/acreplay/acreplay/replay/live/watch"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

type rig struct {
	networktest.World
	t *testing.T
}

// end is a server or a proxy.
type end struct {
	host  *networktest.Host
	pair  network.Pair
	watch *watch.Watch
}

func (r *rig) listen(c watch.Config) end {
	e := end{host: r.Host()}
	var err error
	e.pair, err = e.host.Listen(0)
	require.NoError(r.t, err)
	e.watch = watch.New(c)
	return e
}

func (r *rig) serve(c host.Config, record string) (end, *host.Server) {
	c.Speed = cmp.Or(c.Speed, 1)
	e := r.listen(watch.Config{Vantage: conduct.Server, Untimed: c.Speed != 1, Record: record})
	server := host.New(e.host, e.pair, e.watch, c)
	e.host.Start(server)
	return e, server
}

func (r *rig) proxy(to end, faults network.Faults, rules ...string) (end, *proxy.Proxy) {
	e, config := r.listen(watch.Config{Vantage: conduct.Proxy}), proxy.Config{Server: to.pair.Address, Faults: faults}
	for _, text := range rules {
		rule, err := hold.Parse(text)
		require.NoError(r.t, err)
		config.Holds = append(config.Holds, rule)
	}
	x := proxy.New(e.host, e.pair, e.watch, config)
	e.host.Start(x)
	return e, x
}

func (e end) finish(t *testing.T) watch.Result {
	e.host.Stop()
	result := e.watch.Finish()
	require.Empty(t, result.Errors)
	return result
}

// player is a client, with the messages of the world that it has handled.
type player struct {
	*udpclient.Client
	host    *networktest.Host
	handled []*wire.Message
	times   []time.Duration
}

func (r *rig) join(e end, bugs ...string) *player {
	planted, err := udpclient.Plant(bugs...)
	require.NoError(r.t, err)
	p := &player{host: r.Host()}
	p.Client, err = udpclient.New(p.host, e.pair.Address, planted)
	require.NoError(r.t, err)
	p.Handled = func(now time.Duration, m *wire.Message) {
		if !m.Kind.Is(wire.Lobby) && !transport.IsOutsideWorld(m.Bytes()) {
			p.handled, p.times = append(p.handled, m), append(p.times, now)
		}
	}
	p.host.Start(p.Client)
	return p
}

func (r *rig) untilDone(m network.Machine) {
	require.True(r.t, r.Run(time.Hour, m.IsDone))
	r.Wait(time.Second)
}

func scenario(t *testing.T, name string) *replay.Log {
	log, err := corpus.OpenScenario(name)
	require.NoError(t, err)
	return log
}

func scriptOf(t *testing.T, log *replay.Log) host.Script {
	script, err := host.NewScript(log, host.ScriptOptions{})
	require.NoError(t, err)
	return script
}

// textLog returns a log of inbound lines, a tenth of a second apart.
func textLog(t *testing.T, lines ...string) *replay.Log {
	text := `{"acreplay": 1, "names": {"player": "0x50000001"}}`
	for i, line := range lines {
		text += fmt.Sprintf("\n"+`{"t": %g, "in": %q}`, float64(i)/10, line)
	}
	log, err := replay.Parse("test", []byte(text))
	require.NoError(t, err)
	return log
}

func open(t *testing.T, path string) *replay.Log {
	log, err := replay.Open(path, replay.OpenOptions{})
	require.NoError(t, err)
	t.Cleanup(func() { log.Close() })
	return log
}

func causes(findings []invariants.Finding) (all []string) {
	for _, f := range findings {
		all = append(all, f.Cause)
	}
	return all
}

func names(messages []*wire.Message) (all []string) {
	for _, m := range messages {
		all = append(all, m.Name())
	}
	return all
}

// tally counts messages by their bytes.
func tally(messages []*wire.Message) map[string]int {
	counts := map[string]int{}
	for _, m := range messages {
		counts[string(m.Bytes())]++
	}
	return counts
}

func messagesOf(script host.Script) (all []*wire.Message) {
	for _, part := range script {
		for _, step := range part.Steps {
			if step.Message != nil {
				all = append(all, step.Message)
			}
		}
	}
	return all
}

func generated(t *testing.T, seed uint64) host.Script {
	script := scriptOf(t, fuzz.Session(rand.NewPCG(seed, 0), sim.Hello{}, ""))
	script.ShortenPauses(500 * time.Millisecond)
	return script
}
