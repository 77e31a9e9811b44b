package replay

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/internal/capture"
	"github.com/acreplay/acreplay/replay/internal/join"
	"github.com/acreplay/acreplay/replay/internal/textlog"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// follower imports and judges the datagrams of one client as they pass, as a replay of their capture would (LIVE-17).
type follower struct {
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
func (tools) Follow(now time.Duration, vantage conduct.Vantage, untimed bool, keep func(*Record)) conduct.Follower {
	f := &follower{keep: keep, untimed: untimed, log: NewLog("the session", Header{}, nil)}
	f.reader = capture.NewLive(now, vantage, f.takeMessage)
	return f
}

func (f *follower) Take(now time.Duration, server netip.AddrPort, outbound bool, datagram []byte) {
	f.reader.Take(now, server, outbound, datagram)
	f.noteGap(now)
}

func (f *follower) Packets() *conduct.Client { return f.reader.Conduct() }

func (f *follower) takeMessage(m capture.Message) {
	if f.player == nil {
		f.begin()
	}
	r, importer, run := Record{}, captureReader{take: wire.Import}, f.player.run
	flaw := importer.fill(&r, m)
	if err := textlog.CheckMessage(r.Message.Bytes()); err != nil {
		r.Message, flaw = record.Message(&r).AsStub(), err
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

func (f *follower) begin() {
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

func (f *follower) noteGap(now time.Duration) {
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
func (f *follower) noteLoss() {
	if !f.isLossy && f.player != nil {
		f.beforeLoss = f.player.run.judge.Findings(nil)
	}
	f.isLossy = true
}

func (f *follower) Tick(now time.Duration) {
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

func (f *follower) End() (Header, error) {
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

func (f *follower) Verdict() conduct.Verdict {
	v := conduct.Verdict{Origin: f.reader.Origin(), Findings: f.Packets().Verdict(f.reader.Origin()).Findings, Undecided: map[string]int{}}
	if f.player == nil {
		return v
	}
	run := f.player.run
	v.MessagesIn, v.MessagesOut = run.in, run.out
	findings := run.judge.Findings(nil)
	blame(findings, isTheCore)
	for name, count := range run.judge.Undecided() {
		v.Undecided[name] += count
	}
	for _, found := range slices.Concat(findings, run.damage) {
		isOfServer := found.Fault == invariants.ServerFault || found.Fault == invariants.ClientFault
		if f.isLossy && isOfServer && !slices.ContainsFunc(f.beforeLoss, func(early invariants.Finding) bool { return early.Cause == found.Cause }) {
			v.Undecided[found.Rule] += found.Count
		} else {
			v.Findings = invariants.Merge(v.Findings, found)
		}
	}
	return v
}
