package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/sim/wire"
)

func newMessages(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "messages [NAME]",
		Short: "List the kinds of message, or the fields of one",
		Long: `Messages lists every kind of message, with what a log keeps of it. With a NAME, or
a code such as 0x02C2, it lists that kind's fields in wire order, under the keys
that 'show --full' prints.`,
		Example: `  acreplay messages
  acreplay messages MagicUpdateEnchantment
  acreplay messages 0xF745`,
		Args:              takes(1),
		ValidArgsFunction: completeFrom(messageNames),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return a.explainMessage(args[0])
			}
			var all []present.Kind
			for _, kind := range messageKinds() {
				all = append(all, present.DescribeKind(kind))
			}
			a.printResult(map[string]any{"messages": all}, func() { a.out.Kinds(all) })
			return nil
		},
	}
	a.addJSONFlag(cmd)
	return cmd
}

func messageKinds() []*wire.Kind {
	return slices.DeleteFunc(slices.Clone(wire.Kinds()), (*wire.Kind).IsEnvelope)
}

func messageNames() (names []string) {
	for _, kind := range messageKinds() {
		names = append(names, kind.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// explainMessage prints each kind that has a name or a code, since the two directions share some.
func (a *app) explainMessage(asked string) error {
	var found []present.Kind
	for _, kind := range messageKinds() {
		if described := present.DescribeKind(kind); strings.EqualFold(asked, kind.Name) || strings.EqualFold(asked, described.Code) {
			described.AddFields(kind)
			found = append(found, described)
		}
	}
	if len(found) == 0 {
		return fmt.Errorf("no message has the name or code %q; 'acreplay messages' lists them%s", asked, words.Suggest(asked, messageNames()))
	}
	a.printResult(map[string]any{"messages": found}, func() { a.out.KindFields(found) })
	return nil
}
