package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/progress"
	"github.com/acreplay/acreplay/replay"
)

// withProgress makes a command show that it is at work, until its results begin.
func (a *app) withProgress(cmd *cobra.Command) *cobra.Command {
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ticker := progress.Start(a.stderr, func() string { return "working" })
		defer ticker.Stop()
		a.out.Redirect(ticker.Until(cmd.OutOrStdout()))
		a.stderr = ticker
		return run(cmd, args)
	}
	return cmd
}

// describe sets the progress line's text, if the command has such a line.
func (a *app) describe(text func() string) {
	if ticker, ok := a.stderr.(*progress.Ticker); ok {
		ticker.Describe(text)
	}
}

// openShown opens a log, and has the progress line follow the passes over it.
func (a *app) openShown(logs *logFlags, path string) (*replay.Log, error) {
	name := fmt.Sprintf("%q", filepath.Base(path))
	a.describe(func() string { return "opening " + name })
	log, err := logs.open(path)
	if err != nil {
		return nil, err
	}
	meter := log.Meter()
	a.describe(func() string {
		switch pass, read, size := meter.Position(); {
		case read == size:
			return "working on " + name
		case size == 0:
			return fmt.Sprintf("pass %d over %s, %d MB", pass, name, read/1e6)
		default:
			return fmt.Sprintf("pass %d over %s, %d%%", pass, name, 100*read/size)
		}
	})
	return log, nil
}
