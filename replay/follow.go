package replay

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/internal/capture"
	"github.com/acreplay/acreplay/replay/internal/join"
	"github.com/acreplay/acreplay/replay/internal/textlog"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Follower imports and judges the datagrams of one client as they pass, as a replay of their capture would (LIVE-17).
type Follower struct {
	reader  *capture.Live
	keep    func(*Record)
	untimed bool
	// player is made for the first message, since a stranger's login should cost little.
	player *Player
	log    *Log
	count  uint32
	// gapSince is when the client began to lack a packet, if hasGap.
	hasGap   bool
	gapSince time.Duration
	// beforeLoss holds the findings at the time when a packet was lost for good, if isLossy.
	isLossy    bool
	beforeLoss []invariants.Finding
}

// Follow starts on a client that logs in now, and calls keep with each record. With untimed, the rules that measure the client's time are off (LIVE-16).
func Follow(now time.Duration, vantage conduct.Vantage, untimed bool, keep func(*Record)) *Follower {
	f := &Follower{keep: keep, untimed: untimed, log: NewLog("the session", Header{}, nil)}
	f.reader = capture.NewLive(now, vantage, f.takeMessage)
	return f
}

// Take reads a datagram that was delivered, and keeps nothing of it.
func (f *Follower) Take(now time.Duration, server netip.AddrPort, outbound bool, datagram []byte) {
	f.reader.Take(now, server, outbound, datagram)
	f.noteGap(now)
}

// Packets returns the judge of the client's packets.
func (f *Follower) Packets() *conduct.Client { return f.reader.Conduct() }

func (f *Follower) takeMessage(m capture.Message) {
	if f.player == nil {
		f.begin()
	}
	r, importer, run := Record{}, captureReader{take: wire.Import}, f.player.run
	flaw := importer.fill(&r, m)
	if err := textlog.CheckMessage(r.Message.Bytes()); err != nil {
		r.Message, flaw = r.Message.AsStub(), err
	}
	if flaw != nil && len(run.damage) < maxProblemsOfKind {
		run.damaged(Problem{Time: r.Time, Text: flaw.Error(), Lost: !isLeftOver(flaw)})
	}
	f.keep(&r)
	f.count++
	if r.ID = f.count; run.err == nil {
		run.take(&r)
	}
}

func (f *Follower) begin() {
	repairs := &join.Repairs{}
	if f.untimed {
		repairs.Dark = gap.NewDark([]gap.Gap{join.Untimed})
	}
	f.player = NewPlayer(drive.CorrectCore())
	f.player.run.begin(f.log, Options{}, span{judged: true, delivered: true, coreShares: isTheCore}, repairs)
	f.player.run.cutter.Unmarked()
}

// isTheCore answers whether the correct core shares a fault of the correct core.
func isTheCore(string, sim.GUID) bool { return true }

func (f *Follower) noteGap(now time.Duration) {
	hadGap := f.hasGap
	if f.hasGap = f.Packets().HasGap(); f.hasGap && !hadGap {
		f.gapSince = now
	}
	if f.player != nil && (f.hasGap || hadGap) {
		f.player.run.judge.Waiting(now - f.reader.Origin())
	}
	if f.hasGap && now-f.gapSince > conduct.Patience {
		f.noteLoss()
	}
}

// noteLoss stops the judging of the server, since the client's side lacks some of what it sent.
func (f *Follower) noteLoss() {
	if !f.isLossy && f.player != nil {
		f.beforeLoss = f.player.run.findings(nil)
	}
	f.isLossy = true
}

// Tick lets time pass, and judges what has waited.
func (f *Follower) Tick(now time.Duration) {
	f.Packets().Tick(now)
	f.noteGap(now)
	if f.player == nil || f.player.run.err != nil {
		return
	}
	run := f.player.run
	run.emitter.Pass(now-f.reader.Origin(), run.serve)
	run.look()
	run.flush()
}

// End judges the session's end, and returns the header for its log.
func (f *Follower) End() (Header, error) {
	if f.hasGap {
		f.noteLoss()
	}
	client := f.reader.End()
	header := Header{Gaps: client.Gaps, ServerClock: client.Clock, Conduct: client.Conduct}
	header.Conduct.Untimed = f.untimed
	if f.player == nil {
		return header, nil
	}
	err := f.player.run.end(false)
	if err == nil {
		err = f.player.judgeEnd(f.log, Options{})
	}
	if err != nil {
		err = fmt.Errorf("its messages were not judged to the end: %w", err)
	}
	return header, err
}

// LiveVerdict is what a Follower has found.
type LiveVerdict struct {
	// Origin is the time of the first message, from which those of the findings count.
	Origin                  time.Duration
	MessagesIn, MessagesOut int
	Findings                []invariants.Finding
	// These are as in a Result.
	Undecided, Lacking, Decided rule.Counts
}

// Verdict returns what was found so far.
func (f *Follower) Verdict() LiveVerdict {
	v := LiveVerdict{Origin: f.reader.Origin(), Findings: f.Packets().Verdict(f.reader.Origin()).Findings}
	if f.player == nil {
		return v
	}
	run := f.player.run
	v.MessagesIn, v.MessagesOut = run.in, run.out
	findings := run.findings(nil)
	blame(findings, isTheCore)
	v.Undecided, v.Lacking, v.Decided = run.undecided(), run.served().Lacking, run.served().Decided
	for _, found := range slices.Concat(findings, run.damage) {
		isOfServer := found.Fault == invariants.ServerFault || found.Fault == invariants.ClientFault
		if f.isLossy && isOfServer && !slices.ContainsFunc(f.beforeLoss, func(early invariants.Finding) bool { return early.Cause == found.Cause }) {
			v.Undecided.Add(found.Rule, found.Count)
		} else {
			v.Findings = rule.Merge(v.Findings, found)
		}
	}
	return v
}
