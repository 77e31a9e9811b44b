package wire

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// withRow adds a row to the table for the length of a test.
func withRow(t *testing.T, row string) {
	extended, err := parseTable(kindsText + row)
	require.NoError(t, err)
	usual := kinds
	kinds = func() *kindTable { return extended }
	t.Cleanup(func() { kinds = usual })
}

func TestANewFlatMessageIsOneRow(t *testing.T) {
	withRow(t, "ui 7777 Greeting keep : from:guid words:private title:public volume:u32=3\n")
	const line = `Greeting from=0x50000001 words="qzchat" title="Sir"`
	m, err := newSpeller().Parse(In, line)
	require.NoError(t, err)
	assert.Equal(t, "77770000"+"01000050"+"0600717a63686174"+"0300536972000000"+"03000000", fmt.Sprintf("%x", m.Bytes()))
	assert.Equal(t, line, m.String())
	assert.True(t, m.IsStub(), "nothing judges it")
	assert.Equal(t, NoAdapter, m.Kind.Audience)

	kept, err := Import(In, m.Bytes())
	require.NoError(t, err)
	assert.Equal(t, `Greeting from=0x50000001 title="Sir"`, kept.String())

	bare, err := newSpeller().Parse(In, "Greeting")
	require.NoError(t, err)
	assert.False(t, bare.IsWhole(), "a bare name goes on meaning a stub")
}

func TestAPayloadIsDroppedUnlessItsRowKeepsIt(t *testing.T) {
	withRow(t, "ui 7777 Greeting : title:public\n")
	m, err := newSpeller().Parse(In, `Greeting title="Sir"`)
	require.NoError(t, err)
	kept, err := Import(In, m.Bytes())
	require.NoError(t, err)
	assert.False(t, kept.IsWhole())
}

func TestBadRows(t *testing.T) {
	for row, want := range map[string]string{
		"ui 7777 Greeting keep":          "says whether its text is private",
		"ui 7777 Greeting kept":          `no trait "kept"`,
		"ui 7777 Greeting model : n:u32": "does not list its struct",
		"ui 0024 Greeting :":             "another row has this code",
	} {
		_, err := parseTable(kindsText + row)
		assert.ErrorContains(t, err, want, row)
	}
}

func TestEveryFieldHasATypeAndFitsItsStruct(t *testing.T) {
	for _, k := range kinds().byCode {
		for i := 0; k.layout != nil && i < len(k.layout.fields); i++ {
			f := k.layout.fields[i]
			require.NotNil(t, fieldTypes[f.typeName], `%s: there is no type %q; text is "private" or "public"`, k.Name, f.typeName)
			if k.blank != nil {
				body := reflect.TypeOf(k.blank().Body).Elem()
				assert.Equal(t, fieldTypes[f.typeName].goType, body.Field(f.index).Type, k.Name)
				assert.Equal(t, body.NumField()-f.index, len(k.layout.fields)-i, k.Name)
			}
		}
	}
}
