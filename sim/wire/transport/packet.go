// Package transport implements the game's protocol on top of UDP: packets,
// their checksums, and the fragments that messages are cut into.
//
// Packet.Parse reads a datagram and an Assembler joins its fragments into
// messages. Packet.Append goes the other way.
package transport

import (
	"encoding/binary"
	"errors"

	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// FirstNumbered is the number of a connection's first packet after its handshake.
	FirstNumbered = 2

	headerBytes = 20
	// FragmentHeaderBytes is what each piece of a message adds to a packet.
	FragmentHeaderBytes = 16

	// PieceBytes is the most data that senders put in one fragment.
	PieceBytes = wire.PieceBytes
)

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
	// TimeSync, with its flag or FlagConnectRequest, is the sender's game time in seconds.
	TimeSync float64
	// Acknowledged and Requested are numbers of the packets that go the other way.
	Acknowledged uint32
	Requested    []uint32
	// Refused holds numbers of the sender's own packets that it will never send again.
	Refused   []uint32
	Fragments []Fragment
	// Overrun says that an optional header does not fit, so that it and those after it were not read.
	Overrun bool

	raw []rawHeader
	// optionalEnd is where the optional headers end in the datagram.
	optionalEnd int
}

// IsNumbered reports whether the packet uses up its sequence. One that only acknowledges or asks repeats the last that was used.
func (p *Packet) IsNumbered() bool {
	const unnumbered = FlagResent | FlagAcknowledge | FlagRequest | FlagRefuse | FlagDisconnect | FlagCommand | FlagNetError
	return p.Sequence >= FirstNumbered && p.Flags&HandshakeFlags == 0 && p.Flags&^unnumbered != 0
}

// IsNumberedByServer is IsNumbered for a server's packet. ACE's refusal to resend has no key, but uses up a number (LIVE-39).
func (p *Packet) IsNumberedByServer() bool {
	return p.IsNumbered() || p.Sequence >= FirstNumbered && p.Flags&FlagRefuse != 0
}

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
		raw:       p.raw[:0],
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
				p.Overrun = true // real packets of this kind hold lists shorter than their counts
				return nil
			}
			return errOptionalOverrun
		}
		p.takeOptional(flag, rest[:size])
		rest = rest[size:]
	}
	p.optionalEnd = p.Length - len(rest)
	if p.Flags&FlagFragments == 0 {
		return nil
	}
	return p.parseFragments(rest)
}

// IsShort reports whether the datagram that Parse has just turned down has a sound header, and ends too soon.
func (p *Packet) IsShort(datagram []byte) bool {
	return len(datagram) >= headerBytes && p.Length > len(datagram) && p.Flags&^knownFlags == 0
}

func (p *Packet) parseFragments(rest []byte) error {
	for len(rest) > 0 {
		if len(rest) < FragmentHeaderBytes {
			return errFragmentSize
		}
		size := int(binary.LittleEndian.Uint16(rest[10:]))
		if size < FragmentHeaderBytes || size > len(rest) {
			return errFragmentSize
		}
		f := Fragment{
			Sequence: binary.LittleEndian.Uint32(rest),
			ID:       binary.LittleEndian.Uint32(rest[4:]),
			Count:    binary.LittleEndian.Uint16(rest[8:]),
			Index:    binary.LittleEndian.Uint16(rest[12:]),
			Queue:    binary.LittleEndian.Uint16(rest[14:]),
			Data:     rest[FragmentHeaderBytes:size],
		}
		if f.Index >= f.Count {
			return errFragmentIndex
		}
		p.Fragments = append(p.Fragments, f)
		rest = rest[size:]
	}
	return nil
}
