package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/junit"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/shard"
	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/atomicfile"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/replay"
)

type mergeCommand struct{ searchCommand }

func newMerge(a *app) *cobra.Command {
	c := &mergeCommand{searchCommand{logCommand: logCommand{app: a}}}
	cmd := &cobra.Command{
		Use:   "merge DIR...",
		Short: "Merge the shards of a search into one summary, corpus and report",
		Long: `Merge finds the results that 'fuzz --shard' or 'races --shard' left below the
directories, and writes summary.json, corpus/ and report.html. The findings are
those of one search with no shards. Merging twice changes nothing.

If some shards are missing, are damaged or had other settings, it names them,
merges the rest and exits with 2. It never runs a command that a result names.`,
		Example: `  acreplay merge results --out merged
  acreplay merge results --known known.txt --junit report.xml`,
		Args: atLeast("DIR"),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args) },
	}
	c.known.register(cmd)
	c.junit.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&c.client.command, "client", "", "play the report's cases on the program that `command` starts, in place of the core")
	flags.Var(&c.client.timeout, "client-timeout", "how long that program may take to answer (default 10s)")
	flags.StringVar(&c.dir, "out", "merged", "write the summary, corpus and report in `dir`")
	markOutput(flags, "out", output.Directory)
	a.addJSONFlag(cmd)
	return cmd
}

func (c *mergeCommand) run(args []string) error {
	campaign, err := shard.Collect(args)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(c.corpus()), 0o777); err != nil {
		return err
	}
	c.adopt(campaign.Settings)
	merge := c.search
	if campaign.Settings.Command == "races" {
		merge = c.races
	}
	found, shards := merge(campaign), campaign.Shards
	summary := printed(func(p *present.Printer) {
		p.AddToJSON("shards", shards)
		if c.change != nil {
			p.AddChange(c.change, found.findings)
		}
		p.JSON(found.json)
	})
	if err := atomicfile.WriteFile(filepath.Join(c.dir, "summary.json"), []byte(summary+"\n")); err != nil {
		return err
	}
	title := fmt.Sprintf("acreplay %s: %d of %s", shards.Command, shards.Merged, words.Count(shards.Count, "shard"))
	if campaign.Settings.Client != "" && c.client.command == "" {
		title += ", played on the core"
		c.notef("the shards tested a program, but the report plays their cases on the core: give --client to see them on it")
	}
	c.out.AddToJSON("shards", shards)
	whole := junit.Case{Name: "shards"}
	if problems := shards.Problems(); len(problems) > 0 {
		incomplete := fmt.Errorf("the campaign is incomplete: %s missing, %s left out", words.Count(len(shards.Missing), "shard"), words.Count(len(shards.Rejected), "result"))
		whole.Error = &junit.Problem{Message: incomplete.Error(), Text: strings.Join(problems, "\n")}
		c.cannot(incomplete)
		c.out.SetUnfinished(incomplete.Error())
	}
	if !c.asJSON {
		c.out.AddShards(shards, c.dir)
	}
	c.pagePath = filepath.Join(c.dir, "report.html")
	c.conclude(title, found)
	c.junit.cases = append(c.junit.cases, whole)
	return nil
}

// adopt takes those of the shards' settings that can run no program.
func (c *mergeCommand) adopt(s shard.Settings) {
	c.client.player.value = s.Player
	if c.client.command == "" {
		c.client.bugs = s.Bugs
	}
	for _, entry := range s.Known {
		if !slices.Contains(c.known.list.Strings(), entry) && !strings.ContainsAny(entry, "\r\n") {
			c.known.list = append(c.known.list, known.Parse(entry))
		}
	}
}

func (c *mergeCommand) corpus() corpus.Dir { return corpus.Dir(filepath.Join(c.dir, "corpus")) }

// keep adds a log to the corpus, and returns its path.
func (c *mergeCommand) keep(log *replay.Log) string {
	change, err := c.corpus().Add(log)
	if err != nil {
		c.cannot(err)
	}
	return change.Path
}

func (c *mergeCommand) search(campaign *shard.Campaign) outcome {
	result, coverage := campaign.Search()
	summary := present.NewSearch(result, campaign.Settings.Seed, len(campaign.Settings.Logs), coverage)
	for _, found := range result.Cases {
		found.Finding.Log = c.keep(found.Log)
	}
	// A stranger's command is not offered for pasting either.
	reproducer := c.client
	if campaign.Settings.Client != "" {
		reproducer.command = cmp.Or(c.client.command, "COMMAND")
	}
	if campaign.Settings.Baseline != "" {
		reproducer.baseline.command = "BASELINE"
	}
	return c.fuzzOutcome(result, summary, &reproducer)
}

func (c *mergeCommand) races(campaign *shard.Campaign) outcome {
	result, summary := campaign.Races()
	summary.Annotate = func(text string) string {
		for _, race := range result.Races {
			index, _ := names.Read(race.Logs[0]) // it has been read whole before
			text = index.Annotate(text)
		}
		return text
	}
	return c.racesOutcome(result, summary, func(race *fuzz.Race) [2]string {
		return [2]string{c.keep(race.Logs[0]), c.keep(race.Logs[1])}
	})
}
