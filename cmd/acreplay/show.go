package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/arrival"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/stubs"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/why"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// lookBeyond is how far past --to a long log is judged. Every timer runs out within it.
	lookBeyond = drive.Silence + 4*time.Second
	// A log is long if it has more records than this beyond that time.
	longRest = 10_000
)

var errListed = errors.New("all that was asked for is listed")

type showCommand struct {
	logCommand
	stretch              stretchFlags
	objects, moreObjects []string
	kinds, dirs          []string
	texts                []string
	inEmission, counted  bool
	inFull               bool

	guids  []sim.GUID // what objects name
	index  *names.Index
	stubs  stubs.Count
	fields wire.Repeats[json.RawMessage]
	// kept holds the records that wait to be sorted, and counts those that are only counted.
	kept     []*present.Record
	arrivals arrival.Arrivals
	counts   []*present.KindCount
}

func newShow(a *app) *cobra.Command {
	c := &showCommand{logCommand: logCommand{app: a}}
	cmd := &cobra.Command{
		Use:   "show LOG",
		Short: "List a log's records, decoded",
		Long: `Show lists a log's records, one a line, with their ids, times and directions. After
"=>" it says what the client did with a message from the server:

  applied   it took effect
  ignored   it was accepted, but changes nothing that acreplay tracks
  dropped   it is older than one that came before it
  parked    it waits for its object's CreateObject
  held      it waits for an earlier game event, or for the login
  lost      it came too early, and nothing keeps it

For a --client it can only say whether the state changed. A record that broke a
rule ends in "!!" and the name of the finding. Common kinds of message have a short
line, unless you give --full or a filter matches only what that line leaves out.

A record must pass every filter, and a repeated filter takes any of its values.
With --to, a long log is judged only up to 30 s beyond that time.`,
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
	player := c.client.player.value
	log, until := c.survey(log)
	if err := c.prepare(c.index); err != nil {
		return err
	}
	if err := log.CheckLimits(player); errors.Is(err, sim.ErrLimit) {
		return err
	}
	outcomes := why.Follow(log, client, player, until)
	broken := c.brokenRules(outcomes.Occurrences)
	total, shown, err := c.list(log, outcomes, broken, until)
	if err != nil {
		return err
	}
	c.printKept(log.Header)
	lacking, _, _ := log.Lacks(player) // the scan above would have met an error
	c.warn(log, append(c.index.Problems(), slices.DeleteFunc(lacking, func(p replay.Problem) bool { return slices.Contains(c.index.Problems(), p) })...))
	if shown == 0 && total > 0 {
		c.notef("no record passes the filters, of the %d that were read", total)
	}
	if shown == 0 && len(c.texts) > 0 && !log.Header.Unredacted {
		c.notef("chat and other private text is blank, and so is not found; on a capture, --all-messages keeps it")
	}
	if lost := c.stubs.Lost(); lost != "" {
		c.notef("%s", lost)
	}
	if until > 0 {
		c.notef("only the first %.0f s of this long log were judged; without --to, a record is also marked for what comes to light later", until.Seconds())
	}
	if unplaced := broken[0]; len(unplaced) > 0 {
		c.notef("these findings belong to no single record, and 'acreplay replay' explains them: %s", present.Some(unplaced))
	}
	return outcomes.Err
}

// survey learns the log's names. It returns as much of the log as is needed, and the time up to which that is to be played, or 0 for all of it.
func (c *showCommand) survey(whole *replay.Log) (log *replay.Log, until time.Duration) {
	log, until = whole, c.stretch.to.value+lookBeyond
	if c.stretch.to.set && len(c.objects)+len(c.moreObjects) == 0 { // an object's name may come at any time
		log = whole.Beginning(until, c.client.player.value)
	}
	isLong := log != whole
	if isLong || !c.stretch.to.set {
		log = log.Kept()
	}
	rest := 0
	var err error // the listing meets it too, after the records that precede it
	c.index, err = names.Survey(log, c.client.player.value, func(r *replay.Record) {
		if r.Time > until {
			rest++
		}
	})
	if !isLong && (!c.stretch.to.set || rest <= longRest) || err != nil {
		return log, 0
	}
	return log, max(until, 0)
}

// list takes each record that passes the filters. It counts those, and all that it has read, which is every one if none passes.
func (c *showCommand) list(log *replay.Log, outcomes *why.Outcomes, broken map[uint32][]string, until time.Duration) (total, shown int, err error) {
	err = log.ScanJoined(c.client.player.value, func(r *replay.Record) error {
		total++
		if c.inEmission {
			c.arrivals.Add(r)
		} else if until > 0 && r.Time > until && shown > 0 {
			return errListed
		}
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
	})
	if errors.Is(err, errListed) {
		err = nil
	}
	return total, shown, err
}

// brokenRules returns the errors and warnings of each record. Those that belong to none are under 0.
func (c *showCommand) brokenRules(occurrences []invariants.Finding) map[uint32][]string {
	nameOf := known.NameOf
	if c.asJSON {
		nameOf = func(f invariants.Finding) string { return f.Rule }
	}
	byRecord := map[uint32][]string{}
	for _, f := range occurrences {
		if mark := string(f.Level) + " " + nameOf(f); f.Level != invariants.Info && !slices.Contains(byRecord[f.Record], mark) {
			byRecord[f.Record] = append(byRecord[f.Record], mark)
		}
	}
	return byRecord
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
		c.kept = append(c.kept, r)
	default:
		c.print(r)
	}
}

// printKept prints what had to wait for the log's end.
func (c *showCommand) printKept(h replay.Header) {
	slices.SortStableFunc(c.counts, func(a, b *present.KindCount) int { return b.Count - a.Count })
	if c.asJSON {
		for _, count := range c.counts {
			c.out.JSON(count)
		}
	} else if c.counted {
		c.out.KindCounts(c.counts)
	}
	places := c.arrivals.Places(h)
	for _, r := range c.kept {
		place := places[r.ID]
		if r.Sent = place.Sent; place.Overtaker != nil {
			r.Overtaken = place.Overtaker.String()
		}
	}
	// A repeat was sent before, and has no place of its own.
	c.kept = slices.DeleteFunc(c.kept, func(r *present.Record) bool { return r.Sent == 0 })
	slices.SortFunc(c.kept, func(a, b *present.Record) int { return a.Sent - b.Sent })
	for _, r := range c.kept {
		c.print(r)
	}
}

func (c *showCommand) print(r *present.Record) {
	if c.asJSON {
		c.out.RecordJSON(r)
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
		r.Fields = c.fields.Of(m, present.FieldsOf)
	}
}

// passes reports whether a filter is unused or one of its values matches.
func passes[T any](values []T, matches func(T) bool) bool {
	return len(values) == 0 || slices.ContainsFunc(values, matches)
}
