package order

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	gofuzz "github.com/google/gofuzz"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim/wire"
)

// maxVictims bounds the guids that forged messages are about. Few make for collisions.
const maxVictims = 12

// Forger makes the edits of the hostile class: it drops, repeats and forges messages (ORD-4).
type Forger struct {
	rng     *rand.Rand
	oneIn   int
	victims []wire.GUID
	filler  *gofuzz.Fuzzer
}

// Restart picks how often the next run's messages are tampered with.
func (f *Forger) Restart(rng *rand.Rand) {
	f.rng, f.oneIn, f.victims = rng, 4<<rng.IntN(4), append(f.victims[:0], 0)
}

// Tamper returns what is delivered in place of m: itself, nothing, or it and another.
func (f *Forger) Tamper(m *wire.Message) [2]*wire.Message {
	if _, isLogin := m.Body.(*wire.PlayerCreate); isLogin {
		return [2]*wire.Message{m} // without it the log would be joined in mid-play
	}
	if len(f.victims) < maxVictims {
		f.victims = append(f.victims, m.Subject)
	} else if m.Subject != 0 {
		f.victims[1+f.rng.IntN(maxVictims-1)] = m.Subject
	}
	if f.rng.IntN(f.oneIn) != 0 {
		return [2]*wire.Message{m}
	}
	switch f.rng.IntN(5) {
	case 0:
		return [2]*wire.Message{}
	case 1:
		return [2]*wire.Message{m, m}
	case 2:
		return [2]*wire.Message{m, f.invent()}
	case 3:
		return [2]*wire.Message{m, f.alter(m)}
	}
	return [2]*wire.Message{f.alter(m)}
}

// TamperDelayed tampers with the last stretch of a baseline, from its first delayed record on.
func (f *Forger) TamperDelayed(baseline []replay.Record) []replay.Record {
	from := slices.IndexFunc(baseline, func(r replay.Record) bool { return r.Delay > 0 })
	if from < 0 {
		return baseline
	}
	stretch := slices.Clone(baseline[from:])
	baseline = baseline[:from]
	for _, r := range stretch {
		if r.Kind != replay.RecordIn || r.Assumed {
			baseline = append(baseline, r)
			continue
		}
		for _, m := range f.Tamper(r.Message) {
			if r.Message = m; m != nil {
				baseline = append(baseline, r)
			}
		}
	}
	return baseline
}

func (f *Forger) victim() wire.GUID { return f.victims[f.rng.IntN(len(f.victims))] }

// alter swaps one guid of m for another, or shifts a stamp or number. What then
// no longer decodes is left as it was.
func (f *Forger) alter(m *wire.Message) *wire.Message {
	data := slices.Clone(m.Bytes())
	if len(data) < 8 {
		return m
	}
	start := 4 + f.rng.IntN(len(data)-7)
	at := start
	for at+4 <= len(data) && !slices.Contains(f.victims[1:], wire.GUID(binary.LittleEndian.Uint32(data[at:]))) {
		at++
	}
	if at+4 <= len(data) && f.rng.IntN(2) == 0 {
		binary.LittleEndian.PutUint32(data[at:], uint32(f.victim()))
	} else {
		shifts := [...]uint16{1, 2, 0xFFFF, 0x7FFF, 0x8000}
		word := data[(start+2)&^1:]
		binary.LittleEndian.PutUint16(word, binary.LittleEndian.Uint16(word)+shifts[f.rng.IntN(len(shifts))])
	}
	if forged, err := wire.Decode(wire.In, data); err == nil && forged.Code == m.Code {
		return forged
	}
	return m
}

// invent fills a message that no server would send.
func (f *Forger) invent() *wire.Message {
	bodies := [...]wire.Body{
		&wire.ParentEvent{}, &wire.PickupEvent{}, &wire.DeleteObject{}, &wire.SetState{}, &wire.VectorUpdate{},
		&wire.UpdatePosition{}, &wire.UpdateMotion{}, &wire.PlayerTeleport{}, &wire.SetStackSize{}, &wire.PropertyGUID{},
		&wire.PutObjInContainer{}, &wire.WieldObject{}, &wire.ViewContents{},
	}
	if f.filler == nil {
		floats := [...]float32{0, 1, -1, 0.5, 191.99, 1e30, float32(math.Inf(1)), float32(math.NaN())}
		f.filler = gofuzz.New().RandSource(source{f}).NilChance(0).NumElements(0, 3).Funcs(
			func(g *wire.GUID, _ gofuzz.Continue) { *g = f.victim() },
			func(s *wire.Stamp, _ gofuzz.Continue) { *s = wire.Stamp(f.rng.IntN(2) * f.rng.IntN(0x10000)) },
			func(x *float32, _ gofuzz.Continue) { *x = floats[f.rng.IntN(len(floats))] },
			func(t *wire.MovementType, _ gofuzz.Continue) { *t = wire.MovementType(f.rng.IntN(10)) },
		)
	}
	body := bodies[f.rng.IntN(len(bodies))]
	f.filler.Fuzz(body)
	// Through its bytes, so that the message is the same once it has been saved.
	forged, _ := wire.Decode(wire.In, wire.New(body).Bytes())
	return forged
}

// source lends gofuzz the run's own generator.
type source struct{ *Forger }

func (s source) Int63() int64 { return s.rng.Int64() }
func (s source) Seed(int64)   {}
