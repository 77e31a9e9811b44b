package main

import (
	"slices"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/report"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
)

// input returns the log that a search works on. It gives the warning about
// what cases hold now, so that saving one from a job prints nothing.
func (f *searchFlags) input(log *replay.Log) (*replay.Log, error) {
	input, err := f.privacy.input(log)
	if err != nil {
		return nil, err
	}
	_, err = f.privacy.output(f.app, input)
	return input, err
}

// searchFindings returns the findings of saved cases and then the others, and puts the cases on the page.
func searchFindings(result *fuzz.Result, known *knownFlags, client *clientFlags, page *reportFlag) present.Findings {
	var all []invariants.Finding
	for _, found := range result.Cases {
		f := found.Finding
		page.add(report.Part{Title: f.Cause, Log: found.Log, Findings: []invariants.Finding{f}, Case: f.Log, Commands: []string{client.shareableCommand("replay", f.Log)}})
		all = append(all, found.Finding)
	}
	marked := known.mark(rule.Merge(all, result.Others...))
	for i, f := range marked {
		if f.Log != "" {
			marked[i].Reproduce = client.replayCommand(f.Log)
		}
	}
	return marked
}

// namedSearch returns a summary for people, in which objects have the names that their cases give them.
func namedSearch(summary *present.Search, cases []*fuzz.Case) *present.Search {
	named := *summary
	named.Findings = slices.Clone(summary.Findings)
	for i, f := range named.Findings {
		if at := slices.IndexFunc(cases, func(c *fuzz.Case) bool { return f.Log != "" && c.Finding.Log == f.Log }); at >= 0 {
			index, _ := names.Read(cases[at].Log) // a case has been read whole before
			named.Findings[i].Message = index.Annotate(f.Message)
		}
	}
	return &named
}

// saveCase writes a case below --out, and returns its path.
func (f *searchFlags) saveCase(root string, log *replay.Log) (string, error) {
	return f.privacy.save(f.app, f.dir, root, log)
}
