package replay

import (
	"bytes"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// byBytes makes records comparable by their messages' bytes alone.
func byBytes(records []Record) []Record {
	plain := make([]Record, len(records))
	for i, r := range records {
		if plain[i] = r; r.Message != nil {
			plain[i].Message, _ = sim.Inbound(slices.Clip(append([]byte{}, r.Message.Bytes()...)))
		}
	}
	return plain
}

func drawLogRecord(t *rapid.T) Record {
	const day = 24 * time.Hour
	r := Record{
		Time:     time.Duration(rapid.Int64Range(0, int64(3*day)).Draw(t, "gap")),
		Delay:    time.Duration(rapid.Int64Range(-int64(365*day), int64(365*day)).Draw(t, "delay")),
		ID:       rapid.Uint32().Draw(t, "id"),
		Op:       rapid.Uint32().Draw(t, "op"),
		Emission: rapid.Make[record.Emission]().Draw(t, "emission"),
		Kind:     rapid.SampledFrom([]RecordKind{RecordIn, RecordOut, RecordInput, RecordFrame}).Draw(t, "kind"),
		Repeat:   rapid.Bool().Draw(t, "repeat"),
		Assumed:  rapid.Bool().Draw(t, "assumed"),
	}
	switch r.Kind {
	case RecordInput:
		r.Input = &sim.Input{
			Kind: sim.InputWield, Item: sim.GUID(rapid.Uint32Min(1).Draw(t, "item")),
			Location: sim.EquipMask(rapid.Uint32().Draw(t, "location")),
			Slot:     rapid.Uint32().Draw(t, "slot"), Amount: rapid.Int32Min(0).Draw(t, "amount"),
		}
	case RecordFrame:
		r.Frames = rapid.Int64Range(0, 1<<40).Draw(t, "frames")
	default:
		direction := map[RecordKind]wire.Direction{RecordIn: wire.In, RecordOut: wire.Out}[r.Kind]
		r.Message, _ = wire.Decode(direction, rapid.SliceOf(rapid.Byte()).Draw(t, "data")) // few will decode
	}
	return r
}

func TestRecordsSurviveBothFormats(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := Header{
			Title: rapid.String().Draw(t, "title"), Shrunk: rapid.Bool().Draw(t, "shrunk"),
			Order:  rapid.SampledFrom([]Order{"", OrderWire, OrderLoss, OrderHostile}).Draw(t, "order"),
			Player: sim.GUID(rapid.Uint32().Draw(t, "player")), Names: map[string]sim.GUID{"bow": 0x80000012},
		}
		records := rapid.SliceOfN(rapid.Custom(drawLogRecord), 0, 100).Draw(t, "records")
		for i := 1; i < len(records); i++ {
			records[i].Time += records[i-1].Time
		}
		for _, name := range []string{"log.acr", "log.jsonl"} {
			start, err := writerFor(name)
			require.NoError(t, err)
			var file bytes.Buffer
			w, err := start(&file, h)
			require.NoError(t, err)
			_, err = NewLog(name, h, records).copyTo(w)
			require.NoError(t, err)
			l, err := Parse(name, file.Bytes())
			require.NoError(t, err)
			got, _, err := l.Records()
			require.NoError(t, err)
			require.Equal(t, h, l.Header)
			require.Equal(t, byBytes(records), byBytes(got))
		}
	})
}

// saveAndOpen saves a log under a name in a new directory, and opens that.
func saveAndOpen(t *testing.T, l *Log, name string) *Log {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	_, err := l.Save(path)
	require.NoError(t, err)
	return mustOpen(t, path, OpenOptions{})
}

func assertNoMarkers(t *testing.T, l *Log) {
	t.Helper()
	content, err := os.ReadFile(l.Name)
	require.NoError(t, err)
	for _, r := range recordsOf(t, l) { // compression would hide a marker in the file itself
		content = append(content, r.Message.Bytes()...)
	}
	for _, marker := range []string{"qzSecret7", "qzaccount", "qzchat"} {
		for _, spelling := range []string{marker, strings.Join(strings.Split(marker, ""), "\x00")} {
			digits := hex.EncodeToString([]byte(spelling))
			for _, form := range []string{spelling, digits, strings.ToUpper(digits)} {
				assert.False(t, bytes.Contains(content, []byte(form)), "%s holds %q", l.Name, form)
			}
		}
	}
}

func TestCapturesConvertWithoutLossOrSecrets(t *testing.T) {
	for name, format := range map[string]string{
		"retail-academy.pcap": "pcap", "ace-armour-swap.pcap": "pcap", "ace-vlan-login.pcap": "pcap",
		"formats/ace-packet-log.txt": "ACE packet log", "formats/dereth-datagrams.jsonl": "Dereth datagrams",
		"formats/dereth-messages.jsonl": "Dereth messages",
	} {
		t.Run(name, func(t *testing.T) {
			original := mustOpen(t, shareddata.Path(t, "captures/"+name), OpenOptions{})
			assert.Equal(t, format, original.Format())
			want, problems, err := original.Records()
			require.NoError(t, err)
			require.NotEmpty(t, want)
			for _, p := range problems {
				assert.False(t, p.Lost, p.Text)
			}
			binary := saveAndOpen(t, original, "log.acr")
			text := saveAndOpen(t, binary, "log.jsonl")
			for _, l := range []*Log{binary, text} {
				require.Equal(t, byBytes(want), byBytes(recordsOf(t, l)))
				assertNoMarkers(t, l)
			}
			pcap := saveAndOpen(t, text, "log.pcap")
			assertNoMarkers(t, pcap)
			got := recordsOf(t, pcap)
			require.Len(t, got, len(want))
			for i := range want {
				require.Equal(t, want[i].Message.Bytes(), got[i].Message.Bytes(), "record %d", i+1)
			}
		})
	}
}

func TestTheBinaryLogIsAQuarterOfItsCaptureAtMost(t *testing.T) {
	const name = "captures/retail-academy.pcap"
	l := saveAndOpen(t, mustOpen(t, shareddata.Path(t, name), OpenOptions{}), "log.acr")
	info, err := os.Stat(l.Name)
	require.NoError(t, err)
	t.Logf("%d bytes", info.Size())
	assert.LessOrEqual(t, int(info.Size()), len(shareddata.Read(t, name))/4)
}

func TestSaveOverTheInput(t *testing.T) {
	l := mustOpen(t, tempLog(t, "log.acr", []byte(smallTextLog)), OpenOptions{})
	_, err := l.Save(l.Name)
	require.NoError(t, err)
	again := mustOpen(t, l.Name, OpenOptions{})
	assert.Equal(t, "acr", again.Format())
	assert.Equal(t, recordsOf(t, l), recordsOf(t, again))
}

func TestAPcapSaysWhatItLeavesOut(t *testing.T) {
	l, err := Parse("small", []byte(smallTextLog))
	require.NoError(t, err)
	problems, err := l.Save(filepath.Join(t.TempDir(), "log.PCAP"))
	require.NoError(t, err)
	assert.Equal(t, []Problem{{Text: "a pcap holds only messages; left out: the header, 1 input", Lost: true}}, problems)
}

func TestAFailedSaveChangesNothing(t *testing.T) {
	for want, records := range map[string][]Record{
		"made: record 2: its time 0s is before the last record's 1s: times must not fall, so sort the records": {{Time: time.Second, Kind: RecordFrame}, {Kind: RecordFrame}},
		"made: record 1: its Message is nil: make one with sim.Inbound or sim.Outbound":                        {{Kind: RecordIn}},
	} {
		for _, name := range []string{"log.acr", "log.jsonl", "log.pcap"} {
			path := tempLog(t, name, []byte("old"))
			_, err := NewLog("made", Header{}, records).Save(path)
			require.EqualError(t, err, want)
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, "old", string(content))
			entries, err := os.ReadDir(filepath.Dir(path))
			require.NoError(t, err)
			assert.Len(t, entries, 1)
		}
	}
	_, err := NewLog("made", Header{}, nil).Save(filepath.Join(t.TempDir(), "log.txt"))
	assert.ErrorContains(t, err, "end it in .acr, .jsonl or .pcap")
}
