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
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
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

The FIELD "messages" lists every message that has the object in any field, whole.

For the player it also names each teleport, forced position (a rubber-band), and
change of control or stance. As FIELD, one of these picks those alone:
  ` + strings.Join(why.Topics, " ") + `

It tells of the player's attributes, vitals, skills, spells and enchantments too.
As FIELD, one of these gives that part with each message that bears on it:
  ` + strings.Join(quality.PartNames(), " ") + `
Add a key for one entry, as in ints:Level or enchantments:3811. The name of a
vital, an attribute or a skill will do alone.`,
		Example: `  acreplay why session.pcap "training bow"
  acreplay why scenario:bow bow wielder --bug stale-wielder
  acreplay why session.pcap player --from 555 --to 565
  acreplay why session.pcap player teleports
  acreplay why session.pcap player stamina`,
		Args: takes(3, "LOG", "OBJECT"),
		RunE: func(_ *cobra.Command, args []string) error {
			return c.run(args[0], args[1], strings.Join(args[2:], ""))
		},
	}
	c.register(cmd)
	c.stretch.register(cmd, "what happened")
	return a.withProgress(cmd)
}

// parseWhyField checks a field, and returns the part of the player's own state that it names, if it names one.
func parseWhyField(field string) (*why.Own, error) {
	fields := slices.Concat(track.Fields, why.Topics, []string{why.Messages})
	if field == "" || slices.Contains(fields, field) {
		return nil, nil
	}
	own, err := why.ParseOwn(field)
	if own == nil && err == nil {
		err = words.Unknown("field", field, append(fields, quality.PartNames()...))
	}
	return own, err
}

func (c *whyCommand) run(path, object, field string) error {
	own, err := parseWhyField(field)
	if err != nil {
		return err
	}
	if err := c.stretch.check(); err != nil {
		return err
	}
	log, client, err := c.start(path)
	if err != nil {
		return err
	}
	defer log.Close()
	index, err := names.Survey(log, c.client.player.value, nil)
	c.warnOfGaps(log, c.client.player.value)
	if err != nil {
		return err
	}
	question := why.Question{Field: field, Own: own, Label: index.Short, Player: c.client.player.value}
	if question.Object, err = index.Find(object); err != nil {
		return err
	}
	switch {
	case own == nil:
	case !question.Object.IsPlayer():
		return fmt.Errorf("only the player has %s; 'acreplay why LOG OBJECT messages' lists the updates of another object", own.Part)
	case !client.Hello().Reports.Has(sim.FieldOf(own.Part)):
		return fmt.Errorf("the client does not report %s", own.Part)
	}
	life, err := why.Tell(log, client, question)
	if err != nil {
		return err
	}
	if len(life.Entries)+life.Movements+life.Mentions == 0 && field == "" {
		return fmt.Errorf("%s: no message is about %v", log.Name, question.Object)
	}
	life.Keep(c.stretch.holds)
	life.Name = index.Name(life.GUID)
	c.printResult(life, func() { c.out.Life(life, index, log.Name) })
	return nil
}
