package container

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
)

// Format is a kind of capture file. The zero Format is none.
type Format uint8

// The formats that Scan reads.
const (
	Pcap Format = iota + 1
	Pcapng
	Holtburger
	DerethDatagrams
	DerethMessages
	ACELog
)

var formatNames = map[Format]string{
	Pcap: "pcap", Pcapng: "pcapng", Holtburger: "holtburger",
	DerethDatagrams: "Dereth datagrams", DerethMessages: "Dereth messages", ACELog: "ACE packet log",
}

// String returns the format's name as users know it.
func (f Format) String() string { return cmp.Or(formatNames[f], fmt.Sprintf("format %d", uint8(f))) }

// Detect tells the format from the first bytes of a file.
func Detect(head []byte) (Format, bool) {
	if len(head) >= 4 {
		if _, _, ok := pcapMagic(head); ok {
			return Pcap, true
		}
		if binary.LittleEndian.Uint32(head) == blockSection {
			return Pcapng, true
		}
	}
	if isHoltburger(head) {
		return Holtburger, true
	}
	text := bytes.TrimPrefix(head, byteOrderMark)
	switch keys := firstObjectKeys(text); {
	case keys["acreplay"]:
		return 0, false
	case keys["payload_hex"]:
		return DerethMessages, true
	case keys["data"]:
		return DerethDatagrams, true
	}
	for line := range bytes.Lines(text) {
		if _, ok := parseHeading(line); ok {
			return ACELog, true
		}
	}
	return 0, false
}

// firstObjectKeys returns the keys of the JSON object that text starts with,
// as far as text reaches.
func firstObjectKeys(text []byte) map[string]bool {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if token, err := decoder.Token(); err != nil || token != json.Delim('{') {
		return nil
	}
	keys := make(map[string]bool)
	for {
		token, err := decoder.Token()
		key, ok := token.(string)
		if err != nil || !ok {
			return keys
		}
		keys[key] = true
		if decoder.Decode(new(json.RawMessage)) != nil {
			return keys
		}
	}
}
