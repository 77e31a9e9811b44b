package replay

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/sim/wire"
)

func TestACaptureReadsTheSameWhetherItIsKeptOrNot(t *testing.T) {
	for _, messages := range []int{700, maxKeptMessages + 1} {
		written := make([]Record, messages)
		for i := range written {
			written[i] = Record{Kind: RecordIn, Time: time.Duration(i) * time.Millisecond, Message: wire.New(&wire.DeleteObject{Object: wire.GUID(i + 1)})}
		}
		path := filepath.Join(t.TempDir(), "deletions.pcap")
		_, err := NewLog("deletions", Header{}, written).Save(path)
		require.NoError(t, err)
		file, err := os.ReadFile(path)
		require.NoError(t, err)

		log, err := Parse("cut short", file[:len(file)-1])
		require.NoError(t, err)
		if messages > maxKeptMessages {
			log, err = Parse("whole", file)
			require.NoError(t, err)
			assert.Nil(t, log.file.recall)
			assert.Len(t, recordsOf(t, log), messages)
			continue
		}
		require.NotNil(t, log.file.recall)
		kept, keptProblems, err := log.Records()
		require.NoError(t, err)
		require.Len(t, kept, messages-1)
		require.NotEmpty(t, keptProblems)

		log.file.recall = nil
		read, problems, err := log.Records()
		require.NoError(t, err)
		assert.Equal(t, read, kept)
		assert.Equal(t, problems, keptProblems)
	}
}
