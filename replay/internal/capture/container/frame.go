package container

import (
	"encoding/binary"
	"net/netip"
	"time"
)

const (
	linkNull      = 0
	linkEthernet  = 1
	linkRaw       = 101
	linkLoop      = 108
	linkLinuxSLL  = 113
	linkIPv4      = 228
	linkIPv6      = 229
	linkLinuxSLL2 = 276

	etherIPv4        = 0x0800
	etherIPv6        = 0x86DD
	etherVLAN        = 0x8100
	etherServiceVLAN = 0x88A8

	protocolUDP    = 17
	udpHeaderBytes = 8
)

// emitFrame counts a frame and passes on its UDP datagram, if it has one.
func (s *scanner) emitFrame(link uint16, at time.Duration, frame []byte) error {
	s.Frames++
	packet, known := stripLink(link, frame)
	if !known && !s.unknownLinks[link] {
		if s.unknownLinks == nil {
			s.unknownLinks = make(map[uint16]bool)
		}
		s.unknownLinks[link] = true
		s.warn("link type %d is not supported: its frames are skipped, the first at byte %d", link, s.start)
	}
	source, destination, udp := stripIP(packet)
	if len(udp) < udpHeaderBytes {
		return nil
	}
	if length := int(binary.BigEndian.Uint16(udp[4:])); length != 0 {
		if length < udpHeaderBytes {
			return nil
		}
		udp = udp[:min(length, len(udp))]
	}
	return s.emit(Record{
		Time:        at,
		Source:      netip.AddrPortFrom(source, binary.BigEndian.Uint16(udp)),
		Destination: netip.AddrPortFrom(destination, binary.BigEndian.Uint16(udp[2:])),
		Payload:     udp[udpHeaderBytes:],
	})
}

// stripLink returns the IP packet in a frame, or nil if it holds none.
func stripLink(link uint16, frame []byte) (packet []byte, known bool) {
	switch link {
	case linkRaw, linkIPv4, linkIPv6:
		return frame, true
	case linkNull, linkLoop:
		return frame[min(4, len(frame)):], true
	case linkLinuxSLL:
		return afterProtocol(frame, 14, 16), true
	case linkLinuxSLL2:
		return afterProtocol(frame, 0, 20), true
	case linkEthernet:
		at := 12
		for ; at+2 <= len(frame); at += 4 {
			if kind := binary.BigEndian.Uint16(frame[at:]); kind != etherVLAN && kind != etherServiceVLAN {
				break
			}
		}
		return afterProtocol(frame, at, at+2), true
	}
	return nil, false
}

func afterProtocol(frame []byte, protocolAt, headerBytes int) []byte {
	if len(frame) < headerBytes {
		return nil
	}
	if kind := binary.BigEndian.Uint16(frame[protocolAt:]); kind != etherIPv4 && kind != etherIPv6 {
		return nil
	}
	return frame[headerBytes:]
}

// stripIP returns what follows the header of an unfragmented UDP packet. It
// ignores the total length and the checksum, which aclog leaves at zero.
func stripIP(packet []byte) (source, destination netip.Addr, udp []byte) {
	switch {
	case len(packet) >= 20 && packet[0]>>4 == 4:
		headerBytes := 4 * int(packet[0]&0x0F)
		fragmented := binary.BigEndian.Uint16(packet[6:])&0x3FFF != 0
		if headerBytes >= 20 && headerBytes <= len(packet) && packet[9] == protocolUDP && !fragmented {
			return netip.AddrFrom4([4]byte(packet[12:])), netip.AddrFrom4([4]byte(packet[16:])), packet[headerBytes:]
		}
	case len(packet) >= 40 && packet[0]>>4 == 6 && packet[6] == protocolUDP:
		return netip.AddrFrom16([16]byte(packet[8:])), netip.AddrFrom16([16]byte(packet[24:])), packet[40:]
	}
	return netip.Addr{}, netip.Addr{}, nil
}
