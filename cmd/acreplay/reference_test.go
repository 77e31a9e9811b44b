package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/root"
	"github.com/acreplay/acreplay/sim"
)

var updateReference = flag.Bool("update-reference", false, "write the pages of docs/reference that come from the program")

func TestTheReferenceIsCurrent(t *testing.T) {
	for name, write := range map[string]func(*page){
		"commands.md": (*page).commands, "findings.md": (*page).findings, "messages.md": (*page).messages, "scenarios.md": (*page).scenarios,
	} {
		var p page
		p.linef("<!-- 'make docs' writes this page from the program. Change the program, not the page. -->")
		write(&p)
		path := filepath.Join("..", "..", "docs", "reference", name)
		if *updateReference {
			require.NoError(t, os.WriteFile(path, []byte(p.String()), 0o666))
		}
		stored, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, p.String(), strings.ReplaceAll(string(stored), "\r\n", "\n"), "%s is out of date: run 'make docs'", name)
	}
}

// page builds a Markdown page.
type page struct{ strings.Builder }

func (p *page) linef(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) paragraph(text string) { p.linef("\n%s", text) }

func (p *page) header(titles ...string) {
	p.linef("")
	p.row(titles...)
	p.linef("|%s", strings.Repeat("---|", len(titles)))
}

func (p *page) row(cells ...string) {
	for _, cell := range cells {
		fmt.Fprintf(p, "| %s ", strings.NewReplacer("|", `\|`, "\n", " ", "<", "&lt;").Replace(cell))
	}
	p.linef("|")
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

func subcommands(parent *cobra.Command) (all []*cobra.Command) {
	for _, cmd := range parent.Commands() {
		all = append(append(all, cmd), subcommands(cmd)...)
	}
	return all
}

// flagRow is a flag as its table shows it.
type flagRow struct{ name, meaning string }

func flagRows(cmd *cobra.Command) (rows []flagRow) {
	describe := func(f *pflag.Flag) {
		value, meaning := pflag.UnquoteUsage(f)
		name := strings.TrimSpace("--" + f.Name + " " + strings.ToUpper(value))
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		switch {
		case slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue):
		case f.Name == "jobs": // it depends on the machine
			meaning += " (default: one for each CPU)"
		default:
			meaning += " (default " + f.DefValue + ")"
		}
		if !f.Hidden {
			rows = append(rows, flagRow{code(name), meaning})
		}
	}
	cmd.LocalFlags().VisitAll(describe)
	cmd.InheritedFlags().VisitAll(describe)
	return rows
}

func (p *page) commands() {
	const commonFrom = 5 // a flag that so many commands share is explained only once
	program := newRoot(new(app))
	uses := map[flagRow]int{}
	var common []flagRow
	p.linef("# Commands")
	p.linef("\n```text\n%s\n```", program.Long)
	p.header("Command", "What it does")
	for _, cmd := range subcommands(program) {
		name := strings.TrimPrefix(cmd.CommandPath(), "acreplay ")
		p.row(fmt.Sprintf("[`%s`](#%s)", name, strings.ReplaceAll(name, " ", "-")), cmd.Short)
		for _, row := range flagRows(cmd) {
			if uses[row]++; uses[row] == commonFrom {
				common = append(common, row)
			}
		}
	}
	slices.SortStableFunc(common, func(a, b flagRow) int { return strings.Compare(a.name, b.name) })
	p.paragraph("## Common flags")
	p.flagTable(common)
	for _, cmd := range subcommands(program) {
		p.command(cmd, common)
	}
}

func (p *page) command(cmd *cobra.Command, common []flagRow) {
	p.paragraph("## " + strings.TrimPrefix(cmd.CommandPath(), "acreplay "))
	p.paragraph(code(cmd.Parent().CommandPath() + " " + cmd.Use))
	p.linef("\n```text\n%s\n```", strings.TrimSpace(cmd.Long+"\n\nExamples:\n"+cmd.Example))
	var own []flagRow
	var shared []string
	for _, row := range flagRows(cmd) {
		if slices.Contains(common, row) {
			shared = append(shared, row.name)
		} else {
			own = append(own, row)
		}
	}
	p.flagTable(own)
	if len(shared) > 0 {
		p.paragraph("It takes these [common flags](#common-flags): " + strings.Join(shared, ", ") + ".")
	}
}

func (p *page) flagTable(rows []flagRow) {
	if len(rows) > 0 {
		p.header("Flag", "Meaning")
	}
	for _, row := range rows {
		p.row(row.name, row.meaning)
	}
}

func (p *page) findings() {
	p.linef("# Findings")
	p.paragraph("A finding is named after the client's mistake if acreplay can tell what that is, and otherwise after the rule that was broken.\n" +
		"[Reading a verdict](../manual/verdicts.md) explains the parts of a finding, and `acreplay rules NAME` prints any entry of this page.")
	p.paragraph("## Mistakes of a client")
	p.paragraph("KIND stands for a kind of message, and PART for a part of an object's state, such as `owner` or `place`.")
	p.header("Name", "Meaning")
	patterns := []string{root.Ignores("KIND"), root.Misses("KIND"), root.Delays("KIND"), root.Destroys("KIND"), root.Wrong("PART", "KIND"), root.Loses("wielded")}
	for _, name := range append(patterns, root.Named()...) {
		p.row(code(name), root.Meaning(name))
	}
	for _, section := range []struct {
		title string
		fault invariants.Fault
	}{
		{"Rules for a client under test", invariants.ClientFault},
		{"Rules for a recorded or live client", invariants.RecordedFault},
		{"Rules for a server", invariants.ServerFault},
		{"Findings that are nobody's fault", invariants.NoFault},
	} {
		p.paragraph("## " + section.title)
		p.header("Name", "Usual level", "Meaning", "Usual cause", "Id")
		for _, r := range invariants.Rules() {
			if r.Fault == section.fault {
				p.row(code(r.Name), string(r.Level), r.Meaning, r.Cause, r.ID)
			}
		}
	}
	p.paragraph("Each id has a line with the exact rule in [Rules](../rules.md).")
}

func (p *page) scenarios() {
	p.linef("# Scenarios and planted bugs")
	p.paragraph("## Scenarios")
	p.paragraph("A scenario is a short [text log](logs.md) that is built into acreplay. Any command takes its name in place of a file, and\n" +
		"`acreplay scenarios NAME` prints it with its notes. The core passes each scenario about a client, and fails it with the bug in the last column.\n" +
		"Each scenario about a server shows a bug that was reported against ACE, and has a twin whose name ends in `-repaired`.\n" +
		"Those about prices, trades and dupes are written from the source of their fixes, so their messages are inferred and not recorded.")
	p.header("Scenario", "Subject", "Story", "Bug")
	for _, s := range corpus.Scenarios() {
		p.row(code(s.Name), s.Subject, s.Title, code(s.Bug))
	}
	p.paragraph("## Bugs of a client")
	p.paragraph("`--bug NAME` plants one of these in the core.")
	p.header("Bug", "Fault", "Rule")
	for _, bug := range sim.Bugs() {
		p.row(code(bug.Name), bug.Fault, bug.Breaks)
	}
	p.paragraph("## Bugs of a server")
	p.paragraph("With `bots` and `serve`, `--bug NAME` plants one of these in the model server. Each imitates a fault that ACE once had.")
	p.header("Bug", "Fault", "ACE's pull request that fixed it")
	for _, bug := range world.AllBugs {
		p.row(code(bug.Name), bug.Fault, fmt.Sprint(bug.Fix))
	}
}

func (p *page) messages() {
	p.linef("# Messages")
	p.paragraph("This page lists every kind of message with its fields in wire order, under the keys that `show --full` prints. In a key, `N` stands for the\n" +
		"number of a list's item, and `KEY` for the key of a table's entry. A field in italics is private, and is blanked when a capture is read.\n" +
		"`acreplay messages NAME` gives the whole layout, with types, counts and padding. [Message notation](notation.md) says how to write a message by hand.")
	for _, section := range [][2]string{{"in", "From the server"}, {"out", "From the client"}} {
		p.paragraph("## " + section[1])
		p.header("Message", "Code", "Envelope", "A log keeps", "Fields")
		for _, kind := range messageKinds() {
			described := present.DescribeKind(kind)
			if described.AddFields(kind); described.Dir == section[0] {
				p.row(described.Name, described.Code, described.Envelope, described.Kept, fieldList(described.Fields))
			}
		}
	}
}

func fieldList(fields []present.KindField) string {
	var keys []string
	for _, f := range fields {
		key := code(f.Key)
		if f.Private {
			key = "*" + key + "*"
		}
		if key != "" && !slices.Contains(keys, key) { // a field may be in several branches of the layout
			keys = append(keys, key)
		}
	}
	return strings.Join(keys, " ")
}
