package wire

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
func (m *Message) EndsSession() bool { return m.Kind.Is(Ends) }

// IsRoutine reports whether m is of the steady traffic, or is not modelled.
func (m *Message) IsRoutine() bool { return m.Kind.Is(Routine) || m.IsStub() }

// IsVendorInfo reports whether m is a VendorInfo, or the stub of one, whose Subject is 0.
func (m *Message) IsVendorInfo() bool { return m.Kind.Name == "VendorInfoEvent" && m.Dir == In }

// Completes reports whether m says that a trade went through.
func (m *Message) Completes() bool {
	switch body := m.Body.(type) {
	case *WeenieError:
		return body.Error == TradeComplete
	case *WeenieErrorWithString:
		return body.Error == TradeComplete
	}
	return false
}

// Writes returns what m can change in a client. That of a property depends on its key.
func (m *Message) Writes() Traits {
	switch body := m.Body.(type) {
	case *Stub:
		return 0
	case *PropertyGUID:
		if body.Key == KeyContainer || body.Key == KeyWielder {
			return WritesOwner
		}
	case *PropertyInt:
		if body.Key == KeyStack || body.Key == KeyMaxStack {
			return WritesStack
		}
		if body.Key == KeyLocation {
			return WritesLocation
		}
	}
	return m.Kind.Traits &^ (WritesKnown - 1)
}

// Holders returns the parent, container and wielder that m gives its subject. Some may be 0.
func (m *Message) Holders() []GUID {
	if d := m.Description(); d != nil {
		return []GUID{d.Physics.Parent.Object, d.Weenie.Container, d.Weenie.Wielder}
	}
	switch body := m.Body.(type) {
	case *ParentEvent:
		return []GUID{body.Parent}
	case *PutObjInContainer:
		return []GUID{body.Container}
	case *PropertyGUID:
		if m.Writes() == WritesOwner {
			return []GUID{body.Value}
		}
	}
	return nil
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
