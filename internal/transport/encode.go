package transport

import (
	"encoding/binary"
	"math"
)

// checksumStandIn fills the checksum field while the header is hashed.
const checksumStandIn = 0xBADD70DD

// AppendPacket appends a packet that holds the fragments, which must fit in
// 65535 bytes. Its checksum is keyed with key: word sequence-2 of the
// connection's KeyStream.
func AppendPacket(dst []byte, sequence uint32, id uint16, key uint32, fragments ...Fragment) []byte {
	p := Packet{Sequence: sequence, Flags: FlagKeyed | FlagFragments, ID: id, Fragments: fragments}
	return p.Append(dst, key)
}

// Append appends the packet, with the optional header of each of its flags. With FlagKeyed, its checksum is keyed with key.
func (p *Packet) Append(dst []byte, key uint32) []byte {
	le := binary.LittleEndian
	start := len(dst)
	dst = append(dst, make([]byte, headerBytes)...)
	if p.Flags&FlagTimeSync != 0 {
		dst = le.AppendUint64(dst, math.Float64bits(p.TimeSync))
	}
	body := hash(dst[start+headerBytes:])
	for _, f := range p.Fragments {
		at := len(dst)
		dst = le.AppendUint32(dst, f.Sequence)
		dst = le.AppendUint32(dst, f.ID)
		dst = le.AppendUint16(dst, f.Count)
		dst = le.AppendUint16(dst, uint16(fragmentHeaderBytes+len(f.Data)))
		dst = le.AppendUint16(dst, f.Index)
		dst = le.AppendUint16(dst, f.Queue)
		dst = append(dst, f.Data...)
		body += hash(dst[at:])
	}
	if p.Flags&FlagKeyed != 0 {
		body ^= key
	}

	const iteration = 1
	header := dst[start : start+headerBytes]
	le.PutUint32(header, p.Sequence)
	le.PutUint32(header[4:], p.Flags)
	le.PutUint32(header[8:], checksumStandIn)
	le.PutUint16(header[12:], p.ID)
	le.PutUint16(header[14:], p.Time)
	le.PutUint16(header[16:], uint16(len(dst)-start-headerBytes))
	le.PutUint16(header[18:], iteration)
	le.PutUint32(header[8:], hash(header)+body)
	return dst
}

func hash(data []byte) uint32 {
	sum := uint32(len(data)) << 16
	for ; len(data) >= 4; data = data[4:] {
		sum += binary.LittleEndian.Uint32(data)
	}
	for i, b := range data {
		sum += uint32(b) << (24 - 8*i)
	}
	return sum
}
