package wire

// Of returns m if it is a *Message, and otherwise decodes its bytes. One that
// will not decode is a stub, and does nothing.
func Of(dir Direction, m interface{ Bytes() []byte }) *Message {
	if own, ok := m.(*Message); ok {
		return own
	}
	own, _ := Decode(dir, m.Bytes())
	return own
}

// AppendNamed appends the guids that m names (ORD-6): its subject, the entries
// of a list and the children of a description.
func (m *Message) AppendNamed(dst []GUID) []GUID {
	if m.Subject != 0 {
		dst = append(dst, m.Subject)
	}
	var contents []Content
	switch body := m.Body.(type) {
	case *ViewContents:
		contents = body.Contents
	case *Sell:
		for _, ware := range body.Wares {
			dst = append(dst, ware.Item)
		}
	case *CreateTinkeringTool:
		dst = append(dst, body.Items...)
	case *PlayerDescription:
		contents = body.Inventory
		for _, p := range body.Equipment {
			dst = append(dst, p.Item)
		}
	}
	for _, entry := range contents {
		dst = append(dst, entry.Item)
	}
	if d := m.Description(); d != nil {
		for _, child := range d.Physics.Children {
			dst = append(dst, child.Object)
		}
	}
	return dst
}

// EndsSession reports whether m makes a client forget everything (OBJ-17).
func (m *Message) EndsSession() bool {
	switch m.Body.(type) {
	case *LogOff, *ServerReady:
		return true
	}
	return false
}

// IsRoutine reports whether m is of the steady traffic that makes up most of a
// log, and that moves no item and makes or destroys no object.
func (m *Message) IsRoutine() bool {
	switch body := m.Body.(type) {
	case *UpdatePosition, *UpdateMotion, *ObjDescEvent, *UpdateHealth, *Stub, *MoveToState, *AutonomousPosition:
		return true
	case *PropertyInt:
		return body.Private
	}
	return false
}

// IsRequest reports whether sending m makes a request outstanding (INV-13).
func (m *Message) IsRequest() bool {
	switch m.Body.(type) {
	case *PutItemInContainer, *DropItem, *GetAndWieldItem, *StackableSplitToContainer,
		*StackableSplitTo3D, *StackableMerge, *GiveObjectRequest:
		return true
	}
	return false
}

// SoleStamp returns the stamps of a message that writes one channel of its subject and nothing else.
func (m *Message) SoleStamp() (instance Stamp, channel Channel, stamp Stamp, ok bool) {
	switch body := m.Body.(type) {
	case *SetState:
		return body.Instance, ChannelState, body.Stamp, true
	case *VectorUpdate:
		return body.Instance, ChannelVector, body.Stamp, true
	case *ObjDescEvent:
		return body.Instance, ChannelObjDesc, body.Stamp, true
	case *PickupEvent:
		return body.Instance, ChannelPosition, body.Stamp, true
	}
	return 0, 0, 0, false
}
