package container

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"time"
)

const (
	linkNull      = 0
	linkEthernet  = 1
	linkPPP       = 9
	linkPPPoE     = 51
	linkRaw       = 101
	linkWiFi      = 105
	linkRadiotap  = 127
	linkLoop      = 108
	linkLinuxSLL  = 113
	linkIPv4      = 228
	linkIPv6      = 229
	linkLinuxSLL2 = 276

	etherIPv4        = 0x0800
	etherIPv6        = 0x86DD
	etherPPPoE       = 0x8864
	etherVLAN        = 0x8100
	etherServiceVLAN = 0x88A8

	protocolUDP    = 17
	udpHeaderBytes = 8
)

// emitFrame counts a frame and passes on its UDP datagram, if it has one.
func (s *scanner) emitFrame(link uint16, at time.Duration, untimed bool, frame []byte) error {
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
	length := int(binary.BigEndian.Uint16(udp[4:]))
	cut := length > len(udp)
	if length != 0 {
		if length < udpHeaderBytes {
			return nil
		}
		udp = udp[:min(length, len(udp))]
	}
	return s.emit(Record{
		Time:        at,
		Untimed:     untimed,
		Cut:         cut,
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
	case linkPPP:
		return afterPPP(bytes.TrimPrefix(frame, []byte{0xFF, 0x03})), true
	case linkPPPoE:
		return afterPPPoE(frame), true
	case linkWiFi:
		return afterWiFi(frame), true
	case linkRadiotap:
		if len(frame) < 4 {
			return nil, true
		}
		return afterWiFi(frame[min(int(binary.LittleEndian.Uint16(frame[2:])), len(frame)):]), true
	case linkEthernet:
		// Windows' pktmon stores a wireless adapter's frames under this link type too.
		if packet := afterWiFi(frame); packet != nil {
			return packet, true
		}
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
	switch binary.BigEndian.Uint16(frame[protocolAt:]) {
	case etherIPv4, etherIPv6:
		return frame[headerBytes:]
	case etherPPPoE:
		return afterPPPoE(frame[headerBytes:])
	}
	return nil
}

func afterPPPoE(frame []byte) []byte {
	const headerBytes = 6
	return afterPPP(frame[min(headerBytes, len(frame)):])
}

func afterPPP(frame []byte) []byte {
	const pppIPv4, pppIPv6 = 0x0021, 0x0057
	if len(frame) < 2 || binary.BigEndian.Uint16(frame) != pppIPv4 && binary.BigEndian.Uint16(frame) != pppIPv6 {
		return nil
	}
	return frame[2:]
}

// afterWiFi returns the packet in an 802.11 data frame that is not enciphered.
func afterWiFi(frame []byte) []byte {
	const (
		versionAndType, data, withQoS = 0x0F, 0x08, 0x80
		bothDistributions, ordered    = 0x03, 0x80
		snap                          = "\xAA\xAA\x03\x00\x00\x00"
	)
	at := 24
	if len(frame) < at || frame[0]&versionAndType != data {
		return nil
	}
	if frame[1]&bothDistributions == bothDistributions {
		at += 6 // a fourth address
	}
	if frame[0]&withQoS != 0 {
		if at += 2; frame[1]&ordered != 0 {
			at += 4
		}
	}
	if !bytes.HasPrefix(frame[min(at, len(frame)):], []byte(snap)) {
		return nil
	}
	return afterProtocol(frame, at+len(snap), at+len(snap)+2)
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
