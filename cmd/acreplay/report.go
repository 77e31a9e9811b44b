package main

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/report"
	"github.com/acreplay/acreplay/internal/atomicfile"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
)

type reportCommand struct {
	*app
	logs      logFlags
	client    clientFlags
	known     knownFlags
	keepNames bool
	output    string
}

func newReport(a *app) *cobra.Command {
	c := &reportCommand{app: a}
	cmd := &cobra.Command{
		Use:   "report LOG -o FILE.html",
		Short: "Explain a replay in one HTML file",
		Long: `Report replays a log and writes a page that needs no network: the findings, the
order of sending against that of arrival, who had each item when, the player's
path, the inventory at any moment, and every message with what became of it.

The page has stand-ins for the names of players, and no chat. Like replay, the
command exits 1 if a rule was broken.`,
		Example: `  acreplay report session.pcap -o session.html
  acreplay report scenario:bow --bug stale-wielder -o bow.html`,
		Args: exactly("LOG"),
		RunE: c.run,
	}
	c.logs.register(cmd)
	c.client.register(cmd)
	c.known.register(cmd)
	cmd.Flags().StringVarP(&c.output, "out", "o", "", "the `file` to write")
	cmd.Flags().BoolVar(&c.keepNames, "keep-names", false, "do not replace the names of players")
	a.addJSONFlag(cmd)
	return a.withProgress(cmd)
}

func (c *reportCommand) run(cmd *cobra.Command, args []string) error {
	if c.output == "" {
		return usageError(cmd, errors.New("-o FILE.html is missing"))
	}
	log, err := c.openShown(&c.logs, args[0])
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
	page, err := newPage(title, []report.Part{{Title: title, Log: shared}}, &c.client)
	if err != nil {
		return err
	}
	size, err := writePage(c.output, page)
	if err != nil {
		return err
	}
	findings := c.known.mark(page.Findings())
	c.judge(findings)
	c.known.save(c.app)
	if c.asJSON {
		c.out.JSON(map[string]any{"report": c.output, "bytes": size, "findings": findings})
	} else {
		c.out.Linef("%s: %s; %s", c.output, words.Count(size, "byte"), findings.Verdict())
	}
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
}

func (f *reportFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "report", "", "explain what is found in one HTML `file`")
}

// add shows a log on the page, with these findings and no others.
func (f *reportFlag) add(title string, log *replay.Log, findings ...invariants.Finding) {
	f.parts = append(f.parts, report.Part{Title: title, Log: log, Findings: append([]invariants.Finding{}, findings...)})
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
	page.Others = append(page.Others, others...)
	_, err = writePage(f.path, page)
	return err
}
