package replay

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay/internal/source"
)

const smallTextLog = `{"acreplay": 1, "title": "Übung"}
{"t": 0.10, "in": "46f7000001000050"}
{"t": 0.52, "out": "b1f70000010000001a000000d45e0680c4000000"}
{"t": 0.60, "input": {"kind": "use", "item": "0x80065ED4"}}
`

func tempLog(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

func mustOpen(t testing.TB, path string, o OpenOptions) *Log {
	t.Helper()
	l, err := Open(path, o)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, l.Close()) })
	return l
}

func recordsOf(t testing.TB, l *Log) []Record {
	t.Helper()
	records, _, err := l.Records()
	require.NoError(t, err)
	return records
}

func TestALogIsReadAgainAndConcurrently(t *testing.T) {
	padding := strings.Repeat(strings.Repeat(" ", 1023)+"\n", source.MaxHeldBytes/1024)
	l := mustOpen(t, tempLog(t, "large.jsonl", []byte(smallTextLog+padding)), OpenOptions{})
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			records, _, err := l.Records()
			assert.NoError(t, err)
			assert.Len(t, records, 3)
		})
	}
	readers.Wait()
	require.NoError(t, l.Close())
	_, _, err := l.Records()
	assert.ErrorIs(t, err, os.ErrClosed)
}

func TestScanErrors(t *testing.T) {
	l, err := Parse("small", []byte(smallTextLog+`{"t": 0, "frame": true}`))
	require.NoError(t, err)
	records, _, err := l.Records()
	require.EqualError(t, err, "small: line 5: time falls from 0.6 s to 0 s")
	stop := errors.New("stop")
	for _, l := range []*Log{l, NewLog("made", Header{}, records)} {
		_, err = l.Scan(func(*Record) error { return stop })
		assert.Same(t, stop, err)
	}
}

func TestProblemsAreNamedAndCapped(t *testing.T) {
	l, err := Parse("small", []byte(smallTextLog+strings.Repeat(`{"t": 2, "in": "46f7000001"}`+"\n", 25)+`{"t": 3, "in": "46`))
	require.NoError(t, err)
	records, problems, err := l.Records()
	require.NoError(t, err)
	assert.Len(t, records, 28)
	require.Len(t, problems, 12)
	assert.Contains(t, problems[0].Text, "record 4 at 2 s: decode PlayerCreate")
	assert.Equal(t, []Problem{
		{Time: 2 * time.Second, Text: "the file ends inside line 30: whatever followed 2 s is lost", Lost: true},
		{Time: 2 * time.Second, Text: "15 more messages that do not decode, from 2 s on", Lost: true},
	}, problems[10:])
}

// BenchmarkScan reads a million records: a real session, over and over.
func BenchmarkScan(b *testing.B) {
	const size = 1_000_000
	session := recordsOf(b, mustOpen(b, shareddata.Path(b, "captures/retail-academy.pcap"), OpenOptions{}))
	records := make([]Record, size)
	for i := range records {
		records[i] = session[i%len(session)]
		records[i].Time += time.Duration(i/len(session)) * 1000 * time.Second
	}
	for _, name := range []string{"log.jsonl", "log.acr"} {
		b.Run(name, func(b *testing.B) {
			start, err := writerFor(name)
			require.NoError(b, err)
			var file bytes.Buffer
			w, err := start(&file, Header{})
			require.NoError(b, err)
			_, err = NewLog(name, Header{}, records).copyTo(w)
			require.NoError(b, err)
			l, err := Parse(name, file.Bytes())
			require.NoError(b, err)
			b.SetBytes(int64(file.Len()))
			for b.Loop() {
				_, err := l.Scan(func(*Record) error { return nil })
				require.NoError(b, err)
			}
		})
	}
}

func TestTheDocumentedTextLogReads(t *testing.T) {
	page, err := os.ReadFile("../docs/reference/logs.md")
	require.NoError(t, err)
	_, example, _ := bytes.Cut(page, []byte("```json"))
	example, _, _ = bytes.Cut(example, []byte("```"))
	l, err := Parse("example", example)
	require.NoError(t, err)
	records, problems, err := l.Records()
	require.NoError(t, err)
	assert.Len(t, records, 3)
	assert.Empty(t, problems)
}
