package world

import (
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

// Receive answers a message that the client sent at a time.
func (s *Server) Receive(m *wire.Message, now time.Duration) {
	s.begin(now)
	defer s.sayCoins()
	if isCounted(m) {
		defer func() { s.countedAt = s.cursor }()
	}
	if s.receiveMovement(m, now) || s.receiveExchange(m) {
		return
	}
	t := s.find(m.Subject)
	switch r := m.Body.(type) {
	case *wire.ForceObjectDescSend:
		if t != nil {
			s.restyle(t)
		}
	case *wire.Use:
		s.use(t)
	case *wire.UseWithTarget:
		s.craft(t, s.find(r.Target))
	case *wire.NoLongerViewingContents:
		if r.Container == guidOf(s.open) {
			s.closeContainer()
		}
	case *wire.StackableSplitToWield:
		s.request(m, t)
	default:
		if m.Is(wire.Request) {
			s.request(m, t)
		}
	}
}

// isCounted reports whether a request's effects are judged by counting the player's items before and after.
func isCounted(m *wire.Message) bool {
	switch m.Body.(type) {
	case *wire.Buy, *wire.Sell, *wire.StackableMerge, *wire.GiveObjectRequest,
		*wire.StackableSplitToContainer, *wire.StackableSplitTo3D, *wire.StackableSplitToWield:
		return true
	}
	return false
}

// mayGiveUnasked reports whether an item may come or grow now. Just after such a request, nothing would tell that from its effects (SND-6, SND-10).
func (s *Server) mayGiveUnasked() bool { return s.cursor-s.countedAt > 2500*time.Millisecond }

// request answers an inventory request about t, which is nil if out of reach.
func (s *Server) request(m *wire.Message, t *thing) {
	switch {
	case t == nil:
		s.fail(m.Subject, errorClosed)
		return
	case !t.isItem() || t.root().isCreature() && !s.owned(t):
		s.fail(t.guid, errorStuck)
		return
	case s.Failing && !t.misplaced && s.oneIn(8):
		// A quest's refusal names no item.
		codes := [...]uint32{0, errorTooBusy, errorCancelled, errorAttuned}
		named := t.guid
		if s.oneIn(2) {
			named = 0
		}
		s.fail(named, codes[s.rng.IntN(len(codes))])
		return
	}
	switch r := m.Body.(type) {
	case *wire.GetAndWieldItem:
		s.wield(t, r.Location)
	case *wire.PutItemInContainer:
		s.store(t, s.find(r.Container), r.Slot)
	case *wire.DropItem:
		s.drop(t)
	case *wire.GiveObjectRequest:
		s.give(t, s.find(r.Target), int(r.Amount))
	case *wire.StackableSplitToContainer:
		s.splitToContainer(t, s.find(r.Container), r.Slot, int(r.Amount))
	case *wire.StackableSplitTo3D:
		s.splitToGround(t, int(r.Amount))
	case *wire.StackableSplitToWield:
		s.splitToWield(t, r.Location, int(r.Amount))
	case *wire.StackableMerge:
		s.merge(t, s.find(r.Target), int(r.Amount))
	}
}

const (
	worn     wire.EquipMask = 0x7FFF
	mainHand                = wire.HandSlots &^ wire.Shield
)

// slotFor returns a place where t could be wielded, or 0.
func (s *Server) slotFor(t *thing) wire.EquipMask {
	valid := t.ValidLocations
	if valid&worn != 0 || valid&(valid-1) == 0 {
		return valid
	}
	if s.oneIn(2) {
		return valid & -valid
	}
	return valid & (valid - 1)
}

// fits returns why the player cannot wield t at a location, or 0 (INV-20).
func (s *Server) fits(t *thing, location wire.EquipMask) uint32 {
	if location&t.ValidLocations == 0 && (location != wire.Shield || t.ValidLocations != wire.MeleeWeapon) {
		return errorBadLocation
	}
	for _, other := range s.things {
		if other.wielder == s.player && other != t && (excludes(t, location, other, other.location) || excludes(other, other.location, t, location)) {
			return errorConflict
		}
	}
	return 0
}

func excludes(a *thing, at wire.EquipMask, b *thing, bAt wire.EquipMask) bool {
	launcher := at == wire.MissileWeapon && a.AmmoType != 0
	switch {
	case at&worn != 0:
		return a.Priority&b.Priority != 0
	case bAt == wire.Shield && (launcher || at&(wire.TwoHanded|wire.Held) != 0):
		return true
	case bAt == wire.Shield && at == wire.MissileWeapon:
		return b.CombatUse == wire.UseMelee
	case bAt == wire.Ammunition && launcher:
		return a.AmmoType != b.AmmoType
	}
	return at&bAt != 0 || at&mainHand != 0 && bAt&mainHand != 0
}

func (s *Server) wield(t *thing, location wire.EquipMask) {
	if !s.owned(t) && s.Fighting() {
		s.fail(t.guid, 0)
		return
	}
	if code := s.fits(t, location); code != 0 {
		s.fail(t.guid, code)
		return
	}
	if location&worn != 0 {
		location = t.ValidLocations
	}
	switch {
	case t.wielder != nil:
		t.location = location
		s.sayLocation(t, location)
		s.sendEvent(&wire.WieldObject{Item: t.guid, Location: location})
		if t.inHand() {
			s.attach(t)
			s.sound(s.player)
		}
	case s.owned(t):
		s.on(t, location)
	default:
		s.reach(t.root())
		s.on(t, location)
		s.sayBurden()
		s.rise()
		if s.pickup(t); t.inHand() {
			s.attach(t)
		}
	}
}

// holds reports whether the player may put t in a container (SRV-2).
func (s *Server) holds(container, t *thing) bool {
	if container == nil || takesPackSlot(t.WeenieDesc) {
		return container == s.player
	}
	root := container.root()
	return container == s.player || container == s.open && container.WeenieDesc != &corpse || container.isPack() && (root == s.player || root == s.open)
}

// store is every way of putting a whole item in a container.
func (s *Server) store(t, container *thing, slot uint32) {
	fromGround, taken, stays := t.inWorld(), !s.owned(t), container != nil && container.root() == s.player
	switch {
	case !s.holds(container, t):
		s.fail(t.guid, 0)
		return
	case !container.hasRoomFor(t):
		s.overfill(t)
		return
	case taken || !stays:
		s.reach(s.fartherOf(t, container))
	}
	wielded := t.wielder != nil
	switch {
	case wielded && stays:
		s.unwield(t)
	case wielded:
		s.off(t)
		s.sayBurden()
	case fromGround && s.Retail:
		s.pickup(t)
	}
	s.put(t, container, slot, s.Retail && stays && !wielded)
	t.misplaced = false
	if taken || !stays {
		s.sayBurden()
		s.show(t)
		s.rise()
	}
	if fromGround && !s.Retail {
		s.pickup(t)
	}
}

// fartherOf returns what the player must walk up to, to move something between two places of which one may be its own.
func (s *Server) fartherOf(from, to *thing) *thing {
	if from.root() == s.player {
		return to.root()
	}
	return from.root()
}

// overfill refuses a put into a full pack, after the item has left its place (SRV-6).
// One from the ground comes back as it was. The player's own lands in the main pack, with no word of that.
func (s *Server) overfill(t *thing) {
	switch fallback := s.firstRoomFor(t); {
	case t.inWorld():
		s.fail(t.guid, 0)
		s.pickup(t)
		s.cursor += time.Second
		s.delete(t)
		s.cursor += time.Second
		s.create(t)
	case s.owned(t) && fallback != nil:
		if t.wielder != nil {
			s.unwield(t)
		}
		s.fail(t.guid, 0)
		t.moveTo(fallback, 0)
		t.misplaced = true
	default:
		s.fail(t.guid, 0)
	}
}

func (s *Server) drop(t *thing) {
	if !s.owned(t) {
		s.fail(t.guid, 0)
		return
	}
	s.reach(nil)
	switch {
	case t.wielder == nil:
		s.sayContainer(t, 0)
	case s.Retail:
		s.restyle(s.player)
		s.sayWielder(t, 0, 0)
	default:
		s.off(t)
	}
	if t.release(); s.Retail {
		t.position = s.near(s.home, 2)
		s.wait(800)
		s.sendEvent(&wire.PutObjectIn3D{Item: t.guid})
		s.sayContainer(t, 0)
	} else {
		s.sayBurden()
		s.land(t)
		s.sayContainer(t, 0)
		s.sendEvent(&wire.PutObjectIn3D{Item: t.guid})
	}
	s.position(t)
	s.rise()
}

// land puts an item that is nowhere on the ground, as all onlookers see it.
func (s *Server) land(t *thing) {
	t.position = s.near(s.home, 2)
	s.create(t)
	t.position = s.near(t.position, 1)
	t.bump(wire.ChannelTeleport)
	s.position(t)
	s.setState(t, t.state^0x4)
}

func (s *Server) give(t, to *thing, amount int) {
	if !s.owned(t) || to == nil || to == s.player || !to.isCreature() || amount < 1 || amount > t.stack {
		s.fail(t.guid, 0)
		return
	}
	if to == s.partner && s.peer.firstRoomFor(t) == nil {
		s.fail(t.guid, 0)
		return
	}
	s.approach(s.player, to, wire.DefaultMoveParams())
	if amount < t.stack {
		if to == s.partner {
			s.handOverPart(t, amount)
		}
		s.resize(t, -amount)
		s.sayBurden()
		s.sendStubEvent(codeTransient)
		s.sound(to)
		return
	}
	if to == s.partner && s.spoils(Dupe, t) {
		s.handOver(t)
		s.fail(t.guid, 0)
		return
	}
	toPlayer, wielded := to.WeenieDesc == &adventurer, t.wielder != nil
	t.handedIn = !toPlayer
	if s.Retail && !toPlayer && !wielded {
		s.contain(t, t.moveTo(to, 0))
		s.remove(t)
		return
	}
	if wielded {
		s.off(t)
	} else {
		s.remove(t)
	}
	if s.sayBurden(); wielded && toPlayer {
		s.cursor += 500 * time.Millisecond
	}
	s.contain(t, t.moveTo(to, 0))
	if s.sendStubEvent(codeTransient); toPlayer {
		s.delete(t)
	}
	if s.sound(to); to == s.partner {
		s.handOver(t)
	}
}

// use answers a double click that the client did not turn into a request.
func (s *Server) use(t *thing) {
	switch {
	case t == nil || t.isChest():
		// The client has left its ground container, whatever comes of this.
		reopens := t != nil && t != s.open
		if s.closeContainer(); reopens {
			s.openContainer(t)
		}
	case t.WeenieDesc == &merchant:
		s.openShop(t)
	case s.owned(t) && t.Usable == usable:
		s.consume(t)
	}
	s.sendEvent(&wire.UseDone{})
}

func (s *Server) openContainer(t *thing) {
	s.approach(s.player, t, wire.DefaultMoveParams())
	s.open = t
	if t.WeenieDesc == &chest {
		s.perform(t, commandOn)
	}
	s.view(t)
	for _, inner := range t.packs {
		if inner.isPack() {
			s.view(inner)
		}
	}
	for _, item := range t.contents() {
		s.create(item)
		for _, inner := range item.items {
			s.create(inner)
		}
	}
}

func (s *Server) closeContainer() {
	if s.open == nil {
		return
	}
	if s.open.WeenieDesc == &chest {
		s.perform(s.open, commandOff)
		s.wait(300)
	}
	s.sendEvent(&wire.CloseGroundContainer{Container: s.open.guid})
	s.open = nil
}
