package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/why"
	"github.com/acreplay/acreplay/internal/logtools"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

type showCommand struct {
	*app
	logs                 logFlags
	client               clientFlags
	from, to             timeFlag
	objects, moreObjects []string
	kinds, dirs          []string

	guids []sim.GUID // what objects name
}

func newShow(a *app) *cobra.Command {
	c := &showCommand{app: a}
	cmd := &cobra.Command{
		Use:   "show LOG",
		Short: "List a log's records, decoded",
		Long: `Show lists a log's records, one a line: id, time, direction and message, and what
the client did with an inbound one: applied, ignored, parked, held or dropped, and
why. Of a --client it can only say whether the state changed.

A record must pass every filter; a filter that is repeated takes any of its values.`,
		Example: `  acreplay show scenario:bow --object bow
  acreplay show session.pcap --from 40 --to 41.5 --dir in
  acreplay show session.pcap --kind WieldObject,PutObjInContainer --json`,
		Args: exactly("LOG"),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args[0]) },
	}
	c.logs.register(cmd)
	c.client.register(cmd)
	flags := cmd.Flags()
	flags.Var(&c.from, "from", "only records at or after this time, such as 12.5 or 1m30s")
	flags.Var(&c.to, "to", "only records at or before this time")
	flags.StringSliceVar(&c.objects, "object", nil, "only records that mention this `object`: a guid, or a part of a name")
	flags.StringSliceVar(&c.moreObjects, "guid", nil, "the same as --`object`")
	flags.StringSliceVar(&c.kinds, "kind", nil, "only messages or inputs of this `name`, in any case")
	flags.StringSliceVar(&c.dirs, "dir", nil, "only records of this `direction`: in, out, input, frame, truth or expect")
	flags.BoolVar(&c.asJSON, "json", false, "print one JSON object a line")
	return a.withProgress(cmd)
}

func (c *showCommand) run(path string) error {
	log, err := c.openShown(&c.logs, path)
	if err != nil {
		return err
	}
	defer log.Close()
	index, _ := names.Read(log) // the scan below meets the same error, after the records that precede it
	if err := c.prepare(index); err != nil {
		return err
	}
	client, err := c.client.shared()
	if err != nil {
		return err
	}
	outcomes := why.Follow(log, client, c.client.player.value)
	defer outcomes.Close()
	var total, shown int
	if err := log.ScanJoined(c.client.player.value, func(r *replay.Record) error {
		total++
		outcome := outcomes.Of(r)
		if r.Time < c.from.value || c.to.set && r.Time > c.to.value {
			return nil
		}
		record := present.Describe(r, r.ID)
		if record.Outcome, record.Reason = outcome.Word, outcome.Reason; c.wants(&record) {
			shown++
			c.print(&record, index)
		}
		return c.out.Err()
	}); err != nil {
		return err
	}
	lacking, _, _ := logtools.Lacks(log, c.client.player.value) // the scan above would have met an error
	c.warn(log, append(index.Problems(), slices.DeleteFunc(lacking, func(p replay.Problem) bool { return slices.Contains(index.Problems(), p) })...))
	if shown == 0 && total > 0 {
		c.notef("no record passes the filters; the log has %d", total)
	}
	return outcomes.Err()
}

func (c *showCommand) print(record *present.Record, index *names.Index) {
	if c.asJSON {
		c.out.JSON(record)
		return
	}
	record.Text = index.Annotate(record.Text)
	c.out.Record(record)
}

// prepare checks the filters and looks the objects up.
func (c *showCommand) prepare(index *names.Index) error {
	if c.to.set && c.to.value < c.from.value {
		return fmt.Errorf("--to %v is before --from %v", &c.to, &c.from)
	}
	for _, dir := range c.dirs {
		if !slices.Contains([]string{"in", "out", "input", "frame", "truth", "expect"}, dir) {
			return fmt.Errorf("--dir is %q: want in, out, input, frame, truth or expect", dir)
		}
	}
	for _, object := range slices.Concat(c.objects, c.moreObjects) {
		guid, err := index.Find(object)
		if err != nil {
			return err
		}
		c.guids = append(c.guids, guid)
	}
	return nil
}

func (c *showCommand) wants(r *present.Record) bool {
	return passes(c.dirs, func(dir string) bool { return dir == r.Dir }) &&
		passes(c.kinds, func(kind string) bool { return strings.EqualFold(kind, r.Kind) }) &&
		passes(c.guids, func(g sim.GUID) bool { return g == r.GUID || strings.Contains(r.Text, g.String()) })
}

// passes reports whether a filter is unused or one of its values matches.
func passes[T any](values []T, matches func(T) bool) bool {
	return len(values) == 0 || slices.ContainsFunc(values, matches)
}
