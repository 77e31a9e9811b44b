package replay

import (
	"time"

	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

// Watch shows o.Watch all that Play would, but judges nothing, and so takes about half as long.
// If the client fails, the reports just end. An error means that the log could not be played.
func Watch(log *Log, client sim.Client, o Options) error {
	p := NewPlayer(client)
	log, err := p.delivered(log)
	if err != nil {
		return err
	}
	if err = p.run.play(log, o, span{judged: true, onlyWatched: true, stop: o.Until > 0, until: o.Until}); drive.AsFailure(err) != nil {
		return nil
	}
	return err
}

// ReportsEveryStep says whether every replay asks a client for its state after each step, since that costs little.
// Watching such a client does not change the verdict on it.
func ReportsEveryStep(hello sim.Hello) bool { return hello.Reference || hello.ChangesOnly }

// show calls the watcher with a report, and the step before it.
func (r *run) show(now time.Duration, taken []sim.Step, report *sim.Report) {
	if report == nil || r.watch == nil {
		return
	}
	last := len(taken) - 1
	if taken[last].Kind == sim.StepState && last > 0 {
		last--
	}
	r.watch(now, &taken[last], report)
}

// spectator follows a run that has no judge to tell the time.
type spectator struct {
	run *run
	// elapsed is the length of the steps that are finished.
	elapsed time.Duration
}

func (s *spectator) Observe(taken []sim.Step, report *sim.Report) {
	var withinIdle time.Duration
	for i := range taken {
		switch step := &taken[i]; {
		case step.Kind == sim.StepAdvance:
			s.elapsed += step.Length
		case step.Kind != sim.StepIdle:
		case report != nil && i == len(taken)-1:
			withinIdle = time.Duration(report.Frame+1) * step.Length
		default:
			s.elapsed += time.Duration(step.Frames) * step.Length
		}
	}
	s.run.show(s.elapsed+withinIdle, taken, report)
}
