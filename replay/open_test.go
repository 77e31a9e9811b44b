package replay

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay/internal/source"
)

func gzipped(t *testing.T, data []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(data)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.Bytes()
}

func zipped(t *testing.T, files map[string][]byte) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, data := range files {
		w, err := archive.Create(name)
		require.NoError(t, err)
		_, err = w.Write(data)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.Bytes()
}

func inUTF16(t *testing.T, order unicode.Endianness, text []byte) []byte {
	t.Helper()
	crlf := bytes.ReplaceAll(bytes.ToValidUTF8(text, []byte("?")), []byte("\n"), []byte("\r\n"))
	data, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(crlf)
	require.NoError(t, err)
	return data
}

func TestWrappingsChangeNothing(t *testing.T) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	require.NoError(t, err)
	for _, name := range []string{"text log", "acr", "ace-vlan-login.pcap", "formats/ace-packet-log.txt", "formats/dereth-messages.jsonl"} {
		t.Run(name, func(t *testing.T) {
			data := []byte(smallTextLog)
			if strings.Contains(name, ".") {
				data = shareddata.Read(t, "captures/"+name)
			}
			plain, err := Parse(name, data)
			require.NoError(t, err)
			if name == "acr" {
				plain = saveAndOpen(t, plain, "log.acr")
				data, err = os.ReadFile(plain.Name)
				require.NoError(t, err)
			}
			wrapped := map[string][]byte{
				"gzip": gzipped(t, data),
				"zstd": encoder.EncodeAll(data, nil),
				"zip":  zipped(t, map[string][]byte{"d/": nil, "d/log.gz": gzipped(t, data), "README": []byte("hello")}),
			}
			if format := plain.Format(); format != "acr" && format != "pcap" {
				wrapped["BOM"] = append([]byte("\ufeff"), data...)
				wrapped["UTF-16LE"] = inUTF16(t, unicode.LittleEndian, data)
				wrapped["UTF-16BE in gzip"] = gzipped(t, inUTF16(t, unicode.BigEndian, data))
			}
			for wrapping, file := range wrapped {
				l, err := Parse(wrapping, file)
				require.NoError(t, err)
				assert.Equal(t, plain.Format(), l.Format(), wrapping)
				assert.Equal(t, plain.Header, l.Header, wrapping)
				assert.Equal(t, recordsOf(t, plain), recordsOf(t, l), wrapping)
			}
		})
	}
}

func TestCutCompressionIsAProblem(t *testing.T) {
	file := gzipped(t, []byte(smallTextLog))
	l, err := Parse("cut", file[:len(file)-4])
	require.NoError(t, err)
	records, problems, err := l.Records()
	require.NoError(t, err)
	assert.Len(t, records, 3)
	require.Len(t, problems, 1)
	assert.Contains(t, problems[0].Text, "the gzip data is cut short: what follows 0.6 s is lost")
}

func TestStandardInputIsSpooled(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	r, w, err := os.Pipe()
	require.NoError(t, err)
	stdin := os.Stdin
	os.Stdin = r
	t.Cleanup(func() { os.Stdin = stdin })
	go func() {
		_, _ = w.WriteString(smallTextLog + strings.Repeat("\n", source.MaxHeldBytes) + `{"frame": true}`)
		_ = w.Close()
	}()
	l := mustOpen(t, "-", OpenOptions{})
	require.NoError(t, r.Close())
	assert.Len(t, recordsOf(t, l), 4)
	assert.Len(t, recordsOf(t, l), 4)
}

func TestFilesThatAreNoLog(t *testing.T) {
	log := []byte(smallTextLog)
	const pcapHeader = "\xd4\xc3\xb2\xa1\x02\x00\x04\x00\x00\x00\x00\x00\x00\x00\x00\x00\xff\xff\x00\x00\x01\x00\x00\x00"
	for want, content := range map[string][]byte{
		"the file is empty":         nil,
		"only blank space":          []byte("\r\n"),
		"a PNG image":               []byte("\x89PNG\r\n\x1a\n\x00\x00"),
		"plain text":                []byte("[info] it broke\n"),
		"JSON that does not start":  []byte(`{"name": "acreplay"}`),
		"binary data":               {9, 0, 3, 200},
		"where the header belongs":  log[bytes.IndexByte(log, '\n'):],
		"version 7":                 []byte(`{"acreplay": 7}`),
		"it holds no packets":       []byte(pcapHeader),
		"the gzip data is cut":      []byte("\x1f\x8b\x08"),
		"wrapped more than 4 times": gzipped(t, gzipped(t, gzipped(t, gzipped(t, gzipped(t, log))))),
		"holds 2 logs":              zipped(t, map[string][]byte{"a": log, "b": log}),
		"holds 2 files and no log":  zipped(t, map[string][]byte{"a": nil, "b": []byte("text")}),
		"zip archive is cut":        zipped(t, map[string][]byte{"a": log})[:50],
	} {
		path := tempLog(t, "file", content)
		_, err := Open(path, OpenOptions{})
		if assert.ErrorContains(t, err, want) {
			assert.True(t, strings.HasPrefix(err.Error(), path+": "), err)
		}
	}
	dir := t.TempDir()
	_, err := Open(dir, OpenOptions{})
	require.ErrorContains(t, err, dir+": is a directory")
	_, err = Open(filepath.Join(dir, "missing"), OpenOptions{})
	require.ErrorIs(t, err, fs.ErrNotExist)
}

// pcapOnPorts saves the small log as a pcap, and rewrites its UDP ports.
func pcapOnPorts(t *testing.T, client, server uint16) []byte {
	t.Helper()
	const fileHeader, recordHeader, beforeUDP = 24, 16, 14 + 20
	l, err := Parse("small", []byte(smallTextLog))
	require.NoError(t, err)
	file, err := os.ReadFile(saveAndOpen(t, l, "log.pcap").Name)
	require.NoError(t, err)
	for rest := file[fileHeader:]; len(rest) > 0; rest = rest[recordHeader+binary.LittleEndian.Uint32(rest[8:]):] {
		for _, field := range [][]byte{rest[recordHeader+beforeUDP:], rest[recordHeader+beforeUDP+2:]} {
			port := client
			if old := binary.BigEndian.Uint16(field); old >= 9000 && old <= 10013 {
				port = server + old%2
			}
			binary.BigEndian.PutUint16(field, port)
		}
	}
	return file
}

func TestAnUnusualPortIsFound(t *testing.T) {
	path := tempLog(t, "moved.pcap", pcapOnPorts(t, 50000, 7000))
	records, problems, err := mustOpen(t, path, OpenOptions{}).Records()
	require.NoError(t, err)
	assert.Len(t, records, 2)
	assert.Equal(t, []Problem{{Text: "the server is not on a usual port; the capture is read as with --port 7000"}}, problems)
	assert.Len(t, recordsOf(t, mustOpen(t, path, OpenOptions{Ports: []uint16{7000}})), 2)
	_, err = Open(path, OpenOptions{Ports: []uint16{8000}})
	assert.ErrorContains(t, err, "try --port 7000")
}

func TestSeveralClientsNeedAChoice(t *testing.T) {
	path := tempLog(t, "two.pcap", slices.Concat(pcapOnPorts(t, 50000, 9000), pcapOnPorts(t, 50010, 9000)[24:]))
	_, err := Open(path, OpenOptions{})
	require.ErrorContains(t, err, "holds 2 clients; choose one with --capture-client N")
	require.ErrorContains(t, err, "player 0x50000001, port 50010")
	assert.Len(t, recordsOf(t, mustOpen(t, path, OpenOptions{CaptureClient: 2})), 2)
	_, err = Open(path, OpenOptions{CaptureClient: 3})
	assert.ErrorContains(t, err, "there is no client 3")
}
