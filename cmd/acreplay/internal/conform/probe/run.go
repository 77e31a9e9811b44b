package probe

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform"
	"github.com/acreplay/acreplay/internal/child"
	"github.com/acreplay/acreplay/internal/jobs"
	"github.com/acreplay/acreplay/replay/live/network"
)

// Placeholder stands for the port in a client's command.
const Placeholder = "{port}"

// Run starts a program for each trial, on loopback and at most so many at once, or for 0 all.
func (s *Suite) Run(argv []string, most int) ([]conform.Check, error) {
	trials := s.Trials()
	errs, workers := make([]error, len(trials)), make([]struct{}, min(cmp.Or(most, len(trials)), len(trials)))
	jobs.Run(context.Background(), workers, len(trials), func(_ struct{}, i int) { errs[i] = trials[i].run(argv) }, nil)
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return s.Report(trials), nil
}

func (t *Trial) run(argv []string) error {
	udp := network.NewUDP(network.Loopback)
	defer udp.CloseAll()
	pair, err := udp.Listen(0)
	if err != nil {
		return err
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
		udp.Run(context.Background(), t)
	}
	return err
}
