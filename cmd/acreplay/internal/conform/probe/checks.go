// Package probe tests an unmodified client from outside. Each trial is a server that sets one trap, and each check reads one trial's outcome.
package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
)

// Unseen says what no check can tell.
const Unseen = "Inventory, the order of game events and other objects cannot be judged from outside. They need an adapter: see 'conform --client'."

// check is one row of the table.
type check struct {
	subject, name, title string
	trial                *plan
	// causes holds the starts of the causes that fail it.
	causes []string
	// isEverywhere says that it takes those from every trial, and needsControl that silence means nothing unless the plain interrogation is answered.
	isEverywhere, needsControl bool
}

var checks = []check{
	{subject: "connection", name: "login", title: "It logs in and enters the world (LIVE-2)", trial: plain},
	{subject: "connection", name: "lost-connect-request", title: "It tries again if the ConnectRequest is lost (LIVE-24)", trial: lostConnectRequest, causes: []string{rule.HandshakeRetry}},
	{subject: "connection", name: "lost-connect-response", title: "It tries again if its ConnectResponse is lost (LIVE-24)", trial: lostConnectResponse, causes: []string{rule.HandshakeRetry}},
	{subject: "packets", name: "checksums", title: "Its packets parse, with the right checksums and keys (LIVE-18)", trial: plain, causes: []string{rule.BadPacket}, isEverywhere: true},
	{subject: "packets", name: "sequence", title: "It skips no packet number, and reuses none (LIVE-19)", trial: plain, causes: []string{rule.PacketSequence}, isEverywhere: true},
	{subject: "packets", name: "address", title: "Its packets bear its id, and go to the right port (LIVE-20)", trial: plain, causes: []string{rule.PacketAddress}, isEverywhere: true},
	{subject: "loss", name: "asks", title: "It asks for a lost packet (LIVE-21)", trial: gap, causes: []string{rule.NeverAsks}},
	{subject: "loss", name: "acks", title: "It acknowledges nothing beyond a lost packet (LIVE-22)", trial: gap, causes: []string{rule.AcksAGap}},
	{subject: "loss", name: "resends", title: "It resends a packet that the server asks for (LIVE-23)", trial: lostClientPacket, causes: []string{rule.NeverResends}},
	{subject: "handling", name: "plain", title: "It answers a DDDInterrogation once, which the next five rely on (LIVE-28)", trial: plain, causes: []string{rule.HandledOnce}, needsControl: true},
	interrogationCheck("lost", "It handles a message whose packet was lost at first", lost),
	interrogationCheck("twice", "It handles a datagram that comes twice only once", twice),
	interrogationCheck("second-fragment", "It handles the second fragment of a packet", second),
	interrogationCheck("unaligned-fragment", "It handles a fragment that follows one of 13 bytes", unaligned),
	interrogationCheck("wrong-checksum", "It drops a packet with a wrong checksum, and asks for it again", corrupt),
	{subject: "world", name: "alive", title: "It survives a generated session (LIVE-25)", trial: generated},
	{subject: "world", name: "login-complete", title: "It sends LoginComplete on entering the world (LIVE-26)", trial: portal, causes: []string{rule.LoginComplete + "/CharacterEnterWorld"}},
	{subject: "world", name: "teleport", title: "It sends LoginComplete after a teleport (LIVE-26)", trial: portal, causes: []string{rule.LoginComplete + "/PlayerTeleport"}},
	{subject: "world", name: "stale-stamp", title: "It does not go back to a stale teleport stamp (LIVE-27)", trial: staleStamp, causes: []string{rule.SentStampStale, rule.SentStampOrder}},
	{subject: "world", name: "keeps-objects", title: "It does not ask for an object that it was given (LIVE-28)", trial: objects, causes: []string{rule.ObjectForgotten}},
}

func interrogationCheck(name, title string, trial *plan) check {
	return check{subject: "handling", name: name, title: title + " (LIVE-28)", trial: trial, causes: []string{rule.HandledOnce}, needsControl: true}
}

// Suite is a choice of checks.
type Suite struct{ checks []check }

// Select returns the checks with these names or subjects; with none, all.
func Select(names []string) (*Suite, error) {
	choice := conform.Choice{Names: names}
	chosen := slices.DeleteFunc(slices.Clone(checks), func(c check) bool { return !choice.Takes(c.subject, c.name) })
	return &Suite{chosen}, choice.Err()
}

// Trials returns those that the checks need, each of which takes a client of its own.
func (s *Suite) Trials() (trials []*Trial) {
	add := func(p *plan) {
		if !slices.ContainsFunc(trials, func(t *Trial) bool { return t.plan == p }) {
			trials = append(trials, &Trial{plan: p})
		}
	}
	for _, c := range s.checks {
		if c.needsControl {
			add(plain)
		}
		add(c.trial)
	}
	return trials
}

// Report reads the outcome of the trials, once they have run.
func (s *Suite) Report(trials []*Trial) (rows []conform.Check) {
	of := func(p *plan) *Trial {
		return trials[slices.IndexFunc(trials, func(t *Trial) bool { return t.plan == p })]
	}
	for _, c := range s.checks {
		own := of(c.trial)
		row := conform.Check{Subject: c.subject, Name: c.name, Title: c.title, Findings: c.pick(own.findings)}
		for _, other := range trials {
			if c.isEverywhere && other != own {
				row.Findings = rule.Merge(row.Findings, c.pick(other.findings)...)
			}
		}
		switch isFaulty := slices.ContainsFunc(row.Findings, func(f invariants.Finding) bool { return f.Level != invariants.Info }); {
		case c.needsControl && of(plain).answers == 0 && own.death == nil:
			row.Findings, row.Skipped = nil, "it does not answer a DDDInterrogation, which is the only sign that a packet was handled"
		case isFaulty:
		case own.death == nil || c.name == "login" && own.hasEntered() || c.isEverywhere && own.session != nil:
			row.Skipped = own.unjudged[c.name]
		case s.carrier(own, of) != "" && s.carrier(own, of) != c.name:
			row.Skipped = fmt.Sprintf("the client did not get that far: see '%s'", s.carrier(own, of))
		default:
			row.Findings = append(row.Findings, *own.death)
		}
		rows = append(rows, row)
	}
	return rows
}

// carrier names the check of the suite that fails for the same kind of death as a trial's, or returns "".
func (s *Suite) carrier(dead *Trial, of func(*plan) *Trial) string {
	name := "login"
	if dead.hasEntered() {
		name = "alive"
	}
	for _, c := range s.checks {
		if c.name == name && of(c.trial).death != nil && of(c.trial).hasEntered() == dead.hasEntered() {
			return name
		}
	}
	return ""
}

func (c check) pick(findings []invariants.Finding) []invariants.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f invariants.Finding) bool {
		return !slices.ContainsFunc(c.causes, func(start string) bool { return strings.HasPrefix(f.Cause, start+"/") })
	})
}
