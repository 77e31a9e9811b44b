// Package diff replays two logs, or one log on two clients, side by side, and
// finds the frames in which their states part.
package diff

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
)

// Replay is one side of a comparison.
type Replay struct {
	Log    *replay.Log
	Client sim.Client
}

// Options tunes a comparison.
type Options struct {
	Player sim.GUID
	// Ignore lists fields that may differ, and Tolerance how far floats may.
	Ignore    []string
	Tolerance float32
	// Label spells a guid.
	Label func(sim.GUID) string
}

// Parting is where two replays begin to differ on an object.
type Parting struct {
	// Time is the end of the frame, and Frame its number on the first side, from 1.
	Time  float64  `json:"t"`
	Frame int64    `json:"frame"`
	GUID  sim.GUID `json:"guid"`
	Field string   `json:"field"`
	A     Side     `json:"a"`
	B     Side     `json:"b"`
	// More counts the other objects that differ in the same frame.
	More int `json:"more"`
	// Cause is the kind of message and the field, as a list of known findings takes it. Root is set if a finding explains the difference.
	Cause string `json:"cause"`
	Root  string `json:"root,omitempty"`
	Known bool   `json:"known,omitempty"`

	// about holds the objects whose faults could explain it: GUID, or for a list the items that differ.
	// stillApart holds those of them on which the two differed already.
	about, stillApart []sim.GUID
}

// Side is what one replay has.
type Side struct {
	Value string `json:"value"`
	// Cause is what last wrote the field in that frame, or else last named the object; "" if nothing did.
	Cause  string `json:"cause,omitempty"`
	Record uint32 `json:"record,omitempty"`

	kind string
}

// Each calls yield, until it returns false, wherever the two begin to differ on an object at the end of a frame.
// A field is told of again only once they have agreed on it.
func Each(a, b Replay, o Options, yield func(*Parting) bool) error {
	left, right := start(a, o), start(b, o)
	defer left.stop()
	defer right.stop()
	c := comparison{Options: o, left: left, right: right, apart: map[sim.GUID][]string{}}
	for now := time.Duration(0); now != never; now = min(left.next, right.next) {
		left.playThrough(now)
		right.playThrough(now)
		if err := errors.Join(left.err, right.err); err != nil {
			return err
		}
		partings := append(c.compare(), c.compareOwn()...)
		for _, p := range partings {
			p.Time, p.Frame, p.More = now.Seconds(), left.frames, len(partings)-1
			if !yield(p) {
				return nil
			}
		}
	}
	return nil
}

var objectFields = slices.Concat(track.Fields, []string{"openable", "icon", "structure"})

const never = time.Duration(math.MaxInt64)

// side is a replay that pauses whenever its time moves on.
type side struct {
	state *track.State
	// next is the time of the report that it has paused before.
	next   time.Duration
	resume func() (time.Duration, bool)
	stop   func()
	err    error
	// frames counts the frames begun.
	frames int64
	// touched holds the guids that changed or were named since the last comparison, with what did it.
	touched map[sim.GUID]map[string]Side
	// ownChanged holds the parts of the player's own state that changed since then, and ownCauses what did it.
	ownChanged sim.Fields
	ownCauses  [quality.Parts]Side
	only       map[quality.Part][]uint32
}

func start(r Replay, o Options) *side {
	s := &side{state: track.New(r.Client.Hello().Reports), touched: map[sim.GUID]map[string]Side{}, only: r.Client.Hello().Only}
	s.resume, s.stop = iter.Pull(func(pause func(time.Duration) bool) {
		reached, wanted := time.Duration(0), true
		_, s.err = replay.Play(r.Log, r.Client, replay.Options{Player: o.Player, EveryState: true, Watch: func(now time.Duration, step *sim.Step, report *sim.Report) {
			if wanted && now > reached {
				reached, wanted = now, pause(now)
			}
			if wanted {
				s.take(step, report)
			}
		}})
	})
	return s
}

func (s *side) playThrough(now time.Duration) {
	for s.next <= now {
		var more bool
		if s.next, more = s.resume(); !more {
			s.next = never
		}
	}
}

func (s *side) take(step *sim.Step, r *sim.Report) {
	cause := Side{Cause: "the passing of time", Record: step.ID, kind: "advance"}
	switch {
	case step.Message != nil:
		cause.Cause, cause.kind = step.Message.String(), step.Message.Name()
		for _, g := range step.Message.AppendNamed(nil) {
			s.touch(g)[""] = cause
		}
	case step.Input != nil:
		cause.Cause, cause.kind = "the input "+step.Input.String(), string(step.Input.Kind)
	}
	if step.Kind == sim.StepAdvance {
		s.frames++
	}
	s.state.Apply(r, func(before, after *track.Object) {
		for _, field := range objectFields {
			if track.Differs(before, after, field, 0) {
				s.touch(after.GUID)[field] = cause
			}
		}
	})
	s.ownChanged |= s.state.QualitiesChanged
	for part := range s.state.QualitiesChanged.QualityParts {
		s.ownCauses[part] = cause
	}
}

func (s *side) touch(g sim.GUID) map[string]Side {
	if s.touched[g] == nil {
		s.touched[g] = map[string]Side{}
	}
	return s.touched[g]
}

func (s *side) explain(o *track.Object, field string, label func(sim.GUID) string) Side {
	side, wrote := s.touched[o.GUID][field]
	if !wrote {
		side = s.touched[o.GUID][""]
	}
	side.Value = o.Text(field, label)
	return side
}

type comparison struct {
	Options
	left, right *side
	// apart holds the fields of each object that differed when it was last compared.
	apart map[sim.GUID][]string
	// ownApart holds the same for the keys of the player's own state.
	ownApart [quality.Parts][]uint32
}

// compare returns the new differences. The field that comes first explains the most: a list differs because an item does.
func (c *comparison) compare() []*Parting {
	defer clear(c.left.touched)
	defer clear(c.right.touched)
	guids := slices.AppendSeq(slices.Collect(maps.Keys(c.left.touched)), maps.Keys(c.right.touched))
	slices.Sort(guids)
	var partings []*Parting
	updated := map[sim.GUID][]string{}
	defer maps.Copy(c.apart, updated)
	for _, g := range slices.Compact(guids) {
		a, b := c.left.state.Get(g), c.right.state.Get(g)
		before, now := c.apart[g], c.differingFields(&a, &b)
		updated[g] = now
		at := slices.IndexFunc(now, func(field string) bool { return !slices.Contains(before, field) })
		if at < 0 || at > 0 && now[0] == "known" {
			continue
		}
		field := now[at]
		p := &Parting{GUID: g, Field: field, A: c.left.explain(&a, field, c.Label), B: c.right.explain(&b, field, c.Label), about: about(&a, &b, field)}
		p.stillApart = slices.DeleteFunc(slices.Clone(p.about), func(h sim.GUID) bool { return len(c.apart[h]) == 0 })
		p.Cause = rule.Cause{Rule: "diff", Kind: cmp.Or(p.A.kind, p.B.kind, "advance"), Field: field}.String()
		partings = append(partings, p)
	}
	slices.SortStableFunc(partings, func(p, q *Parting) int {
		return slices.Index(objectFields, p.Field) - slices.Index(objectFields, q.Field)
	})
	return partings
}

func (c *comparison) differingFields(a, b *track.Object) []string {
	return slices.DeleteFunc(slices.Clone(objectFields), func(field string) bool {
		return slices.Contains(c.Ignore, field) || !c.left.state.Shows(a, field) || !c.right.state.Shows(b, field) || !track.Differs(a, b, field, c.Tolerance)
	})
}

// about returns the members that only one side has in a field, or else the object and all the members.
func about(a, b *track.Object, field string) []sim.GUID {
	inA, inB := a.Members(field), b.Members(field)
	all := slices.Concat(inA, inB)
	if lone := slices.DeleteFunc(slices.Clone(all), func(g sim.GUID) bool { return slices.Contains(inA, g) && slices.Contains(inB, g) }); len(lone) > 0 {
		return lone
	}
	return append(all, a.GUID)
}

// Faults holds what judging the two sides found of their clients, by object.
type Faults map[sim.GUID][]fault

type fault struct {
	invariants.Finding
	// standsForAll says that nothing more is found of its object, so that it also explains later differences.
	standsForAll bool
}

// Judge replays one side, and adds each of its client's faults.
func (fs Faults) Judge(r Replay, player sim.GUID) error {
	result, err := replay.Play(r.Log, r.Client, replay.Options{Player: player, KeepOccurrences: true})
	if err != nil {
		return err
	}
	for _, f := range result.Occurrences {
		if f.Fault == invariants.ClientFault {
			fs[f.GUID] = append(fs[f.GUID], fault{f, result.Client.Reference})
		}
	}
	return nil
}

// Behind returns the finding that explains a difference. With none, it returns one of the difference's own cause.
func (fs Faults) Behind(p *Parting) invariants.Finding {
	const longestFrame = 0.25
	for _, g := range p.about {
		for _, f := range slices.Backward(fs[g]) {
			if !couldExplain(f.Cause, p.Field) {
				continue
			}
			age := p.Time - f.Time.Seconds()
			if f.Quiet || age >= 0 && (age < longestFrame || f.standsForAll || slices.Contains(p.stillApart, g)) {
				return f.Finding
			}
		}
	}
	return invariants.Finding{Level: invariants.Error, Cause: p.Cause, Root: p.Cause, Message: "the two differ in " + p.Field}
}
