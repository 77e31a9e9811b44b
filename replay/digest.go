package replay

import (
	"fmt"
	"hash/crc32"
	"math/bits"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// digest is the hash of a whole replay. It is the same for every client that is in the same states, however often it is asked for them.
// So it takes in the state only after the messages that every client gets and reports on, and of the routine traffic the bytes.
type digest struct{ sum uint64 }

// observe takes the steps before a report, which the mirror has applied.
func (d *digest) observe(taken []sim.Step, state *mirror.Mirror) {
	for i := range taken {
		if taken[i].Kind != sim.StepIn {
			continue
		}
		switch m := taken[i].Message; {
		case m.Kind.Audience != wire.EveryAdapter || m.IsStub():
		case !m.IsRoutine():
			d.add(state.HashOfObjects())
		case m.Class != wire.ClassEvent:
			d.add(uint64(crc32.ChecksumIEEE(m.Bytes())))
		}
	}
}

// add is one step of FNV, on whole words and with a rotation that lets the high bits count.
func (d *digest) add(word uint64) {
	const prime = 0x100000001B3
	d.sum = bits.RotateLeft64(d.sum^word, 29) * prime
}

// finish returns the hash of all so far and of a last state.
func (d digest) finish(state *mirror.Mirror) string {
	d.add(state.Hash())
	return fmt.Sprintf("%016x", d.sum)
}
