// Package networktest is a network with no sockets and no clock, on which a minute takes milliseconds.
package networktest

import (
	"bytes"
	"fmt"
	"net/netip"
	"time"

	"github.com/acreplay/acreplay/replay/live/network"
)

// World joins some hosts. Every datagram arrives, in order and within the tick in which it is sent.
type World struct {
	Now time.Duration
	// Overhear, if set, sees each datagram, and may have it lost.
	Overhear func(from, to netip.AddrPort, datagram []byte) (isLost bool)

	hosts    []*Host
	owners   map[netip.AddrPort]*Host
	inFlight []flight
	lastPort uint16
}

type flight struct {
	from, to netip.AddrPort
	datagram []byte
}

// Host is one machine's view of the world. A socket is its port.
type Host struct {
	world   *World
	address netip.Addr
	machine network.Machine
}

// Host returns a new host with the loopback address.
func (w *World) Host() *Host {
	h := &Host{world: w, address: network.Loopback}
	w.hosts = append(w.hosts, h)
	return h
}

// Start has a machine run on the host.
func (h *Host) Start(m network.Machine) { h.machine = m }

// Stop stops the host's machine, unless it is done already.
func (h *Host) Stop() {
	if h.machine != nil {
		h.machine.Stop(h.world.Now)
	}
	h.Kill()
}

// Kill ends the host's machine without a word.
func (h *Host) Kill() { h.machine = nil }

// Run lets time pass until a condition holds or a limit has passed, and reports whether it holds.
func (w *World) Run(limit time.Duration, until func() bool) bool {
	for end := w.Now + limit; !until() && w.Now < end; {
		w.Now += network.TickInterval
		for _, h := range w.hosts {
			if h.machine == nil {
				continue
			}
			if h.machine.Tick(w.Now); h.machine.IsDone() {
				h.Stop()
			}
		}
		for ; len(w.inFlight) > 0; w.inFlight = w.inFlight[1:] {
			f := w.inFlight[0]
			if h := w.owners[f.to]; h != nil && h.machine != nil {
				h.machine.Receive(w.Now, network.Socket(f.to.Port()), f.from, f.datagram)
			}
		}
	}
	return until()
}

// Wait lets some time pass.
func (w *World) Wait(d time.Duration) { w.Run(d, func() bool { return false }) }

// Sockets counts those that are open.
func (w *World) Sockets() int { return len(w.owners) }

func (h *Host) at(socket network.Socket) netip.AddrPort {
	return netip.AddrPortFrom(h.address, uint16(socket))
}

func (h *Host) bind(port uint16) (network.Socket, error) {
	w, socket := h.world, network.Socket(port)
	if w.owners[h.at(socket)] != nil {
		return 0, fmt.Errorf("port %d is in use", port)
	}
	if w.owners == nil {
		w.owners = map[netip.AddrPort]*Host{}
	}
	w.owners[h.at(socket)] = h
	return socket, nil
}

func (w *World) freePort() uint16 {
	const firstFree = 20000
	w.lastPort = max(w.lastPort+2, firstFree)
	return w.lastPort
}

// Listen implements network.Network.
func (h *Host) Listen(port uint16) (pair network.Pair, err error) {
	if port == 0 {
		port = h.world.freePort()
	}
	for i := 0; i < len(pair.Sockets) && err == nil; i++ {
		pair.Sockets[i], err = h.bind(port + uint16(i))
	}
	pair.Address = h.at(pair.Sockets[0])
	return pair, err
}

// Open implements network.Network.
func (h *Host) Open(netip.Addr) (network.Socket, error) { return h.bind(h.world.freePort()) }

// Close implements network.Network.
func (h *Host) Close(socket network.Socket) { delete(h.world.owners, h.at(socket)) }

// AddressFor implements network.Network.
func (h *Host) AddressFor(netip.Addr) netip.Addr { return h.address }

// Send implements network.Network.
func (h *Host) Send(from network.Socket, to netip.AddrPort, datagram []byte) {
	if w := h.world; w.Overhear == nil || !w.Overhear(h.at(from), to, datagram) {
		w.inFlight = append(w.inFlight, flight{h.at(from), to, bytes.Clone(datagram)})
	}
}
