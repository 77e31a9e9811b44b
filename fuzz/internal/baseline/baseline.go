// Package baseline compares a client's faults on a log with those of the client as it was before a change (VRD-13).
// It goes by where each fault lies, and never by its root.
//
//	b, err := baseline.Start(client.Hello(), newBaseline, jobs)
//	if err != nil { ... }
//	defer b.Close()
//	result, err := replay.NewPlayer(b.Narrow(client)).PlayForOccurrences(log, 0)
//	if err != nil { ... }
//	comparison, err := b.Compare(log, 0, result)
package baseline

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Baseline is the client as it was. It is safe for concurrent use.
type Baseline struct {
	// Hello is the baseline's own, and Common holds what the client under test offers too.
	Hello, Common sim.Hello
	// Clients holds one for each job.
	Clients []sim.Client
	idle    chan *instance
}

// instance is one of the Clients, narrowed, and its player.
type instance struct {
	client sim.Client
	player *replay.Player
}

// Start makes a baseline for each job, to be compared with a client that has this hello.
func Start(client sim.Hello, newBaseline func() (sim.Client, error), jobs int) (*Baseline, error) {
	clients, err := drive.Start(jobs, newBaseline)
	if err != nil {
		return nil, Unusable(err)
	}
	b := &Baseline{Hello: clients[0].Hello(), Clients: clients, idle: make(chan *instance, len(clients))}
	b.Common = common(client, b.Hello)
	for _, started := range clients {
		narrowed := b.Narrow(started)
		b.idle <- &instance{narrowed, replay.NewPlayer(narrowed)}
	}
	return b, nil
}

// Close ends the baseline's clients.
func (b *Baseline) Close() { drive.Close(b.Clients...) }

// ErrUnusable is in the error of a baseline that gives nothing to compare with.
var ErrUnusable = errors.New("the baseline is unusable")

// Unusable returns an ErrUnusable with a reason. It does not wrap the reason, which would pass for a fault of the client under test.
func Unusable(reason error) error { return fmt.Errorf("%w: %s", ErrUnusable, reason.Error()) }

// CheckLogin fails if the baseline does not survive the login of a log.
func (b *Baseline) CheckLogin(log *replay.Log) error {
	faults, err := b.faultsAtLogin(log, 0)
	if failure := failureAmong(faults); failure != nil {
		return Unusable(fmt.Errorf("on a bare login, %s", failure.Message))
	}
	return err
}

// faults plays a log, and returns each occurrence of the baseline's faults.
func (b *Baseline) faults(log *replay.Log, player sim.GUID) ([]invariants.Finding, error) {
	i := <-b.idle
	defer func() { b.idle <- i }()
	result, err := i.player.PlayForOccurrences(log, player)
	if err != nil {
		return nil, Unusable(err)
	}
	return Faults(result), nil
}

// faultsAtLogin is faults for just the messages of a log that make its first player.
func (b *Baseline) faultsAtLogin(log *replay.Log, player sim.GUID) ([]invariants.Finding, error) {
	records, err := log.Joined(player)
	if err != nil {
		return nil, err
	}
	var login []replay.Record
	take := func(wanted func(*wire.Message) bool) *wire.Message {
		at := slices.IndexFunc(records, func(r replay.Record) bool { return r.Kind == replay.RecordIn && wanted(r.Message) })
		if at < 0 {
			return nil
		}
		login = append(login, replay.Record{Kind: replay.RecordIn, ID: uint32(at + 1), Time: records[at].Time, Message: records[at].Message})
		return records[at].Message
	}
	take(func(m *wire.Message) bool { _, is := m.Body.(*wire.PlayerDescription); return is })
	created := take(func(m *wire.Message) bool { _, is := m.Body.(*wire.PlayerCreate); return is })
	if created == nil {
		return nil, nil
	}
	player = created.Body.(*wire.PlayerCreate).Player
	take(func(m *wire.Message) bool { return m.Description() != nil && m.Subject == player })
	slices.SortFunc(login, func(a, b replay.Record) int { return int(a.ID) - int(b.ID) })
	return b.faults(replay.NewLog("login", replay.Header{Shrunk: true}, login), 0)
}

// stateAt returns the baseline's state at a time of a log.
func (b *Baseline) stateAt(log *replay.Log, at time.Duration) (*sim.State, error) {
	i := <-b.idle
	defer func() { b.idle <- i }()
	state, err := replay.StateAt(log, i.client, at, replay.Options{})
	if err != nil {
		return nil, Unusable(err)
	}
	return state, nil
}

// IsFault reports whether a finding is an error or a warning of the client that was played.
func IsFault(f invariants.Finding) bool {
	return f.Fault == invariants.ClientFault && f.Level != invariants.Info
}

// Faults returns each occurrence of a client's faults in a result that has its occurrences, in the order of time.
func Faults(result *replay.Result) []invariants.Finding {
	// Only the findings tell which of the lasting errors are the server's doing.
	servers := map[string]bool{}
	for _, f := range result.Findings {
		servers[f.Cause] = servers[f.Cause] || f.Fault == invariants.ServerFault
	}
	faults := slices.DeleteFunc(slices.Clone(result.Occurrences), func(f invariants.Finding) bool { return !IsFault(f) || servers[f.Cause] })
	if failure := failureAmong(result.Findings); failure != nil {
		faults = append(faults, *failure)
	}
	return faults
}

// failureAmong returns the crash or hang among some findings, or nil.
func failureAmong(findings []invariants.Finding) *invariants.Finding {
	if at := slices.IndexFunc(findings, func(f invariants.Finding) bool { return f.Rule == rule.ClientFailed }); at >= 0 {
		return &findings[at]
	}
	return nil
}
