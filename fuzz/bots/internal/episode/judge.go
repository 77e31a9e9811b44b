package episode

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

// Symptom is one broken rule. A fault often has several.
type Symptom struct {
	rule.Finding
	// Kind is that of the items at fault, or "" if that is not known.
	Kind script.Kind
}

func newSymptom(name, field string, at time.Duration, guid wire.GUID, kind script.Kind, text string) Symptom {
	return Symptom{rule.NewFinding(rule.Cause{Rule: name, Kind: "census", Field: field}, at, guid, text), kind}
}

// gravest lists the rules that name a fault best. The first ones show that items can be made, lost or taken, and not just misreported.
var gravest = []string{
	rule.ServerAlive, rule.InvalidRefused, rule.AttunedStays, rule.TradeAgreed, rule.TradeDelivered, rule.PricePaid, rule.WaresDelivered, rule.CensusTotal,
	rule.NextLogin, rule.GroundSeen,
}

// Rank is lower for a graver symptom.
func (s Symptom) Rank() int {
	if at := slices.Index(gravest, s.Rule); at >= 0 && s.Level == rule.Error {
		return at
	}
	return len(gravest) + s.Level.Compare(rule.Error)
}

// judge adds the symptoms that the recordings and the census show.
func (g *Group) judge(o *Outcome, c *census) {
	o.Records = g.recordings()
	for _, f := range g.ledger.finish(g) {
		if f.Rule == rule.CoinTotal {
			f.Level, f.GUID = rule.Error, g.roles[script.BotA.Of("coins")] // no gap in the recording can explain it here
		}
		o.Symptoms = append(o.Symptoms, Symptom{f, g.kindOf(f.GUID)})
	}
	if o.Uncounted == "" {
		o.Symptoms = slices.Concat(o.Symptoms, g.checkTotals(c), g.checkAttuned(c), g.checkGround(c))
	}
	// What lay on the ground before the episode is somebody else's, or was judged in an earlier one.
	isOfLeftover := func(s Symptom) bool { return g.old[s.GUID] && !g.isBot(s.GUID) && s.GUID != g.vendor }
	o.Symptoms = slices.DeleteFunc(o.Symptoms, func(s Symptom) bool {
		return isOfLeftover(s) && g.spotOf(0, s.GUID) != own && g.spotOf(1, s.GUID) != own
	})
	if g.isHaunted = g.hasEverFailed && slices.ContainsFunc(o.Symptoms, isOfLeftover); g.isHaunted {
		o.Uncounted = "an item came back from an earlier episode that had failed"
	}
	if g.hasStranger || g.isHaunted {
		o.Symptoms = nil
	}
	g.hasFailed = len(o.Symptoms) > 0 || o.Uncounted != ""
	g.hasEverFailed = g.hasEverFailed || len(o.Symptoms) > 0
	for i := range o.Symptoms {
		o.Symptoms[i].Message = g.withRoles(o.Symptoms[i].Message)
	}
	slices.SortStableFunc(o.Symptoms, func(a, b Symptom) int { return cmp.Compare(a.Rank(), b.Rank()) })
}

func (g *Group) kindOf(guid wire.GUID) script.Kind {
	if it := g.itemOf(0, guid); g.named[guid] == "" {
		return g.Kit.KindOf(it.Class)
	}
	return g.named[guid].Kind()
}

var guidPattern = regexp.MustCompile(`0x[0-9A-F]{8}`)

// withRoles adds its role to each guid of a text.
func (g *Group) withRoles(text string) string {
	return guidPattern.ReplaceAllStringFunc(text, func(hex string) string {
		guid, _ := strconv.ParseUint(hex, 0, 32) // the pattern has checked it
		if role := string(g.roleOf(wire.GUID(guid))); role != hex {
			return hex + " (" + role + ")"
		}
		return hex
	})
}

func (g *Group) atCensus(name, field string, guid wire.GUID, kind script.Kind, format string, args ...any) Symptom {
	return newSymptom(name, field, g.now-g.origin(), guid, kind, fmt.Sprintf(format, args...))
}

// checkTotals wants each kind to add up, and each guid to be in one place (BOT-1).
func (g *Group) checkTotals(c *census) (symptoms []Symptom) {
	for _, kind := range script.ItemKinds {
		var total int64
		var stacks []string
		var twice *counted
		places := map[wire.GUID]script.Role{}
		for _, guid := range c.atVendor {
			places[guid] = script.TheVendor
		}
		entries := slices.DeleteFunc(slices.Clone(c.entries), func(e counted) bool { return e.kind != kind })
		for _, e := range entries {
			if total += e.size; places[e.guid] != "" {
				twice = &e
			} else {
				places[e.guid] = e.place
			}
		}
		change, dealt := total-g.stocked[kind], g.ledger.dealt[kind]
		by := change - min(max(change, dealt.least), dealt.most)
		if by == 0 && twice == nil {
			continue
		}
		about := wire.GUID(0)
		for _, e := range entries {
			about, stacks = e.guid, append(stacks, fmt.Sprintf("%s has %d at %s", g.roleOf(e.guid), e.size, e.place))
		}
		text := fmt.Sprintf("after a relog there are %d of %s (class %d), where there should be %d", total, kind, g.Kit[kind], total-by)
		if twice != nil {
			about, text = twice.guid, fmt.Sprintf("%s; %v is in two places, %s and %s", text, twice.guid, places[twice.guid], twice.place)
		} else if len(stacks) > 0 {
			text += "\n" + strings.Join(stacks, ", ")
		}
		symptoms = append(symptoms, g.atCensus(rule.CensusTotal, "total", about, kind, "%s", text))
	}
	return symptoms
}

// checkAttuned wants no attuned unit to be with anybody but its owner (BOT-3). One that is nowhere is for the totals to find.
func (g *Group) checkAttuned(c *census) []Symptom {
	var has [2]int64
	for _, e := range c.entries {
		switch at := slices.Index(script.Bots[:], e.place); {
		case e.kind != script.Attuned:
		case at < 0:
			return []Symptom{g.atCensus(rule.AttunedStays, "place", e.guid, e.kind, "%d that are attuned have left their owner: %v is at %s", e.size, e.guid, e.place)}
		default:
			has[at] += e.size
		}
	}
	for i := range has {
		if gain := has[i] - g.attuned[i]; gain > 0 && has[1-i] < g.attuned[1-i] {
			owner := script.Bots[1-i]
			return []Symptom{g.atCensus(rule.AttunedStays, "place", g.roles[owner.Of("attuned")], script.Attuned, "%d that are attuned to %s are now with %s", gain, owner, script.Bots[i])}
		}
	}
	return nil
}

// checkGround compares what each bot was told with what its next login finds (BOT-2).
func (g *Group) checkGround(c *census) (symptoms []Symptom) {
	size := func(n int64) string {
		return cmp.Or(map[int64]string{0: "is not there"}[n], "lies there with "+words.Count(n, "unit"))
	}
	for i, told := range c.told {
		all := maps.Clone(c.found[i])
		maps.Copy(all, told)
		for _, guid := range slices.Sorted(maps.Keys(all)) {
			if was, is := told[guid], c.found[i][guid]; told != nil && was != is {
				symptoms = append(symptoms, g.atCensus(rule.GroundSeen, "ground", guid, g.kindOf(guid),
					"by what %s was told of the ground, %v %s, but at its next login it %s", script.Bots[i], guid, size(was), size(is)))
			}
		}
	}
	return symptoms
}
