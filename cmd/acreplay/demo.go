package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

const (
	demoScenario = "bow"
	demoBug      = "stale-wielder"
	demoRuns     = 100
	demoWidth    = 100
)

type demoCommand struct {
	*app
	names *strings.Replacer // from guids to the scenario's names
}

// demoStory is all that the demo works out.
type demoStory struct {
	Clean      demoReplay      `json:"clean"`
	Faulty     demoReplay      `json:"faulty"`
	Runs       int64           `json:"runs"`
	Finding    present.Finding `json:"finding"`
	Case       []string        `json:"case"`
	CaseFaulty demoReplay      `json:"case_faulty"`
	CaseClean  demoReplay      `json:"case_clean"`
}

// demoReplay is one replay: what the client made of each input, and the verdict.
type demoReplay struct {
	Messages int         `json:"messages_in"`
	Inputs   []demoInput `json:"inputs,omitempty"`
	Verdict  string      `json:"verdict"`
}

type demoInput struct {
	Input string `json:"input"`
	Sent  string `json:"sent"`
}

func newDemo(a *app) *cobra.Command {
	c := &demoCommand{app: a}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Find, shrink and replay a real client's bug, in one screen",
		Long: `Demo replays a built-in scenario on the core, plants a bug that a real client had,
finds it, shrinks the log, and replays what is left. It needs no files and leaves none.`,
		Example: "  acreplay demo",
		Args:    exactly(),
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	a.addJSONFlag(cmd)
	return cmd
}

func (c *demoCommand) run(ctx context.Context) error {
	log, err := corpus.OpenScenario(demoScenario)
	if err != nil {
		return err
	}
	// Findings say "the player" before that guid, so its name would stutter.
	pairs := []string{"the player " + log.Header.Names["player"].String(), "the player"}
	for name, guid := range log.Header.Names {
		pairs = append(pairs, guid.String(), name)
	}
	c.names = strings.NewReplacer(pairs...)
	story, err := c.workOut(ctx, log)
	if err != nil {
		return err
	}
	c.printResult(story, func() { c.tell(log, story) })
	return nil
}

func (c *demoCommand) workOut(ctx context.Context, log *replay.Log) (*demoStory, error) {
	search, err := fuzz.Search(ctx, fuzz.Config{
		NewClient: func() (sim.Client, error) { return newCore(demoBug) },
		Logs:      []*replay.Log{log}, Seed: 1, Runs: demoRuns, Jobs: 1,
	})
	if err != nil {
		return nil, err
	}
	if len(search.Cases) == 0 {
		return nil, fmt.Errorf("%d runs did not find the bug %s", search.Runs, demoBug)
	}
	found := search.Cases[0]
	story := &demoStory{Runs: search.Runs, Finding: present.Finding{Finding: found.Finding}}
	_, err = found.Log.Scan(func(r *replay.Record) error {
		record := present.Describe(r)
		story.Case = append(story.Case, record.Dir+" "+c.names.Replace(record.Text))
		return nil
	})
	return story, errors.Join(err,
		c.play(&story.Clean, log), c.play(&story.Faulty, log, demoBug),
		c.play(&story.CaseClean, found.Log), c.play(&story.CaseFaulty, found.Log, demoBug))
}

func (c *demoCommand) play(into *demoReplay, log *replay.Log, bugs ...string) error {
	core, err := newCore(bugs...)
	if err != nil {
		return err
	}
	watch := func(_ time.Duration, step *sim.Step, r *sim.Report) {
		if step == nil || step.Kind != sim.StepInput {
			return
		}
		input := demoInput{Input: c.names.Replace(step.Input.String()), Sent: "nothing"}
		if len(r.Sent) > 0 {
			input.Sent = c.names.Replace(r.Sent[0].Message.String())
		}
		into.Inputs = append(into.Inputs, input)
	}
	result, err := replay.Play(log, core, replay.Options{Watch: watch})
	if err != nil {
		return err
	}
	into.Messages, into.Verdict = result.MessagesIn, new(knownFlags).mark(result.Findings).Verdict()
	return nil
}

func (c *demoCommand) tell(log *replay.Log, s *demoStory) {
	c.out.Linef("%s. (\"use\" is a double click.)", log.Header.Title)
	c.out.Linef("\n1. Replay its %d messages on the core, a model of the retail client.", s.Clean.Messages)
	c.tellInputs(s.Clean.Inputs)
	c.out.Linef("     %s", s.Clean.Verdict)

	c.out.Linef("\n2. Plant %s, a bug that a real client had. The second double click goes wrong:", demoBug)
	c.tellInputs(s.Faulty.Inputs[max(len(s.Faulty.Inputs)-1, 0):])

	c.out.Linef("\n3. Fuzz: %s, with every rule checked after every message.", words.Count(s.Runs, "run"))
	c.tellWrapped(c.names.Replace(s.Finding.String()))

	c.out.Linef("\n4. Shrink: %d of the %d messages are enough.", s.Finding.Messages, s.Clean.Messages)
	for _, line := range s.Case {
		c.tellWrapped(line)
	}

	c.out.Linef("\n5. Replay the shrunk log, which is now a regression test.")
	c.out.Linef("     with the bug     %s", s.CaseFaulty.Verdict)
	c.out.Linef("     without it       %s", s.CaseClean.Verdict)
	c.out.Linef("\nTry it: acreplay fuzz %s --bug %s    Your own: acreplay replay session.pcap", log.Name, demoBug)
}

func (c *demoCommand) tellInputs(inputs []demoInput) {
	for _, in := range inputs {
		c.out.Linef("     %-28s sends %s", in.Input, in.Sent)
	}
}

func (c *demoCommand) tellWrapped(text string) {
	const first, later = "     ", "        "
	indent := first
	for _, line := range present.Wrap(text, demoWidth-len(later)) {
		c.out.Linef("%s%s", indent, line)
		indent = later
	}
}
