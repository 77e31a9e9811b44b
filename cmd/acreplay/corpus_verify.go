package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/progress"
	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/internal/jobs"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

type corpusVerifyCommand struct {
	*corpusCommand
	client clientFlags
	jobsFlag
}

// verified is what replaying one case gave.
type verified struct {
	log    *replay.Log
	result *replay.Result
	err    error
}

func newCorpusVerify(parent *corpusCommand) *cobra.Command {
	c := &corpusVerifyCommand{corpusCommand: parent}
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Replay every case, and check the rules and what it expects",
		Long: `Verify replays every case, and shows those with an error or a warning. A corpus
that is missing or empty is an error, so that a wrong path cannot pass in CI.`,
		Example: `  acreplay corpus verify --known known.txt --junit report.xml
  acreplay corpus verify --dir testdata/corpus --bug stale-wielder`,
		Args: exactly(),
		RunE: func(*cobra.Command, []string) error { return c.run() },
	}
	c.client.register(cmd)
	c.known.register(cmd)
	c.junit.register(cmd)
	c.register(cmd, "replay")
	return cmd
}

func (c *corpusVerifyCommand) run() error {
	if err := c.check(); err != nil {
		return err
	}
	paths, err := c.dir.Paths()
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		return fmt.Errorf("corpus %q has no cases; 'acreplay corpus add' stores some", c.dir)
	}
	outcomes, err := c.playAll(paths)
	if err != nil {
		return err
	}
	results := make([]*present.Replay, len(paths))
	for i, outcome := range outcomes {
		results[i] = c.verdict(paths[i], outcome)
	}
	c.judgeReplays(results...)
	c.printResult(map[string]any{"logs": results}, func() { c.out.Verified(results) })
	return nil
}

// playAll shares the cases among the jobs, and returns their outcomes in order.
func (c *corpusVerifyCommand) playAll(paths []string) ([]verified, error) {
	clients, err := drive.Start(min(c.jobs, len(paths)), c.client.newClient)
	if err != nil {
		return nil, err
	}
	defer drive.Close(clients...)
	outcomes := make([]verified, len(paths))
	line, started := progress.New(c.stderr), time.Now()
	defer line.Clear()
	jobs.Run(context.Background(), clients, len(paths), func(client sim.Client, i int) { outcomes[i] = c.play(paths[i], client) }, func(done int) {
		line.Update(time.Since(started), fmt.Sprintf("%d of %s", done, words.Count(len(paths), "case")))
	})
	return outcomes, nil
}

func (c *corpusVerifyCommand) play(path string, client sim.Client) verified {
	found, err := corpus.Read(path)
	if err != nil {
		return verified{err: err}
	}
	result, err := replay.Play(found.Log, client, replay.Options{Player: c.client.player.value})
	if err == nil && len(result.Findings) == 0 {
		found.Log = nil // it is kept only for the names in findings
	}
	return verified{found.Log, result, err}
}

func (c *corpusVerifyCommand) verdict(path string, v verified) *present.Replay {
	if v.err != nil {
		return c.unreadable(path, v.err)
	}
	result := c.replayed(path, v.log, v.result)
	for i := range result.Findings {
		result.Findings[i].Reproduce = c.client.replayCommand(path)
	}
	return result
}
