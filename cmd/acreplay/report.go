package main

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/report"
	"github.com/acreplay/acreplay/internal/atomicfile"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
)

type reportCommand struct {
	logCommand
	keepNames bool
	path      string
}

func newReport(a *app) *cobra.Command {
	c := &reportCommand{logCommand: logCommand{app: a}}
	cmd := &cobra.Command{
		Use:   "report LOG -o FILE.html",
		Short: "Explain a replay in one HTML file",
		Long: `Report replays a log and writes a page that needs no network: each finding
beside its evidence, the order of sending against that of arrival, who had each
item when, the player's path, the inventory at any moment, what the client sent,
and every message with what became of it.

The page has stand-ins for the names of players, and no chat. Like replay, the
command exits 1 if a rule was broken.`,
		Example: `  acreplay report session.pcap -o session.html
  acreplay report scenario:bow --bug stale-wielder -o bow.html`,
		Args: exactly("LOG"),
		RunE: c.run,
	}
	c.register(cmd)
	c.known.register(cmd)
	cmd.Flags().StringVarP(&c.path, "out", "o", "", "the `file` to write")
	markOutput(cmd.Flags(), "out", output.Document)
	cmd.Flags().BoolVar(&c.keepNames, "keep-names", false, "do not replace the names of players")
	return a.withProgress(cmd)
}

func (c *reportCommand) run(cmd *cobra.Command, args []string) error {
	if c.path == "" {
		return usageError(cmd, errors.New("-o FILE.html is missing"))
	}
	log, _, err := c.start(args[0])
	if err != nil {
		return err
	}
	defer log.Close()
	shared, err := log.Redacted(replay.Redaction{Names: !c.keepNames})
	if err != nil {
		return err
	}
	// A path may hold a user's name.
	title := filepath.Base(log.Name)
	part := report.Part{Title: title, Log: shared, Case: shareable(args[0]), Commands: []string{c.client.shareableCommand("replay", args[0])}}
	page, err := newPage(title, []report.Part{part}, &c.client)
	if err != nil {
		return err
	}
	size, err := writePage(c.path, page)
	if err != nil {
		return err
	}
	findings := c.known.mark(page.Findings())
	c.judge(findings)
	c.printResult(map[string]any{"report": c.path, "bytes": size, "findings": findings}, func() {
		c.out.Linef("%s: %s; %s", c.path, words.Count(size, "byte"), findings.Verdict())
	})
	return nil
}

func newPage(title string, parts []report.Part, flags *clientFlags) (*report.Report, error) {
	client, err := flags.shared()
	if err != nil {
		return nil, err
	}
	return report.New(title, parts, client, flags.player.value)
}

func writePage(path string, page *report.Report) (size int, err error) {
	text, err := page.HTML()
	if err != nil {
		return 0, err
	}
	return len(text), atomicfile.WriteFile(path, text)
}

// reportFlag gathers what a search found, and writes it as one page if asked to.
type reportFlag struct {
	path  string
	parts []report.Part
	// extent prints how far the search came.
	extent func(*present.Printer)
}

func (f *reportFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "report", "", "explain what is found in one HTML `file`")
	markOutput(cmd.Flags(), "report", output.Document)
}

// add shows a log on the page, with its findings and no others.
func (f *reportFlag) add(part report.Part) {
	part.Findings, part.Case = append([]invariants.Finding{}, part.Findings...), shareable(part.Case)
	f.parts = append(f.parts, part)
}

// shareable leaves of a path that may hold a user's name only its last part.
func shareable(path string) string {
	if path == "" || filepath.IsLocal(path) || strings.HasPrefix(path, scenarioPrefix) {
		return path
	}
	return filepath.Base(path)
}

// shareableCommand returns a command on logs for the same client, with no such path.
func (f *clientFlags) shareableCommand(name string, logs ...string) string {
	shared, words := *f, []string{"acreplay", name}
	if argv, err := splitCommand(f.command, runtime.GOOS); err == nil {
		for i, word := range argv {
			if strings.ContainsAny(word, `/\`) {
				argv[i] = shareable(word)
			}
		}
		shared.command = present.Command(argv...)
	}
	for _, log := range logs {
		words = append(words, shareable(log))
	}
	return present.Command(append(words, shared.words()...)...)
}

// save writes the page. The others are the findings that have no log.
func (f *reportFlag) save(a *app, title string, client *clientFlags, others []invariants.Finding) {
	if f.path == "" {
		return
	}
	if err := f.write(title, client, others); err != nil {
		a.cannot(err)
	}
}

func (f *reportFlag) write(title string, client *clientFlags, others []invariants.Finding) (err error) {
	for i := range f.parts {
		// A case may keep its chat on request, but a page never does.
		if f.parts[i].Log, err = f.parts[i].Log.Redacted(replay.Redaction{}); err != nil {
			return err
		}
	}
	page, err := newPage(title, f.parts, client)
	if err != nil {
		return err
	}
	page.AddOthers(others)
	page.Extent = strings.Split(printed(f.extent), "\n")
	_, err = writePage(f.path, page)
	return err
}
