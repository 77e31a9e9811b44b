package episode

import (
	"errors"
	"slices"
	"sort"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// Outcome is an episode as it was played and judged.
type Outcome struct {
	Steps [][]Sent
	// Symptoms holds what was found, the gravest first.
	Symptoms []Symptom
	// Records holds each bot's recording, from a login before the episode to the census. Both have one clock.
	Records [2][]record.Record
	// SilentSince is when a bot began to wait for what never came, by the clock of the run.
	SilentSince time.Duration
	// Uncounted says why the census could not be taken, or is "".
	Uncounted string
}

// Case returns the requests that were sent.
func (o *Outcome) Case() script.Case {
	c := make(script.Case, len(o.Steps))
	for i, step := range o.Steps {
		for _, s := range step {
			c[i] = append(c[i], s.Request)
		}
	}
	return c
}

// StepBefore returns the place of the last step that was sent by a time of the recordings, or -1.
func (o *Outcome) StepBefore(at time.Duration) int {
	return sort.Search(len(o.Steps), func(i int) bool { return o.Steps[i][0].sentAt > at }) - 1
}

// Source returns the next step of an episode, or nil at its end.
type Source func(*Group) script.Step

// Scripted returns the source of a case's steps.
func Scripted(c script.Case) Source {
	return func(*Group) (step script.Step) {
		if len(c) > 0 {
			step, c = c[0], c[1:]
		}
		return step
	}
}

// shortestEpisode bounds the rate of requests, however quick a server is.
const shortestEpisode = 2 * time.Second

// Play plays one episode. It must be followed by Tidy, or after an error by Close. If that is a Silence, there is an outcome too.
func (g *Group) Play(now time.Duration, next Source) (*Outcome, error) {
	o := &Outcome{}
	g.now = now
	g.stock()
	g.ledger = newLedger(g)
	for g.err == nil {
		step := next(g)
		if step == nil {
			break
		}
		g.playStep(o, step)
		g.hasFailed = len(o.Symptoms) > 0 || g.ledger.hasError(g)
	}
	count := g.takeCensus(o)
	if silence, is := errors.AsType[*Silence](g.err); is {
		o.Symptoms = []Symptom{newSymptom(rule.ServerAlive, silence.Field, g.now-g.origin(), 0, "", silence.Text)}
		o.Records, o.SilentSince = g.recordings(), silence.Since
		return o, g.err
	}
	if g.err != nil {
		return nil, g.err
	}
	g.judge(o, count)
	return o, nil
}

// Tidy clears the last episode away. After an error the group must be closed.
func (g *Group) Tidy(now time.Duration) error {
	g.now = now
	if g.cleanUp(); g.hasFailed && !g.isHaunted && !g.isClean() {
		for i, b := range g.bots {
			g.teleport(i, 0)
			b.logOff()
		}
		g.relog()
		g.isHaunted = !g.isClean()
	}
	if g.err == nil && g.isHaunted {
		g.err = errors.New("a fault has left the bots in a state that they cannot mend")
	}
	for _, b := range g.bots {
		b.forgetBeforeLogin()
	}
	g.Sleep(g.beganAt + shortestEpisode - g.now)
	return g.err
}

// isClean reports whether nothing of a fault is left that would strike the next episode too: the bots hold nothing, and their last logins were sound.
func (g *Group) isClean() bool {
	sinceLogin := newLedger(g)
	for i, b := range g.bots {
		for it := range b.Held {
			if !it.Described || g.Kit.KindOf(it.Class) != "" {
				return false
			}
		}
		sinceLogin.taken[i] = b.loginAt
	}
	return len(sinceLogin.finish(g)) == 0
}

func (g *Group) playStep(o *Outcome, step script.Step) {
	step = slices.DeleteFunc(slices.Clone(step), func(r script.Request) bool { return !g.bots[r.Bot].isIn })
	if len(step) == 0 {
		return
	}
	g.visitVendor(step)
	sent := g.prepareStep(step)
	o.Steps = append(o.Steps, sent)
	watched := g.watchInvalid(sent)
	for _, i := range []int{step[0].Bot, 1 - step[0].Bot} {
		var bodies []wire.Body
		for _, s := range sent {
			if s.Bot == i {
				bodies = append(bodies, s.body)
				g.bots[i].isIn = g.bots[i].isIn && s.Trigger.Verb != script.Relog
			}
		}
		if bodies != nil {
			g.bots[i].send(bodies...)
		}
	}
	sentAt := g.now
	sent[0].sentAt = sentAt - g.origin()

	g.awaitEffects(sent, sentAt)
	o.Symptoms = append(o.Symptoms, g.checkRefused(watched, sent[0].sentAt)...)
	g.nameNewStacks()
	if slices.ContainsFunc(step, func(r script.Request) bool { return r.Verb == script.Relog }) {
		g.relog()
		g.seen = [2]int{}
		g.nameNewStacks()
	}
}

// awaitEffects waits until a step is over. That is at once, unless a bot has begun to move or the server may act with no sign of it.
func (g *Group) awaitEffects(sent []Sent, sentAt time.Duration) {
	g.settle(moment)
	isUnseen := func(s Sent) bool { return s.isSlow && (s.Verb == script.Accept || s.Verb == script.Close) }
	if max(g.bots[0].movedAt, g.bots[1].movedAt) <= sentAt && !slices.ContainsFunc(sent, isUnseen) {
		return
	}
	// A turn may take longer than an animation, and only what comes after it shows its end.
	isTurning := func(b *bot) bool { return b.turnedAt > sentAt && b.activeAt <= b.turnedAt+moment }
	g.await(3*g.Quiet, func() bool { return !isTurning(g.bots[0]) && !isTurning(g.bots[1]) })
	g.settle(g.Quiet)
}

func (g *Group) prepareStep(step script.Step) []Sent {
	sent := make([]Sent, len(step))
	for i, r := range step {
		sent[i] = g.prepare(r)
	}
	markOverlaps(sent)
	return sent
}

// vendorsTurn is how long a vendor may take to face a customer.
const vendorsTurn = 8 * time.Second

// visitVendor has each bot that is about to order get the vendor's list first, as a real client must.
func (g *Group) visitVendor(step script.Step) {
	for _, r := range step {
		if b := g.bots[r.Bot]; isOrder(r) && b.shop == nil {
			g.askForList(b)
			g.settle(moment)
		}
	}
}

func (g *Group) askForList(b *bot) {
	before := b.shop
	b.send(&wire.Use{Item: g.vendor})
	g.await(vendorsTurn, func() bool { return b.shop != before })
}

// origin is the time from which an episode's recordings count.
func (g *Group) origin() time.Duration {
	return min(g.bots[0].records[0].Time, g.bots[1].records[0].Time)
}

func (g *Group) recordings() (both [2][]record.Record) {
	origin := g.origin()
	for i, b := range g.bots {
		both[i] = slices.Clone(b.records)
		for n := range both[i] {
			both[i][n].Time -= origin
		}
	}
	return both
}
