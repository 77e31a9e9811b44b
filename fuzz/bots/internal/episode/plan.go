package episode

import (
	"slices"

	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/sim/wire"
)

// makePlan lays out an episode: free steps, and among them the few courses of play that chance would hardly ever bring about.
func (x *generator) makePlan() {
	const steps = 20
	if x.oneIn(2) {
		x.then(func() script.Step { return stepOf(x.request(x.rng.IntN(2), script.Use, "")) })
	}
	special := x.rng.IntN(steps / 2)
	for len(x.plan) < steps {
		switch {
		case special > len(x.plan) || special < 0:
			x.then(x.freeStep)
			continue
		case x.oneIn(3):
			x.planTrade()
		case x.oneIn(6):
			x.planHandover()
		}
		special = -1
	}
	if x.oneIn(3) {
		x.then(func() script.Step {
			step := x.burst()
			if len(step) > 0 {
				step = slices.Insert(step, 1+x.rng.IntN(len(step)), script.Request{Bot: step[0].Bot, Verb: script.LogOff})
			}
			return step
		})
	}
}

func (x *generator) then(makers ...func() script.Step) { x.plan = append(x.plan, makers...) }

func (x *generator) freeStep() script.Step {
	if !x.oneIn(5) {
		return x.burst()
	}
	// A request by itself shows whether the server refuses what it must, so half of these are invalid.
	bot, wantsInvalid := x.rng.IntN(2), x.oneIn(2)
	r := x.any(bot)
	for try := 0; try < 20 && wantsInvalid && (r.Item == "" || x.prepare(r).Trigger.Facts&mustRefuse == 0); try++ {
		r = x.any(bot)
	}
	return stepOf(r)
}

// burst returns requests that overlap: some by one bot, and some by the other, on the same items or on its own.
func (x *generator) burst() script.Step {
	bot := x.rng.IntN(2)
	first := x.any(bot)
	step := []script.Request{first}
	for range x.rng.IntN(3) {
		step = append(step, x.following(bot, first))
	}
	second := x.any(1 - bot)
	if x.spotOf(1-bot, x.roles[first.Item]) == onGround || x.spotOf(1-bot, x.roles[first.Target]) == onGround || x.oneIn(8) {
		second = x.following(1-bot, first)
	}
	if step = append(step, second); !x.oneIn(3) {
		step = append(step, x.following(1-bot, second))
	}
	return stepOf(step...)
}

// planTrade opens one, has offers made and both bots accept, and lets other requests get at the offered items between.
func (x *generator) planTrade() {
	bot := x.rng.IntN(2)
	ask := func(bot int, verb script.Verb) script.Request { return script.Request{Bot: bot, Verb: verb} }
	offer := func(bot int) script.Request { return x.request(bot, script.Offer, x.subjectFor(bot, script.Offer)) }
	meddle := func() script.Request { return x.following(bot, script.Request{Bot: bot, Item: x.focus}) }
	x.then(
		func() script.Step { return stepOf(ask(bot, script.Trade)) },
		func() script.Step {
			first := offer(bot)
			if x.oneIn(3) {
				first.Item = x.item(func(_ script.Role, guid wire.GUID) bool {
					return x.spotOf(bot, guid) == own && x.named[x.itemOf(bot, guid).Holder] != ""
				})
			}
			x.focus = first.Item
			step := []script.Request{first, offer(1 - bot), offer(bot)}[:1+x.rng.IntN(3)]
			// A slow request that begins before the offer takes effect after it.
			switch x.rng.IntN(4) {
			case 0:
				step = slices.Insert(step, 0, meddle())
			case 1:
				step[0].Item = x.at(bot, isStack, own)
				x.focus = step[0].Item
				step = slices.Insert(step, 0, x.request(bot, pick(x, script.SplitDrop, script.Split, script.Merge, script.Give), x.focus))
			}
			return stepOf(step...)
		},
		func() script.Step { return stepOf(ask(1-bot, script.Accept)) },
		func() script.Step {
			if x.oneIn(8) {
				return stepOf(ask(x.rng.IntN(2), pick(x, script.Decline, script.Reset, script.EndTrade)), offer(bot))
			}
			return stepOf([]script.Request{meddle(), meddle()}[:x.rng.IntN(3)]...)
		},
		func() script.Step {
			step := []script.Request{ask(bot, script.Accept)}
			for range x.rng.IntN(3) {
				step = slices.Insert(step, x.rng.IntN(len(step)+1), meddle())
			}
			return stepOf(step...)
		},
		func() script.Step {
			if x.focus = ""; x.bots[bot].isTrading() && !x.oneIn(3) {
				return stepOf(ask(bot, script.EndTrade), x.any(bot))
			}
			return nil
		},
	)
}

// planHandover moves an item into or out of a pack, passes the pack on, and has one bot relog before the other is saved.
func (x *generator) planHandover() {
	bot, isDropped, isTakenOut := x.rng.IntN(2), x.oneIn(2), x.oneIn(2)
	pack := script.Bots[bot].Of("pack")
	x.then(
		func() script.Step {
			r := script.Request{Bot: bot, Verb: script.Put, Target: pack}
			if isTakenOut {
				r.Target = script.Bots[bot]
			}
			r.Item = x.item(func(role script.Role, guid wire.GUID) bool {
				return !isPack(role) && role.Kind() != script.Attuned && x.spotOf(bot, guid) == own && isTakenOut == (x.itemOf(bot, guid).Holder == x.roles[pack])
			})
			return stepOf(r)
		},
		func() script.Step {
			if isDropped {
				return script.Step{{Bot: bot, Verb: script.Drop, Item: pack}}
			}
			return script.Step{{Bot: bot, Verb: script.Give, Item: pack, Target: script.Bots[1-bot], Amount: script.All}}
		},
		func() script.Step {
			if isDropped {
				return script.Step{{Bot: 1 - bot, Verb: script.Put, Item: pack, Target: script.Bots[1-bot]}}
			}
			return nil
		},
		func() script.Step {
			if isTakenOut {
				return script.Step{{Bot: 1 - bot, Verb: script.Relog}}
			}
			return script.Step{{Bot: bot, Verb: script.Relog}}
		},
	)
}
