package bots

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/internal/episode"
	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/internal/jobs"
)

const (
	// loginsAtOnce bounds the groups that log in together, since a server takes long over each password.
	loginsAtOnce = 8
	// These bound how often a group gets new accounts. A real server keeps each account, and the model server costs nothing.
	maxRestarts, maxModelRestarts = 10, 10_000
	// overtime is how long shrinking may go on after the time is up.
	overtime = 2 * time.Minute
	// deadAfter is how long a whole server must have been silent, when a group gives it up, to be taken for dead.
	deadAfter = 10 * time.Second
	never     = time.Duration(math.MaxInt64)
)

// swarm runs the groups, each as a coroutine, and hands them their episodes. It has no socket, and is told the time.
type swarm struct {
	Config
	shared episode.Config
	// elapsed returns the real time since the start. heardAt is when any bot last got a message.
	elapsed      func() time.Duration
	now, heardAt time.Duration
	members      []*member
	// opening counts the groups that are logging in. isProven says that the first has seen the server obey it.
	opening               int
	isProven, hasToldFull bool

	// tasks holds the episodes that wait for a group, and busy counts those in play. generated counts those of the search.
	tasks           []task
	busy, generated int
	triage
	result Result
	err    error
	// isDead says that the server has stopped.
	isDead bool
}

// member is a group with its coroutine.
type member struct {
	*episode.Group
	resume func() (time.Duration, bool)
	stop   func()
	// wakeAt is when it must be resumed at the latest, or sooner if isRoused.
	wakeAt           time.Duration
	isRoused, isOver bool
}

// task is an episode to play, and what to do with its outcome. That is nil if the group could not play it.
type task struct {
	source episode.Source
	done   func(*episode.Outcome)
}

func newSwarm(c Config, dial func(rouse func()) episode.Dialer, newLogin func() episode.Login) *swarm {
	s := &swarm{Config: c, shared: episode.Config{Kit: c.Kit, NewLogin: newLogin, Quiet: c.Quiet}, result: Result{Uncounted: map[string]int{}}}
	if c.Kit == nil {
		s.shared.Kit = script.DefaultKit()
	}
	if len(c.Cases) > 0 {
		s.Groups = min(s.Groups, len(c.Cases))
	}
	for _, cause := range c.Known {
		if t, ok := episode.TriggerOf(cause); ok {
			s.listed = append(s.listed, t)
		}
	}
	for i, c := range c.Cases {
		s.playCase(i, c)
	}
	for number := range s.Groups {
		m := &member{}
		m.resume, m.stop = iter.Pull(func(yield func(time.Duration) bool) {
			m.Group = episode.NewGroup(&s.shared, number, dial(func() { m.isRoused = true }), func(until time.Duration) (time.Duration, bool) {
				goesOn := yield(until)
				return s.now, goesOn
			})
			if caught := jobs.Guard(func() { s.work(m, number, yield) }); caught != nil {
				caught.What, s.err = fmt.Sprint("group ", number+1), caught
			}
		})
		s.members = append(s.members, m)
	}
	return s
}

// pass resumes each group that has something to do by now, and returns when the next one has.
func (s *swarm) pass(now time.Duration) (next time.Duration) {
	s.now, next = now, never
	for _, m := range s.members {
		if !m.isOver && (m.isRoused || m.wakeAt <= now) {
			m.isRoused = false
			wakeAt, goesOn := m.resume()
			m.wakeAt, m.isOver = wakeAt, !goesOn
		}
	}
	for _, m := range s.members {
		switch {
		case m.isOver:
		case m.isRoused:
			next = now
		default:
			next = min(next, m.wakeAt)
		}
	}
	return next
}

func (s *swarm) rouseAll() {
	for _, m := range s.members {
		m.isRoused = true
	}
}

func (s *swarm) isDone() bool {
	return s.err != nil || !slices.ContainsFunc(s.members, func(m *member) bool { return !m.isOver })
}

// finish ends all groups, and makes findings of what was still being shrunk.
func (s *swarm) finish(now time.Duration) {
	s.now, s.result.Abandoned = now, s.isDone() && !s.isTimeUp()
	for _, m := range s.members {
		m.stop()
	}
	s.concludeAll()
	s.result.Elapsed = s.elapsed()
}

func (s *swarm) isTimeUp() bool {
	return s.isDead || s.Time > 0 && s.elapsed() >= s.Time || s.Episodes > 0 && s.generated >= s.Episodes || len(s.Cases) > 0
}

// isOver reports whether no episode will be asked for any more.
func (s *swarm) isOver() bool {
	return s.isDead || s.isTimeUp() && (s.busy+len(s.tasks) == 0 || s.Time > 0 && s.elapsed() >= s.Time+overtime)
}

// work is the life of one group.
func (s *swarm) work(m *member, number int, yield func(time.Duration) bool) {
	defer func() { m.Close(s.now) }()
	pairs := 1 + maxModelRestarts
	if s.Server.IsValid() {
		pairs = 1 + maxRestarts
	}
	for restarts := range pairs {
		for (s.opening >= loginsAtOnce || !s.isProven && number > 0) && !s.isOver() {
			if !yield(never) {
				return
			}
		}
		if s.isProven && s.isOver() || !s.open(m, number) {
			return
		}
		if restarts == 0 {
			s.result.Groups++
		}
		if err := s.playAll(m, yield); err == nil || errors.Is(err, episode.ErrStopped) {
			return
		}
		m.Close(s.now)
	}
	s.notef("group %d has had %d pairs of bots, and plays no more", number+1, pairs)
}

func (s *swarm) open(m *member, number int) bool {
	s.opening++
	err := m.Open(s.now)
	s.opening--
	s.rouseAll()
	switch {
	case err == nil:
		s.isProven = true
	case errors.Is(err, episode.ErrStopped) || s.isDead:
	case !s.isProven:
		s.err = err
	case !errors.Is(err, episode.ErrFull) || !s.hasToldFull:
		s.hasToldFull = s.hasToldFull || errors.Is(err, episode.ErrFull)
		s.notef("group %d does not play: %v", number+1, err)
	}
	return err == nil
}

// playAll plays episodes until none is left, or until the group needs new bots.
func (s *swarm) playAll(m *member, yield func(time.Duration) bool) error {
	for !s.isOver() {
		t, ok := s.nextTask()
		if !ok {
			if !yield(s.now + time.Second) {
				return episode.ErrStopped
			}
			continue
		}
		s.busy++
		o, err := m.Play(s.now, t.source)
		s.busy--
		_, isSilence := errors.AsType[*episode.Silence](err)
		switch {
		case o != nil:
			s.count(o)
			s.isDead = s.isDead || isSilence && s.now-s.heardAt >= deadAfter
			t.done(o)
		case errors.Is(err, episode.ErrStopped):
		case s.result.Episodes == 0:
			s.err = err // the kit does not suit the server
		default:
			s.result.Uncounted[err.Error()]++
			t.done(nil)
		}
		if s.rouseAll(); err == nil {
			err = m.Tidy(s.now)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *swarm) count(o *episode.Outcome) {
	s.result.Episodes++
	for _, step := range o.Steps {
		s.result.Requests += len(step)
	}
	if o.Uncounted != "" {
		s.result.Uncounted[o.Uncounted]++
	}
	s.tellProgress()
}

func (s *swarm) tellProgress() {
	if s.Progress != nil {
		s.result.Elapsed = s.elapsed()
		s.result.Shrinking = len(s.hunts)
		s.Progress(&s.result)
	}
}

// nextTask prefers what shrinking asks for to a new episode.
func (s *swarm) nextTask() (task, bool) {
	if len(s.tasks) > 0 {
		t := s.tasks[0]
		s.tasks = s.tasks[1:]
		return t, true
	}
	if s.isTimeUp() {
		return task{}, false
	}
	s.generated++
	const spread = 0x9E3779B97F4A7C15 // near seeds would give PCG like first numbers
	rng := rand.New(rand.NewPCG((s.Seed+1)*spread, uint64(s.generated)*spread))
	return task{episode.Generated(rng, s.avoided(rng)), s.examine}, true
}

func (s *swarm) notef(format string, args ...any) {
	if s.Note != nil {
		s.Note(fmt.Sprintf(format, args...))
	}
}
