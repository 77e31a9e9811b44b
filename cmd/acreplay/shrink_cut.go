package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// cut is shrink for an object or a stretch of time.
func (c *shrinkCommand) cut(parent context.Context, log *replay.Log, client sim.Client) error {
	options := fuzz.CutOptions{From: c.from.value, To: c.to.value, Player: c.client.player.value}
	switch {
	case c.cause != "":
		return errors.New("--cause keeps a finding, and --object, --from and --to keep a state: choose one kind")
	case c.to.set && c.to.value <= c.from.value:
		return fmt.Errorf("--to %v is not after --from %v", &c.to, &c.from)
	case c.object != "":
		var err error
		if options.Object, err = findObject(log, c.object); err != nil {
			return err
		}
	}
	log, err := c.privacy.input(log)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(parent)
	defer stop()
	cut, err := fuzz.Cut(ctx, log, client, options)
	if err == nil {
		err = c.write(cut)
	}
	if err != nil {
		return err
	}
	before, after := countInbound(log), countInbound(cut)
	if c.asJSON {
		c.out.JSON(map[string]any{"log": c.output, "messages_before": before, "messages": after, "findings": present.Findings{}})
	} else {
		c.out.Linef("%s: cut from %s to %d, in %s", log.Name, words.Count(before, "inbound message"), after, c.output)
	}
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
