package invariants_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/process/protocol"
	"github.com/acreplay/acreplay/sim"
)

// scripted is a client that gives one answer to everything but a reset.
type scripted struct {
	hello  sim.Hello
	answer []byte
}

func (s scripted) Hello() sim.Hello { return s.hello }

func (s scripted) Run(steps []sim.Step, report func(*sim.Report)) error {
	answers := protocol.Answers{Reports: s.hello.Reports}
	answer := s.answer
	if steps[0].Kind == sim.StepReset {
		answer = []byte(`{"states":[{"objects":{}}]}`)
	}
	reports, err := answers.Read(answer, steps, 0, len(steps))
	for i := range reports {
		report(&reports[i])
	}
	return err
}

// judgeAnswer checks an answer to a login, a state step, three idle frames (step 3) and another state step.
func judgeAnswer(t testing.TB, answer string) ([]invariants.Finding, error) {
	hello := newCore(t).Hello()
	hello.Reference = false
	created, err := sim.Inbound([]byte{0x46, 0xf7, 0, 0, 1, 0, 0, 0x50})
	require.NoError(t, err)
	driver, judge := drive.New(scripted{hello, []byte(answer)}), invariants.NewJudge(hello)
	require.NoError(t, driver.Run([]sim.Step{{Kind: sim.StepReset}, {Kind: sim.StepState}}, judge))
	err = driver.Run([]sim.Step{
		{Kind: sim.StepAdvance}, {Kind: sim.StepIn, Message: created}, {Kind: sim.StepState},
		{Kind: sim.StepIdle, Length: 40 * time.Millisecond, Frames: 3}, {Kind: sim.StepState},
	}, judge)
	judge.Finish(invariants.End{Excuses: invariants.NoExcuses{}}, nil)
	judge.Mirror().Hash()
	return judge.Findings(nil), err
}

const empty = `{"player":"0x50000001","objects":{}}`

func between(states string) string { return `{"states":[` + empty + `,` + states + `]}` }

func idle(frame int) string { return fmt.Sprintf(`{"changes":true,"idle_step":3,"frame":%d},`, frame) }

var wrongAnswers = map[string]string{
	`{"states":[` + empty + `]}`:                                  "has 1 entries, but there were 2 state steps",
	between(empty + "," + empty):                                  "no state step asked for it",
	between(`{"objects":{"0x1":{},"1":{}}}`):                      "0x00000001: the state has this guid twice",
	between(`{"objects":{"1":{}},"objects":{"1":{}}}`):            "the state has this guid twice",
	between(`{"objects":{},"lists":{"1":{},"1":{}}}`):             "lists: 0x00000001: the state has this guid twice",
	between(`{"objects":{"0":{}}}`):                               "the guid 0 stands for none",
	between(`{"objects":{"1":null}}`):                             "leave out an object that is not known",
	between(`{"objects":[]}`):                                     "keys are guids",
	between(`{"objects":{"1":{"origin":[1,2]}}}`):                 "origin: want a list of 3",
	between(`{"objects":{"1":{"origin":[NaN,2,3]}}}`):             "null for NaN",
	between(`{"objects":{"1":{"container":-5}}}`):                 `container: "-5" is neither`,
	between(`{"objects":{"1":{"stamps":[65536]}}}`):               "above 65535",
	between(idle(3) + empty):                                      "has no such frame",
	between(idle(-1) + empty):                                     "has no such frame",
	between(idle(2) + idle(1) + empty):                            "names frame 1 after frame 2",
	between(idle(1) + idle(1) + empty):                            "names frame 1 after frame 1",
	`{"states":[` + idle(0) + empty + `]}`:                        "not the next idle step",
	`{"states":[],"sent":[{"step":5,"out":"00"}]}`:                "names step 5",
	`{"error":"no \"room\"","states":[` + empty + `]}`:            `the error "no \"room\""`,
	`{"states":[` + empty + "," + empty + `]}{"states":["more"]}`: "not valid JSON",
}

func TestAWrongAnswerIsAnErrorAndNoFinding(t *testing.T) {
	for answer, want := range wrongAnswers {
		findings, err := judgeAnswer(t, answer)
		assert.ErrorContains(t, err, want, answer)
		assert.Empty(t, findings, answer)
	}
}

func TestAbsurdStatesAreTheClientsFault(t *testing.T) {
	var crowd []string
	for i := range 2000 {
		crowd = append(crowd, fmt.Sprintf(`"%d":{"parent":7,"container":7,"wielder":"0x50000001","cell":0}`, i+10))
	}
	for _, objects := range []string{
		strings.Join(crowd, ",") + `,"7":{"parent":0,"cell":1}`,
		`"1":{"parent":2,"container":2,"children":[2,2]},"2":{"parent":1,"container":1,"children":[1]}`,
		`"1":{"parent":1,"container":1,"cell":1,"origin":[1e99,0,0]}`,
	} {
		state := `{"player":"0x50000001","objects":{` + objects + `}}`
		for _, second := range []string{state, empty} {
			findings, err := judgeAnswer(t, `{"states":[`+state+`,`+second+`]}`)
			require.NoError(t, err)
			require.NotEmpty(t, findings)
			assert.Equal(t, invariants.ClientFault, findings[0].Fault, findings[0])
		}
	}
}

func FuzzAnswer(f *testing.F) {
	for answer := range wrongAnswers {
		f.Add(answer)
	}
	f.Add(between(idle(0) + `{"player":1342177281,"objects":{"1342177281":{"cell":1,"origin":[1,2,3],"parent":2,"children":[2],"deadline":1,"motion":{"node":1}},"2":{"container":2}},` +
		`"lists":{"2":{"items":[2],"packs":[2]}},"equipment":[{"item":2,"location":1}],"request":{"item":2},"ticks":[{"object":2,"quanta":1}],` +
		`"notices":[{"item":2}],"played":[{"object":2}],"gone":[2],"sent":[{"out":"b1f70000010000001a000000d45e0680c4000000"}]}`))
	f.Fuzz(func(t *testing.T, answer string) {
		findings, _ := judgeAnswer(t, answer)
		for _, finding := range findings {
			assert.Contains(t, []invariants.Fault{invariants.ClientFault, invariants.NoFault}, finding.Fault, finding)
		}
	})
}
