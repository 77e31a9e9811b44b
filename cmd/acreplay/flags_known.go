package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/known"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
)

// knownFlags excuse findings by their cause. Every command that checks has them.
type knownFlags struct {
	readPath, writePath string
	strict              bool

	list  known.List // from readPath, after load
	found known.List // the errors and warnings that mark has seen
}

func (f *knownFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.readPath, "known", "", "do not fail on the causes listed in `file`")
	cmd.Flags().StringVar(&f.writePath, "write-known", "", "add the causes of this run's errors and warnings to `file`")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "fail on warnings too")
	cmd.PreRunE = f.load
}

func (f *knownFlags) load(*cobra.Command, []string) (err error) {
	if f.readPath != "" {
		f.list, err = known.Read(f.readPath)
	}
	return err
}

// mark tells the known findings from the others. The result is never nil.
func (f *knownFlags) mark(findings []invariants.Finding) present.Findings {
	marked := make(present.Findings, len(findings))
	for i, finding := range findings {
		marked[i] = present.Finding{Finding: finding, Known: f.list.Has(finding.Cause), Strict: f.strict}
		if finding.Level != invariants.Info {
			f.found = append(f.found, known.Entry{Cause: finding.Cause, Reason: finding.Message})
		}
	}
	return marked
}

// save carries out --write-known.
func (f *knownFlags) save(a *app) {
	if f.writePath == "" {
		return
	}
	added, err := known.Add(f.writePath, slices.Concat(f.list, f.found))
	if err != nil {
		a.cannot(err)
		return
	}
	a.notef("added %s to %s", words.Count(added, "cause"), f.writePath)
}
