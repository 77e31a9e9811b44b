// Command acreplay replays, checks and fuzzes the traffic of Asheron's Call
// clients. Run "acreplay demo" for a tour and "acreplay --help" for the commands.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/internal/jobs"
	"github.com/acreplay/acreplay/internal/words"
)

// app is what every command prints to, and the verdict that it comes to.
type app struct {
	out       *present.Printer
	stderr    io.Writer
	asJSON    bool
	isVerbose bool
	// interrupted says that a signal ended a search before its time.
	interrupted bool
	verdict
}

func main() {
	watchSignals()
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

// run runs one command line and returns its exit status.
func run(args []string, stdout, stderr io.Writer) int {
	a := &app{out: present.NewPrinter(stdout), stderr: stderr}
	root := newRoot(a)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	defer closeClients()
	var err error
	if caught := jobs.Guard(func() { err = root.Execute() }); caught != nil {
		caught.What, err = "the command", caught
	}
	if flushErr := a.out.Flush(); err == nil {
		err = flushErr
	}
	if err != nil && !closedPipe(err) {
		a.cannot(err)
	}
	a.finish()
	return a.status()
}

func newRoot(a *app) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "acreplay",
		Short: "Replay, check and fuzz the traffic of Asheron's Call clients",
		Long: `acreplay replays Asheron's Call traffic through a model of the retail client, which
it calls the core, or through your own client. It checks the rules for objects,
inventory and movement after every message, judges what the server sent, and
searches for orders of the same messages that break a rule.

A LOG is a capture (pcap, pcapng and others), a text log (.jsonl), a binary log
(.acr), "-" for standard input, or a built-in scenario such as scenario:bow. It
may be compressed with gzip, zstd or zip. A time is in seconds, as in 12.5, or has
units, as in 1m30s. An OBJECT is a guid, "player", or a part of a name.

The exit status is 0 if nothing is wrong, and 1 if a rule was broken. It is 2 if
the command could not run, or checked less than it was asked to. Results go to
standard output, and progress and diagnostics to standard error.`,
		Example: `  acreplay demo
  acreplay replay session.pcap
  acreplay fuzz session.pcap --bug stale-wielder`,
		Version: version(),
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			tuneCollector(cmd, args)
			a.out.Verbose = a.isVerbose
			if err := checkOutputs(cmd, args); err != nil {
				return err
			}
			return cmp.Or(a.junit.begin(cmd), checkPlayerFlag(cmd))
		},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(flagError)
	root.AddCommand(
		newDemo(a), newReplay(a), newState(a), newShow(a), newConvert(a),
		newWhy(a), newGains(a), newDiff(a), newReport(a), newFuzz(a), newRaces(a), newDupes(a), newMerge(a), newShrink(a), newCorpus(a), newClient(), newConform(a),
		newBots(a), newServe(a), newProxy(a), newUDPClient(a), newScenarios(a), newMessages(a), newRules(a), newBugs(a),
	)
	for _, path := range [][]string{{"replay"}, {"fuzz"}, {"races"}, {"merge"}, {"dupes"}, {"bots"}, {"shrink"}, {"corpus", "verify"}, {"conform", "parser"}, {"serve"}, {"proxy"}} {
		judging, _, _ := root.Find(path) // each has just been added
		a.addVerboseFlag(judging)
	}
	addCompletions(root)
	if runtime.GOOS == "windows" {
		expandWildcardsFor(root)
	}
	return root
}

// printResult prints the value if --json is given, and else leaves it to inWords.
func (a *app) printResult(value any, inWords func()) {
	if a.asJSON {
		a.out.JSON(value)
	} else {
		inWords()
	}
}

// notef prints a diagnostic, after the results so far.
func (a *app) notef(format string, args ...any) {
	_ = a.out.Flush() // run reports the error
	fmt.Fprintf(a.stderr, "acreplay: "+format+"\n", args...)
}

// closedPipe reports whether err only says that our reader has seen enough.
func closedPipe(err error) bool {
	const windowsBrokenPipe, windowsPipeClosing = syscall.Errno(109), syscall.Errno(232)
	if runtime.GOOS == "windows" && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsPipeClosing)) {
		return true
	}
	return errors.Is(err, syscall.EPIPE)
}

// flagError adds to an unknown flag the one that was likely meant.
func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var flags []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { flags = append(flags, f.Name) })
		if meant := words.Nearest(cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()), flags); meant != "" {
			err = fmt.Errorf("%w; did you mean --%s?", err, meant)
		}
	}
	return usageError(cmd, err)
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s\nSee '%s --help'", err, cmd.UseLine(), cmd.CommandPath())
}

// stampedVersion is set by make, through the linker.
var stampedVersion string

// version names this build, for --version and in the results of shards.
func version() string {
	if stampedVersion != "" {
		return stampedVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
