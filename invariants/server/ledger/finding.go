package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/rule"
)

// rule returns the one that a request breaks if the count of a class is wrong (LED-9).
func (r *Request) rule(class uint32) string {
	switch {
	case r.Kind == Trade:
		return rule.TradeDelivered
	case r.Kind == Buy && class != r.currency() && slices.Contains(r.classes, class):
		return rule.WaresDelivered
	case r.isOrder():
		return rule.PricePaid
	}
	return rule.StackConserved
}

// finding says that a class is off by some units, and names the stacks and the requests (LED-9).
func (l *Ledger) finding(a *account, blamed rest, by int64) *breach.Breach {
	r := blamed.Request
	name, field, about, at := r.rule(a.class), "stack", cmp.Or(r.Subject, l.Player), r.Entry
	wrong := fmt.Sprintf("%d of class %d appear from nowhere", by, a.class)
	if by < 0 {
		wrong = fmt.Sprintf("%d of class %d vanish", -by, a.class)
	}
	stray := slices.IndexFunc(blamed.postings, func(p *Posting) bool { return p.IsWhole && p.Units < 0 && l.isVendor(p.Other) })
	switch {
	case stray >= 0 && a.class != r.currency() && (r.Kind != Sell || !r.Names(blamed.postings[stray].Subject)):
		name, field, about = rule.PricePaid, "item", blamed.postings[stray].Other
		wrong = fmt.Sprintf("%v goes to the vendor, though no sale names it", blamed.postings[stray].Subject)
	case r.Kind == Buy && r.isRefused && len(r.made) > 0:
		name, field, wrong = rule.WaresDelivered, "count", fmt.Sprintf("which is refused, the player gets %v all the same", r.made[0].Item.GUID)
	case name == rule.PricePaid && a.class == r.currency() && r.short != 0 && by < 0:
		name, field = rule.WaresDelivered, "count"
		wrong = fmt.Sprintf("the player pays %d more than the price of what comes, and gets fewer of class %d than it ordered", -by, r.short)
	case name == rule.PricePaid && a.class == r.currency():
		field, wrong = "coins", fmt.Sprintf("the player's coins change by %+d, but the vendor's prices make it %+d", blamed.sum, blamed.sum-by)
	case name == rule.WaresDelivered:
		field, wrong = "count", fmt.Sprintf("the player's count of class %d changes by %+d, and not by %+d", a.class, blamed.sum, blamed.sum-by)
	case name == rule.PricePaid:
		field = "item"
	case len(blamed.postings) > 0:
		at = blamed.postings[len(blamed.postings)-1].Entry
	}
	b := breach.At(at, name, about, field, "after %v, %s%s", r.Entry, wrong, a.evidence(blamed))
	b.Kind, b.Needs, b.Since, b.Until = r.Name(), whole, r.At-gap.Operation, r.due
	for _, other := range a.rests {
		b.Since, b.Until = min(b.Since, other.At-gap.Operation), max(b.Until, other.due)
		if other.list != nil {
			b.Since = min(b.Since, other.list.at)
		}
		for _, p := range other.postings {
			b.Since = min(b.Since, p.knownSince)
		}
	}
	b.Until, b.Tally = min(b.Until, l.now), tallyOf(a.class, blamed, by)
	return b
}

func tallyOf(class uint32, blamed rest, by int64) *rule.Tally {
	t := &rule.Tally{Class: class, Allowed: -by}
	for _, p := range blamed.postings {
		change := rule.StackChange{GUID: p.Item.GUID, Before: p.Item.Size - p.Units, After: p.Item.Size}
		if p.IsWhole {
			change.Before, change.After = max(-p.Units, 0), max(p.Units, 0)
		}
		t.Stacks, t.Allowed = append(t.Stacks, change), t.Allowed+p.Units
	}
	return t
}

// evidence lists the changes that were counted, and the other requests that did not add up by themselves.
func (a *account) evidence(blamed rest) string {
	var changes, others []string
	for _, p := range blamed.postings {
		changes = append(changes, p.String())
	}
	for _, r := range a.rests {
		if r.Request != blamed.Request && r.miss() != 0 {
			others = append(others, r.String())
		}
	}
	text := ""
	if len(changes) > 0 {
		text += ": " + words.Some(changes, ", ")
	}
	if len(others) > 0 {
		text += "; counted together with " + words.Some(others, ", ")
	}
	return text
}

// String says what happened to the stack.
func (p *Posting) String() string {
	switch {
	case !p.IsWhole:
		return fmt.Sprintf("%v goes from %d to %d", p.Item.GUID, p.Item.Size-p.Units, p.Item.Size)
	case p.Units > 0:
		return fmt.Sprintf("%v comes with %d", p.Item.GUID, p.Units)
	}
	return fmt.Sprintf("%v leaves with %d", p.Item.GUID, -p.Units)
}
