// Package replay opens, saves and plays logs: what a client received, sent and
// was told to do, in the order it met them.
//
//	log, err := replay.Open("session.pcap", replay.OpenOptions{})
//	if err != nil { ... }
//	defer log.Close()
//	core, _ := sim.New(sim.Config{})
//	result, err := replay.Play(log, core, replay.Options{})
//	for _, finding := range result.Findings {
//		fmt.Println(finding)
//	}
package replay

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
)

// Options tunes a replay. The zero value checks everything.
type Options struct {
	// Player is the player's guid, for a log that does not tell it (JOIN-1).
	Player sim.GUID
	// KeepState asks for Result.State.
	KeepState bool
	// EveryState asks for a report after every step of every frame, however slow that is.
	EveryState bool
	// Damaged, if set, is called with each problem in the part of the log that is read.
	Damaged func(Problem)
	// Watch, if set, is called with each report and the step before it. Both
	// are valid during the call.
	Watch func(now time.Duration, step *sim.Step, r *sim.Report)
}

// Result is the verdict on one log.
type Result struct {
	// MessagesIn and MessagesOut count the log's own messages, and Assumed
	// those that stood in for a login that was not recorded (JOIN-2).
	MessagesIn, MessagesOut, Assumed int
	// Duration is the time of the last record.
	Duration time.Duration
	// Hash and State are those of the client after the last record.
	Hash  string
	State *sim.State
	// Findings holds the worst first.
	Findings []invariants.Finding
	// Thinned says that the client was asked for only some states of a long log,
	// so that a fault which healed between two of them went unseen.
	Thinned bool
	// Client is the hello of the client.
	Client sim.Hello
	// Skipped holds the rules for which the client reports too little.
	Skipped []invariants.Rule
	// Drift is how well the client foresaw the recorded poses, or nil if the log gave none to measure.
	Drift *invariants.Drift
}

// Failed reports whether any finding is an error.
func (r *Result) Failed() bool {
	return slices.ContainsFunc(r.Findings, func(f invariants.Finding) bool { return f.Level == invariants.Error })
}

// Play replays a log on a client and judges it. A broken rule, or a client
// that fails, is a finding; an error means that the log could not be played.
func Play(log *Log, client sim.Client, o Options) (*Result, error) {
	return NewPlayer(client).Play(log, o)
}

// StateAt returns the client's state once it has met the records up to a
// time, which may lie beyond the last. The correct core starts from a
// checkpoint, if the file has one.
func StateAt(log *Log, client sim.Client, at time.Duration, o Options) (*sim.State, error) {
	if at < 0 {
		return nil, fmt.Errorf("time %v is before the start of %s", at, log.Name)
	}
	p := NewPlayer(client)
	log, err := p.delivered(log)
	if err != nil {
		return nil, err
	}
	core, isCore := client.(*sim.Core)
	unchecked := isCore && o.Watch == nil
	if !unchecked || o.Player != 0 || !p.run.resume(log, at) {
		if err := p.run.play(log, o, span{stop: true, until: at, unchecked: unchecked}); err != nil {
			return nil, err
		}
	}
	if unchecked {
		return core.State(), nil
	}
	return p.run.checker.State(), nil
}

// Player plays one log after another on one client, and keeps its buffers
// between them. It is not safe for concurrent use.
type Player struct {
	run     *run
	skipped []invariants.Rule
	// second and reference replay a log again, on the same client and on the
	// correct core. They are made when first needed.
	second    *run
	reference *reference
}

// NewPlayer returns a player for client.
func NewPlayer(client sim.Client) *Player {
	return &Player{run: newRun(client), skipped: invariants.Skipped(client.Hello())}
}

// Play is the package's Play, for this player's client.
func (p *Player) Play(log *Log, o Options) (*Result, error) {
	log, err := p.delivered(log)
	if err != nil {
		return nil, err
	}
	result, err := p.play(log, o, nil)
	if err != nil {
		return nil, err
	}
	// A second replay tells which of many steps was at fault.
	times := faultTimes(result.Findings)
	if failure := asFailure(p.run.err); failure != nil && failure.vague || o.Watch == nil && p.run.density.thinned && len(times) > 0 {
		o.Watch = nil // it has seen the log once
		again, err := p.play(log, o, times)
		if err != nil || failure == nil || asFailure(p.run.err) != nil {
			return again, err
		}
	}
	return result, nil
}

// delivered returns a log in the order in which the client's transport would deliver it.
func (p *Player) delivered(log *Log) (*Log, error) {
	if !p.run.hello.OrdersPackets || log.Header.Order != "" {
		return log, nil
	}
	records, problems, err := log.Records()
	sorted := NewLog(log.Name, log.Header, inPacketOrder(records))
	sorted.problems = problems
	return sorted, err
}

func (p *Player) play(log *Log, o Options, dense []time.Duration) (*Result, error) {
	result := &Result{Client: p.run.hello, Skipped: p.skipped}
	err := p.run.play(log, o, span{judged: true, dense: dense})
	result.Thinned = p.run.density.thinned
	result.MessagesIn, result.MessagesOut, result.Assumed = p.run.in, p.run.out, p.run.assumed
	result.Duration, result.Hash = p.run.last, fmt.Sprintf("%016x", p.run.checker.Hash())
	if !result.Thinned {
		result.Drift = p.run.checker.Drift()
	}
	if o.KeepState {
		result.State = p.run.checker.State()
	}
	if err == nil {
		err = p.judgeEnd(log, o)
		p.run.checker.CheckLogins()
	}
	findings := p.run.checker.Findings()
	switch failure := asFailure(err); {
	case failure != nil:
		findings = append(findings, failure.finding())
	case err != nil:
		return nil, err
	default:
		p.blame(log, o, findings)
	}
	result.Findings = invariants.Merge(nil, append(findings, p.run.damage...)...)
	return result, nil
}
