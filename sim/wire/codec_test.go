package wire

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/sim/wire/schema"
)

const (
	player GUID = 0x50000001
	bow    GUID = 0x80000012
	pack   GUID = 0x80000020

	// eventHead is the envelope of the player's event 7, without its code.
	eventHead = "b0f70000 01000050 07000000 "
	// playerHead is a PlayerDescription up to its options.
	playerHead = eventHead + "13000000 00000000 0a000000 00000000 00000000 "
)

func TestDecodeOddInput(t *testing.T) {
	for _, test := range []struct{ name, hex, line, err string }{
		{"nothing", "", "unknown code=0x0", "decode envelope: field at byte 0: needs 4 bytes, only 0 left"},
		{"cut envelope", eventHead, "unknown code=0x0 seq=7", "decode envelope: field at byte 12"},
		{
			"cut payload", eventHead + "23000000 12000080 00", "WieldObject stub=true seq=7",
			"decode WieldObject: field at byte 20: needs 4 bytes, only 1 left",
		},
		{"no payload", "58f60000", "CharacterList stub=true", ""},
		{"left over", "46f70000 01000050 ffff", "PlayerCreate guid=0x50000001", "2 of 10 bytes left over"},
		{"no final padding", "47f70000 12000080 0300", "DeleteObject guid=0x80000012 instance=3", ""},
		{"bare event", "9a010000 12000080", "PutObjectIn3D item=0x80000012 bare=true", ""},
		{"wrapped UI message", eventHead + "24000000 12000080", "InventoryRemoveObject item=0x80000012 seq=7", ""},
		{"sound", "50f70000 12000080 01000000 0000803f", "Sound guid=0x80000012 sound=Speak1 volume=1", ""},
		{
			"huge count", eventHead + "96010000 20000080 ffffffff", "ViewContents stub=true seq=7",
			"count is more than the 0 bytes left can hold",
		},
		{"huge text", eventHead + "ac010000 ffff ffffffff", "VictimNotification stub=true seq=7", "text runs past the end"},
		{
			"unknown quality", eventHead + "13000000 00000000 0a000000 04000000", "PlayerDescription stub=true seq=7",
			"field at byte 24: qualities of an unknown kind",
		},
		{
			"unknown option", playerHead + "00020000 00000000 00000000 02000000 0001 01000000 01000000",
			"PlayerDescription stub=true seq=7", "option of an unknown kind",
		},
		{
			"deep options", playerHead + "00020000 00000000 00000000 02000000" + strings.Repeat("0001 8b000010", 99),
			"PlayerDescription stub=true seq=7", "options nest deeper than limit 16",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			m, err := Decode(In, unhex(t, test.hex))
			assert.Equal(t, test.line, m.String())
			if test.err == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, test.err)
			}
		})
	}
}

// No recorded traffic has these layouts, so their bytes are written out here.
func TestUnrecordedLayouts(t *testing.T) {
	const zeros12 = "00000000 00000000 00000000 "
	for _, test := range []struct {
		dir       Direction
		line, hex string
	}{
		{
			In, "PositionAndMovement guid=0x80000012 cell=0x00000001 stamp=2 motion=TurnToHeading movement_stamp=3",
			"19f60000 12000080 04000000 01000000" + zeros12 + "0000803f" + zeros12 + "0000 0200 0000 0000" +
				"0300 0000 00 000000 09 00 3d00 0fee0100 0000803f 00000000",
		},
		{
			Out, "Jump form=Short extent=1 instance=5 seq=1",
			"b1f70000 01000000 1bf60000 0000803f" + zeros12 + "0500 0000 0000 0000",
		},
		{
			Out, "Jump form=Padded teleport=5 seq=1",
			"b1f70000 01000000 1bf60000 00000000" + zeros12 + "0000 0000 0500 0000 00000000 00000000",
		},
		{
			Out, "StackableSplitToContainer item=0x80000012 container=0x80000020 slot=2 amount=9 seq=1",
			"b1f70000 01000000 55000000 12000080 20000080 02000000 09000000",
		},
		{
			Out, "MoveToState actions=Ready:5:1:true seq=1",
			"b1f70000 01000000 1cf60000 00080000 0300 0580 0000803f 00000000" + zeros12 + "0000803f" + zeros12 +
				"0000 0000 0000 0000 01 000000",
		},
	} {
		m, err := new(Speller).Parse(test.dir, test.line)
		require.NoError(t, err)
		assert.Equal(t, unhex(t, test.hex), m.Bytes(), test.line)
		assert.Equal(t, test.line, m.String())
	}
}

func TestTextKeepsEveryByteAndAnyLength(t *testing.T) {
	for b := range 256 {
		assert.Equal(t, byte(b), schema.EncodeRune([]rune(schema.DecodeText([]byte{byte(b)}))[0]))
	}
	assert.Equal(t, "€\u0081é", schema.DecodeText([]byte{0x80, 0x81, 0xE9}))
	for n, head := range map[int]string{0xFFFE: "feff", 0xFFFF: "ffff ffff0000"} {
		body := &VictimNotification{Text: strings.Repeat("x", n)}
		data := New(body).Bytes()
		assert.True(t, bytes.HasPrefix(data[4:], unhex(t, head+"78")))
		m, err := Decode(In, data)
		require.NoError(t, err)
		assert.Equal(t, body, m.Body)
	}
}

func TestClassAndSubject(t *testing.T) {
	for _, test := range []struct {
		m       *Message
		class   Class
		subject GUID
	}{
		{New(&ParentEvent{Parent: player, Child: bow}), ClassWorld, bow},
		{New(&SetStackSize{Item: bow}), ClassUI, bow},
		{New(&PropertyInt{Private: true}), ClassUI, 0},
		{NewEvent(player, 1, &ViewContents{Container: pack}), ClassEvent, pack},
		{NewAction(1, &GiveObjectRequest{Target: player, Item: bow}), ClassOut, bow},
		{NewStub(In, false, 0xF755, 0, 0, bow), ClassWorld, bow},
		{NewStub(In, false, 0x02BB, 0, 0, bow), ClassUI, 0},
	} {
		assert.Equal(t, test.class, test.m.Class, test.m)
		assert.Equal(t, test.subject, test.m.Subject, test.m)
	}
}

func TestImportStubs(t *testing.T) {
	for _, test := range []struct{ name, hex, kept, forOthers string }{
		{"tell", eventHead + "bd020000 02006869", eventHead + "bd020000", eventHead + "c0010000 00000000 00000000"},
		{"sound cut short", "50f70000 12000080 01000000", "50f70000 12000080", ""},
		{"speech", "bb020000 02006869", "bb020000", ""},
		{"character list", "58f60000" + strings.Repeat("00000000", 7), "58f60000", ""},
	} {
		m, err := Import(In, unhex(t, test.hex))
		require.NoError(t, err)
		assert.Equal(t, unhex(t, test.kept), m.Bytes(), test.name)
		if test.forOthers == "" {
			assert.Nil(t, m.ForOtherClient(), test.name)
		} else {
			assert.Equal(t, unhex(t, test.forOthers), m.ForOtherClient().Bytes(), test.name)
		}
	}
}

func TestRenumberedLeavesTheOriginal(t *testing.T) {
	for _, built := range []*Message{NewEvent(player, 7, &UseDone{}), NewAction(7, &Use{Item: bow})} {
		decoded, _ := Decode(built.Dir, built.Bytes())
		want := Build(built.Body, player, 9)
		for _, m := range []*Message{built, decoded} {
			assert.Equal(t, want.Bytes(), m.Renumbered(9).Bytes())
			assert.Equal(t, want.String(), m.Renumbered(9).String())
		}
		assert.Equal(t, built.Bytes(), decoded.Bytes())
	}
}

func TestHotCallsDoNotAllocate(t *testing.T) {
	body, buffer := filled(1, 1).Body, make([]byte, 0, 4096)
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		m := Build(body, player, 1)
		buffer = m.Append(buffer[:0])[:m.Len()]
		buffer = append(buffer, m.Name()...)
	}))
}

func TestAppearanceHash(t *testing.T) {
	seen := map[uint64]bool{0: true}
	for _, d := range []ObjDesc{
		{},
		{Parts: []PartChange{{0, baseMesh}}},
		{Parts: []PartChange{{1, baseMesh}}},
		{Parts: []PartChange{{0, baseMesh + 1}}},
		{Textures: []TextureChange{{0, baseTexture, baseTexture + 1}}},
		{Textures: []TextureChange{{0, baseTexture + 1, baseTexture}}},
		{Subpalettes: []Subpalette{{basePalette, 0, 1}}},
		{Subpalettes: []Subpalette{{basePalette, 0, 1}}, Palette: basePalette + 1},
	} {
		assert.False(t, seen[d.Hash()], d)
		seen[d.Hash()] = true
		m, _ := Decode(In, New(&CreateObject{Description{Appearance: d}}).Bytes())
		assert.Equal(t, d.Hash(), m.Description().Appearance.Hash())
	}
}

func TestIDsInJSON(t *testing.T) {
	var cells map[GUID]CellID
	require.NoError(t, json.Unmarshal([]byte(`{"0x5000ab": 258, "17": "0xa9b4001f"}`), &cells))
	data, err := json.Marshal(cells)
	require.NoError(t, err)
	assert.JSONEq(t, `{"0x005000AB": "0x00000102", "0x00000011": "0xA9B4001F"}`, string(data))
	for _, bad := range []string{`"0x100000000"`, `-1`, `1.5`, `"bow"`, `""`, `true`} {
		require.Error(t, json.Unmarshal([]byte(bad), new(GUID)), bad)
	}
}

func TestCatalogSizes(t *testing.T) {
	var sizes [Catalogs]int
	for _, row := range CommandRows() {
		for catalog, present := range row.Present {
			if present {
				sizes[catalog]++
			}
		}
	}
	assert.Equal(t, [Catalogs]int{409, 412, 408}, sizes)
}

func BenchmarkDecode(b *testing.B) {
	for _, m := range []*Message{New(&UpdatePosition{Object: bow}), filled(1, 1)} {
		b.Run(m.Name(), func(b *testing.B) {
			data := m.Bytes()
			b.ReportAllocs()
			for b.Loop() {
				_, _ = Decode(In, data)
			}
		})
	}
}
