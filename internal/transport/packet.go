// Package transport implements the game's protocol on top of UDP: packets,
// their checksums, and the fragments that messages are cut into.
//
// Packet.Parse reads a datagram and an Assembler joins its fragments into
// messages. AppendPacket goes the other way.
package transport

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/acreplay/acreplay/internal/wire"
)

// The flags of a packet that callers need.
const (
	FlagKeyed           = 0x2
	FlagFragments       = 0x4
	FlagLoginRequest    = 0x10000
	FlagConnectRequest  = 0x40000
	FlagConnectResponse = 0x80000
	FlagTimeSync        = 0x1000000
)

const (
	flagRequestRetransmit = 0x1000
	flagAcknowledge       = 0x4000
	flagRejectRetransmit  = 0x2000
	knownFlags            = 0x0F7FFFFF

	headerBytes         = 20
	fragmentHeaderBytes = 16

	// PieceBytes is the most data that senders put in one fragment.
	PieceBytes = wire.PieceBytes
)

// optionalBytes gives the size of the optional header that a flag announces.
func optionalBytes(flag uint32, rest []byte) int64 {
	switch flag {
	case flagAcknowledge, 0x2000000: // EchoRequest
		return 4
	case 0x8000000: // Flow
		return 6
	case 0x100, 0x20000, FlagConnectResponse: // ServerSwitch, WorldLoginRequest
		return 8
	case 0x100000, 0x200000, 0x400000: // NetError, NetErrorDisconnect, CICMDCommand
		return 8
	case FlagTimeSync, 0x4000000: // EchoResponse
		return 8
	case 0x200: // LogonServerAddr
		return 16
	case 0x800, FlagConnectRequest: // Referral
		return 32
	case flagRequestRetransmit, flagRejectRetransmit:
		if len(rest) < 4 {
			return 4
		}
		return 4 + 4*int64(binary.LittleEndian.Uint32(rest))
	case FlagLoginRequest:
		return int64(len(rest))
	}
	return 0
}

// The reasons for rejecting a packet. They hold nothing of its content.
var (
	errShort           = errors.New("it is shorter than its header says")
	errUnknownFlag     = errors.New("it has an unknown flag")
	errOptionalOverrun = errors.New("its optional headers overrun it")
	errFragmentSize    = errors.New("a fragment's size does not fit it")
	errFragmentIndex   = errors.New("a fragment's index is not below its count")
)

// Packet is one parsed datagram.
type Packet struct {
	Sequence uint32
	Flags    uint32
	ID       uint16 // the server's id inbound, the client's outbound
	Time     uint16 // by its sender's clock
	Length   int    // by its own header; the datagram may be longer
	// Connection is set with FlagConnectRequest.
	Connection Connection
	// Cookie is set with that or FlagConnectResponse.
	Cookie uint64
	// TimeSync, with its flag, is the sender's game time in seconds.
	TimeSync float64
	// Acknowledged and Requested are numbers of the packets that go the other way.
	Acknowledged uint32
	Requested    []uint32
	// Refused holds numbers of the sender's own packets that it will never send again.
	Refused   []uint32
	Fragments []Fragment
}

// Connection is the cookie, client id and seeds of a ConnectRequest: what stays
// the same when the request is sent again.
type Connection [20]byte

// Fragment is one piece of a message.
type Fragment struct {
	Sequence, ID        uint32
	Count, Index, Queue uint16
	Data                []byte
}

// Ephemeral reports whether a fragment's id word marks its sequence as the name
// of a channel, not a number. ACE sets the top bit alone on every message, and
// numbers them all.
func Ephemeral(id uint32) bool { return id > 0x80000000 }

// Parse replaces p by the packet in datagram, reusing p.Fragments, whose data
// then points into datagram. It does not verify the checksum, because the keys
// of a capture that starts mid-connection are unknown.
func (p *Packet) Parse(datagram []byte) error {
	if len(datagram) < headerBytes {
		return errShort
	}
	*p = Packet{
		Sequence:  binary.LittleEndian.Uint32(datagram),
		Flags:     binary.LittleEndian.Uint32(datagram[4:]),
		ID:        binary.LittleEndian.Uint16(datagram[12:]),
		Length:    headerBytes + int(binary.LittleEndian.Uint16(datagram[16:])),
		Time:      binary.LittleEndian.Uint16(datagram[14:]),
		Requested: p.Requested[:0],
		Refused:   p.Refused[:0],
		Fragments: p.Fragments[:0],
	}
	switch {
	case p.Length > len(datagram):
		return errShort
	case p.Flags&^knownFlags != 0:
		return errUnknownFlag
	}
	rest := datagram[headerBytes:p.Length]
	for flags := p.Flags; flags != 0; flags &= flags - 1 {
		flag := flags & -flags
		size := optionalBytes(flag, rest)
		if size > int64(len(rest)) {
			if p.Flags&(FlagFragments|FlagConnectRequest) == 0 {
				return nil // real packets of this kind hold lists shorter than their counts
			}
			return errOptionalOverrun
		}
		p.takeOptional(flag, rest[:size])
		rest = rest[size:]
	}
	if p.Flags&FlagFragments == 0 {
		return nil
	}
	return p.parseFragments(rest)
}

func (p *Packet) takeOptional(flag uint32, data []byte) {
	le := binary.LittleEndian
	switch flag {
	case FlagConnectRequest:
		p.Connection, p.Cookie = Connection(data[8:]), le.Uint64(data[8:])
	case FlagConnectResponse:
		p.Cookie = le.Uint64(data)
	case FlagTimeSync:
		p.TimeSync = math.Float64frombits(le.Uint64(data))
	case flagAcknowledge:
		p.Acknowledged = le.Uint32(data)
	case flagRequestRetransmit:
		p.Requested = appendNumbers(p.Requested, data)
	case flagRejectRetransmit:
		p.Refused = appendNumbers(p.Refused, data)
	}
}

// appendNumbers reads a list that follows its count.
func appendNumbers(numbers []uint32, list []byte) []uint32 {
	for list = list[4:]; len(list) > 0; list = list[4:] {
		numbers = append(numbers, binary.LittleEndian.Uint32(list))
	}
	return numbers
}

// IsShort reports whether the datagram that Parse has just turned down has a sound header, and ends too soon.
func (p *Packet) IsShort(datagram []byte) bool {
	return len(datagram) >= headerBytes && p.Length > len(datagram) && p.Flags&^knownFlags == 0
}

func (p *Packet) parseFragments(rest []byte) error {
	for len(rest) > 0 {
		if len(rest) < fragmentHeaderBytes {
			return errFragmentSize
		}
		size := int(binary.LittleEndian.Uint16(rest[10:]))
		if size < fragmentHeaderBytes || size > len(rest) {
			return errFragmentSize
		}
		f := Fragment{
			Sequence: binary.LittleEndian.Uint32(rest),
			ID:       binary.LittleEndian.Uint32(rest[4:]),
			Count:    binary.LittleEndian.Uint16(rest[8:]),
			Index:    binary.LittleEndian.Uint16(rest[12:]),
			Queue:    binary.LittleEndian.Uint16(rest[14:]),
			Data:     rest[fragmentHeaderBytes:size],
		}
		if f.Index >= f.Count {
			return errFragmentIndex
		}
		p.Fragments = append(p.Fragments, f)
		rest = rest[size:]
	}
	return nil
}
