package container

import (
	"encoding/binary"
	"errors"
	"time"
)

const (
	pcapHeaderBytes       = 24
	pcapRecordHeaderBytes = 16
)

// pcapMagic returns the byte order and the unit of the time's fraction.
func pcapMagic(head []byte) (order binary.ByteOrder, tick time.Duration, ok bool) {
	switch binary.BigEndian.Uint32(head) {
	case 0xD4C3B2A1:
		return binary.LittleEndian, time.Microsecond, true
	case 0xA1B2C3D4:
		return binary.BigEndian, time.Microsecond, true
	case 0x4D3CB2A1:
		return binary.LittleEndian, time.Nanosecond, true
	case 0xA1B23C4D:
		return binary.BigEndian, time.Nanosecond, true
	}
	return nil, 0, false
}

func (s *scanner) scanPcap() error {
	header, err := s.begin(pcapHeaderBytes)
	if err != nil {
		return err
	}
	order, tick, ok := pcapMagic(header)
	if !ok {
		return errors.New("file does not start with a pcap header")
	}
	link := uint16(order.Uint32(header[20:]))
	for {
		header, err := s.begin(pcapRecordHeaderBytes)
		if err != nil {
			return err
		}
		at := time.Duration(order.Uint32(header))*time.Second + time.Duration(order.Uint32(header[4:]))*tick
		// The original length is not consulted: aclog stores the size of a
		// receive buffer there.
		stored := order.Uint32(header[8:])
		if stored > maxRecordBytes {
			return s.giveUp("length %d exceeds limit %d", stored, maxRecordBytes)
		}
		frame, err := s.take(int(stored))
		if err != nil {
			return err
		}
		if err := s.emitFrame(link, at, false, frame); err != nil {
			return err
		}
	}
}
