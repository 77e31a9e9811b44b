package main

import (
	"bytes"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/junit"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/internal/atomicfile"
	"github.com/acreplay/acreplay/invariants"
)

// junitFlag asks for the verdict as a file that CI servers display.
type junitFlag struct{ path string }

func (f *junitFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "junit", "", "also write the verdict to `file` as JUnit XML")
}

// save carries out --junit.
func (f *junitFlag) save(a *app, suite string, cases []junit.Case) {
	if f.path == "" {
		return
	}
	var text bytes.Buffer
	err := junit.Write(&text, "acreplay "+suite, cases)
	if err == nil {
		err = atomicfile.WriteFile(f.path, text.Bytes())
	}
	if err != nil {
		a.cannot(err)
	}
}

// junitCase makes one test of some findings. It fails as the command would,
// and is skipped if its only errors are known.
func junitCase(name string, findings present.Findings) junit.Case {
	story := printed(func(p *present.Printer) { p.Findings(findings) })
	c := junit.Case{Name: name}
	if at := slices.IndexFunc(findings, present.Finding.Fails); at >= 0 {
		c.Failure = &junit.Problem{Message: findings[at].Message, Type: findings[at].Rule, Text: story}
		return c
	}
	if at := slices.IndexFunc(findings, func(f present.Finding) bool { return f.Level == invariants.Error }); at >= 0 {
		c.Skipped = &junit.Problem{Message: "known: " + findings[at].Root}
	}
	if len(findings) > 0 {
		c.Output = story
	}
	return c
}

// junitReplays makes one test of each log.
func junitReplays(results ...*present.Replay) []junit.Case {
	cases := make([]junit.Case, len(results))
	for i, r := range results {
		if cases[i] = junitCase(r.Log, r.Findings); r.Error != "" {
			cases[i].Error = &junit.Problem{Message: r.Error}
		}
	}
	return cases
}

func junitSearch(s *present.Search) []junit.Case {
	cases := junitErrors(printed(func(p *present.Printer) { p.Search(s) }), s.Findings)
	if s.Unfinished {
		cases[0].Error = &junit.Problem{Message: "a signal ended the search before its time"}
	}
	return cases
}

// junitErrors makes one test of a search, and one of each root that has an error or fails the run.
func junitErrors(output string, findings present.Findings) []junit.Case {
	cases := []junit.Case{{Name: "search", Output: output}}
	for _, group := range findings.ByRoot() {
		if group.Failed() || slices.ContainsFunc(group, func(f present.Finding) bool { return f.Level == invariants.Error }) {
			cases = append(cases, junitCase(group[0].Root, group))
		}
	}
	return cases
}

func printed(write func(*present.Printer)) string {
	var text strings.Builder
	p := present.NewPrinter(&text)
	write(p)
	_ = p.Flush() // a builder cannot fail
	return strings.TrimSpace(text.String())
}
