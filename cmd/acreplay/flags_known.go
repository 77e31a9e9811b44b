package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/invariants/rule"
)

// knownFlags excuse findings by their root or cause. Every command that checks has them.
type knownFlags struct {
	readPath, writePath string
	strict, prune       bool

	list known.List // from readPath, after load
	// seen holds the findings that mark has been given.
	seen []invariants.Finding
}

func (f *knownFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.readPath, "known", "", "do not fail on the findings that `file` lists")
	cmd.Flags().StringVar(&f.writePath, "write-known", "", "add the names of this run's errors and warnings to `file`")
	cmd.Flags().BoolVar(&f.prune, "prune-known", false, "take the lines that matched no finding out of the file of --known")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "fail on warnings too")
	markOutput(cmd.Flags(), "write-known", output.KnownList)
	cmd.PreRunE = f.load
}

func (f *knownFlags) load(*cobra.Command, []string) (err error) {
	switch {
	case f.readPath != "":
		f.list, err = known.Read(f.readPath)
	case f.prune:
		err = errors.New("--prune-known needs --known FILE")
	}
	return err
}

// mark tells the known findings from the others. The result is never nil.
func (f *knownFlags) mark(findings []invariants.Finding) present.Findings {
	f.seen = append(f.seen, findings...)
	marked := make(present.Findings, len(findings))
	for i, finding := range findings {
		marked[i] = present.Finding{Finding: finding, Known: f.list.Excuses(finding), Strict: f.strict}
	}
	return marked
}

func (f *knownFlags) stale() known.List { return f.list.Stale(f.seen) }

// writeKnown carries out --write-known.
func (a *app) writeKnown() {
	f := &a.known
	if f.writePath == "" {
		return
	}
	entries := slices.Clone(f.list)
	for _, finding := range rule.Merge(nil, f.seen...) {
		if finding.Level != invariants.Info && !f.list.Excuses(finding) {
			finding.Message = a.redact(finding.Message)
			entries = append(entries, known.EntryOf(finding))
		}
	}
	added, err := known.Add(f.writePath, entries)
	if err != nil {
		a.cannot(err)
		return
	}
	a.notef("added %s to %s", words.Count(added, "line"), f.writePath)
}

// pruneKnown tells of the entries that excused nothing, and carries out --prune-known.
func (a *app) pruneKnown() {
	f, why := &a.known, a.partial
	if len(a.troubles)+len(a.omissions) > 0 || a.interrupted {
		why = "the run is unfinished"
	}
	switch stale := f.stale(); {
	case len(stale) == 0 || f.readPath == "":
	case why != "" && f.prune:
		a.notef("%s was not pruned, since %s", f.readPath, why)
	case why != "":
	case !f.prune:
		a.notef("these lines of %s matched no finding in this run: %s. If they are fixed, --prune-known takes them out", f.readPath, present.Some(stale.Names()))
	default:
		if err := known.Remove(f.readPath, stale); err != nil {
			a.cannot(err)
			return
		}
		f.list = slices.DeleteFunc(f.list, func(e known.Entry) bool { return slices.Contains(stale, e) })
		a.notef("took out of %s: %s", f.readPath, present.Some(stale.Names()))
	}
}
