package world

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	gofuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/sim/wire"
)

var townsFlag = flag.Int("towns", 20, "how many towns hear requests at random")

// requestFiller makes requests whose guids are the server's own, gone or not, or nobody's.
func requestFiller(s *Session, seed int64, known bool) *gofuzz.Fuzzer {
	return gofuzz.NewWithSeed(seed).NilChance(0.1).NumElements(0, 3).Funcs(
		func(g *wire.GUID, c gofuzz.Continue) {
			if *g = 0x70000000 + wire.GUID(c.Intn(4)); known && s.place != nil && c.Intn(8) > 0 {
				*g = s.things[c.Intn(len(s.things))].guid
			}
		},
		func(n *int32, c gofuzz.Continue) {
			*n = []int32{-1, 0, 1, 2, 3, math.MaxInt32, math.MinInt32}[c.Intn(7)]
		},
	)
}

func receiveAnything(s *Session, filler *gofuzz.Fuzzer, rng *rand.Rand) {
	requests := slices.DeleteFunc(wire.Blanks(), func(m *wire.Message) bool {
		_, isLogOff := m.Body.(*wire.LogOffRequest)
		return m.Dir != wire.Out || isLogOff && (!s.Live || rng.IntN(4) > 0)
	})
	body := requests[rng.IntN(len(requests))].Body
	if _, isCommand := body.(*wire.TradeCommand); !isCommand { // its one field is its kind
		filler.Fuzz(body)
	}
	s.Receive(wire.NewAction(1, body), s.cursor+time.Duration(rng.IntN(200))*time.Millisecond)
}

func TestNoRequestMakesTheServerPanic(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 0))
		s := new(World).Restart(rng, Config{Retail: seed%2 == 0, Cramped: seed%3 == 0})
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

func TestNoPlayersOfATownMakeItPanic(t *testing.T) {
	commands := []string{"@ci 136", "@ci 300 9", "@ci 28899 5", "@create 143", "@create 405", "@delete", "@save-now", "@teleloc 0x3656001C 84 84 0", "@teleloc", "@ci", "@"}
	for seed := range uint64(*townsFlag) {
		rng := rand.New(rand.NewPCG(seed, 0))
		w := New(rng, Config{Pace: 300 * time.Millisecond, Echoing: true, Bugs: Bugs(rng.Uint32()) * Bugs(seed%2)})
		sessions := []*Session{w.Connect("a", 0), w.Connect("b", 0), w.Connect("c", 0)}
		require.NotPanics(t, func() {
			for range 1000 {
				s := sessions[rng.IntN(len(sessions))]
				switch {
				case s.player == nil:
					s.Receive(wire.New(&wire.EnterWorld{Player: s.characters[0].player.guid}), w.cursor)
				case s.oneIn(10):
					s.Receive(wire.NewAction(1, &wire.Talk{Text: commands[rng.IntN(len(commands))]}), w.cursor)
				default:
					receiveAnything(s, requestFiller(s, rng.Int64(), true), rng)
				}
				for s.TakeMessage(w.cursor) != nil {
					continue // nobody reads the answers
				}
			}
		}, "seed %d", seed)
	}
}

func TestARequestThatNamesNothingKnownMovesNothing(t *testing.T) {
	holdings := func(s *Session) (all []string) {
		for _, t := range s.things {
			if s.owned(t) {
				all = append(all, fmt.Sprint(t.guid, guidOf(t.container), t.location, t.stack))
			}
		}
		return all
	}
	for seed := range uint64(50) {
		rng := rand.New(rand.NewPCG(seed, 0))
		s := new(World).Restart(rng, Config{})
		before, filler := holdings(s), requestFiller(s, int64(seed), false)
		for range 200 {
			receiveAnything(s, filler, rng)
		}
		require.Equal(t, before, holdings(s), "seed %d", seed)
		require.Nil(t, s.trade)
	}
}
