package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net"
	"net/netip"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/junit"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/progress"
	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/live/network"
)

const (
	// With no bound of its own, a run makes so many episodes on the model server, or lasts so long on a real one.
	modelEpisodesDefault = 1000
	serverTimeDefault    = 5 * time.Minute
)

// These are the command's only ways to the network. Tests put others in their place, so that a failing guard sends nothing.
var (
	playBots   = bots.Run
	lookUpHost = net.DefaultResolver.LookupNetIP
)

type botsCommand struct {
	*app
	config      bots.Config
	server, kit string
	time, quiet timeFlag
	files       botFiles
	casePaths   []string
}

func newBots(a *app) *cobra.Command {
	c := &botsCommand{app: a}
	cmd := &cobra.Command{
		Use:   "bots [CASE-or-DIR...]",
		Short: "Fuzz a server with groups of clients, and count every item",
		Long: `Bots make their own accounts and characters on a test server, stock themselves with
admin commands, and play episodes of requests that overlap, race or are invalid. After
each they log in again and count every item. An episode that fails is shrunk, and saved
as a short case with both bots' recordings. Given such cases, bots plays just those.

With no --server it plays the model server, in this process, for 1000 episodes. A real
server is played for 5 minutes. --bug plants one of these faults in the model server:
` + serverBugList(),
		Example: `  acreplay bots
  acreplay bots --bug merge-race
  acreplay bots --server 127.0.0.1:9000 --time 10m --known known.txt --junit bots.xml
  acreplay bots --server 127.0.0.1:9000 cases`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.server, "server", "", "play the server at `host:port`, which must be on loopback")
	flags.BoolVar(&c.config.IsOwn, "own-server", false, "say that a --server elsewhere is a test server which you run")
	flags.Uint64Var(&c.config.Seed, "seed", 1, "the `number` from which all episodes follow")
	flags.Var(&c.time, "time", "begin no new episode after this long, such as 30s")
	flags.IntVar(&c.config.Episodes, "episodes", 0, "begin no new episode after `n`")
	flags.IntVar(&c.config.Groups, "groups", 0, fmt.Sprintf("play with `n` groups of two bots at once (default %d on a real server)", bots.DefaultGroups))
	flags.StringVar(&c.kit, "kit", "", "take the class ids to play with from a JSON `file`")
	flags.StringSliceVar(&c.config.Bugs, "bug", nil, "plant the bug `name` in the model server (repeatable)")
	flags.Var(&c.quiet, "quiet", "wait at least this long for an animation to end; the bots always wait as long as a drop takes, and 0.2s more")
	flags.StringVar(&c.files.dir, "out", "findings", "save cases and recordings in `dir`, which is made when there is one")
	markOutput(flags, "out", output.Directory)
	c.known.register(cmd)
	c.junit.register(cmd)
	c.addJSONFlag(cmd)
	return cmd
}

func serverBugList() (list string) {
	for _, bug := range world.AllBugs {
		list += fmt.Sprintf("\n  %-20s %s", bug.Name, bug.Fault)
	}
	return list
}

func (c *botsCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.configure(cmd, args); err != nil {
		return err
	}
	line := progress.New(c.stderr)
	c.config.Note = func(text string) {
		line.Clear()
		c.notef("%s", text)
	}
	c.config.Progress = func(r *bots.Result) {
		counts := []string{words.Count(r.Groups, "group"), words.Count(r.Episodes, "episode"), words.Count(r.Requests, "request"), words.Count(len(r.Findings), "finding")}
		if r.Shrinking > 0 {
			counts = append(counts, "shrinking "+words.Count(r.Shrinking, "failure"))
		}
		line.Update(r.Elapsed, strings.Join(counts, ", "))
	}
	// Saving at once keeps a case even if the run is killed. What cannot be saved now is tried again, and reported, at the end.
	c.config.Found = func(found *bots.Finding) {
		if saved, err := c.files.save(found, c.casePaths); err == nil && c.config.Server.IsValid() {
			c.config.Note(fmt.Sprintf("found %s, in %s", found.Cause, saved.Case))
		}
	}
	ctx := interruptible(cmd.Context())
	result, err := playBots(ctx, c.config)
	line.Clear()
	if err != nil && (result == nil || result.Episodes == 0) {
		return err
	} else if err != nil {
		c.cannot(err)
	}
	c.noteInterruption(ctx)
	c.tell(result)
	return nil
}

// configure checks the flags and reads the files, before any socket is opened.
func (c *botsCommand) configure(cmd *cobra.Command, args []string) (err error) {
	config, given := &c.config, cmd.Flags().Changed
	config.Time, config.Quiet, config.Known = c.time.value, c.quiet.value, c.known.list.Names()
	const longestQuiet = 3 * time.Second
	switch {
	case given("episodes") && config.Episodes < 1:
		return fmt.Errorf("--episodes is %d: want at least 1", config.Episodes)
	case given("groups") && config.Groups == 0:
		return fmt.Errorf("--groups is 0: want 1 to %d", bots.MaxGroups)
	case c.time.set && config.Time == 0:
		return errors.New("--time is 0: want a time such as 30s")
	case c.quiet.set && (config.Quiet == 0 || config.Quiet > longestQuiet):
		return fmt.Errorf("--quiet is %v: want a time of up to %v, such as 1.5s", config.Quiet, longestQuiet)
	case len(args) > 0 && (c.time.set || given("episodes")):
		return errors.New("--time and --episodes bound a search, and cases are each played once")
	case len(args) > 0 || c.time.set || given("episodes"):
	case given("server"):
		config.Time = serverTimeDefault
	default:
		config.Episodes = modelEpisodesDefault
	}
	if given("kit") {
		if config.Kit, err = script.ReadKit(c.kit); err != nil {
			return err
		}
	}
	if err := c.readCases(args); err != nil {
		return err
	}
	if given("server") {
		if config.Server, err = ownServer(cmd.Context(), c.server, config.IsOwn); err != nil {
			return err
		}
	}
	return config.Check()
}

// ownServer returns the address that --server names. It looks no name up unless the user has said that the server is its own.
func ownServer(ctx context.Context, text string, isOwn bool) (netip.AddrPort, error) {
	host, portText, err := net.SplitHostPort(text)
	port, _ := strconv.Atoi(portText) // 0 is refused
	if err != nil || host == "" || port < 1 || port >= math.MaxUint16 {
		return netip.AddrPort{}, fmt.Errorf("--server is %q: want a host and a port, such as 127.0.0.1:9000", text)
	}
	address, err := netip.ParseAddr(host)
	switch {
	case err == nil:
	case strings.EqualFold(host, "localhost"):
		address = network.Loopback
	case !isOwn:
		return netip.AddrPort{}, bots.NotLoopback(host)
	default:
		found, err := lookUpHost(ctx, "ip4", host)
		if err != nil {
			return netip.AddrPort{}, fmt.Errorf("--server: %w", err)
		}
		address = found[0]
	}
	return netip.AddrPortFrom(address.Unmap(), uint16(port)), nil
}

func (c *botsCommand) readCases(args []string) error {
	isRead := map[string]bool{}
	for _, arg := range args {
		paths, err := casesIn(arg)
		if err != nil {
			return err
		}
		for _, path := range paths {
			// A pattern of the shell's and a directory may both name it.
			if path = filepath.Clean(path); isRead[path] {
				continue
			}
			isRead[path] = true
			read, err := script.ReadCase(path)
			if err != nil {
				return err
			}
			c.config.Cases, c.casePaths = append(c.config.Cases, read), append(c.casePaths, path)
		}
	}
	return nil
}

// tell saves and prints what the bots found.
func (c *botsCommand) tell(result *bots.Result) {
	summary := present.NewBots(result, c.server, c.config.Seed, c.casePaths)
	var findings []invariants.Finding
	for _, found := range result.Findings {
		findings = append(findings, found.Finding)
	}
	marked := c.known.mark(findings)
	for i, found := range result.Findings {
		saved, err := c.files.save(found, c.casePaths)
		if err != nil {
			c.cannot(err)
		}
		marked[i].Reproduce = c.commandFor(saved.Case)
		summary.Add(marked[i], found, saved)
	}
	c.files.removeSuperseded(result.Findings)
	c.noteOmissions(result)
	c.judge(marked)
	story := printed(func(p *present.Printer) { p.Bots(summary) })
	c.junit.cases = c.junitCases(summary, result, story)
	c.printResult(summary, func() { c.out.Bots(summary) })
}

// noteOmissions keeps a run from passing if it has not counted what it was to.
func (c *botsCommand) noteOmissions(result *bots.Result) {
	uncounted := 0
	for _, why := range slices.Sorted(maps.Keys(result.Uncounted)) {
		uncounted += result.Uncounted[why]
		c.notef("%s could not be counted, since %s", words.Count(result.Uncounted[why], "episode"), why)
	}
	c.partial = "a search need not meet every fault"
	switch {
	case len(c.casePaths) > 0:
		for i, path := range c.casePaths {
			if !slices.Contains(result.Passed, i) && !slices.ContainsFunc(result.Findings, func(f *bots.Finding) bool { return f.CaseNumber == i }) {
				c.omit(fmt.Errorf("%s: it was not played to its census", path))
			}
		}
		c.partial = ""
	case result.Episodes == 0:
		c.omit(errors.New("no episode was played"))
	case 2*uncounted > result.Episodes:
		c.omit(errors.New("most episodes could not be counted"))
	case result.Abandoned:
		c.omit(errors.New("every group gave up before the end"))
	}
}

// junitCases makes a test of each given case, or else of the search and of each finding.
func (c *botsCommand) junitCases(summary *present.Bots, result *bots.Result, story string) (cases []junit.Case) {
	testOf := func(name string, f *present.BotsFinding) junit.Case {
		test, text := junitCase(name, present.Findings{f.Finding}), printed(func(p *present.Printer) { p.BotsFinding(f) })
		if test.Failure != nil {
			test.Failure.Text = text
		} else {
			test.Output = text
		}
		return test
	}
	if len(c.casePaths) == 0 {
		cases = append(cases, junit.Case{Name: "search", Output: story})
	}
	for _, passed := range result.Passed {
		cases = append(cases, junit.Case{Name: c.casePaths[passed]})
	}
	for _, f := range summary.Findings {
		if len(c.casePaths) > 0 {
			cases = append(cases, testOf(f.Case, f))
		} else {
			cases = append(cases, testOf(f.Cause, f))
		}
	}
	return cases
}

// commandFor returns the one that plays a case again on the same server.
func (c *botsCommand) commandFor(path string) string {
	command := []string{"acreplay", "bots"}
	if c.server != "" {
		command = append(command, "--server", c.server)
	}
	if c.config.IsOwn {
		command = append(command, "--own-server")
	}
	if c.kit != "" {
		command = append(command, "--kit", c.kit)
	}
	if c.quiet.set {
		command = append(command, "--quiet", c.quiet.value.String())
	}
	for _, bug := range c.config.Bugs {
		command = append(command, "--bug", bug)
	}
	return present.Command(append(command, filepath.Clean(path))...)
}
