package hold

import (
	"slices"
	"sort"

	"github.com/acreplay/acreplay/sim/wire/transport"
)

// maxInsertions is how many inserted packets are remembered. Packets from before those can no longer be resent.
const maxInsertions = 1 << 12

// renumbering translates between the server's packet numbers and keys and those that the client sees, which count the inserted packets too.
type renumbering struct {
	keys *transport.Keys
	// highest and highestWord are the server's last number and the index of its last key, of those that were forwarded.
	highest     uint32
	highestWord int
	// id and time are those of the server's last packet.
	id, time uint16
	// forgotten counts the insertions before those that are kept.
	insertions []insertion
	forgotten  int
}

// insertion is a packet of our own.
type insertion struct {
	// after and afterWord are what highest and highestWord were.
	after     uint32
	afterWord int
	packet    transport.Packet
	key       uint32
}

// count returns how many insertions there are before the first for which isLater holds.
func (r *renumbering) count(isLater func(*insertion) bool) int {
	return r.forgotten + sort.Search(len(r.insertions), func(i int) bool { return isLater(&r.insertions[i]) })
}

func (r *renumbering) toClient(sequence uint32) uint32 {
	return sequence + uint32(r.count(func(i *insertion) bool { return i.after >= sequence }))
}

// toServer gives an inserted packet the number of the server's packet before it.
func (r *renumbering) toServer(sequence uint32) uint32 {
	return sequence - min(sequence, uint32(r.count(func(i *insertion) bool { return i.packet.Sequence > sequence })))
}

// raise gives a packet of the server's its number on the client's side, and returns the key that goes with that.
func (r *renumbering) raise(p *transport.Packet, key uint32) (newKey uint32, isChanged bool) {
	own := p.Sequence
	if own < transport.FirstNumbered {
		return key, false
	}
	r.id, r.time = p.ID, p.Time
	// ACE's refusal takes a number but no key, so a packet's word is found by search.
	if p.IsNumbered() || p.Flags&transport.FlagRefuse != 0 && own > r.highest {
		p.Sequence, r.highest = r.toClient(own), max(r.highest, own)
	} else {
		p.Sequence = r.toClient(own+1) - 1
	}
	for i, number := range p.Refused {
		p.Refused[i] = r.toClient(number)
	}
	if p.Flags&transport.FlagKeyed == 0 {
		return key, p.Sequence != own
	}
	if word, found := r.keys.Use(key, own, transport.MaxHoles); found {
		r.highestWord = max(r.highestWord, word)
		key, _ = r.keys.Word(word + r.count(func(i *insertion) bool { return i.afterWord >= word }))
	}
	return key, len(r.insertions) > 0
}

// insert returns a packet for a fragment, numbered after all that was forwarded.
func (r *renumbering) insert(f transport.Fragment) []byte {
	count := r.forgotten + len(r.insertions) + 1
	added := insertion{after: r.highest, afterWord: r.highestWord, packet: transport.Packet{
		Sequence: r.highest + uint32(count), Flags: transport.FlagKeyed | transport.FlagFragments, ID: r.id, Time: r.time, Fragments: []transport.Fragment{f},
	}}
	added.key, _ = r.keys.Word(r.highestWord + count)
	if r.insertions = append(r.insertions, added); len(r.insertions) > maxInsertions {
		r.insertions, r.forgotten = r.insertions[1:], r.forgotten+1
	}
	return added.packet.Append(nil, added.key)
}

// FromClient gives a packet's acknowledgement and requests the server's numbers, and reports whether that changed it.
// It returns the inserted packets that the client asks for.
func (r *renumbering) FromClient(p *transport.Packet) (resends [][]byte, isChanged bool) {
	if len(r.insertions) == 0 || p.Flags&(transport.FlagAcknowledge|transport.FlagRequest) == 0 {
		return nil, false
	}
	p.Acknowledged = r.toServer(p.Acknowledged)
	p.Requested = slices.DeleteFunc(p.Requested, func(number uint32) bool {
		at := r.count(func(i *insertion) bool { return i.packet.Sequence >= number }) - r.forgotten
		if at == len(r.insertions) || r.insertions[at].packet.Sequence != number {
			return false
		}
		again := r.insertions[at]
		again.packet.Flags |= transport.FlagResent
		resends = append(resends, again.packet.Append(nil, again.key))
		return true
	})
	for i, number := range p.Requested {
		p.Requested[i] = r.toServer(number)
	}
	if len(p.Requested) == 0 {
		p.Flags &^= transport.FlagRequest
	}
	return resends, true
}
