package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/invariants"
)

func newRules(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules [NAME]",
		Short: "Explain the findings: what each means, its usual cause, and whose fault it is",
		Long: `Rules lists every rule that a finding can name. With a rule's name, its id or a
finding's cause, it explains that one.`,
		Example: `  acreplay rules
  acreplay rules one-owner`,
		Args: func(cmd *cobra.Command, args []string) error {
			return exactly("NAME")(cmd, append(args, "")[:max(len(args), 1)])
		},
		ValidArgsFunction: completeFrom(ruleNames),
		RunE: func(_ *cobra.Command, args []string) error {
			rules := invariants.Rules()
			if len(args) > 0 {
				name, _, _ := strings.Cut(args[0], "/")
				rules = slices.DeleteFunc(rules, func(r invariants.Rule) bool {
					return !strings.EqualFold(r.Name, name) && !slices.Contains(strings.Split(r.ID, ", "), strings.ToUpper(name))
				})
			}
			switch {
			case len(rules) == 0:
				return fmt.Errorf("no finding has the rule %q; 'acreplay rules' lists the rules of findings, and docs/rules.md those of the model", args[0])
			case a.asJSON:
				a.out.RulesJSON(rules)
			case len(args) > 0:
				a.out.Rule(rules[0])
			default:
				a.out.Rules(rules)
			}
			return nil
		},
	}
	a.addJSONFlag(cmd)
	return cmd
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
