package replay

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAMeterFollowsEachPass(t *testing.T) {
	text := `{"acreplay": 1}` + strings.Repeat("\n"+`{"frame": true}`, 20_000)
	log, err := Parse("long.jsonl", []byte(text))
	require.NoError(t, err)
	meter, length := log.Meter(), int64(len(text))

	_, err = log.Scan(func(*Record) error { return errStop })
	require.ErrorIs(t, err, errStop)
	pass, read, size := meter.Position()
	assert.Equal(t, []int64{1, length}, []int64{pass, size})
	assert.Positive(t, read)
	assert.Less(t, read, length)

	recordsOf(t, log)
	pass, read, size = meter.Position()
	assert.Equal(t, []int64{2, length, length}, []int64{pass, read, size})
}
