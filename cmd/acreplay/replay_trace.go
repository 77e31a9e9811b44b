package main

import (
	"errors"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/timeline"
)

// trace replays one log twice: for its verdict, and then for its events.
func (c *replayCommand) trace(args []string) error {
	if len(args) > 1 || isDir(args[0]) {
		return errors.New("--trace takes one log, not several or a directory")
	}
	log, err := c.logs.open(args[0])
	if err != nil {
		return err
	}
	defer log.Close()
	client, err := c.client.shared()
	if err != nil {
		return err
	}
	options := timeline.Options{Player: c.client.player.value}
	events := func(yield func(*timeline.Event) error) error { return timeline.Play(log, client, options, yield) }

	result, err := c.check(log)
	if err != nil {
		return err
	}
	for _, f := range result.Findings {
		options.Findings = append(options.Findings, f.Finding)
	}
	c.judge(result.Findings)
	c.known.save(c.app)
	c.junit.save(c.app, "replay", junitReplays(result.Named()))
	if c.asJSON {
		return c.out.TraceJSON(result, events)
	}
	index, err := names.Read(log)
	if err != nil {
		return err
	}
	if err := c.out.Trace(events, log.Header.Names, index.Annotate); err != nil {
		return err
	}
	c.out.Linef("")
	c.out.Replay(result.Named())
	return nil
}
