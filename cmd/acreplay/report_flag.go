package main

import (
	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/report"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
)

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
