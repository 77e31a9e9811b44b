package network

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"sync"
	"time"
)

// Loopback is where everything listens unless it is told otherwise.
var Loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// UDP is the real network. It runs one Machine.
type UDP struct {
	host    netip.Addr
	sockets map[Socket]*net.UDPConn
	last    Socket

	// turn is held during each call of the machine, which is nil before and after Run.
	turn    sync.Mutex
	machine Machine
	started time.Time
	readers sync.WaitGroup
}

// NewUDP returns a network whose pairs listen on one of this machine's addresses.
func NewUDP(host netip.Addr) *UDP { return &UDP{host: host, sockets: map[Socket]*net.UDPConn{}} }

// Run drives a machine until it is done or ctx ends, and then closes all sockets.
func (u *UDP) Run(ctx context.Context, m Machine) {
	u.turn.Lock()
	u.machine, u.started = m, time.Now()
	for socket := range u.sockets {
		u.startReading(socket)
	}
	ticker := time.NewTicker(TickInterval)
	defer ticker.Stop()
	for m.Tick(0); !m.IsDone() && ctx.Err() == nil; m.Tick(time.Since(u.started)) {
		u.turn.Unlock()
		<-ticker.C
		u.turn.Lock()
	}
	m.Stop(time.Since(u.started))
	u.machine = nil
	u.CloseAll()
	u.turn.Unlock()
	u.readers.Wait()
}

func (u *UDP) startReading(socket Socket) {
	conn := u.sockets[socket]
	u.readers.Go(func() {
		buffer := make([]byte, math.MaxUint16)
		for {
			n, from, err := conn.ReadFromUDPAddrPort(buffer)
			if errors.Is(err, net.ErrClosed) {
				return
			}
			u.turn.Lock()
			// Any other error is about one datagram.
			if err == nil && u.sockets[socket] != nil {
				u.machine.Receive(time.Since(u.started), socket, netip.AddrPortFrom(from.Addr().Unmap(), from.Port()), buffer[:n])
			}
			u.turn.Unlock()
		}
	})
}

// Listen implements Network.
func (u *UDP) Listen(port uint16) (pair Pair, err error) {
	const attempts = 50
	for range attempts {
		if pair, err = u.tryPair(port); err == nil || port != 0 {
			break
		}
	}
	return pair, err
}

func (u *UDP) tryPair(port uint16) (Pair, error) {
	first, err := u.bind(netip.AddrPortFrom(u.host, port))
	if err != nil {
		return Pair{}, err
	}
	address := netip.AddrPortFrom(u.host, u.sockets[first].LocalAddr().(*net.UDPAddr).AddrPort().Port())
	if address.Port() == math.MaxUint16 {
		u.Close(first)
		return Pair{}, fmt.Errorf("port %d has none above it", address.Port())
	}
	second, err := u.bind(Port(address, true))
	if err != nil {
		u.Close(first)
		return Pair{}, err
	}
	return Pair{[2]Socket{first, second}, address}, nil
}

// Open implements Network.
func (u *UDP) Open(towards netip.Addr) (Socket, error) {
	local, err := route(towards)
	if err != nil {
		return 0, err
	}
	return u.bind(netip.AddrPortFrom(local, 0))
}

// route returns the address from which this machine would send to a host. It sends nothing.
func route(towards netip.Addr) (netip.Addr, error) {
	conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(netip.AddrPortFrom(towards, 1)))
	if err != nil {
		return netip.Addr{}, err
	}
	local := conn.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Unmap()
	return local, conn.Close()
}

// AddressFor implements Network.
func (u *UDP) AddressFor(peer netip.Addr) netip.Addr {
	if u.host.IsUnspecified() {
		if local, err := route(peer); err == nil {
			return local
		}
	}
	return u.host
}

func (u *UDP) bind(address netip.AddrPort) (Socket, error) {
	const bufferBytes = 4 << 20
	conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(address))
	if err != nil {
		return 0, err
	}
	_ = conn.SetReadBuffer(bufferBytes) // the system's own size will do
	u.last++
	if u.sockets[u.last] = conn; u.machine != nil {
		u.startReading(u.last)
	}
	return u.last, nil
}

// Send implements Network.
func (u *UDP) Send(from Socket, to netip.AddrPort, datagram []byte) {
	if conn := u.sockets[from]; conn != nil {
		_, _ = conn.WriteToUDPAddrPort(datagram, to) // the other end asks for what it misses
	}
}

// Close implements Network.
func (u *UDP) Close(socket Socket) {
	if conn := u.sockets[socket]; conn != nil {
		_ = conn.Close() // nothing waits to be written
		delete(u.sockets, socket)
	}
}

// CloseAll closes every socket, for a network that will not be run.
func (u *UDP) CloseAll() {
	for socket := range u.sockets {
		u.Close(socket)
	}
}
