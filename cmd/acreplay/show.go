package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

type showCommand struct {
	*app
	logs                 logFlags
	from, to             timeFlag
	objects, kinds, dirs []string
	asJSON               bool

	guids []sim.GUID // what objects name
}

func newShow(a *app) *cobra.Command {
	c := &showCommand{app: a}
	cmd := &cobra.Command{
		Use:   "show LOG",
		Short: "List a log's records, decoded",
		Long: `Show lists a log's records, one a line: id, time, direction and message. A record
must pass every filter; a filter that is repeated takes any of its values.`,
		Example: `  acreplay show scenario:bow --guid bow
  acreplay show session.pcap --from 40 --to 41.5 --dir in
  acreplay show session.pcap --kind WieldObject,PutObjInContainer --json`,
		Args: exactly("LOG"),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args[0]) },
	}
	c.logs.register(cmd)
	flags := cmd.Flags()
	flags.Var(&c.from, "from", "only records at or after this time, such as 12.5 or 1m30s")
	flags.Var(&c.to, "to", "only records at or before this time")
	flags.StringSliceVar(&c.objects, "guid", nil, "only records that mention this `guid`, or a name from the log's header")
	flags.StringSliceVar(&c.kinds, "kind", nil, "only messages or inputs of this `name`, in any case")
	flags.StringSliceVar(&c.dirs, "dir", nil, "only records of this `direction`: in, out, input, frame, truth or expect")
	flags.BoolVar(&c.asJSON, "json", false, "print one JSON object a line")
	return cmd
}

func (c *showCommand) run(path string) error {
	log, err := c.logs.open(path)
	if err != nil {
		return err
	}
	defer log.Close()
	if err := c.prepare(log); err != nil {
		return err
	}
	var place, shown uint32
	problems, err := log.Scan(func(r *replay.Record) error {
		place++
		if r.Time < c.from.value || c.to.set && r.Time > c.to.value {
			return nil
		}
		record := present.Describe(r, place)
		if !c.wants(&record) {
			return nil
		}
		shown++
		if c.asJSON {
			c.out.JSON(&record)
		} else {
			c.out.Record(&record)
		}
		return c.out.Err()
	})
	if err != nil {
		return err
	}
	c.warn(log, problems)
	if shown == 0 && place > 0 {
		c.notef("no record passes the filters; the log has %d", place)
	}
	return nil
}

// prepare checks the filters and looks the objects up.
func (c *showCommand) prepare(log *replay.Log) error {
	if c.to.set && c.to.value < c.from.value {
		return fmt.Errorf("--to %v is before --from %v", &c.to, &c.from)
	}
	for _, dir := range c.dirs {
		if !slices.Contains([]string{"in", "out", "input", "frame", "truth", "expect"}, dir) {
			return fmt.Errorf("--dir is %q: want in, out, input, frame, truth or expect", dir)
		}
	}
	for _, object := range c.objects {
		guid, named := log.Header.Names[object]
		if !named {
			var err error
			if guid, err = wire.ParseGUID(object); err != nil {
				return fmt.Errorf("--guid is %q: want a guid such as 0x80000012, or a name from the log's header", object)
			}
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
