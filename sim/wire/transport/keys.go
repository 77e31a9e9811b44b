package transport

import "slices"

// KeysAhead is how far beyond the last word used a receiver looks for a key, as ACE does (LIVE-6).
const KeysAhead = 256

// Keys is a window on a KeyStream, for a reader of packets that may be lost, late or repeated.
type Keys struct {
	stream *KeyStream
	behind int
	// words begins with the word whose index is first, and next follows the highest index that was found.
	words       []keyUse
	first, next int
}

type keyUse struct {
	word uint32
	// sequence is that of the packet that used it, if any has.
	sequence uint32
	isUsed   bool
}

// NewKeys returns the keys of a seed. It remembers at least so many words behind the latest.
func NewKeys(seed uint32, behind int) *Keys { return &Keys{stream: NewKeyStream(seed), behind: behind} }

// Word returns the word at an index, and reports whether it is still remembered.
func (k *Keys) Word(index int) (uint32, bool) {
	if index < k.first {
		return 0, false
	}
	return k.at(index).word, true
}

func (k *Keys) at(index int) *keyUse {
	for k.first+len(k.words) <= index {
		k.words = append(k.words, keyUse{word: k.stream.Next()})
	}
	return &k.words[index-k.first]
}

// Use finds the key of a packet, up to so many words ahead, and returns its index. Only packets of one sequence may share a word.
func (k *Keys) Use(word, sequence uint32, ahead int) (index int, found bool) {
	fits := func(index int) bool {
		use := k.at(index)
		return use.word == word && (!use.isUsed || use.sequence == sequence)
	}
	// Words far ahead come last, since they must first be made.
	near := k.next + min(ahead, KeysAhead)
	for _, span := range [...]struct{ from, to, step int }{{k.next, near, 1}, {k.next - 1, k.first - 1, -1}, {near, k.next + ahead, 1}} {
		for index = span.from; index != span.to; index += span.step {
			if fits(index) {
				return k.take(index, sequence), true
			}
		}
	}
	return 0, false
}

func (k *Keys) take(index int, sequence uint32) int {
	use := k.at(index)
	use.isUsed, use.sequence = true, sequence
	k.next = max(k.next, index+1)
	if old := k.next - k.first - k.behind; old > k.behind {
		k.words, k.first = slices.Delete(k.words, 0, old), k.first+old
	}
	return index
}
