package protocol_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/process/protocol"
	"github.com/acreplay/acreplay/sim"
)

func newCore(t testing.TB) *sim.Core {
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	return core
}

// serve returns the core's answers to some requests.
func serve(t testing.TB, requests ...string) []string {
	var answers bytes.Buffer
	core := newCore(t)
	require.NoError(t, protocol.Serve(core, protocol.Greeting{Hello: core.Hello(), Saves: true}, strings.NewReader(strings.Join(requests, "\n")), &answers))
	return slices.Collect(strings.Lines(answers.String()))
}

// recording is the core, keeping its steps.
type recording struct {
	*sim.Core
	steps []sim.Step
}

func (r *recording) Run(steps []sim.Step, report func(*sim.Report)) error {
	r.steps = append(r.steps, steps...)
	return r.Core.Run(steps, report)
}

func scenarioSteps(t testing.TB, name string) []sim.Step {
	log, err := corpus.OpenScenario(name)
	require.NoError(t, err)
	client := &recording{Core: newCore(t)}
	_, err = replay.Play(log, client, replay.Options{})
	require.NoError(t, err)
	return client.steps
}

func TestStepsAndReportsSurviveTheRoundTrip(t *testing.T) {
	all := newCore(t).Hello().Reports
	collect := func(lines *[]string) func(*sim.Report) {
		return func(r *sim.Report) {
			line := fmt.Sprintf("%d %d %t %s", r.Step, r.Frame, r.Ended, r.AppendJSON(nil, all))
			for _, sent := range r.Sent {
				line += fmt.Sprintf(" %x", sent.Message.Bytes())
			}
			*lines = append(*lines, line)
		}
	}
	for _, scenario := range corpus.Scenarios() {
		steps := scenarioSteps(t, scenario.Name)
		var want []string
		require.NoError(t, newCore(t).Run(steps, collect(&want)))
		for _, piece := range []int{len(steps), 1} {
			var requests, got []string
			for part := range slices.Chunk(steps, piece) {
				requests = append(requests, string(protocol.AppendRun(nil, part, true)))
			}
			answers := protocol.Answers{Reports: all}
			for i, line := range serve(t, requests...) {
				reports, err := answers.Read([]byte(line), steps, i*piece, (i+1)*piece)
				require.NoError(t, err)
				for _, r := range reports {
					collect(&got)(&r)
				}
			}
			require.Equal(t, want, got, "%s, %d steps to a request", scenario.Name, piece)
		}
	}
}

func TestGreetingSurvivesTheRoundTrip(t *testing.T) {
	want := protocol.Greeting{Saves: true, Hello: sim.Hello{
		Name: "mine", Reports: sim.FieldStamps | sim.FieldLists, Unordered: sim.FieldLists, Inputs: []sim.InputKind{sim.InputUse},
		Outs: []string{}, Unsequenced: true, OrdersPackets: true, Idles: true, ChangesOnly: true,
	}}
	line, err := json.Marshal(want)
	require.NoError(t, err)
	got, err := protocol.ParseGreeting(line)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

const login = `{"reset":true},{"advance":0.04},{"in":"46f7000001000050"},{"end_frame":true}`

func TestWithoutCapabilitiesStatesAreWholeAndSentNamesItsStep(t *testing.T) {
	steps := scenarioSteps(t, "bow")
	steps = slices.DeleteFunc(steps, func(s sim.Step) bool { return s.Kind == sim.StepIdle || s.Kind == sim.StepState })
	input := slices.IndexFunc(steps, func(s sim.Step) bool { return s.Kind == sim.StepInput })
	require.Positive(t, input)
	answers := serve(t, string(protocol.AppendRun(nil, steps[:input], false)), string(protocol.AppendRun(nil, []sim.Step{{}, steps[input]}, false)),
		`{"op":"run","steps":[{"state":true},{"state":true}]}`)
	assert.Regexp(t, `^\{"states":\[\],"sent":\[\{"step":1,"out":"b1f7[0-9a-f]+"\}\]\}`, answers[1])

	var last struct {
		States []struct{ Objects map[string]any }
	}
	require.NoError(t, json.Unmarshal([]byte(answers[2]), &last))
	require.Len(t, last.States, 2)
	assert.Contains(t, last.States[1].Objects, "0x50000001")
	assert.Equal(t, last.States[0], last.States[1])
}

func TestNoticesWaitForTheNextState(t *testing.T) {
	steps := slices.DeleteFunc(scenarioSteps(t, "bow"), func(s sim.Step) bool { return s.Kind == sim.StepIdle || s.Kind == sim.StepState })
	answers := serve(t, string(protocol.AppendRun(nil, steps, false)), `{"op":"run","steps":[{"state":true}]}`)
	assert.Contains(t, answers[1], `"notices":[{`)
}

func TestABadRequestGetsAnErrorAndTheNextAnAnswer(t *testing.T) {
	for request, want := range map[string]string{
		`{"op":"run"`:                            "not valid JSON",
		`{"op":"dance"}`:                         "unknown op",
		`{"op":"run","steps":[{"in":"4"}]}`:      "step 0: a message is an even number",
		`{"op":"run","steps":[{"advance":-1}]}`:  "step 0: a time is",
		`{"op":"run","steps":[{"advance":"1"}]}`: "step 0: a time is",
	} {
		answers := serve(t, request, `{"op":"run","steps":[`+login+`,{"state":true}]}`)
		assert.Regexp(t, `^\{"error":".*`+want, answers[0])
		assert.Contains(t, answers[1], `"player":"0x50000001"`)
	}
}

func TestUnorderedPartsAreSortedAndRepeatedObjectsKeptApart(t *testing.T) {
	const state = `{"objects":{"1":{"stack":%d,"children":[5,6]}},"lists":{"1":{"items":[3,2]}},"equipment":[{"item":9},{"item":8}]}`
	answers := protocol.Answers{Reports: ^sim.Fields(0), Unordered: sim.FieldLists | sim.FieldEquipment}
	var stacks []uint32
	line := fmt.Appendf(nil, `{"states":[`+state+","+state+","+state+"]}", 4, 4, 7)
	reports, err := answers.Read(line, slices.Repeat([]sim.Step{{Kind: sim.StepState}}, 3), 0, 3)
	require.NoError(t, err)
	for _, r := range reports {
		stacks = append(stacks, r.Objects[0].Stack)
		assert.Equal(t, []sim.GUID{5, 6}, r.Objects[0].Children)
		assert.Equal(t, []sim.GUID{2, 3}, r.Lists[0].Items)
		assert.Equal(t, []sim.Placement{{Item: 8}, {Item: 9}}, r.Equipment)
	}
	assert.Equal(t, []uint32{4, 4, 7}, stacks)
}

// longIdle matches a request that is within its rights to take hours.
var longIdle = regexp.MustCompile(`"frames"\s*:\s*\d{4}`)

func FuzzRequest(f *testing.F) {
	f.Add(protocol.HelloRequest + `{"op":"save"}` + "\n" + `{"op":"restore","saved":"AAAA"}`)
	f.Add(`{"op":"run","steps":[` + login + `,{"idle":1,"frames":30},{"input":{"kind":"jump","down":true}},{"out":"b1f7"},{"state":true}]}`)
	f.Add(string(protocol.AppendRun(nil, scenarioSteps(f, "short-run"), true)))
	f.Fuzz(func(t *testing.T, requests string) {
		if longIdle.MatchString(requests) {
			t.Skip()
		}
		for _, answer := range serve(t, requests) {
			assert.True(t, json.Valid([]byte(answer)), answer)
		}
	})
}

func TestAnAnswerMayBeSpelledInAnyWayThatJSONAllows(t *testing.T) {
	const state = `{ "\u006fbjects" : { "0x00000001" : { "stack" : 4 } , "2":{"stack":4} } , "later" : [ {"objects": "}"} ] , "lists" : null }`
	answers := protocol.Answers{Reports: protocol.Plain}
	steps := slices.Repeat([]sim.Step{{Kind: sim.StepState}}, 2)
	whole := "{\t\"error\": null, \"states\" : [ " + state + " , " + state + " ] }"
	reports, err := answers.Read([]byte(whole), steps, 0, 2)
	require.NoError(t, err)
	for _, r := range reports {
		require.Len(t, r.Objects, 2)
		assert.Equal(t, []uint32{1, 4, 2, 4}, []uint32{uint32(r.Objects[0].GUID), r.Objects[0].Stack, uint32(r.Objects[1].GUID), r.Objects[1].Stack})
	}
	for cut := 1; cut < len(whole); cut++ {
		_, err := answers.Read([]byte(whole[:cut]), steps, 0, 2)
		require.ErrorContains(t, err, "not valid JSON", whole[:cut])
	}
	for _, bad := range []string{whole + "}", whole + "\x00", strings.Replace(whole, " ] }", ", ] }", 1), strings.Replace(whole, "null }", "nullx }", 1)} {
		_, err := answers.Read([]byte(bad), steps, 0, 2)
		require.ErrorContains(t, err, "not valid JSON", bad)
	}
}
