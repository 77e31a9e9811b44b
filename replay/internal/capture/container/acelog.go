package container

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"net/netip"
	"strconv"
	"time"
)

const (
	rowBytes        = 16
	timestampLayout = "2006-01-02 15:04:05,000"
	// packetIDOffset is where a packet's header holds the client's number.
	packetIDOffset = 12
)

// heading is the first line of an entry in ACE's packet log.
type heading struct {
	prefix    []byte // what the operator's log layout puts first
	direction Direction
	session   uint16
	length    int
	server    netip.AddrPort
}

// entry is a heading with the rows that have followed it so far.
type entry struct {
	heading
	open, ruled bool
	line        int
	start       int64
	time        time.Duration
	data        []byte
}

func (s *scanner) scanACELog() error {
	var e entry
	for {
		line, _, err := s.nextLine()
		if err != nil {
			if errors.Is(err, errEnd) && e.open {
				if e.ruled && len(e.data) == e.length {
					return s.closeEntry(&e)
				}
				s.warnCut(e.start)
			}
			return err
		}
		if e.open && e.extend(line) {
			continue
		}
		if err := s.closeEntry(&e); err != nil {
			return err
		}
		if h, ok := parseHeading(line); ok {
			e = entry{heading: h, open: true, line: s.line, start: s.start, time: e.time, data: e.data[:0]}
			if at, ok := findTimestamp(h.prefix); ok {
				e.time = at
			}
		}
	}
}

func (s *scanner) closeEntry(e *entry) error {
	if !e.open {
		return nil
	}
	e.open = false
	if !e.ruled || len(e.data) != e.length {
		s.warn("entry on line %d at byte %d is skipped: it has %d of %d bytes", e.line, e.start, len(e.data), e.length)
		return nil
	}
	if e.direction == Out && len(e.data) >= packetIDOffset+2 {
		e.session = binary.LittleEndian.Uint16(e.data[packetIDOffset:])
	}
	s.Frames++
	return s.emit(Record{Time: e.time, Direction: e.direction, Server: e.server, Session: e.session, Numbered: true, Payload: e.data})
}

// extend takes in the ruler or the next row, and reports whether line was that.
func (e *entry) extend(line []byte) bool {
	line = bytes.TrimLeft(line, " ")
	if !e.ruled {
		e.ruled = bytes.HasPrefix(line, []byte("x ")) && bytes.Contains(line, []byte("|Text"))
		return e.ruled
	}
	offset, cells, _ := bytes.Cut(line, []byte("  "))
	if _, ok := parseUint16(offset); !ok || len(e.data) > e.length {
		return false
	}
	var row [rowBytes]byte
	n := 0
	for ; n < rowBytes && len(cells) >= 3 && cells[0] == ' '; n, cells = n+1, cells[3:] {
		if _, err := hex.Decode(row[n:], cells[1:3]); err != nil {
			break
		}
	}
	if !bytes.HasPrefix(bytes.TrimLeft(cells, " "), []byte("|")) {
		return false
	}
	e.data = append(e.data, row[:n]...)
	return true
}

// parseHeading reads "[n] Sending Packet (Len: n) [server=>client]" or
// "Received Packet (Len: n) [client=>server]" from anywhere in a line.
func parseHeading(line []byte) (h heading, ok bool) {
	before, after, ok := bytes.Cut(line, []byte(" Packet (Len: "))
	if !ok {
		return h, false
	}
	digits, route, _ := bytes.Cut(after, []byte(") ["))
	length, hasLength := parseUint16(digits)
	from, to, _ := bytes.Cut(route, []byte("=>"))
	end := bytes.LastIndexByte(to, ']')
	if !hasLength || end < 0 {
		return h, false
	}
	h.length = int(length)
	if h.prefix, ok = bytes.CutSuffix(before, []byte("Received")); ok {
		h.direction = Out
		h.server, ok = parseEndpoint(to[:end])
		return h, ok
	}
	before, ok = bytes.CutSuffix(before, []byte("] Sending"))
	bracket := bytes.LastIndexByte(before, '[')
	if !ok || bracket < 0 {
		return h, false
	}
	h.direction, h.prefix = In, before[:bracket]
	if h.session, ok = parseUint16(before[bracket+1:]); ok {
		h.server, ok = parseEndpoint(from)
	}
	return h, ok
}

// parseEndpoint splits at the last colon, since ACE puts no brackets around an
// IPv6 address. Only the port is required.
func parseEndpoint(text []byte) (netip.AddrPort, bool) {
	colon := bytes.LastIndexByte(text, ':')
	if colon < 0 {
		return netip.AddrPort{}, false
	}
	port, ok := parseUint16(text[colon+1:])
	address, err := netip.ParseAddr(string(bytes.Trim(text[:colon], "[]")))
	if err != nil {
		address = netip.IPv4Unspecified()
	}
	return netip.AddrPortFrom(address.WithZone(""), port), ok
}

func parseUint16(digits []byte) (uint16, bool) {
	const maxDigits = 5
	if len(digits) > maxDigits {
		return 0, false
	}
	n, err := strconv.ParseUint(string(digits), 10, 16)
	return uint16(n), err == nil
}

func findTimestamp(text []byte) (time.Duration, bool) {
	for ; len(text) >= len(timestampLayout); text = text[1:] {
		if text[4] != '-' || text[13] != ':' || text[19] != ',' {
			continue
		}
		if at, err := time.Parse(timestampLayout, string(text[:len(timestampLayout)])); err == nil {
			return min(max(at.Sub(time.Unix(0, 0)), -maxTime), maxTime), true
		}
	}
	return 0, false
}
