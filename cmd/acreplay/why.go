package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/why"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/replay"
)

type whyCommand struct {
	logCommand
	stretch stretchFlags
}

func newWhy(a *app) *cobra.Command {
	c := &whyCommand{logCommand: logCommand{app: a}}
	cmd := &cobra.Command{
		Use:   "why LOG OBJECT [FIELD]",
		Short: "Tell an object's life, and what wrote each change",
		Long: `Why tells where an object came from and where it ended: each change with the
message that wrote it, and each message that was dropped, parked or overtaken.
OBJECT is a guid, "player", or a part of a name. Movement is left out unless
FIELD asks for it. The fields are:
  ` + strings.Join(track.Fields, " ") + `

For the player it also names each teleport, forced position (a rubber-band), and
change of control or stance. As FIELD, one of these picks those alone:
  ` + strings.Join(why.Topics, " "),
		Example: `  acreplay why session.pcap "training bow"
  acreplay why scenario:bow bow wielder --bug stale-wielder
  acreplay why session.pcap player --from 555 --to 565
  acreplay why session.pcap player teleports`,
		Args: takes(3, "LOG", "OBJECT"),
		RunE: func(_ *cobra.Command, args []string) error {
			return c.run(args[0], args[1], strings.Join(args[2:], ""))
		},
	}
	c.register(cmd)
	c.stretch.register(cmd, "what happened")
	return a.withProgress(cmd)
}

func (c *whyCommand) run(path, object, field string) error {
	if fields := slices.Concat(track.Fields, why.Topics); field != "" && !slices.Contains(fields, field) {
		return words.Unknown("field", field, fields)
	}
	if err := c.stretch.check(); err != nil {
		return err
	}
	log, client, err := c.start(path)
	if err != nil {
		return err
	}
	defer log.Close()
	c.warnOfGaps(log, c.client.player.value)
	index, err := names.Read(log)
	if err != nil {
		return err
	}
	question := why.Question{Field: field, Label: index.Short, Player: c.client.player.value}
	if question.Object, err = index.Find(object); err != nil {
		return err
	}
	result, err := replay.Play(log, client, replay.Options{Player: question.Player})
	if err != nil {
		return err
	}
	question.Findings = result.Findings
	life, err := why.Tell(log, client, question)
	if err != nil {
		return err
	}
	if len(life.Entries)+life.Movements == 0 && field == "" {
		return fmt.Errorf("%s: no message is about %v", log.Name, question.Object)
	}
	life.Keep(c.stretch.holds)
	life.Name = index.Name(life.GUID)
	c.printResult(life, func() { c.out.Life(life, index, log.Name) })
	return nil
}
