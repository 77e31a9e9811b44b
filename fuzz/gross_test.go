package fuzz_test

import (
	"cmp"
	"encoding/hex"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// plainReports is what a first adapter might fill in. It has no stamps.
const plainReports = sim.FieldContainer | sim.FieldWielder | sim.FieldLocation | sim.FieldStack | sim.FieldParent | sim.FieldCell |
	sim.FieldOrigin | sim.FieldRotation | sim.FieldVelocity | sim.FieldState | sim.FieldLists | sim.FieldEquipment | sim.FieldRequest

// grossClient is the correct core behind an adapter with one gross fault.
type grossClient struct {
	core *sim.Core
	// reports is plainReports if it is 0.
	reports sim.Fields
	// ignored is the kind of message that never reaches the core.
	ignored string
	// spoil changes each whole state. home is where the player first stood.
	spoil func(c *grossClient, state *sim.State)
	home  *sim.Object
}

func (c *grossClient) Hello() sim.Hello {
	return sim.Hello{Name: "gross", Reports: cmp.Or(c.reports, plainReports)}
}

func (c *grossClient) Run(steps []sim.Step, report func(*sim.Report)) error {
	for i, step := range steps {
		switch step.Kind {
		case sim.StepState:
			state := c.core.State()
			if c.spoil != nil {
				c.spoil(c, state)
			}
			report(&sim.Report{State: *state, Step: i})
			continue
		case sim.StepReset:
			c.home = nil
		case sim.StepIn:
			if m := step.Message; m.Name() == c.ignored {
				step.Message = wire.NewStub(wire.In, m.Wrapped, 0, m.Recipient, m.Sequence, 0) // an event still uses up its number
			}
		default:
		}
		if err := c.core.Run([]sim.Step{step}, func(*sim.Report) {}); err != nil {
			return err
		}
	}
	return nil
}

func hiding(hidden func(state *sim.State, o *sim.Object) bool) func(*grossClient, *sim.State) {
	return func(_ *grossClient, state *sim.State) {
		state.Objects = slices.DeleteFunc(state.Objects, func(o sim.Object) bool { return hidden(state, &o) })
	}
}

func stayingHome(c *grossClient, state *sim.State) {
	if player := state.Object(state.Player); player != nil {
		c.home = cmp.Or(c.home, new(*player))
		player.Cell, player.Origin = c.home.Cell, c.home.Origin
	}
}

// rootsOf returns the roots of a search's errors, and of its errors and warnings.
func rootsOf(result *fuzz.Result) (failing, all []string) {
	for _, c := range result.Cases {
		if all = append(all, c.Finding.Root); c.Finding.Level == invariants.Error {
			failing = append(failing, c.Finding.Root)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(failing))), slices.Compact(slices.Sorted(slices.Values(all)))
}

func searchGross(t *testing.T, fault grossClient) *fuzz.Result {
	result, err := fuzz.Search(t.Context(), fuzz.Config{Seed: 1, Runs: 400, NewClient: func() (sim.Client, error) {
		client := fault
		client.core = drive.CorrectCore()
		return &client, nil
	}})
	require.NoError(t, err)
	return result
}

func TestGrossFaultsFailASearch(t *testing.T) { // VRD-1, VRD-2, VRD-4
	faults := map[string]grossClient{
		"loses/wielded":        {spoil: hiding(func(s *sim.State, o *sim.Object) bool { return o.Wielder == s.Player })},
		"lacks-the-player":     {spoil: hiding(func(s *sim.State, o *sim.Object) bool { return o.GUID == s.Player })},
		"misplaces-the-player": {spoil: stayingHome},
		"knows-no-objects":     {spoil: hiding(func(*sim.State, *sim.Object) bool { return true })},
	}
	for _, kind := range []string{
		"PlayerCreate", "CreateObject", "UpdateObject", "DeleteObject", "UpdatePosition", "PositionAndMovement", "VectorUpdate", "SetState",
		"ParentEvent", "PickupEvent", "PlayerDescription", "PutObjInContainer", "WieldObject", "PutObjectIn3D", "InventoryRemoveObject",
		"SetStackSize", "ViewContents", "CloseGroundContainer", "InventoryServerSaveFailed", "PublicUpdatePropertyInstanceId", "PublicUpdatePropertyInt",
	} {
		faults["ignores/"+kind] = grossClient{ignored: kind}
	}
	var withOneRoot atomic.Int32
	t.Run("each", func(t *testing.T) {
		for name, fault := range faults {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				failing, all := rootsOf(searchGross(t, fault))
				if name == "knows-no-objects" {
					name = "ignores/CreateObject" // from outside the two look alike
				}
				assert.Contains(t, failing, name)
				assert.LessOrEqual(t, len(all), 3, all)
				if len(all) == 1 {
					withOneRoot.Add(1)
				}
				t.Log(all)
			})
		}
	})
	assert.Greater(t, int(withOneRoot.Load()), len(faults)*2/3)
}

func TestTheAdapterOfTheGrossFaultsIsFair(t *testing.T) {
	assert.Empty(t, searchGross(t, grossClient{}).Cases)
}

// miscounting gives each report a number of times.
type miscounting struct {
	grossClient
	times int
}

func (c *miscounting) Run(steps []sim.Step, report func(*sim.Report)) error {
	return c.grossClient.Run(steps, func(r *sim.Report) {
		for range c.times {
			report(r)
		}
	})
}

func TestAClientMustReportOnceForEachStateStep(t *testing.T) { // VRD-10
	log, err := corpus.OpenScenario("bow")
	require.NoError(t, err)
	for times, want := range map[int]string{0: "too few reports", 2: "too many reports"} {
		result, err := replay.Play(log, &miscounting{grossClient{core: drive.CorrectCore()}, times}, replay.Options{})
		require.NoError(t, err)
		require.True(t, result.Failed())
		assert.Contains(t, result.Findings[0].Message, want)
	}
}

// sending is the core behind an adapter that changes what it sends.
type sending struct {
	*sim.Core
	change func(wire.Body) wire.Body
}

func (c sending) Hello() sim.Hello {
	hello := c.Core.Hello()
	hello.Reference, hello.Reports = false, plainReports|sim.FieldSent
	return hello
}

func (c sending) Run(steps []sim.Step, report func(*sim.Report)) error {
	return c.Core.Run(steps, func(r *sim.Report) {
		for i, sent := range r.Sent {
			m := sent.Message
			r.Sent[i].Message = wire.NewAction(m.Sequence, c.change(m.Body))
		}
		report(r)
	})
}

func playFile(t *testing.T, name string, client sim.Client) *replay.Result {
	log, err := replay.Open(filepath.Join("testdata", name), replay.OpenOptions{})
	require.NoError(t, err)
	defer log.Close()
	result, err := replay.Play(log, client, replay.Options{})
	require.NoError(t, err)
	return result
}

func TestAClientThatStaysBehindAfterATeleportFails(t *testing.T) { // VRD-2
	assert.Empty(t, playFile(t, "ignored-teleport.jsonl", &grossClient{core: drive.CorrectCore()}).Findings)
	assert.True(t, playFile(t, "ignored-teleport.jsonl", &grossClient{core: drive.CorrectCore(), spoil: stayingHome}).Failed())
}

func TestWhatAClientSendsIsChecked(t *testing.T) { // VRD-2
	assert.False(t, playFile(t, "jump.jsonl", sending{drive.CorrectCore(), func(b wire.Body) wire.Body { return b }}).Failed())
	assert.True(t, playFile(t, "jump.jsonl", sending{drive.CorrectCore(), func(b wire.Body) wire.Body {
		if jump, ok := b.(*wire.Jump); ok {
			return &wire.Jump{Extent: jump.Extent, Position: jump.Position}
		}
		return b
	}}).Failed())
}

func TestAMessageInHexReachesTheClient(t *testing.T) { // VRD-8
	recorder := &drive.Recorder{Greeting: sim.Hello{Reports: plainReports}}
	playFile(t, "corpse-position.jsonl", recorder)
	assert.True(t, slices.ContainsFunc(recorder.Steps, func(s sim.Step) bool {
		return s.Kind == sim.StepIn && hex.EncodeToString(s.Message.Bytes()) == "db020000000e0000001900da330000a8423333e340000070420000803f000000000000000000000000"
	}))
}

func TestAShortSearchReachesTheRareSituations(t *testing.T) {
	const searches = 10
	missed := map[string]int{}
	for seed := range uint64(searches) {
		result, err := fuzz.Search(t.Context(), fuzz.Config{Seed: seed, Runs: 300, NewClient: func() (sim.Client, error) {
			return &grossClient{core: drive.CorrectCore()}, nil
		}})
		require.NoError(t, err)
		for _, name := range result.Unreached {
			missed[name]++
		}
	}
	assert.Less(t, missed["DeleteObject is for an older instance"], searches/4)
	assert.Less(t, missed["UpdateObject replaces its object"], searches/4)
}

func TestRareRacesAreNoErrorsOfTheCore(t *testing.T) { // ORD-6
	for _, name := range []string{"late-update-rewields.jsonl", "parent-deleted-first.jsonl", "expires-before-its-pack.jsonl", "list-of-no-vendor.jsonl"} {
		assert.False(t, playFile(t, filepath.Join("races", name), drive.CorrectCore()).Failed(), name)
	}
}
