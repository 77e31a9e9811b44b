package wire_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/schema"
	"github.com/acreplay/acreplay/sim/wire/schema/generate"
)

const player = 0x50000001

// eachGenerated calls try with messages of every kind, in every shape.
func eachGenerated(t *testing.T, try func(kind *wire.Kind, fields *schema.Value)) {
	t.Helper()
	generator := generate.New(1)
	for _, kind := range wire.Kinds() {
		if kind.IsEnvelope() {
			continue
		}
		for n := range 22 {
			try(kind, generator.Fields(kind, min(generate.Shape(n), generate.Random)))
		}
	}
}

func spelled(fields *schema.Value) (all []string) {
	for path, v := range fields.Leaves() {
		all = append(all, path+"="+wire.SpellValue(v))
	}
	return all
}

func TestEveryKindSurvivesARoundTrip(t *testing.T) {
	eachGenerated(t, func(kind *wire.Kind, fields *schema.Value) {
		m, err := kind.Make(fields, player, 7)
		require.NoError(t, err, "a modelled struct must read what its row describes: %v", spelled(fields))
		again, err := m.Fields()
		require.NoError(t, err, kind.Name)
		require.Equal(t, spelled(fields), spelled(again), kind.Name)
		require.Equal(t, m.Bytes(), m.Rewritten(func(*wire.Message) {}).Bytes(), "%s: %v", kind.Name, spelled(fields))
	})
}

func TestTheLineThatARowSpellsGivesBackItsBytes(t *testing.T) {
	eachGenerated(t, func(kind *wire.Kind, fields *schema.Value) {
		if m, _ := kind.Make(fields, player, 7); m.IsStub() || kind.Audience == wire.QualityAdapters {
			parsed, err := (&wire.Speller{Player: player}).Parse(m.Dir, m.String())
			require.NoError(t, err, m.String())
			require.Equal(t, fmt.Sprintf("%x", m.Bytes()), fmt.Sprintf("%x", parsed.Bytes()), m.String())
		}
	})
}

func TestImportKeepsNoPrivateField(t *testing.T) {
	const marker = "Qzprivate"
	marked := map[*wire.Kind]bool{}
	eachGenerated(t, func(kind *wire.Kind, fields *schema.Value) {
		for _, v := range fields.Leaves() {
			if v.Field.IsPrivate && v.Field.Type.IsText() {
				v.Text, marked[kind] = marker, true
			}
		}
		m, _ := kind.Make(fields, player, 7)
		imports := []func(wire.Direction, []byte) (*wire.Message, error){wire.Import}
		if kind.Is(wire.Account) {
			imports = append(imports, wire.ImportWhole)
		}
		for _, take := range imports {
			kept, err := take(m.Dir, m.Bytes())
			require.NoError(t, err, kind.Name)
			assert.NotContains(t, strings.ReplaceAll(string(kept.Bytes()), "\x00", ""), marker, kind.Name)
			assert.Equal(t, kind.Is(wire.Kept) && m.IsWhole() || kept.Len() == m.Len(), kept.IsWhole() || kept.Len() == m.Len(), kind.Name)
		}
	})
	assert.Greater(t, len(marked), 90, "kinds that hold private text")
}

// Only the names of things are public. A new public text needs a second thought, and a line here.
func TestWhichTextIsPublic(t *testing.T) {
	public := map[string]bool{}
	eachGenerated(t, func(kind *wire.Kind, fields *schema.Value) {
		for _, v := range fields.Leaves() {
			if v.Field.Type == schema.Text && !v.Field.IsPrivate {
				public[kind.Name+" "+v.Field.Name] = true
			}
		}
	})
	want := map[string]bool{"VendorInfoEvent currency_name": true}
	for _, name := range []string{"CreateObject", "UpdateObject", "VendorInfoEvent", "HouseProfile", "HouseData", "UpdateRentPayment"} {
		want[name+" name"], want[name+" plural_name"] = true, true
	}
	assert.Equal(t, want, public)
}

func TestEveryRecordedMessageDecodesToItsLastByteAndEncodesTheSame(t *testing.T) {
	root := filepath.Dir(shareddata.Path(t, "captures"))
	var paths []string
	for _, pattern := range []string{"captures/*.pcap", "dereth/*.jsonl", "bots/*/*.acr"} {
		matches, err := filepath.Glob(filepath.Join(root, pattern))
		require.NoError(t, err)
		paths = append(paths, matches...)
	}
	seen, wrong := map[*wire.Kind]bool{}, map[string]int{}
	for _, path := range paths {
		log, err := replay.Open(path, replay.OpenOptions{AllMessages: true})
		require.NoError(t, err)
		_, err = log.Scan(func(r *replay.Record) error {
			m := r.Message
			if m == nil || m.Code == 0 { // two of the bots sent four zero bytes
				return nil
			}
			fields, err := m.Fields()
			switch {
			case errors.Is(err, wire.ErrNoPayload) && m.Kind.Layout() != nil:
			case err != nil:
				wrong[fmt.Sprintf("%s %X: %v", m.Name(), m.Code, err)]++
			case string(fields.Append(nil, m.PayloadStart())) != string(m.Bytes()[m.PayloadStart():]):
				wrong[m.Name()+" encodes to other bytes"]++
			default:
				seen[m.Kind] = true
			}
			return nil
		})
		require.NoError(t, errors.Join(err, log.Close()))
	}
	assert.Empty(t, wrong)
	assert.Greater(t, len(seen), 125)
}

func FuzzFields(f *testing.F) {
	generator := generate.New(2)
	for _, kind := range wire.Kinds() {
		m, _ := kind.Make(generator.Fields(kind, generate.Fullest), player, 7)
		f.Add(m.Dir == wire.Out, m.Bytes())
	}
	f.Fuzz(func(t *testing.T, isOut bool, data []byte) {
		dir := wire.In
		if isOut {
			dir = wire.Out
		}
		m, _ := wire.Decode(dir, data)
		require.NotEmpty(t, m.FullLine(nil))
		kept, _ := wire.Import(dir, data)
		again, err := wire.Import(dir, kept.Bytes())
		require.NoError(t, err)
		require.Equal(t, kept.Bytes(), again.Bytes())
		if fields, _ := kept.Fields(); fields != nil {
			for path, v := range fields.Leaves() {
				require.False(t, v.Field.IsPrivate && (v.Text != "" || v.Number != 0), path)
			}
		}
	})
}
