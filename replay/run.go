package replay

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/internal/frames"
	"github.com/acreplay/acreplay/replay/internal/join"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
)

// longestPause is how much of a pause is played frame by frame. Every timer has run out long before.
const longestPause = 10 * time.Minute

// longestCoarseFrame stays well below the length at which a clock drops a frame (CLK-2).
const longestCoarseFrame = time.Second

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

// run is one pass of a log through a client: it turns records into frames, and frames into steps.
type run struct {
	client sim.Client
	hello  sim.Hello
	// judge follows the client, or else fold does.
	judge  *invariants.Judge
	fold   drive.Fold
	cutter frames.Cutter
	batch
	// truth gathers the log's truth records.
	truth []*invariants.Expected
	progress
}

// progress is what a run knows of the log under way.
type progress struct {
	span
	watch            func(time.Duration, *sim.Step, *sim.Report)
	in, out, assumed int
	// last is the time of the last record, and delayed says that any had a delay.
	last    time.Duration
	delayed bool
	// together counts the records since the last frame, and spelled the empty frames that no record has paid for.
	together int
	spelled  int64
	// paused is how long the frames have been empty.
	paused time.Duration
	// ordered says that the log is judged and in its own order, so that what
	// its recorded client sent is judged too.
	ordered bool
	// server then judges the server, to which emitter hands the messages in the order in which they were made.
	server  *server.Judge
	emitter record.Emitter
	// captured says that the log comes from a capture, and unredacted that every client is to meet all its messages.
	captured, unredacted bool
	// playing says that a session has begun and not ended.
	playing bool
	// requested is the item of the last input, until an out record has stood for it.
	requested sim.GUID
	// steered says that the client was given a movement input, and so makes its own movement messages.
	steered bool
	// denseAnyway says that the client is asked for every state, even while it is not steered.
	denseAnyway bool
	// spellsIdle says that the client is given each empty frame by itself.
	spellsIdle bool
	damage     []invariants.Finding
	digest     digest
}

// span says how much of a log to play.
type span struct {
	// until is a time up to which empty frames follow the last record; with
	// stop, later records are left out.
	until time.Duration
	stop  bool
	// judged says that each session's end is checked.
	judged bool
	// concluded says that judgeEnd follows.
	concluded bool
	// explained says that even the core's errors get their roots.
	explained bool
	// coreShares is as in invariants.Options.
	coreShares func(cause string, g sim.GUID) bool
	// hashed says that the digest is kept.
	hashed bool
	// unchecked says that only the client's last state matters.
	unchecked bool
	// onlyWatched says that the client takes the steps of a judged run, but that no judge sees them.
	onlyWatched bool
	// coarse says that a few empty frames may be played as one. That suits a saved state, which holds neither timers nor motion.
	coarse bool
	// delivered is as in invariants.Options.
	delivered bool
	// dense holds the times before which a slow client is asked for every state.
	dense []time.Duration
}

func newRun(client sim.Client) *run {
	return &run{client: client, hello: client.Hello(), judge: invariants.NewJudge(client.Hello()), batch: batch{driver: drive.New(client)}}
}

var errStop = errors.New("stop")

// play takes the client through a log, up to its last record.
func (r *run) play(log *Log, o Options, s span) error {
	if s.stop {
		log = log.Beginning(s.until, o.Player)
	}
	start, err := log.repairs(o.Player)
	r.begin(log, o, s, start)
	if err != nil {
		return err
	}
	err = r.feed(func(yield func(*Record) error) error {
		problems, err := log.scanJoined(start, yield)
		for _, p := range problems {
			r.damaged(p)
			if o.Damaged != nil {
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

// begin resets the run, the judge and the client for a log.
func (r *run) begin(log *Log, o Options, s span, start *join.Repairs) {
	h := log.Header
	// What must hold once all is quiet holds for legal input only.
	s.judged = s.judged && h.Order != OrderHostile
	r.restart(o, s)
	r.ordered, r.unredacted = s.judged && !s.onlyWatched && h.Order == "", h.Unredacted
	if start.Guessed {
		r.damaged(Problem{Text: fmt.Sprintf("nothing names the player, so it is taken to be %v; name it with --player", start.Player), Lost: true})
	}
	r.judge.Reset(invariants.Options{
		Hostile: h.Order == OrderHostile, Recorded: record.IsAsRecorded(h), Assumed: start.Assumed, Explain: s.explained, Dark: start.Dark, CoreShares: s.coreShares,
		Delivered: s.delivered,
	})
	if r.ordered {
		r.server = server.NewJudge(server.Options{CutDown: h.Shrunk})
		client := r.server.Client(r.server.Add(dupes.Source{Dark: start.Dark}))
		if !h.Shrunk {
			r.judge.Consult(client)
		}
	}
	r.cutter.Reset(r, 0)
	r.queue(sim.Step{Kind: sim.StepReset, Player: start.Player})
	r.look()
}

// restart forgets the last log.
func (r *run) restart(o Options, s span) {
	r.truth = r.truth[:0]
	r.progress = progress{span: s, watch: o.Watch, spellsIdle: !r.hello.Idles || o.EveryState}
	r.batch = batch{driver: r.driver, observer: r.judge, steps: r.steps[:0], lastState: s.unchecked, density: density{around: s.dense}}
	r.denseAnyway = ReportsEveryStep(r.hello) || o.EveryState
	r.everyState = r.denseAnyway
	switch {
	case s.unchecked:
		r.fold.Reset(r.hello.Reports)
		r.observer = &r.fold
	case s.onlyWatched:
		r.observer = &spectator{run: r}
	case o.Watch != nil || s.hashed:
		r.observer = r
	}
}

// Observe has the judge check a report, and then shows it to the watcher, with the step before it.
func (r *run) Observe(taken []sim.Step, report *sim.Report) {
	r.judge.Observe(taken, report)
	if r.hashed {
		r.digest.observe(taken, r.judge.Mirror())
	}
	r.show(r.judge.Now(), taken, report)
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
	return r.end(finished)
}

// end plays what is left after the last record. isCut says that its frames are cut already.
func (r *run) end(isCut bool) error {
	if r.ordered {
		r.emitter.Flush(r.serve)
		r.server.Pass(0, r.last)
		r.server.Finish()
	}
	if !isCut {
		r.cutter.Finish(r.until)
	}
	r.look()
	r.foresee()
	r.flush()
	return r.err
}

// foresee tells a client in another process what is left after the steps that are queued. One that takes inputs may be asked to attack even then.
func (r *run) foresee() {
	shared, ok := r.client.(drive.Shared)
	switch {
	case !ok || !r.concluded || len(r.steps) == 0 || r.err != nil:
	case r.judged && r.playing:
		shared.Foresee(silenceFor(&r.hello), len(r.hello.Inputs) == 0)
	default:
		shared.Foresee(nil, true)
	}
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
	r.captured = r.captured || rec.Emission.Stream != 0
	if r.ordered && (rec.Kind == RecordIn || rec.Kind == RecordOut) {
		r.judge.Record(rec.Entry())
		r.emitter.Add(rec, r.serve)
	}
	if rec.Op != 0 || rec.Delay != 0 {
		r.judge.Sending(rec.ID, rec.Op, rec.Time-rec.Delay)
	}
	r.spelled = max(r.spelled-spelledFramesPerRecord, 0)
	r.together++
	if r.together > maxFrameRecords {
		r.exceeded(rec.Time, "records of one frame", maxFrameRecords)
	}
	r.cutter.Add(rec)
}

func (r *run) serve(rec *Record) { r.server.Take(0, rec.Entry()) }

// served returns what the server's judge knows of this log's client.
func (r *run) served() *server.Client {
	if r.server == nil {
		return &server.Client{}
	}
	return r.server.Client(0)
}

// findings returns what both judges have found. name is as for the client's.
func (r *run) findings(name func(root.Guess) string) []invariants.Finding {
	return rule.Merge(r.served().Findings(), r.judge.Findings(name)...)
}

func (r *run) undecided() (all rule.Counts) {
	all.AddAll(r.judge.Undecided())
	all.AddAll(r.served().Undecided)
	return all
}

func (r *run) exceeded(at time.Duration, what string, limit int) {
	if r.err == nil {
		r.err = fmt.Errorf("%w: at %.2f s: %s exceed the limit of %d", sim.ErrLimit, at.Seconds(), what, limit)
	}
}

func (r *run) damaged(p Problem) {
	f := rule.NewFinding(rule.Cause{Rule: rule.DamagedLog, Kind: "log", Field: strconv.Itoa(len(r.damage) + 1)}, p.Time, 0, p.Text)
	f.Level, f.Root = invariants.Info, rule.DamagedLog
	if p.Lost {
		f.Level = invariants.Warning
	}
	r.damage = append(r.damage, f)
}

// goQuiet lets every timer run out, unseen by the watcher.
func (r *run) goQuiet() error {
	r.flush()
	watched := r.observer
	r.observer = r.judge
	if r.onlyWatched {
		r.observer = drive.Func(func(*sim.Report) {})
	}
	r.judge.BeginSilence()
	r.silence(&r.hello)
	r.observer = watched
	return r.err
}

// settle plays a log up to a time, and then the silence.
func (r *run) settle(log *Log, until time.Duration) error {
	if err := r.play(log, Options{}, span{until: until}); err != nil {
		return err
	}
	return r.goQuiet()
}
