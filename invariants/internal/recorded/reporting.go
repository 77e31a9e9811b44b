package recorded

import (
	"time"

	"github.com/acreplay/acreplay/invariants/internal/pose"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// overdue is how long a change may go unreported; retail takes a second.
	overdue = 2500 * time.Millisecond
	// Reports in one cell come too soon below shortestPeriod and too late above longestPeriod.
	shortestPeriod, longestPeriod = 800 * time.Millisecond, 1500 * time.Millisecond
	// This many reports in a row must be equal, too soon or too late to count.
	equalRun, soonRun, tardyRun = 4, 5, 3
	// levelMetres is the rise below which a pair is level.
	levelMetres = 0.5
)

// checkReport flags an AutonomousPosition from the air, or from a player at rest (OUT-7, OUT-8).
func (j *Judge) checkReport(s *Sample) {
	p := &j.past
	j.Tested[reportOnGround]++
	if !s.contact {
		j.flag(reportOnGround, s.Entry, "has no ground contact at %s; retail reports only from the ground", pose.Place(s.Position))
	}
	if p.report.exists() {
		j.Tested[idleHeartbeat]++
		if p.report.Stamps != s.Stamps || !pose.SameFrame(p.report.Position, s.Position) {
			p.equal = 0
		}
	}
	if p.equal++; p.equal >= equalRun {
		j.flag(idleHeartbeat, s.Entry, "makes %d in a row at %s; retail sends none while nothing changes", p.equal, pose.Facing(s.Position))
	}
}

// unreported reports whether s is somewhere else than the last AutonomousPosition, or faces another way.
func (p *past) unreported(s *Sample) bool {
	return p.report.exists() && (pose.Metres(p.report.Position, s.Position) > 0.05 || pose.Degrees(p.report.Position, s.Position) > 2)
}

// expectReport begins OUT-9, at a MoveToState.
func (j *Judge) expectReport(s *Sample) {
	if s.contact && !moving(s.state) && j.past.unreported(s) {
		j.Tested[stalePose]++
		j.past.unpublished = *s
	}
}

// checkPublished ends OUT-9, at a game action, which shows that the client was running.
func (j *Judge) checkPublished(e wire.Entry) {
	p := &j.past
	if s := &p.unpublished; s.exists() && e.At-s.At > overdue {
		j.flag(stalePose, s.Entry, "came to rest at %s, but no AutonomousPosition had said so by the time of %v; the last was %v with %s",
			pose.Facing(s.Position), e, p.report.Entry, pose.Facing(p.report.Position))
		*s = Sample{}
	}
}

// checkReporting flags movement on the ground that is reported late or too often (OUT-10, OUT-19, OUT-20).
func (j *Judge) checkReporting(p *pair) {
	report, to := &j.past.report, p.to
	level, reported := p.rise < levelMetres, to.follows(report)
	if level && p.length > overdue && (to.state != nil || p.held) {
		j.Tested[unpublishedMovement]++
		if p.metres > 1 || p.degrees > 10 {
			j.flag(unpublishedMovement, to.Entry, "is at %s, but %v had %s: %.1f m and %.1f° went unreported for %.2f s",
				pose.Facing(to.Position), p.from.Entry, pose.Facing(p.from.Position), p.metres, p.degrees, p.length.Seconds())
		}
	}
	switch {
	case !reported:
	case to.state != nil:
		j.Tested[cellReported]++
		if to.Position.Cell != report.Position.Cell {
			j.flag(cellReported, to.Entry, "is in cell %v, but the last report, %v, was from cell %v", to.Position.Cell, report.Entry, report.Position.Cell)
		}
	case level && to.Position.Cell == report.Position.Cell:
		j.checkCadence(p)
	}
}

func (j *Judge) checkCadence(p *pair) {
	past := &j.past
	// At another height the ground's plane may have changed, which is reported at once.
	if pose.Rise(past.report.Position, p.to.Position) <= float64(pose.Epsilon) {
		j.Tested[reportCadence]++
		if extend(&past.soon, p.length < shortestPeriod) >= soonRun {
			j.flag(reportCadence, p.to.Entry, "came %.2f s after %v, and makes %d early reports in a row; retail waits 1 s",
				p.length.Seconds(), p.from.Entry, past.soon)
		}
	}
	if p.length >= shortestPeriod && (p.held || p.from.state != nil && past.unreported(p.from)) {
		j.Tested[reportCadence]++
		if extend(&past.tardy, p.length > longestPeriod) >= tardyRun {
			j.flag(reportCadence, p.to.Entry, "came %.2f s after %v, and makes %d late reports in a row; retail waits 1 s",
				p.length.Seconds(), p.from.Entry, past.tardy)
		}
	}
}

// extend lengthens or ends a run, and returns its length.
func extend(run *int, goesOn bool) int {
	if *run++; !goesOn {
		*run = 0
	}
	return *run
}
