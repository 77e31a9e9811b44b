package world

import (
	"github.com/acreplay/acreplay/sim/wire"
)

// Outbox gathers what the client sends. Its messages live in buffers that
// Clear hands out again, so that sending allocates nothing.
type Outbox struct {
	// Step is the caller's number for the step under way.
	Step int    `snapshot:"-"`
	Sent []Sent `snapshot:"-"`

	// sequence is the number of the last game action.
	sequence uint32

	buffers `snapshot:"-"`
}

// buffers holds the bodies of the messages that frames send.
type buffers struct {
	forces    []wire.ForceObjectDescSend
	states    []wire.MoveToState
	actions   []wire.Action
	positions []wire.AutonomousPosition
	jumps     []wire.Jump
	attacks   []wire.Attack
}

// Sent is a message with the step that sent it.
type Sent struct {
	Step    int
	Message wire.Message
}

// Clear forgets what was sent.
func (o *Outbox) Clear() {
	if len(o.Sent) > 0 {
		o.Sent = o.Sent[:0]
		o.buffers = buffers{o.forces[:0], o.states[:0], o.actions[:0], o.positions[:0], o.jumps[:0], o.attacks[:0]}
	}
}

// post numbers and sends a body that nobody will change.
func (o *Outbox) post(body wire.Body) *wire.Message {
	m := wire.Build(body, 0, o.sequence+1)
	if m.Wrapped {
		o.sequence++
	}
	o.Sent = append(o.Sent, Sent{o.Step, m})
	return &o.Sent[len(o.Sent)-1].Message
}

// send posts a body that is kept in one of the outbox's buffers.
func send[T any](o *Outbox, buffer *[]T, body T) {
	*buffer = append(*buffer, body)
	o.post(&(*buffer)[len(*buffer)-1])
}
