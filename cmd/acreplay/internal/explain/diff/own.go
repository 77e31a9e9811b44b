package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
)

// Fields lists what can differ: the fields of an object, and then the parts of the player's own state.
func Fields() []string { return slices.Concat(track.AllFields, quality.PartNames()) }

// entry is one value of the player's own state.
type entry struct {
	part quality.Part
	key  uint32
}

// compareOwn returns, for each part of the player's own state that either side has changed, the first entry on which they newly differ.
func (c *comparison) compareOwn() (partings []*Parting) {
	a, b := c.left, c.right
	for part := range ((a.ownChanged | b.ownChanged) & a.state.Parts & b.state.Parts).QualityParts {
		if slices.Contains(c.Ignore, part.String()) {
			continue
		}
		var first *Parting
		before, now := c.ownApart[part], []uint32(nil)
		quality.Pairs(a.state.Qualities[part], b.state.Qualities[part], func(key uint32, inA, inB *quality.Entry) {
			if e := (entry{part, key}); !a.keeps(e) || !b.keeps(e) || c.agree(inA, inB) {
				return
			}
			if now = append(now, key); first == nil && !slices.Contains(before, key) {
				first = &Parting{GUID: a.state.Player, Field: part.String(), A: a.explainOwn(entry{part, key}, inA), B: b.explainOwn(entry{part, key}, inB)}
			}
		})
		if c.ownApart[part] = now; first != nil {
			first.Cause, first.about = rule.Cause{Rule: "diff", Kind: cmp.Or(first.A.kind, first.B.kind, "advance"), Field: first.Field}.String(), []sim.GUID{first.GUID}
			partings = append(partings, first)
		}
	}
	return partings
}

func (s *side) keeps(e entry) bool {
	only, isLimited := s.only[e.part]
	return !isLimited || slices.Contains(only, e.key)
}

// agree compares what both sides give of an entry.
func (c *comparison) agree(inA, inB *quality.Entry) bool {
	if inA == nil || inB == nil {
		return false
	}
	a, b := *inA, *inB
	omits := a.Omits | b.Omits
	if gap := float32(a.Real) - float32(b.Real); omits&quality.OmitsEnd != 0 || max(gap, -gap) <= c.Tolerance {
		a.Real = b.Real
	}
	if omits&quality.OmitsInForce != 0 {
		a.InForce = b.InForce
	}
	if omits&quality.OmitsCount != 0 {
		a.Number, b.Number = min(a.Number, 1), min(b.Number, 1)
	}
	a.Omits = b.Omits
	return a.Equal(b)
}

func (s *side) explainOwn(e entry, value *quality.Entry) Side {
	var side Side
	if s.ownChanged.Has(sim.FieldOf(e.part)) {
		side = s.describe(s.ownCauses[e.part])
	}
	if side.Value = e.part.Spell(value); !e.part.IsSingle() {
		side.Value = e.part.Name(e.key) + " " + side.Value
	}
	return side
}

// couldExplain reports false if a finding is about one part of the player's own state, and a difference is in another field.
func couldExplain(cause, field string) bool {
	about := cause[strings.LastIndex(cause, "/")+1:]
	_, isPart := quality.ParsePart(about)
	return !isPart || about == field
}
