package probe

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform"
	"github.com/acreplay/acreplay/internal/child"
	"github.com/acreplay/acreplay/internal/jobs"
	"github.com/acreplay/acreplay/replay/live/network"
)

// Placeholder stands for the port in a client's command.
const Placeholder = "{port}"

// Options say how many clients run at once, and on which ports.
type Options struct {
	// Jobs is the most that run at once, or 0 for all.
	Jobs int
	// Port is the lowest of the ports, of which each job takes two. With 0 they take any that are free.
	Port int
}

// Run starts a program for each trial, on loopback.
func (s *Suite) Run(argv []string, o Options) ([]conform.Check, error) {
	trials := s.Trials()
	ports := make([]uint16, min(cmp.Or(o.Jobs, len(trials)), len(trials)))
	if o.Port != 0 {
		if highest := math.MaxUint16 + 1 - 2*len(ports); o.Port < 0 || o.Port > highest {
			return nil, fmt.Errorf("--port is %d: want 1 to %d, since %d ports are needed, or 0 for any", o.Port, highest, 2*len(ports))
		}
		for i := range ports {
			ports[i] = uint16(o.Port + 2*i)
		}
	}
	ctx, abandon := context.WithCancelCause(context.Background())
	defer abandon(nil)
	jobs.Run(ctx, ports, len(trials), func(port uint16, i int) {
		if err := trials[i].run(ctx, argv, port); err != nil {
			abandon(err)
		}
	}, nil)
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return s.Report(trials), nil
}

func (t *Trial) run(ctx context.Context, argv []string, port uint16) error {
	udp := network.NewUDP(network.Loopback)
	defer udp.CloseAll()
	pair, err := udp.Listen(port)
	if err != nil {
		return fmt.Errorf("%w; choose other ports with --port", err)
	}
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = strings.ReplaceAll(word, Placeholder, strconv.Itoa(int(pair.Address.Port())))
	}
	program, err := child.StartUnheard(words)
	if err != nil {
		return fmt.Errorf("start the client: %w", err)
	}
	defer program.Stop(false)
	if err = t.Begin(udp, pair, program); err == nil {
		udp.Run(ctx, t)
	}
	return err
}
