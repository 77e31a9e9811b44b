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
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim/wire"
)

// Protocol is the subject of the checks of the client protocol.
const Protocol = "protocol"

// login is the name and the subject of the check of what every session begins with.
const login = "login"

// Check is one check and its outcome.
type Check struct {
	Subject, Name, Title string
	// Findings holds the client's errors and warnings.
	Findings []invariants.Finding
	// Skipped says what it would take to judge the check, or is empty.
	Skipped string
	// IsScenario says that Name is that of a built-in scenario.
	IsScenario bool
	// Traps names the other checks that must run with it for its findings to show again.
	Traps []string
}

// Report is the outcome of a suite.
type Report struct {
	// Client is the name in the client's hello.
	Client string
	Checks []Check
	// Gate is nil if there was no baseline.
	Gate *fuzz.Gate
}

// Suite is a choice of checks.
type Suite struct {
	// Baseline, if set, starts the program as it was before a change. The faults that it has too are marked Old.
	Baseline  []string
	protocol  []protocolCheck
	layouts   []layoutCheck
	inputs    []inputCheck
	scenarios []corpus.Scenario
	// showsLogin says that the login is listed even if it passes.
	showsLogin bool
	hasParser  bool
}

// Choice picks checks by their names or subjects. With no Names it takes all.
type Choice struct {
	Names []string
	// offered holds the names and subjects that Takes has been asked about.
	offered []string
}

// Takes reports whether a check is chosen.
func (c *Choice) Takes(subject, name string) bool {
	c.offered = append(c.offered, subject, name)
	return len(c.Names) == 0 || slices.Contains(c.Names, subject) || slices.Contains(c.Names, name)
}

// Err refuses a name that no check has. Takes must have been asked about every check.
func (c *Choice) Err() error {
	for _, name := range c.Names {
		if !slices.Contains(c.offered, name) {
			return words.Unknown("check or subject", name, slices.Compact(slices.Sorted(slices.Values(c.offered))))
		}
	}
	return nil
}

// Select returns the checks with these names or subjects; with none, all.
func Select(names []string) (*Suite, error) {
	choice := Choice{Names: names, offered: []string{"hello"}} // which is always checked
	s := &Suite{
		protocol:   slices.DeleteFunc(protocolChecks(), func(c protocolCheck) bool { return !choice.Takes(Protocol, c.name) }),
		hasParser:  choice.Takes(Parser, Parser),
		showsLogin: choice.Takes(login, login),
		layouts:    slices.DeleteFunc(slices.Clone(layoutChecks), func(c layoutCheck) bool { return !choice.Takes(Layouts, c.name) }),
		inputs:     slices.DeleteFunc(slices.Clone(inputChecks), func(c inputCheck) bool { return !choice.Takes(Inputs, c.name()) }),
		scenarios:  slices.DeleteFunc(clientScenarios(), func(s corpus.Scenario) bool { return !choice.Takes(s.Subject, s.Name) }),
	}
	return s, choice.Err()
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

	c := checking{probe: probe, Report: Report{Client: probe.Hello().Name, Checks: []Check{{Subject: Protocol, Name: "hello", Title: "Hello is answered"}}}}
	if err := c.startBaseline(s.Baseline, o, material); err != nil {
		return nil, err
	}
	defer c.Gate.Close()
	if probe.Greeting.ParsesOnly {
		c.blocked = `needs a hello without "runs": false`
	}
	for _, check := range s.protocol {
		c.checkProtocol(check)
	}
	if s.showsLogin || len(s.layouts)+len(s.inputs)+len(s.scenarios) > 0 {
		c.checkLogin(s.showsLogin)
	}
	for _, check := range s.layouts {
		c.add(Check{Subject: Layouts, Name: check.name, Title: check.title}, func(row *Check) (found []invariants.Finding, err error) {
			found, row.Skipped, err = check.run(c.Gate.Narrow(probe), c.playWhole, c.atLogin)
			return found, err
		})
	}
	for _, check := range s.inputs {
		c.checkInput(check)
	}
	for _, scenario := range s.scenarios {
		t := trial{log: logs[scenario.Name], bug: scenario.Bug}
		c.add(Check{Subject: scenario.Subject, Name: scenario.Name, Title: scenario.Title, IsScenario: true}, func(check *Check) ([]invariants.Finding, error) {
			return c.playScenario(check, t)
		})
	}
	if s.hasParser {
		c.checkParser(argv, s.Baseline, o)
	}
	return &c.Report, c.err
}

// checking is a suite under way.
type checking struct {
	Report
	probe *probe
	// baseline is nil if there is none.
	baseline *probe
	// blocked says why nothing more can be judged, or is empty.
	blocked string
	// atLogin holds the faults that every session has. They are the reason for no other check (VRD-5).
	atLogin []invariants.Finding
	err     error
}

func (c *checking) checkProtocol(p protocolCheck) {
	check := Check{Subject: Protocol, Name: p.name, Title: p.title, Skipped: c.blocked}
	if !c.probe.offers(p.capability) {
		check.Skipped = fmt.Sprintf(`needs "%s": true in hello`, p.capability)
	}
	if check.Skipped == "" {
		check.Findings = protocolFindings(p.name, p.advice, p.run(c.probe))
		for i := range check.Findings {
			check.Findings[i].Old = c.isOld(p)
		}
		if len(check.Findings) == 0 && p.unseen != nil {
			check.Skipped = p.unseen(c.probe)
		}
		if p.basic && len(check.Findings) > 0 {
			c.blocked = needsCheck(p.name)
		}
	}
	c.Checks = append(c.Checks, check)
}

func needsCheck(name string) string { return "needs the check " + name + " to pass" }

func (c *checking) checkLogin(shownAnyway bool) {
	c.add(Check{Subject: login, Name: login, Title: "The player logs in, and is then among the objects"}, func(*Check) ([]invariants.Finding, error) {
		return c.play(loginLog(wire.NewPlayerDescription()))
	})
	last := len(c.Checks) - 1
	c.atLogin = c.Checks[last].Findings
	switch {
	case slices.ContainsFunc(c.atLogin, func(f invariants.Finding) bool { return f.Rule == rule.ClientFailed }):
		c.blocked = needsCheck(login)
	case len(c.atLogin) == 0 && !shownAnyway:
		c.Checks = c.Checks[:last]
	}
}

// add runs a check that plays sessions, unless it is blocked.
func (c *checking) add(check Check, run func(*Check) ([]invariants.Finding, error)) {
	if check.Skipped = c.blocked; c.blocked == "" && c.err == nil {
		found, err := run(&check)
		if errors.Is(err, replay.ErrProtocol) {
			found, err = protocolFindings(check.Name, false, err), nil
		}
		check.Findings, c.err = c.apartFromLogin(found), err
	}
	c.Checks = append(c.Checks, check)
}

func (c *checking) apartFromLogin(findings []invariants.Finding) []invariants.Finding {
	return slices.DeleteFunc(findings, func(f invariants.Finding) bool { return explains(c.atLogin, f) })
}

func (c *checking) play(log *replay.Log) ([]invariants.Finding, error) {
	result, err := c.playWhole(log)
	if err != nil {
		return nil, err
	}
	return faults(result), nil
}

// playScenario judges a scenario. One that cannot show its own fault on this client may still show another.
func (c *checking) playScenario(check *Check, t trial) ([]invariants.Finding, error) {
	hello, hiddenByLogin := c.Gate.Narrow(c.probe).Hello(), false
	if t.fair(hello) {
		result, err := c.Gate.Play(t.log, c.probe, replay.Options{KeepOccurrences: true, KeepState: true})
		if err != nil {
			return nil, err
		}
		if found := c.apartFromLogin(faults(result)); len(found) > 0 {
			return found, nil
		}
		// An object that is wrong for the login's reason is judged no further.
		hiddenByLogin = slices.ContainsFunc(result.Occurrences, func(f invariants.Finding) bool {
			return explains(c.atLogin, f) && (f.GUID != result.State.Player || f.GUID == 0)
		})
	}
	hampered, filledIn := t, hello
	hampered.lacksPlayer = slices.ContainsFunc(c.atLogin, func(f invariants.Finding) bool { return f.Root != root.Wrong("state", "CreateObject") })
	filledIn.Reports &^= c.probe.neverSeen()
	switch {
	case !t.tells(hello):
		check.Skipped = "hello must add " + t.needs(hello)
	case hiddenByLogin, hampered.lacksPlayer && !hampered.tells(hello):
		check.Skipped = needsCheck(login)
	case filledIn.Reports != hello.Reports && !t.tells(filledIn):
		check.Skipped = fmt.Sprintf("hello reports %v, but no state has a value for that", hello.Reports&^filledIn.Reports)
	}
	return nil, nil
}

func protocolFindings(name string, advice bool, err error) []invariants.Finding {
	if err == nil {
		return nil
	}
	f := rule.NewFinding(rule.Cause{Rule: Protocol, Kind: name, Field: "any"}, 0, 0, strings.Replace(err.Error(), replay.ErrProtocol.Error()+": ", "", 1))
	if advice {
		f.Level = invariants.Warning
	}
	return []invariants.Finding{f}
}

func faults(result *replay.Result) []invariants.Finding {
	return slices.DeleteFunc(result.Findings, func(f invariants.Finding) bool {
		return f.Level == invariants.Info || f.Fault != invariants.ClientFault
	})
}
