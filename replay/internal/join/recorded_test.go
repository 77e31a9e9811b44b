package join_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay/internal/capture"
	"github.com/acreplay/acreplay/replay/internal/capture/container"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

func readCapture(t *testing.T, name string) log {
	t.Helper()
	var records log
	file := bytes.NewReader(shareddata.Read(t, "captures/"+name+".pcap"))
	_, err := capture.Read(file, container.Pcap, capture.Options{}, func(_ int, m capture.Message) (err error) {
		r := record.Record{Time: m.Time, Kind: record.In}
		if m.Outbound {
			r.Kind = record.Out
			r.Message, err = sim.Outbound(m.Data)
		} else {
			r.Message, err = sim.Inbound(m.Data)
		}
		records = append(records, r)
		return err
	})
	require.NoError(t, err)
	return records
}

// play returns the core's state after the prelude and the log.
func play(t *testing.T, records log) *sim.State {
	t.Helper()
	plan, _ := survey(records, 0)
	var steps []sim.Step
	for _, r := range plan.Prelude {
		steps = append(steps, sim.Step{Kind: sim.StepIn, Message: r.Message})
	}
	for i, r := range records {
		if i > 0 {
			steps = append(steps, sim.Step{Kind: sim.StepAdvance, Length: r.Time - records[i-1].Time})
		}
		if r.Kind == record.In {
			steps = append(steps, sim.Step{Kind: sim.StepIn, Message: plan.Renumber(message(r))})
		} else {
			steps = append(steps, sim.Step{Kind: sim.StepOut, Message: r.Message})
		}
	}
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	require.NoError(t, core.Run(steps, func(*sim.Report) {}))
	return core.State()
}

// The expected inventory comes from a second implementation of the rules.
func TestJoinedCaptureEndsAsExpected(t *testing.T) {
	type possession struct {
		Container, Wielder, Parent wire.GUID
		Location                   wire.EquipMask
		Stack                      uint32
	}
	var want struct {
		Player    wire.GUID
		Objects   map[wire.GUID]possession
		Lists     map[wire.GUID]struct{ Items []wire.GUID }
		Equipment []sim.Placement
	}
	require.NoError(t, json.Unmarshal(shareddata.Read(t, "captures/ace-armour-swap.final.json"), &want))

	state := play(t, readCapture(t, "ace-armour-swap"))
	objects := map[wire.GUID]possession{}
	for _, o := range state.Objects {
		if o.GUID != state.Player {
			objects[o.GUID] = possession{o.Container, o.Wielder, o.Parent, o.Location, o.Stack}
		}
	}
	assert.Equal(t, want.Player, state.Player)
	assert.Equal(t, want.Objects, objects)
	assert.Equal(t, want.Equipment, state.Equipment)
	require.Len(t, state.Lists, 1)
	assert.Equal(t, want.Lists[want.Player].Items, state.Lists[0].Items)
	assert.Empty(t, state.Lists[0].Packs)
	assert.Zero(t, state.HeldEvents)
}

func TestCapturesFromCharacterSelectionNeedNoPrelude(t *testing.T) {
	for name, player := range map[string]wire.GUID{"retail-academy": 0x501417CA, "ace-vlan-login": 0} {
		plan, _ := survey(readCapture(t, name), 0)
		assert.Equal(t, player, plan.Player, name)
		assert.Empty(t, plan.Prelude, name)
	}
}

func TestCaptureCanBeJoinedAnywhere(t *testing.T) {
	records := readCapture(t, "retail-academy")
	placed := 0
	for _, tenths := range []int{2, 4, 6, 8} {
		state := play(t, records[len(records)*tenths/10:])
		require.Equal(t, wire.GUID(0x501417CA), state.Player)
		assert.Zero(t, state.HeldEvents, "from %d tenths", tenths)
		for _, o := range state.Objects {
			if o.GUID == state.Player && o.Cell != 0 {
				placed++
			}
		}
	}
	assert.Equal(t, 4, placed, "runs in which the player is in the world")
}
