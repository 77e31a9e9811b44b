// Package invariants holds the rules by which a client is judged from outside,
// by its steps and its reports alone, and the findings that tell of broken ones.
// Package replay applies the rules to a log:
//
//	result, err := replay.Play(log, client, replay.Options{})
//	if err != nil { ... }
//	for _, finding := range result.Findings {
//		if finding.Level == invariants.Error && finding.Fault == invariants.ClientFault {
//			fmt.Println(finding)
//		}
//	}
package invariants

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/idmap"
	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/movement"
	"github.com/acreplay/acreplay/invariants/internal/objects"
	"github.com/acreplay/acreplay/invariants/internal/own"
	"github.com/acreplay/acreplay/invariants/internal/recorded"
	"github.com/acreplay/acreplay/invariants/internal/twin"
	"github.com/acreplay/acreplay/invariants/internal/view"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// Options says what kind of steps a judge will see.
type Options = view.Options

// Judge checks one client from its steps and reports. It drives nothing and needs
// no log, so it can follow a stream that has no end yet.
type Judge struct {
	view     *view.View
	objects  objects.Rules
	movement movement.Checks
	own      own.Rules
	recorded recorded.Judge
	// server is what the judge of the server knows of the same log, or nil.
	server *server.Client
	// departures holds what the client had at the end of each character's last session.
	departures map[sim.GUID]*server.Departure
	losses     idmap.Map[sim.GUID, loss]
	// sweptLosses is the number of losses after their last sweep.
	sweptLosses int
	// sent checks what the client under test sends.
	sent recorded.Judge
	// twin is nil for the core itself, unless its errors are to be explained. Then it is kept in explainer, and judges nothing.
	twin, explainer *twin.Twin
	drift           driftMeter
	recent          recentMessages
	doubts          doubts

	found breach.Collector
	// failed holds the guids that have an error in this session, and are judged no further.
	failed idmap.Map[sim.GUID, struct{}]
	// playerRoots holds the likeliest roots of the player's errors in this session. The player is in
	// every session, so one mistake that it shows must not set it aside for all others (VRD-5).
	playerRoots []string
	// lostTrack says that one of them leaves the player's movement unlike what the rules of movement have followed.
	lostTrack bool
	// pending holds the errors of the report being judged, until the twin has seen it too.
	pending []pendingError
}

type pendingError struct {
	breach.Breach
	ofMovement bool
}

// NewJudge returns a judge for the client that gave this hello.
func NewJudge(hello sim.Hello) *Judge {
	j := &Judge{view: view.New(hello)}
	j.view.FirstNamed = j.doubts.firstNamed
	j.objects.View, j.drift.View, j.own.View = j.view, j.view, j.view
	j.sent.Delivered = true
	if j.view.Strictness != view.Reference {
		j.twin = twin.New(j.view, &j.found, &j.failed)
	}
	j.Reset(Options{})
	return j
}

// Reset forgets all state and findings. The next step should be a reset.
func (j *Judge) Reset(options Options) {
	j.view.Reset(options)
	j.recorded.Reset()
	j.recorded.Delivered, j.recorded.Real = options.Delivered, options.Recorded
	j.server, j.departures = nil, nil
	j.drift.reset()
	j.doubts.undecided = nil
	if j.view.Strictness == view.Reference {
		j.twin = nil
	}
	if j.twin == nil && options.Explain {
		if j.explainer == nil {
			j.explainer = twin.New(j.view, &breach.Collector{}, &idmap.Map[sim.GUID, struct{}]{})
		}
		j.twin = j.explainer
	}
	if j.twin != nil {
		j.twin.Reset()
	}
	j.beginSession()
	j.found = j.found[:0]
}

// judgedByTwin reports whether the client's faults are errors only if they last.
func (j *Judge) judgedByTwin() bool { return j.view.Strictness != view.Reference }

func (j *Judge) beginSession() {
	j.objects.Reset()
	j.own.Reset()
	j.movement.Reset(j.view)
	j.failed.Clear()
	j.losses.Clear()
	j.sweptLosses = 0
	j.doubts.beginSession(j.view.Now())
	j.sent.Reset()
	j.recent, j.playerRoots, j.lostTrack = j.recent[:0], j.playerRoots[:0], false
	if j.twin != nil {
		j.twin.BeginSession()
	}
}

// Sending tells of a record's operation, and of when it was sent. It must come before the record's step.
func (j *Judge) Sending(id, op uint32, at time.Duration) {
	if j.judgedByTwin() {
		j.twin.Expect(id, op, at)
	}
}

// Record checks a message of a log in its own order against the rules on messages
// alone, in which the client under test plays no part. It must come before the
// step that carries the message.
func (j *Judge) Record(e wire.Entry) {
	e.Assumed = e.Description() != nil && j.view.Assumed[e.Subject]
	j.addUnlessDark(j.recorded.Take(e)...)
	if j.recorded.Gap && j.view.Recorded {
		j.drift.noteGap(e.ID)
	}
}

// Waiting says that the recorded client lacks a packet at some time.
func (j *Judge) Waiting(at time.Duration) { j.recorded.WaitedUntil = at }

// Observe takes the steps that the client has taken since the last call, and checks
// the report that the last of them asked for, unless that is nil. An idle step that
// reports is still under way, and must come again with the next call.
func (j *Judge) Observe(steps []sim.Step, r *sim.Report) {
	v := j.view
	v.Take(steps, r)
	if r != nil && v.WithinIdle {
		steps = steps[:len(steps)-1]
	}
	if j.twin != nil {
		j.twin.Take(steps)
	}
	if v.Recorded {
		j.recent.note(steps, v.Now())
	}
	if v.Dark != nil {
		j.doubts.note(steps, v.Now())
	}
	if r == nil {
		return
	}
	if v.Permits.Step.Ended {
		j.beginSession()
	} else {
		j.checkReport()
	}
	v.Settle()
}

func (j *Judge) checkReport() {
	j.checkUnparsed()
	j.checkOwnState()
	for _, b := range j.movement.Judge(j.view) {
		j.view.Attribute(&b)
		j.recordError(b, true)
	}
	for _, b := range j.checkSent() {
		j.recordError(b, true)
	}
	if j.view.Recorded {
		j.drift.measure()
		j.noteLosses()
	}
	for _, b := range j.objects.Judge() {
		j.takeObjectBreach(b)
	}
	if j.twin != nil && !j.view.Hostile {
		j.twin.Compare()
		j.twin.CompareSent()
	}
	for _, e := range j.pending {
		j.explain(&e.Breach, e.ofMovement)
		j.found.Add(e.Breach)
	}
	j.pending = j.pending[:0]
}

// checkOwnState records what is wrong with the player's own state. No other rule reads that, so a fault in it sets no object aside.
func (j *Judge) checkOwnState() {
	for _, b := range j.own.Judge() {
		if b.Rule == rule.PropertyMovesNothing {
			j.lostTrack = j.lostTrack || b.GUID == j.view.Mirror.Player
			j.failed.Add(b.GUID)
		}
		j.found.Add(b)
	}
}

func (j *Judge) takeObjectBreach(b breach.Breach) {
	switch {
	case b.Fault != rule.ClientFault:
		j.addUnlessDark(b)
	case !j.judgedByTwin():
		if j.twin != nil {
			b.Guess = j.twin.Suspect(b)
		}
		j.view.Attribute(&b)
		j.recordError(b, false)
	case j.failed.Get(b.GUID) == nil && !j.hasPending(b.GUID):
		j.twin.Suspect(b)
	}
}

func (j *Judge) hasPending(g sim.GUID) bool {
	return slices.ContainsFunc(j.pending, func(e pendingError) bool { return e.GUID == g })
}

// recordError records a breach of the report being judged, unless its object has an error already.
func (j *Judge) recordError(b breach.Breach, ofMovement bool) {
	if b.GUID != j.view.Mirror.Player {
		if _, first := j.failed.Add(b.GUID); first {
			j.pending = append(j.pending, pendingError{b, ofMovement})
		}
		return
	}
	likeliest := likeliestRoot(&b).Root
	if slices.Contains(j.playerRoots, likeliest) || ofMovement && j.lostTrack || !j.judgedByTwin() && j.hasPending(b.GUID) {
		return
	}
	j.lostTrack = j.lostTrack || !isAboutReporting(&b)
	if j.twin != nil && b.Level == rule.Error {
		j.twin.DoubtSteering(j.lostTrack)
	}
	b.Later = len(j.playerRoots) > 0
	j.playerRoots = append(j.playerRoots, likeliest)
	j.pending = append(j.pending, pendingError{b, ofMovement})
}

// explain gives a breach the best guess at its root, if it is the client's fault.
func (j *Judge) explain(b *breach.Breach, ofMovement bool) {
	if b.Fault != rule.ClientFault || b.Level == rule.Info || b.Guess.Root != "" {
		return
	}
	b.Guess = likeliestRoot(b)
	// A client that sends another position than it has contradicts itself, whatever else it got wrong.
	if j.twin != nil && b.Rule != rule.OnePositionFrame {
		own := b.Guess
		if b.Guess = j.twin.Explain(b, own.Root, ofMovement); b.Guess.Root == own.Root {
			b.Guess.Rivals |= own.Rivals
		}
	}
}

// Expect compares the client's last state with what a log expects of an object.
func (j *Judge) Expect(e *Expected) {
	if field, got, want := e.disagreement(j.view); field != "" {
		cause := rule.Cause{Rule: rule.ExpectedState, Kind: "expect", Field: field}
		b := breach.New(cause, j.Now(), e.Object.GUID, "%v is %s, but the log expects it %s", e.Object.GUID, got, want)
		j.explain(b, false)
		j.found.Add(*b)
	}
}

// Mirror returns the client's state as of its last report.
func (j *Judge) Mirror() *mirror.Mirror { return j.view.Mirror }

// Now returns the log's time at the last report.
func (j *Judge) Now() time.Duration { return j.view.Now() }

// Drift returns the drift since Reset, or nil if nothing was measured. That
// takes a recorded log, and a client that reports poses.
func (j *Judge) Drift() *Drift { return j.drift.sum() }

// BeginSilence says that the time which passes until Finish is no part of the log.
func (j *Judge) BeginSilence() { j.view.Silent = true }

// Finish checks a session's end, after a silence in which every timer has run out.
// truth is what the server holds, if that is known.
func (j *Judge) Finish(end End, truth []*Expected) {
	j.view.Silent = false
	e := ending{Judge: j, End: end}
	if j.server != nil && len(j.server.Endings) > 0 {
		end := &j.server.Endings[0]
		j.server.Endings = j.server.Endings[1:]
		e.checkLogin(end)
		e.checkKept(end)
	}
	switch {
	case len(truth) > 0:
		e.checkTruth(truth)
	case end.Baseline != nil:
		e.checkBaseline()
	default:
		e.checkAlone()
	}
	if j.judgedByTwin() {
		j.twin.Conclude(end.Excuses, e.endsUp)
	}
}

// Excuse tells where retail itself goes wrong on a log whose sessions were finished with no excuses.
func (j *Judge) Excuse(x Excuses) {
	if j.judgedByTwin() {
		j.twin.Excuse(x)
	}
}
