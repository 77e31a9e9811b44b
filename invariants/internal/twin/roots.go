package twin

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/permit"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// clientUnchanged reports whether the client's last report shows nothing new but stamps.
func (t *Twin) clientUnchanged() bool {
	m := t.Mirror
	return len(m.ChangedLists) == 0 && !m.EquipmentChanged && m.Request == m.RequestBefore &&
		!slices.ContainsFunc(m.Changed, func(o *mirror.Object) bool { return o.Known != o.WasKnown || o.Diff&^sim.FieldStamps != 0 })
}

// guess suggests the root of a breach of the step being judged, whose Kind is its message's or input's.
func (t *Twin) guess(b *breach.Breach) root.Guess {
	g, step := b.GUID, &t.Permits.Step
	aspect := cmp.Or(aspectByName[b.Field], aspectOwner)
	if m := t.unparsedBehind(g, aspect); m != nil {
		return root.Guess{Root: root.Unparsed(m.Name())}
	}
	if earlier := t.lastFault(g); earlier != nil && aspect == aspectKnown && step.Last.Message == nil && t.Acted == nil {
		return cmp.Or(earlier.leader, earlier).Guess // what seemed to have healed had started a timer, or stopped one
	}
	if t.cameEarly(g) && aspectsReachedBy(step.Effect(g).By.Message)&aspect == 0 {
		renamed := *b
		renamed.Kind, b = step.Last.Name(), &renamed // what waited has no bearing on it
	}
	guess := root.Guess{Root: t.likeliestRoot(b, aspect), Kind: b.Kind, Part: aspect.String(), LostOn: t.lostOn(g), Rivals: t.rivals(g, aspect)}
	if step.Last.Message != nil && t.clientUnchanged() {
		guess.Ignored = step.Last.Name()
	}
	if aspect == aspectKnown && t.Mirror.Get(g) == nil && t.Mirror.Before(g) == nil && !t.describes(g) {
		guess.Kind, guess.Ignored = "", "" // no handler of this message could have made it known
	}
	if b.Rule == rule.DiffersFromCore && t.isLeftOver(g, aspect) {
		guess.Root, guess.Kind, guess.Ignored = root.Wrong(guess.Part, "earlier-messages"), "", ""
	}
	if guess.Kind == "" || t.Mirror.Before(g) == nil {
		guess.Chances = root.ProbeOf(guess.LostOn)
	}
	guess.Seen = t.seenRoot(guess, g)
	switch {
	case b.Rule == rule.OnePlace:
		guess.Chances, guess.LostOn, guess.Rivals = 0, "", guess.Rivals&^droppingEarly // the client contradicts itself
	case t.cameEarly(g) || t.wasDeletedEarly(g):
		guess.Chances |= t.earlyChances(g, aspect)
	case !t.writesAnew(g, aspect):
	case guess.Ignored != "":
		guess.Rivals &= refusingFresh
	default:
		guess.Rivals &= notWrapping
	}
	if guess.Root != root.AppliesStale {
		guess.Rivals &^= root.ProbeOf(b.Kind) // a handler may make more than one mistake
	}
	return guess
}

// seenRoot returns the name for a fault of g if no probe shows the root guessed at, or "" if that says no more than was seen.
func (t *Twin) seenRoot(guess root.Guess, g sim.GUID) string {
	switch verb, _, aboutKind := strings.Cut(guess.Root, "/"); {
	case guess.Ignored != "" && (aboutKind && guess.Root != root.Ignores("PlayerCreate") || guess.Root == root.IgnoresRepeats):
		return root.Misses(guess.Ignored)
	case guess.Root == root.IgnoresRepeats:
		return root.Wrong(guess.Part, guess.Kind)
	case verb+"/" != root.Loses(""):
		return ""
	case t.Mirror.Before(g) != nil:
		return root.Destroys(guess.Kind)
	}
	return root.LacksObject
}

// isLeftOver reports whether the step changed an aspect of g's body neither in the client nor in the core.
// The two then differed there already, while another fault of g hid it.
func (t *Twin) isLeftOver(g sim.GUID, aspect aspects) bool {
	unchanged := func(m *mirror.Mirror) bool {
		before, now := m.Before(g), m.Get(g)
		return before != nil && now != nil && mirror.Diff(before, now)&aspect.fields() == 0
	}
	return aspect.side() == bodySide && unchanged(t.Mirror) && unchanged(t.core)
}

// describes reports whether the step's message is a description of g.
func (t *Twin) describes(g sim.GUID) bool {
	last := t.Permits.Step.Last
	return last.Message != nil && last.Subject == g && last.Description() != nil
}

// wasDeletedEarly reports whether the step describes g, and the core does not know g before it or after.
func (t *Twin) wasDeletedEarly(g sim.GUID) bool {
	return t.describes(g) && t.core.Get(g) == nil && t.core.Before(g) == nil
}

// earlyChances returns the probes of the messages that waited for the step's description, and whose loss would explain a fault in an aspect of g.
func (t *Twin) earlyChances(g sim.GUID, aspect aspects) root.Probes {
	return t.pasts.byGUID.Ensure(g).bearingOn(aspect) & droppingEarly
}

func (t *Twin) likeliestRoot(b *breach.Breach, aspect aspects) string {
	g, step := b.GUID, &t.Permits.Step
	own, core := t.Mirror.Get(g), t.core.Get(g)
	onBody := aspect == aspectKnown || aspect.side() == bodySide
	switch {
	case t.Mirror.Player != t.core.Player:
		if t.Mirror.Player == 0 {
			return root.Ignores("PlayerCreate")
		}
		return root.WrongPlayer
	case g == t.core.Player && own == nil && t.Mirror.Before(g) == nil:
		return root.LacksPlayer
	case b.Rule == rule.EventOrder, step.Refusal == permit.OutOfTurn:
		return root.EventsOutOfOrder
	case b.Rule == rule.MoveNotice:
		return root.WrongNotices
	case b.Rule == rule.NoStubs:
		return root.MakesStubs
	case b.Rule == rule.OnePlace && own != nil && own.Parent != 0 && (own.Cell != 0 && core != nil && core.Parent != 0 || core != nil && t.Mirror.Get(own.Parent) == nil):
		return root.WrongAttachment
	case (b.Rule == rule.DroppedMessage || b.Rule == rule.OneInstance || b.Rule == rule.StampOrder) && (step.Refusal != permit.NotRefused || t.cameEarly(g)):
		return root.AppliesStale
	case onBody && step.Refusal != permit.NotRefused && step.Last.Subject == g && own != nil && t.changedIn(g, aspect):
		return root.AppliesStale // a description, of which only some parts are newer
	case b.Kind == "CreateObject" && aspect&(aspectLists|aspectEquipment|aspectRequest) == 0 && own != nil &&
		t.Mirror.Before(g) != nil && mirror.Diff(t.Mirror.Before(g), own)&t.Mirror.Reports == 0:
		return root.IgnoresRepeats
	case aspect == aspectKnown && own == nil:
		return lossRoot(b.Kind, core, t.Mirror.Before(g) != nil)
	}
	return t.rootByAspect(b, aspect, own, core)
}

// changedIn reports whether the step changed an aspect of the client's g.
func (t *Twin) changedIn(g sim.GUID, aspect aspects) bool {
	before := t.Mirror.Before(g)
	return before != nil && mirror.Diff(before, t.Mirror.Get(g))&aspect.fields() != 0
}

// coreKeptOwner reports whether g is the player's or asked for, and the step left it where it was in the core.
func (t *Twin) coreKeptOwner(g sim.GUID) bool {
	before, now := t.core.Before(g), t.core.Get(g)
	return before != nil && now != nil && before.Triple() == now.Triple() && (t.core.Owns(now) || t.core.Request.Item == g)
}

// lossRoot names the loss of an object: by where it went if the message said, and else by the message.
func lossRoot(kind string, core *sim.Object, hadIt bool) string {
	placing := []string{"CreateObject", "UpdateObject", "PlayerDescription", "PutObjInContainer", "WieldObject", "PutObjectIn3D"}
	switch {
	case core == nil || hadIt && !slices.Contains(placing, kind):
		return root.Destroys(kind)
	case !slices.Contains(placing, kind):
		return root.LacksObject
	case core.Wielder != 0:
		return root.Loses("wielded")
	case core.Container != 0:
		return root.Loses("in-a-container")
	}
	return root.Loses("in-the-world")
}

func (t *Twin) rootByAspect(b *breach.Breach, aspect aspects, own, core *sim.Object) string {
	kind := b.Kind
	switch aspect {
	case aspectRequest:
		return root.WrongRequest
	case aspectEquipment:
		return root.WrongEquipment
	case aspectVelocity:
		if b.Rule == rule.OneWriter {
			return rule.OneVelocityWriter
		}
	case aspectLists:
		if t.Mirror.Listings(b.GUID) > 0 || t.Mirror.Lists(b.GUID) != nil && t.core.Lists(b.GUID) == nil {
			return root.LeavesEntries
		}
		return root.OmitsEntries
	case aspectPlace:
		if own != nil && own.Parent != 0 && (core == nil || core.Parent == 0 || t.Mirror.Get(own.Parent) == nil) && kind != "ParentEvent" || b.Field == "children" {
			return root.WrongAttachment
		}
	case aspectOwner:
		switch {
		case b.Rule == rule.EquipmentOrder:
			return root.EquipmentOrder
		case b.Rule == rule.ExchangeMovesNothing:
			return root.MovesOnRequest
		case b.Rule == rule.OneRequest || b.Rule == rule.ShopRequest:
			return root.WrongRequest
		case t.Permits.Step.Last.Message == nil && t.Acted != nil:
			return root.MovesOnRequest
		case strings.Contains(kind, "UpdateProperty") && own != nil && t.changedIn(b.GUID, aspect) && t.coreKeptOwner(b.GUID):
			return root.ObeysProperties
		case slices.Contains([]string{"PutObjInContainer", "WieldObject", "PutObjectIn3D", "InventoryRemoveObject"}, kind):
			kind = "move-events"
		}
	default:
	}
	return root.Wrong(aspect.String(), kind)
}

// guessAstray suggests why a body is out of reach, after a message that may be nil.
func (t *Twin) guessAstray(g sim.GUID, by *wire.Message, ignored bool) root.Guess {
	if m := t.unparsedBehind(g, aspectPlace); m != nil {
		return root.Guess{Root: root.Unparsed(m.Name())}
	}
	guess := root.Guess{Root: root.Wrong(aspectPlace.String(), "advance"), Part: aspectPlace.String(), LostOn: t.lostOn(g), Rivals: t.rivals(g, aspectPlace)}
	if by != nil {
		guess.Root = root.Wrong(aspectPlace.String(), by.Name())
		if ignored {
			guess.Ignored, guess.Seen, guess.Rivals = by.Name(), root.Misses(by.Name()), guess.Rivals&(refusingFresh|root.EarlyProbe(by.Name()))
		}
	}
	switch step := &t.Permits.Step; {
	case g == t.core.Player:
		guess.Root, guess.Seen = root.MisplacesPlayer, ""
	case by != nil && by == step.Last.Message && by.Subject == g && step.Refusal != permit.NotRefused && t.changedIn(g, aspectPlace):
		guess.Root = root.AppliesStale
	}
	return guess
}

// Explain suggests the root of a breach that is no fault of the twin's own: that of the object's
// open fault if it has one, and else likeliest, unless its past tells of a better one.
func (t *Twin) Explain(b *breach.Breach, likeliest string, onBody bool) root.Guess {
	if b.Rule == rule.ValidPosition || b.Rule == rule.BodyBounds || b.Rule == rule.ObjectClock || b.Rule == rule.OneVelocityWriter && b.Kind == "UpdatePosition" {
		return root.Guess{Root: likeliest} // these hold whichever messages a client has missed
	}
	aspect := cmp.Or(aspectByName[b.Field], aspectOwner)
	if onBody {
		aspect = aspectPlace
	}
	f := t.faultOf(b.GUID, aspect)
	if f == nil && b.Kind == rule.Quiet {
		f = cmp.Or(t.faultAround(b), t.lastFault(b.GUID))
	}
	if f != nil && (!onBody || f.wrong&(travel|aspectKnown) != 0 && b.Rule != rule.EchoIgnored) {
		return cmp.Or(f.leader, f).Guess
	}
	if m := t.unparsedBehind(b.GUID, aspect); m != nil {
		return root.Guess{Root: root.Unparsed(m.Name())}
	}
	guess := root.Guess{Root: likeliest, Part: aspect.String(), LostOn: t.lostOn(b.GUID), Rivals: t.rivals(b.GUID, aspect)}
	switch {
	case b.Rule == rule.EchoIgnored:
		guess.Rivals &= notWrapping // the step itself changed the player
		if likeliest == root.AppliesEcho && !t.isEcho() {
			guess.Root = rule.EchoIgnored
		}
	case onBody && b.Rule != rule.StampChannel && b.Rule != rule.FreshActions:
		guess.Rivals &^= droppingEarly | root.ProbeOf(root.AppliesStale) // they would have shown at their own step
	case isShared(b) || b.Field == "lists":
		guess.Rivals = t.pasts.all&^bodyProbes | t.pasts.everyItem
	}
	return guess
}

// isEcho reports whether the step's message tells of a motion that the player made itself.
func (t *Twin) isEcho() bool {
	if last := t.Permits.Step.Last; last.Message != nil {
		switch body := last.Body.(type) {
		case *wire.UpdateMotion:
			return body.Autonomous != 0
		case *wire.PositionAndMovement:
			return body.Movement.Autonomous != 0
		}
	}
	return false
}

// longestDelay is the longest that a client is taken to put off a message. Any later change is some timer's doing.
const longestDelay = 5 * time.Second

// noteDelay takes a fault that has healed, and notes whether the client did nothing on its message and then caught up by itself.
func (t *Twin) noteDelay(f *fault) {
	byItself := t.Permits.Step.Last.Message == nil && t.Acted == nil && !t.clientUnchanged() && !t.gone.Has(f.GUID)
	f.Guess.CaughtUp = f.Guess.Ignored != "" && byItself && !t.Silent && t.Now() <= f.Time+longestDelay
}

// lastFault returns the session's last fault of g, or nil.
func (t *Twin) lastFault(g sim.GUID) *fault {
	for _, f := range slices.Backward(t.faults[t.sessionStart:]) {
		if f.GUID == g {
			return f
		}
	}
	return nil
}
