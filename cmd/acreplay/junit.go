package main

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/junit"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/internal/atomicfile"
	"github.com/acreplay/acreplay/invariants"
)

// junitFlag asks for the verdict as a file that CI servers display.
type junitFlag struct {
	path string
	// suite is the command, once the path has been checked.
	suite string
	cases []junit.Case
	// baseline, if set, says what is new and what is mended.
	baseline *junit.Case
}

func (f *junitFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "junit", "", "also write the verdict to `file` as JUnit XML")
	markOutput(cmd.Flags(), "junit", output.Document)
}

// begin replaces the verdict of an earlier run, which would pass for this one's if it were killed.
func (f *junitFlag) begin(cmd *cobra.Command) error {
	f.suite = cmd.CommandPath()
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() {
		return nil // a pipe takes one document
	}
	return f.save([]error{errors.New("the run did not come to its end")}, func(text string) string { return text })
}

// save carries out --junit. Each reason for which the run is no pass becomes an error, unless a test has it already.
func (f *junitFlag) save(reasons []error, redact func(string) string) error {
	if f.path == "" || f.suite == "" {
		return nil
	}
	cases := slices.Clone(f.cases)
	if f.baseline != nil {
		cases = append(cases, *f.baseline)
	}
	var untold []string
	for _, reason := range reasons {
		if !slices.ContainsFunc(cases, func(c junit.Case) bool { return c.Error != nil && c.Error.Message == reason.Error() }) {
			untold = append(untold, reason.Error())
		}
	}
	if len(untold) > 0 {
		cases = append(cases, junit.Case{Name: "the whole run", Error: &junit.Problem{Message: strings.Join(untold, "\n")}})
	}
	var text bytes.Buffer
	if err := junit.Write(&text, f.suite, junit.Edited(cases, redact)); err != nil {
		return err
	}
	return atomicfile.WriteFile(f.path, text.Bytes())
}

// junitCase makes one test of some findings. It fails as the command would,
// and is skipped if its only errors are known or old.
func junitCase(name string, findings present.Findings) junit.Case {
	story := printed(func(p *present.Printer) { p.Findings(findings) })
	c := junit.Case{Name: name}
	if at := slices.IndexFunc(findings, present.Finding.Fails); at >= 0 {
		c.Failure = &junit.Problem{Message: findings[at].Message, Type: findings[at].Rule, Text: story}
		return c
	}
	if at := slices.IndexFunc(findings, func(f present.Finding) bool { return f.Level == invariants.Error }); at >= 0 {
		c.Skipped = &junit.Problem{Message: findings[at].Excuse() + ": " + findings[at].Root}
	}
	if len(findings) > 0 {
		c.Output = story
	}
	return c
}

// junitErrors makes one test of some work with its output, and one of each root that has an error or fails the run.
func junitErrors(name, story string, findings present.Findings) []junit.Case {
	cases := []junit.Case{{Name: name, Output: story}}
	for _, group := range findings.ByRoot() {
		if group.Failed() || slices.ContainsFunc(group, func(f present.Finding) bool { return f.Level == invariants.Error }) {
			name := group[0].Root
			if group[0].Old {
				name = "old " + name // a new fault may have the same root
			}
			cases = append(cases, junitCase(name, group))
		}
	}
	return cases
}

func printed(write func(*present.Printer)) string {
	var text strings.Builder
	p := present.NewPrinter(&text)
	p.Verbose = true
	write(p)
	_ = p.Flush() // a builder cannot fail
	return strings.TrimSpace(text.String())
}
