package container

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFormatsThatStateTheDirection(t *testing.T) {
	at := netip.MustParseAddrPort
	for f, want := range map[Format][]Record{
		Holtburger: {
			{Frame: 1, Time: 5 * time.Millisecond, Direction: Out, Server: at("127.0.0.1:9000"), Payload: []byte("first")},
			{Frame: 2, Time: 6 * time.Millisecond, Direction: In, Server: at("[::1]:9001"), Payload: []byte("second")},
		},
		DerethDatagrams: {
			{Frame: 1, Time: 1500 * time.Millisecond, Direction: Out, Server: at("0.0.0.0:9001"), Payload: []byte{10, 11}},
			{Frame: 2, Direction: In, Server: at("0.0.0.0:9000"), Payload: []byte{12}},
		},
		DerethMessages: {
			{Frame: 1, Time: 250 * time.Millisecond, Direction: In, BlobID: 1<<63 + 1, Payload: []byte{1}},
			{Frame: 2, Direction: Out, Payload: []byte{2}},
		},
		ACELog: {
			{Frame: 1, Time: 2500 * time.Millisecond, Direction: Out, Server: at("[::]:9000"), Session: 517, Numbered: true, Payload: []byte("0123456789ab\x05\x02xyz")},
			{Frame: 2, Time: 2500 * time.Millisecond, Direction: In, Server: at("0.0.0.0:9001"), Session: 517, Numbered: true, Payload: []byte("hi")},
		},
	} {
		records, report := scanParts(t, f, samples()[f]...)
		assert.Equal(t, want, records, f)
		assert.Equal(t, Report{Frames: 2}, report, f)
	}
}

func TestDetect(t *testing.T) {
	for head, want := range map[string]Format{
		"":                                       0,
		"\xD4\xC3\xB2":                           0,
		"plain text\n":                           0,
		`{"acreplay":1}`:                         0,
		`{"data":"00","acreplay":1}`:             0,
		`{"note":"data","x":{"payload_hex":""}}`: 0,
		"\n" + `{"dir":"s2c","payload_hex":"cut her`:     DerethMessages,
		string(holtburgerRecord(0, 0, "no address", "")): 0,
		"{main} Received Packet (Len: 1) [a:1=>b:2]":     ACELog,
	} {
		got, ok := Detect([]byte(head))
		assert.Equal(t, want, got, "%q", head)
		assert.Equal(t, want != 0, ok, "%q", head)
	}
}

func TestBinaryFilesCutAtEveryByte(t *testing.T) {
	for _, f := range []Format{Pcap, Pcapng, Holtburger} {
		parts := samples()[f]
		all, _ := scanParts(t, f, parts...)
		file, start := slices.Concat(parts...), 0
		for i, part := range parts {
			for n := range part {
				records, report := scanAs(t, f, file[:start+n])
				require.ElementsMatch(t, all[:max(0, i+2-len(parts))], records, "%v cut at %d", f, start+n)
				if n == 0 {
					require.Empty(t, report.Warnings)
					continue
				}
				require.Len(t, report.Warnings, 1)
				require.Contains(t, report.Warnings[0], fmt.Sprintf("ends inside the record at byte %d;", start))
			}
			start += len(part)
		}
	}
}

func TestTextFilesCutAtEveryByte(t *testing.T) {
	for f, afterLastByte := range map[Format]string{DerethDatagrams: "", DerethMessages: "", ACELog: "\xff 41\r\n"} {
		parts := samples()[f]
		all, _ := scanParts(t, f, parts...)
		file := slices.Concat(parts...)
		secondEnd := len(file) - len(afterLastByte)
		firstEnd := secondEnd - len(parts[len(parts)-1])
		for n := range file {
			whole := 0
			for _, end := range []int{firstEnd, secondEnd} {
				if n >= end {
					whole++
				}
			}
			records, _ := scanAs(t, f, file[:n])
			require.ElementsMatch(t, all[:whole], records, "%v cut at %d", f, n)
		}
		_, report := scanAs(t, f, file[:secondEnd-1])
		require.Len(t, report.Warnings, 1)
		assert.Contains(t, report.Warnings[0], " at byte ")
	}
}

func TestDamageIsNamedAndNeverQuoted(t *testing.T) {
	huge := uint32(0xFFFFFFF0)
	for want, c := range map[string]struct {
		format Format
		tail   []byte
	}{
		"length 4294967280 exceeds limit":  {Pcap, encode(le, uint64(0), huge, huge)},
		"4294967280 exceeds limit 1048576": {Pcapng, encode(be, uint32(6), huge, huge)},
		"file ends inside":                 {Pcapng, encode(be, uint32(99), huge, huge)},
		"block length 0":                   {Pcapng, make([]byte, 12)},
		"too short for type 1":             {Pcapng, block(be, 1, huge)},
		"20 at its start and 7 at its end": {Pcapng, encode(be, uint32(1), uint32(20), uint64(0), uint32(7))},
		"no byte order mark":               {Pcapng, block(be, 0x0A0D0D0A, huge)},
		"overruns its block":               {Pcapng, block(be, 6, uint32(0), uint64(0), huge, huge)},
		"interface 1 is not described":     {Pcapng, packetBlock(be, 1, 0, nil)},
		"direction is neither":             {Holtburger, holtburgerRecord(2, 0, "secret", "")},
		"address does not parse":           {Holtburger, holtburgerRecord(0, 0, "secret", "")},
		"damaged: length 4294967280":       {Holtburger, encode(le, uint8(0), uint64(0), uint16(7), []byte("[::1]:1"), huge)},
		"line 4 at byte":                   {DerethDatagrams, []byte("secret\n")},
		`"data" is not whole bytes`:        {DerethDatagrams, []byte(`{"dir":"s2c","data":"secret"}`)},
		`"pair" is neither`:                {DerethDatagrams, []byte(`{"dir":"s2c","pair":2,"data":""}`)},
		"time is out of range":             {DerethDatagrams, []byte(`{"dir":"s2c","t":1e300,"data":""}`)},
		`"dir" is neither`:                 {DerethMessages, []byte(`{"dir":"secret"}`)},
		`"payload_hex" is missing`:         {DerethMessages, []byte(`{"dir":"s2c"}`)},
		`"blob_id" is not a valid uint64`:  {DerethMessages, []byte(`{"blob_id":"secret"}`)},
		"it has 6 of 7 bytes":              {ACELog, append(aceEntry("Received Packet (Len: 7) [secret:1=>secret:2]", "secret"), '\n')},
		"exceeds limit 8388608":            {ACELog, bytes.Repeat([]byte("secret"), maxLineBytes/5)},
	} {
		file := slices.Concat(samples()[c.format]...)
		if c.format == DerethDatagrams || c.format == DerethMessages {
			file = append(file, '\n')
		}
		records, report := scanAs(t, c.format, slices.Concat(file, c.tail))
		assert.Len(t, records, 2, want)
		require.Len(t, report.Warnings, 1, want)
		assert.Contains(t, report.Warnings[0], want)
		assert.Contains(t, report.Warnings[0], fmt.Sprintf("at byte %d", len(file)))
		assert.NotContains(t, report.Warnings[0], "secret")
	}
}

func TestReadingGoesOnAfterBadLines(t *testing.T) {
	long := strings.Repeat("ab", bufferBytes)
	records, report := scanAs(t, DerethMessages, []byte(strings.Repeat("bad\n", 25)+`{"dir":"s2c","payload_hex":"`+long+`"}`))
	require.Len(t, records, 1)
	assert.Len(t, records[0].Payload, bufferBytes)
	assert.Equal(t, []string{"5 more warnings are not shown"}, report.Warnings[maxWarnings:])
}

func TestErrorsOfTheReader(t *testing.T) {
	broken := errors.New("disk is gone")
	for f, parts := range samples() {
		scan := func(end error) (Report, error) {
			r := io.MultiReader(bytes.NewReader(slices.Concat(parts...)), iotest.ErrReader(end))
			return Scan(r, f, func(*Record) error { return nil })
		}
		_, err := scan(broken)
		require.ErrorIs(t, err, broken, f)
		report, err := scan(io.ErrUnexpectedEOF)
		require.NoError(t, err, "a cut compressed %v", f)
		assert.Equal(t, 2, report.Frames, f)
	}
	for _, f := range []Format{0, Pcap, Pcapng} {
		_, err := Scan(bytes.NewReader(make([]byte, 40)), f, nil)
		assert.Error(t, err, f)
	}
}

func FuzzScan(f *testing.F) {
	for _, parts := range samples() {
		f.Add(slices.Concat(parts...))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		format, ok := Detect(file)
		if !ok {
			return
		}
		records, report := scanAs(t, format, file)
		require.LessOrEqual(t, len(records), report.Frames)
		require.LessOrEqual(t, len(report.Warnings), maxWarnings+1)
		for _, r := range records {
			require.LessOrEqual(t, r.Time.Abs(), maxTime)
		}
	})
}
