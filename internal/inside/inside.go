// Package inside lets this module's folders hand each other things that are no
// promise to users. A public package returns such a thing sealed, and only code
// that may import this package can open it.
//
//	judge := inside.Open(invariants.NewChecker(client))
package inside

import (
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Sealed holds a value that code outside this module cannot reach.
type Sealed[T any] struct{ value T }

// Seal wraps a value for another folder of this module.
func Seal[T any](value T) Sealed[T] { return Sealed[T]{value} }

// Open returns what was sealed. It is no method, since anyone could call one.
func Open[T any](s Sealed[T]) T { return s.value }

// CheckOptions says what kind of steps the judge will see.
type CheckOptions struct {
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

// End says what is known at a session's end.
type End struct {
	Excuses Excuses
	// Partial says that the server's truth may leave objects out.
	Partial bool
	// Stopped says that a recorder was stopped here, whatever was under way.
	Stopped bool
	// Baseline, for a reordered log with no truth, is the client's state after the log's own order.
	Baseline *sim.State
	// Ask, if set, gives the client inputs and returns the last message that it sent. It reports false if the client failed.
	Ask func(...*sim.Input) (sent wire.Body, answered bool)
}

// NoExcuses serves for a log in its own order.
type NoExcuses struct{}

// Reason excuses no object.
func (NoExcuses) Reason(wire.GUID) string { return "" }

// Unordered excuses no order.
func (NoExcuses) Unordered() string { return "" }
