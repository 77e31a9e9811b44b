package fuzz

import (
	"math/rand/v2"
	"slices"

	"github.com/acreplay/acreplay/fuzz/internal/play"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

// Session generates one session of play against the model server, reordered as
// a class allows, and with all that its verdict needs. It holds only what a
// client with this hello can be asked to do. Every choice comes from source,
// and any source will do, even one that gives only zeros.
func Session(source rand.Source, hello sim.Hello, class replay.Order) *replay.Log {
	records := play.New(hello).Session(rand.New(&mixedSource{source: source}), class)
	return replay.NewLog("generated session", replay.Header{Order: class}, slices.Clone(records))
}

// mixedSource adds a fixed sequence to a source, which may itself be stuck on one value.
type mixedSource struct {
	source rand.Source
	noise  rand.PCG
}

func (s *mixedSource) Uint64() uint64 { return s.source.Uint64() + s.noise.Uint64() }

// repeatedSessions is how many sessions CheckRepeatable plays twice.
const repeatedSessions = 6

// CheckRepeatable plays a few generated sessions twice on a client that has
// played nothing yet, and fails with replay.ErrProtocol unless it reports the
// same states both times. Only then does it call another, for a new client that
// tells the two causes apart.
func CheckRepeatable(client sim.Client, another func() (sim.Client, error)) error {
	if err := drive.Check(client); err != nil {
		return err
	}
	sessions := make([][]sim.Step, repeatedSessions)
	for i := range sessions {
		log, recorder := Session(rand.NewPCG(0, uint64(i)), client.Hello(), replay.OrderWire), &drive.Recorder{Greeting: client.Hello()}
		if _, err := replay.Play(log, recorder, replay.Options{}); err != nil {
			return err
		}
		sessions[i] = recorder.Steps
	}
	return drive.CheckRepeatable(client, another, sessions)
}
