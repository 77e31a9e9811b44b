package container

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPcapByteOrdersAndUnits(t *testing.T) {
	frame := ipPacket(client4, server4, "x")
	for _, order := range []binary.ByteOrder{le, be} {
		for magic, tick := range map[uint32]time.Duration{0xA1B2C3D4: time.Microsecond, 0xA1B23C4D: time.Nanosecond} {
			records, _ := scanParts(t, Pcap, pcapFile(order, magic, 0x10000000|101, make([]byte, 2*bufferBytes), frame)...)
			assert.Equal(t, []Record{udpRecord(2, time.Second+7*tick, client4, server4, "x")}, records)
		}
	}
}

func TestLinkTypes(t *testing.T) {
	for protocol, ends := range map[uint16][2]netip.AddrPort{0x0800: {client4, server4}, 0x86DD: {server6, client6}} {
		macs := make([]byte, 12)
		for _, c := range []struct {
			link   uint32
			header []byte
		}{
			{1, encode(be, macs, protocol)},
			{1, encode(be, macs, uint32(0x81000005), protocol)},
			{1, encode(be, macs, uint32(0x88A80005), uint32(0x81000005), protocol)},
			{0, []byte{24, 0, 0, 0}},
			{108, []byte{0, 0, 0, 2}},
			{101, nil},
			{228, nil},
			{229, nil},
			{113, encode(be, make([]byte, 14), protocol)},
			{276, encode(be, protocol, make([]byte, 18))},
		} {
			frame := slices.Concat(c.header, ipPacket(ends[0], ends[1], "x"), []byte("padding"))
			frames := [][]byte{frame}
			for n := range len(frame) - len("xpadding") {
				frames = append(frames, frame[:n])
			}
			records, report := scanParts(t, Pcap, pcapFile(le, 0xA1B23C4D, c.link, frames...)...)
			assert.Equal(t, []Record{udpRecord(1, 7, ends[0], ends[1], "x")}, records, "link type %d", c.link)
			assert.Equal(t, Report{Frames: len(frames)}, report)
		}
	}
	records, report := scanParts(t, Pcap, pcapFile(le, 0xA1B2C3D4, 189, ipPacket(client4, server4, "x"), nil)...)
	assert.Empty(t, records)
	assert.Equal(t, []string{"link type 189 is not supported: its frames are skipped, the first at byte 24"}, report.Warnings)
}

func TestIPAndUDPHeaders(t *testing.T) {
	with := func(at int, value byte) []byte {
		packet := append(ipPacket(client4, server4, "x"), "yz"...)
		packet[at] = value
		return packet
	}
	for name, c := range map[string]struct {
		packet []byte
		want   []string
	}{
		"options":             {slices.Insert(with(0, 0x46), 20, 1, 1, 1, 1), []string{"x"}},
		"do not fragment":     {with(6, 0x40), []string{"x"}},
		"UDP length 0":        {with(25, 0), []string{"xyz"}},
		"UDP length too long": {with(25, 99), []string{"xyz"}},
		"UDP length 7":        {with(25, 7), nil},
		"header length 16":    {with(0, 0x44), nil},
		"more fragments":      {with(6, 0x20), nil},
		"later fragment":      {with(7, 1), nil},
		"TCP":                 {with(9, 6), nil},
	} {
		records, _ := scanParts(t, Pcap, pcapFile(le, 0xA1B2C3D4, 101, c.packet)...)
		var got []string
		for _, r := range records {
			got = append(got, string(r.Payload))
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestPcapngSectionsAndInterfaces(t *testing.T) {
	raw := ipPacket(client4, server4, "x")
	loopback := append(make([]byte, 4), raw...)
	name := []any{uint16(2), uint16(3), []byte("eth\x00")}
	records, report := scanParts(t, Pcapng,
		sectionBlock(le), interfaceBlock(le, 101),
		interfaceBlock(le, 0, append(name, uint16(9), uint16(1), []byte{0x8A, 0, 0, 0})...),
		packetBlock(le, 1, 1536, loopback), packetBlock(le, 0, 1<<32, raw),
		sectionBlock(be), interfaceBlock(be, 108, uint16(9), uint16(1), []byte{12, 0, 0, 0}),
		packetBlock(be, 0, 5000, loopback))
	assert.Empty(t, report.Warnings)
	assert.Equal(t, []Record{
		udpRecord(1, 1500*time.Millisecond, client4, server4, "x"),
		udpRecord(2, 1<<32*time.Microsecond, client4, server4, "x"),
		udpRecord(3, 5, client4, server4, "x"),
	}, records)
}

func TestPcapngOfAnotherWriter(t *testing.T) {
	var file bytes.Buffer
	w, err := pcapgo.NewNgWriter(&file, layers.LinkTypeRaw)
	require.NoError(t, err)
	frame, at := ipPacket(client6, server6, "xy"), time.Unix(1485216000, 123456789)
	require.NoError(t, w.WritePacket(gopacket.CaptureInfo{Timestamp: at, CaptureLength: len(frame), Length: len(frame)}, frame))
	require.NoError(t, w.Flush())
	records, _ := scanParts(t, Pcapng, file.Bytes())
	assert.Equal(t, []Record{udpRecord(1, time.Duration(at.UnixNano()), client6, server6, "xy")}, records)
}

func TestExtremeTicks(t *testing.T) {
	assert.Equal(t, maxTime, ticksToTime(1<<63, 0))
	assert.Equal(t, maxTime, ticksToTime(1<<63, 0x80))
	assert.Equal(t, time.Second/2, ticksToTime(1<<63, 0x80|64))
	assert.Zero(t, ticksToTime(1<<63, 0x7F))
	assert.Zero(t, ticksToTime(1<<63, 0xFF))
}
