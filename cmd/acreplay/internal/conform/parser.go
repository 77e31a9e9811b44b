package conform

import (
	"errors"
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/fuzz/marker"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/process"
)

// Parser is the name and the subject of the marker test.
const Parser = "parser"

// ParserMemory is what a program may allocate in that test, where a misread count can ask for any amount.
const ParserMemory = 2 << 30

const needsDumps = `needs "dumps": true in hello`

// CheckParser starts a program, tests its parser and ends it. It also returns the name in its hello.
// A finding is old if the baseline, which may be empty, has one with the same cause.
func CheckParser(argv, baseline []string, o replay.ClientOptions, choice marker.Options) (string, *marker.Report, error) {
	name, report, err := checkProgram(argv, o, choice)
	if err != nil || len(baseline) == 0 {
		return name, report, err
	}
	_, before, err := checkProgram(baseline, o, choice)
	if err != nil {
		return "", nil, fmt.Errorf("%w: %w", fuzz.ErrBaseline, err)
	}
	for i, kind := range report.Kinds {
		for j, f := range kind.Findings {
			kind.Findings[j].Old = slices.ContainsFunc(before.Kinds[i].Findings, func(old invariants.Finding) bool { return old.Cause == f.Cause })
		}
	}
	return name, report, nil
}

func checkProgram(argv []string, o replay.ClientOptions, choice marker.Options) (string, *marker.Report, error) {
	p, err := process.Start(argv, process.Options(o))
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = p.Close() }() // its answers are in
	if !p.Greeting.Dumps {
		return "", nil, errors.New("the parser was not tried: that " + needsDumps + `, and an answer to the request "parse"`)
	}
	report, err := marker.Check(p, choice)
	return p.Greeting.Name, report, err
}

// checkParser runs the marker test as one check, in a process of its own. It needs no session, so nothing blocks it.
func (c *checking) checkParser(argv, baseline []string, o replay.ClientOptions) {
	c.blocked, c.atLogin = "", nil
	c.add(Check{Subject: Parser, Name: Parser, Title: "Each field that the parser keeps is read rightly"}, func(check *Check) ([]invariants.Finding, error) {
		if !c.probe.Greeting.Dumps {
			check.Skipped = needsDumps
			return nil, nil
		}
		if c.baseline != nil && !c.baseline.Greeting.Dumps {
			check.Skipped = needsDumps + " of the baseline too"
			return nil, nil
		}
		o.MemoryLimit = ParserMemory
		_, report, err := CheckParser(argv, baseline, o, marker.Options{})
		if err != nil {
			return nil, err
		}
		if len(report.Named(marker.Read))+len(report.Named(marker.Misread)) == 0 {
			check.Skipped = "no field of any message showed in a dump"
		}
		return report.Findings(), nil
	})
}
