package fuzz_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// rewriting is the core as another client, which takes some kinds of message for others.
type rewriting struct {
	sim.Client
	instead map[string]wire.Body
}

func (c rewriting) Hello() sim.Hello { return sim.Hello{Reports: sim.FieldContainer} }

func (c rewriting) Run(steps []sim.Step, report func(*sim.Report)) error {
	steps = slices.Clone(steps)
	for i, step := range steps {
		if step.Message != nil && c.instead[step.Message.Name()] != nil {
			steps[i].Message = new(wire.Build(c.instead[step.Message.Name()], 0x50000001, 1))
		}
	}
	return c.Client.Run(steps, report)
}

func TestAClientMayForgetWhatIsInAClosedContainerAndNoOther(t *testing.T) { // INV-8, QUA-14
	// The player has gone on to use a door, so for retail the chest's listing opens nothing.
	const opened = `{"acreplay": 1, "names": {"player": "0x50000001", "chest": "0x80000010", "spear": "0x80000011", "door": "0x80000012"}}
{"t": 0.1, "in": "PlayerCreate guid=player"}
{"t": 0.1, "in": "CreateObject guid=player behavior=Player cell=0xA9B4001F origin=84,150,94"}
{"t": 0.2, "in": "CreateObject guid=chest behavior=Openable item_capacity=120 cell=0xA9B4001F origin=85,150,94"}
{"t": 0.5, "out": "Use item=door"}
{"t": 1.4, "in": "ViewContents container=chest items=spear"}
{"t": 1.4, "in": "CreateObject guid=spear container=chest"}
`
	play := func(text string, instead map[string]wire.Body) *replay.Result {
		path := filepath.Join(t.TempDir(), "chest.jsonl")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		log, err := replay.Open(path, replay.OpenOptions{})
		require.NoError(t, err)
		defer log.Close()
		result, err := replay.Play(log, rewriting{drive.CorrectCore(), instead}, replay.Options{})
		require.NoError(t, err)
		return result
	}
	opensOnAnyListing := map[string]wire.Body{"Use": &wire.CancelAttack{}}
	closed := play(opened+`{"t": 1.5, "in": "CloseGroundContainer container=chest"}`, opensOnAnyListing)
	assert.False(t, closed.Failed(), "%v", closed.Findings)
	assert.True(t, slices.ContainsFunc(closed.Findings, func(f invariants.Finding) bool { return f.GUID == 0x80000011 }), "the client did not forget the spear")

	losesTheSpear := map[string]wire.Body{"SetState": &wire.DeleteObject{Object: 0x80000011}}
	assert.True(t, play(opened+`{"t": 1.5, "in": "SetState guid=chest stamp=1"}`, losesTheSpear).Failed())
}
