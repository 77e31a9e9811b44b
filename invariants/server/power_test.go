package server_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// changesFlag is raised by 'make power'.
var changesFlag = flag.Int("changes", 150, "how many changes of one message to try on each kind of play")

// change alters one thing that a server said. It returns the records that stand in for one, or nil if it does not apply.
type change struct {
	name  string
	apply func(r replay.Record) []replay.Record
}

func dropping[T any](name string) change {
	return change{"no " + name, func(r replay.Record) []replay.Record {
		if _, is := r.Message.Body.(*T); !is {
			return nil
		}
		r.Message = wire.NewStub(wire.In, false, 0, 0, 0, 0) // so that no number is missing
		return []replay.Record{r}
	}}
}

func resizing(by int) change {
	return change{fmt.Sprintf("a size or a price %+d", by), func(r replay.Record) []replay.Record {
		size := 0
		r.Message = r.Message.Rewritten(func(m *wire.Message) {
			switch body := m.Body.(type) {
			case *wire.SetStackSize:
				size = int(body.Size) + by
				body.Size = uint32(size)
			case *wire.CreateObject:
				if body.Weenie.Stack > 0 {
					size = int(body.Weenie.Stack) + by
					body.Weenie.Stack = uint16(size)
				}
			}
		})
		if size <= 0 {
			return nil
		}
		return []replay.Record{r}
	}}
}

const otherGUID = 0x8FFFFFF0

var changes = []change{
	dropping[wire.InventoryRemoveObject]("InventoryRemoveObject"), dropping[wire.DeleteObject]("DeleteObject"),
	dropping[wire.CreateObject]("CreateObject"), dropping[wire.SetStackSize]("SetStackSize"),
	resizing(+1), resizing(-1), resizing(+100), resizing(-100),
	{"a new stack twice", func(r replay.Record) []replay.Record {
		if _, is := r.Message.Body.(*wire.CreateObject); !is {
			return nil
		}
		twin := r
		twin.Message = r.Message.Rewritten(func(m *wire.Message) { m.Body.(*wire.CreateObject).Object = otherGUID })
		return []replay.Record{r, twin}
	}},
}

// answersIn returns the places of the messages that come within so long after a request of the client's that can move items.
func answersIn(records []replay.Record, within time.Duration) (places []int) {
	askedAt, player := -time.Hour, wire.GUID(0)
	for i, r := range records {
		_, isAccept := r.Message.Body.(*wire.AcceptOffer)
		_, isSplit := r.Message.Body.(*wire.StackableSplitToWield)
		_, isTeleport := r.Message.Body.(*wire.PlayerTeleport) // a bot is stocked after one, by commands that are not recorded
		if login, is := r.Message.Body.(*wire.PlayerCreate); is {
			player = login.Player
		}
		switch d := r.Message.Description(); {
		case d != nil && d.Weenie.Wielder != 0 && d.Weenie.Wielder != player: // what another player wields answers nothing
		case isAccept || isSplit || r.Message.Is(wire.Request|wire.Order):
			askedAt = r.Time
		case r.Message.EndsSession() || isTeleport:
			askedAt = -time.Hour
		case r.Kind == replay.RecordIn && r.Time-askedAt <= within && !r.Message.IsRoutine():
			places = append(places, i)
		}
	}
	return places
}

// totals returns how much of each class the core's player has two seconds after a record, or else at the session's end.
func totals(t *testing.T, records []replay.Record, place int) map[uint32]int {
	from, to := place, place
	for from > 0 && !records[from-1].Message.EndsSession() {
		from--
	}
	for to < len(records) && records[to].Time <= records[place].Time+2*time.Second && !records[to].Message.EndsSession() {
		to++
	}
	classes := map[sim.GUID]uint32{}
	for _, r := range records[from:to] {
		if d := r.Message.Description(); d != nil {
			classes[d.Object] = d.Weenie.Class
		}
	}
	state, err := replay.StateAt(replay.NewLog("changed", replay.Header{}, records[from:to]), drive.CorrectCore(), records[to-1].Time, replay.Options{})
	require.NoError(t, err)
	byClass := map[uint32]int{}
	for _, o := range state.Objects {
		if pack := state.Object(o.Container); o.Wielder == state.Player || o.Container == state.Player || pack != nil && pack.Container == state.Player {
			byClass[classes[o.GUID]] += max(int(o.Stack), 1)
		}
	}
	return byClass
}

// judge takes the logs of some players, who have played together by one clock.
func judge(logs [][]replay.Record) server.Verdict {
	j := server.NewJudge(server.Options{Compare: &dupes.Options{SameClock: true}})
	for n, records := range logs {
		client := j.Add(dupes.Source{Among: len(logs), Index: n})
		for i := range records {
			j.Take(client, records[i].Entry())
		}
	}
	return j.Finish()
}

func hasError(logs [][]replay.Record) bool {
	return slices.ContainsFunc(judge(logs).Findings, func(f rule.Finding) bool { return f.Level == rule.Error })
}

// power tries changes that alter a total, at random, and returns the share for which the server is blamed.
// Each play holds the logs of those who took part, of which one is changed.
func power(t *testing.T, plays [][][]replay.Record) float64 {
	type trial struct {
		play, log, place int
		change
	}
	var trials []trial
	for play, logs := range plays {
		require.False(t, hasError(logs), "play %d is healthy", play)
		for n, records := range logs {
			for _, place := range answersIn(records, 1500*time.Millisecond) {
				for _, c := range changes {
					trials = append(trials, trial{play, n, place, c})
				}
			}
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(trials), func(i, j int) { trials[i], trials[j] = trials[j], trials[i] })
	var tried, found rule.Counts
	all, caught := 0, 0
	for _, trial := range trials {
		logs := slices.Clone(plays[trial.play])
		records := logs[trial.log]
		instead := trial.apply(records[trial.place])
		if instead == nil {
			continue
		}
		changed := slices.Concat(records[:trial.place], instead, records[trial.place+1:])
		if maps.Equal(totals(t, records, trial.place), totals(t, changed, trial.place)) {
			continue
		}
		all++
		tried.Add(trial.name, 1)
		if logs[trial.log] = changed; hasError(logs) {
			caught++
			found.Add(trial.name, 1)
		} else {
			t.Logf("missed: play %d, log %d at %.2f s, %s: %.90v", trial.play+1, trial.log+1, records[trial.place].Time.Seconds(), trial.name, records[trial.place].Message)
		}
		if all == *changesFlag {
			break
		}
	}
	for _, c := range changes {
		t.Logf("%s: %d of %d", c.name, found[c.name], tried[c.name])
	}
	t.Logf("found %d of %d, %.1f%%", caught, all, 100*float64(caught)/float64(all))
	require.GreaterOrEqual(t, all, 100)
	return float64(caught) / float64(all)
}

// messagesOf returns a log's messages in the order in which they were made.
func messagesOf(t *testing.T, log *replay.Log) []replay.Record {
	records, _, err := log.Records()
	require.NoError(t, err)
	records = record.EmissionOrder(slices.DeleteFunc(records, func(r replay.Record) bool { return r.Message == nil }))
	for i := range records {
		records[i].Emission, records[i].ID = record.Emission{}, 0
	}
	return records
}

func TestOneChangedMessageIsFoundInRecordedPlay(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("../../testdata/bots/healthy/*.acr")
	require.NoError(t, err)
	var plays [][][]replay.Record
	for _, path := range paths {
		log, err := replay.Open(path, replay.OpenOptions{})
		require.NoError(t, err)
		plays = append(plays, [][]replay.Record{messagesOf(t, log)})
		require.NoError(t, log.Close())
	}
	assert.GreaterOrEqual(t, power(t, plays), 0.90)
}
