// Package diff replays two logs, or one log on two clients, side by side, and
// finds the frames in which their states part.
package diff

import (
	"cmp"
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
	// FirstOnly ends the comparison with the first frame in which the two differ.
	FirstOnly bool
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

// Find returns each place where the two begin to differ on an object at the end of a frame, and the faults of both clients.
// A field is told of again only once they have agreed on it.
func Find(a, b Replay, o Options) (partings []*Parting, faults Faults, err error) {
	// Two cores pass over the same empty frames, and are judged while they are compared. Other clients need a replay for each purpose.
	faults = Faults{}
	areCores := a.Client.Hello().Reference && b.Client.Hello().Reference
	if !areCores {
		for _, r := range []Replay{a, b} {
			result, err := replay.Play(r.Log, r.Client, replay.Options{Player: o.Player, KeepOccurrences: true})
			if err != nil {
				return nil, nil, err
			}
			faults.add(result)
		}
	}
	c := comparison{Options: o, left: start(a, o.Player, !areCores), right: start(b, o.Player, !areCores), apart: map[sim.GUID]track.Set{}}
	partings = c.run()
	if err := cmp.Or(c.left.err, c.right.err); err != nil {
		return nil, nil, err
	}
	if areCores {
		faults.add(c.left.result)
		faults.add(c.right.result)
	}
	return partings, faults, nil
}

type comparison struct {
	Options
	left, right *side
	// apart holds the fields of each object that differed when it was last compared.
	apart map[sim.GUID]track.Set
	// ownApart holds the same for the keys of the player's own state.
	ownApart [quality.Parts][]uint32
	// a and b are the object that is being compared, as each side has it.
	a, b track.Object
}

func (c *comparison) run() (all []*Parting) {
	defer c.right.stop()
	defer c.left.stop()
	for now := time.Duration(0); now != never; now = min(c.left.next, c.right.next) {
		c.left.playThrough(now)
		c.right.playThrough(now)
		if c.left.err != nil || c.right.err != nil {
			break
		}
		partings := append(c.compare(), c.compareOwn()...)
		for _, p := range partings {
			p.Time, p.Frame, p.More = now.Seconds(), c.left.framesAt(now), len(partings)-1
		}
		if all = append(all, partings...); c.FirstOnly && len(all) > 0 {
			break
		}
		c.left.forget()
		c.right.forget()
	}
	return all
}

// compare returns the new differences. The field that comes first explains the most: a list differs because an item does.
func (c *comparison) compare() (partings []*Parting) {
	updated := map[sim.GUID]track.Set{}
	for _, s := range [...]*side{c.left, c.right} {
		for _, g := range s.touched.Keys() {
			if s == c.right && c.left.touched.Has(g) {
				continue
			}
			c.left.state.Fill(&c.a, g)
			c.right.state.Fill(&c.b, g)
			before, now := c.apart[g], c.differingFields()
			if now == before {
				continue
			}
			updated[g] = now
			// While only one side knows an object, its other fields are no news.
			if fresh := now &^ before; fresh != 0 && (now.First() != "known" || fresh.First() == "known") {
				partings = append(partings, c.parting(fresh.First()))
			}
		}
	}
	for g, fields := range updated {
		c.apart[g] = fields
	}
	slices.SortFunc(partings, func(p, q *Parting) int {
		return cmp.Or(cmp.Compare(track.SetOf(p.Field), track.SetOf(q.Field)), cmp.Compare(p.GUID, q.GUID))
	})
	return partings
}

func (c *comparison) differingFields() track.Set {
	fields := track.Differing(&c.a, &c.b, c.Tolerance)
	for i := range fields.Indexes {
		if field := track.AllFields[i]; slices.Contains(c.Ignore, field) || !c.left.state.Shows(&c.a, field) || !c.right.state.Shows(&c.b, field) {
			fields &^= 1 << i
		}
	}
	return fields
}

func (c *comparison) parting(field string) *Parting {
	p := &Parting{GUID: c.a.GUID, Field: field, A: c.left.explain(&c.a, field, c.Label), B: c.right.explain(&c.b, field, c.Label), about: about(&c.a, &c.b, field)}
	p.stillApart = slices.DeleteFunc(slices.Clone(p.about), func(g sim.GUID) bool { return c.apart[g] == 0 })
	p.Cause = rule.Cause{Rule: "diff", Kind: cmp.Or(p.A.kind, p.B.kind, "advance"), Field: field}.String()
	return p
}

func (s *side) explain(o *track.Object, field string, label func(sim.GUID) string) (side Side) {
	if t := s.touched.Get(o.GUID); t != nil {
		side = s.describe(cmp.Or(t.wrote[slices.Index(track.AllFields, field)], t.named))
	}
	side.Value = o.Text(field, label)
	return side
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

// add takes the faults of one side.
func (fs Faults) add(result *replay.Result) {
	for _, f := range result.Occurrences {
		if f.Fault == invariants.ClientFault {
			fs[f.GUID] = append(fs[f.GUID], fault{f, result.Client.Reference})
		}
	}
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
