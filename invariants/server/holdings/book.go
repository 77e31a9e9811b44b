// Package holdings keeps what a server has said that one player holds (EXC-11). It goes by the
// messages alone, in the order in which they were made, and never by a client's state.
package holdings

import (
	"maps"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// Item is what the server has said of one guid.
type Item struct {
	GUID wire.GUID
	// Described says that the facts are known, and Sized that the size and the value are.
	Described, Sized bool
	// ValueIncludesContents says that it is a pack whose value may have been stated while it held something.
	ValueIncludesContents bool
	// Held says that the chain of holders reaches the player.
	Held bool
	// IsUnseated says that a property has since taken it out of its container, and no move event has followed.
	IsUnseated bool
	// Gone says that it was removed or deleted, and has not been placed since.
	Gone bool
	// Holder is its container or wielder, or 0. Location is set while it is wielded.
	Holder   wire.GUID
	Location wire.EquipMask
	Facts
	Name        string
	Size, Value int64
	// Since is when the facts were last stated in full, and SizedAt when the size was. The others are when Held and Gone last changed.
	Since, SizedAt, GainedAt, LostAt, GoneAt time.Duration

	contents []*Item
	// movedUntil and resizedUntil are for how long a move event and a SetStackSize are newer than a CreateObject that follows them.
	// listedUntil is for how long one may still come that belongs to the list of its pack.
	movedUntil, resizedUntil, listedUntil time.Duration
}

// Contents returns what it holds directly. The caller must not change the slice.
func (it *Item) Contents() []*Item { return it.contents }

// Change is what one message did to an item that is or was held.
type Change struct {
	*Item
	Kind ChangeKind
	// By is the change of size, for Resized.
	By int64
	// Into is the stack that a merge has raised, for UsedUp.
	Into wire.GUID
	// Within says that it only came or went with its pack.
	Within bool
}

// ChangeKind says what happened.
type ChangeKind uint8

// The kinds. Restated is a message that places an item which the player holds already.
const (
	Gained ChangeKind = iota
	Lost
	Restated
	Resized
	UsedUp
)

// Book follows one session. Its zero value is ready for use.
type Book struct {
	Player wire.GUID
	Trade  Trade

	items map[wire.GUID]*Item
	// swept is the number of items after the last sweep.
	swept   int
	now     time.Duration
	changes []Change
	using   []use
}

const (
	// maxDepth bounds a chain of holders, which a faulty server can make into a ring.
	maxDepth = 8
	// SameTick is by how much a CreateObject may arrive after a message that was made later, since ACE sends its UI queue first.
	SameTick = 250 * time.Millisecond
	// KeptFor is how long an item that is gone is remembered at least.
	KeptFor = 2 * time.Minute
)

// IsSweepDue reports whether a table of items has doubled since its last sweep, which left so many.
func IsSweepDue(items, left int) bool {
	const fewest = 256
	return items >= max(2*left, fewest)
}

// IsPlayer reports whether a guid is in the range of characters.
func IsPlayer(g wire.GUID) bool { return g>>28 == 5 }

// Item returns what is known of g, or nil.
func (b *Book) Item(g wire.GUID) *Item { return b.items[g] }

// Holds reports whether the player holds g.
func (b *Book) Holds(g wire.GUID) bool { return b.items[g] != nil && b.items[g].Held }

// Held yields all that the player holds, each pack before its contents.
func (b *Book) Held(yield func(*Item) bool) {
	var walk func(*Item) bool
	walk = func(holder *Item) bool {
		for _, it := range holder.contents {
			if it.Held && (!yield(it) || !walk(it)) {
				return false
			}
		}
		return true
	}
	if b.items[b.Player] != nil {
		walk(b.items[b.Player])
	}
}

// Coins adds up the described stacks of coins that the player holds.
func (b *Book) Coins() (sum int64) {
	for it := range b.Held {
		if it.Class == CoinClass {
			sum += it.Size
		}
	}
	return sum
}

// Take applies a message of either direction. The changes are valid until the next call.
func (b *Book) Take(e wire.Entry) []Change {
	b.now, b.changes = e.At, b.changes[:0]
	if e.Dir == wire.Out {
		b.noteUse(e)
		return nil
	}
	if b.Player == 0 && IsPlayer(e.Recipient) {
		b.SetPlayer(e.Recipient)
	}
	switch m := e.Body.(type) {
	case *wire.PlayerCreate:
		b.SetPlayer(m.Player)
	case *wire.CreateObject, *wire.UpdateObject:
		_, isCreate := m.(*wire.CreateObject)
		b.describe(e.Description(), isCreate)
	case *wire.PlayerDescription:
		for _, entry := range m.Inventory {
			b.place(b.item(entry.Item), b.Player, 0)
		}
		for _, p := range m.Equipment {
			b.place(b.item(p.Item), b.Player, p.Location)
		}
		b.keepOnly(b.Player, e.AppendNamed(nil))
	case *wire.ViewContents:
		if m.Container == b.Player {
			break // it would leave out what is wielded
		}
		b.keepOnly(m.Container, e.AppendNamed(nil))
		if pack := b.items[m.Container]; pack != nil {
			for _, it := range pack.contents {
				it.listedUntil = b.now + SameTick
			}
		}
	case *wire.PutObjInContainer:
		b.move(m.Item, m.Container, 0)
	case *wire.WieldObject:
		b.move(m.Item, b.Player, m.Location)
	case *wire.PutObjectIn3D:
		b.move(m.Item, 0, 0)
	case *wire.InventoryRemoveObject:
		b.remove(b.item(m.Item))
	case *wire.DeleteObject:
		if it := b.items[m.Object]; it != nil && (!it.Described || int16(m.Instance-it.Instance) >= 0) {
			b.remove(it)
		}
	case *wire.SetStackSize:
		it := b.item(m.Item)
		b.resize(it, int64(m.Size))
		it.Value, it.resizedUntil = int64(m.Value), b.now+SameTick
	case *wire.PropertyInt:
		b.setProperty(m)
	case *wire.PropertyGUID:
		switch it := b.items[m.Object]; {
		case it == nil:
		case m.Key == wire.KeyContainer && it.Location == 0:
			it.IsUnseated = m.Value == 0
		case m.Key == wire.KeyWielder && m.Value == 0 && it.Location != 0 && !it.Held:
			b.place(it, 0, 0) // somebody else has let go of it
		}
	default:
		b.Trade.take(e, b)
	}
	b.settleUses(e)
	return b.changes
}

// Guess places an item of which the server has said nothing, for a reader who prefers a likely story to none.
func (b *Book) Guess(g, holder wire.GUID) {
	if it := b.items[g]; holder != 0 && (it == nil || it.Holder == 0 && !it.Described && !it.Gone) {
		b.place(b.item(g), holder, 0)
	}
}

// SetPlayer makes g the root of all that is held. Descriptions may have come before it was known.
func (b *Book) SetPlayer(g wire.GUID) {
	if g == b.Player {
		return
	}
	if old := b.items[b.Player]; old != nil {
		for _, it := range old.contents {
			b.setHeld(it, false, false)
		}
	}
	root := b.item(g)
	b.place(root, 0, 0)
	b.Player = g
	for _, it := range root.contents {
		b.setHeld(it, true, false)
	}
}

func (b *Book) item(g wire.GUID) *Item {
	it := b.items[g]
	if it == nil {
		if b.items == nil {
			b.items = map[wire.GUID]*Item{}
		}
		b.sweep()
		it = &Item{GUID: g}
		b.items[g] = it
	}
	return it
}

// sweep now and then forgets what is long gone.
func (b *Book) sweep() {
	if !IsSweepDue(len(b.items), b.swept) {
		return
	}
	maps.DeleteFunc(b.items, func(g wire.GUID, it *Item) bool {
		holder := b.items[it.Holder]
		isLongGone := func(it *Item) bool { return it.Gone && b.now-it.GoneAt > KeptFor }
		return g != b.Player && !it.Held && (isLongGone(it) || it.Holder != 0 && (holder == nil || isLongGone(holder)))
	})
	b.swept = len(b.items)
}

func (b *Book) describe(d *wire.Description, mayBeStale bool) {
	w := &d.Weenie
	if d.Object == b.Player || w.ItemType&wire.TypeCreature != 0 && w.Behavior&wire.BehaviorStuck != 0 {
		return // nobody holds a creature, and most of a server's objects are that
	}
	it := b.item(d.Object)
	if !mayBeStale || b.now >= it.resizedUntil {
		if it.Described || !it.Sized {
			b.resize(it, int64(max(w.Stack, 1)))
		}
		it.Size, it.Value = int64(max(w.Stack, 1)), int64(w.Value)
	}
	it.Described, it.Since, it.Facts, it.Name = true, b.now, FactsOf(w), w.Name
	it.Instance = d.Physics.Stamps[wire.ChannelInstance]
	switch {
	case mayBeStale && b.now < it.movedUntil:
	case mayBeStale && it.Gone && b.now < it.listedUntil: // it was made with its pack's list, before the removal
	case w.Container != 0:
		b.place(it, w.Container, 0)
	case it.Gone && w.Wielder == 0 && d.Physics.Position.Cell == 0: // ACE describes a stack that a merge has just used up (LED-1)
	default:
		b.place(it, w.Wielder, w.Location)
	}
	it.ValueIncludesContents = it.IsContainer && (!it.Held || len(it.contents) > 0)
}

func (b *Book) move(g, holder wire.GUID, location wire.EquipMask) {
	it := b.item(g)
	b.place(it, holder, location)
	it.movedUntil = b.now + SameTick
}

// keepOnly takes from a holder all that its list leaves out.
func (b *Book) keepOnly(holder wire.GUID, listed []wire.GUID) {
	if b.items[holder] == nil {
		return
	}
	slices.Sort(listed)
	for _, it := range slices.Clone(b.items[holder].contents) {
		if _, isListed := slices.BinarySearch(listed, it.GUID); !isListed {
			b.place(it, 0, 0)
		}
	}
}

func (b *Book) remove(it *Item) {
	b.place(it, 0, 0)
	it.Gone, it.GoneAt, it.movedUntil = true, b.now, 0
}

func (b *Book) place(it *Item, holder wire.GUID, location wire.EquipMask) {
	if it.GUID == b.Player || it.GUID == 0 {
		return
	}
	if it.Holder != holder {
		if old := b.items[it.Holder]; old != nil {
			old.contents = slices.DeleteFunc(old.contents, func(other *Item) bool { return other == it })
		}
		if it.Holder = holder; holder != 0 {
			into := b.item(holder)
			into.contents, into.ValueIncludesContents = append(into.contents, it), true
		}
	}
	it.Location, it.Gone, it.IsUnseated = location, false, false
	if held := b.reachesPlayer(it); held && it.Held {
		b.changes = append(b.changes, Change{Item: it, Kind: Restated})
	} else {
		b.setHeld(it, held, false)
	}
}

func (b *Book) reachesPlayer(it *Item) bool {
	for range maxDepth {
		if it.Holder == 0 || it.Holder == b.Player {
			return it.Holder != 0
		}
		if it = b.items[it.Holder]; it == nil {
			break
		}
	}
	return false
}

func (b *Book) setHeld(it *Item, held, within bool) {
	switch {
	case it.Held == held:
		return
	case held:
		it.GainedAt = b.now
		b.changes = append(b.changes, Change{Item: it, Kind: Gained, Within: within})
	default:
		it.LostAt = b.now
		b.changes = append(b.changes, Change{Item: it, Kind: Lost, Within: within})
	}
	it.Held = held
	for _, inner := range it.contents {
		b.setHeld(inner, held, true)
	}
}

func (b *Book) resize(it *Item, size int64) {
	if by := size - it.Size; by != 0 && it.Held && it.Sized {
		b.changes = append(b.changes, Change{Item: it, Kind: Resized, By: by})
	}
	it.Size, it.Sized, it.SizedAt = size, true, b.now
}

func (b *Book) setProperty(m *wire.PropertyInt) {
	it := b.items[m.Object]
	if it == nil || m.Private {
		return
	}
	switch m.Key {
	case wire.KeyStack:
		b.resize(it, int64(m.Value))
	case wire.KeyValue:
		it.Value = int64(m.Value)
	case wire.KeyPriority:
		it.Priority = uint32(m.Value)
	}
}
