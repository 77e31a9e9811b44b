package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

const scenarioPrefix = "scenario:"

// logCommand is what the commands share that play logs on a client.
type logCommand struct {
	*app
	logs   logFlags
	client clientFlags
}

func (c *logCommand) register(cmd *cobra.Command) {
	c.logs.register(cmd)
	c.client.register(cmd)
	c.addJSONFlag(cmd)
}

// start returns the client, and a log that the caller must close.
func (c *logCommand) start(path string) (*replay.Log, sim.Client, error) {
	client, err := c.client.shared()
	if err != nil {
		return nil, nil, err
	}
	log, err := c.openShown(&c.logs, path)
	return log, client, err
}

// logFlags say how to open a LOG. Every command that takes one has them.
type logFlags struct {
	cmd           *cobra.Command
	ports         []int
	portFlag      string
	captureClient int
	allMessages   bool
	// These are set by the command, and are as in replay.OpenOptions.
	allClients, unkept bool
}

func (f *logFlags) register(cmd *cobra.Command) { f.registerAs(cmd, "port") }

// registerAs is for a command that has a --port of its own.
func (f *logFlags) registerAs(cmd *cobra.Command, portFlag string) {
	f.cmd, f.portFlag = cmd, portFlag
	cmd.Flags().IntSliceVar(&f.ports, portFlag, nil, "in a capture, the server's lower `port` (repeatable)")
	cmd.Flags().IntVar(&f.captureClient, "capture-client", 0, "in a capture of several clients, take client `n`, from 1")
	cmd.Flags().BoolVar(&f.allMessages, "all-messages", false, "keep a capture's messages whole, with chat and other private text")
}

// open opens a file, or the built-in scenario that arg names.
func (f *logFlags) open(arg string) (*replay.Log, error) {
	log, err := f.openFile(arg)
	if player := namedPlayer(f.cmd); err == nil && player != nil {
		if err = player.lookUp(log); err != nil {
			log.Close()
		}
	}
	return log, err
}

func (f *logFlags) openFile(arg string) (*replay.Log, error) {
	if name, ok := scenarioName(arg); ok {
		return corpus.OpenScenario(name)
	}
	if f.captureClient < 0 {
		return nil, fmt.Errorf("--capture-client is %d: clients count from 1", f.captureClient)
	}
	options := replay.OpenOptions{CaptureClient: f.captureClient, AllMessages: f.allMessages, AllClients: f.allClients, Unkept: f.unkept}
	for _, port := range f.ports {
		if port < 1 || port > math.MaxUint16 {
			return nil, fmt.Errorf("--%s is %d: want 1 to %d", f.portFlag, port, math.MaxUint16)
		}
		options.Ports = append(options.Ports, uint16(port))
	}
	log, err := replay.Open(arg, options)
	if errors.Is(err, fs.ErrNotExist) {
		if meant := words.Nearest(arg, scenarioNames()); meant != "" {
			err = fmt.Errorf("%w; did you mean %s%s?", err, scenarioPrefix, meant)
		}
	}
	return log, err
}

// scenarioName returns the scenario that arg means. A file wins over a bare name.
func scenarioName(arg string) (string, bool) {
	if name, ok := strings.CutPrefix(arg, scenarioPrefix); ok {
		return name, true
	}
	if !slices.Contains(scenarioNames(), arg) {
		return "", false
	}
	_, err := os.Lstat(arg)
	return arg, err != nil
}

// logsIn returns the logs below arg in name order if it is a directory, and
// else arg itself. Extensions tell them from the notes that lie beside them.
func logsIn(arg string) ([]string, error) {
	if !isDir(arg) {
		return []string{arg}, nil
	}
	paths, err := corpus.Dir(arg).Paths()
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s: no file in this directory ends in .acr, .jsonl, .pcap, .pcapng, .cap, .gz, .zst, .zip", arg)
	}
	return paths, err
}

// readEach returns what read makes of each log that the arguments stand for. A log that fails is reported and left out.
func readEach[T any](a *app, args []string, read func(path string) (T, error)) (all []T) {
	for _, arg := range args {
		paths, err := logsIn(arg)
		if err != nil {
			a.cannot(err)
		}
		for _, path := range paths {
			if one, err := read(path); err != nil {
				a.cannot(err)
			} else {
				all = append(all, one)
			}
		}
	}
	return all
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// warn reports the damage that reading or saving a log met.
func (a *app) warn(log *replay.Log, problems []replay.Problem) {
	for _, problem := range problems {
		a.notef("warning: %s: %s", log.Name, problem.Text)
	}
}

// warnOfGaps reports what a recording lacks, for a command that gives no damaged-log findings (GAP-2).
func (a *app) warnOfGaps(log *replay.Log, player sim.GUID) {
	problems, _, _ := log.Lacks(player) // the command meets an error itself
	a.warn(log, problems)
}

// playerFlag is --player. Given a name, it gets its value when a log is opened.
type playerFlag struct {
	value sim.GUID
	name  string
}

func (f *playerFlag) Type() string { return "guid or name" }

func (f *playerFlag) String() string {
	if f.value == 0 {
		return f.name
	}
	return f.value.String()
}

func (f *playerFlag) Set(text string) (err error) {
	if f.value, err = wire.ParseGUID(text); err == nil {
		return nil
	}
	if text == "" || strings.HasPrefix(strings.ToLower(text), "0x") {
		return errors.New("want a guid such as 0x50000001, or a character's name")
	}
	f.name = text
	return nil
}

// namedPlayer returns a command's --player if that was given a name, or nil.
func namedPlayer(cmd *cobra.Command) *playerFlag {
	if cmd == nil || cmd.Flags().Lookup("player") == nil {
		return nil
	}
	if f := cmd.Flags().Lookup("player").Value.(*playerFlag); f.name != "" {
		return f
	}
	return nil
}

// checkPlayerFlag refuses a name where no log is opened to look it up in.
func checkPlayerFlag(cmd *cobra.Command) error {
	if f := namedPlayer(cmd); f != nil && cmd.Flags().Lookup("capture-client") == nil {
		return fmt.Errorf("--player is %q: '%s' takes only a guid, such as 0x50000001", f.name, cmd.CommandPath())
	}
	return nil
}

func (f *playerFlag) lookUp(log *replay.Log) error {
	index, err := names.Read(log)
	if err == nil {
		f.value, err = index.FindCharacter(f.name)
	}
	if err != nil {
		return fmt.Errorf("--player: %w", err)
	}
	return nil
}
