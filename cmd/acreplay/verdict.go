package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/junit"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
)

// The exit statuses.
const (
	exitOK        = 0
	exitViolation = 1
	exitCannotRun = 2
)

// verdict is what a command has judged and what it has not. The exit status, the JUnit file and the list
// of known findings all follow from it once the command has ended, so that they cannot disagree (VRD-11).
type verdict struct {
	known knownFlags
	junit junitFlag

	isJudged, hasFailed bool
	// change is what the comparison with a baseline has shown, or nil. It must be set before judge.
	change *fuzz.Change
	// troubles holds what could not be done, and omissions what was to be judged and was not.
	troubles, omissions []error
	// partial says why a run that has ended well still does not show which known findings are mended, or is "".
	partial string
	// redactors take players' names out of what is written for others to read.
	redactors []func(string) string
}

// status is 2 for a trouble. An omission only keeps a run from passing, since what was found still stands.
func (v *verdict) status() int {
	switch {
	case len(v.troubles) > 0:
		return exitCannotRun
	case v.hasFailed:
		return exitViolation
	case len(v.omissions) > 0:
		return exitCannotRun
	}
	return exitOK
}

// cannot reports something that could not be done. The command may go on.
func (a *app) cannot(err error) {
	a.notef("%v", err)
	a.troubles = append(a.troubles, err)
}

// omit reports, unless err is nil, that the command judged nothing or less than it was asked to. It must come before the results are printed.
func (a *app) omit(err error) {
	if err == nil {
		return
	}
	a.notef("%v", err)
	a.omissions = append(a.omissions, err)
	a.out.SetUnfinished(err.Error())
}

// judge takes all the findings of the command, which has marked them as known or not.
func (a *app) judge(findings present.Findings) {
	a.isJudged, a.hasFailed = true, findings.Failed()
	if slices.ContainsFunc(findings, func(f present.Finding) bool { return f.Rule == rule.ClientFailed }) {
		a.partial = "the client failed before the end"
	}
	if a.known.readPath != "" {
		a.out.AddToJSON("stale_known", a.known.stale().Names())
	}
	if len(a.known.list) > 0 {
		a.out.AddMuted(a.known.list, findings)
	}
	if a.change != nil {
		a.out.AddChange(a.change, findings)
		a.junit.baseline = &junit.Case{Name: "baseline", Output: a.out.Remarked()}
	}
}

// addVerboseFlag is for a command that prints a verdict.
func (a *app) addVerboseFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&a.isVerbose, "verbose", "v", false, "also print hashes, drift, skipped rules and the causes of each finding")
}

// keepPrivate has the names of a log's players, and its private text, left out of the JUnit file and the list of known findings.
func (a *app) keepPrivate(log *replay.Log, findings []invariants.Finding) {
	if len(findings) > 0 && a.junit.path+a.known.writePath != "" {
		a.redactors = append(a.redactors, log.TextRedactor())
	}
}

// redact also takes out the home directory, which holds the user's name.
func (v *verdict) redact(text string) string {
	for _, redactor := range v.redactors {
		text = redactor(text)
	}
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 {
		text = strings.ReplaceAll(text, home+string(filepath.Separator), "~"+string(filepath.Separator))
	}
	return text
}

// finish writes the files that the verdict decides.
func (a *app) finish() {
	if a.isJudged {
		a.pruneKnown()
		a.writeKnown()
	}
	if err := a.junit.save(slices.Concat(a.omissions, a.troubles), a.redact); err != nil {
		a.cannot(err)
	}
}
