package container

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"time"
)

const (
	blockSection   = 0x0A0D0D0A
	blockInterface = 1
	blockObsolete  = 2
	blockSimple    = 3
	blockPacket    = 6

	byteOrderMagic   = 0x1A2B3C4D
	optionEnd        = 0
	optionResolution = 9
	optionOffset     = 14

	// blockStartBytes covers the type, the length and one more word, which in
	// a section block tells how to read the length. No block is shorter.
	blockStartBytes = 12
)

type section struct {
	order      binary.ByteOrder
	interfaces []networkInterface
	// last is the time of the last packet that had one.
	last time.Duration
}

type networkInterface struct {
	link       uint16
	resolution uint8
	offset     time.Duration
}

func (s *scanner) scanPcapng() error {
	var current section
	for {
		head, err := s.begin(blockStartBytes)
		if err != nil {
			return err
		}
		start := [blockStartBytes]byte(head)
		if binary.LittleEndian.Uint32(head) == blockSection {
			switch {
			case binary.LittleEndian.Uint32(head[8:]) == byteOrderMagic:
				current = section{order: binary.LittleEndian}
			case binary.BigEndian.Uint32(head[8:]) == byteOrderMagic:
				current = section{order: binary.BigEndian}
			default:
				return s.giveUp("section has no byte order mark")
			}
		}
		if current.order == nil {
			return errors.New("file does not start with a pcapng section")
		}
		if err := s.readBlock(&current, start); err != nil {
			return err
		}
	}
}

func (s *scanner) readBlock(current *section, start [blockStartBytes]byte) error {
	kind, length, third := current.order.Uint32(start[:]), current.order.Uint32(start[4:]), current.order.Uint32(start[8:])
	switch {
	case length < blockStartBytes || length%4 != 0:
		return s.giveUp("block length %d is not a multiple of 4 from %d up", length, blockStartBytes)
	case kind != blockInterface && kind != blockPacket && kind != blockObsolete && kind != blockSimple:
		return s.skip(int64(length - blockStartBytes))
	case length > maxRecordBytes:
		return s.giveUp("length %d exceeds limit %d", length, maxRecordBytes)
	case length < blockStartBytes+4 || length < blockStartBytes+8 && kind != blockSimple:
		return s.giveUp("block length %d is too short for type %d", length, kind)
	}
	rest, err := s.take(int(length - blockStartBytes))
	if err != nil {
		return err
	}
	rest, trailer := rest[:len(rest)-4], rest[len(rest)-4:]
	if again := current.order.Uint32(trailer); again != length {
		return s.giveUp("block length is %d at its start and %d at its end", length, again)
	}
	// The link type of an interface, and the interface of an obsolete block, are the first half of a word.
	half := current.order.Uint16(start[8:])
	switch kind {
	case blockPacket:
		return s.readPacketBlock(current, third, rest)
	case blockObsolete:
		return s.readPacketBlock(current, uint32(half), rest)
	case blockSimple:
		if len(current.interfaces) == 0 {
			s.warn("record at byte %d is skipped: interface 0 is not described", s.start)
			return nil
		}
		return s.emitFrame(current.interfaces[0].link, current.last, true, rest[:min(int64(third), int64(len(rest)))])
	}
	if len(current.interfaces) == maxInterfaces {
		return s.giveUp("interfaces exceed limit %d", maxInterfaces)
	}
	current.interfaces = append(current.interfaces, describeInterface(half, current.order, rest[4:]))
	return nil
}

// readPacketBlock reads the fields that follow the interface number.
func (s *scanner) readPacketBlock(current *section, number uint32, fields []byte) error {
	const fixedBytes = 16
	order := current.order
	if len(fields) < fixedBytes || int64(order.Uint32(fields[8:])) > int64(len(fields)-fixedBytes) {
		s.warn("record at byte %d is skipped: packet overruns its block", s.start)
		return nil
	}
	if int64(number) >= int64(len(current.interfaces)) {
		s.warn("record at byte %d is skipped: interface %d is not described", s.start, number)
		return nil
	}
	source := current.interfaces[number]
	ticks := uint64(order.Uint32(fields))<<32 | uint64(order.Uint32(fields[4:]))
	frame := fields[fixedBytes:][:order.Uint32(fields[8:])]
	current.last = min(ticksToTime(ticks, source.resolution)+source.offset, maxTime)
	return s.emitFrame(source.link, current.last, false, frame)
}

func describeInterface(link uint16, order binary.ByteOrder, options []byte) networkInterface {
	const microseconds, maxSeconds = 6, int64(maxTime / time.Second)
	described := networkInterface{link: link, resolution: microseconds}
	for len(options) > 4 && order.Uint16(options) != optionEnd {
		switch code, length := order.Uint16(options), int(order.Uint16(options[2:])); {
		case code == optionResolution && length == 1:
			described.resolution = options[4]
		case code == optionOffset && length == 8 && len(options) >= 12:
			described.offset = time.Duration(min(max(int64(order.Uint64(options[4:])), -maxSeconds), maxSeconds)) * time.Second
		}
		options = options[min(4+(int(order.Uint16(options[2:]))+3)&^3, len(options)):]
	}
	return described
}

// ticksToTime converts ticks of 10^-resolution seconds or, with the top bit
// set, of a power of two. Times beyond maxTime are held there.
func ticksToTime(ticks uint64, resolution uint8) time.Duration {
	var high uint64
	switch exponent := uint(resolution & 0x7F); {
	case resolution&0x80 != 0:
		high, ticks = bits.Mul64(ticks, uint64(time.Second))
		if exponent < 64 {
			high, ticks = high>>exponent, high<<(64-exponent)|ticks>>exponent
		} else {
			high, ticks = 0, high>>(exponent-64)
		}
	case exponent <= 9:
		high, ticks = bits.Mul64(ticks, uint64(math.Pow10(int(9-exponent))))
	default:
		for range exponent - 9 {
			ticks /= 10
		}
	}
	if high != 0 {
		return maxTime
	}
	return time.Duration(min(ticks, uint64(maxTime)))
}
