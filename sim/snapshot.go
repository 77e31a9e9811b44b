package sim

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/acreplay/acreplay/sim/internal/world"
	"github.com/acreplay/acreplay/sim/snapshot"
	"github.com/acreplay/acreplay/sim/wire"
)

// Saver is a Client that can go back to an earlier state, which spares a search
// from replaying the steps that its orders share.
type Saver interface {
	// Save returns the whole state, between two calls of Run. The caller owns the bytes.
	Save() []byte
	// Restore takes what a client of the same build and configuration saved,
	// and does not keep it. The next report is a whole state.
	Restore([]byte) error
}

// checkpoint is a world with what it has gathered for its next report.
type checkpoint struct {
	world  *world.World
	ticks  *[]world.Tick
	played *[]world.Played
	sent   []unreported
}

type unreported struct {
	step    int
	message *wire.Message
}

// bugBytes is the length of the set of planted bugs, which comes before the checkpoint.
const bugBytes = 4

var checkpoints = sync.OnceValue(func() *snapshot.Codec[checkpoint] { return must(snapshot.New[checkpoint]()) })

var worldKeys = sync.OnceValue(func() *snapshot.Hasher[world.World] {
	return must(snapshot.NewHasher[world.World](snapshot.HashOptions{
		Omit: []string{
			// These serve reports and traces, and decide nothing.
			"world.World.Forgot", "objects.Table.changed", "objects.Object.changed", "trace.Arrival.ID",
			"inventory.Lists.changed", "inventory.Contents.changed",
			"inventory.Inventory.EquipmentChanged", "inventory.Inventory.Notices", "own.Player.Changed",
			// The queues hold cancelled timers too. Each one that runs is also in its object.
			"objects.Table.expiries", "objects.Table.asks",
		},
		Unordered: []string{"objects.Object.properties"},
	}))
})

func must[T any](v T, err error) T {
	if err != nil {
		panic(fmt.Errorf("the core's state: %w", err))
	}
	return v
}

func (c *Core) checkpoint() *checkpoint {
	return &checkpoint{world: c.world, ticks: &c.world.Ticks, played: &c.world.Played}
}

// Save returns the whole state, with the notices, sent messages, ticks and
// actions that are yet to be reported. The trace is not part of it.
func (c *Core) Save() []byte {
	// Room for a typical state, so that the buffer is made once.
	const baseBytes, objectBytes = 1024, 576
	saved := c.checkpoint()
	for i := range c.world.Outbox.Sent {
		sent := &c.world.Outbox.Sent[i]
		saved.sent = append(saved.sent, unreported{sent.Step, &sent.Message})
	}
	data := make([]byte, 0, baseBytes+objectBytes*len(c.world.Objects.Entries()))
	return checkpoints().Append(binary.LittleEndian.AppendUint32(data, uint32(c.world.Objects.Bugs)), saved)
}

// Restore replaces the state, that of a core that failed with ErrLimit too.
// Data that is damaged, or from another version or set of bugs, is an error and
// changes nothing. The test for damage is a checksum, which forged data can pass.
func (c *Core) Restore(data []byte) error {
	c.busy, c.world.Objects.Swept = 0, 0
	w, saved := c.world, c.checkpoint()
	if len(data) < bugBytes || binary.LittleEndian.Uint32(data) != uint32(w.Objects.Bugs) {
		return errors.New("restore the core: the data is not from a core with the same bugs")
	}
	if err := checkpoints().Decode(data[bugBytes:], saved); err != nil {
		return fmt.Errorf("restore the core: %w", err)
	}
	w.Outbox.Clear()
	for _, sent := range saved.sent {
		w.Outbox.Sent = append(w.Outbox.Sent, world.Sent{Step: sent.step, Message: *sent.message})
	}
	w.Objects.Err, w.Forgot = nil, true
	return nil
}

// Key returns a hash of all that decides what the core does next: its visible
// state, time, timers, waiting messages, property stamps, motion and control.
// It leaves out the order in which objects became known, the messages' ids and
// what has been reported, so that a search finds where two orders meet again.
// Keys compare only between cores of one version with the same bugs.
func (c *Core) Key() uint64 { return worldKeys().Sum(c.world) }
