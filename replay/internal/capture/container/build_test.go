package container

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
)

var (
	client4, server4 = netip.MustParseAddrPort("192.0.2.1:50000"), netip.MustParseAddrPort("192.0.2.9:9000")
	client6, server6 = netip.MustParseAddrPort("[2001:db8::1]:50000"), netip.MustParseAddrPort("[2001:db8::9]:9000")

	le, be = binary.LittleEndian, binary.BigEndian
)

func encode(order binary.ByteOrder, values ...any) (out []byte) {
	for _, value := range values {
		var err error
		if out, err = binary.Append(out, order, value); err != nil {
			panic(err)
		}
	}
	return out
}

// ipPacket leaves the IP length and the checksums at zero, as aclog does.
func ipPacket(from, to netip.AddrPort, payload string) []byte {
	header := []byte{0x45, 0, 0, 0, 0, 0, 0, 0, 0, 17, 0, 0}
	if from.Addr().Is6() {
		header = []byte{0x60, 0, 0, 0, 0, 0, 17, 0}
	}
	return encode(be, header, from.Addr().AsSlice(), to.Addr().AsSlice(), from.Port(), to.Port(), uint16(8+len(payload)), uint16(0), []byte(payload))
}

// pcapFile returns the header and the records apart. Frame i has the time i
// seconds and 7 ticks. The snap length and original lengths are too small.
func pcapFile(order binary.ByteOrder, magic, link uint32, frames ...[]byte) [][]byte {
	parts := [][]byte{encode(order, magic, uint16(2), uint16(4), uint64(0), uint32(1), link)}
	for i, frame := range frames {
		parts = append(parts, encode(order, uint32(i), uint32(7), uint32(len(frame)), uint32(1), frame))
	}
	return parts
}

func block(order binary.ByteOrder, kind uint32, fields ...any) []byte {
	body := encode(order, fields...)
	body = append(body, make([]byte, -len(body)&3)...)
	return encode(order, kind, uint32(len(body)+12), body, uint32(len(body)+12))
}

func sectionBlock(order binary.ByteOrder) []byte {
	return block(order, 0x0A0D0D0A, uint32(0x1A2B3C4D), uint16(1), uint16(0), int64(-1))
}

func interfaceBlock(order binary.ByteOrder, link uint16, options ...any) []byte {
	return block(order, 1, link, uint16(0), uint32(1), encode(order, options...))
}

func packetBlock(order binary.ByteOrder, source uint32, ticks uint64, frame []byte) []byte {
	return block(order, 6, source, uint32(ticks>>32), uint32(ticks), uint32(len(frame)), uint32(1), frame)
}

func holtburgerRecord(direction uint8, milliseconds uint64, address, payload string) []byte {
	return encode(le, direction, milliseconds, uint16(len(address)), []byte(address), uint32(len(payload)), []byte(payload))
}

func aceEntry(heading, payload string) []byte {
	text := heading + "\r\n   x    0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15  |Text\r\n"
	for at := 0; at < len(payload); at += 16 {
		text += fmt.Sprintf("%4d   %-47s  |\xff 41\r\n", at, fmt.Sprintf("% X", payload[at:min(at+16, len(payload))]))
	}
	return []byte(text)
}

func scanAs(t require.TestingT, f Format, file []byte) (records []Record, report Report) {
	report, err := Scan(bytes.NewReader(file), f, func(r *Record) error {
		kept := *r
		kept.Payload = bytes.Clone(r.Payload)
		records = append(records, kept)
		return nil
	})
	require.NoError(t, err)
	return records, report
}

// scanParts checks that the joined parts are detected as f, and scans them.
func scanParts(t require.TestingT, f Format, parts ...[]byte) ([]Record, Report) {
	file := slices.Concat(parts...)
	detected, _ := Detect(file[:min(len(file), 64<<10)])
	require.Equal(t, f, detected)
	return scanAs(t, f, file)
}

func udpRecord(frame int, at time.Duration, from, to netip.AddrPort, payload string) Record {
	return Record{Frame: frame, Time: at, Source: from, Destination: to, Payload: []byte(payload)}
}

// samples has a file of each format in parts. Each of the last two parts holds
// one datagram, and no other does.
func samples() map[Format][][]byte {
	a, b := ipPacket(client4, server4, "first"), ipPacket(server6, client6, "second")
	return map[Format][][]byte{
		Pcap:       pcapFile(le, 0xA1B2C3D4, 101, a, b),
		Pcapng:     {sectionBlock(be), interfaceBlock(be, 101), block(be, 5, uint64(0)), packetBlock(be, 0, 1, a), packetBlock(be, 0, 2, b)},
		Holtburger: {holtburgerRecord(1, 5, "127.0.0.1:9000", "first"), holtburgerRecord(0, 6, "[::1]:9001", "second")},
		DerethDatagrams: {
			[]byte("\xEF\xBB\xBF" + `{"t":1.5,"dir":"c2s","pair":1,"data":"0a0B","more":[{}]}`),
			[]byte("\r\n\r\n" + `{"dir":"s2c","data":"0c"}`),
		},
		DerethMessages: {
			[]byte(` {"t_rel":0.25,"dir":"s2c","blob_id":9223372036854775809,"payload_hex":"01"}`),
			[]byte("\n" + `{"dir":"c2s","payload_hex":"02"}`),
		},
		ACELog: {
			[]byte("\xEF\xBB\xBFserver started\r\n"),
			aceEntry("1970-01-01 00:00:02,500 [7] Received Packet (Len: 17) [::1:50000=>:::9000]", "0123456789ab\x05\x02xyz"),
			aceEntry("[12] DEBUG [517] Sending Packet (Len: 2) [0.0.0.0:9001=>192.0.2.1:50000]", "hi"),
		},
	}
}
