package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/diff"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
)

type diffCommand struct {
	logCommand
	against clientFlags
	options diff.Options
	all     bool
}

func newDiff(a *app) *cobra.Command {
	c := &diffCommand{logCommand: logCommand{app: a}}
	cmd := &cobra.Command{
		Use:   "diff LOG [LOG]",
		Short: "Find the first difference between two logs, or two clients on one log",
		Long: `Diff replays side by side, and names the first frame, object and field in which
the states differ, with both values and the message behind each. It exits 1 if
there is a difference. Only the fields that both sides give are compared.

With two logs, the same client plays both. With one log, the client that --client
or --bug chooses is compared with the correct core, or with the one that --against
names. --known passes over the differences that a listed finding explains.`,
		Example: `  acreplay diff before.pcap after.pcap
  acreplay diff scenario:bow --bug stale-wielder
  acreplay diff session.pcap --client ./new --against ./old --ignore origin,rotation`,
		Args: takes(2, "LOG"),
		RunE: c.run,
	}
	c.register(cmd)
	c.known.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&c.all, "all", false, "go on past the first difference, and list each")
	flags.StringVar(&c.against.command, "against", "", "the `command` of the second client, in place of the core")
	flags.StringSliceVar(&c.options.Ignore, "ignore", nil, "let this `field` differ (repeatable)")
	flags.Float32Var(&c.options.Tolerance, "tolerance", 0.001, "how far two floats may differ")
	return a.withProgress(cmd)
}

func (c *diffCommand) run(cmd *cobra.Command, args []string) error {
	for _, field := range c.options.Ignore {
		if !slices.Contains(diff.Fields(), field) {
			return words.Unknown("field", field, diff.Fields())
		}
	}
	chosen := c.client.command != "" || len(c.client.bugs) > 0
	switch {
	case len(args) == 1 && !chosen && c.against.command == "":
		return usageError(cmd, errors.New("there is nothing to compare: give a second LOG, --client or --bug"))
	case len(args) == 2 && c.against.command == "":
		c.against = c.client
	}
	c.against.timeout, c.options.Player = c.client.timeout, c.client.player.value
	var sides [2]diff.Replay
	var indexes [2]*names.Index
	var titles [2]string
	for i, flags := range []*clientFlags{&c.client, &c.against} {
		side := &sides[i]
		var err error
		if side.Log, indexes[i] = sides[0].Log, indexes[0]; i < len(args) {
			if side.Log, err = c.openShown(&c.logs, args[i]); err != nil {
				return err
			}
			defer side.Log.Close()
			indexes[i], err = names.Survey(side.Log, 0, nil)
			if c.warnOfGaps(side.Log, 0); err != nil {
				return err
			}
		}
		if side.Client, err = flags.newClient(); err != nil {
			return err
		}
		if titles[i] = side.Log.Name; len(args) == 1 {
			titles[i] = cmp.Or(strings.Join(flags.words(), " "), "the core")
		}
	}
	c.options.Label = func(g sim.GUID) string {
		if indexes[0].Name(g) == "" {
			return indexes[1].Label(g)
		}
		return indexes[0].Label(g)
	}
	partings, err := c.compare(sides)
	if err != nil {
		return err
	}
	c.print(partings, titles, indexes)
	return nil
}

// compare returns the differences up to the first that is not known, or with --all to the end.
func (c *diffCommand) compare(sides [2]diff.Replay) ([]*diff.Parting, error) {
	c.options.FirstOnly = !c.all && c.known.readPath == ""
	found, faults, err := diff.Find(sides[0], sides[1], c.options)
	if err != nil {
		return nil, err
	}
	partings, differs := []*diff.Parting{}, false
	for _, p := range found {
		f := c.known.mark([]invariants.Finding{faults.Behind(p)})[0]
		if f.Root != p.Cause {
			p.Root = f.Root
		}
		p.Known, differs = f.Known, differs || !f.Known
		partings = append(partings, p)
		if differs && !c.all {
			break
		}
	}
	if differs && !c.all {
		c.partial = "the comparison stopped at the first difference"
	}
	c.judge(nil)
	c.hasFailed = differs // at any level
	return partings, nil
}

func (c *diffCommand) print(partings []*diff.Parting, titles [2]string, indexes [2]*names.Index) {
	var first *diff.Parting
	if at := slices.IndexFunc(partings, func(p *diff.Parting) bool { return !p.Known }); at >= 0 {
		first = partings[at]
	}
	if c.asJSON {
		c.out.JSON(map[string]any{"same": len(partings) == 0, "a": titles[0], "b": titles[1], "difference": first, "differences": partings})
		return
	}
	if first != nil {
		first.A.Cause, first.B.Cause = indexes[0].Annotate(first.A.Cause), indexes[1].Annotate(first.B.Cause)
	}
	c.out.Partings(partings, titles, c.options.Label)
}
