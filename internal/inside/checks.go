package inside

import "github.com/acreplay/acreplay/internal/wire"

// CheckOptions says what kind of steps the checker of invariants will see.
type CheckOptions struct {
	// Hostile says that no server would send these messages, so the rules that
	// hold for legal input only are off.
	Hostile bool
	// Recorded says that out steps are a real client's, complete and in their own order.
	Recorded bool
	// Assumed names objects whose descriptions stand in for lost ones (JOIN-6).
	Assumed []wire.GUID
}

// Excuses says where even the retail client may end up wrong under an order (ORD-6).
type Excuses interface {
	// Reason says why an object is excused, or "" if it is not.
	Reason(wire.GUID) string
	// Unordered says why lists may be in another order than the server's, or "".
	Unordered() string
}

// ProtocolCheck describes one thing that the protocol asks of a client.
type ProtocolCheck struct {
	// Name is stable, and Title says what must hold.
	Name, Title string
	// Capability is the key of hello that it tests, or "" if it is for every client.
	Capability string
	// Advice says that a client which fails it still works. Basic says that
	// nothing else can be judged on such a client.
	Advice, Basic bool
}
