package main

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/acreplay/acreplay/replay/live/link"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	crowd = 50
	// Each client is sent a message of the generated traffic at this interval, and sends a TimeSync for every fourth.
	sendInterval = 25 * time.Millisecond
	trafficTime  = 4 * time.Second
)

func proxyRow(l *lab) ([]line, error) {
	var medians [2]sample
	lost, sent := 0, 0
	for range l.repeats {
		for side, isProxied := range []bool{true, false} {
			x, err := l.exchange(isProxied)
			if err != nil {
				return nil, err
			}
			if medians[side] = append(medians[side], x.delays.median()); isProxied {
				lost, sent = lost+len(x.underWay), sent+len(x.underWay)+len(x.delays)
			}
		}
	}
	through, direct := medians[0].median(), medians[1].median()
	return []line{
		{"The median datagram of 50 clients through `proxy --record` against directly: time added", span(through), span(direct), (through - direct) * 1000, " ms", atMost(1)},
		{"The same: datagrams lost", fmt.Sprintf("%d of %d", lost, sent), "", float64(lost), "", atMost(0)},
	}, nil
}

// exchange is a server and its clients in this process, so that one clock times each numbered packet.
type exchange struct {
	sync.Mutex
	began    time.Time
	ports    [2]*net.UDPConn
	guests   []*guest
	underWay map[flight]time.Time
	delays   sample
	readers  sync.WaitGroup
}

type flight struct {
	guest, sequence uint32
	outbound        bool
}

// guest holds both ends of one connection.
type guest struct {
	id             uint32
	client, server *link.Conn
	socket         *net.UDPConn
	// seenAs is where the server gets its datagrams from.
	seenAs netip.AddrPort
	town   *town
}

func (l *lab) exchange(isProxied bool) (x *exchange, err error) {
	x = &exchange{began: time.Now(), underWay: map[flight]time.Time{}}
	defer x.close()
	target, err := x.listen()
	if err != nil {
		return nil, err
	}
	if isProxied {
		var stop func() error
		if target, stop, err = l.startProxy(target); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, stop()) }()
	}
	for range crowd {
		if err := x.admit(target); err != nil {
			return nil, err
		}
	}
	for at, turn := time.Now(), 0; turn < crowd*int(trafficTime/sendInterval); turn++ {
		time.Sleep(time.Until(at.Add(time.Duration(turn) * sendInterval / crowd)))
		x.Lock()
		g, now := x.guests[turn%crowd], time.Since(x.began)
		if g.server.Send(now, 0, g.town.next().Bytes()); turn/crowd%4 == 0 {
			g.client.SendTimeSync(now)
		}
		x.flush(g, target)
		x.Unlock()
	}
	time.Sleep(200 * time.Millisecond)
	return x, nil
}

func (l *lab) startProxy(server netip.AddrPort) (address netip.AddrPort, stop func() error, err error) {
	dir, err := os.MkdirTemp(l.path(""), "proxied") // the proxy replaces no recording of an earlier repeat
	if err != nil {
		return address, nil, err
	}
	cmd := exec.CommandContext(l.ctx, l.acreplay, "proxy", "--server", server.String(), "--port", "0", "--record", filepath.Join(dir, "session.acr"))
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return address, nil, err
	}
	first, _ := bufio.NewReader(stderr).ReadString('\n') // an empty line fails below
	address, err = netip.ParseAddrPort(regexp.MustCompile(`[\d.]+:\d+`).FindString(first))
	return address, func() error { return errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()) }, err
}

func loopback(port int) (*net.UDPConn, error) {
	return net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
}

func (x *exchange) listen() (netip.AddrPort, error) {
	var err error
	if x.ports[0], err = loopback(0); err != nil {
		return netip.AddrPort{}, err
	}
	address := x.ports[0].LocalAddr().(*net.UDPAddr)
	if x.ports[1], err = loopback(address.Port + 1); err != nil {
		return netip.AddrPort{}, err
	}
	target := netip.AddrPortFrom(address.AddrPort().Addr().Unmap(), uint16(address.Port))
	for _, port := range x.ports {
		x.read(port, func(from netip.AddrPort, p *transport.Packet, datagram []byte) {
			id := int(p.ID)
			if account, err := link.ReadLogin(p, datagram); err == nil {
				id, _ = strconv.Atoi(account) // it is our own
			}
			g := x.guests[id-1]
			g.seenAs = from
			x.arrive(flight{g.id, p.Sequence, true}, p)
			g.server.Receive(time.Since(x.began), datagram)
			x.flush(g, netip.AddrPort{})
		})
	}
	return target, nil
}

// admit logs one more client in.
func (x *exchange) admit(target netip.AddrPort) error {
	socket, err := loopback(0)
	if err != nil {
		return err
	}
	x.Lock()
	id := uint32(len(x.guests) + 1)
	g := &guest{id: id, socket: socket, town: newTownOf(int(id), 100)}
	g.client, g.server = link.Dial(strconv.Itoa(int(id)), "password", 0), link.Accept(transport.Connection{Cookie: uint64(id), ClientID: id, SeedIn: id, SeedOut: id + 1})
	x.guests = append(x.guests, g)
	x.flush(g, target)
	x.Unlock()

	opened := make(chan struct{})
	open := sync.OnceFunc(func() { close(opened) })
	x.read(socket, func(_ netip.AddrPort, p *transport.Packet, datagram []byte) {
		x.arrive(flight{g.id, p.Sequence, false}, p)
		g.client.Receive(time.Since(x.began), datagram)
		if x.flush(g, target); g.client.IsOpen() {
			open()
		}
	})
	select {
	case <-opened:
		return nil
	case <-time.After(5 * time.Second):
		return errors.New("a client could not log in")
	}
}

func (x *exchange) read(socket *net.UDPConn, take func(from netip.AddrPort, p *transport.Packet, datagram []byte)) {
	x.readers.Go(func() {
		var p transport.Packet
		for buffer := make([]byte, 2048); ; {
			n, from, err := socket.ReadFromUDPAddrPort(buffer)
			if err != nil {
				return
			}
			if x.Lock(); p.Parse(buffer[:n]) == nil {
				take(from, &p, buffer[:n])
			}
			x.Unlock()
		}
	})
}

// arrive counts only the first sending of a packet, so that a resend hides no loss.
func (x *exchange) arrive(f flight, p *transport.Packet) {
	if sent, ok := x.underWay[f]; ok && p.IsNumbered() && p.Flags&transport.FlagResent == 0 {
		x.delays = append(x.delays, time.Since(sent).Seconds())
		delete(x.underWay, f)
	}
}

// flush sends what the server's end has to send, and with a target what the client's has.
func (x *exchange) flush(g *guest, target netip.AddrPort) {
	send := func(conn *link.Conn, route func(second int) (*net.UDPConn, netip.AddrPort)) {
		conn.Tick(time.Since(x.began))
		for _, out := range conn.Drain() {
			second := 0
			if out.SecondPort {
				second = 1
			}
			if out.Flags&(transport.FlagKeyed|transport.FlagResent) == transport.FlagKeyed {
				x.underWay[flight{g.id, out.Sequence, conn == g.client}] = time.Now()
			}
			socket, to := route(second)
			_, _ = socket.WriteToUDPAddrPort(out.Data, to) // it then counts as lost
		}
	}
	send(g.server, func(second int) (*net.UDPConn, netip.AddrPort) { return x.ports[second], g.seenAs })
	if target.IsValid() {
		send(g.client, func(second int) (*net.UDPConn, netip.AddrPort) {
			return g.socket, netip.AddrPortFrom(target.Addr(), target.Port()+uint16(second))
		})
	}
}

func (x *exchange) close() {
	sockets := x.ports[:]
	for _, g := range x.guests {
		sockets = append(sockets, g.socket)
	}
	for _, socket := range sockets {
		if socket != nil {
			_ = socket.Close() // nothing waits to be written
		}
	}
	x.readers.Wait()
}
