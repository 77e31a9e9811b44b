// Package conform checks a program against the client protocol and the built-in
// scenarios.
//
//	suite, err := conform.Select(nil)
//	if err != nil { ... }
//	report, err := suite.Run([]string{"./adapter"}, replay.ClientOptions{})
package conform

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/internal/drive"
	"github.com/acreplay/acreplay/internal/rule"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// Protocol is the subject of the checks that are no scenarios.
const Protocol = "protocol"

// Check is one check and its outcome.
type Check struct {
	Subject, Name, Title string
	// Findings holds the client's errors and warnings.
	Findings []invariants.Finding
	// Skipped says what it would take to judge the check, or is empty.
	Skipped string
}

// Report is the outcome of a suite.
type Report struct {
	// Client is the name in the client's hello.
	Client string
	Checks []Check
}

// Suite is a choice of checks.
type Suite struct {
	protocol  []protocolCheck
	scenarios []corpus.Scenario
}

// Select returns the checks with these names or subjects; with none, all.
func Select(names []string) (*Suite, error) {
	known := []string{Protocol, "hello"}
	wanted := func(subject, name string) bool {
		known = append(known, subject, name)
		return len(names) == 0 || slices.Contains(names, subject) || slices.Contains(names, name)
	}
	s := &Suite{
		protocol:  slices.DeleteFunc(protocolChecks(), func(c protocolCheck) bool { return !wanted(Protocol, c.name) }),
		scenarios: slices.DeleteFunc(clientScenarios(), func(s corpus.Scenario) bool { return !wanted(s.Subject, s.Name) }),
	}
	slices.Sort(known)
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown check or subject %q: want one of %s", name, strings.Join(slices.Compact(known), ", "))
		}
	}
	return s, nil
}

// clientScenarios leaves out those about a server.
func clientScenarios() []corpus.Scenario {
	return slices.DeleteFunc(corpus.Scenarios(), func(s corpus.Scenario) bool { return s.Bug == "" })
}

// Run starts a program, checks it and ends it. One that does not get through hello is an error.
func (s *Suite) Run(argv []string, o replay.ClientOptions) (*Report, error) {
	logs, material := map[string]*replay.Log{}, []*replay.Log{}
	for _, scenario := range clientScenarios() {
		log, err := corpus.OpenScenario(scenario.Name)
		if err != nil {
			return nil, err
		}
		logs[scenario.Name], material = log, append(material, log)
	}
	probe, err := startProbe(argv, o, material)
	if err != nil {
		return nil, err
	}
	defer drive.Close(probe)

	report := &Report{Client: probe.Hello().Name, Checks: []Check{{Subject: Protocol, Name: "hello", Title: "Hello is answered"}}}
	blocked := ""
	for _, c := range s.protocol {
		check := Check{Subject: Protocol, Name: c.name, Title: c.title, Skipped: blocked}
		if !probe.offers(c.capability) {
			check.Skipped = fmt.Sprintf(`needs "%s": true in hello`, c.capability)
		}
		if check.Skipped == "" {
			check.Findings = protocolFindings(c.name, c.advice, c.run(probe))
			if c.basic && len(check.Findings) > 0 {
				blocked = "needs the check " + c.name + " to pass"
			}
		}
		report.Checks = append(report.Checks, check)
	}
	for _, scenario := range s.scenarios {
		check := Check{Subject: scenario.Subject, Name: scenario.Name, Title: scenario.Title, Skipped: blocked}
		if blocked == "" {
			if err := check.play(probe, trial{logs[scenario.Name], scenario.Bug}); err != nil {
				return nil, err
			}
		}
		report.Checks = append(report.Checks, check)
	}
	return report, nil
}

func protocolFindings(name string, advice bool, err error) []invariants.Finding {
	if err == nil {
		return nil
	}
	f := invariants.Finding{
		Rule: Protocol, Level: invariants.Error, Fault: invariants.ClientFault, Count: 1, Cause: rule.Cause{Rule: Protocol, Kind: name, Field: "any"}.String(),
		Message: strings.Replace(err.Error(), replay.ErrProtocol.Error()+": ", "", 1),
	}
	if advice {
		f.Level = invariants.Warning
	}
	return []invariants.Finding{f}
}

// play judges a scenario. One that cannot show its own fault on this client may still show another.
func (c *Check) play(client sim.Client, t trial) error {
	hello := client.Hello()
	if t.fair(hello) {
		result, err := replay.Play(t.log, client, replay.Options{})
		switch {
		case errors.Is(err, replay.ErrProtocol):
			c.Findings = protocolFindings(c.Name, false, err)
		case err != nil:
			return err
		default:
			c.Findings = faults(result)
		}
	}
	if len(c.Findings) == 0 && !t.tells(hello) {
		c.Skipped = "needs " + t.needs(hello) + " in hello"
	}
	return nil
}

func faults(result *replay.Result) []invariants.Finding {
	return slices.DeleteFunc(result.Findings, func(f invariants.Finding) bool {
		return f.Level == invariants.Info || f.Fault != invariants.ClientFault
	})
}
