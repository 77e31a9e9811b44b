package replay

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/internal/inside"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/internal/frames"
	"github.com/acreplay/acreplay/sim"
)

// batchSteps is how many steps go to a client at once.
const batchSteps = 4096

// lookAhead is how many records beyond a stop are searched for a frame mark.
const lookAhead = 10_000

const (
	// maxFrameRecords bounds the records of a frame, which are all held until it ends.
	maxFrameRecords = 150_000
	// maxSpelledFrames bounds the empty frames that are sent one by one. Each
	// record allows spelledFramesPerRecord more.
	maxSpelledFrames       = 1_000_000
	spelledFramesPerRecord = 2_500
)

// run is one pass of a log through a client.
type run struct {
	client  sim.Client
	hello   sim.Hello
	checker checker
	cutter  frames.Cutter
	steps   []sim.Step
	// truth gathers the log's truth records.
	truth []*invariants.Expected
	progress
}

// progress is what a run knows of the log under way.
type progress struct {
	span
	// err is the client's failure, after which no step is sent.
	err              error
	in, out, assumed int
	// last is the time of the last record, and delayed says that any had a delay.
	last    time.Duration
	delayed bool
	// together counts the records since the last frame, and spelled the empty frames that no record has paid for.
	together int
	spelled  int64
	// ordered says that the log is judged and in its own order, so that what
	// its recorded client sent is judged too.
	ordered bool
	// playing says that a session has begun and not ended.
	playing bool
	// requested is the item of the last input, until an out record has stood for it.
	requested sim.GUID
	// steered says that the client was given a movement input, and so makes its own movement messages.
	steered bool
	// whole says that the log may hold whole messages that are not modelled; everyState is as in Options.
	whole, everyState bool
	density           density
	damage            []invariants.Finding
}

// span says how much of a log to play.
type span struct {
	// until is a time up to which empty frames follow the last record; with
	// stop, later records are left out.
	until time.Duration
	stop  bool
	// judged says that each session's end is checked.
	judged bool
	// unchecked says that the client is the core, and that only its last state matters.
	unchecked bool
	// dense holds the times before which a slow client is asked for every state.
	dense []time.Duration
}

func newRun(client sim.Client) *run {
	return &run{client: client, hello: client.Hello(), checker: inside.Open(invariants.NewChecker(client))}
}

var errStop = errors.New("stop")

// play takes the client through a log, up to its last record.
func (r *run) play(log *Log, o Options, s span) error {
	start, err := log.start(o.Player)
	if r.begin(log, o, s, start); err != nil {
		return err
	}
	err = r.feed(func(yield func(*Record) error) error {
		problems, err := log.scanJoined(start, yield)
		for _, p := range problems {
			if r.damaged(p); o.Damaged != nil {
				o.Damaged(p)
			}
		}
		return err
	})
	if err != nil && errors.Is(err, r.err) {
		return fmt.Errorf("%s: %w", log.Name, err)
	}
	return err
}

// begin resets the run, the checks and the client for a log.
func (r *run) begin(log *Log, o Options, s span, start start) {
	// What must hold once all is quiet holds for legal input only.
	s.judged = s.judged && log.Header.Order != OrderHostile
	r.progress, r.steps = progress{span: s, ordered: s.judged && log.Header.Order == ""}, r.steps[:0]
	r.whole, r.everyState = log.Header.Unredacted, o.EveryState
	r.truth, r.density.around = r.truth[:0], s.dense
	if start.Guessed {
		r.damaged(Problem{Text: fmt.Sprintf("nothing names the player, so it is taken to be %v; name it with --player", start.Player), Lost: true})
	}
	r.checker.Reset(inside.CheckOptions{
		Hostile: log.Header.Order == OrderHostile, Recorded: log.Header.Order == "" && !log.Header.Shrunk,
		Assumed: start.assumed,
	}, o.Watch)
	r.cutter.Reset(r, 0)
	r.steps = append(r.steps, sim.Step{Kind: sim.StepReset, Player: start.Player}, sim.Step{Kind: sim.StepState})
}

// feed plays the records that scan yields, as far as the span goes.
func (r *run) feed(scan func(yield func(*Record) error) error) error {
	beyond, finished := 0, false
	err := scan(func(rec *Record) error {
		switch {
		case r.err != nil:
			return errStop
		case !r.stop || rec.Time <= r.until:
			r.take(rec)
		case rec.Kind == RecordFrame:
			r.cutter.FinishWithin(rec, r.until)
			finished = true
			return errStop
		case beyond == lookAhead || r.cutter.IsUnmarked():
			return errStop
		default:
			beyond++
		}
		return nil
	})
	if err != nil && !errors.Is(err, errStop) {
		return err
	}
	if !finished {
		r.cutter.Finish(r.until)
	}
	r.look()
	r.flush()
	return r.err
}

func (r *run) take(rec *Record) {
	switch {
	case rec.Kind == RecordTruth:
		r.truth = append(r.truth, rec.Expected)
		return
	case rec.Assumed:
		r.assumed++
	case rec.Kind == RecordIn:
		r.in++
	case rec.Kind == RecordOut:
		r.out++
	}
	r.last, r.delayed = rec.Time, r.delayed || rec.Delay != 0
	if r.ordered && (rec.Kind == RecordIn || rec.Kind == RecordOut) {
		r.checker.Record(rec.Time, rec.ID, rec.Message, rec.Kind == RecordOut)
	}
	r.spelled = max(r.spelled-spelledFramesPerRecord, 0)
	if r.together++; r.together > maxFrameRecords {
		r.exceeded(rec.Time, "records of one frame", maxFrameRecords)
	}
	r.cutter.Add(rec)
}

func (r *run) exceeded(at time.Duration, what string, limit int) {
	if r.err == nil {
		r.err = fmt.Errorf("%w: at %.2f s: %s exceed the limit of %d", sim.ErrLimit, at.Seconds(), what, limit)
	}
}

func (r *run) damaged(p Problem) {
	f := invariants.Finding{
		Rule: "damaged-log", Level: invariants.Info, Time: p.Time, Message: p.Text, Count: 1, Fault: invariants.NoFault,
		Cause: fmt.Sprintf("damaged-log/log/%d", len(r.damage)+1),
	}
	if p.Lost {
		f.Level = invariants.Warning
	}
	r.damage = append(r.damage, f)
}

// Frame turns one frame into steps (CLK-5).
func (r *run) Frame(length time.Duration, records []Record) {
	r.together = 0
	for i := range records {
		if rec := &records[i]; rec.Kind == RecordInput && slices.Contains(r.hello.Inputs, rec.Input.Kind) {
			r.look()
			r.requested, r.steered = rec.Input.Item, r.steered || rec.Input.Kind.Moves()
			r.step(sim.Step{Kind: sim.StepInput, Input: rec.Input, ID: rec.ID})
		}
	}
	r.step(sim.Step{Kind: sim.StepAdvance, Length: length})
	for i := range records {
		if rec := &records[i]; rec.Kind == RecordIn {
			r.inbound(wire.Of(wire.In, rec.Message), rec.ID)
		} else if rec.Kind == RecordOut {
			r.outbound(wire.Of(wire.Out, rec.Message), rec.ID)
		}
	}
	r.step(sim.Step{Kind: sim.StepEndFrame})
	for i := range records {
		if records[i].Kind == RecordExpect && r.judged {
			r.look()
			if r.flush(); r.err == nil {
				r.checker.CheckExpected(records[i].Expected)
			}
		}
	}
}

// Idle turns empty frames into steps.
func (r *run) Idle(length time.Duration, frames int64) {
	if r.hello.Idles && !r.everyState {
		r.step(sim.Step{Kind: sim.StepIdle, Length: length, Frames: frames})
		return
	}
	if r.spelled += frames; r.spelled > maxSpelledFrames {
		r.exceeded(r.cutter.End(), "empty frames that are played one by one", maxSpelledFrames)
	}
	for ; frames > 0 && r.err == nil; frames-- {
		r.step(sim.Step{Kind: sim.StepAdvance, Length: length})
		r.step(sim.Step{Kind: sim.StepEndFrame})
	}
}

func (r *run) inbound(m *wire.Message, id uint32) {
	switch m.Body.(type) {
	case *wire.PlayerCreate:
		r.playing = true
	case *wire.LogOff, *wire.ServerReady:
		// The client is about to forget all, so the silence changes nothing that follows.
		if r.playing && r.judged {
			r.step(sim.Step{Kind: sim.StepEndFrame})
			r.silence()
			r.checker.CheckEnd()
			r.checker.Conclude(noExcuses{})
			r.step(sim.Step{Kind: sim.StepAdvance})
		}
		r.playing, r.steered = false, false
	}
	r.deliver(sim.StepIn, m, id)
}

// deliver gives the client a message. Only the core can take a stub, which has no payload to parse.
func (r *run) deliver(kind sim.StepKind, m *wire.Message, id uint32) {
	if !r.hello.Reference && (!r.whole || !m.IsWhole()) {
		m = m.ForOtherClient()
	}
	if m != nil {
		r.step(sim.Step{Kind: kind, Message: m, ID: id})
	}
}

func (r *run) outbound(m *wire.Message, id uint32) {
	switch {
	case m.Subject != 0 && m.Subject == r.requested:
		r.requested = 0 // the client has made this request itself
	case r.steered && steers(m):
	case r.hello.Outs == nil || slices.Contains(r.hello.Outs, m.Name()):
		r.deliver(sim.StepOut, m, id)
	}
}

// steers reports whether movement inputs make a client send m.
func steers(m *wire.Message) bool {
	switch m.Body.(type) {
	case *wire.MoveToState, *wire.AutonomousPosition, *wire.Jump, *wire.Attack, *wire.CancelAttack:
		return true
	}
	return false
}

func (r *run) flush() {
	switch {
	case len(r.steps) == 0:
	case r.unchecked:
		r.guard(func() error { return r.client.(*sim.Core).Drive(r.steps, nil) })
	default:
		r.guard(func() error { return r.checker.Run(r.steps) })
	}
	r.steps = r.steps[:0]
}

// silence lets every timer run out.
func (r *run) silence() {
	r.flush()
	r.guard(r.checker.Silence)
}

// guard makes a call to the client, and keeps its error or panic.
func (r *run) guard(call func() error) {
	if r.err != nil {
		return
	}
	defer func() {
		if cause := recover(); cause != nil {
			r.failed(&clientFailure{kind: "panic", err: fmt.Errorf("it panicked: %v", cause)})
		}
	}()
	r.err = call()
	switch failure := asFailure(r.err); {
	case failure != nil:
		failure.at = r.checker.Now()
	case r.err != nil && !errors.Is(r.err, sim.ErrLimit) && !errors.Is(r.err, ErrProtocol):
		r.failed(&clientFailure{kind: "error", err: r.err})
	}
}

// failed keeps the failure of a client in this process, at the step that it did not answer.
func (r *run) failed(f *clientFailure) {
	if step, found := r.checker.Unanswered(); found {
		f.step = step
	}
	f.at, r.err = r.checker.Now(), f
}
