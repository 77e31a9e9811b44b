package world

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	gofuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/sim/wire"
)

// requestFiller makes requests whose guids are the server's own, gone or not, or nobody's.
func requestFiller(s *Server, seed int64, known bool) *gofuzz.Fuzzer {
	return gofuzz.NewWithSeed(seed).NilChance(0.1).NumElements(0, 3).Funcs(
		func(g *wire.GUID, c gofuzz.Continue) {
			if *g = 0x70000000 + wire.GUID(c.Intn(4)); known && c.Intn(8) > 0 {
				*g = s.things[c.Intn(len(s.things))].guid
			}
		},
		func(n *int32, c gofuzz.Continue) {
			*n = []int32{-1, 0, 1, 2, 3, math.MaxInt32, math.MinInt32}[c.Intn(7)]
		},
	)
}

func receiveAnything(s *Server, filler *gofuzz.Fuzzer, rng *rand.Rand) {
	requests := slices.DeleteFunc(wire.Blanks(), func(m *wire.Message) bool { return m.Dir != wire.Out })
	body := requests[rng.IntN(len(requests))].Body
	if _, isCommand := body.(*wire.TradeCommand); !isCommand { // its one field is its kind
		filler.Fuzz(body)
	}
	s.Receive(wire.NewAction(1, body), s.cursor)
}

func TestNoRequestMakesTheServerPanic(t *testing.T) {
	for seed := range uint64(300) {
		s, rng := &Server{}, rand.New(rand.NewPCG(seed, 0))
		s.Restart(rng, Config{Retail: seed%2 == 0, Cramped: seed%3 == 0})
		s.Trader(0)
		s.Vendor(0)
		filler := requestFiller(s, int64(seed), true)
		require.NotPanics(t, func() {
			for range 200 {
				if receiveAnything(s, filler, rng); s.oneIn(10) {
					s.Happen(Happening(rng.IntN(Happenings)), s.cursor)
					s.PartnerOffers(s.cursor)
					s.PartnerAccepts(s.cursor)
				}
			}
		}, "seed %d", seed)
	}
}

func TestARequestThatNamesNothingKnownMovesNothing(t *testing.T) {
	holdings := func(s *Server) (all []string) {
		for _, t := range s.things {
			if s.owned(t) {
				all = append(all, fmt.Sprint(t.guid, guidOf(t.container), t.location, t.stack))
			}
		}
		return all
	}
	for seed := range uint64(50) {
		s, rng := &Server{}, rand.New(rand.NewPCG(seed, 0))
		s.Restart(rng, Config{})
		before, filler := holdings(s), requestFiller(s, int64(seed), false)
		for range 200 {
			receiveAnything(s, filler, rng)
		}
		require.Equal(t, before, holdings(s), "seed %d", seed)
		require.Nil(t, s.trade.with)
	}
}
