package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/corpus"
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
