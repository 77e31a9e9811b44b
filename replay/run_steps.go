package replay

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Frame turns one frame into steps (CLK-5).
func (r *run) Frame(length time.Duration, records []Record) {
	r.together, r.paused = 0, 0
	for i := range records {
		if rec := &records[i]; rec.Kind == RecordInput && slices.Contains(r.hello.Inputs, rec.Input.Kind) {
			r.look()
			r.requested = rec.Input.Item
			r.steer(r.steered || rec.Input.Kind.Moves())
			r.step(sim.Step{Kind: sim.StepInput, Input: rec.Input, ID: rec.ID})
		}
	}
	r.step(sim.Step{Kind: sim.StepAdvance, Length: length})
	for i := range records {
		if rec := &records[i]; rec.Kind == RecordIn {
			r.inbound(rec.Message, rec.ID)
		} else if rec.Kind == RecordOut && !rec.Unanswered {
			r.outbound(rec.Message, rec.ID, records[:i])
		}
	}
	r.step(sim.Step{Kind: sim.StepEndFrame})
	for i := range records {
		if records[i].Kind == RecordExpect && r.judged {
			r.look()
			r.flush()
			if r.err == nil && !r.onlyWatched {
				r.judge.Expect(records[i].Expected)
			}
		}
	}
}

// Idle turns empty frames into steps. The rest of a long pause is one frame, as for a client whose machine slept (GAP-6).
func (r *run) Idle(length time.Duration, frames int64) {
	if r.coarse && !r.steered && length > 0 && frames <= int64(longestCoarseFrame/length) {
		length, frames = time.Duration(frames)*length, 1
	}
	played := frames
	if length > 0 {
		played = min(frames, int64(max(longestPause-r.paused, 0)/length))
	}
	r.paused += time.Duration(played) * length
	if played > 0 {
		r.playIdle(length, played)
	}
	if played < frames {
		r.step(sim.Step{Kind: sim.StepAdvance, Length: time.Duration(frames-played) * length})
		r.step(sim.Step{Kind: sim.StepEndFrame})
	}
}

func (r *run) playIdle(length time.Duration, frames int64) {
	if !r.spellsIdle {
		r.step(sim.Step{Kind: sim.StepIdle, Length: length, Frames: frames})
		return
	}
	r.spelled += frames
	if r.spelled > maxSpelledFrames {
		r.exceeded(r.cutter.End(), "empty frames that are played one by one", maxSpelledFrames)
	}
	for ; frames > 0 && r.err == nil; frames-- {
		r.step(sim.Step{Kind: sim.StepAdvance, Length: length})
		r.step(sim.Step{Kind: sim.StepEndFrame})
	}
}

func (r *run) inbound(m *wire.Message, id uint32) {
	switch m.Body.(type) {
	case *wire.PlayerCreate:
		r.playing = true
	case *wire.LogOff, *wire.ServerReady:
		// The client is about to forget all, so the silence changes nothing that follows.
		if r.playing && r.judged {
			r.step(sim.Step{Kind: sim.StepEndFrame})
			r.look()
			r.flush()
			r.digest.add(r.judge.Mirror().HashOfObjects())
			if r.goQuiet() == nil && !r.onlyWatched {
				r.judge.Finish(invariants.End{Excuses: invariants.NoExcuses{}}, nil)
			}
			r.step(sim.Step{Kind: sim.StepAdvance})
		}
		r.playing = false
		r.steer(false)
	}
	r.deliver(sim.StepIn, m, id)
}

// deliver gives the client a message. Only the core can take a stub, which has no payload to parse.
func (r *run) deliver(kind sim.StepKind, m *wire.Message, id uint32) {
	// A message that is not modelled is whole either because its row keeps it, or because somebody wrote it for this client.
	isWrittenOut := m.Kind.Audience == wire.NoAdapter && (!r.captured || !m.Kind.Is(wire.Kept))
	// The same goes for the payload of a message about the player's own state.
	isWrittenOut = isWrittenOut || m.Kind.Audience == wire.QualityAdapters && !r.captured && m.Len() > m.PayloadStart()
	switch {
	case r.hello.Reference:
	case kind == sim.StepIn && !r.unredacted && !isWrittenOut && !drive.Knows(&r.hello, m.Kind.Audience):
		m = m.AsStub().ForOtherClient()
	case !m.IsWhole():
		m = m.ForOtherClient()
	}
	if m != nil {
		r.step(sim.Step{Kind: kind, Message: m, ID: id})
	}
}

// outbound plays a message of the recorded client's, which follows some records in its frame.
func (r *run) outbound(m *wire.Message, id uint32, before []Record) {
	switch {
	case m.Subject != 0 && m.Subject == r.requested:
		r.requested = 0 // the client has made this request itself
	case m.Subject != 0 && len(before) > 0 && r.tookInput(&before[len(before)-1], m.Subject): // and another since
	case r.steered && m.Is(wire.Steers):
	case drive.TakesOut(&r.hello, m), r.unredacted && r.hello.Outs == nil:
		r.deliver(sim.StepOut, m, id)
	}
}

func (r *run) tookInput(rec *Record, item sim.GUID) bool {
	return rec.Kind == RecordInput && rec.Input.Item == item && slices.Contains(r.hello.Inputs, rec.Input.Kind)
}

func (r *run) step(s sim.Step) { r.add(s, r.cutter.End()) }

// steer says whether the client moves the player itself, which takes every state to judge.
func (r *run) steer(steered bool) { r.steered, r.everyState = steered, steered || r.denseAnyway }
