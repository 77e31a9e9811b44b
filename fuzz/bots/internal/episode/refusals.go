package episode

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

// invalid is a request that must be refused, with how things stood when it was sent.
type invalid struct {
	Sent
	before standing
}

// standing is all that a request could change, as far as its bot is told.
type standing struct {
	holder           wire.GUID
	location         wire.EquipMask
	size, targetSize int64
	isGone, isHeld   bool
	// stacks counts those of its class that were ever described.
	stacks int
}

func (g *Group) standingOf(s *Sent) standing {
	b, it := g.bots[s.Bot], g.itemOf(s.Bot, s.item)
	now := standing{it.Holder, it.Location, it.Size, g.itemOf(s.Bot, s.target).Size, it.Gone, b.Holds(s.item), 0}
	for _, guid := range b.described {
		if other := b.Item(guid); other != nil && other.Class == it.Class {
			now.stacks++
		}
	}
	return now
}

// watchInvalid returns the requests of a step that must be refused, and that no other request of it can make valid or be mistaken for.
func (g *Group) watchInvalid(step []Sent) (watched []invalid) {
	for i, s := range step {
		g.bots[s.Bot].refused = nil
		isAlone := true
		for j, other := range step {
			isAlone = isAlone && (j == i || !s.meets(other))
		}
		if isAlone && s.Trigger.Facts&mustRefuse != 0 && !isOrder(s.Request) && s.Verb != script.Offer {
			watched = append(watched, invalid{s, g.standingOf(&s)})
		}
	}
	return watched
}

// checkRefused wants each of them to have had no effect (BOT-4). What changes in spite of a refusal is for the ledger, unless the bot gains the item.
func (g *Group) checkRefused(watched []invalid, sentAt time.Duration) (symptoms []Symptom) {
	for _, w := range watched {
		b, after := g.bots[w.Bot], g.standingOf(&w.Sent)
		isRefused := slices.Contains(b.refused, w.item) || slices.Contains(b.refused, w.target)
		if g.err == nil && after != w.before && (!isRefused || after.isHeld && !w.before.isHeld) {
			text := fmt.Sprintf("%q is granted, though it must be refused (%v)", w.Request, w.Trigger.Facts&mustRefuse)
			symptoms = append(symptoms, newSymptom(rule.InvalidRefused, w.Trigger.Essence().String(), sentAt, w.item, w.Kinds[0], text))
		}
	}
	return symptoms
}
