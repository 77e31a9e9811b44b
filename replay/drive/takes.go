package drive

import (
	"slices"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// TakesOut reports whether a client honours an out step with a message.
func TakesOut(hello *sim.Hello, m *wire.Message) bool {
	if hello.Reference || hello.Outs == nil {
		return hello.Reference || m.Kind.Audience <= wire.EveryAdapter || m.Kind.Is(wire.Cast) && Knows(hello, m.Kind.Audience)
	}
	return slices.Contains(hello.Outs, m.Name())
}

// Knows reports whether a client is of an audience, and so is given its messages and judged on them.
// One that names none of their actions may have been written before they were modelled.
func Knows(hello *sim.Hello, audience wire.Audience) bool {
	if hello.Reference || audience <= wire.EveryAdapter {
		return hello.Reference || audience == wire.EveryAdapter
	}
	if audience == wire.QualityAdapters {
		return hello.Reports&(sim.FieldQualities|sim.FieldDetails) != 0
	}
	shops := audience != wire.TradingAdapters && (slices.Contains(hello.Outs, "Buy") || slices.Contains(hello.Outs, "Sell"))
	return shops || audience != wire.ShoppingAdapters && slices.Contains(hello.Outs, "AddToTrade")
}
