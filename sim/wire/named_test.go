package wire

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// OBJ-17.
func TestOnlyLogOffAndServerReadyEndASession(t *testing.T) {
	for data, ends := range map[string]bool{
		"\x53\xf6\x00\x00":                 true,
		"\xdf\xf7\x00\x00":                 true,
		"\x46\xf7\x00\x00\x01\x00\x00\x50": false,
	} {
		m, err := Decode(In, []byte(data))
		require.NoError(t, err)
		assert.Equal(t, ends, m.EndsSession(), m.Name())
	}
}
