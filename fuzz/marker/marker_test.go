package marker_test

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/marker"
	"github.com/acreplay/acreplay/fuzz/marker/markertest"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/process/protocol"
)

func check(t *testing.T, parser marker.Parser, kinds ...string) *marker.Report {
	t.Helper()
	report, err := marker.Check(parser, marker.Options{Kinds: kinds})
	require.NoError(t, err)
	return report
}

// edited is the table's parser with its dumps rewritten.
func edited(edit func(string) string) marker.Func {
	return func(message []byte) (string, error) {
		dump, err := markertest.Table(message)
		return edit(dump), err
	}
}

func ExampleCheck() {
	parse := func(message []byte) (string, error) {
		if binary.LittleEndian.Uint32(message) != 0xF746 {
			return "", marker.ErrUnknown
		}
		return fmt.Sprint("player ", binary.LittleEndian.Uint16(message[4:])), nil
	}
	report, err := marker.Check(marker.Func(parse), marker.Options{Kinds: []string{"PlayerCreate"}})
	if err != nil {
		panic(err)
	}
	for _, finding := range report.Findings() {
		fmt.Println(strings.Split(finding.Message, "\n")[0])
	}
	// Output: PlayerCreate: guid, at byte 4: narrow: it is a u32, but the dump depends on only 2 of its 4 bytes
}

func TestTheTableShowsEveryFieldOfEveryKind(t *testing.T) {
	t.Parallel()
	report := check(t, marker.Func(markertest.Table))
	assert.Empty(t, report.Findings())
	assert.Empty(t, report.Named(marker.Unknown))
	assert.Greater(t, len(report.Named(marker.Read)), 170)
	for _, kind := range report.Kinds {
		assert.Empty(t, slices.Concat(kind.Skipped, kind.Unverified), kind.Name)
	}
}

func TestEachMisreadingIsNamed(t *testing.T) {
	const characters = "status:u32 characters:list(Character) "
	for _, c := range []struct{ kind, layout, cause, words string }{
		{"SetStackSize", "stamp:u8 item:u32 stack:u16 rest:filler(u16) value:u32", "field-misread/SetStackSize/stack", "narrow"},
		{"PrivateUpdatePropertyInt64", "stamp:u8 key:u32 value:i32", "field-misread/PrivateUpdatePropertyInt64/value", "only 4 of its 8 bytes"},
		{"SetStackSize", "stamp:u32 item:u32 stack:u32 value:u32", "field-misread/SetStackSize/stamp", "shifted: it is a u8, but the parser reads an integer of 4 bytes"},
		{"SetStackSize", "item:filler(u16) stack:u32", "field-misread/SetStackSize/item", "begins 1 byte into it"},
		{"UpdateHealth", "guid:u32 fraction:u32", "field-misread/UpdateHealth/fraction", "wrong type"},
		{"UpdateHealth", "guid:f32 fraction:f32", "field-misread/UpdateHealth/guid", "wrong type"},
		{"PrivateUpdatePropertyFloat", "stamp:u8 key:u32 value:f32", "field-misread/PrivateUpdatePropertyFloat/value", "it is an f64, but the parser reads an f32"},
		{"UseDone", "error:f32", "field-misread/UseDone/error", "wrong type"},
		{"WieldObject", "item:u16 location:u32", "field-misread/WieldObject/item", "shifted"},
		{"DeleteObject", "guid:u16 instance:u16", "field-misread/DeleteObject/guid", "two halves"},
		{"PickupEvent", "guid:u32 stamps:u32", "field-misread/PickupEvent/instance", "shifted"},
		{"ParentEvent", "child_id:u32 parent_id:u32", "field-misread/ParentEvent/parent", "swapped"},
		{"CharacterList", characters + "deleted:filler(u32) slots:u32", "field-misread/CharacterList/slots", "with deleted.0: slots, at byte 36: lost"},
		{"PlayerCreate", "guid:u32 more:u32", "unparsed/PlayerCreate/any", "reads past the end"},
	} {
		t.Run(c.kind+" as "+c.layout, func(t *testing.T) {
			findings := check(t, markertest.WithLayout(t, c.layout), c.kind).Findings()
			require.Len(t, findings, 1)
			assert.Equal(t, c.cause, findings[0].Cause)
			assert.Contains(t, findings[0].Message, c.words)
			assert.Regexp(t, `\nbytes: [0-9a-f]{16,160}$`, findings[0].Message)
		})
	}
}

func TestKindsWithOneMistakeShareARoot(t *testing.T) {
	for name, c := range map[string]struct {
		parser marker.Func
		kinds  []string
		root   string
	}{
		"envelope": {markertest.TypeFromNumber, []string{"WieldObject", "FellowshipDisband"}, "wrong-envelope"},
		"UTF-8":    {edited(strings.NewReplacer("é", "\uFFFD").Replace), []string{"HearSpeech", "Tell"}, "wrong-text-encoding"},
		"a gate": {func(message []byte) (string, error) {
			dump, err := markertest.Table(message)
			if strings.Contains(dump, "weenie.burden") {
				return "", errors.New("no")
			}
			return dump, err
		}, []string{"CreateObject", "UpdateObject"}, "unparsed/CreateObject/weenie.burden"},
	} {
		findings := check(t, c.parser, c.kinds...).Findings()
		require.Len(t, findings, 2, name)
		assert.Equal(t, []string{c.root, c.root}, []string{findings[0].Root, findings[1].Root}, name)
	}
}

func TestOnlyAValueThatServersSendMustBeTaken(t *testing.T) {
	refusing := func(key uint32) marker.Func {
		return func(message []byte) (string, error) {
			if binary.LittleEndian.Uint32(message[5:]) == key {
				return "", errors.New("no such vital")
			}
			return markertest.Table(message)
		}
	}
	const maxHealth, mana = 1, 6
	assert.Empty(t, check(t, refusing(maxHealth), "PrivateUpdateVitalLevel").Findings())
	findings := check(t, refusing(mana), "PrivateUpdateVitalLevel").Findings()
	require.Len(t, findings, 1)
	assert.Contains(t, findings[0].Message, "servers send the value Mana (6)")
}

func TestWhatIsRightIsNoFinding(t *testing.T) {
	shuffled := edited(func(dump string) string {
		fields := strings.Fields(dump)
		rand.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
		return strings.Join(fields, ", ")
	})
	block := func(spell func([]byte) string) marker.Func {
		return func(m []byte) (string, error) {
			return fmt.Sprintf("%#x %s", binary.LittleEndian.Uint32(m[4:]), spell(m[8:])), nil
		}
	}
	for name, c := range map[string]struct {
		parser marker.Func
		kind   string
	}{
		"any order":       {shuffled, "FellowshipFullUpdate"},
		"escaped letters": {edited(strings.NewReplacer("é", `\u00E9`, "ü", `\u{fc}`, `"`, `\u0022`).Replace), "Tell"},
		"a declared join": {markertest.WithLayout(t, "id:u32"), "MagicRemoveEnchantment"},
		"signed":          {markertest.WithLayout(t, "guid:i32"), "PlayerCreate"},
		"a list of bytes": {block(func(b []byte) string { return fmt.Sprintf("%d", b) }), "UpdateMotion"},
		"bytes in hex":    {block(hex.EncodeToString), "SoulEmote"},
		"bytes in base64": {block(base64.StdEncoding.EncodeToString), "VectorUpdate"},
	} {
		report := check(t, c.parser, c.kind)
		assert.Empty(t, report.Findings(), name)
		assert.Equal(t, marker.Read, report.Kinds[0].Result, name)
	}
}

func TestASkippedFieldIsANote(t *testing.T) {
	kind := check(t, markertest.WithLayout(t, "stamp:filler(u8) item:u32 stack:u32"), "SetStackSize").Kinds[0]
	assert.Equal(t, marker.KindReport{Name: "SetStackSize", Result: marker.Read, Shown: []string{"item", "stack"}, Skipped: []string{"stamp", "value"}}, kind)
}

func TestAKindIsNotReadUnlessAFieldShows(t *testing.T) {
	for name, c := range map[string]struct {
		parser marker.Func
		want   marker.Result
	}{
		"null":           {func([]byte) (string, error) { return "", marker.ErrUnknown }, marker.Unknown},
		"its bytes":      {func(m []byte) (string, error) { return fmt.Sprintf("Unknown%d", m[4:]), nil }, marker.Unknown},
		"its name alone": {func([]byte) (string, error) { return "Other", nil }, marker.Unobserved},
	} {
		for _, kind := range check(t, c.parser, "SetStackSize", "CreateObject", "UseDone", "DDDData").Kinds {
			assert.Equal(t, c.want, kind.Result, "%s: %s", name, kind.Name)
		}
	}
}

func TestDumpsThatVaryGiveNoVerdict(t *testing.T) {
	calls := 0
	_, err := marker.Check(edited(func(dump string) string { calls++; return fmt.Sprint(calls, " ", dump) }), marker.Options{})
	assert.ErrorContains(t, err, "two dumps of one message differ")
}

// crashing ends on any request that has a message with a list of spells.
type crashing struct{}

func (crashing) Parse(messages [][]byte) ([]protocol.Parsed, error) {
	parsed, err := marker.Func(markertest.Table).Parse(messages)
	if slices.ContainsFunc(parsed, func(p protocol.Parsed) bool { return strings.Contains(p.Text, " spells.0=") }) {
		return nil, &drive.Failure{Kind: "crash", Err: errors.New("it ended")}
	}
	return parsed, err
}

func TestACrashIsShrunkAndTheTestGoesOn(t *testing.T) {
	report := check(t, crashing{}, "IdentifyObjectResponse", "UseDone")
	require.Len(t, report.Findings(), 1)
	assert.Equal(t, "client-failed/IdentifyObjectResponse/spells", report.Findings()[0].Cause)
	assert.Equal(t, []string{"UseDone"}, report.Named(marker.Read))
}

func TestMessagesHoldTheirFieldsAndFollowTheSeed(t *testing.T) {
	messagesOf := func(seed int64) []marker.Message {
		messages, err := marker.Messages(marker.Options{Seed: seed, Kinds: []string{"SetStackSize"}})
		require.NoError(t, err)
		require.NotEmpty(t, messages)
		return messages
	}
	assert.Equal(t, messagesOf(1), messagesOf(1))
	assert.NotEqual(t, messagesOf(1), messagesOf(2))
	for _, m := range messagesOf(1) {
		data, err := hex.DecodeString(m.Hex)
		require.NoError(t, err)
		at := func(offset int) uint64 { return uint64(binary.LittleEndian.Uint32(data[offset:])) }
		assert.Equal(t, map[string]any{"stamp": uint64(data[4]), "item": at(5), "stack": at(9), "value": at(13)}, m.Fields)
	}
}
