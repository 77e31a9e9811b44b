package watch

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/record"
)

// Interval is how often a client's findings are looked for and its recording is flushed.
const Interval = 250 * time.Millisecond

// Client is the watch on one client.
type Client struct {
	watch    *Watch
	follower *replay.Follower
	// number is 0 until it has a message, and journal nil if it is not recorded.
	number  int
	journal *replay.Journal
	// reported holds what the server has found itself, with times of its own clock.
	reported []invariants.Finding
	tickAt   time.Duration
	// excusedAfter, unless 0, is the time after which the client may have been gone.
	excusedAfter time.Duration
}

// Take reads a datagram that the client sent or was given.
func (c *Client) Take(now time.Duration, server netip.AddrPort, outbound bool, datagram []byte) {
	c.follower.Take(now, server, outbound, datagram)
}

// Packets returns the judge of the client's packets.
func (c *Client) Packets() *conduct.Client { return c.follower.Packets() }

// Notef reports progress on the client.
func (c *Client) Notef(format string, args ...any) {
	if c.number != 0 {
		c.watch.Notef("client %d %s", c.number, fmt.Sprintf(format, args...))
	}
}

// Finding returns a fault of a live client's.
func Finding(now time.Duration, level invariants.Level, cause rule.Cause, format string, args ...any) invariants.Finding {
	f := rule.NewFinding(cause, now, 0, fmt.Sprintf(format, args...))
	f.Level, f.Fault = level, invariants.ClientFault
	return f
}

// Report adds a finding that only the server can make.
func (c *Client) Report(f invariants.Finding) { c.reported = rule.Merge(c.reported, f) }

// ExcuseAfter withholds the findings of any later time, since the client may have left by then. Each call replaces the last, and 0 excuses nothing.
func (c *Client) ExcuseAfter(at time.Duration) { c.excusedAfter = at }

func (c *Client) withoutExcused(findings []invariants.Finding, origin time.Duration) []invariants.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f invariants.Finding) bool { return c.excusedAfter != 0 && origin+f.Time > c.excusedAfter })
}

func (c *Client) enrol() {
	if c.number == 0 {
		c.number, c.journal = c.watch.enrol()
	}
}

// enrolIfTurnedAway makes a client of one that has no message only because ACE does not let it in (LIVE-36).
func (c *Client) enrolIfTurnedAway() {
	isFatal := func(f rule.Finding) bool { return f.Rule == rule.ClientVersion || f.Rule == rule.ResponsePort }
	if c.number == 0 && slices.ContainsFunc(c.Packets().Verdict(0).Findings, isFatal) {
		c.enrol()
	}
}

func (c *Client) keep(r *record.Record) {
	c.enrol()
	if c.journal != nil {
		c.checkWritten(c.journal.Write(r))
	}
}

// checkWritten ends the recording after an error. What is in the file stays readable.
func (c *Client) checkWritten(err error) {
	if err != nil {
		c.watch.fail(err)
		c.Notef("is recorded no further: %v", err)
		c.watch.closeJournal(c.journal, record.Header{})
		c.journal = nil
	}
}

// Tick lets time pass.
func (c *Client) Tick(now time.Duration) {
	if now < c.tickAt {
		return
	}
	c.tickAt = now + Interval
	if c.journal != nil {
		c.checkWritten(c.journal.Flush())
	}
	c.follower.Tick(now)
	if c.enrolIfTurnedAway(); c.number != 0 {
		c.watch.tell(c.number, c.verdict().Findings)
	}
}

func (c *Client) verdict() replay.LiveVerdict {
	v := c.follower.Verdict()
	reported := slices.Clone(c.reported)
	for i := range reported {
		reported[i].Time = max(reported[i].Time-v.Origin, 0)
	}
	v.Findings = rule.Merge(c.watch.ofLiveClient(c.withoutExcused(v.Findings, v.Origin)), reported...)
	return v
}

// Close adds the client to the watch's result. One that never finished its handshake is nobody.
func (c *Client) Close() {
	c.enrolIfTurnedAway()
	header, err := c.follower.End()
	if c.number == 0 {
		return
	}
	w, v := c.watch, c.verdict()
	if err != nil {
		w.fail(fmt.Errorf("client %d: %w", c.number, err))
	}
	if c.journal != nil {
		header.Conduct.Findings = c.withoutExcused(header.Conduct.Findings, v.Origin)
		for _, f := range v.Findings {
			if slices.ContainsFunc(c.reported, func(own invariants.Finding) bool { return own.Cause == f.Cause }) {
				f.Fault = invariants.RecordedFault
				header.Conduct.Findings = append(header.Conduct.Findings, f)
			}
		}
		w.closeJournal(c.journal, header)
	}
	w.tell(c.number, v.Findings)
	w.result.MessagesIn += v.MessagesIn
	w.result.MessagesOut += v.MessagesOut
	w.result.Findings = rule.Merge(w.result.Findings, v.Findings...)
	// A server lacks nothing, so all that it leaves open is of rules that are off.
	if w.Vantage != conduct.Server {
		w.result.Undecided.AddAll(v.Undecided)
		w.result.Lacking.AddAll(v.Lacking)
		w.result.Decided.AddAll(v.Decided)
	}
}
