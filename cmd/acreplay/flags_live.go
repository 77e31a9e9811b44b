package main

import (
	"errors"
	"fmt"
	"math"
	"net/netip"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/junit"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/live/network"
	"github.com/acreplay/acreplay/replay/live/watch"
)

// liveFlags are those of the commands that listen for clients.
type liveFlags struct {
	*app
	listen, record string
	port           int
	faults         network.Faults
}

func (f *liveFlags) register(cmd *cobra.Command, port int) {
	flags := cmd.Flags()
	flags.IntVar(&f.port, "port", port, "listen on this `port` and the next; 0 takes any that are free")
	flags.StringVar(&f.listen, "listen", network.Loopback.String(), "listen on this `address`; any other lets other machines in")
	flags.StringVar(&f.record, "record", "", "record the session in a new `file` (.acr, .jsonl or .pcap); a second client gets -2 before the extension")
	markOutput(flags, "record", output.Recording)
	flags.Float64Var(&f.faults.Loss, "loss", 0, "lose this `share` of the packets to the client, such as 0.02")
	flags.Float64Var(&f.faults.Repeat, "repeat", 0, "send this `share` of them twice")
	flags.Float64Var(&f.faults.Reorder, "reorder", 0, "delay this `share` of them, by up to 0.25 s")
	flags.Uint64Var(&f.faults.Seed, "seed", 1, "the `number` from which the faults follow")
	f.known.register(cmd)
	f.junit.register(cmd)
	f.addJSONFlag(cmd)
}

// open checks the flags, and binds the ports.
func (f *liveFlags) open() (*network.UDP, network.Pair, error) {
	host, err := netip.ParseAddr(f.listen)
	if err != nil {
		return nil, network.Pair{}, fmt.Errorf("--listen is %q: want an address such as 127.0.0.1 or 0.0.0.0", f.listen)
	}
	if f.port < 0 || f.port >= math.MaxUint16 {
		return nil, network.Pair{}, fmt.Errorf("--port is %d: want 1 to %d, or 0 for any", f.port, math.MaxUint16-1)
	}
	for name, share := range map[string]float64{"loss": f.faults.Loss, "repeat": f.faults.Repeat, "reorder": f.faults.Reorder} {
		if !(share >= 0 && share <= 1) {
			return nil, network.Pair{}, fmt.Errorf("--%s is %g: want a share from 0 to 1, such as 0.02", name, share)
		}
	}
	udp := network.NewUDP(host.Unmap())
	pair, err := udp.Listen(uint16(f.port))
	if err != nil {
		return nil, network.Pair{}, fmt.Errorf("%w; choose others with --port and --listen", err)
	}
	return udp, pair, nil
}

// newWatch returns a watch that prints what it finds at once.
func (f *liveFlags) newWatch(c watch.Config) *watch.Watch {
	c.Record, c.Note = f.record, func(line string) { f.notef("%s", line) }
	c.Found = func(client int, found invariants.Finding) {
		line := fmt.Sprintf("client %d: %v", client, found)
		if f.known.list.Excuses(found) {
			line = fmt.Sprintf("client %d: known %v", client, found)
		}
		if f.asJSON {
			f.notef("%s", printed(func(p *present.Printer) { p.Linef("%s", line) }))
			return
		}
		f.out.Linef("%s", line)
		_ = f.out.Flush() // run reports the error
	}
	return watch.New(c)
}

// announce says where to point a client. Scripts wait for this line.
func (f *liveFlags) announce(pair network.Pair, what string) {
	if f.faults.Loss+f.faults.Repeat+f.faults.Reorder > 0 {
		what += fmt.Sprintf(", with faults from seed %d", f.faults.Seed)
	}
	f.notef("listening on %v, %s; Ctrl-C ends it", pair.Address, what)
}

// conclude prints the verdict on all clients.
func (f *liveFlags) conclude(command string, result watch.Result, summary present.Live) {
	for _, err := range result.Errors {
		f.cannot(err)
	}
	for _, warning := range result.Warnings {
		f.notef("warning: %s", warning)
	}
	switch {
	case result.Clients == 0:
		f.omit(errors.New("no client logged in, so nothing was judged"))
	case summary.Served < summary.Servable:
		f.omit(fmt.Errorf("no client had the whole log: only %d of its %d messages were served", summary.Served, summary.Servable))
	}
	summary.Clients, summary.MessagesIn, summary.MessagesOut, summary.Seed = result.Clients, result.MessagesIn, result.MessagesOut, f.faults.Seed
	summary.Findings, summary.Recordings = f.known.mark(result.Findings), append([]string{}, result.Recordings...)
	summary.Decided, summary.UndecidedCounts = result.Decided, present.SumUndecided(result.Undecided, result.Lacking)
	f.judge(summary.Findings)
	f.junit.cases = []junit.Case{junitCase(command, summary.Findings)}
	f.printResult(summary, func() { f.out.Live(&summary) })
}
