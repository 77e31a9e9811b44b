// Package wire holds the game's messages and their byte layouts, both ways.
//
// A Message is decoded once and never changed, so logs, searches and clients
// share it freely:
//
//	m, err := wire.Decode(wire.In, data)
//	if wield, ok := m.Body.(*wire.WieldObject); ok { ... }
//	again := wire.NewEvent(player, 7, &wire.WieldObject{Item: bow, Location: wire.MissileWeapon})
//	fmt.Println(again, again.Bytes())
package wire

// Direction says who sent a message.
type Direction uint8

// The two directions, as the client sees them.
const (
	In Direction = iota
	Out
)

// Class says which queue carries a message and whether it is numbered.
type Class uint8

// The classes. Inbound ones go by opcode, never by a captured queue number.
const (
	ClassUI    Class = iota // inbound and bare, on the UI queue or a queue that touches no object
	ClassWorld              // inbound, on the world queue
	ClassEvent              // inbound, in a game event's envelope
	ClassOut                // outbound
)

// Message is one whole game message. It is immutable, and so is its Body.
type Message struct {
	// Body is never nil. A message that is not modelled, or that would not
	// decode, has a *Stub.
	Body Body
	// Kind is never nil.
	Kind *Kind
	// Code is the opcode, or the event or action code inside an envelope.
	Code uint32
	// Subject is the object that the message is about: the item of a move or a
	// request, the child of a ParentEvent, the container of a ViewContents.
	// It is 0 if there is none, or if it is implicitly the player.
	Subject GUID
	// Recipient is the guid in a game event's envelope.
	Recipient GUID
	// Sequence is the number in the envelope of a game event or action.
	Sequence uint32
	// Wrapped reports whether the message has such an envelope.
	Wrapped bool
	Dir     Direction
	Class   Class

	// raw is what Decode was given; nil for a message built from a Body.
	raw []byte
}

// Body is the payload of a message: a pointer to one of this package's structs.
type Body any

// Stub is the Body of a message whose payload is not modelled.
type Stub struct {
	// Object is the guid of a sound or script, which waits for its object
	// like any world message.
	Object GUID
}

// Description returns the payload of a CreateObject or UpdateObject, else nil.
func (m *Message) Description() *Description {
	switch body := m.Body.(type) {
	case *CreateObject:
		return &body.Description
	case *UpdateObject:
		return &body.Description
	}
	return nil
}

// Name returns the name of the message's code, or "unknown".
func (m *Message) Name() string { return m.Kind.Name }
