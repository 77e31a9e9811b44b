package probe

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform"
	"github.com/acreplay/acreplay/internal/child"
	"github.com/acreplay/acreplay/replay/live/network"
)

// Placeholder stands for the port in a client's command.
const Placeholder = "{port}"

// Run starts a program for each trial, on loopback and at most so many at once, or for 0 all.
func (s *Suite) Run(argv []string, jobs int) ([]conform.Check, error) {
	trials := s.Trials()
	if jobs == 0 {
		jobs = len(trials)
	}
	errs, turns := make([]error, len(trials)), make(chan struct{}, jobs)
	var running sync.WaitGroup
	for i, trial := range trials {
		turns <- struct{}{}
		running.Go(func() {
			errs[i] = trial.run(argv)
			<-turns
		})
	}
	running.Wait()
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
