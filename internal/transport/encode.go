package transport

import "encoding/binary"

// checksumStandIn fills the checksum field while the header is hashed.
const checksumStandIn = 0xBADD70DD

// AppendPacket appends a packet that holds the fragments, which must fit in
// 65535 bytes. Its checksum is keyed with key: word sequence-2 of the
// connection's KeyStream.
func AppendPacket(dst []byte, sequence uint32, id uint16, key uint32, fragments ...Fragment) []byte {
	return AppendPacketAt(dst, 0, sequence, id, key, fragments...)
}

// AppendPacketAt is AppendPacket for a sender whose clock has a reading.
func AppendPacketAt(dst []byte, clock uint16, sequence uint32, id uint16, key uint32, fragments ...Fragment) []byte {
	le := binary.LittleEndian
	start := len(dst)
	dst = append(dst, make([]byte, headerBytes)...)
	var body uint32
	for _, f := range fragments {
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
	const iteration = 1
	header := dst[start : start+headerBytes]
	le.PutUint32(header, sequence)
	le.PutUint32(header[4:], FlagKeyed|FlagFragments)
	le.PutUint32(header[8:], checksumStandIn)
	le.PutUint16(header[12:], id)
	le.PutUint16(header[14:], clock)
	le.PutUint16(header[16:], uint16(len(dst)-start-headerBytes))
	le.PutUint16(header[18:], iteration)
	le.PutUint32(header[8:], hash(header)+(body^key))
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
