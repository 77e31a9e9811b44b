package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/replay"
)

// maxSavedIncidents bounds those whose sides --out saves.
const maxSavedIncidents = 100

type dupesCommand struct {
	*app
	logs      logFlags
	privacy   privacyFlags
	sameClock bool
	reuse     timeFlag
	dir       string
}

func newDupes(a *app) *cobra.Command {
	c := &dupesCommand{app: a, logs: logFlags{allClients: true, unkept: true}, reuse: timeFlag{holdings.ReuseAfter, true}}
	cmd := &cobra.Command{
		Use:   "dupes LOG...",
		Short: "Find items that two players of one server hold, and gifts that never arrive",
		Long: `Dupes compares what a server told its clients: every client of a capture or packet
log that was taken at the server, or the logs of several players. It names each
item that two characters hold at once, that is held after it was used up, or that
is lost or changed in a gift or a trade. It also counts each player's items, as
replay does. All the logs must come from one server. Captures are aligned by the
server's own clock; other logs need --same-clock.`,
		Example: `  acreplay dupes server.pcap --out dupes
  acreplay dupes giver.pcap receiver.pcap
  acreplay dupes scenario:ace-3570`,
		Args: atLeast("LOG"),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args) },
	}
	c.logs.register(cmd)
	c.known.register(cmd)
	c.junit.register(cmd)
	c.privacy.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&c.sameClock, "same-clock", false, "the logs' own times count from one moment")
	flags.Var(&c.reuse, "reuse-after", "how soon the server gives a destroyed item's guid to a new one")
	flags.StringVar(&c.dir, "out", "", "save each player's few messages about each incident in `dir`")
	markOutput(flags, "out", output.Directory)
	a.addJSONFlag(cmd)
	return cmd
}

func (c *dupesCommand) run(args []string) error {
	if c.reuse.value == 0 {
		return errors.New("--reuse-after is 0: want a time such as 30m")
	}
	paths, err := worldPaths(args)
	if err != nil {
		return err
	}
	var logs []*replay.Log
	for _, path := range paths {
		log, err := c.logs.open(path)
		if err != nil {
			return err
		}
		defer log.Close()
		logs = append(logs, log)
	}
	result, err := replay.Compare(logs, dupes.Options{SameClock: c.sameClock, ReuseAfter: c.reuse.value})
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		c.notef("warning: %s", warning)
	}
	summary := present.NewDupes(result, paths, c.known.mark(result.Verdict.Findings))
	if err := c.save(result, summary); err != nil {
		c.cannot(err)
	}
	c.omit(leftUncompared(result.Result))
	c.judge(summary.Findings)
	c.junit.cases = junitErrors("comparison", "", summary.Findings)
	if c.asJSON {
		c.out.JSON(summary)
	} else {
		c.out.Dupes(summary)
	}
	return nil
}

// leftUncompared says why some or all of the logs were compared with no other, or returns nil.
func leftUncompared(r *dupes.Result) error {
	switch {
	case r.Characters < 2:
		return errors.New("it takes the logs of two characters to find a dupe; 'acreplay replay' judges the server from one")
	case !r.Compared:
		return errors.New("no two characters could be compared")
	case len(r.Unaligned) > 0:
		return fmt.Errorf("%s could not be compared with the others", words.Count(len(r.Unaligned), "log"))
	}
	return nil
}

// worldPaths returns the logs that the arguments stand for, each once. A scenario of two players brings the other's log.
func worldPaths(args []string) ([]string, error) {
	var all []string
	for _, arg := range args {
		paths, err := logsIn(arg)
		if err != nil {
			return nil, err
		}
		if name, ok := scenarioName(arg); ok {
			paths = []string{scenarioPrefix + name}
			if _, err := corpus.ScenarioText(name + "-other"); err == nil {
				paths = append(paths, scenarioPrefix+name+"-other")
			}
		}
		all = append(all, slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(all, path) })...)
	}
	return all, nil
}

// save carries out --out.
func (c *dupesCommand) save(result *replay.Comparison, summary *present.Dupes) error {
	if c.dir == "" {
		return nil
	}
	incidents := result.Incidents
	if len(incidents) == 0 && len(summary.Findings) > 0 {
		c.notef("nothing is saved in %s, since each finding shows in one player's log", c.dir)
	}
	if len(incidents) > maxSavedIncidents {
		c.notef("only the first %d of %d incidents are saved", maxSavedIncidents, len(incidents))
		incidents = incidents[:maxSavedIncidents]
	}
	excerpts, err := result.Excerpts(incidents)
	if err != nil {
		return err
	}
	for i, sides := range excerpts {
		for n, side := range sides {
			log, err := c.privacy.input(side)
			if err != nil {
				return err
			}
			stem := fmt.Sprintf("%s/%v/%v", incidents[i].Rule, incidents[i].GUID, side.Header.Player)
			if summary.Incidents[i].Sides[n].Saved, err = c.privacy.save(c.app, c.dir, stem, log); err != nil {
				return err
			}
		}
	}
	return nil
}
