package order

import (
	"math/rand/v2"
	"time"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim/wire"
)

// Strategy is one way to choose delays. Each reaches orders that the others
// hardly do: uniform choice almost never takes one message past ten others.
type Strategy uint8

// The portfolio.
const (
	// Uniform delays many messages a little.
	Uniform Strategy = iota
	// QueuePriorities ranks the three queues, and ranks them anew at a few points (PCT).
	QueuePriorities
	// MessagePriorities gives a few messages a low priority, and so a long wait.
	MessagePriorities
	// Stall holds one queue for a while and then releases all of it.
	Stall
	Strategies = iota
)

// queues is the number of inbound classes.
const queues = 3

// Sampler chooses the delay of each message as it is sent.
type Sampler struct {
	rng      *rand.Rand
	strategy Strategy
	// longest is this run's longest delay, and oneIn how rarely its strategy acts.
	longest time.Duration
	oneIn   int
	// lag is each queue's delay under QueuePriorities, and stalled its release time under Stall.
	lag, stalled [queues]time.Duration
}

// NewSampler picks a strategy and its scale for a run of about so many messages.
func NewSampler(rng *rand.Rand, class replay.Order, messages int) Sampler {
	s := Sampler{rng: rng, strategy: Strategy(rng.IntN(Strategies)), longest: MaxWireDelay}
	switch class {
	case replay.OrderLoss:
		s.longest = MaxLossDelay >> rng.IntN(7)
	case replay.OrderHostile:
		s.longest = MaxHostileDelay >> rng.IntN(8)
	default:
	}
	s.oneIn = max(2, messages>>rng.IntN(4))
	if s.strategy == Uniform {
		s.oneIn = 1 + rng.IntN(4)
	}
	s.rank()
	return s
}

// Delay returns the delay wished for m, which is sent now.
func (s *Sampler) Delay(m *wire.Message, now time.Duration) time.Duration {
	acts := s.rng.IntN(s.oneIn) == 0
	switch s.strategy {
	case QueuePriorities:
		if acts {
			s.rank()
		}
		return s.lag[m.Class]
	case Stall:
		if acts && s.stalled[m.Class] <= now {
			s.stalled[m.Class] = now + s.upTo(s.longest)
		}
		return max(s.stalled[m.Class]-now, 0)
	default:
		if acts {
			return s.upTo(s.longest)
		}
		return 0
	}
}

// rank gives the queues new priorities: the highest never waits.
func (s *Sampler) rank() {
	s.lag = [queues]time.Duration{0, s.upTo(s.longest / 2), s.upTo(s.longest)}
	s.rng.Shuffle(queues, func(i, j int) { s.lag[i], s.lag[j] = s.lag[j], s.lag[i] })
}

// upTo returns a whole number of milliseconds, which reads well in a saved case.
func (s *Sampler) upTo(longest time.Duration) time.Duration {
	return time.Duration(1+s.rng.Int64N(longest.Milliseconds())) * time.Millisecond
}
