package transport

// KeyStream makes the words that key checksums, one for each packet of one
// direction of a connection. It is 32-bit ISAAC, seeded through a, b and c.
type KeyStream struct {
	memory, results [256]uint32
	a, b, c         uint32
	left            int // results not yet handed out; they go from the last to the first
}

// NewKeyStream returns the stream for a seed from a ConnectRequest.
func NewKeyStream(seed uint32) *KeyStream {
	const goldenRatio = 0x9E3779B9
	k := &KeyStream{a: seed, b: seed, c: seed}
	var v [8]uint32
	for i := range v {
		v[i] = goldenRatio
	}
	for range 4 {
		mix(&v)
	}
	for range 2 {
		for at := 0; at < len(k.memory); at += len(v) {
			for i := range v {
				v[i] += k.memory[at+i]
			}
			mix(&v)
			copy(k.memory[at:], v[:])
		}
	}
	return k
}

// Next returns the next word. The first belongs to packet sequence 2.
func (k *KeyStream) Next() uint32 {
	if k.left == 0 {
		k.round()
		k.left = len(k.results)
	}
	k.left--
	return k.results[k.left]
}

func (k *KeyStream) round() {
	shifts := [4]int{13, -6, 2, -16}
	k.c++
	k.b += k.c
	for i := range k.memory {
		x := k.memory[i]
		k.a = (k.a ^ shift(k.a, shifts[i%4])) + k.memory[uint8(i+128)]
		k.memory[i] = k.memory[uint8(x>>2)] + k.a + k.b
		k.b = k.memory[uint8(k.memory[i]>>10)] + x
		k.results[i] = k.b
	}
}

func mix(v *[8]uint32) {
	for i, by := range [8]int{11, -2, 8, -16, 10, -4, 8, -9} {
		v[i] ^= shift(v[(i+1)%8], by)
		v[(i+3)%8] += v[i]
		v[(i+1)%8] += v[(i+2)%8]
	}
}

// shift shifts left, or right if by is negative.
func shift(x uint32, by int) uint32 {
	if by < 0 {
		return x >> -by
	}
	return x << by
}
