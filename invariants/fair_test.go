package invariants_test

import (
	"context"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
	"github.com/acreplay/acreplay/sim/wire"
)

// outsider is a core that passes for somebody else's client with the plain protocol.
type outsider struct{ *simtest.Client }

func newOutsider(t *testing.T, bugs ...string) *outsider {
	const plain = sim.FieldContainer | sim.FieldWielder | sim.FieldLocation | sim.FieldStack | sim.FieldParent | sim.FieldCell |
		sim.FieldOrigin | sim.FieldState | sim.FieldStamps | sim.FieldLists | sim.FieldEquipment | sim.FieldRequest
	return &outsider{&simtest.Client{Core: newCore(t, bugs...), Greeting: sim.Hello{Name: "outsider", Reports: plain}}}
}

func (f *outsider) eachObject(change func(*sim.Object)) {
	f.Tamper = func(_ *sim.Step, r *sim.Report) {
		for i := range r.Objects {
			change(&r.Objects[i])
		}
	}
}

func (f *outsider) ignore(name string) {
	f.Rewrite = func(step sim.Step) []sim.Step {
		if step.Kind == sim.StepIn && step.Message.Name() == name {
			return nil
		}
		return []sim.Step{step}
	}
}

// keep has the client hold on to the messages that retail would lose, and take them again after their object's next CreateObject.
func (f *outsider) keep(lost func(m *wire.Message, known *sim.Object) bool) {
	kept := map[sim.GUID][]sim.Step{}
	f.Rewrite = func(step sim.Step) []sim.Step {
		steps := []sim.Step{step}
		if step.Kind == sim.StepReset {
			clear(kept)
		}
		if step.Kind != sim.StepIn {
			return steps
		}
		switch m := step.Message; {
		case m.Name() == "CreateObject":
			steps = append(steps, kept[m.Subject]...)
			delete(kept, m.Subject)
		case lost(m, f.Core.State().Object(m.Subject)):
			kept[m.Subject] = append(kept[m.Subject], step)
		}
		return steps
	}
}

// about returns a step that delivers an opcode, a guid and some more words.
func about(opcode uint32, g sim.GUID, words ...uint32) sim.Step {
	data, _ := binary.Append(nil, binary.LittleEndian, append([]uint32{opcode, uint32(g)}, words...))
	message, _ := sim.Inbound(data)
	return sim.Step{Kind: sim.StepIn, Message: message}
}

func (f *outsider) knowsPlayer() {
	f.Rewrite = func(step sim.Step) []sim.Step {
		if step.Kind == sim.StepReset {
			return []sim.Step{step, about(0xF746, step.Player)}
		}
		return []sim.Step{step}
	}
}

// remembersContain has the client put an item where the last event did, if that came before the item's description.
func (f *outsider) remembersContain() {
	f.Greeting.Unsequenced = true
	last := map[sim.GUID]*wire.PutObjInContainer{}
	f.Rewrite = func(step sim.Step) []sim.Step {
		steps := []sim.Step{step}
		if step.Kind == sim.StepReset {
			clear(last)
		}
		if step.Kind != sim.StepIn {
			return steps
		}
		m := step.Message
		put := last[m.Subject]
		switch body := m.Body.(type) {
		case *wire.PutObjInContainer:
			if f.Core.State().Object(m.Subject) == nil {
				last[m.Subject] = body
			}
		case *wire.WieldObject, *wire.PutObjectIn3D, *wire.InventoryRemoveObject, *wire.DeleteObject:
			delete(last, m.Subject)
		case *wire.CreateObject:
			if delete(last, m.Subject); put != nil && put.Container != body.Weenie.Container {
				steps = append(steps, about(0x0022, m.Subject, uint32(put.Container), put.Slot, 0))
			}
		}
		return steps
	}
}

func reverseLists(_ *sim.Step, r *sim.Report) {
	for _, l := range r.Lists {
		slices.Reverse(l.Items)
	}
}

// faults returns the level of each cause that is more than information.
func faults(findings []invariants.Finding) map[string]invariants.Level {
	levels := map[string]invariants.Level{}
	for _, f := range findings {
		if f.Level != invariants.Info {
			levels[f.Cause] = f.Level
		}
	}
	return levels
}

func search(t *testing.T, runs int, newClient func() *outsider) (findings []invariants.Finding) {
	result, err := fuzz.Search(context.Background(), fuzz.Config{Seed: 1, Runs: runs, NewClient: func() (sim.Client, error) { return newClient(), nil }})
	require.NoError(t, err)
	for _, c := range result.Cases {
		findings = append(findings, c.Finding)
	}
	return append(findings, result.Others...)
}

func TestHarmlessDifferencesAreNoFaults(t *testing.T) {
	for name, change := range map[string]func(*outsider){
		"none":           func(*outsider) {},
		"orders packets": func(f *outsider) { f.Greeting.OrdersPackets = true },
		"few outs":       func(f *outsider) { f.Greeting.Outs = []string{"DropItem"} },
		"unordered lists": func(f *outsider) {
			f.Greeting.Unordered, f.Tamper = sim.FieldLists, reverseLists
		},
		"null fields and stamps": func(f *outsider) {
			f.eachObject(func(o *sim.Object) {
				o.Missing, o.Stack, o.Wielder, o.Stamps[wire.ChannelMovement] = sim.FieldStack|sim.FieldWielder|1<<wire.ChannelMovement, 0, 0, 0
			})
		},
		"other terrain": func(f *outsider) { f.eachObject(func(o *sim.Object) { o.Origin[2] += 0.0005 }) },
		"never expires": func(f *outsider) {
			f.Greeting.Reports &^= sim.FieldOrigin // with no time, nothing arrives anywhere either
			f.Rewrite = func(step sim.Step) []sim.Step {
				step.Length = 0
				return []sim.Step{step}
			}
		},
		"expires at once on Remove": func(f *outsider) {
			f.Rewrite = func(step sim.Step) []sim.Step {
				if step.Kind != sim.StepIn {
					return []sim.Step{step}
				}
				if m := step.Message; m.Name() == "InventoryRemoveObject" && f.Core.State().Object(m.Subject) != nil {
					return []sim.Step{step, about(0xF747, m.Subject, uint32(f.Core.State().Object(m.Subject).Stamps[wire.ChannelInstance]))}
				}
				return []sim.Step{step}
			}
		},
		"remembers a Contain": (*outsider).remembersContain,
		"keeps messages for a later instance": func(f *outsider) {
			f.keep(func(m *wire.Message, known *sim.Object) bool {
				state, ok := m.Body.(*wire.SetState)
				return ok && known != nil && state.Instance > known.Stamps[wire.ChannelInstance]
			})
		},
		"knows its player from reset": (*outsider).knowsPlayer,
	} {
		t.Run(name, func(t *testing.T) {
			for _, f := range search(t, 150, func() *outsider { f := newOutsider(t); change(f); return f }) {
				assert.Equal(t, invariants.Info, f.Level, "%s: %s", f.Cause, f.Message)
			}
		})
	}
}

func TestEventsNeedNotWaitForThePlayer(t *testing.T) {
	assert.Empty(t, faults(search(t, 150, func() *outsider {
		f := newOutsider(t, "unsequenced-events")
		f.Greeting.Unsequenced = true
		f.knowsPlayer()
		return f
	})))
}

func TestOneFaultHasOneCause(t *testing.T) {
	assert.Equal(t, map[string]invariants.Level{"server-moves-items/GetAndWieldItem/owner": invariants.Error},
		faults(search(t, 150, func() *outsider { return newOutsider(t, "optimistic-wield") })))
	for cause := range faults(search(t, 150, func() *outsider { return newOutsider(t, "stamp-no-wrap") })) {
		assert.Regexp(t, "/(wrap|early)/", cause)
	}
}

func TestAWrongListOrderIsAWarning(t *testing.T) {
	assert.Equal(t, map[string]invariants.Level{"list-order/quiet/order": invariants.Warning},
		faults(search(t, 100, func() *outsider { f := newOutsider(t); f.Tamper = reverseLists; return f })))
}

func TestAFaultThatLastsIsAnError(t *testing.T) {
	found := faults(search(t, 100, func() *outsider { f := newOutsider(t); f.ignore("SetState"); return f }))
	assert.Equal(t, invariants.Error, found["differs-from-core/SetState/state"])
}

func TestAHealedFaultIsAWarningAndHidesNoOther(t *testing.T) {
	log := script(t, login+`
		CreateObject guid=ring container=player
		out GetAndWieldItem item=ring location=LeftFinger
		WieldObject item=ring location=LeftFinger
		PutObjInContainer item=ring container=player`)
	assert.Equal(t, map[string]invariants.Level{
		"server-moves-items/GetAndWieldItem/owner": invariants.Warning,
		"move-applied/PutObjInContainer/owner":     invariants.Error,
	}, faults(play(t, log, newOutsider(t, "optimistic-wield", "stale-wielder")).Findings))
}

func TestAStaleMessageAppliedIsAnErrorOnlyIfItLasts(t *testing.T) {
	const overtaken = login + `
		CreateObject guid=chest cell=0xA9B4001F origin=80,7,94
		SetState guid=chest state=0x400 stamp=2
		SetState guid=chest state=0x404 stamp=1
	`
	for text, level := range map[string]invariants.Level{
		overtaken: invariants.Error,
		overtaken + "SetState guid=chest state=0x408 stamp=3": invariants.Warning,
	} {
		client, stamp := newOutsider(t), uint32(0)
		client.Greeting.Reports &^= sim.FieldStamps
		client.Rewrite = func(step sim.Step) []sim.Step {
			if step.Kind == sim.StepIn {
				if m, ok := step.Message.Body.(*wire.SetState); ok {
					stamp++
					step = about(0xF74B, chest, m.State, stamp<<16)
				}
			}
			return []sim.Step{step}
		}
		assert.Equal(t, map[string]invariants.Level{"dropped-message/stale/state": level}, faults(play(t, script(t, text), client).Findings))
	}
}
