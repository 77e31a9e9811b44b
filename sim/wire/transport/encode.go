package transport

import (
	"encoding/binary"
)

// checksumStandIn fills the checksum field while the header is hashed.
const checksumStandIn = 0xBADD70DD

// Append appends the packet, with the optional header of each of its flags. Its fragments must fit in 65535 bytes.
// With FlagKeyed, its checksum is keyed with key: word Sequence-2 of the connection's KeyStream.
func (p *Packet) Append(dst []byte, key uint32) []byte {
	le := binary.LittleEndian
	start := len(dst)
	dst = append(dst, make([]byte, headerBytes)...)
	for flags := p.Flags; flags != 0; flags &= flags - 1 {
		dst = p.appendOptional(dst, flags&-flags)
	}
	body := hash(dst[start+headerBytes:])
	for _, f := range p.Fragments {
		at := len(dst)
		dst = le.AppendUint32(dst, f.Sequence)
		dst = le.AppendUint32(dst, f.ID)
		dst = le.AppendUint16(dst, f.Count)
		dst = le.AppendUint16(dst, uint16(FragmentHeaderBytes+len(f.Data)))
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

// Key returns the word with which the checksum is keyed, given the datagram that p was parsed from. It takes no seed
// (LIVE-31). It is 0 for a sound packet without FlagKeyed, and means nothing for one that is Overrun.
func (p *Packet) Key(datagram []byte) uint32 {
	if p.Overrun {
		return 0
	}
	checksum := binary.LittleEndian.Uint32(datagram[8:])
	header := hash(datagram[:headerBytes]) - checksum + checksumStandIn
	body, at := hash(datagram[headerBytes:p.optionalEnd]), p.optionalEnd
	for _, f := range p.Fragments {
		end := at + FragmentHeaderBytes + len(f.Data)
		body, at = body+hash(datagram[at:end]), end
	}
	return (checksum - header) ^ body
}

// Pieces cuts a message into fragments that are otherwise like f.
func Pieces(f Fragment, message []byte) []Fragment {
	pieces := make([]Fragment, max(1, (len(message)+PieceBytes-1)/PieceBytes))
	for i := range pieces {
		f.Count, f.Index, f.Data = uint16(len(pieces)), uint16(i), message[i*PieceBytes:min((i+1)*PieceBytes, len(message))]
		pieces[i] = f
	}
	return pieces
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
