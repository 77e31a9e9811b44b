package server

import (
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// unseenUpdates is how many updates of one property may be missing before a late one.
	unseenUpdates = 16
	// halfStamps is how far ahead an 8-bit stamp looks older (INV-10).
	halfStamps = 0x80
	// oneAnswer is how far apart the messages of one answer may arrive.
	oneAnswer = 100 * time.Millisecond
)

var senderRules = []string{rule.WieldLocation, rule.WielderWithoutLocation, rule.FreshPropertyStale, rule.RemovedThenRefused}

// sender holds the rules that single messages prove, so that they suit a log which is cut down.
type sender struct {
	player wire.GUID
	now    time.Duration
	items  map[wire.GUID]*sentItem
	// merge is the last request if it was a merge, and removed when its source was taken away.
	merge   *wire.StackableMerge
	removed *time.Duration
	// askedAt is when the last request was sent, if hasAsked.
	askedAt  time.Duration
	hasAsked bool
	breaches []breach.Breach
}

// sentItem is what the server has said of one object.
type sentItem struct {
	// since is the time of the first message that this rests on.
	since time.Duration
	// valid is 0 until a description that was really sent states it.
	valid wire.EquipMask
	// early is a wield that came before the description.
	early      wire.EquipMask
	properties map[sentKey]*sentProperty
	// kinds holds the updates of each kind of message, whatever their property.
	kinds map[uint32]sentKind
}

type sentKey struct {
	isGUID bool
	key    uint32
}

type sentProperty struct {
	stamp uint8
	// accepted counts its updates, and after those of its kind of message up to the last.
	accepted, after int
}

type sentKind struct {
	stamp uint8
	// streak counts the latest updates, whose stamps each rose by one.
	count, streak int
}

func (s *sender) item(g wire.GUID) *sentItem {
	if s.items == nil {
		s.items = map[wire.GUID]*sentItem{}
	}
	if s.items[g] == nil {
		s.items[g] = &sentItem{since: s.now}
	}
	return s.items[g]
}

// take judges the next message (SND-1 to SND-4).
func (s *sender) take(e wire.Entry) []breach.Breach {
	s.breaches, s.now = nil, e.At
	if d := e.Description(); d != nil {
		s.checkDescribed(e, d)
	}
	switch body := e.Body.(type) {
	case *wire.LogOff, *wire.ServerReady:
		*s = sender{}
	case *wire.PlayerCreate:
		s.player = body.Player
	case *wire.DeleteObject:
		delete(s.items, body.Object)
	case *wire.PlayerDescription:
		for _, p := range body.Equipment {
			s.checkWield(e, p.Item, p.Location)
		}
	case *wire.WieldObject:
		s.checkWield(e, body.Item, body.Location)
	case *wire.PropertyInt:
		if body.Key == wire.KeyValidLocations && !body.Private {
			s.item(body.Object).valid = wire.EquipMask(body.Value)
		}
		s.checkProperty(e, sentKey{key: body.Key}, body.Stamp)
	case *wire.PropertyGUID:
		s.checkProperty(e, sentKey{true, body.Key}, body.Stamp)
	case *wire.SetStackSize:
		s.checkProperty(e, sentKey{key: wire.KeyStack}, body.Stamp)
	}
	s.checkMerge(e)
	return s.breaches
}

func (s *sender) checkDescribed(e wire.Entry, d *wire.Description) {
	var early wire.EquipMask
	if item := s.items[d.Object]; item != nil {
		early = item.early
	}
	// The client may have forgotten the object meanwhile, and its stamps with it.
	delete(s.items, d.Object)
	if e.Assumed {
		return
	}
	// Most objects cannot be wielded and just go out of view, so an entry for each would pile up.
	if valid := d.Weenie.ValidLocations; valid != 0 {
		s.item(d.Object).valid = valid
	}
	if player := s.player; player != 0 && d.Weenie.Wielder == player {
		s.checkWield(e, d.Object, d.Weenie.Location)
	} else if early != 0 {
		s.checkWield(e, d.Object, early)
	}
}

func (s *sender) checkWield(e wire.Entry, g wire.GUID, location wire.EquipMask) {
	item := s.item(g)
	offHand := location == wire.Shield && item.valid&wire.MeleeWeapon != 0
	switch {
	case location == 0:
		s.flag(rule.WielderWithoutLocation, e, g, "location", "the server has the player wield %v with no location, and a wielder needs one", g)
	case item.valid == 0:
		item.early = location
	case location&item.valid == 0 && !offHand:
		s.flag(rule.WieldLocation, e, g, "location", "the server has the player wield %v in %v, which is not among its valid locations %v", g, location, item.valid)
	}
}

// checkProperty flags a stale stamp that is no late or repeated one: the
// property has not had enough updates to pass it, or the stamp continues a
// count that runs through the object's other properties.
func (s *sender) checkProperty(e wire.Entry, key sentKey, stamp uint8) {
	g := e.Subject
	if g == 0 {
		g = s.player
	}
	item := s.item(g)
	if item.properties == nil {
		item.properties, item.kinds = map[sentKey]*sentProperty{}, map[uint32]sentKind{}
	}
	kind := item.kinds[e.Code]
	if stamp != kind.stamp+1 {
		kind.streak = 0
	}
	kind.stamp, kind.count, kind.streak = stamp, kind.count+1, kind.streak+1
	item.kinds[e.Code] = kind

	p := item.properties[key]
	if p == nil {
		p = &sentProperty{stamp: stamp}
		item.properties[key] = p
	}
	behind := int(p.stamp - stamp)
	if !isOlderStamp(stamp, p.stamp) {
		p.stamp, p.accepted, p.after = stamp, p.accepted+1, kind.count
		return
	}
	if others := kind.count - p.after - 1; behind > p.accepted+unseenUpdates || min(others+1, kind.streak) >= halfStamps {
		s.flag(rule.FreshPropertyStale, e, g, "stamp",
			"a fresh value of property %d of %v is rejected as stale: its stamp went from %d to %d while %d other updates were sent", key.key, g, p.stamp, stamp, others)
	}
}

// isOlderStamp reports whether a client that has the last stamp of a key rejects another (INV-10).
func isOlderStamp(stamp, last uint8) bool {
	behind := last - stamp
	return behind != 0 && behind < halfStamps || behind == halfStamps && stamp > last
}

// checkMerge looks for one answer to a merge that both removes the source and refuses.
func (s *sender) checkMerge(e wire.Entry) {
	if e.Dir == wire.Out && e.Is(wire.Request|wire.Order) {
		// A refusal might answer another request that is still under way.
		merge, _ := e.Body.(*wire.StackableMerge)
		if s.merge != nil || s.hasAsked && e.At-s.askedAt < time.Second {
			merge = nil
		}
		s.merge, s.removed, s.askedAt, s.hasAsked = merge, nil, e.At, true
		return
	}
	if s.merge == nil || e.Subject == 0 {
		return
	}
	ours := e.Subject == s.merge.Item || e.Subject == s.merge.Target
	switch e.Body.(type) {
	case *wire.InventoryRemoveObject:
		if e.Subject == s.merge.Item {
			s.removed = &e.At
		}
	case *wire.InventoryServerSaveFailed:
		if ours && s.removed != nil && e.At-*s.removed <= oneAnswer {
			s.flag(rule.RemovedThenRefused, e, s.merge.Item, "known",
				"the server removes %v and then refuses to merge it, so the client loses a stack that the server keeps", s.merge.Item)
		}
		s.merge = nil
	case *wire.SetStackSize, *wire.CreateObject, *wire.PutObjInContainer, *wire.WieldObject:
		if ours {
			s.merge = nil
		}
	default:
		if e.Dir == wire.Out { // a refusal might answer this request
			s.merge = nil
		}
	}
}

func (s *sender) flag(name string, e wire.Entry, g wire.GUID, field, format string, args ...any) {
	b := breach.At(e, name, g, field, format, args...)
	switch name {
	case rule.RemovedThenRefused:
		b.Rests(gap.Inbound|gap.Outbound|gap.Timing, gap.Operation)
	case rule.WieldLocation, rule.FreshPropertyStale:
		b.Needs, b.Since = gap.Inbound, s.item(g).since
	}
	s.breaches = append(s.breaches, *b)
}
