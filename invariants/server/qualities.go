package server

import (
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/quality"
	"github.com/acreplay/acreplay/sim/wire"
)

var (
	// itemExperience is stamped by ACE from each item's counter, though it is sent as the player's (QUA-4).
	itemExperience = wire.QualityID{Type: wire.QualityInt64, Key: 4}
	// accountAge is sent before the player's description by retail's own server, and never again (QUA-6).
	accountAge = wire.QualityID{Type: wire.QualityBool, Key: 127}
	objectName = wire.QualityID{Type: wire.QualityString, Key: 1}
)

// qualities holds what the server has said of the player's properties, attributes, vitals and skills.
type qualities struct {
	// description is the session's PlayerDescription, and entries what that and later whole records have set. It is nil until then.
	description entry
	entries     map[wire.QualityID]wire.QualityUpdate
	// isCreated says that the player has had its CreateObject, which was of this instance.
	isCreated    bool
	instance     wire.Stamp
	playerStamps stamps
	// early holds the last update of each entry that came before that, unless its value has come again.
	early map[wire.QualityID]uint32
}

// stamps holds the last update of each key of one object. A vital's two ids are two keys here.
type stamps map[wire.QualityID]stamped

type stamped struct {
	stamp uint8
	at    time.Duration
}

// followQualities takes any inbound message.
func (c *Client) followQualities(e entry) {
	switch m := e.Body.(type) {
	case *wire.PlayerDescription:
		c.description, c.entries = e, map[wire.QualityID]wire.QualityUpdate{}
		for given := range m.Entries() {
			c.entries[given.Entry()] = given
			delete(c.early, given.Entry())
		}
	case *wire.CreateObject, *wire.UpdateObject:
		if e.Subject != c.Player {
			return
		}
		_, isRebuilt := m.(*wire.UpdateObject)
		instance := e.Description().Physics.Stamps[wire.ChannelInstance]
		if isRebuilt || instance != c.instance {
			c.playerStamps = nil
		}
		c.isCreated, c.instance = true, instance
	case *wire.SetStackSize:
		c.checkStamp(e, m.Item, wire.QualityID{Type: wire.QualityInt, Key: wire.KeyStack}, m.Stamp)
	case *wire.QualityUpdate, *wire.PropertyInt, *wire.PropertyGUID:
		update, _ := e.Quality() // each of these is one
		c.takeUpdate(e, &update)
	}
}

func (c *Client) takeUpdate(e entry, update *wire.QualityUpdate) {
	key := wire.QualityID{Type: update.Type, Key: update.Key}
	switch {
	case !update.Private && update.Object != c.Player:
		c.checkStamp(e, update.Object, key, update.Stamp)
		if key == objectName && update.Form == wire.FormWhole {
			c.expectNewDescription(e)
		}
	case !c.isCreated && !c.Joined:
		c.expectRepeat(e, update)
	default:
		delete(c.early, update.Entry())
		c.checkStamp(e, c.Player, key, update.Stamp)
		c.checkDescribed(e, update)
	}
}

func nameOf(id wire.QualityID) string { return quality.Part(id.Type).Name(id.Key) }

// stampsOf returns those of an object that a client may know, or else nil.
func (c *Client) stampsOf(g wire.GUID) stamps {
	own := &c.playerStamps
	if g != c.Player {
		if t := c.all[g]; !c.Joined && (t == nil || !t.described) {
			return nil
		}
		own = &c.thing(g).stamps
	}
	if *own == nil {
		*own = stamps{}
	}
	return *own
}

// checkStamp flags a stamp that is older than its key's last, while its object stays known (SND-3).
func (c *Client) checkStamp(e entry, g wire.GUID, key wire.QualityID, stamp uint8) {
	all := c.stampsOf(g)
	if all == nil {
		return
	}
	last, isKnown := all[key]
	isOlder := isKnown && isOlderStamp(stamp, last.stamp)
	if isOlder && !e.Ordered && e.At-last.at <= settling {
		return // the log does not say which was sent first, so this one may only be late
	}
	if all[key] = (stamped{stamp, e.At}); !isOlder {
		return
	}
	c.expect(rule.FreshPropertyStale, settling, func() *breach.Breach {
		// An object that the server has loaded anew has new counters, and its description may follow its first update.
		if g != c.Player && c.thing(g).redescribedAt >= e.At || c.hasFound(rule.FreshPropertyStale, g, "stamp") {
			return nil
		}
		b := since(last.at, c.fault(rule.FreshPropertyStale, e, g, "order",
			"the %v of %v is sent with the stamp %d after %d at %.2f s, so a client rejects the new value", nameOf(key), g, stamp, last.stamp, last.at.Seconds()))
		if b.Needs = gap.Inbound; key == itemExperience {
			b.Level = rule.Warning
		}
		return b
	})
}

// checkDescribed wants a whole record of an attribute, a vital or a skill before any part of it (SND-24).
func (c *Client) checkDescribed(e entry, update *wire.QualityUpdate) {
	id := update.Entry()
	if _, isThere := c.entries[id]; isThere || c.entries == nil || update.Form == wire.FormRemove {
		return
	}
	if c.entries[id] = *update; update.Form != wire.FormWhole {
		b := c.fault(rule.EntryDescribed, e, c.Player, "entry", "%v changes a part of the %v, which was never described, so a client ignores it", e, nameOf(id))
		b.Needs = gap.Inbound
		c.report(since(c.description.At, b))
	}
}

// expectRepeat wants the value of an update that came before the player's CreateObject to come again (SND-26).
func (c *Client) expectRepeat(e entry, update *wire.QualityUpdate) {
	id := update.Entry()
	delete(c.early, id)
	if id == accountAge || isSameValue(update, new(c.entries[id])) {
		return
	}
	if c.early == nil {
		c.early = map[wire.QualityID]uint32{}
	}
	c.early[id] = e.ID
	c.expect(rule.UpdateTakesEffect, gap.Operation, func() *breach.Breach {
		if last, isLost := c.early[id]; !isLost || last != e.ID || !c.isCreated {
			return nil
		}
		return deliberateIfModelled(e, c.fault(rule.UpdateTakesEffect, e, c.Player, "early",
			"%v sets the %v before the player's CreateObject, so a client drops it, and nothing repeats the value", e, nameOf(id)))
	}).lapses = true
}

// isSameValue reports whether an update leaves an entry as it is. One that is not there counts as zero.
func isSameValue(update, had *wire.QualityUpdate) bool {
	switch update.Form {
	case wire.FormCurrent:
		return update.Number == int64(had.Attribute.Current)
	case wire.FormTraining:
		return update.Number == int64(had.Skill.Training)
	case wire.FormRanks:
		return update.Number == int64(had.Skill.Ranks)+int64(had.Attribute.Ranks) // it has only one of the two
	default:
	}
	return update.Number == had.Number && update.Real == had.Real && update.Text == had.Text && update.Position == had.Position &&
		update.Attribute == had.Attribute && update.Skill == had.Skill
}

// expectNewDescription wants a description with the new name of another object, since no string update changes one (SND-26).
func (c *Client) expectNewDescription(e entry) {
	t := c.all[e.Subject]
	if t == nil || !t.described {
		return
	}
	c.expect(rule.UpdateTakesEffect, describingTime, func() *breach.Breach {
		if !t.described || t.redescribedAt >= e.At-settling {
			return nil
		}
		return deliberateIfModelled(e, c.fault(rule.UpdateTakesEffect, e, e.Subject, "name",
			"%v renames %v, but a client takes another object's name only from a description, and none follows, so the new name is lost", e, e.Subject))
	}).lapses = true
}

// deliberateIfModelled makes information of a warning in generated play, where the model server does such things to test a client.
func deliberateIfModelled(cause entry, b *breach.Breach) *breach.Breach {
	if cause.Modelled {
		b.Level = rule.Info
	}
	return b
}
