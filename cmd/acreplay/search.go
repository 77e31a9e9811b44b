package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/progress"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/report"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
)

const jobsMax = 1024

// jobsFlag is how many clients a command runs at once.
type jobsFlag struct{ jobs int }

func (f *jobsFlag) register(cmd *cobra.Command, verb string) {
	cmd.Flags().IntVar(&f.jobs, "jobs", min(runtime.GOMAXPROCS(0), jobsMax), verb+" with `n` clients at once")
}

func (f *jobsFlag) check() error {
	if f.jobs < 1 || f.jobs > jobsMax {
		return fmt.Errorf("--jobs is %d: want 1 to %d", f.jobs, jobsMax)
	}
	return nil
}

// searchCommand is what fuzz, races and merge share. Merge takes its settings from the shards, not from flags.
type searchCommand struct {
	logCommand
	jobsFlag
	privacy privacyFlags
	shard   shardFlag
	// dir is where cases go, and pagePath where the page goes, or "".
	dir, pagePath string
}

// outcome is what a search found, in each form in which it is told.
type outcome struct {
	findings present.Findings
	json     any
	// print tells all of it in words, and extent only how far the search came.
	print, extent func(*present.Printer)
	// parts holds the logs for the page, and others the findings that have no log.
	parts  []report.Part
	others []invariants.Finding
	// again is the command that shows those again, or "".
	again string
}

// register takes the words for what a shard has a share of, and for what is saved.
func (c *searchCommand) register(cmd *cobra.Command, work, saved string) {
	c.logCommand.register(cmd)
	c.known.register(cmd)
	c.junit.register(cmd)
	c.privacy.register(cmd)
	c.jobsFlag.register(cmd, "search")
	flags := cmd.Flags()
	flags.Var(&c.shard, "shard", "take share `I/N` of the "+work+", and leave a result for 'acreplay merge' in shard-I-of-N below --out")
	flags.StringVar(&c.pagePath, "report", "", "explain what is found in one HTML `file`")
	markOutput(flags, "report", output.Document)
	flags.StringVar(&c.dir, "out", "findings", "save "+saved+" in `dir`, which is made when there is one")
	markOutput(flags, "out", output.Directory)
}

// input returns the log that a search works on. It gives the warning about
// what cases hold now, so that saving one from a job prints nothing.
func (c *searchCommand) input(log *replay.Log) (*replay.Log, error) {
	input, err := c.privacy.input(log)
	if err != nil {
		return nil, err
	}
	_, err = c.privacy.output(c.app, input)
	return input, err
}

// noteEnd reports the bugs of our own that a search has gone on after, if panics is not nil, and any interruption.
func (c *searchCommand) noteEnd(ctx context.Context, panics error) {
	if panics != nil {
		c.cannot(panics)
		c.out.SetUnfinished(panics.Error())
	}
	c.noteInterruption(ctx)
}

// noteInterruption keeps a search that a signal has ended from passing (VRD-10), except on a terminal, where Ctrl-C is the usual way to stop one.
func (a *app) noteInterruption(ctx context.Context) {
	cause := context.Cause(ctx)
	a.interrupted = cause != nil
	if cause != nil && (!errors.Is(cause, signalled{os.Interrupt}) || !progress.IsTerminal(a.stderr)) {
		a.omit(fmt.Errorf("the search is unfinished: it was ended by %w", cause))
	}
}

// conclude judges an outcome, writes its page under a title if one is wanted, and prints it.
func (c *searchCommand) conclude(title string, o outcome) {
	c.judge(o.findings)
	c.junit.cases = junitErrors("search", printed(o.print), o.findings)
	if err := c.savePage(title, o); err != nil {
		c.cannot(err)
	}
	c.printResult(o.json, func() { o.print(c.out) })
}

func (c *searchCommand) savePage(title string, o outcome) (err error) {
	if c.pagePath == "" {
		return nil
	}
	for i := range o.parts {
		// A case may keep its chat on request, but a page never does.
		if o.parts[i].Log, err = o.parts[i].Log.Redacted(replay.Redaction{}); err != nil {
			return err
		}
	}
	client, err := c.client.shared()
	if err != nil {
		return err
	}
	page, err := report.New(title, o.parts, client, c.client.player.value)
	if err != nil {
		return err
	}
	page.AddOthers(o.others, o.again)
	page.Judge(o.findings)
	page.Extent = strings.Split(printed(o.extent), "\n")
	_, err = page.Save(c.pagePath)
	return err
}
