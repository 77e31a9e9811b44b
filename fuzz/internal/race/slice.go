package race

import (
	"maps"
	"slices"
	"time"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// A pause in a slice is cut into frames of pauseFrame, so that one timer can start another, as long
	// as any may run. No body moves in so long a frame (CLK-2).
	pauseFrame  = 2500 * time.Millisecond
	pauseFrames = 32
	// closersKept is how many of the messages that may close a ground container are kept after it opens.
	closersKept = 3
)

// needed returns the indexes of the records that can decide how the subject ends up, rising.
// It takes time in proportion to their number, and not to the session's.
func (s *subject) needed() []int {
	var kept []int
	if s.value.field != 0 {
		kept = append(kept, s.updates[s.value]...)
	}
	if !s.value.isOwnState() {
		kept = append(kept, s.about[s.guid]...)
	}
	context := maps.Clone(s.related)
	for g := range s.related {
		for _, view := range s.openings[g] {
			next, _ := slices.BinarySearch(s.closers, view+1)
			for _, i := range s.closers[next:min(next+closersKept, len(s.closers))] {
				kept = append(kept, i)
				s.addWithHolders(context, s.inbound[i].Subject)
			}
		}
	}
	for g := range context {
		kept = append(kept, s.landmarks[g]...)
	}
	for _, i := range slices.Clone(kept) {
		if len(s.uses) > 0 && s.inbound[i] != nil && isView(s.inbound[i]) && len(s.openings[s.inbound[i].Subject]) > 0 {
			kept = append(kept, s.usesAround(i)...)
		}
	}
	kept = append(kept, s.firstEvents...)
	for _, i := range kept {
		if releaser, isHeld := s.releasers[i]; isHeld {
			kept = append(kept, releaser)
		}
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}

// usesAround returns the Uses that decide whether a ViewContents opens anything, however late it comes (QUA-14).
func (s *Session) usesAround(view int) []int {
	from, _ := slices.BinarySearch(s.uses, view)
	to := from
	for to < len(s.uses) && s.records[s.uses[to]].Time <= s.records[view].Time+longestDelay {
		to++
	}
	return s.uses[max(from-1, 0):to]
}

// slice returns steps that play only what the subject needs, with the frames between joined.
// Lists name no other object, and game events are numbered anew, which makes every state small.
func (s *subject) slice() []sim.Step {
	kept := slices.DeleteFunc(s.needed(), func(i int) bool { return s.played[i].step == 0 })
	number := s.renumbering(kept)
	steps, now := append(make([]sim.Step, 0, 3*len(kept)+2*pauseFrames), s.steps[0]), time.Duration(0)
	for _, i := range kept {
		if at := s.played[i].time; at > now || len(steps) == 1 {
			steps, now = appendPause(steps, at-now), at
		}
		step := s.steps[s.played[i].step]
		if step.Kind == sim.StepIn && isNumbered(step.Message) {
			step.Message = s.narrowed(step.Message, number(i))
		}
		steps = append(steps, step)
	}
	return append(appendPause(steps, s.length-now), sim.Step{Kind: sim.StepEndFrame})
}

// appendPause ends the frame under way, if any, and begins the one that comes after a pause.
func appendPause(steps []sim.Step, pause time.Duration) []sim.Step {
	frames := min(max(pause/pauseFrame, 1), pauseFrames)
	for ; frames > 0; frames, pause = frames-1, pause-pauseFrame {
		if len(steps) > 1 {
			steps = append(steps, sim.Step{Kind: sim.StepEndFrame})
		}
		length := pauseFrame
		if frames == 1 {
			length = pause
		}
		steps = append(steps, sim.Step{Kind: sim.StepAdvance, Length: length})
	}
	return steps
}

// renumbering returns what gives each kept game event a number with no gap before it, unless it had one for good.
func (s *Session) renumbering(kept []int) func(record int) uint32 {
	numbers := map[sim.GUID][]uint32{}
	for _, i := range kept {
		if m := s.inbound[i]; isNumbered(m) && m.Sequence != 0 {
			numbers[m.Recipient] = append(numbers[m.Recipient], m.Sequence)
		}
	}
	for recipient, list := range numbers {
		slices.Sort(list)
		numbers[recipient] = slices.Compact(list)
	}
	return func(i int) uint32 {
		m := s.inbound[i]
		if m.Sequence == 0 || m.Sequence > s.lastInTurn[m.Recipient] {
			return m.Sequence
		}
		rank, _ := slices.BinarySearch(numbers[m.Recipient], m.Sequence)
		return uint32(rank + 1)
	}
}

// narrowed returns a game event with another number, and without what it says of unrelated objects and values.
func (s *subject) narrowed(m *wire.Message, number uint32) *wire.Message {
	var body wire.Body
	switch whole := m.Body.(type) {
	case *wire.ViewContents:
		body = &wire.ViewContents{Container: whole.Container, Contents: s.relatedOf(whole.Contents)}
	case *wire.VendorInfo:
		info := *whole
		info.Wares, body = nil, &info
	case *wire.PlayerDescription:
		login := &wire.PlayerDescription{}
		if s.value.isOwnState() {
			*login = *whole
		} else if !s.isCore {
			login = wire.NewPlayerDescription() // a real parser may insist on attributes
		}
		login.Inventory, body = s.relatedOf(whole.Inventory), login
		login.Equipment = slices.DeleteFunc(slices.Clone(whole.Equipment), func(p wire.Placement) bool { return !s.related[p.Item] })
	default:
		return m.Renumbered(number)
	}
	// A message that has its bytes is quicker to save and to hash.
	narrow, err := wire.Decode(wire.In, wire.NewEvent(m.Recipient, number, body).Bytes())
	if err != nil {
		return m.Renumbered(number)
	}
	return narrow
}

func (s *subject) relatedOf(contents []wire.Content) (related []wire.Content) {
	for _, c := range contents {
		if s.related[c.Item] {
			related = append(related, c)
		}
	}
	return related
}

// calm returns the session's steps without the walking about of unrelated objects, which takes most of a replay's time.
func (s *subject) calm() []sim.Step {
	steps := make([]sim.Step, 0, len(s.steps)/2)
	for _, step := range s.steps {
		if m := step.Message; step.Kind != sim.StepIn || m.Class != wire.ClassWorld || !m.IsRoutine() || s.related[m.Subject] {
			steps = append(steps, step)
		}
	}
	return steps
}
