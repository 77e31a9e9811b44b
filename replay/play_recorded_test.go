package replay_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

func academyRecords(t *testing.T) []replay.Record {
	t.Helper()
	log, err := replay.Open(shareddata.Path(t, "captures/retail-academy.pcap"), replay.OpenOptions{})
	require.NoError(t, err)
	defer log.Close()
	records, err := log.Joined(0)
	require.NoError(t, err)
	return records
}

// recording returns a login and then the lines, each "seconds in|out message".
func recording(t *testing.T, lines ...string) []replay.Record {
	t.Helper()
	text := `{"acreplay": 1, "names": {"player": "0x50000001", "rat": "0x80000001"}}` + "\n"
	for _, line := range append([]string{
		"0 in PlayerCreate guid=player", "0 in CreateObject guid=player cell=0xA9B40100 state=Gravity", "0 in PlayerDescription",
	}, lines...) {
		part := strings.SplitN(line, " ", 3)
		text += fmt.Sprintf(`{"t": %s, %q: %q}`+"\n", part[0], part[1], part[2])
	}
	log, err := replay.Parse("recording", []byte(text))
	require.NoError(t, err)
	records, _, err := log.Records()
	require.NoError(t, err)
	return records
}

// choosy is the core, taking only some outbound messages.
type choosy struct {
	sim.Client
	outs []string
}

func (c choosy) Hello() sim.Hello {
	hello := c.Client.Hello()
	hello.Outs = c.outs
	return hello
}

func playRecording(t *testing.T, h replay.Header, records []replay.Record, outs ...string) *replay.Result {
	t.Helper()
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	result, err := replay.Play(replay.NewLog("recording", h, records), choosy{core, outs}, replay.Options{})
	require.NoError(t, err)
	return result
}

func ofRecordedClient(r *replay.Result) []invariants.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f invariants.Finding) bool { return f.Fault != invariants.RecordedFault })
}

func TestARecordedClientsFaultIsOneFindingForEachKindOfMessage(t *testing.T) {
	records := recording(t,
		"1 out AutonomousPosition cell=0xA9B40100 grounded=false", "2 out AutonomousPosition cell=0xA9B40100 grounded=false")
	want := []invariants.Finding{{
		Rule: "sent-in-the-air", Level: invariants.Warning, Fault: invariants.RecordedFault, Cause: "sent-in-the-air/AutonomousPosition/contact",
		Root: "sent-in-the-air/AutonomousPosition/contact", Time: time.Second, Record: 4, GUID: 0x50000001, Count: 2,
		Message: "AutonomousPosition (action 1, 1.00 s) has no ground contact at 0xA9B40100 (0.00, 0.00, 0.00); retail reports only from the ground",
	}}
	assert.Equal(t, want, ofRecordedClient(playRecording(t, replay.Header{}, records)))
	assert.Equal(t, want, ofRecordedClient(playRecording(t, replay.Header{Shrunk: true}, records)), "shrunk")
	assert.Equal(t, want, ofRecordedClient(playRecording(t, replay.Header{}, records, "Jump")), "not given to the client")
	for _, order := range []replay.Order{replay.OrderWire, replay.OrderLoss, replay.OrderHostile} {
		assert.Empty(t, ofRecordedClient(playRecording(t, replay.Header{Order: order}, records)), order)
	}
}

// withPositionMoved returns a changed copy of a MoveToState or an AutonomousPosition.
func withPositionMoved(m *wire.Message, move func(*wire.Position)) *wire.Message {
	if keys, ok := m.Body.(*wire.MoveToState); ok {
		changed := *keys
		move(&changed.Position)
		return wire.NewAction(m.Sequence, &changed)
	}
	changed := *m.Body.(*wire.AutonomousPosition)
	move(&changed.Position)
	return wire.NewAction(m.Sequence, &changed)
}

func TestOnePositionALandblockOffIsAnErrorThatNamesIt(t *testing.T) {
	academy := academyRecords(t)
	moves := map[string]func(*wire.Position){
		"x":      func(p *wire.Position) { p.Origin[0] += 192 },
		"y":      func(p *wire.Position) { p.Origin[1] -= 192 },
		"cell x": func(p *wire.Position) { p.Cell -= 1 << 24 },
		"cell y": func(p *wire.Position) { p.Cell += 1 << 16 },
	}
	// The player is in the academy at first, and outdoors after its last teleport.
	for where, from := range map[string]time.Duration{"indoors": 100 * time.Second, "outdoors": 790 * time.Second} {
		for _, name := range []string{"AutonomousPosition", "MoveToState"} {
			for how, move := range moves {
				t.Run(where+" "+name+" "+how, func(t *testing.T) {
					records := slices.Clone(academy)
					at := slices.IndexFunc(records, func(r replay.Record) bool {
						return r.Kind == replay.RecordOut && r.Time > from && r.Message.Name() == name
					})
					m := withPositionMoved(records[at].Message, move)
					records[at].Message = m
					named := fmt.Sprintf("%s (action %d, %.2f s)", name, m.Sequence, records[at].Time.Seconds())

					findings := ofRecordedClient(playRecording(t, replay.Header{}, records[:min(at+200, len(records))]))
					require.NotEmpty(t, findings)
					assert.Equal(t, invariants.Error, findings[0].Level)
					assert.Contains(t, findings[0].Message, named)
					if where == "outdoors" && len(how) == 1 {
						assert.Equal(t, "sent-position-in-cell", findings[0].Rule)
						assert.Equal(t, records[at].ID, findings[0].Record)
					} else {
						assert.Equal(t, "sent-position-leaps", findings[0].Rule)
					}
				})
			}
		}
	}
}

func TestRetailBreaksNoRuleAndTheCoreForeseesItsPoses(t *testing.T) {
	result := playRecording(t, replay.Header{}, academyRecords(t))
	assert.Empty(t, ofRecordedClient(result))
	d := result.Drift
	require.NotNil(t, d)
	assert.Equal(t, []int{1762, 709, 350}, []int{d.Player.Count, d.Turning.Count, d.Others.Count})
	for _, c := range []struct {
		name               string
		got                invariants.Spread
		median, p90, digit float64
	}{
		{"player, metres", d.Player.StaysMetres, 0.57, 2.38, 0.01},
		{"player, degrees", d.Player.StaysDegrees, 0, 38.7, 0.1},
		{"turning, degrees", d.Turning.StaysDegrees, 21.6, 60.2, 0.1},
		{"others, metres", d.Others.StaysMetres, 0.01, 2.54, 0.01},
		{"others, degrees", d.Others.StaysDegrees, 0, 81, 1},
	} {
		assert.InDelta(t, c.median, c.got.Median, c.digit/2, c.name)
		assert.InDelta(t, c.p90, c.got.P90, c.digit/2, c.name)
	}
	assert.LessOrEqual(t, d.Player.Metres.Median, 0.16)
	assert.LessOrEqual(t, d.Player.Metres.P90, 0.85)
	assert.LessOrEqual(t, d.Player.Degrees.P90, 5.0)
}

func TestDriftOfABodyThatNothingMoves(t *testing.T) {
	records := recording(t,
		"1 out AutonomousPosition cell=0xA9B40100", "2 out AutonomousPosition cell=0xA9B40100 origin=3,4,9 heading=330")
	text, err := json.Marshal(playRecording(t, replay.Header{}, records).Drift.Player)
	require.NoError(t, err)
	assert.JSONEq(t, `{"count": 1, "metres": {"median": 5, "p90": 5}, "degrees": {"median": 30, "p90": 30},
		"stays_metres": {"median": 5, "p90": 5}, "stays_degrees": {"median": 30, "p90": 30}}`, string(text))
	assert.Nil(t, playRecording(t, replay.Header{Shrunk: true}, records).Drift)
	assert.Nil(t, playRecording(t, replay.Header{}, records[:4]).Drift)
}

func TestWhereDriftIsMeasured(t *testing.T) {
	const (
		report = "2 out AutonomousPosition cell=0xA9B40100"
		rat    = "2 in UpdatePosition guid=rat cell=0xA9B40100 stamp=1"
		placed = "2 in UpdatePosition guid=player cell=0xA9B40100 stamp=1"
	)
	for name, c := range map[string]struct {
		lines          []string
		player, others int
	}{
		"at a sample":                      {[]string{report}, 2, 0},
		"past an action that is not given": {[]string{"2 out LoginComplete", report}, 2, 0},
		"past the server's echo":           {[]string{placed, report}, 2, 0},
		"not after a gap":                  {[]string{"2 out LoginComplete seq=9", report, report}, 2, 0},
		"not after a teleport":             {[]string{placed + " teleport=1", report, report + " teleport=1"}, 1, 0},
		"not after a forced position":      {[]string{placed + " force_position=1", report + " force_position=1"}, 1, 0},
		"not at an invalid sample":         {[]string{report + " rotation=0,0,0,0"}, 1, 0},
		"at another's position":            {[]string{rat, rat}, 1, 1},
		"not in the air":                   {[]string{rat + " grounded=false"}, 1, 0},
		"not at another's teleport":        {[]string{rat + " teleport=1"}, 1, 0},
		"not far from the player":          {[]string{report + " origin=-2,0,0", rat}, 2, 0},
		"not when it comes into the world": {[]string{"2 in PickupEvent guid=rat stamp=1", rat + "0"}, 1, 0},
	} {
		lines := append([]string{"0 in CreateObject guid=rat cell=0xA9B40100 origin=95,0,0", report, report}, c.lines...)
		d := playRecording(t, replay.Header{}, recording(t, lines...), "AutonomousPosition").Drift
		assert.Equal(t, []int{c.player, c.others}, []int{d.Player.Count, d.Others.Count}, name)
	}
}
