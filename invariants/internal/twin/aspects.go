package twin

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// One fault of a client shows in many messages and fields, some of them rare.
// So that a list of known causes holds on any seed, a cause names the aspect
// of the object in place of the field, and what was special about the message,
// if anything was, in place of its name.

// aspects is a set of groups of fields, each of which goes wrong as one.
type aspects uint16

// The aspects, those that explain the most first.
const (
	aspectKnown aspects = 1 << iota
	aspectOwner
	aspectStack
	aspectLists
	aspectEquipment
	aspectPlace
	aspectState
	aspectMotion
	aspectVelocity
	aspectAppearance
	aspectRequest
)

var aspectTable = [...]struct {
	name   string
	fields sim.Fields
}{
	{"known", 1 << wire.ChannelInstance},
	{"owner", mirror.Triple},
	{"stack", sim.FieldStack},
	{"lists", sim.FieldLists},
	{"equipment", sim.FieldEquipment},
	{"place", sim.FieldParent | sim.FieldChildren | sim.FieldCell | sim.FieldOrigin | sim.FieldRotation |
		1<<wire.ChannelPosition | 1<<wire.ChannelTeleport | 1<<wire.ChannelForcePosition},
	{"state", sim.FieldState | 1<<wire.ChannelState},
	{"motion", sim.FieldMotion | 1<<wire.ChannelMovement | 1<<wire.ChannelServerControl},
	{"velocity", sim.FieldVelocity | 1<<wire.ChannelVector},
	{"appearance", sim.FieldAppearance | 1<<wire.ChannelObjDesc},
	{"request", sim.FieldRequest},
}

// An object is an item, a body, and perhaps the subject of the request. These sides
// have separate writers, so a fault of one explains nothing about another.
const (
	itemSide = iota
	bodySide
	requestSide
)

var sides = [...]aspects{
	itemSide:    aspectKnown | aspectOwner | aspectStack | aspectLists | aspectEquipment,
	bodySide:    aspectPlace | aspectState | aspectMotion | aspectVelocity | aspectAppearance,
	requestSide: aspectRequest,
}

// String names the first of the aspects, of which there must be one.
func (a aspects) String() string { return aspectTable[bits.TrailingZeros16(uint16(a))].name }

func (a aspects) fields() sim.Fields { return aspectTable[bits.TrailingZeros16(uint16(a))].fields }

// side returns the side of the first of the aspects.
func (a aspects) side() int {
	return max(slices.IndexFunc(sides[:], func(side aspects) bool { return a&-a&side != 0 }), itemSide)
}

func aspectsOf(fields sim.Fields) (a aspects) {
	for i, row := range aspectTable {
		if fields&row.fields != 0 {
			a |= 1 << i
		}
	}
	return a
}

// aspectByName maps the fields of causes to their aspects.
var aspectByName = func() map[string]aspects {
	byName := map[string]aspects{}
	for i, row := range aspectTable {
		byName[row.name] = 1 << i
		for fields := row.fields; fields != 0; fields &= fields - 1 {
			byName[(fields & -fields).String()] = 1 << i
		}
	}
	return byName
}()

// generalize gives a breach of the step being judged its coarser cause, and returns its aspect, if it has one.
func (t *Twin) generalize(f *breach.Breach) aspects {
	kind, field := f.Kind, f.Field
	aspect := aspectByName[field]
	if aspect != 0 {
		field = aspect.String()
	}
	if strings.Contains(kind, "UpdateProperty") {
		kind = "property" // of whichever type
		// The guard also covers the item of a request, which only the core's account shows.
		before, now := t.Mirror.Before(f.GUID), t.Mirror.Get(f.GUID)
		if f.Rule == rule.DiffersFromCore && before != nil && now != nil && before.Triple() != now.Triple() {
			f.Rule = rule.ServerMovesItems
		}
	}
	switch early := t.cameEarly(f.GUID); {
	case f.Rule == rule.EventOrder:
		kind, field = "event", "any"
	case f.Rule == rule.OneInstance:
		kind = "other-instance"
	case f.Rule == rule.StampOrder && wrapped(t.Mirror.Before(f.GUID), t.Mirror.Get(f.GUID)):
		kind, field = "wrap", "stamps"
	case f.Rule == rule.StampOrder, f.Rule == rule.DroppedMessage:
		kind = "stale"
	case f.Rule == rule.DiffersFromCore && aspect == aspectEquipment:
		kind = "move" // by whichever message
	case early && aspect&(sides[itemSide]&^aspectKnown) != 0:
		kind = t.Permits.Step.Last.Name() // what waited wrote none of these
	case f.Rule != rule.DiffersFromCore:
	case early:
		kind = "early"
		if aspect&(sides[bodySide]&^aspectPlace) != 0 {
			field = aspectState.String() // too rare to be told apart
		}
		f.Text += ", which had to wait for a description"
	case aspect&sides[bodySide] != 0 && wrapped(t.core.Before(f.GUID), t.core.Get(f.GUID)):
		kind, field = "wrap", "stamps"
	}
	f.Kind, f.Field = kind, field
	return aspect
}

// cameEarly reports whether the step's description released a message about g.
func (t *Twin) cameEarly(g sim.GUID) bool {
	step := &t.Permits.Step
	e := step.Effect(g)
	return e != nil && e.By.Message != step.Last.Message && e.By.Class == wire.ClassWorld && step.Last.Description() != nil
}

// wrapped reports whether a stamp of one instance crossed 65535 between two looks at it.
func wrapped(before, now *sim.Object) bool {
	if before == nil || now == nil || before.Stamps[wire.ChannelInstance] != now.Stamps[wire.ChannelInstance] {
		return false
	}
	for channel, stamp := range now.Stamps {
		if max(stamp, before.Stamps[channel])-min(stamp, before.Stamps[channel]) >= 0x8000 {
			return true
		}
	}
	return false
}
