package transport

import (
	"encoding/binary"
	"math"
	"slices"
)

// The flags of a packet. From FlagServerSwitch on, most announce an optional header.
const (
	FlagResent             = 0x1
	FlagKeyed              = 0x2
	FlagFragments          = 0x4
	FlagServerSwitch       = 0x100
	FlagLogonServerAddr    = 0x200
	FlagReferral           = 0x800
	FlagRequest            = 0x1000
	FlagRefuse             = 0x2000
	FlagAcknowledge        = 0x4000
	FlagDisconnect         = 0x8000
	FlagLoginRequest       = 0x10000
	FlagWorldLoginRequest  = 0x20000
	FlagConnectRequest     = 0x40000
	FlagConnectResponse    = 0x80000
	FlagNetError           = 0x100000
	FlagNetErrorDisconnect = 0x200000
	FlagCommand            = 0x400000
	FlagTimeSync           = 0x1000000
	FlagEchoRequest        = 0x2000000
	FlagEchoResponse       = 0x4000000
	FlagFlow               = 0x8000000

	// HandshakeFlags holds those of the packets that open a connection.
	HandshakeFlags = FlagLoginRequest | FlagWorldLoginRequest | FlagConnectRequest | FlagConnectResponse

	knownFlags = 0x0F7FFFFF
)

// optionalBytes gives the size of the optional header that a flag announces, and that rest begins with.
func optionalBytes(flag uint32, rest []byte) int64 {
	switch flag {
	case FlagAcknowledge, FlagEchoRequest:
		return 4
	case FlagFlow:
		return 6
	case FlagServerSwitch, FlagWorldLoginRequest, FlagConnectResponse, FlagNetError, FlagNetErrorDisconnect, FlagCommand, FlagTimeSync, FlagEchoResponse:
		return 8
	case FlagLogonServerAddr:
		return 16
	case FlagReferral, FlagConnectRequest:
		return 32
	case FlagRequest, FlagRefuse:
		if len(rest) < 4 {
			return 4
		}
		return 4 + 4*int64(binary.LittleEndian.Uint32(rest))
	case FlagLoginRequest:
		return int64(len(rest))
	}
	return 0
}

// Connection holds what a ConnectRequest gives a client. It stays the same when the request is sent again.
type Connection struct {
	Cookie   uint64
	ClientID uint32
	// SeedIn and SeedOut start the key streams of the server and of the client.
	SeedIn, SeedOut uint32
}

// rawHeader is an optional header for which Packet has no field.
type rawHeader struct {
	flag uint32
	data []byte
}

// Header returns the bytes of an optional header that has no field of its own, or nil.
func (p *Packet) Header(flag uint32) []byte {
	if at := slices.IndexFunc(p.raw, func(h rawHeader) bool { return h.flag == flag }); at >= 0 {
		return p.raw[at].data
	}
	return nil
}

// SetHeader gives the packet such a header, and its flag.
func (p *Packet) SetHeader(flag uint32, data []byte) {
	p.Flags |= flag
	p.raw = append(slices.DeleteFunc(p.raw, func(h rawHeader) bool { return h.flag == flag }), rawHeader{flag, data})
}

func (p *Packet) takeOptional(flag uint32, data []byte) {
	le := binary.LittleEndian
	switch flag {
	case FlagConnectRequest:
		p.TimeSync = math.Float64frombits(le.Uint64(data))
		p.Connection = Connection{le.Uint64(data[8:]), le.Uint32(data[16:]), le.Uint32(data[20:]), le.Uint32(data[24:])}
		p.Cookie = p.Connection.Cookie
	case FlagConnectResponse:
		p.Cookie = le.Uint64(data)
	case FlagTimeSync:
		p.TimeSync = math.Float64frombits(le.Uint64(data))
	case FlagAcknowledge:
		p.Acknowledged = le.Uint32(data)
	case FlagRequest:
		p.Requested = readNumbers(p.Requested, data)
	case FlagRefuse:
		p.Refused = readNumbers(p.Refused, data)
	default:
		if len(data) > 0 {
			p.raw = append(p.raw, rawHeader{flag, data})
		}
	}
}

func (p *Packet) appendOptional(dst []byte, flag uint32) []byte {
	le := binary.LittleEndian
	switch flag {
	case FlagConnectRequest:
		c := p.Connection
		dst = le.AppendUint64(le.AppendUint64(dst, math.Float64bits(p.TimeSync)), c.Cookie)
		for _, word := range []uint32{c.ClientID, c.SeedIn, c.SeedOut, 0} {
			dst = le.AppendUint32(dst, word)
		}
		return dst
	case FlagConnectResponse:
		return le.AppendUint64(dst, p.Cookie)
	case FlagTimeSync:
		return le.AppendUint64(dst, math.Float64bits(p.TimeSync))
	case FlagAcknowledge:
		return le.AppendUint32(dst, p.Acknowledged)
	case FlagRequest:
		return appendNumbers(dst, p.Requested)
	case FlagRefuse:
		return appendNumbers(dst, p.Refused)
	}
	if data := p.Header(flag); data != nil {
		return append(dst, data...)
	}
	return append(dst, make([]byte, optionalBytes(flag, nil))...)
}

// readNumbers reads a list that follows its count.
func readNumbers(numbers []uint32, list []byte) []uint32 {
	for list = list[4:]; len(list) > 0; list = list[4:] {
		numbers = append(numbers, binary.LittleEndian.Uint32(list))
	}
	return numbers
}

func appendNumbers(dst []byte, numbers []uint32) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(numbers)))
	for _, number := range numbers {
		dst = binary.LittleEndian.AppendUint32(dst, number)
	}
	return dst
}
