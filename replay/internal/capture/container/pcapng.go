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
	blockPacket    = 6

	byteOrderMagic   = 0x1A2B3C4D
	optionEnd        = 0
	optionResolution = 9

	// blockStartBytes covers the type, the length and one more word, which in
	// a section block tells how to read the length. No block is shorter.
	blockStartBytes = 12
)

type section struct {
	order      binary.ByteOrder
	interfaces []networkInterface
}

type networkInterface struct {
	link       uint16
	resolution uint8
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
	word := func(at int) uint32 {
		value := binary.LittleEndian.Uint32(start[at:])
		if current.order == binary.BigEndian {
			return bits.ReverseBytes32(value)
		}
		return value
	}
	kind, length := word(0), word(4)
	switch {
	case length < blockStartBytes || length%4 != 0:
		return s.giveUp("block length %d is not a multiple of 4 from %d up", length, blockStartBytes)
	case kind != blockInterface && kind != blockPacket:
		return s.skip(int64(length - blockStartBytes))
	case length > maxRecordBytes:
		return s.giveUp("length %d exceeds limit %d", length, maxRecordBytes)
	case length < blockStartBytes+8:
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
	if kind == blockPacket {
		return s.readPacketBlock(current, word(8), rest)
	}
	if len(current.interfaces) == maxInterfaces {
		return s.giveUp("interfaces exceed limit %d", maxInterfaces)
	}
	link := uint16(word(8))
	if current.order == binary.BigEndian {
		link = uint16(word(8) >> 16)
	}
	current.interfaces = append(current.interfaces, networkInterface{link, findResolution(current.order, rest[4:])})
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
	return s.emitFrame(source.link, ticksToTime(ticks, source.resolution), frame)
}

func findResolution(order binary.ByteOrder, options []byte) uint8 {
	const microseconds = 6
	for len(options) > 4 && order.Uint16(options) != optionEnd {
		length := int(order.Uint16(options[2:]))
		if order.Uint16(options) == optionResolution && length == 1 {
			return options[4]
		}
		options = options[min(4+(length+3)&^3, len(options)):]
	}
	return microseconds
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
