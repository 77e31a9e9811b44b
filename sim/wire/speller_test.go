package wire

import (
	"fmt"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newSpeller() *Speller {
	return &Speller{Names: map[string]GUID{"player": player, "bow": bow, "pack": pack}}
}

func ExampleSpeller_Parse() {
	m, _ := newSpeller().Parse(In, "WieldObject item=bow location=MissileWeapon")
	fmt.Printf("%v\n%x\n", m, m.Bytes())
	// Output:
	// WieldObject item=0x80000012 location=MissileWeapon seq=1
	// b0f700000100005001000000230000001200008000004000
}

func TestParseNumbersWithinASession(t *testing.T) {
	var s Speller
	for _, step := range []struct {
		dir       Direction
		line      string
		recipient GUID
		sequence  uint32
	}{
		{In, "UseDone", 0, 1},
		{In, "PlayerCreate guid=0x50000001", 0, 0},
		{In, "UseDone seq=5", player, 5},
		{In, "UseDone seq=3 to=9", 9, 3},
		{Out, "LoginComplete", 0, 1},
		{In, "Tell", player, 6},
		{Out, "CharacterLogOff", 0, 0},
		{In, "UseDone", player, 7},
		{In, "CharacterLogOff", 0, 0},
		{In, "UseDone", player, 1},
		{Out, "LoginComplete", 0, 1},
		{In, "ServerReady", 0, 0},
		{Out, "LoginComplete", 0, 1},
	} {
		m, err := s.Parse(step.dir, step.line)
		require.NoError(t, err)
		assert.Equal(t, step.recipient, m.Recipient, step.line)
		assert.Equal(t, step.sequence, m.Sequence, step.line)
	}
}

func TestParseDescription(t *testing.T) {
	m, err := newSpeller().Parse(In, `CreateObject guid=player name="A B" behavior=Player|Attackable children=bow:LeftHand `+
		`cell=0xA9B4001F origin=1,2,3 heading=180 friction=0 forward=RunForward sticky=pack stamps=position:3 instance=1`)
	require.NoError(t, err)
	d := m.Description()
	assert.Equal(t, "A B", d.Weenie.Name)
	assert.Equal(t, uint32(0x18), d.Weenie.Behavior)
	assert.Equal(t, []Link{{bow, 2}}, d.Physics.Children)
	assert.Equal(t, Position{0xA9B4001F, Vec3{1, 2, 3}, Quat{0, 0, 0, -1}}, d.Physics.Position)
	assert.NotZero(t, d.Physics.Flags&PhysicsHasFriction)
	assert.Equal(t, RunForward.Short(), d.Physics.Movement.State.Forward)
	assert.Equal(t, pack, d.Physics.Movement.Target)
	assert.Equal(t, Stamps{0: 3, 8: 1}, d.Physics.Stamps)
}

func TestParseLists(t *testing.T) {
	m, err := newSpeller().Parse(In, "PlayerDescription items=1,2 packs=pack,3:Focus equipment=bow:MissileWeapon")
	require.NoError(t, err)
	assert.Equal(t, &PlayerDescription{
		Inventory: []Content{{1, 0}, {2, 0}, {pack, 1}, {3, 2}},
		Equipment: []Placement{{Item: bow, Location: 0x400000}},
	}, m.Body)
	assert.Equal(t, "PlayerDescription items=0x00000001,0x00000002 packs=pack,0x00000003:Focus "+
		"equipment=bow:MissileWeapon seq=1",
		m.Line(func(g GUID) string { return map[GUID]string{bow: "bow", pack: "pack"}[g] }))
}

func TestHeadings(t *testing.T) {
	for tenths := range 3601 {
		heading := float32(tenths) / 10
		sin, cos := math.Sincos(float64(heading) * math.Pi / 360)
		q := rotationOf(heading)
		assert.InDeltaSlice(t, []float64{cos, 0, 0, -sin}, q[:], 1e-7)
		back, exact := headingOf(q)
		assert.True(t, exact && back == heading, "heading %v came back as %v", heading, back)
	}
}

func TestParseErrors(t *testing.T) {
	for line, want := range map[string]string{
		"":                               `no message "" goes in; those with fields are PlayerCreate, CreateObject,`,
		"DropItem item=bow":              `no message "DropItem" goes in`,
		"ForceObjectDescSend":            `no message "ForceObjectDescSend" goes in`,
		"GameEvent":                      "an envelope is not a message",
		"DeleteObject seq=1":             "has no envelope going in",
		"WieldObject itme=bow":           `WieldObject: unknown key "itme"; the keys are item, location, seq, to`,
		"WieldObject item=axe":           `item: "axe" is not a 32-bit number or one of bow, pack, player, none`,
		"WieldObject location=Hat":       "or one of HeadWear, ChestWear,",
		"WieldObject item":               `"item" is not of the form key=value`,
		"WieldObject item=1 item=2":      `key "item" is given twice`,
		`VictimNotification text="a`:     "has no closing quote",
		"VictimNotification text=λ":      "is not in Windows-1252",
		"DeleteObject instance=65536":    "fits 16 bits",
		"DeleteObject stamps=state:1":    "this message has no state stamp",
		"UpdatePosition origin=1,2":      "is not 3 numbers",
		"UpdatePosition heading=-1":      "is not between 0 and 360",
		"CreateObject origin=1,2,3":      "cell: an object with an origin or a heading needs one",
		"CreateObject parent=1:2:3":      "too many colons",
		"UpdateMotion forward=RunFoward": ", RunForward",
		"UpdateMotion actions=" + strings.Repeat("1,", 31) + "1": "count 32 exceeds limit 31",
	} {
		_, err := newSpeller().Parse(In, line)
		require.ErrorContains(t, err, want, line)
	}
}

func TestEveryStubReadsBack(t *testing.T) {
	for _, kind := range append(slices.Collect(maps.Values(kinds().byCode)), &Kind{code: 0x7777}) {
		code := kind.code
		for _, m := range []*Message{
			NewStub(In, false, code, 0, 0, bow), NewStub(In, true, code, player, 4, 0),
			NewStub(Out, false, code, 0, 0, 0), NewStub(Out, true, code, 0, 4, 0),
		} {
			if !m.Wrapped && code == envelopeOpcode(m.Dir) {
				continue
			}
			parsed, err := newSpeller().Parse(m.Dir, m.String())
			require.NoError(t, err)
			assert.Equal(t, m.Bytes(), parsed.Bytes(), m)
		}
	}
}

func TestDocumentationIsTrue(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/notation.md")
	require.NoError(t, err)
	examples := regexp.MustCompile(`(?m)^    (in|out) +(.*)$`).FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, examples)
	for _, example := range examples {
		_, err := newSpeller().Parse(directionOf(example[1] == "out"), example[2])
		require.NoError(t, err)
	}
	for _, kind := range Kinds() {
		if kind.HasShortLine() { // the program itself lists the keys of the others
			assert.Contains(t, string(page), kind.Name)
		}
	}
}
