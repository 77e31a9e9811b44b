package capture

import (
	"fmt"
	"hash/maphash"
	"net"
	"slices"
	"sort"

	"github.com/acreplay/acreplay/internal/recent"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	maxWriterStreams = 4096
	// writerSeed keys the checksums of every stream that a Writer makes.
	writerSeed = 0
)

// The id words of fragments, as real senders make them.
const (
	idEphemeral = 0x83000000
	// idLookAlike starts a range of numbered ids that the others do not reach.
	idLookAlike = 0x03800000
)

// senders gives a Writer's messages the sequences and ids from which a reader
// will derive their order and repeats again.
type senders struct {
	streams           map[senderKey]*sender
	inbound, outbound int // streams so far
	messages          int
	sent              recent.Map[sentKey, sent]
	seed              maphash.Seed
}

// senderKey has stream 0 for the messages without a key.
type senderKey struct {
	stream   uint32
	outbound bool
}

// sender is the sending end of one stream.
type sender struct {
	server       net.IP
	keys         *transport.KeyStream
	nextPacket   uint32
	nextFragment uint32 // for messages without a key
	stamp        uint32 // for ephemeral messages
	// unnumbered holds the messages that have no packet yet, in the order of their original packets, then of arrival.
	unnumbered []*outgoing
}

// sentKey is shared by the messages that a reader could take for repeats of
// each other.
type sentKey struct {
	sender    *sender
	fragment  uint32
	ephemeral bool
	sum       uint64
}

type sent struct{ sequence, id, lookAlikes uint32 }

// outgoing is a message that waits to be written.
type outgoing struct {
	Message
	sent
	sender *sender

	firstPacket uint32
	keys        []uint32 // one for each piece; nil until its packets are numbered
}

func newSenders() senders {
	return senders{
		streams: make(map[senderKey]*sender),
		sent:    recent.Map[sentKey, sent]{Limit: transport.RepeatWindow},
		seed:    maphash.MakeSeed(),
	}
}

func (ss *senders) accept(m Message) (*outgoing, error) {
	if m.Key.Stream == 0 {
		m.Key = Key{}
	}
	s, err := ss.find(senderKey{m.Key.Stream, m.Outbound})
	if err != nil {
		return nil, err
	}
	key := sentKey{s, m.Key.Fragment, m.Key.Ephemeral, maphash.Bytes(ss.seed, m.Data)}
	identity, known := ss.sent.Get(key)
	switch {
	case known && m.Repeat:
	case known && m.Key.Stream != 0 && !m.Key.Ephemeral:
		// Equal sequence and bytes, yet no repeat: only the id can say so.
		identity.lookAlikes++
		identity.id = idLookAlike + identity.lookAlikes
	default:
		identity = s.identify(m)
	}
	ss.sent.Set(key, identity)
	ss.messages++
	o := &outgoing{Message: m, sent: identity, sender: s}
	at := sort.Search(len(s.unnumbered), func(i int) bool { return s.unnumbered[i].Key.Packet > m.Key.Packet })
	s.unnumbered = slices.Insert(s.unnumbered, at, o)
	return o, nil
}

// find pairs the nth inbound stream with the nth outbound one, on one server.
func (ss *senders) find(key senderKey) (*sender, error) {
	if s := ss.streams[key]; s != nil {
		return s, nil
	}
	if len(ss.streams) == maxWriterStreams {
		return nil, fmt.Errorf("streams exceed limit %d", maxWriterStreams)
	}
	s := &sender{keys: transport.NewKeyStream(writerSeed), nextPacket: transport.FirstNumbered}
	if key.outbound {
		ss.outbound++
		s.server, s.nextFragment = serverIP(ss.outbound), 1
	} else {
		ss.inbound++
		s.server = serverIP(ss.inbound)
	}
	ss.streams[key] = s
	return s, nil
}

// identify chooses the fragment sequence and id of a new message.
func (s *sender) identify(m Message) sent {
	sequence := m.Key.Fragment
	if m.Key.Stream == 0 {
		sequence = s.nextFragment
		s.nextFragment++
	}
	if m.Key.Ephemeral {
		s.stamp++
		return sent{sequence: sequence, id: idEphemeral | s.stamp&0xFFFFFF}
	}
	return sent{sequence: sequence, id: transport.Label(m.Data, m.Outbound, sequence).ID}
}

// numberThrough gives packet sequences to o and to the waiting messages that
// were sent before it. The sequences of the keys cannot serve as they are: each
// piece needs one of its own, and messages may have been left out.
func (s *sender) numberThrough(o *outgoing) {
	for o.keys == nil {
		next := s.unnumbered[0]
		s.unnumbered[0], s.unnumbered = nil, s.unnumbered[1:]
		next.firstPacket = s.nextPacket
		next.keys = make([]uint32, max(1, (len(next.Data)+transport.PieceBytes-1)/transport.PieceBytes))
		for i := range next.keys {
			next.keys[i] = s.keys.Next()
			s.nextPacket++
		}
	}
}
