package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/arrival"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/stubs"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/why"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

type showCommand struct {
	logCommand
	stretch              stretchFlags
	objects, moreObjects []string
	kinds, dirs          []string
	texts                []string
	inEmission, counted  bool
	inFull               bool

	guids []sim.GUID // what objects name
	index *names.Index
	stubs stubs.Count
	// kept holds the records that wait to be sorted, and counts those that are only counted.
	kept   []present.Record
	counts []*present.KindCount
}

func newShow(a *app) *cobra.Command {
	c := &showCommand{logCommand: logCommand{app: a}}
	cmd := &cobra.Command{
		Use:   "show LOG",
		Short: "List a log's records, decoded",
		Long: `Show lists a log's records, one a line: id, time, direction and message, and what
the client did with an inbound one: applied, ignored, parked, held or dropped, and
why. Of a --client it can only say whether the state changed. A record that
broke a rule ends in "!!" and the rule. A kind that is modelled has a short line,
unless you give --full, or a filter matches only what that line leaves out.
Chat and other private text of a capture is blank, unless you give --all-messages.

A record must pass every filter; a filter that is repeated takes any of its values.`,
		Example: `  acreplay show scenario:bow --object bow
  acreplay show session.pcap --from 40 --to 41.5 --dir in
  acreplay show session.pcap --kind WieldObject,PutObjInContainer --json
  acreplay show session.pcap --all-messages --kind Talk,Tell,HearSpeech
  acreplay show session.pcap --text "yew bow" --full
  acreplay show session.pcap --count`,
		Args: exactly("LOG"),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args[0]) },
	}
	c.register(cmd)
	flags := cmd.Flags()
	c.stretch.register(cmd, "records")
	flags.StringSliceVar(&c.objects, "object", nil, "only records that have this `object` in any field: a guid, or a part of a name")
	flags.StringSliceVar(&c.moreObjects, "guid", nil, "the same as --`object`")
	flags.StringArrayVar(&c.texts, "text", nil, "only records with this `text` in a field or in their full line, in any case")
	flags.StringSliceVar(&c.kinds, "kind", nil, "only messages or inputs of this `name`, in any case")
	flags.StringSliceVar(&c.dirs, "dir", nil, "only records of this `direction`: in, out, input, frame, truth or expect")
	flags.BoolVar(&c.inEmission, "emission", false, "list in the order of sending, and say what overtook each message")
	flags.BoolVar(&c.inFull, "full", false, "print every field of a modelled kind, in place of its short line")
	flags.BoolVar(&c.counted, "count", false, "count the records by kind")
	flags.Lookup("json").Usage = "print one JSON object a line"
	return a.withProgress(cmd)
}

func (c *showCommand) run(path string) error {
	log, client, err := c.start(path)
	if err != nil {
		return err
	}
	defer log.Close()
	c.index, _ = names.Read(log) // the scan below meets the same error, after the records that precede it
	if err := c.prepare(c.index); err != nil {
		return err
	}
	player := c.client.player.value
	if err := log.CheckLimits(player); errors.Is(err, sim.ErrLimit) {
		return err
	}
	broken, unplaced := brokenRules(log, client, player)
	outcomes := why.Follow(log, client, player)
	defer outcomes.Close()
	var total, shown int
	if err := log.ScanJoined(player, func(r *replay.Record) error {
		total++
		outcome := outcomes.Of(r)
		if !c.stretch.holds(r.Time.Seconds()) {
			return nil
		}
		described := present.Describe(r)
		described.Outcome, described.Reason, described.Findings = outcome.Word, outcome.Reason, broken[r.ID]
		if !c.wantsKind(&described) {
			return nil
		}
		c.stubs.Add(r.Message) // also one that the next filters refuse, since it may have held what they look for
		if c.wantsContent(&described, r.Message) {
			if shown++; r.Message != nil && !c.counted {
				c.complete(&described, r.Message, log.Header.Unredacted)
			}
			c.take(&described)
		}
		return c.out.Err()
	}); err != nil {
		return err
	}
	if err := c.printKept(log); err != nil {
		return err
	}
	lacking, _, _ := log.Lacks(player) // the scan above would have met an error
	c.warn(log, append(c.index.Problems(), slices.DeleteFunc(lacking, func(p replay.Problem) bool { return slices.Contains(c.index.Problems(), p) })...))
	if shown == 0 && total > 0 {
		c.notef("no record passes the filters; the log has %d", total)
	}
	if shown == 0 && len(c.texts) > 0 && !log.Header.Unredacted {
		c.notef("chat and other private text is blank, and so is not found; on a capture, --all-messages keeps it")
	}
	if lost := c.stubs.Lost(); lost != "" {
		c.notef("%s", lost)
	}
	if len(unplaced) > 0 {
		c.notef("no one record is to blame for these, which 'replay' tells of: %s", present.Some(unplaced))
	}
	return outcomes.Err
}

// brokenRules returns the errors and warnings of each record, and those that belong to none.
func brokenRules(log *replay.Log, client sim.Client, player sim.GUID) (byRecord map[uint32][]string, unplaced []string) {
	result, err := replay.Play(log, client, replay.Options{Player: player, KeepOccurrences: true})
	if err != nil {
		return nil, nil // the listing meets it too, after the records that precede it
	}
	byRecord = map[uint32][]string{}
	for _, f := range result.Occurrences {
		if mark := string(f.Level) + " " + f.Rule; f.Level != invariants.Info && !slices.Contains(byRecord[f.Record], mark) {
			byRecord[f.Record] = append(byRecord[f.Record], mark)
		}
	}
	return byRecord, byRecord[0]
}

func (c *showCommand) take(r *present.Record) {
	switch {
	case c.counted:
		at := slices.IndexFunc(c.counts, func(k *present.KindCount) bool { return k.Dir == r.Dir && k.Kind == r.Kind })
		if at < 0 {
			at, c.counts = len(c.counts), append(c.counts, &present.KindCount{Dir: r.Dir, Kind: r.Kind, Outcomes: map[string]int{}})
		}
		if c.counts[at].Count++; r.Outcome != "" {
			c.counts[at].Outcomes[r.Outcome]++
		}
	case c.inEmission:
		c.kept = append(c.kept, *r)
	default:
		c.print(r)
	}
}

// printKept prints what had to wait for the log's end.
func (c *showCommand) printKept(log *replay.Log) error {
	slices.SortStableFunc(c.counts, func(a, b *present.KindCount) int { return b.Count - a.Count })
	if c.asJSON {
		for _, count := range c.counts {
			c.out.JSON(count)
		}
	} else if c.counted {
		c.out.KindCounts(c.counts)
	}
	if len(c.kept) == 0 {
		return nil
	}
	places, err := arrival.Order(log, c.client.player.value, func(*replay.Record) bool { return true })
	// A repeat was sent before, and has no place of its own.
	c.kept = slices.DeleteFunc(c.kept, func(r present.Record) bool { return places[r.ID].Sent == 0 })
	slices.SortFunc(c.kept, func(a, b present.Record) int { return places[a.ID].Sent - places[b.ID].Sent })
	for _, r := range c.kept {
		if r.Sent = places[r.ID].Sent; places[r.ID].Overtaker != nil {
			r.Overtaken = places[r.ID].Overtaker.String()
		}
		c.print(&r)
	}
	return err
}

func (c *showCommand) print(r *present.Record) {
	if c.asJSON {
		c.out.JSON(r)
		return
	}
	r.Text = c.index.Annotate(r.Text)
	c.out.Record(r)
}

// prepare checks the filters and looks the objects up.
func (c *showCommand) prepare(index *names.Index) error {
	if err := c.stretch.check(); err != nil {
		return err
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

func (c *showCommand) wantsKind(r *present.Record) bool {
	return passes(c.dirs, func(dir string) bool { return dir == r.Dir }) &&
		passes(c.kinds, func(kind string) bool { return strings.EqualFold(kind, r.Kind) })
}

// wantsContent looks for the objects and texts in a record's line and, unless m is nil, in every field of that message.
func (c *showCommand) wantsContent(r *present.Record, m *wire.Message) bool {
	hasObject := func(g sim.GUID) bool {
		return g == r.GUID || strings.Contains(r.Text, g.String()) || m != nil && m.Mentions(g)
	}
	hasText := func(text string) bool {
		return strings.Contains(strings.ToLower(r.Text), strings.ToLower(text)) || m != nil && m.HasText(text)
	}
	return passes(c.guids, hasObject) && passes(c.texts, hasText)
}

// complete adds to a message's record what only those that are printed need.
func (c *showCommand) complete(r *present.Record, m *wire.Message, isUnredacted bool) {
	if c.inFull || !c.wantsContent(r, nil) {
		r.Text = m.FullLine(nil)
	}
	if isUnredacted {
		r.Unveil(m)
	}
	if c.asJSON {
		r.AddFields(m)
	}
}

// passes reports whether a filter is unused or one of its values matches.
func passes[T any](values []T, matches func(T) bool) bool {
	return len(values) == 0 || slices.ContainsFunc(values, matches)
}
