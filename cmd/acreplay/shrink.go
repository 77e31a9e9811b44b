package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

type shrinkCommand struct {
	logCommand
	privacy       privacyFlags
	output, cause string
	objects       []string
	from, to      timeFlag
}

func newShrink(a *app) *cobra.Command {
	c := &shrinkCommand{logCommand: logCommand{app: a}}
	cmd := &cobra.Command{
		Use:   "shrink LOG -o OUT",
		Short: "Cut a log that breaks a rule down to a few messages",
		Long: `Shrink deletes records for as long as the log still gives the same finding, and
saves what is left. It exits 0 when it has written OUT, and 2 when the log has
nothing to shrink. Most findings against a server cannot be shrunk, because a log
with deleted messages would look faulty anyway. OUT is then the whole log.

If no rule was broken, --object, --from and --to cut the log down to one object or
a stretch of time, with all that it takes to replay to the same state.

OUT has stand-ins for the names of players, and no chat.`,
		Example: `  acreplay shrink session.pcap --bug stale-wielder -o case.jsonl
  acreplay shrink session.acr --cause move-applied/PutObjInContainer/wielder -o case.jsonl
  acreplay shrink session.pcap --object "training bow" -o bow.jsonl`,
		Args: exactly("LOG"),
		RunE: c.run,
	}
	c.register(cmd)
	c.known.register(cmd)
	cmd.Flags().StringVarP(&c.output, "out", "o", "", "the `file` to write: .jsonl, .acr or .pcap")
	markOutput(cmd.Flags(), "out", output.Log)
	cmd.Flags().StringVar(&c.cause, "cause", "", "keep the finding of this `name` (default: the worst that is not known)")
	cmd.Flags().StringArrayVar(&c.objects, "object", nil, "keep the life of this `object`, a guid or a part of a name, and no finding")
	cmd.Flags().Var(&c.from, "from", "keep what happens from this time on, and no finding")
	cmd.Flags().Var(&c.to, "to", "keep what happens up to this time, and no finding")
	c.privacy.register(cmd)
	return a.withProgress(cmd)
}

func (c *shrinkCommand) run(cmd *cobra.Command, args []string) error {
	if c.output == "" {
		return usageError(cmd, errors.New("-o OUT is missing"))
	}
	log, client, err := c.start(args[0])
	if err != nil {
		return err
	}
	defer log.Close()
	if len(c.objects) > 0 || c.from.set || c.to.set {
		return c.cut(cmd.Context(), log, client)
	}
	if log, err = c.privacy.input(log); err != nil {
		return err
	}
	options := fuzz.ShrinkOptions{Cause: c.cause, Player: c.client.player.value}
	if options.Cause == "" && len(c.known.list) > 0 {
		if options.Cause, err = c.worstUnknown(log, client); err != nil {
			return err
		}
	}
	shrunk, err := fuzz.Shrink(interruptible(cmd.Context()), log, client, options)
	switch {
	case err == nil:
		return c.save(log, shrunk)
	case !errors.Is(err, fuzz.ErrNoViolation) || c.cause != "":
		return err
	default:
		return fmt.Errorf("%w; 'acreplay fuzz' tries other orders, and --object, --from or --to cut a log down", err)
	}
}

// worstUnknown returns the root of the worst finding that --known does not list.
func (c *shrinkCommand) worstUnknown(log *replay.Log, client sim.Client) (string, error) {
	result, err := replay.Play(log, client, replay.Options{Player: c.client.player.value})
	if err != nil {
		return "", err
	}
	for _, f := range result.Findings {
		if f.Level == invariants.Error && !c.known.list.Excuses(f) {
			return f.Root, nil
		}
	}
	return "", fmt.Errorf("nothing to shrink: %s has no error that is not known", log.Name)
}

func (c *shrinkCommand) save(log *replay.Log, shrunk *fuzz.Case) error {
	if err := c.write(shrunk.Log); err != nil {
		return err
	}
	findings := c.known.mark([]invariants.Finding{shrunk.Finding})
	f := &findings[0]
	f.Log, f.Reproduce = c.output, c.client.replayCommand(c.output)
	c.judge(nil) // to have written the case is success
	c.partial = "shrinking follows one finding only"
	if shrunk.Partial {
		c.omit(errors.New("the shrinking was cut short; shrink the case again to go on"))
	}
	c.printResult(map[string]any{"log": f.Log, "messages_before": shrunk.Before, "messages": f.Messages, "findings": findings}, func() {
		if shrunk.Whole {
			c.out.Linef("%s: not shrunk, since this rule judges only a log from which nothing is missing\n", log.Name)
		} else {
			c.out.Linef("%s: shrunk from %s to %d\n", log.Name, words.Count(shrunk.Before, "inbound message"), f.Messages)
		}
		c.out.Finding(*f)
	})
	return nil
}

func (c *shrinkCommand) write(log *replay.Log) error {
	log, err := c.privacy.output(c.app, log)
	if err != nil {
		return err
	}
	problems, err := log.Save(c.output)
	c.warn(log, problems)
	return err
}

// cut is shrink for an object or a stretch of time.
func (c *shrinkCommand) cut(parent context.Context, log *replay.Log, client sim.Client) error {
	options := fuzz.CutOptions{From: c.from.value, To: c.to.value, Player: c.client.player.value}
	switch {
	case c.cause != "":
		return errors.New("--cause keeps a finding, and --object, --from and --to keep a state: choose one kind")
	case c.to.set && c.to.value <= c.from.value:
		return fmt.Errorf("--to %v is not after --from %v", &c.to, &c.from)
	case len(c.objects) > 1:
		return errors.New("--object takes one object; to keep several, give --from and --to")
	case len(c.objects) == 1:
		var err error
		if options.Object, err = findObject(log, c.objects[0]); err != nil {
			return err
		}
	}
	log, err := c.privacy.input(log)
	if err != nil {
		return err
	}
	ctx := interruptible(parent)
	cut, err := fuzz.Cut(ctx, log, client, options)
	if err == nil {
		err = c.write(cut)
	}
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		c.omit(errors.New("the cutting was cut short, so the log holds more than it needs"))
	}
	before, after := countInbound(log), countInbound(cut)
	c.printResult(map[string]any{"log": c.output, "messages_before": before, "messages": after, "findings": present.Findings{}}, func() {
		c.out.Linef("%s: cut from %s to %d, in %s", log.Name, words.Count(before, "inbound message"), after, c.output)
		c.out.Linef("Apart from what you asked for, it has only the messages that set up the state. It does not show how other items came and went.")
	})
	return nil
}

// findObject returns the object of a log that a user means.
func findObject(log *replay.Log, text string) (sim.GUID, error) {
	index, err := names.Read(log)
	if err != nil {
		return 0, err
	}
	return index.Find(text)
}

// countInbound counts the inbound messages of a log that has been read before.
func countInbound(log *replay.Log) int {
	n := 0
	_, _ = log.Scan(func(r *replay.Record) error {
		if r.Kind == replay.RecordIn {
			n++
		}
		return nil
	})
	return n
}
