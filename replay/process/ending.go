package process

import (
	"slices"

	"github.com/acreplay/acreplay/sim"
)

// Foresee is drive.Shared's.
func (p *Process) Foresee(steps []sim.Step, last bool) {
	p.ending.steps, p.ending.last, p.ending.foreseen, p.ending.answered = steps, last, true, false
}

// ending is the end of a session, which is asked for together with the steps before it.
type ending struct {
	steps                    []sim.Step
	last, foreseen, answered bool
	// joined holds both kinds of step, and reports those of the ending, once it is answered.
	joined  []sim.Step
	reports []sim.Report
}

// take reports whether the ending is to follow the run that begins.
func (e *ending) take() (foreseen bool) {
	foreseen, e.foreseen, e.answered = e.foreseen, false, false
	return foreseen
}

func (e *ending) extend(q question) question {
	e.joined = append(append(e.joined[:0], q.steps...), e.steps...)
	return question{steps: e.joined, from: q.from, to: len(e.joined), early: len(e.steps), last: e.last}
}

// keep sets aside the reports that were not asked for yet, and returns the others.
func (e *ending) keep(reports []sim.Report, q question) []sim.Report {
	first, due := q.to-q.early, len(reports)
	for ; due > 0 && reports[due-1].Step >= first; due-- {
		r := &reports[due-1]
		r.Step -= first
		for i := range r.Sent {
			r.Sent[i].Step -= first
		}
	}
	e.reports, e.answered = reports[due:], q.early > 0
	return reports[:due]
}

// answers gives the reports of the ending, if these are its steps and it has been answered.
func (e *ending) answers(steps []sim.Step, report func(*sim.Report)) bool {
	if !e.answered || !slices.Equal(steps, e.steps) {
		return false
	}
	e.answered = false
	for i := range e.reports {
		report(&e.reports[i])
	}
	return true
}
