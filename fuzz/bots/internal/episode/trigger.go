package episode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/invariants/server/holdings"
)

// Trigger is what a request does, with no item, size or bot. The trigger of the request that a shrunk case
// turns on tells one fault from another, and generated play steers round the triggers of the faults that are found.
type Trigger struct {
	// Verb is empty if any verb will do.
	Verb  script.Verb
	Facts Facts
}

// Facts is a set of things that were so when a request was sent.
type Facts uint32

// The facts, in the order of factNames. Those up to mustRefuse are reasons to refuse a request (BOT-4).
const (
	negative Facts = 1 << iota
	zero
	wholeStack
	tooMany
	unlike
	outOfReach
	closedContainer
	othersContainer
	foreignMove
	packInPack
	noContainer
	// overlapped is a slow request with another on the same items behind it, and beforeOffer one with an offer of its item.
	overlapped
	beforeOffer
	offered
	packOfOffered
	packMoved
	itself
	attuned
	unaffordable
	secondHand
	whole
	part
	ofPack
	wielded
	fromGround
	fromContainer
	toWielded
	toGround
	toContainer

	mustRefuse = overlapped - 1
	badAmount  = negative | zero | wholeStack | tooMany
)

var factNames = strings.Fields(`negative zero whole-stack too-many unlike out-of-reach closed-container others-container foreign-move pack-in-pack no-container
	overlapped before-offer offered pack-of-offered pack-moved itself attuned unaffordable second-hand whole part pack wielded from-ground from-container to-wielded to-ground to-container`)

// String joins their names with "+", or is "plain" if there are none.
func (f Facts) String() string {
	var names []string
	for i, name := range factNames {
		if f>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return cmp.Or(strings.Join(names, "+"), "plain")
}

// String returns it as the last two parts of a cause.
func (t Trigger) String() string { return string(cmp.Or(t.Verb, anyVerb)) + "/" + t.Facts.String() }

const anyVerb = "any"

// TriggerOf returns the trigger in a cause, and false if the cause is none of a bot's.
func TriggerOf(cause string) (t Trigger, ok bool) {
	_, rest, _ := strings.Cut(cause, "/")
	verb, facts, _ := strings.Cut(rest, "/")
	if verb != anyVerb {
		t.Verb = script.Verb(verb)
	}
	for name := range strings.SplitSeq(facts, "+") {
		if at := slices.Index(factNames, name); at >= 0 {
			t.Facts |= 1 << at
		}
	}
	return t, t.String() == rest && t != Trigger{}
}

// Covers reports whether a request with another trigger has all that this one calls for.
func (t Trigger) Covers(other Trigger) bool {
	return (t.Verb == "" || t.Verb == other.Verb) && other.Facts&t.Facts == t.Facts
}

// Essence leaves out what does not matter to a fault that shows with this trigger.
func (t Trigger) Essence() Trigger {
	first := func(among Facts) Facts { return t.Facts & among & -(t.Facts & among) }
	switch {
	case t.Facts&(overlapped|beforeOffer) != 0:
		return Trigger{t.Verb, t.Facts & (overlapped | beforeOffer)}
	case t.Facts&badAmount != 0 && t.Verb != script.Buy:
		return Trigger{"", first(badAmount)}
	case t.Facts&mustRefuse != 0:
		return Trigger{t.Verb, first(mustRefuse)}
	case t.Facts&(offered|packOfOffered) != 0:
		return Trigger{"", first(offered | packOfOffered)}
	case t.Facts&(attuned|unaffordable|itself) != 0:
		return Trigger{t.Verb, first(attuned | unaffordable | itself)}
	}
	return t
}

func factIf(holds bool, f Facts) Facts {
	if holds {
		return f
	}
	return 0
}

func (g *Group) triggerOf(s *Sent) Trigger {
	b, it := g.bots[s.Bot], g.itemOf(s.Bot, s.item)
	t := Trigger{Verb: s.Verb}
	switch s.Verb {
	case script.Relog, script.LogOff:
		t.Verb, t.Facts = script.Relog, factIf(g.hasPackMoved(), packMoved)
		return t
	case script.Trade, script.Accept, script.Decline, script.Reset, script.EndTrade, script.Use, script.Close:
		return t
	case script.Buy:
		t.Facts = factIf(s.Number < 0, negative) | factIf(s.Number == 0, zero) | factIf(g.isUnaffordable(s), unaffordable) | factIf(!s.Item.IsWare(), secondHand)
		return t
	case script.SellBoth:
		t.Verb = script.Sell
	case script.OffHand:
		t.Verb = script.Wield
	}

	from, to := g.spotOf(s.Bot, s.item), g.spotOf(s.Bot, s.target)
	holds := func(is func(*holdings.Item) bool) bool {
		return s.item != b.player && slices.ContainsFunc(it.Contents(), is)
	}
	isAttuned := func(it *holdings.Item) bool { return it.Class == g.Kit[script.Attuned] }
	t.Facts = factIf(from == away || from == others, outOfReach) | factIf(from == onGround, fromGround) | factIf(from == inOpen, fromContainer) |
		factIf(it.IsContainer, ofPack) | factIf(it.Location != 0, wielded) | factIf(s.item == s.target || s.Verb == script.Give && s.target == b.player, itself) |
		factIf(isAttuned(it) || holds(isAttuned), attuned)
	if s.Verb != script.Offer {
		t.Facts |= factIf(b.Trade.IsOffering(s.item) || b.Trade.IsOffering(s.target) && !g.itemOf(s.Bot, s.target).IsContainer, offered) |
			factIf(holds(func(inner *holdings.Item) bool { return b.Trade.IsOffering(inner.GUID) }), packOfOffered)
	}
	if s.Amount != "" {
		t.Facts |= amountFacts(s, it)
	}
	switch target := g.itemOf(s.Bot, s.target); s.Verb {
	case script.Merge:
		t.Facts |= factIf(to == away || to == others, outOfReach) | factIf(target.Class != it.Class || it.MaxStack <= 1, unlike) |
			factIf(to == onGround, toGround) | factIf(to == inOpen, toContainer) | factIf(target.Location != 0, toWielded)
	case script.Put, script.Split:
		isOpen := to == onGround && b.opened[s.target]
		t.Facts |= factIf(to == others || s.target == g.vendor, othersContainer) | factIf(isOpen, toContainer) |
			factIf(to != own && to != others && !isOpen && target.IsContainer, closedContainer) |
			factIf(!target.IsContainer && !g.isBot(s.target) && s.target != g.vendor, noContainer) |
			factIf(it.IsContainer && g.named[s.target].Kind() == script.Pack, packInPack) |
			factIf(s.Verb == script.Put && from == onGround && isOpen, foreignMove)
	}
	return t
}

func amountFacts(s *Sent, it *holdings.Item) Facts {
	n, isSplit := int64(s.Number), s.Verb != script.Merge && s.Verb != script.Give
	switch {
	case n < 0:
		return negative
	case n == 0:
		return zero
	case it.MaxStack <= 1 && s.Verb == script.Give:
		return whole
	case n > it.Size:
		return tooMany
	case n == it.Size && isSplit:
		return wholeStack
	case n == it.Size:
		return whole
	}
	return factIf(!isSplit, part)
}

// hasPackMoved reports whether a pack has left the bot that was stocked with it.
func (g *Group) hasPackMoved() bool {
	for guid, owner := range g.firstOwner {
		if g.named[guid].Kind() == script.Pack && !g.bots[owner].Holds(guid) {
			return true
		}
	}
	return false
}

// meets reports whether two requests may act on the same things.
func (s *Sent) meets(other Sent) bool {
	isWide := func(s *Sent) bool {
		hidesContents := s.Trigger.Facts&ofPack != 0 && s.Trigger.Facts&(fromGround|outOfReach) != 0
		return s.Item.Kind() == "" || s.Verb == script.Use || s.Verb == script.Close || hidesContents
	}
	return isWide(s) || isWide(&other) || slices.ContainsFunc(s.Kinds, func(kind script.Kind) bool { return kind != "" && slices.Contains(other.Kinds, kind) })
}

// markOverlaps adds the facts that follow from the other requests of a step.
func markOverlaps(step []Sent) {
	for i := range step {
		s := &step[i]
		for j, other := range step {
			switch isLater := j > i || j < i && (other.Bot != s.Bot || other.isSlow); {
			case j < i && other.Trigger.Verb == script.Sell && s.item != 0 && (other.item == s.item || other.target == s.item) && !isOrder(s.Request):
				s.Trigger.Facts |= outOfReach
			case !s.isSlow || !isLater || !s.meets(other):
			case other.Verb == script.Offer:
				s.Trigger.Facts |= beforeOffer
			default:
				s.Trigger.Facts |= overlapped
			}
		}
	}
}

// Pivot returns the trigger of the request that an episode turns on, if none of its requests can be left out.
func Pivot(steps [][]Sent) Trigger {
	if len(steps) == 0 {
		return Trigger{Verb: "stock"}
	}
	all, last := slices.Concat(steps...), steps[len(steps)-1]
	has := func(f Facts) func(Sent) bool { return func(s Sent) bool { return s.Trigger.Facts&f != 0 } }
	for _, telling := range []Facts{itself | badAmount | unlike | othersContainer, packMoved | offered | packOfOffered} {
		if at := slices.IndexFunc(all, has(telling)); at >= 0 {
			return Trigger{all[at].Trigger.Verb, all[at].Trigger.Facts &^ (overlapped | beforeOffer)}
		}
	}
	// Of two slow requests, the one that takes effect last acts on what is no longer so. A gift takes longest.
	slices.Reverse(all)
	for _, match := range []func(Sent) bool{func(s Sent) bool { return has(overlapped|beforeOffer)(s) && s.Verb == script.Give }, has(overlapped | beforeOffer)} {
		if at := slices.IndexFunc(all, match); at >= 0 {
			return all[at].Trigger
		}
	}
	return last[len(last)-1].Trigger
}
