package wire

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// Mentions reports whether any field of the payload holds a guid. An event's recipient does not count.
func (m *Message) Mentions(g GUID) bool {
	if g == 0 || g == m.Subject {
		return g != 0
	}
	// Few messages hold the four bytes at all, and only those need decoding.
	data := m.Bytes()
	if !bytes.Contains(data[min(m.PayloadStart(), len(data)):], binary.LittleEndian.AppendUint32(nil, uint32(g))) {
		return false
	}
	if fields, _ := m.Fields(); fields != nil { // what does not decode mentions nothing
		for _, v := range fields.Leaves() {
			if IsGUID(v.Field) && GUID(v.Number) == g {
				return true
			}
		}
	}
	return false
}

// HasText reports whether a text of the payload, or the message's full line, holds part in whatever case.
func (m *Message) HasText(part string) bool {
	part = strings.ToLower(part)
	if fields, _ := m.Fields(); fields != nil { // a line has quotes and line ends escaped
		for _, v := range fields.Leaves() {
			if strings.Contains(strings.ToLower(v.Text), part) {
				return true
			}
		}
	}
	return strings.Contains(strings.ToLower(m.FullLine(nil)), part)
}
