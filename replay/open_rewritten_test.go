package replay

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay/internal/source"
)

// udpDatagram is one packet of a capture, without its wrapping.
type udpDatagram struct {
	micros   uint64
	from, to netip.AddrPort
	payload  []byte
}

// datagramsOf takes apart a little-endian pcap of UDP over IPv4 over Ethernet.
func datagramsOf(pcap []byte) (all []udpDatagram) {
	le, be := binary.LittleEndian, binary.BigEndian
	for rest := pcap[24:]; len(rest) > 0; rest = rest[16+le.Uint32(rest[8:]):] {
		ip, udp := rest[30:], rest[50:]
		all = append(all, udpDatagram{
			micros:  uint64(le.Uint32(rest))*1e6 + uint64(le.Uint32(rest[4:])),
			from:    netip.AddrPortFrom(netip.AddrFrom4([4]byte(ip[12:])), be.Uint16(udp)),
			to:      netip.AddrPortFrom(netip.AddrFrom4([4]byte(ip[16:])), be.Uint16(udp[2:])),
			payload: udp[8:be.Uint16(udp[4:])],
		})
	}
	return all
}

func packed(order binary.ByteOrder, values ...any) (out []byte) {
	for _, v := range values {
		out, _ = binary.Append(out, order, v) // every value has a fixed size
	}
	return out
}

// rewriting is one way to record the same traffic.
type rewriting struct {
	pcapng, nanos, bigEndian, ipv6, vlan bool
	link                                 uint16
}

func (w rewriting) frame(d udpDatagram) []byte {
	be := binary.BigEndian
	udp := packed(be, d.from.Port(), d.to.Port(), uint16(8+len(d.payload)), uint16(0), d.payload)
	from, to := d.from.Addr().AsSlice(), d.to.Addr().AsSlice()
	protocol, ip := uint16(0x0800), packed(be, uint16(0x4500), uint16(20+len(udp)), uint32(0), uint32(0x40110000), from, to, udp)
	if prefix := [12]byte{0x20, 0x01, 0x0d, 0xb8}; w.ipv6 {
		protocol, ip = 0x86DD, packed(be, uint32(6<<28), uint16(len(udp)), uint16(0x1140), prefix[:], from, prefix[:], to, udp)
	}
	switch {
	case w.vlan:
		return packed(be, make([]byte, 12), uint32(0x81000007), protocol, ip)
	case w.link == 1:
		return packed(be, make([]byte, 12), protocol, ip)
	case w.link == 0 || w.link == 108:
		return packed(be, uint32(2), ip)
	case w.link == 113:
		return packed(be, make([]byte, 14), protocol, ip)
	case w.link == 276:
		return packed(be, protocol, make([]byte, 18), ip)
	}
	return ip
}

func (w rewriting) file(datagrams []udpDatagram) []byte {
	var order binary.ByteOrder = binary.LittleEndian
	if w.bigEndian {
		order = binary.BigEndian
	}
	magic, perMicro, digits := uint32(0xA1B2C3D4), uint64(1), byte(6)
	if w.nanos {
		magic, perMicro, digits = 0xA1B23C4D, 1000, 9
	}
	block := func(kind uint32, fields ...any) []byte {
		body := packed(order, fields...)
		body = append(body, make([]byte, -len(body)&3)...)
		return packed(order, kind, uint32(12+len(body)), body, uint32(12+len(body)))
	}
	out := packed(order, magic, uint16(2), uint16(4), uint64(0), uint32(65535), uint32(w.link))
	if w.pcapng {
		out = append(block(0x0A0D0D0A, uint32(0x1A2B3C4D), uint16(1), uint16(0), int64(-1)),
			block(1, w.link, uint16(0), uint32(65535), uint16(9), uint16(1), []byte{digits})...)
	}
	for _, d := range datagrams {
		frame := w.frame(d)
		if size, ticks := uint32(len(frame)), d.micros*perMicro; w.pcapng {
			out = append(out, block(6, uint32(0), uint32(ticks>>32), uint32(ticks), size, size, frame)...)
		} else {
			out = append(out, packed(order, uint32(d.micros/1e6), uint32(d.micros%1e6*perMicro), size, size, frame)...)
		}
	}
	return out
}

// movedTo gives the client an ordinary address, and each server one of its own with the ports from first.
func movedTo(datagrams []udpDatagram, first uint16) []udpDatagram {
	var servers []netip.AddrPort
	move := func(e netip.AddrPort) netip.AddrPort {
		if e.Port() == 12345 {
			return netip.MustParseAddrPort("192.0.2.7:50123")
		}
		pair := netip.AddrPortFrom(e.Addr(), e.Port()&^1)
		if !slices.Contains(servers, pair) {
			servers = append(servers, pair)
		}
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte{198, 51, 100, byte(1 + slices.Index(servers, pair))}), first+e.Port()&1)
	}
	moved := slices.Clone(datagrams)
	for i, d := range moved {
		moved[i].from, moved[i].to = move(d.from), move(d.to)
	}
	return moved
}

// amongOthers adds name look-ups, and another program's use of a port of the game's.
func amongOthers(datagrams []udpDatagram) (mixed []udpDatagram) {
	others := []netip.AddrPort{netip.MustParseAddrPort("203.0.113.1:53"), netip.MustParseAddrPort("203.0.113.2:9000")}
	for i, d := range datagrams {
		mixed = append(mixed, d, udpDatagram{d.micros, netip.MustParseAddrPort("192.0.2.7:40000"), others[i%2], bytes.Repeat([]byte{byte(i)}, i%90)})
	}
	return mixed
}

func timedMessages(t *testing.T, l *Log) (lines []string) {
	t.Helper()
	for _, r := range recordsOf(t, l) {
		lines = append(lines, fmt.Sprint(int64(r.Time), r.Kind, r.Repeat, string(r.Message.Bytes())))
	}
	return lines
}

func TestARewrittenCaptureGivesTheSameMessages(t *testing.T) {
	original := shareddata.Read(t, "captures/retail-academy.pcap")
	datagrams, ethernet := movedTo(datagramsOf(original), 9000), rewriting{link: 1}
	files := map[string][]byte{
		"port 7777":       ethernet.file(movedTo(datagramsOf(original), 7777)),
		"mixed":           ethernet.file(amongOthers(datagrams)),
		"mixed port 7777": ethernet.file(amongOthers(movedTo(datagramsOf(original), 7777))),
		"gzip":            gzipped(t, original),
		"zstd":            zstd.EncodeTo(nil, original),
		"zip":             zipped(t, map[string][]byte{"academy.pcap": original, "readme.txt": []byte("my bow vanished")}),
		"stdin":           original,
	}
	for _, w := range []rewriting{
		{link: 1, pcapng: true}, {link: 1, pcapng: true, nanos: true, bigEndian: true}, {link: 1, nanos: true}, {link: 1, bigEndian: true},
		{link: 1, ipv6: true}, {link: 1, vlan: true}, {link: 0}, {link: 108}, {link: 101}, {link: 228}, {link: 229, ipv6: true}, {link: 113}, {link: 276},
	} {
		files[fmt.Sprintf("%+v", w)] = w.file(datagrams)
	}
	want := timedMessages(t, mustOpen(t, shareddata.Path(t, "captures/retail-academy.pcap"), OpenOptions{}))
	require.Greater(t, len(want), 1000)
	for name, data := range files {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "capture")
			require.NoError(t, os.WriteFile(path, data, 0o600))
			if name == "stdin" {
				file, err := os.Open(path)
				require.NoError(t, err)
				defer func(stdin *os.File) { os.Stdin, _ = stdin, file.Close() }(os.Stdin)
				os.Stdin, path = file, "-"
			}
			got := timedMessages(t, mustOpen(t, path, OpenOptions{}))
			assert.True(t, slices.Equal(want, got), "%d messages, want the original's %d", len(got), len(want))
		})
	}
}

func TestTsharkReadsAWrittenPcap(t *testing.T) {
	tshark, err := exec.LookPath("tshark")
	if err != nil {
		t.Skip("tshark is not installed")
	}
	written := saveAndOpen(t, mustOpen(t, shareddata.Path(t, "captures/ace-armour-swap.pcap"), OpenOptions{}), "written.pcap")
	data, err := os.ReadFile(written.Name)
	require.NoError(t, err)
	var want strings.Builder
	for _, d := range datagramsOf(data) {
		// A status of 1 is a good checksum; the last column would name a malformed frame.
		fmt.Fprintf(&want, "%x\t1\t1\t\n", d.payload)
	}
	require.NotZero(t, want.Len())
	// Wireshark guesses Pathport for any payload that starts ED 01, as packet 493 of any connection does.
	out, err := exec.CommandContext(t.Context(), tshark, "-n", "-r", written.Name, "--disable-protocol", "pathport",
		"-o", "ip.check_checksum:TRUE", "-o", "udp.check_checksum:TRUE",
		"-T", "fields", "-e", "udp.payload", "-e", "ip.checksum.status", "-e", "udp.checksum.status", "-e", "_ws.malformed").Output()
	require.NoError(t, err)
	assert.Equal(t, want.String(), strings.ReplaceAll(string(out), "\r", ""))
}

func TestAnACELogMayStartWithOtherMatters(t *testing.T) {
	entries := shareddata.Read(t, "captures/formats/ace-packet-log.txt")
	line := []byte("2025-12-25 20:00:00,000 [1] INFO (Server) loading the world\n")
	read := func(data []byte) []string {
		spooled, release, err := source.Spool(bytes.NewReader(data), 0)
		require.NoError(t, err)
		if release != nil {
			defer func() { require.NoError(t, release()) }()
		}
		l, err := openLog("ace.log", spooled, OpenOptions{CaptureClient: 1})
		require.NoError(t, err)
		return timedMessages(t, l)
	}
	want, late := read(entries), append(bytes.Repeat(line, 3*source.HeadBytes/len(line)), entries...)
	require.NotEmpty(t, want)
	assert.Equal(t, want, read(late))
	assert.Equal(t, want, read(gzipped(t, late)))
	assert.Equal(t, want, read(zipped(t, map[string][]byte{"ace.log": late, "readme.txt": line})))
	assert.Equal(t, want, read(append(late, bytes.Repeat(line, source.MaxHeldBytes/len(line))...)), "a long pipe")

	_, err := Parse("ace.log", bytes.Repeat(line, 3*source.HeadBytes/len(line)))
	assert.ErrorContains(t, err, "not a log but plain text")
}
