package episode

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/sim/wire"
)

// generator makes the steps of one episode as it is played, from what the bots have been told.
type generator struct {
	*Group
	rng     *rand.Rand
	avoided []Trigger
	// verbs holds the episode's own mix, which reaches deeper than a little of all.
	verbs []script.Verb
	// plan holds the makers of the steps to come. One may return nil, for no step.
	plan []func() script.Step
	// focus is an item that the steps in hand prefer, or "".
	focus script.Role
}

// Generated returns a source of steps that follow from rng and from the server's answers. None has a trigger that is to be avoided.
func Generated(rng *rand.Rand, avoided []Trigger) Source {
	x := &generator{rng: rng, avoided: avoided}
	for _, verb := range []script.Verb{
		script.Put, script.Put, script.Put, script.Drop, script.Drop, script.Wield, script.OffHand, script.Give, script.Give, script.Split, script.Split,
		script.SplitDrop, script.SplitDrop, script.SplitWield, script.Merge, script.Merge, script.Merge, script.Use, script.Close, script.Buy, script.Sell, script.SellBoth,
	} {
		if !x.oneIn(3) {
			x.verbs = append(x.verbs, verb)
		}
	}
	x.verbs = append(x.verbs, script.Put, script.Merge)
	x.makePlan()
	return x.next
}

func (x *generator) next(g *Group) script.Step {
	const tries = 8
	// After a fault the episode ends, since what comes of two faults together is hard to tell apart.
	for x.Group = g; len(x.plan) > 0 && !g.hasFailed; {
		makeStep := x.plan[0]
		x.plan = x.plan[1:]
		for range tries {
			if step := makeStep(); len(step) > 0 && !x.isAvoided(step) {
				return step
			}
		}
	}
	return nil
}

func (x *generator) isAvoided(step script.Step) bool {
	return len(x.avoided) > 0 && slices.ContainsFunc(x.prepareStep(step), func(s Sent) bool {
		return slices.ContainsFunc(x.avoided, func(t Trigger) bool { return t.Covers(s.Trigger) })
	})
}

func (x *generator) oneIn(n int) bool { return x.rng.IntN(n) == 0 }

// isOdd says whether an argument is to be one that no ordinary client would send.
func (x *generator) isOdd() bool { return x.oneIn(10) }

func pick[T any](x *generator, among ...T) T { return among[x.rng.IntN(len(among))] }

// item returns a random one that matches, or "".
func (x *generator) item(match func(script.Role, wire.GUID) bool) (chosen script.Role) {
	seen := 0
	for _, role := range x.items {
		if match(role, x.roles[role]) {
			if seen++; x.oneIn(seen) {
				chosen = role
			}
		}
	}
	return chosen
}

// at returns a random item in one of some spots that also matches, or "".
func (x *generator) at(bot int, match func(script.Role) bool, spots ...spot) script.Role {
	return x.item(func(role script.Role, guid wire.GUID) bool {
		return match(role) && slices.Contains(spots, x.spotOf(bot, guid))
	})
}

func anyItem(script.Role) bool      { return true }
func isStack(role script.Role) bool { return role.Kind().IsStack() }
func isPack(role script.Role) bool  { return role.Kind() == script.Pack }

// anything returns any role at all.
func (x *generator) anything() script.Role {
	if x.oneIn(2) {
		return pick(x, script.BotA, script.BotB, script.TheChest, script.TheCorpse, script.TheVendor, script.Nothing)
	}
	return pick(x, x.items...)
}

// subjectFor returns an item that suits a verb, or "".
func (x *generator) subjectFor(bot int, verb script.Verb) script.Role {
	suits := anyItem
	switch verb {
	case script.Split, script.SplitDrop, script.Merge:
		suits = isStack
	case script.SplitWield:
		suits = func(role script.Role) bool { return role.Kind() == script.Darts || role.Kind() == script.Arrows }
	case script.Wield, script.OffHand:
		suits = func(role script.Role) bool {
			return role.Kind() != "" && x.classes[x.Kit[role.Kind()]].ValidLocations != 0
		}
	}
	switch needsOwn := slices.Contains([]script.Verb{script.Drop, script.SplitDrop, script.Give, script.Sell, script.SellBoth, script.Offer}, verb); {
	case x.isOdd():
		return x.anything()
	case x.focus != "" && suits(x.focus) && x.oneIn(2):
		return x.focus
	case needsOwn || x.oneIn(2):
		return x.at(bot, suits, own)
	}
	if role := x.at(bot, suits, inOpen); role != "" && !x.oneIn(3) {
		return role
	}
	return x.at(bot, suits, onGround, own)
}

// request completes one with a target and an amount that suit it, and now and then with some that do not. Its item is "" if none suits.
func (x *generator) request(bot int, verb script.Verb, item script.Role) script.Request {
	r := script.Request{Bot: bot, Verb: verb, Item: item}
	switch verb {
	case script.Put:
		r.Target = x.container(bot, item)
	case script.Split:
		r.Target, r.Amount = x.container(bot, item), x.amount(script.Half, script.Half, "1", script.AllButOne)
	case script.SplitDrop, script.SplitWield:
		r.Amount = x.amount(script.Half, script.Half, "1", script.AllButOne)
	case script.Merge:
		r.Target, r.Amount = x.otherStack(bot, item), x.amount(script.All, script.All, script.Half, "1")
		if r.Target != "" && x.oneIn(3) {
			r.Item, r.Target = r.Target, r.Item
		}
	case script.Give:
		if r.Target, r.Amount = script.Bots[1-bot], x.amount(script.All, script.All, script.Half); x.isOdd() {
			r.Target = pick(x, script.Bots[bot], script.TheChest, script.Nothing)
		}
	case script.SellBoth:
		r.Target = pick(x, item, x.at(bot, anyItem, own))
	case script.Buy:
		r.Item, r.Amount = x.ware(bot), x.amount("1", "10", "10", "100")
	case script.Use, script.Close:
		if r.Item = pick(x, script.TheChest, script.TheChest, x.at(bot, isPack, onGround)); x.isOdd() {
			r.Item = pick(x, script.TheCorpse, script.TheVendor, x.at(bot, isPack, own, others))
		}
	}
	if r.Target == "" && (verb == script.Merge || verb == script.SellBoth) {
		r.Item = ""
	}
	return r
}

func (x *generator) amount(usual ...script.Amount) script.Amount {
	if x.isOdd() {
		return pick(x, script.All, script.OneMore, "0", "-1", "-5", script.Amount(strconv.Itoa(math.MaxInt32)))
	}
	return pick(x, usual...)
}

func (x *generator) container(bot int, item script.Role) script.Role {
	b := x.bots[bot]
	switch isOwn := x.spotOf(bot, x.roles[item]) == own; {
	case x.isOdd():
		return pick(x, x.anything(), script.TheChest, script.Ground.Of("pack"), script.Bots[1-bot], script.Bots[1-bot].Of("pack"))
	case b.open != 0 && x.isOurs(b.open) && (isOwn && !x.oneIn(3) || x.oneIn(5)):
		return x.roleOf(b.open)
	case !isPack(item) && x.oneIn(2):
		if pack := x.at(bot, isPack, own); pack != "" {
			return pack
		}
	}
	return script.Bots[bot]
}

func (x *generator) otherStack(bot int, item script.Role) script.Role {
	if x.isOdd() {
		return pick(x, item, x.at(bot, isStack, own), x.item(func(role script.Role, _ wire.GUID) bool { return role.Kind() == item.Kind() }))
	}
	return x.at(bot, func(role script.Role) bool { return role != item && role.Kind() == item.Kind() }, own, onGround, inOpen)
}

// ware returns one of the vendor's own, or something that it has bought.
func (x *generator) ware(bot int) script.Role {
	wares := []script.Role{script.TheVendor.Of(string(script.Darts)), script.TheVendor.Of(string(script.Arrows))}
	var listed []script.Role
	for _, b := range x.bots {
		if b.shop == nil {
			continue
		}
		for _, w := range b.shop.Wares {
			// A ware that somebody holds already shows a fault, on which a purchase would only pile another.
			if role := x.named[w.Item]; role != "" && x.spotOf(bot, w.Item) == away {
				wares = append(wares, role, role)
			} else {
				listed = append(listed, role)
			}
		}
	}
	if x.isOdd() {
		return x.at(bot, func(role script.Role) bool { return !slices.Contains(listed, role) }, own, others, onGround)
	}
	return pick(x, wares...)
}

// any returns a request of the episode's mix.
func (x *generator) any(bot int) script.Request {
	verb := pick(x, x.verbs...)
	return x.request(bot, verb, x.subjectFor(bot, verb))
}

// following returns a request that most often names the same item as another, or its pack, or its target.
func (x *generator) following(bot int, first script.Request) script.Request {
	item := first.Item
	switch holder := x.named[x.itemOf(first.Bot, x.roles[item]).Holder]; {
	case x.oneIn(5) || item.Kind() == "" || item.IsWare():
		return x.any(bot)
	case holder != "" && x.oneIn(3):
		item = holder
	case first.Target.Kind() != "" && x.oneIn(3):
		item = first.Target
	}
	verb := pick(x, x.verbs...)
	if !isStack(item) && (verb == script.Merge || verb == script.Split || verb == script.SplitDrop || verb == script.SplitWield) {
		verb = pick(x, script.Put, script.Drop, script.Give)
	}
	if bot != first.Bot && x.oneIn(2) {
		return script.Request{Bot: bot, Verb: script.Put, Item: item, Target: script.Bots[bot]}
	}
	return x.request(bot, verb, item)
}

// stepOf leaves out the requests for which no item was found.
func stepOf(requests ...script.Request) script.Step {
	return slices.DeleteFunc(requests, func(r script.Request) bool { return r.Item == "" && script.TakesItem(r.Verb) })
}
