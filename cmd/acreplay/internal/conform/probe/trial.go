package probe

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/replay/live/lobby"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/replay/live/watch"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	// A client has loginLimit from its start to end a handshake, and enterLimit from then to enter the world.
	loginLimit = 30 * time.Second
	enterLimit = 20 * time.Second
	// trialLimit ends any trial.
	trialLimit = 82 * time.Second
	// farewellLimit is how long a client that is asked to end has to say goodbye.
	farewellLimit = time.Second
)

// plan sets a trial's trap. Its result is called at each tick, and reports whether the trial has its answer.
type plan struct {
	script func() (host.Script, error)
	set    func(t *Trial, hooks *host.Hooks) (isDecided func(now time.Duration) bool)
	// inWorld says that the client must enter the world.
	inWorld bool
	// explainDeath, if set, is called in place of blaming a death in the lobby, for a client that enters the world when there is no trap.
	explainDeath func(t *Trial)
}

// Program is the client under test.
type Program interface {
	// Exited returns how it ended, or "" while it runs.
	Exited() string
	// Interrupt asks it to end.
	Interrupt()
}

// Trial is a network.Machine that serves one client.
type Trial struct {
	plan      *plan
	program   Program
	server    *host.Server
	watch     *watch.Watch
	isDecided func(now time.Duration) bool
	// session is the latest, which stays here once it is over.
	session *host.Session
	// decidedAt is when the program was asked to end, or 0.
	decidedAt time.Duration
	isDone    bool
	// heard holds the trial's own listener to the client's messages, if it has one.
	heard func(now time.Duration, m *wire.Message)

	// answers counts those to DDDInterrogations.
	answers  int
	findings []invariants.Finding
	// death is set if the client did not last until the trial had its answer.
	death *invariants.Finding
	// unjudged says, by the name of a check, why the trial does not decide it.
	unjudged map[string]string
	// isHeldUp says that the trap keeps the client out of the world.
	isHeldUp bool
	silence  silence
}

// Begin sets the trial up on a pair of ports, for a program that has been told of them.
func (t *Trial) Begin(net network.Network, pair network.Pair, program Program) error {
	script, err := t.plan.script()
	if err != nil {
		return err
	}
	t.watch = watch.New(watch.Config{Vantage: conduct.Server})
	hooks := host.Hooks{Heard: t.hear}
	t.program, t.unjudged = program, map[string]string{}
	t.isDecided = t.plan.set(t, &hooks)
	t.server = host.New(net, pair, t.watch, host.Config{Script: script, Speed: 1, Hooks: hooks})
	return nil
}

func (t *Trial) hear(now time.Duration, m *wire.Message) {
	if transport.Opcode(m.Bytes()) == lobby.OpAnswer {
		t.answers++
	}
	if t.heard != nil {
		t.heard(now, m)
	}
}

// Receive implements network.Machine.
func (t *Trial) Receive(now time.Duration, on network.Socket, from netip.AddrPort, datagram []byte) {
	if t.silence.since != 0 {
		t.silence.overhear(datagram)
	} else {
		t.server.Receive(now, on, from, datagram)
	}
}

// Tick implements network.Machine.
func (t *Trial) Tick(now time.Duration) {
	if latest := t.server.Latest(); latest != nil {
		t.session = latest
	}
	if t.silence.since == 0 {
		t.server.Tick(now)
	}
	switch {
	case t.decidedAt != 0:
		t.isDone = t.server.Latest() == nil || t.silence.since != 0 || now-t.decidedAt >= farewellLimit
	case t.session != nil && t.isDecided(now) || t.silence.since == 0 && t.checkDeath(now):
		t.decidedAt = now
		t.program.Interrupt()
	}
}

// checkDeath reports whether the trial can no longer get its answer (LIVE-25).
func (t *Trial) checkDeath(now time.Duration) bool {
	s, exit := t.session, t.program.Exited()
	die := func(field, format string, args ...any) {
		t.death = new(watch.Finding(now, invariants.Error, rule.Cause{Rule: rule.ClientDead, Kind: "connection", Field: field}, format, args...))
	}
	switch {
	case exit != "" && s == nil:
		die("exit", "the program ended (%s) before it had logged in%s; run it against 'acreplay serve' to see its output", exit, t.ignored())
	case exit != "":
		die("exit", "the program ended (%s); %s", exit, s.LastRecords())
	case s == nil && now > loginLimit:
		die("login", "no login came to the port of {port} within %v%s", loginLimit, t.ignored())
	case s == nil:
	case s.OpenedAt == 0 && (now > loginLimit || s.IsOver()):
		die("login", "it asked to log in, but sent no ConnectResponse with the right cookie and checksum")
	case s.IsOver() && t.server.Latest() == nil:
		die("silent", "it has left, or has fallen silent; %s", s.LastRecords())
	case t.plan.inWorld && !t.isHeldUp && s.OpenedAt != 0 && s.EnteredAt == 0 && now-s.OpenedAt > enterLimit:
		die("enter", `it has not entered the world within %v of its login; it must pick the character "Tester" by itself`, enterLimit)
	case now > trialLimit:
		die("slow", "it was too slow for the check to end within %v", trialLimit)
	}
	return t.death != nil
}

func (t *Trial) ignored() string {
	if t.server.Ignored == 0 {
		return ""
	}
	return fmt.Sprintf("; %d datagrams came that are no login, the last because %v", t.server.Ignored, t.server.WhyIgnored)
}

// IsDone implements network.Machine.
func (t *Trial) IsDone() bool { return t.isDone }

// Stop implements network.Machine.
func (t *Trial) Stop(now time.Duration) {
	t.server.Stop(cmp.Or(t.silence.since, now)) // its clock has stood still since then
	t.findings = slices.Concat(t.findings, t.watch.Finish().Findings)
	// A client whose packets are thrown away gets nowhere, for that reason alone.
	if at := slices.IndexFunc(t.findings, func(f invariants.Finding) bool { return f.Rule == rule.BadPacket }); at >= 0 && t.death != nil && !t.hasEntered() {
		t.death = &t.findings[at]
	}
}

func (t *Trial) hasEntered() bool { return t.session != nil && t.session.EnteredAt != 0 }

func (t *Trial) blame(now time.Duration, name, kind, field, format string, args ...any) {
	f := rule.NewFinding(rule.Cause{Rule: name, Kind: kind, Field: field}, now, 0, fmt.Sprintf(format, args...))
	f.Fault = invariants.ClientFault
	t.findings = append(t.findings, f)
}

// padding sends numbered packets with no message, a few at once and then one a second, which show a client any gap.
type padding struct {
	sent int
	next time.Duration
}

func (p *padding) tick(now time.Duration, s *host.Session) {
	const quickOnes, quickly = 4, 100 * time.Millisecond
	if now < p.next {
		return
	}
	s.SendTimeSync(now)
	if p.sent, p.next = p.sent+1, now+time.Second; p.sent < quickOnes {
		p.next = now + quickly
	}
}
