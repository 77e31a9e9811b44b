package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/junit"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/fuzz/marker"
)

type parserCommand struct {
	*app
	client        clientFlags
	options       marker.Options
	memoryMiB     uint32
	printMessages bool
}

func newConformParser(a *app) *cobra.Command {
	c := &parserCommand{app: a}
	cmd := &cobra.Command{
		Use:   "parser --client CMD | --print-messages [KIND...]",
		Short: "Test a client's parser on every kind of message",
		Long: `Parser gives a client's parser every kind of message that a server sends, in many
shapes. It changes one field at a time, and looks for that change in the client's
dump of the message, which may be any text. A finding names the first field that
goes wrong, and how. The client's hello must have "dumps": true.

With --print-messages no client is run. The messages are printed with their
fields, one JSON object a line, for a unit test of your own.`,
		Example: `  acreplay conform parser --client ./adapter
  acreplay conform parser --client ./adapter CreateObject SetStackSize
  acreplay conform parser --print-messages --seed 7 > messages.jsonl`,
		RunE: c.run,
	}
	c.client.registerCommand(cmd)
	c.client.registerBaseline(cmd)
	cmd.Flags().Int64Var(&c.options.Seed, "seed", 0, "choose other shapes and markers by this `number`")
	cmd.Flags().Uint32Var(&c.memoryMiB, "client-memory", conform.ParserMemory>>20, "on Linux, let the program allocate so many `MiB`, or with 0 any amount")
	cmd.Flags().BoolVar(&c.printMessages, "print-messages", false, "print the messages and their fields as JSON lines")
	c.known.register(cmd)
	c.junit.register(cmd)
	a.addJSONFlag(cmd)
	for _, judging := range []string{"client", "baseline", "junit", "known", "write-known"} {
		cmd.MarkFlagsMutuallyExclusive("print-messages", judging)
	}
	return cmd
}

func (c *parserCommand) run(cmd *cobra.Command, kinds []string) error {
	c.options.Kinds = kinds
	if c.printMessages {
		messages, err := marker.Messages(c.options)
		for _, m := range messages {
			c.out.JSON(m)
		}
		return err
	}
	if c.client.command == "" {
		return usageError(cmd, errors.New("--client is missing"))
	}
	argv, err := c.client.argv()
	if err != nil {
		return err
	}
	watchSignals()
	options := c.client.options()
	options.MemoryLimit = uint64(c.memoryMiB) << 20
	client, report, err := conform.CheckParser(argv, c.client.baseline.argv, options, c.options)
	if err == nil {
		c.conclude(client, report)
	}
	return err
}

func (c *parserCommand) conclude(client string, report *marker.Report) {
	all, counts := present.Findings{}, map[marker.Result]int{marker.Read: 0, marker.Misread: 0, marker.Unobserved: 0, marker.Unknown: 0}
	for _, kind := range report.Kinds {
		findings := c.known.mark(kind.Findings)
		for i := range findings {
			findings[i].Reproduce = c.reproduce(kind.Name)
		}
		test := junitCase("parser/"+kind.Name, findings)
		if why := present.Unjudged(kind.Result); why != "" {
			test.Skipped = &junit.Problem{Message: why}
		}
		all, c.junit.cases = append(all, findings...), append(c.junit.cases, test)
		counts[kind.Result]++
	}
	switch unjudged := slices.Concat(report.Named(marker.Unknown), report.Named(marker.Unobserved)); {
	case len(unjudged) == len(report.Kinds):
		c.omit(errors.New("no field of any message showed in a dump, so nothing was judged"))
	case len(c.options.Kinds) > 0 && len(unjudged) > 0:
		c.omit(fmt.Errorf("no field showed in a dump of %s", present.Some(unjudged)))
	}
	if len(c.options.Kinds) > 0 {
		c.partial = "only some kinds were tried"
	}
	c.judge(all)
	c.printResult(map[string]any{"client": client, "kinds": report.Kinds, "counts": counts, "messages": report.Messages, "findings": all},
		func() { c.out.Parser(client, report, all, len(c.options.Kinds) > 0) })
}

func (c *parserCommand) reproduce(kind string) string {
	command := append([]string{"acreplay", "conform", "parser", kind}, c.client.words()...)
	if c.options.Seed != 0 {
		command = append(command, "--seed", fmt.Sprint(c.options.Seed))
	}
	if c.memoryMiB != conform.ParserMemory>>20 {
		command = append(command, "--client-memory", fmt.Sprint(c.memoryMiB))
	}
	return present.Command(command...)
}
