package holdings

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// useLasts is how long after its request a merge or a salvage may be carried out. The player may have to walk there.
	useLasts = 20 * time.Second
	maxUses  = 200
)

// use is a request that would use an item up: a salvage, or the merge of a whole stack.
type use struct {
	item, target wire.GUID
	at           time.Duration
	// targetSize is the size before, and raised says that the server has since raised it.
	targetSize int64
	raised     bool
	// amount is what a merge asks for. It takes only a part, if the stack has grown meanwhile.
	amount int64
}

func (b *Book) noteUse(e wire.Entry) {
	if e.Subject != 0 {
		b.using = slices.DeleteFunc(b.using, func(u use) bool { return u.item == e.Subject })
	}
	switch m := e.Body.(type) {
	case *wire.StackableMerge:
		source, target := b.items[m.Item], b.items[m.Target]
		if source != nil && target != nil && target.Described && int64(m.Amount) >= source.Size {
			b.using = append(b.using, use{item: m.Item, target: m.Target, at: e.At, targetSize: target.Size, amount: int64(m.Amount)})
		}
	case *wire.CreateTinkeringTool:
		for _, g := range m.Items[:min(len(m.Items), maxUses)] {
			b.using = append(b.using, use{item: g, at: e.At, raised: true})
		}
	case *wire.Sell, *wire.AcceptOffer:
		b.using = nil // what a salvage refused in silence may now go another way
	}
	b.using = b.using[max(len(b.using)-maxUses, 0):]
}

// settleUses adds a change for each item that is now used up (SND-11).
func (b *Book) settleUses(e wire.Entry) {
	if len(b.using) == 0 {
		return
	}
	switch e.Body.(type) {
	case *wire.InventoryServerSaveFailed, *wire.VictimNotification:
		b.using = nil
	}
	kept := b.using[:0]
	for _, u := range b.using {
		u.raised = u.raised || b.items[u.target] != nil && b.items[u.target].Size > u.targetSize
		switch it := b.items[u.item]; {
		case e.At-u.at > useLasts || it == nil || u.target != 0 && it.Size > u.amount:
		case u.raised && it.Gone && it.GoneAt >= u.at:
			b.changes = append(b.changes, Change{Item: it, Kind: UsedUp, Into: u.target})
		default:
			kept = append(kept, u)
		}
	}
	b.using = kept
}

// ReuseAfter is how long ACE waits before it gives a destroyed item's guid to a new one (EXC-10).
const ReuseAfter = 6 * time.Hour

// QuickestRestart is less than a server takes to restart, after which it gives guids out again at once.
const QuickestRestart = 20 * time.Second

// IsSameItem reports whether two descriptions of one guid may be of one item, and not of a guid that was given out again (WLD-7).
func IsSameItem(a, b Facts) bool { return a.Class == b.Class && a.Instance == b.Instance }
