package fuzz_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
	"github.com/acreplay/acreplay/sim/wire"
)

// mistaken is the core behind an adapter that mishandles some messages.
type mistaken struct {
	grossClient
	bugs []string
	// drops picks the messages that never reach the core, and putsOff those that reach it at the frame's end.
	drops, putsOff func(*mistaken, *wire.Message) bool
	// misreads returns what the core gets in place of a message's body, or nil.
	misreads func(*mistaken, wire.Body) wire.Body
	queue    []sim.Step
}

func (c mistaken) start() (sim.Client, error) {
	var err error
	c.core, err = sim.New(sim.Config{Bugs: c.bugs})
	return &c, err
}

func (c *mistaken) Run(steps []sim.Step, report func(*sim.Report)) error {
	for i, step := range steps {
		var due []sim.Step
		switch m := step.Message; {
		case step.Kind == sim.StepReset || step.Kind == sim.StepEndFrame:
			due, c.queue = c.queue, nil
		case step.Kind != sim.StepIn:
		case c.drops != nil && c.drops(c, m):
			step.Message = wire.NewStub(wire.In, m.Wrapped, 0, m.Recipient, m.Sequence, 0)
		case c.putsOff != nil && c.putsOff(c, m):
			c.queue = append(c.queue, step)
			continue
		case c.misreads != nil:
			if body := c.misreads(c, m.Body); body != nil {
				step.Message = new(wire.Build(body, m.Recipient, m.Sequence))
			}
		}
		if err := c.grossClient.Run(append(due, step), func(r *sim.Report) { r.Step = i; report(r) }); err != nil {
			return err
		}
	}
	return nil
}

func (c *mistaken) object(g sim.GUID) *sim.Object { return c.core.State().Object(g) }

func ofKind(kind string) func(*mistaken, *wire.Message) bool {
	return func(_ *mistaken, m *wire.Message) bool { return m.Name() == kind }
}

func lacksEthereal(_ *mistaken, m *wire.Message) bool {
	body, ok := m.Body.(*wire.SetState)
	return ok && body.State&wire.StateEthereal != 0
}

var onlyOwners = grossClient{reports: sim.FieldContainer | sim.FieldWielder, spoil: func(_ *grossClient, state *sim.State) {
	for i, o := range state.Objects {
		state.Objects[i] = sim.Object{GUID: o.GUID, Container: o.Container, Wielder: o.Wielder}
	}
	state.Lists, state.Equipment, state.Request = nil, nil, sim.Request{}
}}

// Each client's roots must include shown, and may include only others whose sentences are true of it.
var mistakenClients = map[string]struct {
	client mistaken
	shown  string
	others []string
}{
	"deletes at the frame's end":        {mistaken{putsOff: ofKind("DeleteObject")}, "delays/DeleteObject", []string{"destroys-on/advance", "misses/CreateObject"}},
	"sets stacks at the frame's end":    {mistaken{putsOff: ofKind("SetStackSize")}, "delays/SetStackSize", nil},
	"lacks a value of the state's enum": {mistaken{drops: lacksEthereal}, "misses/SetState", nil},
	"lacks a value of the item type's enum": {mistaken{drops: func(_ *mistaken, m *wire.Message) bool {
		return m.Description() != nil && m.Description().Weenie.ItemType&wire.TypeCaster != 0
	}}, "misses/CreateObject", []string{"misses/UpdateObject"}},
	"deletes only what is not in the world": {mistaken{drops: func(c *mistaken, m *wire.Message) bool {
		return m.Name() == "DeleteObject" && c.object(m.Subject) != nil && c.object(m.Subject).Cell != 0
	}}, "misses/DeleteObject", nil},
	"has no handler for drops, and reports only owners":    {mistaken{drops: ofKind("PutObjectIn3D"), grossClient: onlyOwners}, "ignores/PutObjectIn3D", nil},
	"has no handler for removals, and reports only owners": {mistaken{drops: ofKind("InventoryRemoveObject"), grossClient: onlyOwners}, "ignores/InventoryRemoveObject", nil},
	"drops only early positions": {mistaken{drops: func(c *mistaken, m *wire.Message) bool {
		return m.Name() == "UpdatePosition" && c.object(m.Subject) == nil
	}}, "drops-early-messages", nil},
	"drops early positions, and lacks a value of the state's enum": {mistaken{drops: func(c *mistaken, m *wire.Message) bool {
		return m.Name() == "UpdatePosition" && c.object(m.Subject) == nil || lacksEthereal(c, m)
	}}, "misses/SetState", []string{"drops-early-messages"}},
	"counts a stack one too high": {mistaken{misreads: func(_ *mistaken, body wire.Body) wire.Body {
		if b, ok := body.(*wire.SetStackSize); ok {
			wrong := *b
			wrong.Size++
			return &wrong
		}
		return nil
	}}, "wrong-stack/SetStackSize", []string{"misses/SetStackSize"}},
	"handles every message at the frame's end": {mistaken{putsOff: func(*mistaken, *wire.Message) bool { return true }}, "delays-messages", nil},
	"tests no stamp of a state": {mistaken{misreads: func(c *mistaken, body wire.Body) wire.Body {
		if b, ok := body.(*wire.SetState); ok && c.object(b.Object) != nil {
			newest := *b
			newest.Stamp = c.object(b.Object).Stamps[wire.ChannelState] + 1
			return &newest
		}
		return nil
	}}, "applies-stale-messages", nil},
	"loses a bit of the state, and wraps no stamps": {mistaken{bugs: []string{"stamp-no-wrap"}, misreads: func(_ *mistaken, body wire.Body) wire.Body {
		if b, ok := body.(*wire.SetState); ok {
			wrong := *b
			wrong.State &^= wire.StateGravity
			return &wrong
		}
		return nil
	}}, "wrong-state/SetState", []string{"stamps-do-not-wrap", "misses/SetState"}},
	"puts every item in the main pack": {mistaken{misreads: func(c *mistaken, body wire.Body) wire.Body {
		if b, ok := body.(*wire.PutObjInContainer); ok {
			wrong := *b
			wrong.Container = c.core.State().Player
			return &wrong
		}
		return nil
	}}, "wrong-owner/move-events", []string{"misses/PutObjInContainer", "leaves-list-entries"}},
	"takes a pickup for a delete": {mistaken{misreads: func(_ *mistaken, body wire.Body) wire.Body {
		if b, ok := body.(*wire.PickupEvent); ok {
			return &wire.DeleteObject{Object: b.Object, Instance: b.Instance}
		}
		return nil
	}}, "destroys-on/PickupEvent", []string{"applies-stale-messages", "lacks-an-object"}},
}

func TestARootIsTrueOfItsClient(t *testing.T) { // VRD-14
	for name, c := range mistakenClients {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, err := fuzz.Search(t.Context(), fuzz.Config{Seed: 1, Runs: 100, NewClient: c.client.start})
			require.NoError(t, err)
			_, roots := rootsOf(result)
			assert.Contains(t, roots, c.shown)
			for _, found := range result.Cases {
				f := found.Finding
				assert.Contains(t, append(c.others, c.shown), f.Root, f.Message)
				if strings.Contains(f.Message, "ends up gone") {
					assert.NotContains(t, f.Message, "is still")
				}
			}
		})
	}
}

// rubberBanding takes every position for the player, and keeps no state word.
type rubberBanding struct {
	mistaken
	player *wire.Position
}

func newRubberBanding(t *testing.T) sim.Client {
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	c := &rubberBanding{}
	c.core = core
	c.misreads = func(_ *mistaken, body wire.Body) wire.Body {
		if b, ok := body.(*wire.UpdatePosition); ok && b.Object == core.State().Player {
			c.player = &b.Position
		}
		if _, ok := body.(*wire.PlayerCreate); ok {
			c.player = nil
		}
		return nil
	}
	c.spoil = func(_ *grossClient, state *sim.State) {
		if o := state.Object(state.Player); o != nil {
			if o.State = 0; c.player != nil {
				o.Cell, o.Origin, o.Rotation = c.player.Cell, c.player.Origin, c.player.Rotation
			}
		}
	}
	return c
}

func rootsOnFile(t *testing.T, name string, client sim.Client) (roots []string) {
	for _, f := range playFile(t, name, client).Findings {
		if f.Level == invariants.Error {
			roots = append(roots, f.Root)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(roots)))
}

func TestRubberBandingHasItsOwnRoot(t *testing.T) { // VRD-14
	assert.Equal(t, []string{"moves-the-player-on-any-position", "wrong-state/CreateObject"}, rootsOnFile(t, "echo-under-wrong-root.jsonl", newRubberBanding(t)))
}

func TestAnUnrelatedMistakeIsNotTakenForTheRoot(t *testing.T) { // VRD-14
	log, err := replay.Parse("jump", []byte(`{"acreplay": 1, "names": {"player": "0x50000001", "rival": "0x50000002"}}
{"t": 0.1, "in": "PlayerCreate guid=player"}
{"in": "CreateObject guid=player behavior=Player cell=0xA9B40019 origin=84,7,94"}
{"in": "PlayerDescription"}
{"in": "CreateObject guid=rival behavior=Player cell=0xA9B40019 origin=80,7,94 stamps=movement:1"}
{"in": "UpdateMotion guid=rival stamp=1"}
{"t": 0.5, "in": "UpdatePosition guid=rival cell=0xA9B40019 origin=80,7,94 velocity=0,0,-1 stamp=1"}`))
	require.NoError(t, err)
	findings := playOn(t, log, "position-writes-velocity", "stamp-no-wrap").Findings
	require.Len(t, findings, 1)
	assert.Equal(t, "one-velocity-writer", findings[0].Root)
}

func TestAQuaternionAndItsNegativeAreOneRotation(t *testing.T) { // VRD-14
	assert.Empty(t, rootsOnFile(t, "negated-rotation.jsonl", newRubberBanding(t)))

	flipsWhatItSends := func(b wire.Body) wire.Body {
		if jump, ok := b.(*wire.Jump); ok {
			flipped := *jump
			flipped.Position.Rotation = mirror.Negated(jump.Position.Rotation)
			return &flipped
		}
		return b
	}
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	assert.Empty(t, rootsOnFile(t, "jump.jsonl", sending{core, flipsWhatItSends}))
}
