package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/reference"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/root"
)

func newRules(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules [NAME]",
		Short: "Explain the findings: what each means, its usual cause, and whose fault it is",
		Long: `Rules lists every rule that a finding can name. It explains one that is given by
its name or by a finding's cause, any id that an output cites (OBJ-6), a whole
family of ids (OBJ), and the root of a client's mistake.`,
		Example: `  acreplay rules
  acreplay rules one-owner
  acreplay rules OBJ-6`,
		Args:              takes(1),
		ValidArgsFunction: completeFrom(ruleNames),
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) > 0:
				return a.explainRule(args[0])
			case a.asJSON:
				a.out.RulesJSON(invariants.Rules())
			default:
				a.out.Rules(invariants.Rules())
			}
			return nil
		},
	}
	a.addJSONFlag(cmd)
	return cmd
}

func (a *app) explainRule(asked string) error {
	name, _, _ := strings.Cut(asked, "/")
	rules := slices.DeleteFunc(invariants.Rules(), func(r invariants.Rule) bool {
		return !strings.EqualFold(r.Name, name) && !slices.Contains(strings.Split(r.ID, ", "), strings.ToUpper(name))
	})
	entries := reference.Find(name)
	if meaning := root.Meaning(asked); len(rules) == 0 && meaning != "" {
		entries = append(entries, reference.Entry{ID: asked, Subject: "the root of a client's mistake", Text: meaning})
	}
	switch {
	case len(rules)+len(entries) == 0:
		return fmt.Errorf("no rule has the name or id %q; 'acreplay rules' lists those of findings%s", asked, words.Suggest(name, ruleNames()))
	case a.asJSON:
		a.out.AddToJSON("reference", entries)
		a.out.RulesJSON(rules)
		return nil
	}
	for _, r := range rules {
		a.out.Rule(r)
	}
	a.out.Reference(entries)
	return nil
}

func ruleNames() []string {
	var names []string
	for _, rule := range invariants.Rules() {
		names = append(names, rule.Name)
	}
	return names
}

// completeFrom has the shell complete a word from a list, which is made only then.
func completeFrom(words func() []string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return words(), cobra.ShellCompDirectiveNoFileComp
	}
}
