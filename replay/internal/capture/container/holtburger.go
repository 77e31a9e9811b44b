package container

import (
	"encoding/binary"
	"net/netip"
)

// holtburgerStartBytes covers the direction, the time and the length of the
// address.
const holtburgerStartBytes = 11

func isHoltburger(head []byte) bool {
	if len(head) < holtburgerStartBytes || head[0] > 1 {
		return false
	}
	end := holtburgerStartBytes + int(binary.LittleEndian.Uint16(head[9:]))
	if end > len(head) {
		return false
	}
	_, err := netip.ParseAddrPort(string(head[holtburgerStartBytes:end]))
	return err == nil
}

func (s *scanner) scanHoltburger() error {
	const milliseconds = 3
	var (
		record  Record
		address string // the text of record.Server, which seldom changes
	)
	for {
		start, err := s.begin(holtburgerStartBytes)
		if err != nil {
			return err
		}
		if start[0] > 1 {
			return s.giveUp("direction is neither 0 nor 1")
		}
		record.Direction = In + Direction(start[0])
		record.Time = ticksToTime(binary.LittleEndian.Uint64(start[1:]), milliseconds)
		n := int(binary.LittleEndian.Uint16(start[9:]))
		middle, err := s.take(n + 4)
		if err != nil {
			return err
		}
		if n == 0 || string(middle[:n]) != address {
			address = string(middle[:n])
			if record.Server, err = parseServer(address); err != nil {
				return s.giveUp("server address does not parse")
			}
		}
		length := binary.LittleEndian.Uint32(middle[n:])
		if length > maxRecordBytes {
			return s.giveUp("length %d exceeds limit %d", length, maxRecordBytes)
		}
		if record.Payload, err = s.take(int(length)); err != nil {
			return err
		}
		s.Frames++
		if err := s.emit(record); err != nil {
			return err
		}
	}
}

// parseServer drops an IPv6 zone: it is text of any length, and stream tables
// would keep it.
func parseServer(text string) (netip.AddrPort, error) {
	server, err := netip.ParseAddrPort(text)
	return netip.AddrPortFrom(server.Addr().WithZone(""), server.Port()), err
}
