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
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/conduct"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/internal/textlog"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Options tunes a replay. The zero value checks everything.
type Options struct {
	// Player is the player's guid, for a log that does not tell it (JOIN-1).
	Player sim.GUID
	// KeepState asks for Result.State.
	KeepState bool
	// KeepOccurrences asks for Result.Occurrences.
	KeepOccurrences bool
	// EveryState asks for a report after every step of every frame, however slow that is.
	EveryState bool
	// Until, if above 0, ends the replay at that time. What must hold once all is quiet then goes unchecked.
	Until time.Duration
	// Damaged, if set, is called with each problem in the part of the log that is read.
	Damaged func(Problem)
	// Watch, if set, is called with each report and the step before it. Both
	// are valid during the call.
	Watch func(now time.Duration, step *sim.Step, r *sim.Report)
}

// Result is the verdict on one log.
type Result struct {
	// MessagesIn and MessagesOut count the log's own messages, and Assumed
	// those that stood in for what was not recorded (JOIN-2, GAP-3).
	MessagesIn, MessagesOut, Assumed int
	// Duration is the time of the last record.
	Duration time.Duration
	// Hash covers the client's states through the whole replay, and State is that after the last record.
	Hash  string
	State *sim.State
	// Findings holds the worst first.
	Findings []invariants.Finding
	// Occurrences holds a finding for each time that one of Findings occurred, in the order of time.
	Occurrences []invariants.Finding
	// Undecided counts, by rule, what would be findings against the server or the recorded client
	// but could be explained by a gap in the recording, or by the time before or after it.
	Undecided map[string]int
	// Lacking counts those of them that rules on the server left undecided, by what the recording lacks.
	Lacking map[string]int
	// Decided counts the exchanges on which the server was judged: "Buy", "Sell", "trade", and "split, merge or part gift".
	Decided map[string]int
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
	p := NewPlayer(client)
	log, err := p.delivered(log)
	if err != nil {
		return nil, err
	}
	if at < 0 {
		return nil, fmt.Errorf("time %v is before the start of %s", at, log.Name)
	}
	unchecked := o.Watch == nil
	if !unchecked || o.Player != 0 || !p.run.resume(log, at) {
		if err := p.run.play(log, o, span{stop: true, until: at, unchecked: unchecked}); err != nil {
			return nil, err
		}
	}
	if unchecked {
		return p.run.fold.State(), nil
	}
	return p.run.judge.Mirror().State(), nil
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
	namer     root.Namer
	// misuse is the error of a player that has no client.
	misuse error
}

// NewPlayer returns a player for client.
func NewPlayer(client sim.Client) *Player {
	if err := drive.Check(client); err != nil {
		return &Player{misuse: err}
	}
	p := &Player{run: newRun(client), skipped: invariants.Skipped(client.Hello())}
	p.namer.Play, p.namer.State = p.probe, p.probeState
	return p
}

// Play is the package's Play, for this player's client.
func (p *Player) Play(log *Log, o Options) (*Result, error) { return p.playFor(log, o, nil) }

// PlayFor is Play for a caller to whom the roots of the core's errors matter only if the result is wanted, and the hash not at all.
func (p *Player) PlayFor(log *Log, player sim.GUID, wanted func(*Result) bool) (*Result, error) {
	return p.playFor(log, Options{Player: player}, wanted)
}

// PlayForOccurrences is Play for a caller who wants Result.Occurrences, and not the hash.
func (p *Player) PlayForOccurrences(log *Log, player sim.GUID) (*Result, error) {
	return p.playFor(log, Options{Player: player, KeepOccurrences: true}, func(*Result) bool { return true })
}

func (p *Player) playFor(log *Log, o Options, wanted func(*Result) bool) (*Result, error) {
	log, err := p.delivered(log)
	if err != nil {
		return nil, err
	}
	result, err := p.play(log, o, span{hashed: wanted == nil})
	if err != nil || wanted != nil && p.run.hello.Reference && !wanted(result) {
		return result, err
	}
	// A second replay tells which of many steps was at fault, and the roots of the core's errors.
	times, failure := faultTimes(result.Findings), drive.AsFailure(p.run.err)
	if failure != nil && failure.Vague || len(times) > 0 && (p.run.hello.Reference && failure == nil || o.Watch == nil && p.run.density.thinned) {
		o.Watch = nil // it has seen the log once
		again, err := p.play(log, o, span{dense: times, explained: true, hashed: wanted == nil})
		if err != nil || failure == nil || drive.AsFailure(p.run.err) != nil {
			return again, err
		}
	}
	return result, nil
}

// delivered returns a log in the order in which the client's transport would deliver it.
func (p *Player) delivered(log *Log) (*Log, error) {
	switch {
	case p.misuse != nil:
		return nil, p.misuse
	case log == nil:
		return nil, errNilLog
	case !p.run.hello.OrdersPackets || log.Header.Order != "":
		return log, nil
	}
	records, problems, err := log.Records()
	sorted := NewLog(log.Name, log.Header, record.InPacketOrder(records))
	sorted.problems = problems
	return sorted, err
}

func (p *Player) play(log *Log, o Options, s span) (*Result, error) {
	result := &Result{Client: p.run.hello, Skipped: p.skipped}
	s.stop, s.until = o.Until > 0, o.Until
	s.judged, s.concluded, s.coreShares = true, !s.stop, p.coreShares(log, o)
	err := p.run.play(log, o, s)
	result.Thinned = p.run.density.thinned
	result.MessagesIn, result.MessagesOut, result.Assumed = p.run.in, p.run.out, p.run.assumed
	result.Duration, result.Hash = p.run.last, p.run.digest.finish(p.run.judge.Mirror())
	if !result.Thinned {
		result.Drift = p.run.judge.Drift()
	}
	if o.KeepState {
		result.State = p.run.judge.Mirror().State()
	}
	if err == nil && s.concluded {
		err = p.judgeEnd(log, o)
	}
	name := p.namer.Name
	if _, mute := p.run.client.(drive.Mute); mute {
		name = nil // probes would add to its steps
	}
	if failure := drive.AsFailure(err); !s.explained && (p.run.hello.Reference || failure != nil && failure.Vague) {
		name = nil // the log is about to be played again
	}
	findings := p.run.findings(name)
	switch failure := drive.AsFailure(err); {
	case failure != nil:
		findings = append(findings, failure.Finding(p.run.judge.Now()))
	case err != nil:
		return nil, err
	default:
		blame(findings, s.coreShares)
	}
	var packets conduct.Verdict
	if record.IsAsRecorded(log.Header) {
		packets = log.Header.Conduct
	}
	undecided := p.run.undecided()
	undecided.AddAll(packets.Undecided)
	result.Undecided, result.Lacking, result.Decided = undecided, p.run.served().Lacking, p.run.served().Decided
	result.Findings = rule.Merge(nil, slices.Concat(findings, p.run.damage, packets.Findings)...)
	if o.KeepOccurrences {
		result.Occurrences = slices.Concat(p.run.served().Occurrences(), p.run.judge.Occurrences(name), packets.Findings)
		slices.SortStableFunc(result.Occurrences, func(a, b invariants.Finding) int { return cmp.Compare(a.Time, b.Time) })
	}
	return result, nil
}

// faultTimes returns when the client was found at fault.
func faultTimes(findings []invariants.Finding) []time.Duration {
	var times []time.Duration
	for _, f := range findings {
		if f.Fault == invariants.ClientFault {
			times = append(times, f.Time)
		}
	}
	return times
}

// judgeEnd checks the client once the network has been quiet for long enough.
func (p *Player) judgeEnd(log *Log, o Options) error {
	r := p.run
	if log.Header.Order == OrderHostile {
		return nil
	}
	excuses := &lazyExcuses{reference: p.core, log: log, player: o.Player, end: r.cutter.End()}
	// Nothing excuses the quiet state of a log in its own order, but another client may still do better than retail on it.
	defer r.judge.Excuse(excuses)
	if !r.playing {
		return nil
	}
	if err := r.goQuiet(); err != nil {
		return err
	}
	end := invariants.End{Excuses: excuses, Partial: log.Header.Shrunk, Stopped: r.captured, Ask: r.ask}
	switch {
	case len(r.truth) > 0:
	case !r.delayed:
		end.Excuses = invariants.NoExcuses{}
	default:
		records, err := log.Joined(o.Player)
		if err != nil {
			return err
		}
		excuses.baseline = NewLog(log.Name, log.Header, record.Baseline(records))
		// Both runs end at the same time, so that the same timers have run out (REC-3).
		if err := p.secondRun().settle(excuses.baseline, excuses.end); err != nil {
			return err
		}
		end.Baseline = p.second.judge.Mirror().State()
	}
	r.judge.Finish(end, r.truth)
	return r.err
}

// coreShares returns a test for whether the correct core ends a session of the log with the same fault in an object.
func (p *Player) coreShares(log *Log, o Options) func(cause string, g sim.GUID) bool {
	var faults map[quietFault]bool
	return func(cause string, g sim.GUID) bool {
		if faults == nil {
			faults = p.core().quietFaults(log, Options{Player: o.Player})
		}
		return faults[quietFault{cause, g}]
	}
}

// blame lays at the server's door the lasting errors that the correct core has too.
func blame(findings []invariants.Finding, coreShares func(cause string, g sim.GUID) bool) {
	for i := range findings {
		if f := &findings[i]; f.Fault == invariants.ClientFault && isLasting(f) && coreShares(f.Cause, f.GUID) {
			f.Fault, f.Root = invariants.ServerFault, f.Cause
		}
	}
}

func isLasting(f *invariants.Finding) bool { return f.Quiet || f.Rule == rule.NextLogin }

// probe plays one of the small logs that tell roots apart. A client that fails on it shows what it showed until then.
func (p *Player) probe(script root.Script) []root.Sighting {
	r := p.secondRun()
	if r.play(probeLog(script), Options{}, span{judged: true, explained: true}) == nil && r.goQuiet() == nil {
		r.judge.Finish(invariants.End{Excuses: invariants.NoExcuses{}}, nil)
	}
	return r.judge.Sightings()
}

// probeState returns the client's state once a probe has settled, or nil if the client fails.
func (p *Player) probeState(script root.Script) *sim.State {
	r := p.secondRun()
	if r.play(probeLog(script), Options{}, span{stop: true, until: script.Settled}) != nil {
		return nil
	}
	return r.judge.Mirror().State()
}

func probeLog(script root.Script) *Log {
	records := make([]Record, len(script.Lines))
	for i, line := range script.Lines {
		switch {
		case line.Message == nil:
			input, err := textlog.ParseInput(line.Input, script.Names)
			if err != nil {
				panic(err) // the probes are our own
			}
			records[i] = Record{Time: line.Time, Kind: RecordInput, Input: input}
		case line.Message.Dir == wire.Out:
			records[i] = Record{Time: line.Time, Kind: RecordOut, Message: line.Message}
		default:
			records[i] = Record{Time: line.Time, Kind: RecordIn, Message: line.Message}
		}
	}
	return NewLog("probe", Header{Shrunk: true}, records)
}

func (p *Player) secondRun() *run {
	if p.second == nil {
		p.second = newRun(p.run.client)
	}
	return p.second
}

func (p *Player) core() *reference {
	if p.reference == nil {
		core := drive.CorrectCore()
		p.reference = &reference{core, NewPlayer(core)}
	}
	return p.reference
}
