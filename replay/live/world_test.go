package live_test

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/replay/live/link"
	"github.com/acreplay/acreplay/replay/live/lobby"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

func hosted(w *world.World) host.World {
	return func(account string, now time.Duration) host.Guest { return w.Connect(account, now) }
}

func town(seed uint64) host.World { return hosted(world.NewTown(seed, 0)) }

// worldWithPace returns a town in which things happen about so often, or for 0 an empty world with no characters.
func worldWithPace(pace time.Duration) host.World {
	return hosted(world.New(rand.New(rand.NewPCG(1, 0)), world.Config{Pace: pace}))
}

// puppet is a client that enters the world, and then sends what a test tells it to.
type puppet struct {
	*rig
	lobby.Entrant
	net     network.Network
	socket  network.Socket
	server  netip.AddrPort
	conn    *link.Conn
	actions uint32
	heard   []*wire.Message
}

func (r *rig) enter(e end, account string) *puppet {
	h := r.Host()
	socket, err := h.Open(network.Loopback)
	require.NoError(r.t, err)
	p := &puppet{rig: r, Entrant: lobby.Entrant{Account: account}, net: h, socket: socket, server: e.pair.Address, conn: link.Dial(account, "secret", 0)}
	h.Start(p)
	r.Wait(time.Second)
	p.do(&wire.EnterWorldRequest{})
	p.do(&wire.LoginComplete{})
	return p
}

func (p *puppet) Receive(now time.Duration, _ network.Socket, _ netip.AddrPort, datagram []byte) {
	for _, whole := range p.conn.Receive(now, datagram) {
		m, err := wire.Decode(wire.In, bytes.Clone(whole.Data))
		require.NoError(p.t, err)
		p.heard = append(p.heard, m)
		if answer := p.Answer(m); answer != nil {
			p.send(answer)
		}
	}
}

func (p *puppet) Tick(now time.Duration) {
	p.conn.Tick(now)
	for _, out := range p.conn.Drain() {
		p.net.Send(p.socket, network.Port(p.server, out.SecondPort), out.Data)
	}
}

func (p *puppet) IsDone() bool       { return p.conn.IsClosed() }
func (p *puppet) Stop(time.Duration) {}

func (p *puppet) send(body wire.Body) {
	m := wire.Build(body, 0, p.actions+1)
	if m.Wrapped {
		p.actions++
	}
	p.conn.Send(p.Now, 0, m.Bytes())
}

// do sends a message, and waits out any animation.
func (p *puppet) do(body wire.Body) {
	p.send(body)
	p.Wait(3 * time.Second)
}

// heardOf returns the bodies of one type that a puppet has been sent.
func heardOf[T wire.Body](p *puppet) (bodies []T) {
	for _, m := range p.heard {
		if body, ok := m.Body.(T); ok {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

// newest returns the last thing of a name that was described.
func (p *puppet) newest(name string) wire.GUID {
	for _, create := range slices.Backward(heardOf[*wire.CreateObject](p)) {
		if create.Weenie.Name == name {
			return create.Object
		}
	}
	require.Fail(p.t, "nothing was described as "+name)
	return 0
}

func (p *puppet) wasHanded(item wire.GUID) bool {
	return slices.ContainsFunc(heardOf[*wire.PutObjInContainer](p), func(put *wire.PutObjInContainer) bool {
		return put.Item == item && put.Container == p.Player
	})
}

func TestClientsOfOneWorldPickUpTradeAndShop(t *testing.T) {
	r := &rig{t: t}
	e, _ := r.serve(host.Config{World: worldWithPace(time.Hour), Faults: everyFault}, "")
	a, b := r.enter(e, "a"), r.enter(e, "b")
	a.do(&wire.Talk{Text: "@ci 297"})
	ring := a.newest("Ring")
	a.do(&wire.DropItem{Item: ring})
	require.Equal(t, ring, b.newest("Ring"), "the other sees the drop")
	b.do(&wire.PutItemInContainer{Item: ring, Container: b.Player})
	require.True(t, b.wasHanded(ring))

	a.heard = nil
	b.do(&wire.OpenTradeNegotiations{Partner: a.Player})
	b.do(&wire.OfferItem{Item: ring})
	b.do(&wire.AcceptOffer{Partner: a.Player})
	require.False(t, a.wasHanded(ring))
	a.do(&wire.AcceptOffer{Partner: b.Player})
	require.True(t, a.wasHanded(ring))

	merchant := b.newest("Merchant")
	b.do(&wire.Use{Item: merchant})
	shop := heardOf[*wire.VendorInfo](b)[0]
	for _, create := range heardOf[*wire.CreateObject](b) {
		const notUsable = 1
		switch described := create.Weenie; create.Object {
		case merchant:
			assert.Zero(t, described.Usable&notUsable, "a client uses nothing that is marked so")
			assert.NotZero(t, described.Behavior&wire.BehaviorVendor)
		case ring:
			assert.NotZero(t, described.ItemType&shop.ItemTypes, "a client offers only what the vendor deals in")
		}
	}
	ware := shop.Wares[0]
	b.heard = nil
	b.do(&wire.Buy{Vendor: merchant, Wares: []wire.Ware{{Item: ware.Item, Amount: 1}}})
	assert.True(t, b.wasHanded(b.newest(ware.Weenie.Name)))
}

func TestAWorldHearsRequestsInTheOrderOfTheirNumbers(t *testing.T) {
	r := &rig{t: t}
	e, _ := r.serve(host.Config{World: worldWithPace(time.Hour)}, "")
	p := r.enter(e, "a")
	r.Overhear = func(_, _ netip.AddrPort, datagram []byte) bool {
		return bytes.Contains(datagram, []byte("@ci 297")) && datagram[4]&transport.FlagResent == 0
	}
	p.heard = nil
	p.send(&wire.Talk{Text: "@ci 297"})
	p.do(&wire.Talk{Text: "@ci 350"})
	assert.Less(t, p.newest("Ring"), p.newest("Sword"))
}

func TestATownBlamesNoCorrectClientAndEndsOnceItIsVisited(t *testing.T) {
	for seed := range uint64(24) {
		r, speed := &rig{t: t}, []float64{1, 4, 1e6}[seed%3]
		e, server := r.serve(host.Config{World: town(seed), Speed: speed, Once: true, Barrier: seed%2 == 0, Faults: network.Faults{Loss: 0.05, Repeat: 0.05, Reorder: 0.05, Seed: seed}}, "")
		p := r.join(e)
		require.True(t, r.Run(70*time.Second, server.IsDone), "seed %d", seed)
		assert.Greater(t, r.Now.Seconds(), 20/speed, "seed %d", seed)
		assert.Greater(t, len(p.handled), 30, "seed %d", seed)
		assert.Empty(t, causes(e.finish(t).Findings), "seed %d", seed)
	}
}

func TestOnceAlsoEndsWhenTheClientIsBackInTheLobby(t *testing.T) {
	r := &rig{t: t}
	e, server := r.serve(host.Config{World: worldWithPace(time.Hour), Once: true}, "")
	p := r.enter(e, "a")
	p.do(&wire.LogOffRequest{})
	require.False(t, server.IsDone(), "a logout takes 6 s")
	r.Wait(4 * time.Second)
	assert.True(t, server.IsDone())
	assert.Len(t, heardOf[*wire.LogOff](p), 1)
	assert.Empty(t, e.finish(t).Findings)
}

func TestWhatHappensInATownFollowsFromTheSeed(t *testing.T) {
	happenings := func(seed uint64, late time.Duration) []string {
		r := &rig{t: t}
		e, _ := r.serve(host.Config{World: town(seed)}, "")
		r.Wait(late)
		p := r.join(e)
		r.Wait(30 * time.Second)
		// Positions also answer the client's own reports, which depend on timing.
		return slices.DeleteFunc(names(p.handled), func(name string) bool { return name == "UpdatePosition" || name == "UpdateMotion" })[:40]
	}
	assert.Equal(t, happenings(1, 0), happenings(1, 7*time.Second))
	assert.NotEqual(t, happenings(1, 0), happenings(2, 0))
}

func TestTheClientsOfAWorldAreJudged(t *testing.T) {
	for bug, cause := range map[string]string{
		"no-login-complete-at-login": "login-complete/CharacterEnterWorld/missing",
		"wrong-id":                   "packet-address/packet/id",
	} {
		r := &rig{t: t}
		e, server := r.serve(host.Config{World: town(1), Once: true}, "")
		r.join(e, bug)
		r.untilDone(server)
		assert.Contains(t, causes(e.finish(t).Findings), cause)
	}
}

func TestAClientMayLeaveAWorldInSilenceOnlyAfterAFullVisit(t *testing.T) { // LIVE-25, LIVE-29
	causesAfter := func(stay time.Duration, seed uint64) []string {
		r := &rig{t: t}
		e, server := r.serve(host.Config{World: town(seed), Barrier: seed%2 == 0, Faults: network.Faults{Loss: 0.1, Seed: seed}}, "")
		p := r.join(e)
		r.Wait(stay)
		require.False(t, p.IsDone())
		require.Less(t, r.Now-p.times[len(p.times)-1], 10*time.Second, "things still happen")
		p.host.Kill()
		r.Wait(70 * time.Second)
		require.Nil(t, server.Latest())
		return causes(e.finish(t).Findings)
	}
	assert.Contains(t, causesAfter(5*time.Second, 1), "client-dead/connection/silent")
	for seed := range uint64(8) {
		assert.Empty(t, causesAfter(2*time.Minute, seed), "seed %d", seed)
	}
}

func TestAClientIsStillJudgedAfterAFullVisit(t *testing.T) {
	r := &rig{t: t}
	e, server := r.serve(host.Config{World: worldWithPace(time.Hour)}, "")
	p := r.enter(e, "a")
	require.True(t, r.Run(time.Minute, server.Latest().IsServed))
	p.do(&wire.Talk{Text: "@teleloc 0x3656001C 84 84 0"})
	r.Wait(35 * time.Second)
	assert.Equal(t, []string{"login-complete/PlayerTeleport/missing"}, causes(e.finish(t).Findings))

	r = &rig{t: t}
	e, server = r.serve(host.Config{World: town(1)}, "")
	r.join(e, "never-asks")
	r.Wait(time.Minute)
	require.True(t, server.Latest().IsServed())
	server.Faults.Loss = 0.3
	r.Wait(20 * time.Second)
	assert.Contains(t, causes(e.finish(t).Findings), "never-asks/packet/gap")
}

func TestAClientWithNoCharacterMakesOne(t *testing.T) {
	r := &rig{t: t}
	e, _ := r.serve(host.Config{World: worldWithPace(0)}, "")
	p := r.join(e)
	r.Wait(time.Second)
	assert.Contains(t, names(p.handled), "PlayerCreate")
	assert.Empty(t, e.finish(t).Findings)
}

// stubbornGuest refuses every new character.
type stubbornGuest struct{ host.Guest }

func (g stubbornGuest) TakeMessage(by time.Duration) *wire.Message {
	const nameInUse = 3
	m := g.Guest.TakeMessage(by)
	if m != nil && m.Name() == "CharacterCreateResponse" {
		return wire.New(&wire.CharacterCreateResponse{Result: nameInUse})
	}
	return m
}

func TestAClientWhoseCharacterIsRefusedSaysSo(t *testing.T) {
	r, empty := &rig{t: t}, worldWithPace(0)
	e, _ := r.serve(host.Config{World: func(account string, now time.Duration) host.Guest { return stubbornGuest{empty(account, now)} }}, "")
	p := r.join(e)
	r.Wait(time.Second)
	assert.ErrorContains(t, p.Err, `refuses to make "Tester", with code 3`)
}

// floodingGuest has a message for each microsecond.
type floodingGuest struct {
	host.Guest
	at time.Duration
}

func (g *floodingGuest) TakeMessage(by time.Duration) *wire.Message {
	if g.at += time.Microsecond; g.at > by {
		return nil
	}
	return wire.New(&wire.DeleteObject{Object: 0x80000001})
}

func TestAClientThatFallsFarBehindIsSentAway(t *testing.T) {
	r, empty := &rig{t: t}, worldWithPace(0)
	e, _ := r.serve(host.Config{World: func(account string, now time.Duration) host.Guest { return &floodingGuest{empty(account, now), now} }}, "")
	p := r.join(e)
	assert.True(t, r.Run(time.Second, p.IsDone))
	assert.LessOrEqual(t, len(p.handled), 150)
}
