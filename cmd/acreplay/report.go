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
	"github.com/acreplay/acreplay/internal/words"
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
		Long: `Report replays a log and writes an HTML page that needs no network. The page shows
each finding beside its evidence, every message with what became of it, the
inventory at any moment, who had each item when, the player's path, and the order
of sending against that of arrival. Its address holds what the reader sees, so a
link can be passed on with the file.

The page has stand-ins for the names of players, and no chat. It stays under 10 MB,
by leaving routine messages out of a long log. Like replay, the command exits 1 if
a rule was broken.`,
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
	log, client, err := c.start(args[0])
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
	part := report.Part{Title: title, Log: shared.Kept(), Case: shareable(args[0]), Commands: []string{c.client.shareableCommand("replay", args[0])}}
	page, err := report.New(title, []report.Part{part}, client, c.client.player.value)
	if err != nil {
		return err
	}
	findings := c.known.mark(page.Findings())
	page.Judge(findings)
	size, err := page.Save(c.path)
	if err != nil {
		return err
	}
	c.judge(findings)
	c.printResult(map[string]any{"report": c.path, "bytes": size, "findings": findings}, func() {
		c.out.Linef("%s\nThe report is in %s, which has %s.", findings.Verdict(), c.path, words.Count(size, "byte"))
	})
	return nil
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
	shared.command, shared.baseline.command = shareableProgram(f.command), shareableProgram(f.baseline.command)
	for _, log := range logs {
		words = append(words, shareable(log))
	}
	return present.Command(append(words, shared.words()...)...)
}

// shareableProgram applies shareable to each path in the command that starts a program.
func shareableProgram(command string) string {
	argv, err := splitCommand(command, runtime.GOOS)
	if err != nil {
		return command
	}
	for i, word := range argv {
		if strings.ContainsAny(word, `/\`) {
			argv[i] = shareable(word)
		}
	}
	return present.Command(argv...)
}
