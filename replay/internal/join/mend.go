package join

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// Scan is one pass over a log. It returns the error that yield returned, if any.
type Scan func(yield func(*record.Record) error) error

// Repairs says how to play a log that lacks something. It is never changed, and the zero value plays a log as it is.
type Repairs struct {
	// Player is the first to play, and Guessed is as in Plan.
	Player  wire.GUID
	Guessed bool
	// Gaps holds what the messages show to be missing. Dark has those and the header's, and is nil for a whole log.
	Gaps []gap.Gap
	Dark *gap.Dark
	// Assumed holds the objects whose descriptions are assumed, here or in the log itself.
	Assumed map[wire.GUID]bool
	// Descriptions counts those in a log that is as it was recorded.
	Descriptions int

	sessions []session
}

// session is the plan of the records from first to last, counted from 1.
type session struct {
	Plan
	first, last int
}

// Untimed covers a whole log whose times prove nothing.
var Untimed = gap.Gap{Kind: gap.Untimed, Until: dupes.LongestOffset}

var errEnough = errors.New("enough")

// Mend surveys a log, in one pass and, if it lacks anything, a second. player is as in Survey.Plan.
func Mend(scan Scan, h record.Header, player wire.GUID) (*Repairs, error) {
	r := &Repairs{}
	var err error
	if record.IsAsRecorded(h) {
		err = r.mendRecording(scan, h.Gaps, player)
		if h.Conduct.Untimed {
			r.Dark = gap.NewDark(slices.Concat(h.Gaps, r.Gaps, []gap.Gap{Untimed}))
		}
	} else {
		err = r.assumeLogin(scan, player)
	}
	if err != nil && !errors.Is(err, errEnough) {
		return &Repairs{}, err
	}
	for _, s := range r.sessions {
		r.Guessed = r.Guessed || s.Guessed
		for i := range s.Prelude {
			r.noteAssumed(&s.Prelude[i])
		}
		for i := range s.inserts {
			r.noteAssumed(&s.inserts[i].Record)
		}
	}
	return r, nil
}

func (r *Repairs) noteAssumed(rec *record.Record) {
	if rec.Assumed && rec.Kind == record.In && rec.Message.Description() != nil {
		if r.Assumed == nil {
			r.Assumed = map[wire.GUID]bool{}
		}
		r.Assumed[rec.Message.Subject] = true
	}
}

// assumeLogin is all that a reordered or shrunk log gets: whatever else it lacks, it lacks on purpose.
func (r *Repairs) assumeLogin(scan Scan, player wire.GUID) error {
	var survey Survey
	surveying := true
	err := scan(func(rec *record.Record) error {
		if !surveying && !rec.Assumed {
			return errEnough
		}
		r.noteAssumed(rec)
		surveying = surveying && survey.Add(rec)
		return nil
	})
	plan := survey.Plan(player)
	if r.Player = plan.Player; len(plan.Prelude) > 0 {
		r.sessions = []session{{plan, 1, math.MaxInt}}
	}
	return err
}

func (r *Repairs) mendRecording(scan Scan, told []gap.Gap, player wire.GUID) error {
	o := outlines{dark: gap.NewDark(told)}
	if err := scan(func(rec *record.Record) error {
		r.noteAssumed(rec)
		o.add(rec)
		if rec.Kind == record.In && rec.Message.Description() != nil {
			r.Descriptions++
		}
		return nil
	}); err != nil {
		return err
	}
	for i := range o.all {
		s := &o.all[i]
		r.Gaps = append(r.Gaps, s.missingEvents(o.dark)...)
		switch {
		case s.isLate() || s.loginAssumed:
			r.Gaps = append(r.Gaps, gap.Gap{Kind: gap.LateStart, From: s.began, Until: s.playingSince})
		case s.lacksLogin(o.dark):
			r.Gaps = append(r.Gaps, gap.Gap{Kind: gap.Login, From: s.began, Until: s.playingSince, Count: 1})
		}
	}
	r.Dark = gap.NewDark(slices.Concat(told, r.Gaps))

	damaged := slices.DeleteFunc(slices.Clone(o.all), func(s outline) bool {
		return !s.isLate() && !s.lacksLogin(o.dark) && (s.login == 0 || !r.Dark.Hides(gap.Inbound, s.began, s.ended))
	})
	err := r.survey(scan, damaged, player)
	if at := slices.IndexFunc(o.all, func(s outline) bool { return s.login != 0 }); at >= 0 {
		r.Player = o.all[at].login
		if len(r.sessions) == 0 || o.all[at].first < r.sessions[0].first {
			return err
		}
	}
	if len(r.sessions) > 0 {
		r.Player = r.sessions[0].Player
	}
	return err
}

// survey makes the plan of each damaged session.
func (r *Repairs) survey(scan Scan, damaged []outline, player wire.GUID) error {
	if len(damaged) == 0 {
		return nil
	}
	var survey *Survey
	number := 0
	return scan(func(rec *record.Record) error {
		s := &damaged[0]
		if number++; number == s.first {
			survey = &Survey{whole: s, dark: r.Dark}
		}
		if number < s.first {
			return nil
		}
		if survey.Add(rec); number < s.last {
			return nil
		}
		r.sessions = append(r.sessions, session{survey.mend(player, slices.ContainsFunc(r.Gaps, s.holdsMissingEvents)), s.first, s.last})
		if damaged = damaged[1:]; len(damaged) == 0 {
			return errEnough
		}
		return nil
	})
}

func (s *outline) holdsMissingEvents(g gap.Gap) bool {
	return g.Kind == gap.Events && g.From >= s.began && g.Until <= s.ended
}

// IsNone reports whether the log is played as it is.
func (r *Repairs) IsNone() bool { return len(r.sessions) == 0 }

// IsPreludeOnly reports whether nothing is changed but by a prelude at the log's start, and the event numbers that follow from it.
func (r *Repairs) IsPreludeOnly() bool {
	return !slices.ContainsFunc(r.sessions, func(s session) bool { return s.first != 1 || len(s.inserts)+len(s.unanswered) > 0 })
}

// Apply returns a function to call with each record of one pass. It gives yield the records as a replay meets
// them, each with an id. A request whose answer may lie in a gap is Unanswered (GAP-3).
func (r *Repairs) Apply(yield func(*record.Record) error) func(*record.Record) error {
	p := &pass{yield: yield, sessions: r.sessions}
	return p.take
}

type pass struct {
	yield    func(*record.Record) error
	sessions []session
	// current is a copy of the first of sessions, once that has begun.
	current session
	// taken counts the log's own records, and assumed the others.
	taken, assumed int
	joined         record.Record
}

func (p *pass) take(r *record.Record) error {
	p.taken++
	s := &p.current
	if len(p.sessions) > 0 && p.taken == p.sessions[0].first {
		*s, p.sessions = p.sessions[0], p.sessions[1:]
		for _, assumed := range s.Prelude {
			if err := p.assume(assumed); err != nil {
				return err
			}
		}
	}
	within := p.taken <= s.last
	if r.ID != 0 && !within && p.assumed == 0 {
		return p.yield(r)
	}
	number := p.taken - s.first + 1
	for ; within && len(s.inserts) > 0 && s.inserts[0].before == number; s.inserts = s.inserts[1:] {
		if err := p.assume(s.inserts[0].Record); err != nil {
			return err
		}
	}
	p.joined = *r
	p.joined.ID = cmp.Or(r.ID, uint32(p.taken)) + uint32(p.assumed)
	if within && r.Kind == record.In {
		p.joined.Message = s.Renumber(r.Message)
	}
	p.joined.Unanswered = r.Unanswered || within && s.unanswered[number]
	return p.yield(&p.joined)
}

func (p *pass) assume(r record.Record) error {
	p.joined = r
	p.joined.ID = uint32(p.taken + p.assumed)
	p.assumed++
	return p.yield(&p.joined)
}
