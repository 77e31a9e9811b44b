package acr

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os/exec"
	"slices"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// sample is a log whose chunks hold three records each, a second apart.
type sample struct {
	file    []byte
	records []record.Record
	// starts holds the offset of each chunk's marker, and then of the index.
	starts []int
}

const perChunk = 3

func newSample(t testing.TB, chunks int) sample {
	t.Helper()
	var s sample
	var file bytes.Buffer
	w, err := NewWriter(&file, record.Header{Title: "sample"})
	require.NoError(t, err)
	for i := range chunks * perChunk {
		if i%perChunk == 0 {
			s.starts = append(s.starts, file.Len())
		}
		m, err := wire.Decode(wire.In, []byte{0x46, 0xf7, 0, 0, byte(i), byte(i >> 8), 0, 0x50})
		require.NoError(t, err)
		s.records = append(s.records, record.Record{Time: time.Duration(i+1) * time.Second, Kind: record.In, Message: m})
		require.NoError(t, w.Write(&s.records[i]))
		if i%perChunk == perChunk-1 {
			require.NoError(t, w.closeChunk())
		}
	}
	s.starts = append(s.starts, file.Len())
	require.NoError(t, w.Close())
	s.file = file.Bytes()
	return s
}

type result struct {
	header  record.Header
	records []record.Record
	damage  []gap.Problem
}

func (r *result) take(rec *record.Record, _ error) error {
	r.records = append(r.records, *rec)
	return nil
}

func (r *result) damaged(d gap.Problem) { r.damage = append(r.damage, d) }

func read(file []byte) (result, error) { return readFrom(bytes.NewReader(file)) }

func readFrom(src io.Reader) (result, error) {
	r, err := NewReader(src)
	if err != nil {
		return result{}, err
	}
	got := result{header: r.Header, records: []record.Record{}}
	err = r.Scan(got.take, got.damaged)
	return got, err
}

func TestIntactFile(t *testing.T) {
	s := newSample(t, 4)
	got, err := readFrom(iotest.OneByteReader(bytes.NewReader(s.file)))
	require.NoError(t, err)
	assert.Equal(t, result{header: record.Header{Title: "sample"}, records: s.records}, got)
	assert.Equal(t, s.file, newSample(t, 4).file, "the output is deterministic")
}

func TestStockZstdAcceptsTheFile(t *testing.T) {
	if _, err := exec.LookPath("zstd"); err != nil {
		t.Skip("needs the zstd command")
	}
	for _, chunks := range []int{0, 4} {
		test := exec.CommandContext(t.Context(), "zstd", "-t")
		test.Stdin = bytes.NewReader(newSample(t, chunks).file)
		output, err := test.CombinedOutput()
		require.NoError(t, err, string(output))
	}
}

func TestCutAtEveryByte(t *testing.T) {
	s := newSample(t, 4)
	for size := range len(s.file) {
		got, err := read(s.file[:size])
		if size < s.starts[0] {
			require.ErrorContains(t, err, "header", "size %d", size)
			continue
		}
		require.NoError(t, err, "size %d", size)
		whole, _ := slices.BinarySearch(s.starts[1:], size+1)
		require.Equal(t, s.records[:whole*perChunk], got.records, "size %d", size)
		require.Len(t, got.damage, 1, "size %d", size)
		require.True(t, got.damage[0].Lost)
		require.Equal(t, time.Duration(whole*perChunk)*time.Second, got.damage[0].Time)
	}
}

func TestEveryBitChanged(t *testing.T) {
	s := newSample(t, 4)
	for at := range s.file {
		want, wantTime := s.records, time.Duration(0)
		if after, _ := slices.BinarySearch(s.starts, at+1); after > 0 {
			first := (after - 1) * perChunk
			want = slices.Delete(slices.Clone(want), first, min(first+perChunk, len(want)))
			wantTime = time.Duration(first) * time.Second
		}
		for _, change := range []byte{1, 2, 4, 8, 16, 32, 64, 128, 255} {
			file := slices.Clone(s.file)
			file[at] ^= change
			require.True(t, Detect(file))
			got, err := read(file)
			require.NoError(t, err, "byte %d ^ %d", at, change)
			require.Equal(t, want, got.records, "byte %d ^ %d", at, change)
			require.Len(t, got.damage, 1, "byte %d ^ %d", at, change)
			require.True(t, got.damage[0].Lost)
			require.Equal(t, wantTime, got.damage[0].Time)
		}
	}
}

func TestSplicedFiles(t *testing.T) {
	s := newSample(t, 4)
	f, at := s.file, s.starts
	for want, file := range map[string][]byte{
		"records 4 to 6, between 3 s and 7 s, are lost":     slices.Concat(f[:at[1]], f[at[2]:]),
		"records 10 to 12, between 9 s and 12 s, are lost":  slices.Concat(f[:at[3]], f[at[4]:]),
		"records 1 to 3, between 0 s and 4 s, are lost":     slices.Concat(f[:at[1]-5], f[at[1]:]),
		"stray bytes after 6 s were skipped":                slices.Concat(f[:at[2]], f[at[1]:]),
		"the log ends at 12 s, and what follows from byte ": slices.Concat(f, f),
	} {
		got, err := read(file)
		require.NoError(t, err)
		require.Len(t, got.damage, 1, want)
		assert.Contains(t, got.damage[0].Text, want)
	}
}

func TestUnknownSkippableFramesAreSkipped(t *testing.T) {
	s := newSample(t, 2)
	for _, frame := range [][]byte{newFrame("acrX", s.file), []byte("\x53\x2a\x4d\x18\x00\x00\x00\x00")} {
		for _, at := range append(s.starts, len(s.file)) {
			got, err := read(slices.Concat(s.file[:at], frame, s.file[at:]))
			require.NoError(t, err)
			assert.Equal(t, s.records, got.records)
			assert.Empty(t, got.damage)
		}
	}
}

func TestANewerVersionIsRefused(t *testing.T) {
	_, err := read(newFrame(tagHeader, []byte("\x02\x00\x00\x00{}")))
	assert.ErrorContains(t, err, "version 2")
}

// withChunk makes a file, with correct checksums, of one chunk that claims a size.
func withChunk(t testing.TB, data []byte, size int) []byte {
	t.Helper()
	encoder, err := sharedEncoder()
	require.NoError(t, err)
	packed := encoder.EncodeAll(data, nil)
	m := marker{Records: 1, Size: uint32(size), Packed: uint32(len(packed)), Checksum: crc32.ChecksumIEEE(packed)}
	file := newFrame(tagHeader, []byte("\x01\x00\x00\x00{}"))
	body, _ := binary.Append(nil, le, m)
	return slices.Concat(file, newFrame(tagMarker, body), packed, (&index{records: 1}).frame())
}

func TestABombIsRefused(t *testing.T) {
	zeros := make([]byte, 4*maxChunk)
	_, err := read(withChunk(t, zeros, len(zeros)))
	require.ErrorContains(t, err, "exceed the limit of 4194304")
	_, err = read(withChunk(t, zeros, 100))
	require.ErrorContains(t, err, "more than the 100 bytes that it declares")
	_, err = read(withChunk(t, zeros[:maxChunk], maxChunk))
	require.ErrorContains(t, err, "limit of 200 times its size")
}

func TestADullLogIsNoBomb(t *testing.T) {
	const records = 100_000
	var file bytes.Buffer
	w, err := NewWriter(&file, record.Header{})
	require.NoError(t, err)
	same := newSample(t, 1).records[0]
	for range records {
		require.NoError(t, w.Write(&same))
	}
	require.NoError(t, w.Close())
	got, err := read(file.Bytes())
	require.NoError(t, err)
	assert.Empty(t, got.damage)
	assert.Len(t, got.records, records)
}

func TestMalformedRecords(t *testing.T) {
	for data, want := range map[string]string{
		"\x01\x00\x00\x09short":    "malformed",
		"\x7f\x00\x00\x00":         "unknown kind of record 127",
		"\x01\x80\x01\x00\x00":     "unknown flags 0x80",
		"\x04\x00\x00\x04true\x00": "do not match its marker",
		"\x03\x00\x00\x02{}":       "unknown input kind",
	} {
		_, err := read(withChunk(t, []byte(data), len(data)))
		assert.ErrorContains(t, err, want)
	}
}

// countingFile counts the bytes read from it.
type countingFile struct {
	*bytes.Reader
	bytesRead int
}

func (f *countingFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.Reader.ReadAt(p, offset)
	f.bytesRead += n
	return n, err
}

func TestScanFrom(t *testing.T) {
	s := newSample(t, 4)
	for _, file := range [][]byte{s.file, s.file[:s.starts[4]]} {
		for first := range len(s.records) + 1 {
			got := result{records: []record.Record{}}
			from := time.Duration(first+1) * time.Second
			require.NoError(t, ScanFrom(bytes.NewReader(file), int64(len(file)), from, got.take, got.damaged))
			assert.Equal(t, s.records[first:], got.records)
			assert.Equal(t, len(file) < len(s.file), len(got.damage) > 0)
		}
	}
}

func TestALongLogKeepsASmallIndexThatSavesReading(t *testing.T) {
	s := newSample(t, maxIndexEntries+100)
	file, size := &countingFile{Reader: bytes.NewReader(s.file)}, int64(len(s.file))
	var got result
	want := s.records[len(s.records)-20:]
	require.NoError(t, ScanFrom(file, size, want[0].Time, got.take, got.damaged))
	assert.Equal(t, result{records: want}, got)
	assert.Less(t, file.bytesRead, len(s.file)/3)
	assert.LessOrEqual(t, len(readIndex(file, size).entries), maxIndexEntries)
}

// FuzzReader takes its input as a file, and also as a chunk's records, which
// checksums would otherwise keep out of reach. What is read must be writable.
func FuzzReader(f *testing.F) {
	f.Add(newSample(f, 2).file)
	f.Add([]byte("\x01\x0f\x00\x02\x03\x04\x01\x02\x02\x08\x46\xf7\x00\x00\x01\x00\x00\x50"))
	f.Add([]byte("\x03\x00\x00\x17" + `{"kind":"use","item":1}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, withChunk(t, data, len(data))} {
			got, _ := read(file)
			w, err := NewWriter(io.Discard, got.header)
			require.NoError(t, err)
			for i := range got.records {
				require.NoError(t, w.Write(&got.records[i]))
			}
			_ = ScanFrom(bytes.NewReader(file), int64(len(file)), 5*time.Second, got.take, got.damaged)
		}
	})
}
