package view

import (
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/sim/wire"
)

// Options says what kind of steps the judge will see.
type Options struct {
	// Hostile says that no server would send these messages, so the rules that
	// hold for legal input only are off.
	Hostile bool
	// Recorded says that out steps are a real client's, complete and in their own order.
	Recorded bool
	// Delivered says that this client had each inbound message at its time, which a capture cannot tell.
	Delivered bool
	// Assumed names objects whose descriptions stand in for lost ones (JOIN-6).
	Assumed map[wire.GUID]bool
	// Dark tells where the recording lacks something (GAP-4), and is nil if it is whole.
	Dark *gap.Dark
	// CoreShares, if set, reports whether the correct core ends a session with the same fault in an object.
	CoreShares func(cause string, g wire.GUID) bool
	// Explain asks for the roots of the core's own errors, which takes a second core. Another client's always get them.
	Explain bool
}

// Excuses says where even the retail client may end up wrong under an order (ORD-6).
type Excuses interface {
	// Reason says why an object is excused, or "" if it is not.
	Reason(wire.GUID) string
	// Unordered says why lists may be in another order than the server's, or "".
	Unordered() string
}
