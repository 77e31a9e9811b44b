package server

import (
	"cmp"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/invariants/server/ledger"
	"github.com/acreplay/acreplay/sim/wire"
)

// settling is how long after an operation's last event its effects may still come.
const settling = ledger.Settling

type entry = wire.Entry

// Client is what a Judge knows of the messages of one client.
type Client struct {
	// Undecided counts, by rule, what the recording leaves open, and Lacking counts the same by what it lacks.
	Undecided, Lacking rule.Counts
	// Decided counts the exchanges that were put to the test, by their kind.
	Decided rule.Counts
	// Endings holds what the player held at the end of each session so far.
	Endings []Ending

	options *Options
	source  dupes.Source
	// follower is nil unless clients are compared.
	follower *dupes.Follower
	found    breach.Collector
	sender   sender
	// ahead holds the messages that wait for the description of an item.
	ahead waiting
	// departures holds what each character had when it last left.
	departures map[wire.GUID]*Departure
	// hasHadSession is false until the first begins, which is the only one that can have begun before the recording.
	hasHadSession bool
	uses
	session
}

// Findings returns what was found so far, with one finding for each cause.
func (c *Client) Findings() (findings []rule.Finding) {
	for i := range c.found {
		findings = append(findings, c.found[i].Finding())
	}
	return findings
}

// Occurrences returns a finding for each time that something was found.
func (c *Client) Occurrences() (each []rule.Finding) {
	for i := range c.found {
		each = append(each, c.found[i].Occurrences(c.found[i].Finding())...)
	}
	return each
}

type session struct {
	ledger.Ledger
	now, began time.Duration
	// modelled says that the messages are the model server's, which imitates two faults of ACE.
	started, modelled bool
	expected          []*expectation
	// askedAt is when the client last sent anything but routine traffic.
	askedAt time.Duration
	login   Login
	answers
	purse
	things
	self
	qualities
	enchantments
	busyState
}

// never is a time before any log's.
const never = -time.Hour

// handle reads the next message. An assumed one proves nothing, but tells that the login is missing.
func (c *Client) handle(e entry) {
	if c.started && !e.Assumed && c.isNewLogin(e) {
		c.endSession(false)
	}
	if !c.started {
		c.session = session{started: true, began: e.At, askedAt: never}
		c.Clerk, c.teleportedAt = clerk{c}, never
		c.SetPlayer(c.source.Player)
		c.Joined, c.JoinedAt = !c.hasHadSession && c.source.Dark.Hides(gap.Past, never, e.At), e.At
		c.hasHadSession = true
	}
	c.pass(e.At)
	c.modelled = e.Modelled
	if e.Dir == wire.In {
		c.noteHeard(e.At)
	}
	switch login, isLogin := e.Body.(*wire.PlayerCreate); {
	case e.Assumed:
		c.Joined, c.JoinedAt = true, c.began
		if isLogin {
			c.SetPlayer(login.Player)
		}
		if d := e.Description(); d != nil && c.options.Guesses {
			c.Guess(d.Object, cmp.Or(d.Weenie.Container, d.Weenie.Wielder))
		}
	case e.EndsSession():
		_, isLogout := e.Body.(*wire.LogOff)
		c.follower.Take(e, &c.Book, nil)
		c.keepEnding(isLogout)
	case e.Dir == wire.Out:
		c.takeSent(e)
	default:
		c.takeReceived(e)
	}
}

// isNewLogin reports whether a message begins a session, though the end of the last was not recorded.
func (c *Client) isNewLogin(e entry) bool {
	switch m := e.Body.(type) {
	case *wire.PlayerCreate:
		return c.hasLogin || c.Player != 0 && m.Player != c.Player || c.login.isListed && e.At-c.login.at > gap.Operation
	case *wire.PlayerDescription:
		return c.login.isListed && e.Sequence == 1 || c.Player != 0 && e.Recipient != c.Player && holdings.IsPlayer(e.Recipient)
	}
	return false
}

func (c *Client) pass(now time.Duration) {
	c.now = max(c.now, now)
	c.Pass(c.now)
	if c.login.isListed && !c.login.isOver && c.now > c.login.at+loginLasts {
		c.endLogin()
	}
	c.runDue()
}

func (c *Client) takeSent(e entry) {
	if !e.IsRoutine() {
		c.askedAt = e.At
	}
	if e.Is(wire.Request | wire.Order) {
		c.endLogin()
	}
	if !c.options.ItemsOnly {
		c.checkAsked(e)
		c.followSent(e)
		c.expectMode(e)
		c.noteBusy(e)
	}
	if ledger.Reads(e.Message) {
		c.Take(e)
	}
}

func (c *Client) takeReceived(e entry) {
	if _, isLogin := e.Body.(*wire.PlayerCreate); isLogin {
		c.hasLogin = true
	}
	if !c.options.ItemsOnly {
		c.follow(e)
		c.followQualities(e)
		c.followEnchantments(e)
		c.followBusy(e)
	}
	if _, isState := e.Body.(*wire.SetState); !ledger.Reads(e.Message) && (!isState || c.options.ItemsOnly) {
		c.follower.Take(e, &c.Book, nil)
		return
	}
	c.login.take(e)
	if offer, isOffer := e.Body.(*wire.AddToTrade); isOffer && offer.Side == wire.OwnSide && c.options.Guesses {
		c.Guess(offer.Item, c.Player)
	}
	if !c.options.ItemsOnly {
		c.checkMovedUnsaid(e)
		c.hearAnswer(e)
	}
	changes := c.Take(e)
	c.follower.Take(e, &c.Book, changes)
	c.checkUsedUp(e, changes)
	if !c.options.ItemsOnly {
		c.expectCoinTotal(e, changes)
		c.checkThings(e)
	}
}

// keepEnding ends the session under way, if there is one, and keeps what the player held.
func (c *Client) keepEnding(isLogout bool) {
	if c.started && c.Player != 0 && c.loggedIn() && !c.options.ItemsOnly {
		c.endLogin()
		c.Endings = append(c.Endings, c.ending())
	}
	c.endSession(isLogout)
}

func (c *Client) endSession(isLogout bool) {
	if !c.started {
		return
	}
	c.endLogin()
	c.End(isLogout)
	c.checkListedAreDescribed(isLogout)
	c.runAll(isLogout)
	if c.unasked != nil {
		c.cannotDecide(rule.DoneAwaited, gap.TheEnd)
	}
	c.depart(isLogout)
	c.follower.EndSession(c.Player)
	c.session = session{}
}

// clerk is a client as its ledger sees it.
type clerk struct{ *Client }

func (c clerk) Report(b *breach.Breach) bool                  { return c.report(b) }
func (c clerk) Undecide(name string, lack gap.Lack)           { c.cannotDecide(name, lack) }
func (c clerk) Decide(kind string)                            { c.Decided.Add(kind, 1) }
func (c clerk) Refused(r *ledger.Request, refusal wire.Entry) { c.hearRefusal(r, refusal) }

func (c clerk) Deal(class uint32, least, most int64) {
	if c.options.Deal != nil {
		c.options.Deal(class, least, most)
	}
}

func (c clerk) Post(p *ledger.Posting) {
	c.follower.Post(p)
	if !c.options.ItemsOnly {
		c.expectDescription(p)
	}
	if c.options.Post != nil {
		isOpening := p.Cause == nil && p.Units > 0 && p.At <= c.began+holdings.SameTick
		c.options.Post(p, isOpening || c.login.brings(p))
	}
}
