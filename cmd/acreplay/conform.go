package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform/probe"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/junit"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
)

type conformCommand struct {
	*app
	client clientFlags
	// udp is the command of an unmodified client, and trials says how it is run.
	udp    string
	trials probe.Options
}

// conformRow is one line of the table.
type conformRow struct {
	Subject string `json:"subject"`
	Name    string `json:"name"`
	Title   string `json:"title"`
	// Result is pass, warn, fail, known, old or skipped, and Reason says why unless it is pass.
	Result string `json:"result"`
	Reason string `json:"reason,omitempty"`
	// Root is that of the finding that Reason tells of. SameAs names the first row with that root, if this is a later one.
	Root      string           `json:"root,omitempty"`
	SameAs    string           `json:"same_as,omitempty"`
	Reproduce string           `json:"reproduce,omitempty"`
	Findings  present.Findings `json:"findings"`
}

func newConform(a *app) *cobra.Command {
	c := &conformCommand{app: a}
	cmd := &cobra.Command{
		Use:   "conform --client CMD | --udp CMD [CHECK-or-SUBJECT...]",
		Short: "Check an adapter against the built-in scenarios, or an unmodified client over UDP",
		Long: `With --client, conform checks that an adapter speaks the client protocol. It then
plays it a login, every form of every message, its inputs, and the built-in
scenarios, and last tests its parser. Work down the table: each failure has a
reason and a command that shows it again. A check passes only if its effect was
seen. Otherwise it is skipped, and its line says what the adapter must add.

With --udp, the program is an unmodified client. It is started 20 times at once,
with {port} replaced by the port of a server on 127.0.0.1, where it must log in
and enter the world by itself. Each server tests it in another way. That takes
about 25 s, and at most 90 s.

Arguments pick checks by their name or by their subject.`,
		Example: `  acreplay conform --client ./adapter
  acreplay conform --client "dotnet Adapter.dll" protocol inventory
  acreplay conform --client ./adapter --known known.txt --junit conform.xml
  acreplay conform --udp "./my-client --server 127.0.0.1 --port {port}"`,
		Args: cobra.ArbitraryArgs,
		RunE: c.run,
	}
	c.client.registerProgram(cmd)
	c.client.registerBaseline(cmd)
	cmd.Flags().StringVar(&c.udp, "udp", "", "test the unmodified client that `command` starts, with {port} in it replaced (no shell is run)")
	cmd.Flags().IntVar(&c.trials.Jobs, "jobs", 0, "with --udp, run at most `n` clients at once (default all)")
	cmd.Flags().IntVar(&c.trials.Port, "port", 0, "with --udp, listen from this `port` up, on two for each job (default any that are free)")
	cmd.MarkFlagsMutuallyExclusive("udp", "client")
	cmd.MarkFlagsMutuallyExclusive("udp", "baseline")
	c.known.register(cmd)
	c.junit.register(cmd)
	a.addJSONFlag(cmd)
	cmd.AddCommand(newConformParser(a))
	return cmd
}

func (c *conformCommand) run(cmd *cobra.Command, names []string) error {
	watchSignals()
	check := c.checkAdapter
	if c.udp != "" {
		check = c.checkUnmodified
	}
	report, err := check(cmd, names)
	if err != nil {
		return err
	}
	rows, all, counts := []conformRow{}, present.Findings{}, map[string]int{"pass": 0, "warn": 0, "fail": 0, "known": 0, "old": 0, "skipped": 0}
	for _, check := range report.Checks {
		row := c.row(check, rows)
		rows, all = append(rows, row), append(all, row.Findings...)
		counts[row.Result]++
		test := junitCase(row.Subject+"/"+row.Name, row.Findings)
		if row.Result == "skipped" {
			test.Skipped = &junit.Problem{Message: row.Reason}
		}
		c.junit.cases = append(c.junit.cases, test)
	}
	if counts["skipped"] == len(rows) {
		c.omit(errors.New("every check was skipped, so nothing was judged"))
	}
	c.change = report.Gate.Change(all.Plain())
	c.judge(all)
	if c.asJSON {
		if c.udp != "" {
			c.out.AddToJSON("notes", []string{probe.Unseen})
		}
		c.out.JSON(map[string]any{"client": report.Client, "checks": rows, "counts": counts, "findings": all})
		return nil
	}
	verdict := "ok"
	if all.Failed() {
		verdict = "FAIL"
	} else if len(c.omissions) > 0 {
		verdict = "no verdict"
	}
	excused := fmt.Sprintf("%d known", counts["known"])
	if c.change != nil {
		excused += fmt.Sprintf(", %d old", counts["old"])
	}
	result := fmt.Sprintf("%s: %d passed, %d warned, %d failed, %s, %d skipped (client %q)",
		verdict, counts["pass"], counts["warn"], counts["fail"], excused, counts["skipped"], report.Client)
	c.out.Verdict(result, func() {
		c.out.Linef("")
		c.printTable(rows)
		if c.udp != "" {
			c.out.Linef("\n%s", probe.Unseen)
		}
	})
	return nil
}

func (c *conformCommand) checkAdapter(cmd *cobra.Command, names []string) (*conform.Report, error) {
	suite, err := conform.Select(names)
	if err != nil {
		return nil, err
	}
	argv, err := c.argv(cmd)
	if err != nil {
		return nil, err
	}
	suite.Baseline = c.client.baseline.argv
	return suite.Run(argv, c.client.options())
}

// checkUnmodified never repeats the client's command, which may hold a password.
func (c *conformCommand) checkUnmodified(_ *cobra.Command, names []string) (*conform.Report, error) {
	suite, err := probe.Select(names)
	if err != nil {
		return nil, err
	}
	argv, err := splitCommand(c.udp, runtime.GOOS)
	switch {
	case err != nil:
		return nil, fmt.Errorf("--udp: %w", err)
	case !strings.Contains(c.udp, probe.Placeholder) && (c.trials.Port == 0 || c.trials.Jobs != 1):
		return nil, fmt.Errorf("--udp: the command has no %s, so the client cannot know where to log in; for a client whose port is fixed, add --port with that port, and --jobs 1", probe.Placeholder)
	case len(c.client.bugs) > 0:
		return nil, errors.New(`--bug plants a bug in the core: for one in a client over UDP, write --udp "acreplay udp-client --port {port} --bug NAME"`)
	case c.trials.Jobs < 0:
		return nil, fmt.Errorf("--jobs is %d: want at least 1", c.trials.Jobs)
	}
	c.notef("starting the client %s; each takes up to 90 s", words.Count(len(suite.Trials()), "time"))
	checks, err := suite.Run(argv, c.trials)
	return &conform.Report{Client: filepath.Base(argv[0]), Checks: checks}, err
}

// udpCommand returns the command that fails a check again, with CMD in place of the client's.
func (c *conformCommand) udpCommand(check conform.Check) string {
	command := []string{"acreplay conform --udp CMD"}
	if c.trials.Port != 0 {
		command = append(command, fmt.Sprintf("--port %d", c.trials.Port))
	}
	if c.trials.Jobs != 0 {
		command = append(command, fmt.Sprintf("--jobs %d", c.trials.Jobs))
	}
	if c.known.strict {
		command = append(command, "--strict")
	}
	return strings.Join(slices.Concat(command, []string{check.Name}, check.Traps), " ")
}

// argv returns the program to check. With --bug alone that is this one, as a client.
func (c *conformCommand) argv(cmd *cobra.Command) ([]string, error) {
	switch {
	case c.client.command != "":
		return c.client.argv()
	case len(c.client.bugs) == 0:
		return nil, usageError(cmd, errors.New("--client or --udp is missing"))
	}
	if _, err := newCore(c.client.bugs...); err != nil {
		return nil, err
	}
	self, err := os.Executable()
	return []string{self, "client", "--bug", strings.Join(c.client.bugs, ",")}, err
}

// row words a check. Of findings that are equally bad, it tells of one that no earlier row has told of.
func (c *conformCommand) row(check conform.Check, earlier []conformRow) conformRow {
	row := conformRow{Subject: check.Subject, Name: check.Name, Title: check.Title, Result: "pass", Findings: c.known.mark(check.Findings)}
	if check.Skipped != "" {
		row.Result, row.Reason = "skipped", check.Skipped
	}
	if len(row.Findings) == 0 {
		return row
	}
	if row.Reproduce = c.client.replayCommand(scenarioPrefix + check.Name); !check.IsScenario {
		row.Reproduce = present.Command(append([]string{"acreplay", "conform", check.Name}, c.client.words()...)...)
	}
	if c.udp != "" {
		row.Reproduce = c.udpCommand(check)
	}
	for i := range row.Findings {
		row.Findings[i].Reproduce = row.Reproduce
	}
	toldIn := func(f present.Finding) string {
		if at := slices.IndexFunc(earlier, func(r conformRow) bool {
			return r.Root == f.Root && (r.Result == "old") == f.Old && f.Rule != rule.Unparsed
		}); at >= 0 {
			return earlier[at].Name
		}
		return ""
	}
	// The worst come first.
	worst := row.Findings[max(0, slices.IndexFunc(row.Findings, func(f present.Finding) bool { return f.Excuse() == "" }))]
	if at := slices.IndexFunc(row.Findings, func(f present.Finding) bool { return f.Excuse() == "" && f.Level == worst.Level && toldIn(f) == "" }); at >= 0 {
		worst = row.Findings[at]
	}
	row.Root, row.SameAs = worst.Root, toldIn(worst)
	switch row.Reason = worst.Message; {
	case worst.Level == invariants.Info:
		row.Root, row.SameAs = "", ""
	case worst.Excuse() != "":
		row.Result, row.Reason = worst.Excuse(), worst.Root
	case worst.Fails():
		row.Result = "fail"
	default:
		row.Result = "warn"
	}
	return row
}

// reasons returns what the table tells of a row. Each message that a client misreads is a fault of its own.
func (r conformRow) reasons() []string {
	var reasons []string
	if r.Subject == conform.Parser {
		for _, group := range r.Findings.ByRoot() {
			reasons = append(reasons, group[0].Message)
		}
		return reasons
	}
	if r.Subject != conform.Layouts {
		return []string{r.Reason}
	}
	for _, f := range r.Findings {
		reasons = append(reasons, f.Message)
	}
	return reasons
}

func (c *conformCommand) printTable(rows []conformRow) {
	const indent = "           "
	width := 0
	for _, row := range rows {
		width = max(width, len(row.Name))
	}
	for i, row := range rows {
		if i == 0 || row.Subject != rows[i-1].Subject {
			c.out.Linef("%s", row.Subject)
		}
		head := fmt.Sprintf("  %-7s  %-*s", strings.Replace(row.Result, "fail", "FAIL", 1), width, row.Name)
		switch {
		case row.Result == "pass" && row.Reason != "":
			c.out.Linef("%s  %s\n%snote: %s", head, row.Title, indent, row.Reason)
		case row.Result == "pass":
			c.out.Linef("%s  %s", head, row.Title)
		case row.Result == "skipped" || row.Result == "known" || row.Result == "old":
			c.out.Linef("%s  %s", head, row.Reason)
		case row.SameAs != "":
			c.out.Linef("%s  %s, as in %s", head, row.Root, row.SameAs)
		default:
			c.out.Linef("%s  %s", head, row.Title)
			for _, reason := range row.reasons() {
				c.out.Linef("%s%s", indent, strings.ReplaceAll(reason, "\n", "\n"+indent))
			}
			if row.Subject != conform.Protocol {
				c.out.Linef("%sfindings: %s", indent, strings.Join(row.Findings.Names(), ", "))
			}
			c.out.Linef("%sreproduce: %s", indent, row.Reproduce)
		}
	}
}
