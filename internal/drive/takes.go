package drive

import (
	"slices"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/sim"
)

// TakesOut reports whether a client honours an out step with a message.
func TakesOut(hello *sim.Hello, m *wire.Message) bool {
	if hello.Reference || hello.Outs == nil {
		return hello.Reference || m.Exchange() == wire.NoExchange
	}
	return slices.Contains(hello.Outs, m.Name())
}

// Knows reports whether a client is given the messages of a family, and judged on them.
// One that names none of its actions may have been written before they were modelled.
func Knows(hello *sim.Hello, family wire.Exchange) bool {
	shops := slices.Contains(hello.Outs, "Buy") || slices.Contains(hello.Outs, "Sell")
	trades := slices.Contains(hello.Outs, "AddToTrade")
	switch {
	case hello.Reference || family == wire.NoExchange:
		return true
	case family == wire.Shopping:
		return shops
	case family == wire.Trading:
		return trades
	}
	return shops || trades
}
