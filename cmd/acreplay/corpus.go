package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/progress"
	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/jobs"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

// corpusCommand is what the subcommands of corpus share.
type corpusCommand struct {
	*app
	dir corpus.Dir
}

func newCorpus(a *app) *cobra.Command {
	c := &corpusCommand{app: a}
	cmd := &cobra.Command{
		Use:   "corpus",
		Short: "Keep cases in a directory, and verify that they pass",
		Long: `A corpus is a directory of ordinary text logs, made to be kept in git. Each is
named by its title and a hash of its content; there is no index. You may edit,
rename or delete a case, or copy a log of your own into the directory.`,
		Example: `  acreplay corpus add findings
  acreplay corpus add scenario:bow --expect bow
  acreplay corpus verify --junit report.xml`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			const want = "want add, list, verify, merge or minimise"
			if len(args) == 0 {
				return usageError(cmd, errors.New("the command is missing: "+want))
			}
			return usageError(cmd, fmt.Errorf("unknown command %q: %s", args[0], want))
		},
	}
	cmd.PersistentFlags().StringVar((*string)(&c.dir), "dir", "corpus", "the corpus's `directory`")
	cmd.PersistentFlags().BoolVar(&c.asJSON, "json", false, "print the result as JSON")
	cmd.AddCommand(newCorpusAdd(c), newCorpusList(c), newCorpusVerify(c), newCorpusMerge(c), newCorpusMinimise(c))
	return cmd
}

func newCorpusList(c *corpusCommand) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the cases",
		Long:    "List shows each case's inbound messages and expect records, and whether it was\nwritten or edited by hand.",
		Example: "  acreplay corpus list --dir testdata/corpus",
		Args:    exactly(),
		RunE:    func(*cobra.Command, []string) error { return c.list() },
	}
}

func (c *corpusCommand) list() error {
	paths, err := c.dir.Paths()
	if err != nil {
		return err
	}
	cases := []present.Case{}
	for _, path := range paths {
		if found, err := corpus.Read(path); err != nil {
			c.cannot(err)
		} else {
			cases = append(cases, present.Case{Case: found, Title: found.Log.Header.Title})
		}
	}
	c.printResult(map[string]any{"cases": cases}, func() { c.out.Cases(cases) })
	return nil
}

func newCorpusMerge(c *corpusCommand) *cobra.Command {
	return &cobra.Command{
		Use:   "merge DIR...",
		Short: "Copy in the cases of other corpora",
		Long: `Merge copies the cases that the corpus lacks, byte for byte, and replaces none.
If both sides have edited a case differently, both versions are kept.`,
		Example: "  acreplay corpus merge nightly/corpus ../other/corpus",
		Args:    atLeast("DIR"),
		RunE: func(_ *cobra.Command, args []string) error {
			var all []corpus.Change
			for _, from := range args {
				changes, err := c.dir.Merge(corpus.Dir(from))
				if all = append(all, changes...); err != nil {
					c.cannot(err)
				}
			}
			c.report(all)
			return nil
		},
	}
}

// report prints what became of each file.
func (c *corpusCommand) report(changes []corpus.Change) {
	for _, change := range changes {
		if change.Action == corpus.Unreadable {
			c.cannot(errors.New(change.Reason))
		}
	}
	c.printResult(map[string]any{"changes": append([]corpus.Change{}, changes...)}, func() { c.out.Changes(changes) })
}

type corpusAddCommand struct {
	*corpusCommand
	logs    logFlags
	privacy privacyFlags
	player  playerFlag
	objects []string
	title   string
}

func newCorpusAdd(parent *corpusCommand) *cobra.Command {
	c := &corpusAddCommand{corpusCommand: parent}
	cmd := &cobra.Command{
		Use:   "add LOG-or-DIR...",
		Short: "Store logs as cases",
		Long: `Add stores each log, in whatever format, as a text log. Adding one twice changes
nothing, even if the case has been edited since. A case has stand-ins for the
names of players, and no chat.

--expect ends the case with an object's fields as the correct core has them then.
That guards against a bug which breaks no rule. Edit the line as you like: only
the keys that it holds are checked.`,
		Example: `  acreplay corpus add findings
  acreplay corpus add session.pcap --expect 0x80000012 --title "The bow stays in its pack"`,
		Args: atLeast("LOG"),
		RunE: func(_ *cobra.Command, args []string) error {
			c.report(readEach(c.app, args, c.add))
			return nil
		},
	}
	c.logs.register(cmd)
	c.privacy.register(cmd)
	flags := cmd.Flags()
	flags.Var(&c.player, "player", "the player, for a log whose messages do not tell; it is stored in the case")
	flags.StringArrayVar(&c.objects, "expect", nil, "expect the last state of `object`: a guid, or a part of its name (repeatable)")
	flags.StringVar(&c.title, "title", "", "the `text` that says what the case is about, and starts its name (default: the log's)")
	return cmd
}

func (c *corpusAddCommand) add(path string) (corpus.Change, error) {
	log, err := c.logs.open(path)
	if err != nil {
		return corpus.Change{}, err
	}
	defer log.Close()
	log.Header.Title, log.Header.Player = cmp.Or(c.title, log.Header.Title), cmp.Or(c.player.value, log.Header.Player)
	shared, err := c.privacy.input(log)
	if err == nil {
		shared, err = c.privacy.output(c.app, shared)
	}
	if err != nil {
		return corpus.Change{}, err
	}
	records, problems, err := shared.Records()
	if err != nil {
		return corpus.Change{}, err
	}
	c.warn(log, problems)
	guids := make([]sim.GUID, len(c.objects))
	for i, object := range c.objects {
		if guids[i], err = findObject(log, object); err != nil {
			return corpus.Change{}, err
		}
	}
	whole, err := corpus.Expect(replay.NewLog(log.Name, shared.Header, records), guids...)
	if err != nil {
		return corpus.Change{}, err
	}
	return c.dir.Add(whole)
}

type corpusVerifyCommand struct {
	*corpusCommand
	client clientFlags
	jobsFlag
	gate *fuzz.Gate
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
	c.client.registerBaseline(cmd)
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
	c.judgeReplays(c.gate, results...)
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
	if c.gate, err = c.client.newGate(clients[0], len(clients)); err != nil {
		return nil, err
	}
	defer c.gate.Close()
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
	result, err := c.gate.Play(found.Log, client, replay.Options{Player: c.client.player.value})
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

type corpusMinimiseCommand struct {
	*corpusCommand
	client clientFlags
	dryRun bool
}

func newCorpusMinimise(parent *corpusCommand) *cobra.Command {
	c := &corpusMinimiseCommand{corpusCommand: parent}
	cmd := &cobra.Command{
		Use:     "minimise",
		Aliases: []string{"minimize"},
		Short:   "Drop the cases that add nothing, and shrink those that fail",
		Long: `Minimise goes through the cases from the smallest. A case that fails is shrunk, or
is dropped if a smaller one fails in the same way. A case that passes is dropped if
the others exercise all that it does: each kind of input, each decision of the core
and each pair of decisions on one object, and each planted bug that it catches.

A case with expect records, or one that you wrote or edited, is never touched. To
protect any other case, add a line with a "note" to it.`,
		Example: `  acreplay corpus minimise --dry-run
  acreplay corpus minimise --bug stale-wielder`,
		Args: exactly(),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.client.register(cmd)
	cmd.Flags().BoolVar(&c.dryRun, "dry-run", false, "say what would change, and change nothing")
	return cmd
}

func (c *corpusMinimiseCommand) run(ctx context.Context) error {
	if c.client.player.value != 0 {
		return errors.New("a case holds its own player: give --player to 'acreplay corpus add'")
	}
	client, err := c.client.shared()
	if err != nil {
		return err
	}
	defer drive.Close(client)
	ctx = interruptible(ctx)
	changes, err := c.dir.Minimise(ctx, client, corpus.MinimiseOptions{
		DryRun: c.dryRun,
		Shrink: func(log *replay.Log, cause string) (*replay.Log, error) {
			shrunk, err := fuzz.Shrink(ctx, log, client, fuzz.ShrinkOptions{Cause: cause})
			if err != nil {
				return nil, err
			}
			return shrunk.Log, nil
		},
	})
	if err == nil || len(changes) > 0 {
		c.report(changes)
	}
	if c.dryRun && err == nil {
		c.notef("this was a dry run: nothing has changed")
	}
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted: the other cases are as they were")
	}
	return err
}
