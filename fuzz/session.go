package fuzz

import (
	"math/rand/v2"
	"slices"

	"github.com/acreplay/acreplay/fuzz/internal/play"
	"github.com/acreplay/acreplay/internal/inside"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// Session generates one session of play against the model server, reordered as
// a class allows, and with all that its verdict needs. It holds only what a
// client with this hello can be asked to do. Every choice comes from source,
// and any source will do, even one that gives only zeros.
func Session(source rand.Source, hello sim.Hello, class replay.Order) *replay.Log {
	records := play.New(hello).Session(rand.New(&stirred{source: source}), class)
	return replay.NewLog("generated session", replay.Header{Order: class}, slices.Clone(records))
}

// stirred adds a fixed sequence to a source, which may itself be stuck on one value.
type stirred struct {
	source rand.Source
	noise  rand.PCG
}

func (s *stirred) Uint64() uint64 { return s.source.Uint64() + s.noise.Uint64() }

// repeatedSessions is how many sessions CheckRepeatable plays twice.
const repeatedSessions = 6

// CheckRepeatable plays a few generated sessions twice on a client that has
// played nothing yet, and fails with replay.ErrProtocol unless it reports the
// same states both times. Only then does it call another, for a new client that
// tells the two causes apart.
func CheckRepeatable(client sim.Client, another func() (sim.Client, error)) error {
	logs := make([]*replay.Log, repeatedSessions)
	for i := range logs {
		logs[i] = Session(rand.NewPCG(0, uint64(i)), client.Hello(), replay.OrderWire)
	}
	return inside.Open(replay.Tools()).CheckRepeatable(client, another, logs...)
}
